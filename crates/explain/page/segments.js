// The program in memory, to scale: segments, the sections in each, and the file that gave each part of those.

import { baseName, button, count, element, fileName, fill, span, titled } from "./dom.js";
import { card, table } from "./table.js";

/** @import { Part, Section, Segment } from "./data.js" */

const UNIT_COLOURS = 5;
/** Parts of one colour are drawn as one until they make up this much of the picture's width. */
const FINEST_SHARE = 0.004;

/**
 * @param {Segment[]} segments
 * @param {string[]} objects The files that were compiled in this build, which get colours of their own.
 */
export function segmentsCard(segments, objects) {
  const widest = Math.max(...segments.map((segment) => segment.size), 1);
  const details = element("div", "details");
  const colourOf = (/** @type {?string} */ file) => {
    const index = objects.indexOf(file ?? "");
    return index >= 0 ? `from-${index % UNIT_COLOURS}` : file ? "from-other" : "from-linker";
  };
  /** @type {Map<Section, HTMLElement>} */
  const buttons = new Map();

  /** @param {Section} chosen */
  function choose(chosen) {
    for (const [section, made] of buttons) made.ariaPressed = String(section === chosen);
    fill(details, describeSection(chosen, colourOf));
  }

  /** @param {Section} section */
  function drawSection(section) {
    const parts = merged(section.parts, colourOf, widest * FINEST_SHARE);
    const stripe = span(
      "parts",
      parts.map((piece) => placed(span(piece.colour, ""), piece, section.size)),
    );
    const made = button("section", [span("name", section.name), stripe], () => choose(section));
    buttons.set(section, made);
    return titled(
      placed(made, section, widest),
      `${section.name}: ${count(section.size, "byte")} at 0x${section.address}`,
    );
  }

  const rows = segments.flatMap((segment) => [
    element("div", "label", [
      span(`rights ${segment.rights.at(-1)}`, segment.rights.join(" + ")),
      span("faint", `0x${segment.address} · ${count(segment.size, "byte")}`),
    ]),
    element("div", "track", [
      placed(span("extent", ""), { ...segment, offset: 0 }, widest),
      ...segment.sections.map(drawSection),
    ]),
  ]);
  const sections = segments.flatMap((segment) => segment.sections);
  const first = sections.find((section) => section.name === ".text") ?? sections[0];
  if (first) choose(first);
  const picture = element("div", "segments", [
    ...addressSpace(segments),
    ...rows,
    span("", ""),
    legend(objects, colourOf),
  ]);
  const lesson =
    "Input sections of one name merge into one section, and neighbours with the same rights form a segment for the " +
    "kernel to map. Widths are to scale. Pick a section to see its parts.";
  return card("layout", "Sections into segments", lesson, [element("div", "beside", [picture, details])]);
}

/** @type {<Made extends HTMLElement>(made: Made, extent: {offset: number, size: number}, whole: number) => Made} */
const placed = (made, { offset, size }, whole) => {
  Object.assign(made.style, { left: `${(100 * offset) / whole}%`, width: `${(100 * size) / whole}%` });
  return made;
};

/** @param {Segment[]} segments */
function addressSpace(segments) {
  const whole = Math.max(...segments.map(({ offset, size }) => offset + size), 1);
  const blocks = segments.map((segment) =>
    titled(placed(span(`rights ${segment.rights.at(-1)}`, ""), segment, whole), `0x${segment.address}`),
  );
  const label = element("div", "label", ["Address space", span("faint", count(whole, "byte"))]);
  return [label, element("div", "track overview", blocks)];
}

/**
 * @param {Part[]} parts
 * @param {(file: ?string) => string} colourOf
 * @param {number} finest
 */
function merged(parts, colourOf, finest) {
  /** @type {{offset: number, size: number, colour: string}[]} */
  const pieces = [];
  for (const { file, offset, size } of parts) {
    const [last, colour] = [pieces.at(-1), colourOf(file)];
    if (last?.colour === colour && last.size < finest) last.size = offset + size - last.offset;
    else pieces.push({ offset, size, colour });
  }
  return pieces;
}

/**
 * @param {string[]} objects
 * @param {(file: ?string) => string} colourOf
 */
function legend(objects, colourOf) {
  const entry = (/** @type {string} */ colour, /** @type {string} */ name) =>
    span("", [span(`swatch ${colour}`, ""), name]);
  const own = objects.slice(0, 2 * UNIT_COLOURS).map((object) => entry(colourOf(object), baseName(object)));
  return element("div", "key", [
    ...own,
    entry("from-other", "other inputs"),
    entry("from-linker", "made by the linker"),
  ]);
}

/**
 * @param {Section} section
 * @param {(file: ?string) => string} colourOf
 */
function describeSection({ name, address, size, parts }, colourOf) {
  const heading = element("h3", "", [name, span("faint", count(size, "byte"))]);
  const cells = (/** @type {Part} */ { file, name: own, offset, size: bytes }) => [
    element("code", "faint", (BigInt(`0x${address}`) + BigInt(offset)).toString(16)),
    [
      span(`swatch ${colourOf(file)}`, ""),
      file ? fileName(file) : "the linker",
      own !== name && span("faint", ` ${own}`),
    ],
    bytes.toLocaleString("en"),
  ];
  return [heading, table(["Address", "From", "Bytes"], parts, cells)];
}
