// Assembly, object and program side by side. Under each hole of the selected line is the sum that filled it.

import { ASSEMBLY_TEXT, coloured } from "./colouring.js";
import { count, element, part, span, titled } from "./dom.js";
import { RowList } from "./list.js";

/** @import { AssemblyRow, Bytes, Filling, Hole, PickPlace, Program, Unit } from "./data.js" */
/** @import { Child } from "./dom.js" */
/**
 * Some of a statement's bytes.
 * @typedef {{place: number, text: string, bytes?: Bytes, start: number, end: number, isMinor: boolean, isTelling: boolean}} CodeRow
 */
/** @typedef {{place: number, object: Child[], linked: Child[]}} HoleRow */

/** An instruction of up to this many bytes has one row. Anything longer has eight to a row. */
const WIDEST_ROW = 10;
const IS_TELLING = /^\s*(?:[^.\s#]|\.(?:text|data|bss|section|comm)\b|\S+:)/;

/** @type {(text: string) => boolean} */
export const isInstruction = (text) => /^\s+[a-z]/i.test(text);

export class MachinePane {
  /** @type {CodeRow[]} */
  rows = [];
  object = "";
  directives = /** @type {HTMLInputElement} */ (part("#directives"));

  /**
   * @param {PickPlace} pick
   * @param {?Program} program
   */
  constructor(pick, program) {
    this.program = program;
    /** @type {RowList<CodeRow | HoleRow>} */
    this.list = new RowList(part("#machine .rows"), (row) => ("text" in row ? drawCode(row) : drawHole(row)), pick);
    this.list.whenEmpty = "No assembly was made.";
    this.directives.onchange = () => this.select(this.list.place);
  }

  /** @param {Unit} unit */
  load(unit) {
    this.rows = unit.machine.flatMap(codeRows);
    this.object = unit.machine.some((row) => row[2]) ? unit.object : "no bytes";
    const absence = this.program ? "the link failed" : "not linked";
    part("#linked-note").textContent = this.program?.image ? this.program.path : absence;
  }

  /** @param {number} place */
  select(place) {
    /** @type {(CodeRow | HoleRow)[]} */
    const shown = [];
    const showsAll = this.directives.checked;
    for (const row of this.rows) {
      if (row.isTelling || showsAll) shown.push(row);
      if (row.place === place && place)
        shown.push(...holesIn(row).flatMap((hole) => holeRows(hole, place)), ...cutRows(row));
    }
    this.list.show(shown, place);
    const own = this.rows.filter((row) => row.place === place && place && row.start === 0);
    const size = own.reduce((sum, row) => sum + (row.bytes?.[1] ?? 0), 0);
    part("#object-note").textContent = size ? `${count(size, "byte")} of ${this.object}` : this.object;
  }
}

/**
 * @param {AssemblyRow} row
 * @returns {CodeRow[]}
 */
function codeRows([text, place, bytes]) {
  const [size, known] = bytes ? [bytes[1], bytes[2].length / 2] : [0, 0];
  const width = size <= WIDEST_ROW ? WIDEST_ROW : 8;
  const common = { place, bytes, isMinor: !isInstruction(text), isTelling: Boolean(bytes) || IS_TELLING.test(text) };
  const rows = [];
  for (let start = 0; start < known; start += width) {
    rows.push({ ...common, text: start ? "" : text, start, end: Math.min(known, start + width) });
  }
  if (known < size || !bytes) rows.push({ ...common, text: known ? "" : text, start: known, end: known });
  return rows;
}

/** @type {(row: CodeRow) => Hole[]} */
const holesIn = ({ bytes, start, end }) => bytes?.[3].filter((hole) => start <= hole.start && hole.start < end) ?? [];

/** @param {CodeRow} row */
function drawCode(row) {
  const { text, bytes, start } = row;
  const assembly = titled(
    span("compile", coloured(text.replace(/^\t/, "  ").replace("\t", " "), ASSEMBLY_TEXT)),
    text.trim(),
  );
  if (!bytes) return element("div", "columns", [assembly, span("assemble", ""), span("link", "")]);
  const [offset, , digits, , address, linked] = bytes;
  const object = [span("address", (offset + start).toString(16)), ...drawBytes(row, bytes, digits)];
  const where = address && span("address", (BigInt(`0x${address}`) + BigInt(start)).toString(16));
  const program = where ? [where, ...drawBytes(row, bytes, linked ?? "")] : [];
  return element("div", "columns", [assembly, span("assemble", object), span("link", program)]);
}

/**
 * A byte is marked if it is in a hole, or if the linker changed it.
 * @param {CodeRow} row
 * @param {Bytes} bytes
 * @param {string} digits
 */
function drawBytes({ start, end }, [, size, original, holes], digits) {
  if (start === end) return [span("faint", start ? `and ${size - start} more` : count(size, "zero"))];
  if (!digits) return [span("faint", "removed")];
  /** @type {HTMLElement[]} */
  const groups = [];
  for (let index = start; index < end && 2 * index < digits.length; index++) {
    const [byte, before] = [digits, original].map((all) => all.slice(2 * index, 2 * index + 2));
    const isInHole = holes.some((hole) => hole.start <= index && index < hole.start + hole.size);
    const kind = isInHole ? "bytes hole" : byte === before ? "bytes" : "bytes rewritten";
    const last = groups.at(-1);
    if (last?.className === kind && !holes.some((hole) => hole.start === index)) last.append(` ${byte}`);
    else groups.push(span(kind, byte));
  }
  return groups;
}

/**
 * @param {Hole} hole
 * @param {number} place
 * @returns {HoleRow[]}
 */
function holeRows({ relocation, symbol, addend, filling }, place) {
  const wanted = addend === "0x0" ? symbol : `${symbol} ${signed(addend)}`;
  const [words, numbers] = filling ? sumOf(filling) : [[], []];
  const rows = [
    { place, object: [span("relocation", relocation)], linked: words },
    { place, object: [wanted], linked: numbers },
  ];
  return filling?.remark ? [...rows, { place, object: [], linked: [span("words", filling.remark)] }] : rows;
}

/**
 * On RISC-V the linker may find that fewer bytes will do.
 * @param {CodeRow} row
 * @returns {HoleRow[]}
 */
function cutRows({ place, bytes, start }) {
  const cut = bytes?.[4] && start === 0 ? (bytes[2].length - (bytes[5] ?? "").length) / 2 : 0;
  return cut > 0 ? [{ place, object: [], linked: [span("words", `The linker cut out ${count(cut, "byte")}.`)] }] : [];
}

/** @type {(number: string) => string} */
const signed = (number) => (number.startsWith("-") ? `− ${number.slice(1)}` : `+ ${number}`);

/** @param {Filling} filling */
function sumOf({ terms: [[operand, first], ...rest], value }) {
  const words = rest.map(([meaning, number]) => `${meaning === "addend" ? "+" : signed(number)[0]} ${meaning}`);
  const numbers = [first.replace("-", "−"), ...rest.map(([, number]) => signed(number)), "= "].join(" ");
  return [
    [span("words", [operand, ...words].join(" "))],
    [rest.length ? numbers : "", span("result", value.replace("-", "−"))],
  ];
}

/** @param {HoleRow} row */
function drawHole({ object, linked }) {
  const cells = [span("assemble", object), span("link", linked)].map((cell) => titled(cell, cell.textContent ?? ""));
  return element("div", "columns sum", [span("compile", ""), ...cells]);
}
