// Prints the browser's tables of the manual: `node examples/bench/wasm/bench.mjs`
import { build, load } from "./build.mjs";
import { download } from "./download.mjs";
import { withPort } from "./port.mjs";
import { printScenes } from "./scene.mjs";
import { medians } from "./timing.mjs";

const TIMES = 400_000;

const script = (sign) => withPort(`
  class Item { constructor() { this.x = 0; this.inPool = false; } }
  const create = () => new Item();
  const paths = Array.from({ length: 64 }, (_, at) => "resources/prefabs/enemy_" + String(at).padStart(2, "0") + ".lh");
  // As in any game, the pool has served many signs.
  for (const path of paths) recover(path, take(path, create));
  return (times) => {
    for (let at = 0; at < times; at++) {
      const sign = ${sign};
      const item = take(sign, create);
      item.x = at;
      recover(sign, item);
    }
  };`);

const modules = ["fast", "small", "smallest"].map((profile) => build(profile));
printScenes(modules[0]);

const [literal, paths] = [script('"Bullet"'), script("paths[at % 64]")];
const rows = [
  ["`Box::new`", "boxed", literal],
  ["literal sign, owned", "literal", literal],
  ["literal sign, shared", "literal_shared", literal],
  ["64 prefabs, by path", "paths", paths],
  ["64 prefabs, by path, as a trait object", "trait_objects", paths],
  ["64 prefabs, through a `Pool<T>`", "pools", paths],
  ["64 prefabs, through a `Pool<dyn Trait>`", "pools_of_trait", paths],
];
console.log('\n| ns per take and recover | JavaScript | `opt-level = 3` | `"s"` | `"z"` |\n|---|--:|--:|--:|--:|');
for (const [name, loop, baseline] of rows) {
  const loops = [baseline, ...modules.map((bytes) => load(bytes)[loop])];
  const [js, ...ours] = medians(loops.map((loop) => () => loop(TIMES))).map((ns) => ns / TIMES);
  console.log(`| ${name} | ${js.toFixed(1)} | ${ours.map((ns) => `${ns.toFixed(1)} (${(ns / js).toFixed(2)})`).join(" | ")} |`);
}

const sizes = ["small", "smallest"].map(download);
const cells = (type) => sizes.map((it) => `${it[type].built.toFixed(1)} (${it[type].gzipped.toFixed(1)})`).join(" | ");
console.log('\n| KB added (gzipped) | `"s"` | `"z"` |\n|---|--:|--:|');
console.log(`| the seven functions, with one shared type | ${cells("first")} |`);
console.log(`| each further shared type | ${cells("further")} |`);
