// Making pages to test. `$CC` is Quartet, and the working folder is an empty one.

import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

export const TOUR = ["main.c", "mean.c"];
for (const name of TOUR) copyFileSync(new URL(`../../../examples/tour/${name}`, import.meta.url), name);

export const quartet = (...words) => spawnSync(process.env.CC, words, { encoding: "utf8" });

let pages = 0;

export function explain(...words) {
  const path = `page-${pages++}.html`;
  const { status } = quartet("explain", ...words, "-o", path);
  const build = JSON.parse(/id="build">(.*?)<\/script>/s.exec(readFileSync(path, "utf8"))[1]);
  return { status, build, url: pathToFileURL(path).href };
}
