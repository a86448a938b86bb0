// What the page is told must be true of the program that was built, on every target.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { explain, quartet, TOUR } from "./builds.js";

const TARGETS = ["x86_64-linux-gnu", "i686-linux-gnu", "aarch64-linux-gnu", "riscv64-linux-gnu", "arm-linux-gnueabihf"];
const SETTINGS = [["-O0"], ["-O2"], ["-Os", "-g", "-static"], ["-O1", "-fno-pie", "-no-pie"]];

const number = (text) => (text.startsWith("-") ? -BigInt(text.slice(1)) : BigInt(text));
const states = (build) => build.stages.map((stage) => stage.state).join(" ");
const rowsOf = (unit, line) => unit.machine.filter(([, place]) => place === line);

/** The bytes that will be at an address, going by what GNU readelf says of the segments. */
function memoryOf(path) {
  const table = execFileSync("readelf", ["-lW", path], { encoding: "utf8" });
  const segments = [...table.matchAll(/LOAD +(\S+) (\S+) \S+ (\S+)/g)].map((match) => match.slice(1).map(Number));
  const file = readFileSync(path);
  return (address, length) => {
    const [offset, start] = segments.find(([, start, size]) => start <= address && address < start + size);
    return file.subarray(offset + address - start).toString("hex", 0, length);
  };
}

function checkBytes(unit, isX86) {
  const memory = memoryOf("a.out");
  for (const [text, , [, , , holes, address, linked] = []] of unit.machine.filter((row) => row[2]?.[5])) {
    assert.equal(linked, memory(Number(`0x${address}`), linked.length / 2), text);
    for (const { start, size, filling } of holes) {
      const sum = filling.terms.reduce((sum, [, value]) => sum + number(value), 0n);
      assert.equal(BigInt.asIntN(64, sum), number(filling.value), text);
      if (!isX86 || filling.remark) continue;
      const stored = Buffer.from(linked, "hex").subarray(start, start + size);
      assert.equal(BigInt(`0x${stored.reverse().toString("hex")}`), BigInt.asUintN(8 * size, sum), text);
    }
  }
}

for (const target of TARGETS) {
  for (const settings of SETTINGS) {
    test(`${target} ${settings.join(" ")}`, () => {
      const words = [`--target=${target}`, ...settings, ...TOUR];
      const { build } = explain(...words);
      assert.equal(states(build), "done done done done", build.messages);
      quartet(...words, "-o", "unwatched");
      assert.ok(readFileSync("a.out").equals(readFileSync("unwatched")), "watching changed the program");
      for (const unit of build.units) checkBytes(unit, /^(x86|i686)/.test(target));

      const [main] = build.units;
      const call = rowsOf(main, 19)
        .flatMap((row) => row[2]?.[3] ?? [])
        .find((hole) => hole.symbol === "puts");
      assert.match(call.filling.terms[0][0], settings.includes("-static") ? /^puts$/ : /^(PLT stub|GOT slot) of puts$/);
      assert.ok(rowsOf(main, 19).some(([text]) => text.includes("could do better")));
      assert.match(
        rowsOf(main, 8)
          .map((row) => row[2]?.[2])
          .join(""),
        /^0700000009000000/,
      );
      assert.deepEqual(
        build.program.image.route.map((step) => step.symbol),
        ["_start", "main"],
      );
    });
  }
}

test("the passes' edits lead to the IR that is dumped", () => {
  const { build } = explain("-O2", "-fdump-tree-optimized", "-c", "mean.c");
  const [{ rows, changes }] = build.units[0].functions;
  const ids = [];
  for (const { edits } of changes) {
    for (const [start, removed, added] of edits.toReversed()) ids.splice(start, removed, ...added);
  }
  const unnumbered = (text) => text.trim().replace(/\b([vb])\d+/g, "$1");
  const dumped = readFileSync("mean.c.252t.optimized", "utf8")
    .split("\n")
    .filter((line) => /^( |function)/.test(line));
  assert.deepEqual(
    ids.map((id) => unnumbered(rows[id][0])),
    dumped.map(unnumbered),
  );
  assert.equal(states(build), "done done done not-run");
  // There is nothing to inline, so a change there could only be one of numbering.
  assert.ok(!changes.some((change) => change.pass === "inline"));
});

test("a failing stage is named, and those before it are kept", () => {
  const failures = [
    ['#include "absent.h"\n', "failed not-run not-run not-run", /absent\.h/],
    ["int f(void) { return 1; }\nint g(void) { return x; }\n", "done failed not-run not-run", /'x' undeclared/],
    ['void f(void) { asm("frobnicate"); }\n', "done done failed not-run", /bad\.c:1: Error/],
    ["void f(void);\nint main(void) { f(); }\n", "done done done failed", /undefined reference/],
  ];
  for (const [text, expected, message] of failures) {
    writeFileSync("bad.c", text);
    const { status, build } = explain("bad.c");
    assert.deepEqual([status, states(build)], [1, expected]);
    assert.match(build.messages, message);
    assert.equal(build.units[0].files[0].lines[0], text.split("\n")[0]);
  }
});

test("lines are found through headers, #line and assembly files", () => {
  writeFileSync("twice.h", "static int twice(int x) {\r\n  return x * 2;\r\n}\r\n");
  writeFileSync("made.c", '\ufeff#include "twice.h"\n#line 900 "grammar.y"\nint four(void) {\n  return twice(2);\n}\n');
  writeFileSync("by hand.S", "#define SEVEN 7\n\t.globl main\nmain:\n\tmov $SEVEN, %eax; ret\n");
  const [made, hand] = explain("-fdebug-prefix-map=twice=other", "made.c", "by hand.S").build.units;
  assert.deepEqual(
    made.files.map((file) => file.path),
    ["made.c", "twice.h"],
  );
  assert.ok(rowsOf(made, 4).some(([text]) => /call\ttwice/.test(text)));
  assert.ok(rowsOf(made, 6 + 2).length > 0);
  assert.equal(rowsOf(hand, 4)[0][2][2], "b807000000c3");
});
