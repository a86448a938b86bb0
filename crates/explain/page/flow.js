// A control-flow graph, laid out in layers.
//
// Each block goes one layer below the lowest block that leads forward to it. An edge that skips layers gets a
// waypoint in each, which takes room as a block does, so that no edge runs through a block.

import { grouped, shape } from "./dom.js";

/** @typedef {{number: number, targets: number[]}} Block */
/** @typedef {{layer: number, x: number, width: number, above: Spot[]}} Spot */
/** From the top down, even if control goes up it. @typedef {{spots: Spot[], isBackward: boolean}} Route */

const FLOW = { height: 20, layer: 38, gap: 10, margin: 16 };
/** Of a larger function, only this many blocks are drawn. More would be a tangle. */
const MOST_BLOCKS = 60;
const NEIGHBOURS = 24;

/**
 * All the blocks, or those nearest to one of them.
 * @template {Block} Some
 * @param {Some[]} blocks
 * @param {Some} centre
 */
export function neighbourhood(blocks, centre) {
  if (blocks.length <= MOST_BLOCKS) return blocks;
  const edges = blocks.flatMap(({ number, targets }) =>
    targets.flatMap((to) => [
      [number, to],
      [to, number],
    ]),
  );
  const links = grouped(edges, ([from]) => from);
  // A set visits what is added to it on the way, so this goes breadth first.
  const near = new Set([centre.number]);
  for (const number of near) {
    for (const [, other] of links.get(number)?.slice(0, 6) ?? []) {
      if (near.size < NEIGHBOURS) near.add(other);
    }
  }
  return blocks.filter((block) => near.has(block.number));
}

/**
 * @param {Block[]} given The entry first.
 * @returns {{picture: SVGElement, nodes: Map<number, SVGElement>}}
 */
export function drawFlow(given) {
  const blocks = inFlowOrder(given);
  const { spots, routes } = layered(blocks);
  const all = [...new Set([...spots, ...routes.flatMap((route) => route.spots)])];
  const layers = grouped(all, (spot) => spot.layer);
  for (let layer = 0; layer < layers.size; layer++) spread(layers.get(layer) ?? []);
  const left = all.reduce((least, spot) => Math.min(least, spot.x - spot.width / 2), 0) - FLOW.margin;
  const width = all.reduce((most, spot) => Math.max(most, spot.x + spot.width / 2), 0) + FLOW.margin - left;
  const height = (layers.size - 1) * FLOW.layer + FLOW.height + 2 * FLOW.margin;
  const nodes = new Map(blocks.map(({ number }, index) => [number, drawBlock(number, spots[index])]));
  const viewBox = `${left} ${-FLOW.margin} ${width} ${height}`;
  return { picture: shape("svg", { viewBox, width, height }, [...routes.map(drawRoute), ...nodes.values()]), nodes };
}

/**
 * Reverse postorder, in which only an edge that closes a loop leads to an earlier block.
 * @param {Block[]} blocks
 */
function inFlowOrder(blocks) {
  const unseen = new Map(blocks.map((block) => [block.number, block]));
  /** @type {{block: ?Block, waiting: number[]}[]} */
  const path = [{ block: null, waiting: blocks.map((block) => block.number).reverse() }];
  const finished = [];
  for (let top = path.at(-1); top; top = path.at(-1)) {
    const next = top.waiting.pop();
    const block = unseen.get(next ?? -1);
    if (next === undefined) finished.push(path.pop()?.block ?? []);
    if (block && unseen.delete(block.number)) path.push({ block, waiting: [...block.targets] });
  }
  return finished.flat().reverse();
}

/** @param {Block[]} blocks */
function layered(blocks) {
  const indices = new Map(blocks.map((block, index) => [block.number, index]));
  const edges = blocks.flatMap(({ targets }, from) =>
    [...new Set(targets)].filter((to) => indices.has(to)).map((to) => [from, indices.get(to) ?? from]),
  );
  /** @type {Spot[]} */
  const spots = blocks.map(({ number }) => ({ layer: 0, x: 0, width: 22 + 7 * String(number).length, above: [] }));
  const downward = edges.map(([from, to]) => ({
    top: Math.min(from, to),
    bottom: Math.max(from, to),
    isBackward: to <= from,
  }));
  for (const { top, bottom } of downward.toSorted((one, other) => one.top - other.top)) {
    if (top !== bottom) spots[bottom].layer = Math.max(spots[bottom].layer, spots[top].layer + 1);
  }
  const routes = downward.map(({ top, bottom, isBackward }) => {
    const way = [spots[top]];
    for (let layer = spots[top].layer + 1; layer < spots[bottom].layer; layer++) {
      way.push({ layer, x: 0, width: 0, above: way.slice(-1) });
    }
    if (top !== bottom) spots[bottom].above.push(way[way.length - 1]);
    return { spots: [...way, spots[bottom]], isBackward };
  });
  return { spots, routes };
}

/**
 * Puts each spot of a layer as nearly as it can below those that lead to it.
 * @param {Spot[]} spots
 */
function spread(spots) {
  const mean = (/** @type {Spot[]} */ some) => some.reduce((sum, spot) => sum + spot.x, 0) / (some.length || 1);
  for (const spot of spots) spot.x = mean(spot.above);
  const wanted = mean(spots);
  let edge = -Infinity;
  for (const spot of spots.toSorted((one, other) => one.x - other.x)) {
    spot.x = Math.max(spot.x, edge + FLOW.gap + spot.width / 2);
    edge = spot.x + spot.width / 2;
  }
  const drift = mean(spots) - wanted;
  for (const spot of spots) spot.x -= drift;
}

/**
 * @param {number} number
 * @param {Spot} spot
 */
function drawBlock(number, { x, layer, width }) {
  return shape("g", { class: "node", transform: `translate(${x} ${layer * FLOW.layer})` }, [
    shape("rect", { x: -width / 2, width, height: FLOW.height, rx: 6 }),
    shape("text", { y: 14 }, [`b${number}`]),
  ]);
}

/** @param {Route} route */
function drawRoute({ spots, isBackward }) {
  const [first, last] = [spots[0], spots[spots.length - 1]];
  const look = { class: isBackward ? "edge backward" : "edge" };
  if (first === last) {
    const [x, y] = [first.x + first.width / 2, first.layer * FLOW.layer];
    return shape("path", { ...look, d: `M${x} ${y + 15}c14 7 14 -17 0 -10m3 -4l-3 4l5 1` });
  }
  // An edge that goes back leaves and arrives off centre, clear of the one that goes forward.
  const xOf = (/** @type {Spot} */ spot) => spot.x + (isBackward ? spot.width / 4 : 0);
  const steps = spots.slice(1).map((spot, index) => {
    const [y, from] = [spot.layer * FLOW.layer, xOf(spots[index])];
    const middle = y - (FLOW.layer - FLOW.height) / 2;
    return `C${from} ${middle} ${xOf(spot)} ${middle - 3} ${xOf(spot)} ${y}${spot === last ? "" : `v${FLOW.height}`}`;
  });
  const start = `M${xOf(first)} ${first.layer * FLOW.layer + FLOW.height}`;
  const path = isBackward
    ? `${start}m-3 4l3 -4l3 4${start}${steps.join("")}`
    : `${start}${steps.join("")}m-3 -4l3 4l3 -4`;
  return shape("path", { ...look, d: path });
}
