// Runs the prefab example as wasm, and calls a module again after it has trapped.
import assert from "node:assert/strict";
import { build, load } from "./build.mjs";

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
