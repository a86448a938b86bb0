// Ties the panes to one selected line, and that to the keys and to the page's address.

import { baseName, button, fill, part, shape, titled } from "./dom.js";
import { IrPane } from "./ir.js";
import { drawLinkView } from "./link.js";
import { isInstruction, MachinePane } from "./machine.js";
import { PreprocessedPane, TokensPane } from "./preprocessed.js";
import { lineAt, placeOf, SourcePane } from "./source.js";
import { drawMasthead, drawMessages } from "./stages.js";
import { TreePane } from "./tree.js";

/** @import { Build, Pane, Unit } from "./data.js" */

class Page {
  /** @type {?Unit} */
  unit = null;
  place = 0;

  /** @param {Build} build */
  constructor(build) {
    const pick = (/** @type {number} */ place) => this.select(place);
    this.build = build;
    this.source = new SourcePane(pick);
    this.ir = new IrPane(pick);
    /** @type {Pane[]} */
    this.panes = [this.source, new PreprocessedPane(pick), new TokensPane(), new TreePane(pick), this.ir];
    this.panes.push(new MachinePane(pick, build.program));
    this.tabs = build.units.map((unit) =>
      titled(
        button(unit.failedStage ? "error" : "", baseName(unit.path), () => this.open(unit)),
        unit.path,
      ),
    );
    fill(part("#units"), this.tabs);
    drawMasthead(build);
    this.citations = drawMessages(build, ({ path, number }) => this.visit(path, number));
    drawLinkView(build);
  }

  start() {
    const address = location.hash;
    const first = this.build.units.find((unit) => unit.failedStage) ?? this.build.units[0];
    if (first) this.open(first);
    this.showLink(!first);
    this.follow(address);
  }

  /** @param {string} address `#link`, or `#file:line`. */
  follow(address) {
    const [, path, number] = /^#(.*):(\d+)$/.exec(address) ?? [];
    const known = this.build.units.flatMap((unit) => unit.files).find((file) => encodeURI(file.path) === path);
    if (address === "#link") this.showLink(true);
    else if (known) this.visit(known.path, Number(number));
  }

  /**
   * @param {Unit} unit
   * @param {number} [place]
   */
  open(unit, place) {
    this.unit = unit;
    for (const pane of this.panes) pane.load(unit);
    for (const [index, tab] of this.tabs.entries()) tab.ariaPressed = String(this.build.units[index] === unit);
    const cited = this.citations.map(({ path, number, severity }) => ({
      place: placeOf(unit, path, number),
      severity,
    }));
    for (const { place, severity } of cited.filter(({ place }) => place)) this.source.rows[place].severity ||= severity;
    this.select(
      place ?? cited.find(({ place, severity }) => place && severity === "error")?.place ?? firstOfInterest(unit),
    );
  }

  /**
   * @param {string} path
   * @param {number} number
   */
  visit(path, number) {
    const unit = [this.unit, ...this.build.units].find((unit) => unit && placeOf(unit, path, number));
    if (!unit) return;
    this.showLink(false);
    if (unit === this.unit) this.select(placeOf(unit, path, number));
    else this.open(unit, placeOf(unit, path, number));
  }

  /** @param {number} place */
  select(place) {
    this.place = place;
    for (const pane of this.panes) pane.select(place);
    this.remember();
  }

  /** @param {boolean} isShown */
  showLink(isShown) {
    part("#link-view").hidden = !isShown;
    part("#lines-view").hidden = isShown;
    part("#show-link").ariaPressed = String(isShown);
    part("#show-lines").ariaPressed = String(!isShown);
    (isShown ? part("#link-view") : this.source.list.scroller).focus({ preventScroll: true });
    this.remember();
  }

  /** Browsers limit how often the address may change, so it waits until the keys are still. */
  remember() {
    const line = this.unit && lineAt(this.unit, this.place);
    const address = part("#link-view").hidden && line ? `#${encodeURI(line.path)}:${line.number}` : "#link";
    clearTimeout(this.timer);
    /** @type {number | undefined} */
    this.timer = setTimeout(() => history.replaceState(null, "", address), 300);
  }

  /** @param {string} wanted */
  find(wanted) {
    if (this.unit && /^\d+$/.test(wanted)) this.visit(lineAt(this.unit, this.place).path, Number(wanted));
    else if (wanted) this.select(this.source.seek(this.place, 1, (row) => row.text.includes(wanted)));
  }

  /** @param {1 | -1} direction */
  selectCode(direction) {
    this.select(this.source.seek(this.place, direction, (row) => row.bytes > 0));
  }

  nextUnit() {
    const { units } = this.build;
    if (this.unit) this.open(units[(units.indexOf(this.unit) + 1) % units.length]);
  }
}

/**
 * The page opens at a line that has something to show in every pane, if there is one.
 * @param {Unit} unit
 */
function firstOfInterest({ machine, tree }) {
  const code = machine.filter(([text, place, bytes]) => place && bytes && isInstruction(text));
  const chosen =
    code.find(([, , bytes]) => bytes?.[3].length) ?? code.find(([, place]) => place !== code[0][1]) ?? code[0];
  return chosen?.[1] ?? tree?.[0]?.[3] ?? 1;
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** @param {Element | null | undefined} pane */
function zoom(pane) {
  const enlarged = document.querySelector(".pane.enlarged");
  enlarged?.classList.remove("enlarged");
  if (pane !== enlarged && pane?.id !== "source") pane?.classList.add("enlarged");
}

function addZoomButtons() {
  for (const pane of document.querySelectorAll(".pane:not(#source)")) {
    const corners = shape("path", { d: "M3 7V3h4M13 9v4H9" });
    const made = button("icon zoom", [shape("svg", { viewBox: "0 0 16 16" }, [corners])], () => zoom(pane));
    pane.querySelector("header")?.append(Object.assign(made, { title: "Enlarge (z)", ariaLabel: "Enlarge" }));
  }
}

/** @param {Page} page */
function listen(page) {
  const finder = /** @type {HTMLInputElement} */ (part("#find"));
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    n: () => page.selectCode(1),
    p: () => page.selectCode(-1),
    "[": () => page.ir.stepBy(-1),
    "]": () => page.ir.stepBy(1),
    f: () => page.nextUnit(),
    "/": () => finder.select(),
    z: () => zoom(document.activeElement?.closest(".pane")),
    l: () => page.showLink(part("#link-view").hidden),
    t: switchTheme,
    "?": () => part("#keys").togglePopover(),
  };
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type === "search";
    // On many keyboards a bracket needs AltGr, which some systems report as Ctrl and Alt together.
    const action = isTyping || event.metaKey || event.ctrlKey !== event.altKey ? undefined : actions[event.key];
    if (action) event.preventDefault();
    action?.();
    if (event.key === "Escape") zoom(null);
  });
  finder.onkeydown = ({ key }) => {
    if (key === "Enter") page.find(finder.value);
    if (key === "Escape") page.source.list.scroller.focus();
  };
  part("#show-lines").onclick = () => page.showLink(false);
  part("#show-link").onclick = () => page.showLink(true);
  part("#theme").onclick = switchTheme;
  addEventListener("hashchange", () => page.follow(location.hash));
}

const page = new Page(JSON.parse(part("#build").textContent ?? ""));
addZoomButtons();
listen(page);
page.start();
