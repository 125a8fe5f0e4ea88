// The scene of `jobs/src/scene.rs` in JavaScript, and its table.
import { load } from "./build.mjs";
import { withPort } from "./port.mjs";
import { medians } from "./timing.mjs";

const script = (buffers, classes, live) => withPort(`
  const words = ["fx", "bullets", "orc", "level_two/bosses", "ui", "pickups", "skeleton_archer", "coin"];
  const paths = Array.from({ length: 64 }, (_, at) => "resources/" + words[at % 8] + "/" + words[at >> 3] + "_" + at * at + ".lh");
  const factories = [${Array.from({ length: classes }, (_, at) => `class {
    constructor() {
      this.inPool = false;
      ${Array.from({ length: 8 }, (_, field) => `this.f${field} = 1.5;`).join(" ")}
      ${"abc".slice(0, buffers).replace(/./g, "this.$& = new Float32Array(16).fill(1);")}
    }
    update() { this.f${at} += 1; }
  }`)}].map((Sprite) => () => new Sprite());
  const [prefabs, nodes] = [[], []];
  let seed = 1;
  const below = (end) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) | 0) >>> 0) * end / 2 ** 32);
  return () => {
    for (let frame = 0; frame < ${200_000 / live}; frame++) {
      while (nodes.length < ${live}) {
        const prefab = below(64);
        prefabs.push(prefab);
        nodes.push(take(paths[prefab], factories[prefab % ${classes}]));
      }
      for (const node of nodes) node.update();
      for (let gone = 0; gone < ${live / 10}; gone++) {
        const at = below(nodes.length);
        recover(paths[prefabs[at]], nodes[at]);
        prefabs[at] = prefabs[nodes.length - 1];
        nodes[at] = nodes[nodes.length - 1];
        prefabs.pop();
        nodes.pop();
      }
    }
  };`);

// In the order of `SCENES`, each with its number of buffers and of classes.
const rows = [["bare nodes", 0], ["nodes with 3 buffers", 3]].flatMap(([nodes, buffers]) =>
  [["by class", 1], ["as a trait", 4], ["a `Pool<dyn Trait>` each", 4]].map(([way, classes]) => [`${nodes}, ${way}`, buffers, classes]));

export function printScenes(module) {
  console.log("| scene in wasm, against | JavaScript, 1,000 | the port | no pool | JavaScript, 20,000 | the port | no pool |");
  console.log(`|---${"|--:".repeat(6)}|`);
  for (const [row, [name, buffers, classes]] of rows.entries()) {
    const ratios = [1_000, 20_000].flatMap((live) => {
      const { set_up_scene, play_scene } = load(module);
      set_up_scene(row, live);
      const [js, ours, ...rest] = medians([script(buffers, classes, live), ...[0, 1, 2].map((way) => () => play_scene(way))]);
      return [js, ...rest].map((theirs) => (ours / theirs).toFixed(2));
    });
    console.log(`| ${name} | ${ratios.join(" | ")} |`);
  }
}
