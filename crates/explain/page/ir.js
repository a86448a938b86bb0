// The IR of the function around the selected line, with its control-flow graph, as it stood after any pass.

import { coloured, IR_TEXT } from "./colouring.js";
import { count, element, fill, part, span } from "./dom.js";
import { drawFlow, neighbourhood } from "./flow.js";
import { RowList } from "./list.js";

/** @import { Change, IrFunction, IrRow, PickPlace, Unit } from "./data.js" */
/** @typedef {{place: number, row: IrRow, fate: "" | "added" | "removed"}} ShownRow */

/** @type {Record<string, string | undefined>} */
const PURPOSES = {
  lower: "The tree as instructions. Each variable is a slot in memory.",
  sort_blocks: "Puts each block before those that it leads to.",
  promote: "Turns slots whose address is never taken into values.",
  simplify: "Folds constants, applies algebra, and reuses what is already computed.",
  dead_code: "Drops instructions whose results nothing uses.",
  tidy: "Merges blocks, and drops those that are empty or out of reach.",
  inline: "Replaces calls with their callees' bodies.",
  constants: "Follows constants through branches and loops.",
  thread: "Jumps straight past tests whose outcome is known.",
  dead_stores: "Drops stores that nothing reads.",
  merge_loads: "Makes one wide load of several narrow ones.",
  rotate: "Moves a loop's test to its end.",
  unroll_fully: "Writes out a loop whose count is small and known.",
  hoist: "Moves what a loop does not change out of it.",
  keep_in_registers: "Keeps memory that a loop updates in a value until it ends.",
  induction: "Steps addresses along with a loop's counter.",
  unroll: "Repeats a loop's body.",
  vectorize_loops: "Does several rounds of a loop at once.",
  vectorize_straight: "Does like operations on neighbouring memory as one.",
  merge_stores: "Makes one wide store of several narrow ones.",
  regroup_addresses: "Regroups sums, so that more of an address stays the same in a loop.",
  unswitch: "Copies a loop for each outcome of a test that it never changes.",
  extremes: "Picks the smaller or larger of two floats without a branch.",
  schedule: "Reorders instructions, so that slow ones start early.",
  hoist_constants: "Loads a loop's constants before it starts.",
  merge_tests: "Makes one test of several.",
  tables: "Simplifies jumps through tables.",
  if_convert: "Replaces short branches with selections.",
  sink: "Moves instructions to the branch that needs them.",
  tail_calls: "Marks calls that can be jumps.",
};

export class IrPane {
  /** Each function, and the stretch of the source that it covers. @type {{code: IrFunction, first: number, last: number}[]} */
  extents = [];
  /** @type {?IrFunction} */
  code = null;
  /** The change that is shown. One past the last is the result, with nothing marked. */
  step = 0;
  place = 0;
  /** @type {ShownRow[]} */
  rows = [];
  /** @type {{number: number, targets: number[], rows: ShownRow[]}[]} */
  blocks = [];
  chooser = /** @type {HTMLSelectElement} */ (part("#pass"));

  /** @param {PickPlace} pick */
  constructor(pick) {
    this.list = new RowList(part("#ir .rows"), drawIrRow, pick);
    this.chooser.onchange = () => this.stepTo(this.chooser.selectedIndex);
    part("#earlier").onclick = () => this.stepBy(-1);
    part("#later").onclick = () => this.stepBy(1);
  }

  /** @param {Unit} unit */
  load(unit) {
    this.extents = unit.functions.map((code) => {
      const first = code.rows[0][1];
      const last = code.changes[0].edits[0][2].reduce((most, id) => Math.max(most, code.rows[id][1]), first);
      return { code, first, last };
    });
    this.list.whenEmpty = unit.functions.length ? "This line is in no function that has IR." : "No IR was made.";
    this.open(null);
  }

  /** @param {number} place */
  select(place) {
    const around = this.extents.filter(({ first, last }) => first > 0 && first <= place && place <= last);
    const isStillInside = this.rows.some((row) => row.place === place) && document.activeElement === this.list.scroller;
    const code = around.toSorted((one, other) => other.first - one.first)[0]?.code ?? null;
    this.place = place;
    if (code !== this.code && !isStillInside) this.open(code);
    this.mark();
  }

  /** @param {?IrFunction} code */
  open(code) {
    this.code = code;
    const isOptimized = (code?.changes.length ?? 0) > 1;
    const names = [...(code?.changes ?? []).map(({ pass }, index) => `${index}  ${pass}`), "result"];
    fill(this.chooser, isOptimized ? names.map((name) => new Option(name)) : []);
    part("#ir .stepper").hidden = !isOptimized;
    part("#ir .note").textContent = code?.name ?? "";
    this.stepTo(isOptimized ? names.length - 1 : 0);
  }

  /** Goes round the ends, so that the step after the result is the start. @param {number} distance */
  stepBy(distance) {
    const { length } = this.chooser;
    if (length) this.stepTo((this.step + distance + length) % length);
  }

  /** @param {number} step */
  stepTo(step) {
    this.step = this.chooser.selectedIndex = step;
    this.rows = this.code ? rowsAt(this.code, step) : [];
    fill(part("#ir .caption"), this.code ? captionAt(this.code, step, this.rows) : []);
    this.blocks = blocksOf(this.rows);
    this.mark();
    const changed = this.rows.findIndex((row) => row.fate);
    const isLineChanged = this.rows.some((row) => row.fate && row.place === this.place);
    if (changed >= 0 && !isLineChanged) this.list.scrollTo(changed, changed);
  }

  drawGraph() {
    const holdsLine = (/** @type {{rows: ShownRow[]}} */ { rows }) => rows.some((row) => row.place === this.place);
    const centre = this.blocks.find(holdsLine) ?? this.blocks[0];
    const [frame, shown] = [part("#ir .flow"), neighbourhood(this.blocks, centre)];
    const { picture, nodes } = drawFlow(shown);
    for (const block of shown) {
      const node = nodes.get(block.number);
      node?.classList.toggle("selected", holdsLine(block));
      node?.classList.toggle(
        "added",
        block.rows.some((row) => row.fate),
      );
      node?.addEventListener("click", () => this.visit(block.rows));
    }
    const extent =
      shown.length < this.blocks.length && span("extent", `${shown.length} of ${this.blocks.length} blocks`);
    fill(frame, [picture]);
    fill(part("#ir .split > footer"), [extent]);
    frame.hidden = !centre;
    const [outer, inner] = [frame.getBoundingClientRect(), nodes.get(centre?.number)?.getBoundingClientRect()];
    if (inner)
      frame.scrollBy(inner.x - outer.x - (outer.width - inner.width) / 2, inner.y - outer.y - outer.height / 2);
  }

  /** @param {ShownRow[]} block */
  visit(block) {
    this.list.scroller.focus();
    this.list.moveTo(this.rows.indexOf(block.find((row) => row.place) ?? block[0]));
  }

  mark() {
    this.list.show(this.rows, this.place);
    this.drawGraph();
  }
}

/** @param {ShownRow[]} rows */
function blocksOf(rows) {
  /** @type {ShownRow[][]} */
  const blocks = [];
  for (const shown of rows.filter(({ fate }) => fate !== "removed")) {
    if (shown.row[2] === "label") blocks.push([]);
    blocks.at(-1)?.push(shown);
  }
  return blocks.map((rows) => ({ number: rows[0].row[3]?.[0] ?? 0, targets: rows.at(-1)?.row[3] ?? [], rows }));
}

/**
 * The function after `step` changes, with what the last of them removed still in its place.
 * @param {IrFunction} code
 * @param {number} step
 */
function rowsAt(code, step) {
  /** @type {ShownRow[]} */
  let rows = [];
  for (const [index, change] of code.changes.slice(0, step + 1).entries()) {
    rows = edited(rows, change, code, index === step && step > 0);
  }
  return rows;
}

/**
 * @param {ShownRow[]} before
 * @param {Change} change
 * @param {IrFunction} code
 * @param {boolean} isMarked
 */
function edited(before, { edits }, code, isMarked) {
  /** @type {ShownRow[][]} */
  const pieces = [];
  let end = 0;
  for (const [start, removed, added] of edits) {
    pieces.push(before.slice(end, start));
    end = start + removed;
    if (isMarked) pieces.push(before.slice(start, end).map((row) => ({ ...row, fate: "removed" })));
    pieces.push(added.map((id) => ({ place: code.rows[id][1], row: code.rows[id], fate: isMarked ? "added" : "" })));
  }
  return [...pieces, before.slice(end)].flat();
}

/**
 * @param {IrFunction} code
 * @param {number} step
 * @param {ShownRow[]} rows
 */
function captionAt({ changes, passesRun, isKept }, step, rows) {
  const fate = isKept ? "" : " Nothing needs it in the end, so it gets no code of its own.";
  if (step === changes.length) return [`${step - 1} of the ${passesRun} passes that ran changed it.${fate}`];
  if (step === 0) return [PURPOSES.lower];
  const [added, removed] = ["added", "removed"].map((fate) => rows.filter((row) => row.fate === fate).length);
  const purpose = PURPOSES[changes[step].pass] ?? count(added + removed, "changed row");
  return [span("gain", `+${added}`), span("loss", `−${removed}`), purpose];
}

/** @param {ShownRow} shown */
function drawIrRow({ row: [text, , kind], fate }) {
  const sign = { "": "", added: "+", removed: "−" }[fate];
  const indent = kind === "heading" || kind === "label" ? "" : "  ";
  return element("div", fate, [span("gutter", sign), span("text", [indent, ...coloured(text, IR_TEXT)])]);
}
