// What the crate adds to a module's download, in KB.
import { gzipSync } from "node:zlib";
import { build } from "./build.mjs";

export function download(profile) {
  const [none, one, eleven] = ["", "one-type", "eleven-types"].map((it) => build(profile, "size", `--features=${it}`));
  const added = (more, less, count) => ({
    built: (more.length - less.length) / count / 1000,
    gzipped: (gzipSync(more).length - gzipSync(less).length) / count / 1000,
  });
  return { first: added(one, none, 1), further: added(eleven, one, 10) };
}
