// Plays the browser build: holds Space, and checks that shots and score rise while the pools level off.
// Usage: node play.mjs SITE_DIR CHROMIUM [SCREENSHOT.png]
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

const [site, executablePath, screenshot] = process.argv.slice(2);
const SHOTS = 150;
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

const files = new Map(readdirSync(site).map((name) => [`/${name}`, readFileSync(join(site, name))]));
const server = createServer(({ url }, response) => {
  response.writeHead(files.has(url) ? 200 : 404, { "content-type": TYPES[extname(url)] ?? "text/plain" });
  response.end(files.get(url));
}).listen(0, "127.0.0.1");
await once(server, "listening");

// The second flag allows WebGL on a machine without a GPU.
const args = ["--disable-quic", "--enable-unsafe-swiftshader"];
const browser = await chromium.launch({ executablePath, args });
try {
  const page = await browser.newPage({ viewport: { width: 640, height: 480 } });
  const samples = [];
  const played = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`too few shots: ${JSON.stringify(samples)}`)), 180_000).unref();
    page.on("pageerror", reject);
    page.on("console", (message) => {
      const counts = message.text().match(/shots=(\d+) bullets=(\d+) score=(\d+) sparks=(\d+) thrown=(\d+)/);
      if (!counts) return console.log(`page: ${message.text()}`);
      const [shots, total, score, sparks, thrown] = counts.slice(1).map(Number);
      samples.push({ shots, total, score, sparks, thrown });
      if (samples.at(-1).shots >= SHOTS) resolve();
    });
  });
  const holdSpace = async () => {
    await page.goto(`http://127.0.0.1:${server.address().port}/index.html`, { waitUntil: "networkidle" });
    await page.click("#glcanvas");
    // A held key repeats, which matters if the game starts listening late.
    while (samples.length === 0) {
      await page.keyboard.down("Space");
      await page.waitForTimeout(200);
    }
  };
  await Promise.all([played, holdSpace()]);
  if (screenshot) await page.screenshot({ path: screenshot });

  const [middle, last] = [samples[Math.floor(samples.length / 2)], samples.at(-1)];
  console.log(`shots ${middle.shots} -> ${last.shots}, bullets in all ${middle.total} -> ${last.total}`);
  assert.ok(last.shots > middle.shots, "shots should rise");
  assert.equal(last.total, middle.total, "the total should level off");
  assert.ok(last.total > 0 && last.total < last.shots / 3, "bullets should be reused");
  console.log(`score ${last.score}, sparks thrown ${last.thrown}, sparks in all ${last.sparks}`);
  assert.ok(last.score > 0, "hits should score");
  assert.ok(last.sparks === samples[0].sparks && last.thrown > last.sparks, "sparks should be reused");
} finally {
  await browser.close();
  server.close();
}
