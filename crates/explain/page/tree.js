// The typed tree of the selected line, as a picture. A child on another line is a stub that leads there.

import { clipped, emptiness, fill, grouped, part, shape } from "./dom.js";
import { lineAt } from "./source.js";

/** @import { PickPlace, TreeNode, Unit } from "./data.js" */
/**
 * @typedef {object} Box
 * @property {string} label
 * @property {string} detail
 * @property {string} role
 * @property {number} leadsTo The place of a stub.
 * @property {Box[]} children
 * @property {number} x From its parent's centre.
 */
/** For each level of a subtree, how far it reaches to the left and to the right. @typedef {[number, number][]} Outline */

const BOX = { height: 32, level: 52, gap: 8, margin: 8 };
const MOST_BOXES = 400;
const MOST_STUBS = 8;
/** The picture shrinks to fit its pane, but no further than this. */
const LEAST_SCALE = 0.72;

export class TreePane {
  /** @type {?Unit} */
  unit = null;
  /** @type {TreeNode[]} */
  nodes = [];
  /** @type {Map<?number, number[]>} */
  children = new Map();
  /** @type {Map<number, number[]>} */
  byPlace = new Map();
  budget = 0;

  /** @param {PickPlace} pick */
  constructor(pick) {
    this.pick = pick;
  }

  /** @param {Unit} unit */
  load(unit) {
    const nodes = unit.tree ?? [];
    for (const node of nodes) node[3] ||= nodes[node[4] ?? -1]?.[3] ?? 0;
    Object.assign(this, { unit, nodes });
    this.children = grouped(nodes.keys(), (index) => nodes[index][4]);
    this.byPlace = grouped(nodes.keys(), (index) => nodes[index][3]);
  }

  /** @param {number} place */
  select(place) {
    const isRoot = (/** @type {number} */ index) => this.nodes[this.nodes[index][4] ?? -1]?.[3] !== place;
    const roots = (place && this.byPlace.get(place)?.filter(isRoot)) || [];
    this.budget = MOST_BOXES;
    const boxes = this.boxes(roots, place);
    const absence = this.unit?.tree ? "No node of the tree is on this line." : "This file was not parsed as C.";
    const body = part("#tree .body");
    fill(body, [boxes.length ? this.picture(boxes) : emptiness(absence)]);
    body.scrollTo((body.scrollWidth - body.clientWidth) / 2, 0);
    part("#tree .note").textContent = roots.length ? this.ancestry(roots[0]) : "";
  }

  /** @param {number} index */
  ancestry(index) {
    const labels = [];
    for (let parent = this.nodes[index][4]; parent !== null; parent = this.nodes[parent][4]) {
      if (this.nodes[parent][0] !== "block") labels.push(this.nodes[parent][0]);
    }
    const shown = labels.length > 5 ? [...labels.slice(0, 3), "…", labels.at(-1)] : labels;
    return shown.length ? `in ${shown.reverse().join(" › ")}` : "";
  }

  /**
   * @param {number[]} indices
   * @param {number} place
   * @returns {Box[]}
   */
  boxes(indices, place) {
    /** @type {Box[]} */
    const boxes = [];
    let stubs = 0;
    for (const index of indices) {
      const [label, type, role, own] = this.nodes[index];
      const stub = { role: "stub", leadsTo: own, children: [], x: 0 };
      if (--this.budget < 0 || (own !== place && ++stubs > MOST_STUBS)) {
        return [...boxes, { ...stub, label: "…", detail: `${indices.length - boxes.length} more` }];
      }
      if (own === place) {
        const children = this.boxes(this.children.get(index) ?? [], place);
        boxes.push({ label: label || ";", detail: type, role, leadsTo: 0, children, x: 0 });
      } else {
        boxes.push({ ...stub, label, detail: `line ${this.unit && lineAt(this.unit, own).number}` });
      }
    }
    return boxes;
  }

  /** @param {Box[]} roots */
  picture(roots) {
    const outline = arrange(roots);
    const left = Math.min(...outline.map(([reach]) => reach)) - BOX.margin;
    const width = Math.max(...outline.map(([, reach]) => reach)) + BOX.margin - left;
    const height = (outline.length - 1) * BOX.level + BOX.height + 2 * BOX.margin;
    const drawn = roots.map((root) => this.draw(root, 0));
    const picture = shape("svg", { viewBox: `${left} ${-BOX.margin} ${width} ${height}`, class: "tree" }, drawn);
    const limits = {
      minWidth: width * LEAST_SCALE,
      minHeight: height * LEAST_SCALE,
      maxWidth: width,
      maxHeight: height,
    };
    for (const [name, size] of Object.entries(limits)) Object.assign(picture.style, { [name]: `${size}px` });
    return picture;
  }

  /**
   * @param {Box} box
   * @param {number} y
   * @returns {SVGElement}
   */
  draw(box, y) {
    const [width, middle] = [widthOf(box), (BOX.height + BOX.level) / 2];
    const node = shape("g", { class: `node ${box.role}` }, [
      shape("title", {}, [box.detail ? `${box.label}: ${box.detail}` : box.label]),
      shape("rect", { x: -width / 2, width, height: BOX.height, rx: 7 }),
      shape("text", { y: box.detail ? 14 : 20 }, [clipped(box.label, 26)]),
      shape("text", { y: 26, class: "detail" }, [clipped(box.detail, 30)]),
    ]);
    if (box.leadsTo) node.addEventListener("click", () => this.pick(box.leadsTo));
    const edges = box.children.map(({ x }) => `M0 ${BOX.height}C0 ${middle} ${x} ${middle} ${x} ${BOX.level}`);
    const children = box.children.map((child) => this.draw(child, BOX.level));
    const lines = shape("path", { d: edges.join(""), class: "edge" });
    return shape("g", { transform: `translate(${box.x} ${y})` }, [lines, node, ...children]);
  }
}

/** @type {(box: Box) => number} */
const widthOf = ({ label, detail }) =>
  Math.max(7.3 * Math.min(label.length, 26), 5.8 * Math.min(detail.length, 30), 16) + 14;

/**
 * Packs siblings as closely as their outlines allow, and centres them on zero.
 * @param {Box[]} siblings
 * @returns {Outline}
 */
function arrange(siblings) {
  /** @type {Outline} */
  const whole = [];
  for (const box of siblings) {
    const own = [[-widthOf(box) / 2, widthOf(box) / 2], ...arrange(box.children)];
    box.x = Math.max(0, ...own.slice(0, whole.length).map(([left], level) => whole[level][1] + BOX.gap - left));
    for (const [level, [left, right]] of own.entries())
      whole[level] = [whole[level]?.[0] ?? box.x + left, box.x + right];
  }
  const centre = (siblings.at(-1)?.x ?? 0) / 2;
  for (const box of siblings) box.x -= centre;
  return whole.map(([left, right]) => [left - centre, right - centre]);
}
