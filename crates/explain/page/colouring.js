// Colours for text. The name of each group in a pattern is the class that its matches get.

import { span } from "./dom.js";

/** @typedef {[text: string, kind: string]} Run */

const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"`;

export const C_TEXT = new RegExp(
  String.raw`(?<comment>/\*[^]*?(?:\*/|(?![^]))|//.*)|(?<string>${QUOTED}|'(?:[^'\\\n]|\\.)*'|(?<=include\s?)<.*?>)|` +
    String.raw`(?<pragma>^[ \t]*#[ \t]*\w+)|(?<number>\b\d[\w.]*)|(?<name>[A-Za-z_]\w*)`,
  "gm",
);

export const IR_TEXT = new RegExp(
  String.raw`(?<string>${QUOTED})|(?<symbol>@@?[\w.$]+)|(?<block>\bb\d+)|(?<name>(?<!v\d+ )\b(?:v|slot)\d+)|` +
    String.raw`(?<faint>:?\b[ifv]\d+\b|\br\d+|no_overflow)|(?<number>-?\b\d[\w.]*)|(?<keyword>(?<=^|= )[a-z_]+)`,
  "g",
);

export const ASSEMBLY_TEXT = new RegExp(
  String.raw`(?<string>${QUOTED})|(?<symbol>^\S+:)|(?<faint>^\s*\.\w+)|(?<keyword>^\s*[a-z][\w.]*)|` +
    String.raw`(?<block>\.L\w+)|(?<number>[$#]?-?\b\d\w*)`,
  "g",
);

/**
 * @param {string} text
 * @param {RegExp} pattern
 * @returns {Run[]}
 */
export function runs(text, pattern) {
  /** @type {Run[]} */
  const found = [];
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    const kind = Object.entries(match.groups ?? {}).find(([, matched]) => matched)?.[0] ?? "";
    found.push([text.slice(end, match.index), ""], [match[0], kind]);
    end = match.index + match[0].length;
  }
  found.push([text.slice(end), ""]);
  return found.filter(([piece]) => piece);
}

/** A line longer than this many runs is cut short, as generated code can be one line of megabytes. */
const MOST_RUNS = 600;

/** @type {(runs: Run[]) => (Node | string)[]} */
export const painted = (pieces) => [
  ...pieces.slice(0, MOST_RUNS).map(([text, kind]) => (kind ? span(kind, text) : text)),
  pieces.length > MOST_RUNS ? " …" : "",
];

/** @type {(text: string, pattern: RegExp) => (Node | string)[]} */
export const coloured = (text, pattern) => painted(runs(text, pattern));
