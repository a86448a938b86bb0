// The user's own text: the main file, then the headers that are not the system's.

import { C_TEXT, painted, runs } from "./colouring.js";
import { count, element, part, span, titled } from "./dom.js";
import { RowList } from "./list.js";

/** @import { Run } from "./colouring.js" */
/** @import { PickPlace, Unit } from "./data.js" */
/** @typedef {{place: number, number: number, text: string, runs: Run[], bytes: number, severity: string}} SourceRow */

/**
 * @param {Unit} unit
 * @param {number} place
 */
export function lineAt(unit, place) {
  let number = place;
  for (const { path, lines } of unit.files) {
    if (number <= lines.length) return { path, number, text: lines[number - 1] ?? "" };
    number -= lines.length + 1;
  }
  return { path: unit.path, number: 0, text: "" };
}

/**
 * @param {Unit} unit
 * @param {string} path
 * @param {number} number
 */
export function placeOf(unit, path, number) {
  let heading = 0;
  for (const file of unit.files) {
    if (file.path === path) return heading + Math.min(number, file.lines.length);
    heading += file.lines.length + 1;
  }
  return 0;
}

export class SourcePane {
  /** @type {SourceRow[]} */
  rows = [];

  /** @param {PickPlace} pick */
  constructor(pick) {
    this.list = new RowList(part("#source .rows"), drawSourceRow, pick);
    this.list.whenEmpty = "There is no source text to show.";
    this.list.firstStop = 1;
  }

  /** @param {Unit} unit */
  load(unit) {
    const kinds = kindsOfWords(unit);
    const lines = unit.files.flatMap(({ path, lines }) => [
      { number: 0, text: path, runs: [] },
      ...colouredLines(lines, kinds).map((runs, index) => ({ number: index + 1, text: lines[index], runs })),
    ]);
    this.rows = lines.map((line, place) => ({ ...line, place, bytes: 0, severity: "" }));
    for (const [, place, bytes] of unit.machine) {
      if (place && bytes) this.rows[place].bytes += bytes[1];
    }
  }

  /** @param {number} place */
  select(place) {
    this.list.show(this.rows, place);
  }

  /**
   * The nearest line after `place`, or before it, that passes the test. The search goes round the end.
   * @param {number} place
   * @param {1 | -1} direction
   * @param {(row: SourceRow) => boolean} test
   */
  seek(place, direction, test) {
    const { length } = this.rows;
    for (let distance = 1; distance <= length; distance++) {
      const row = this.rows[(place + direction * distance + length) % length];
      if (row.number && test(row)) return row.place;
    }
    return place;
  }
}

/**
 * Which words are keywords and which are macros, as the compiler found them.
 * @param {Unit} unit
 */
function kindsOfWords({ preprocessed }) {
  /** @type {Map<string, string>} */
  const kinds = new Map();
  for (const [text, kind] of preprocessed?.rows.flatMap((row) => ("tokens" in row ? row.tokens : [])) ?? []) {
    if (kind === "keyword") kinds.set(text, kind);
  }
  for (const { before } of preprocessed?.replacements ?? []) kinds.set(before.split("(")[0], "macro");
  return kinds;
}

/**
 * A comment can span lines, so the file is coloured whole and then cut up.
 * @param {string[]} lines
 * @param {Map<string, string>} kinds
 */
function colouredLines(lines, kinds) {
  /** @type {Run[][]} */
  const result = lines.map(() => []);
  let line = 0;
  for (const [text, kind] of runs(lines.join("\n"), C_TEXT)) {
    for (const [index, piece] of text.split("\n").entries()) {
      line += index ? 1 : 0;
      result[line].push([piece, kind === "name" ? (kinds.get(piece) ?? "") : kind]);
    }
  }
  return result;
}

/** @param {SourceRow} row */
function drawSourceRow({ number, text, runs, bytes, severity }) {
  if (!number) return element("div", "heading", text);
  const weight = titled(span("weight", ""), count(bytes, "byte"));
  weight.style.setProperty("--weight", String(Math.log2(1 + bytes)));
  return element("div", severity, [weight, span("gutter", String(number)), span("text", painted(runs))]);
}
