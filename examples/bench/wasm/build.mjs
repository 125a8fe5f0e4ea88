import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

const TARGET = "wasm32-unknown-unknown";

// Builds the library, or else the program `bin`, and returns its bytes.
export function build(profile, bin, ...flags) {
  const cwd = new URL(".", import.meta.url);
  const what = bin ? ["--bin", bin] : ["--lib"];
  const where = ["--target", TARGET, "--target-dir", "target", "--profile", profile];
  execFileSync("cargo", ["build", "--quiet", "--locked", ...what, ...where, ...flags], { cwd, stdio: "inherit" });
  return readFileSync(new URL(`target/${TARGET}/${profile}/${bin ?? "laya_pool_wasm"}.wasm`, cwd));
}

// It gives the module no imports, and so fails if that needs any.
export const load = (bytes) => new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
