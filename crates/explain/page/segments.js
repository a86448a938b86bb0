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
  const picture = new Picture(segments, objects);
  const sections = segments.flatMap((segment) => segment.sections);
  const rows = [...addressSpace(segments), ...segments.flatMap((segment) => picture.drawSegment(segment))];
  const drawing = element("div", "segments", [...rows, span("", ""), legend(objects, picture.colourOf)]);
  picture.choose(sections.find((section) => section.name === ".text") ?? sections[0]);
  const lesson =
    "Input sections of one name merge into one section, and neighbours with the same rights form a segment for the " +
    "kernel to map. Widths are to scale. Pick a section to see its parts.";
  return card("layout", "Sections into segments", lesson, [element("div", "beside", [drawing, picture.details])]);
}

class Picture {
  details = element("div", "details");
  /** Each section's bar, and its name below, which is easier to hit. @type {Map<Section, HTMLElement[]>} */
  handles = new Map();

  /**
   * @param {Segment[]} segments
   * @param {string[]} objects
   */
  constructor(segments, objects) {
    this.widest = Math.max(...segments.map((segment) => segment.size), 1);
    this.colourOf = (/** @type {?string} */ file) => {
      const index = objects.indexOf(file ?? "");
      return index >= 0 ? `from-${index % UNIT_COLOURS}` : file ? "from-other" : "from-linker";
    };
  }

  /** @param {Section | undefined} chosen */
  choose(chosen) {
    for (const [section, [bar, name]] of this.handles) {
      bar.classList.toggle("chosen", section === chosen);
      name.ariaPressed = String(section === chosen);
    }
    fill(this.details, chosen ? describeSection(chosen, this.colourOf) : []);
  }

  /** @param {Segment} segment */
  drawSegment({ address, size, hasHeaders, rights, sections }) {
    const label = [
      span(`rights ${rights.at(-1)}`, rights.join(" + ")),
      span("faint", `0x${address} · ${count(size, "byte")}`),
    ];
    const handles = sections.map((section) => this.drawSection(section));
    const headers = { offset: 0, size: sections[0]?.offset ?? size };
    const before = hasHeaders && placed(span("section headers", [span("name", "ELF headers")]), headers, this.widest);
    const track = element("div", "track", [before, ...handles.map(([bar]) => bar)]);
    return [
      element("div", "label", label),
      element("div", "", [
        track,
        element(
          "div",
          "names",
          handles.map(([, name]) => name),
        ),
      ]),
    ];
  }

  /** @param {Section} section */
  drawSection(section) {
    const { name, size, address } = section;
    const pieces = merged(section.parts, this.colourOf, this.widest * FINEST_SHARE);
    const stripe = pieces.map((piece) => placed(span(piece.colour, ""), piece, size));
    const bar = placed(span("section", [span("name", name), span("parts", stripe)]), section, this.widest);
    bar.onclick = () => this.choose(section);
    const handles = [
      titled(bar, `${name}: ${count(size, "byte")} at 0x${address}`),
      button("", name, () => this.choose(section)),
    ];
    this.handles.set(section, handles);
    return handles;
  }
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
