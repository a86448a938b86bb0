// A list of rows of one height, of which only those in sight exist as elements. That is what keeps the page quick
// however long the file is.

import { element, emptiness, fill } from "./dom.js";

/** @import { PickPlace } from "./data.js" */

/** The same as `--row` in the styles. */
const ROW_HEIGHT = 20;
const SPARE_ROWS = 8;
const MOST_TICKS = 200;

/**
 * A row that is minor is not what the list scrolls to, if its line has any other.
 * @template {{place: number, isMinor?: boolean}} Item
 */
export class RowList {
  /** @type {Item[]} */
  items = [];
  /** The row that the keys move from. */
  cursor = -1;
  /** The rows before this one are headings, which the cursor does not rest on. */
  firstStop = 0;
  firstPainted = 0;
  place = 0;
  sheet = element("div", "sheet");
  ticks = element("div", "ticks");
  whenEmpty = "";

  /**
   * @param {HTMLElement} host
   * @param {(item: Item) => HTMLElement} draw
   * @param {PickPlace} pick
   * @param {(item: Item) => void} [activate] What a click or Enter does, besides picking the row's line.
   */
  constructor(host, draw, pick, activate) {
    this.scroller = Object.assign(element("div", "scroller", [this.sheet]), { tabIndex: 0, role: "listbox" });
    this.scroller.ariaLabel = host.ariaLabel;
    host.ariaLabel = null;
    fill(host, [this.scroller, this.ticks]);
    this.name = host.closest(".pane")?.id;
    this.draw = draw;
    this.pick = pick;
    this.activate = activate;
    this.scroller.addEventListener("scroll", () => this.firstInReach() === this.firstPainted || this.paint());
    this.scroller.addEventListener("keydown", (event) => this.press(event));
    this.sheet.addEventListener("click", (event) => this.click(event));
    new ResizeObserver(() => this.reveal()).observe(this.scroller);
  }

  /**
   * Shows `items`, with those of `place` marked and in sight. The row under the cursor stays where it is on the screen.
   * @param {Item[]} items
   * @param {number} place
   */
  show(items, place) {
    const cursor = items === this.items ? this.cursor : items.indexOf(this.items[this.cursor]);
    const top = this.scroller.scrollTop + (cursor < 0 ? 0 : (cursor - this.cursor) * ROW_HEIGHT);
    this.sheet.style.height = `${items.length * ROW_HEIGHT}px`;
    this.scroller.scrollTop = top;
    Object.assign(this, { items, place, cursor });
    this.reveal();
  }

  reveal() {
    const marked = this.place ? this.indicesOf(this.place) : [];
    const isInUse = this.scroller === document.activeElement && this.cursor >= 0;
    if (marked.length && !(isInUse && [0, this.place].includes(this.items[this.cursor].place))) {
      const first = marked.find((index) => !this.items[index].isMinor) ?? marked[0];
      this.cursor = first;
      this.scrollTo(first, marked.findLast((index) => index - first < this.capacity() - 1) ?? first);
    }
    const spacing = Math.ceil(marked.length / MOST_TICKS);
    const ticked = this.items.length > 3 * this.capacity() ? marked.filter((_, index) => index % spacing === 0) : [];
    fill(
      this.ticks,
      ticked.map((index) => this.tick(index)),
    );
    this.paint();
  }

  /** @param {number} place */
  indicesOf(place) {
    const indices = [];
    for (let index = 0; index < this.items.length; index++) {
      if (this.items[index].place === place) indices.push(index);
    }
    return indices;
  }

  /** @param {number} index */
  tick(index) {
    const tick = element("i", "");
    const share = 100 / this.items.length;
    Object.assign(tick.style, { top: `${share * index}%`, height: `calc(${share}% + 2px)` });
    return tick;
  }

  capacity() {
    return Math.max(1, Math.floor(this.scroller.clientHeight / ROW_HEIGHT));
  }

  /**
   * Scrolls a little if that is enough, and otherwise puts the rows in the middle.
   * @param {number} first
   * @param {number} last
   */
  scrollTo(first, last) {
    const [top, room] = [this.scroller.scrollTop / ROW_HEIGHT, this.capacity()];
    const least = last + 1 - room;
    const nearest = Math.min(first, Math.max(top, least));
    const wanted = Math.abs(nearest - top) <= 1 ? nearest : Math.round((first + least) / 2);
    this.scroller.scrollTop = Math.min(first, wanted) * ROW_HEIGHT;
  }

  firstInReach() {
    return Math.max(0, Math.floor(this.scroller.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
  }

  paint() {
    const first = this.firstInReach();
    this.firstPainted = first;
    const inSight = this.items.slice(first, first + this.capacity() + 2 * SPARE_ROWS);
    this.sheet.style.paddingTop = `${first * ROW_HEIGHT}px`;
    const rows = inSight.map((item, index) => this.row(item, first + index));
    fill(this.sheet, this.items.length ? rows : [emptiness(this.whenEmpty)]);
    this.scroller.setAttribute("aria-activedescendant", `${this.name}-${this.cursor}`);
  }

  /**
   * @param {Item} item
   * @param {number} index
   */
  row(item, index) {
    const row = this.draw(item);
    row.classList.add("row");
    row.classList.toggle("cursor", index === this.cursor);
    const ariaSelected = String(item.place === this.place && this.place !== 0);
    const position = { ariaPosInSet: String(index + 1), ariaSetSize: String(this.items.length) };
    return Object.assign(row, { id: `${this.name}-${index}`, role: "option", ariaSelected, ...position });
  }

  /** @param {number} index */
  moveTo(index) {
    this.cursor = Math.max(0, Math.min(this.items.length - 1, Math.max(this.firstStop, index)));
    const place = this.items[this.cursor]?.place;
    this.scrollTo(this.cursor === this.firstStop ? 0 : this.cursor, this.cursor);
    if (place && place !== this.place) this.pick(place);
    else this.paint();
  }

  /** @param {MouseEvent} event */
  click(event) {
    const index = Math.floor((event.clientY - this.sheet.getBoundingClientRect().top) / ROW_HEIGHT);
    const item = this.items[index];
    // Redrawing the rows would lose text that has just been swept out to be copied.
    if (item && !getSelection()?.toString()) {
      this.moveTo(index);
      this.activate?.(item);
    }
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const [page, all] = [this.capacity(), this.items.length];
    const distance = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -all, End: all }[event.key];
    if (distance) this.moveTo(this.cursor + distance);
    else if (event.key === "Enter" && this.cursor >= 0) this.activate?.(this.items[this.cursor]);
    else return;
    event.preventDefault();
  }
}
