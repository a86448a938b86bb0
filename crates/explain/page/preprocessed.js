// The preprocessor's two panes: its text, with the steps of the selected line's macros, and that line's tokens.

import { C_TEXT, coloured, painted } from "./colouring.js";
import { baseName, count, element, emptiness, fill, grouped, part, span, titled } from "./dom.js";
import { RowList } from "./list.js";
import { lineAt } from "./source.js";

/** @import { Run } from "./colouring.js" */
/** @import { Fold, PickPlace, Replacement, Token, TokenRow, Unit } from "./data.js" */
/** @typedef {TokenRow | Fold | Replacement | {place: number, folded: string}} TextRow */

const MOST_TOKENS = 500;

/**
 * A macro's arguments may run on for several lines, but all that it becomes is on the first.
 * @param {?Unit} unit
 * @param {number} place
 */
const startOfLine = (unit, place) =>
  unit?.preprocessed?.rows.find((row) => "last" in row && row.place < place && place <= row.last)?.place ?? place;

export class PreprocessedPane {
  /** @type {?Unit} */
  unit = null;
  /** @type {Map<Fold, TextRow[]>} */
  unfolded = new Map();
  /** @type {Map<number, Replacement[]>} */
  steps = new Map();

  /** @param {PickPlace} pick */
  constructor(pick) {
    /** @type {RowList<TextRow>} */
    this.list = new RowList(
      part("#preprocessed .rows"),
      (row) => this.draw(row),
      pick,
      (row) => this.toggle(row),
    );
  }

  /** @param {Unit} unit */
  load(unit) {
    this.unit = unit;
    this.steps = grouped(unit.preprocessed?.replacements ?? [], (step) => step.place);
    this.list.whenEmpty = unit.preprocessed ? "No tokens came out." : "This file was not preprocessed.";
  }

  /** @param {number} line */
  select(line) {
    const place = startOfLine(this.unit, line);
    /** @type {TextRow[]} */
    const rows = [];
    for (const row of this.unit?.preprocessed?.rows ?? []) {
      rows.push(row);
      for (const folded of ("lines" in row && this.unfolded.get(row)) || []) rows.push(folded);
    }
    const steps = (place && this.steps.get(place)) || [];
    const own = rows.findLastIndex((row) => row.place === place);
    const after = own >= 0 ? own : rows.findLastIndex((row) => row.place > 0 && row.place < place);
    this.list.show([...rows.slice(0, after + 1), ...steps, ...rows.slice(after + 1)], place);
    part("#preprocessed .note").textContent = steps.length ? count(steps.length, "macro replacement") : "";
  }

  /** @param {TextRow} row */
  toggle(row) {
    if (!("lines" in row)) return;
    if (!this.unfolded.delete(row))
      this.unfolded.set(
        row,
        row.lines.map((folded) => ({ place: 0, folded })),
      );
    this.select(this.list.place);
  }

  /** @param {TextRow} row */
  draw(row) {
    if ("lines" in row) return drawFold(row, this.unfolded.has(row));
    if ("before" in row) return drawStep(row);
    if ("folded" in row) return element("div", "system", [span("gutter", ""), span("text", row.folded)]);
    const line = this.unit ? lineAt(this.unit, row.place) : { number: 0, text: "" };
    const indent = line.text.match(/^\s*/)?.[0];
    const text = span("text", [indent, ...painted(row.tokens.flatMap(tokenRuns))]);
    return element("div", "", [span("gutter", String(line.number)), text]);
  }
}

/** @type {(token: Token, index: number, tokens: Token[]) => Run[]} */
const tokenRuns = ([text, kind, followsSpace, isFromMacro], index, tokens) => [
  [followsSpace ? " " : "", isFromMacro && tokens[index - 1]?.[3] ? "expanded" : ""],
  [text, isFromMacro ? `${kind} expanded` : kind],
];

/**
 * @param {Fold} fold
 * @param {boolean} isOpen
 */
function drawFold({ header, tokenCount }, isOpen) {
  const size = span("faint", `  ${count(tokenCount, "token")} from system headers`);
  const row = element("div", "fold", [span("gutter", isOpen ? "▾" : "▸"), span("text", [baseName(header), size])]);
  return titled(row, header);
}

/** @param {Replacement} step */
function drawStep({ before, after, definition }) {
  const result = after ? coloured(after, C_TEXT) : [span("faint", "nothing")];
  const reason = definition ? `#define ${definition.text}  ${baseName(definition.origin)}` : "built in";
  const text = span("text", [span("macro", before), span("faint", " → "), ...result, span("reason", reason)]);
  return titled(element("div", "step", [span("gutter", "↳"), text]), reason);
}

export class TokensPane {
  /** @type {?Unit} */
  unit = null;
  /** @type {Map<number, (TokenRow | Fold)[]>} */
  rows = new Map();

  /** @param {Unit} unit */
  load(unit) {
    this.unit = unit;
    this.rows = grouped(unit.preprocessed?.rows ?? [], (row) => row.place);
  }

  /** @param {number} place */
  select(place) {
    const rows = this.rows.get(startOfLine(this.unit, place)) ?? [];
    const tokens = rows.flatMap((row) => ("tokens" in row ? row.tokens : []));
    const rest = tokens.length > MOST_TOKENS && element("li", "faint", `and ${tokens.length - MOST_TOKENS} more`);
    const chips = element("ol", "chips", [...tokens.slice(0, MOST_TOKENS).map(drawChip), rest]);
    const absence = rows.length ? "The header's tokens take this line's place." : "No tokens come from this line.";
    fill(part("#tokens .body"), [tokens.length ? chips : emptiness(absence)]);
    const expanded = tokens.filter((token) => token[3]).length;
    const note = `${tokens.length} for the parser${expanded ? `, ${expanded} of them from macros` : ""}`;
    part("#tokens .note").textContent = tokens.length ? note : "";
  }
}

/** @param {Token} token */
function drawChip([text, kind, , isFromMacro]) {
  const caption = element("small", "", kind === "punctuator" ? "" : kind);
  return titled(element("li", isFromMacro ? "expanded" : "", [element("code", kind, text), caption]), kind);
}
