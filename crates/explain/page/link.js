// The link view: who supplied each symbol, and why each archive member is there. Its other cards have files of their own.

import { element, emptiness, fileName, fill, part, span, titled } from "./dom.js";
import { segmentsCard } from "./segments.js";
import { loaderCard, routeCard } from "./startup.js";
import { card, table } from "./table.js";

/** @import { BoundSymbol, Build, Member } from "./data.js" */

/** @type {Record<string, string | undefined>} */
const WITHOUT_FILE = { linker: "the linker", missing: "nothing defines it", optional: "nothing, as it is weak" };

/** @param {Build} build */
export function drawLinkView({ program, units }) {
  if (!program) return fill(part("#link-view"), [emptiness("Nothing was linked.")]);
  const { image, members } = program;
  const objects = units.map((unit) => unit.object);
  const symbols = new Map(program.symbols.map((symbol) => [symbol.name, symbol]));
  const column = [image?.segments.length ? loaderCard(image.loader, symbols) : null, membersCard(members)];
  fill(part("#link-view"), [
    image?.segments.length ? segmentsCard(image.segments, objects) : null,
    image?.route.length ? routeCard(image, symbols) : null,
    symbolsCard(program.symbols, new Set(objects)),
    element("div", "stack", column),
  ]);
}

/**
 * @param {BoundSymbol[]} symbols
 * @param {Set<string>} objects
 */
function symbolsCard(symbols, objects) {
  /** @param {BoundSymbol} symbol */
  const rank = ({ supplier, file, users }) =>
    [supplier === "missing", objects.has(file), users.some((user) => objects.has(user)), file !== "", true].indexOf(
      true,
    );
  /** @param {BoundSymbol} symbol */
  const cells = ({ name, supplier, file, users, address }) => [
    titled(element("code", "", name), name),
    [span(`badge ${supplier}`, supplier), file ? fileName(file) : span("faint", WITHOUT_FILE[supplier] ?? "")],
    [
      ...users.slice(0, 2).flatMap((user) => [fileName(user), " "]),
      users.length > 2 && span("faint", `+${users.length - 2}`),
    ],
    element("code", "faint", address ?? ""),
  ];
  const sorted = symbols.toSorted((one, other) => rank(one) - rank(other));
  const lesson = "Each name that an object uses is bound to one definition. Yours come first.";
  return card("symbols", "Symbols", lesson, [table(["Symbol", "Supplied by", "Used by", "Address"], sorted, cells)]);
}

/** @param {Member[]} members */
function membersCard(members) {
  /** @param {Member} member */
  const cells = ({ name, symbol, user }) => [
    fileName(name),
    symbol ? element("code", "", symbol) : span("faint", "--whole-archive"),
    user ? fileName(user) : span("faint", "the command line"),
  ];
  const lesson = "A member of an archive is taken only if it defines a symbol that is still undefined.";
  const content = members.length
    ? table(["Member", "Taken for", "Wanted by"], members, cells)
    : emptiness("None was needed.");
  return card("members", "Archive members", lesson, [content]);
}
