// Prints the browser's tables of the manual: `node examples/bench/wasm/bench.mjs`
import { build, load } from "./build.mjs";
import { download } from "./download.mjs";

const TIMES = 400_000;
const ROUNDS = 21;

// The baseline: an object of arrays, and a marker field on each item.
const baseline = `
  const pools = {};
  const poolOf = (sign) => pools[sign] || (pools[sign] = []);
  class Item { constructor() { this.x = 0; this.inPool = false; } }
  function take(sign, create) {
    const pool = poolOf(sign);
    const item = pool.length ? pool.pop() : create();
    item.inPool = false;
    return item;
  }
  function recover(sign, item) {
    if (item.inPool) return;
    item.inPool = true;
    poolOf(sign).push(item);
  }
  const create = () => new Item();
  const paths = Array.from({ length: 64 }, (_, at) => "resources/prefabs/enemy_" + String(at).padStart(2, "0") + ".lh");
  // As in any game, the pool has served many signs.
  for (const path of paths) recover(path, take(path, create));`;

// Each loop gets its own copy, so that one does not slow the other.
const script = (sign) =>
  new Function(`${baseline}
  return (times) => {
    for (let at = 0; at < times; at++) {
      const sign = ${sign};
      const item = take(sign, create);
      item.x = at;
      recover(sign, item);
    }
  };`)();

const modules = ["fast", "small", "smallest"].map((profile) => build(profile));
const [literal, paths] = [script('"Bullet"'), script("paths[at % 64]")];
const rows = [
  ["`Box::new`", "boxed", literal],
  ["literal sign, owned", "literal", literal],
  ["literal sign, shared", "literal_shared", literal],
  ["64 prefabs, by path", "paths", paths],
  ["64 prefabs, by path, as a trait object", "trait_objects", paths],
  ["64 prefabs, through a `Pool<T>`", "pools", paths],
  ["64 prefabs, through a `Pool<dyn Trait>`", "pools_of_trait", paths],
].map(([name, loop, js]) => ({ name, loops: [js, ...modules.map((bytes) => load(bytes)[loop])], samples: [] }));

function nanos(loop) {
  const start = performance.now();
  loop(TIMES);
  return ((performance.now() - start) * 1e6) / TIMES;
}

for (let round = 0; round < ROUNDS; round++) {
  for (const row of rows) row.samples.push(row.loops.map(nanos));
}
console.log('| ns per take and recover | JavaScript | `opt-level = 3` | `"s"` | `"z"` |\n|---|--:|--:|--:|--:|');
for (const { name, loops, samples } of rows) {
  const [js, ...ours] = loops.map((_, at) => samples.map((it) => it[at]).sort((a, b) => a - b)[ROUNDS >> 1]);
  console.log(`| ${name} | ${js.toFixed(1)} | ${ours.map((ns) => `${ns.toFixed(1)} (${(ns / js).toFixed(2)})`).join(" | ")} |`);
}

const sizes = ["small", "smallest"].map(download);
const cells = (type) => sizes.map((it) => `${it[type].built.toFixed(1)} (${it[type].gzipped.toFixed(1)})`).join(" | ");
console.log('\n| KB added (gzipped) | `"s"` | `"z"` |\n|---|--:|--:|');
console.log(`| the seven functions, with one shared type | ${cells("first")} |`);
console.log(`| each further shared type | ${cells("further")} |`);
