// Cargo's runner for wasm32-wasip1. A panic there ends the program, so each test gets its own.
import { mkdtempSync, openSync, closeSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { WASI } from "node:wasi";

// What a test prints when it asks for something that the platform lacks.
const LACKS = {
  threads: /operation not supported on this platform|number of hardware threads is not known/,
  unwinding: /this test needs unwinding/,
};

const module = new WebAssembly.Module(readFileSync(process.argv[2]));
const folder = mkdtempSync(`${tmpdir()}/wasi-tests-`);

function run(...args) {
  const file = openSync(`${folder}/output`, "w");
  const options = { args: ["test", ...args], stdout: file, stderr: file, returnOnExit: true };
  const wasi = new WASI({ version: "preview1", ...options });
  let status;
  try {
    status = wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));
  } catch (trap) {
    status = trap;
  }
  closeSync(file);
  return { status, output: readFileSync(`${folder}/output`, "utf8") };
}

let [passed, skipped, failed] = [0, 0, 0];
for (const [, name] of run("--list").output.matchAll(/^(.*): test$/gm)) {
  const { status, output } = run("--exact", "--nocapture", name);
  const lack = Object.keys(LACKS).find((key) => LACKS[key].test(output));
  if (status === 0 && output.includes(" 1 passed")) {
    passed++;
    console.log(`test ${name} ... ok`);
  } else if (status === 0 || lack) {
    skipped++;
    console.log(`test ${name} ... ignored${lack ? `, needs ${lack}` : ""}`);
  } else {
    failed++;
    console.log(`test ${name} ... FAILED: ${status}\n${output}`);
  }
}
rmSync(folder, { recursive: true });
console.log(`test result: ${failed ? "FAILED" : "ok"}. ${passed} passed; ${failed} failed; ${skipped} ignored`);
process.exitCode = failed ? 1 : 0;
