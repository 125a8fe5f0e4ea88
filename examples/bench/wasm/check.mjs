// Runs the prefab example as wasm, calls a module again after it has trapped, and weighs the download.
import assert from "node:assert/strict";
import { build, load } from "./build.mjs";
import { download } from "./download.mjs";

assert.equal(load(build("release", "prefabs")).main(0, 0), 0);

const module = load(build("release"));
// With no clock, a slice is a sixtieth of the plan, rounded up.
assert.equal(module.made_in_one_slice(2500), 42);
assert.throws(module.trap, WebAssembly.RuntimeError);
assert.equal(module.idle_after_a_guard(), 1);
// Only the item that was being visited is lost.
assert.throws(module.trap_in_a_visit, WebAssembly.RuntimeError);
assert.equal(module.idle_after_the_visit(), 99);
console.log("wasm: the prefabs made no node in play, and the pools work after a trap");

const { built, gzipped } = download("small").first;
console.log(`wasm: the seven functions add ${built.toFixed(1)} KB, or ${gzipped.toFixed(1)} gzipped`);
assert(built <= 66 && gzipped <= 25, "that is over the limit");
