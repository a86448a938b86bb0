// What happens when the program starts: the way to `main`, and the words that the dynamic loader fills in.

import { baseName, count, element, emptiness, fileName, span } from "./dom.js";
import { card, table } from "./table.js";

/** @import { BoundSymbol, Image, Loader, Lookup, Step } from "./data.js" */
/** @import { Child } from "./dom.js" */

/** The C library's function that is handed `main`, and calls it. */
const MAIN_CALLER = "__libc_start_main";

/** @type {(name: string, where: Child[], deed: string) => HTMLElement} */
const stop = (name, where, deed) =>
  element("li", "", [element("code", "", name), element("small", "", where), element("p", "", deed)]);

/** @type {(names: string[]) => string} */
const listed = (names) =>
  new Intl.ListFormat("en-GB").format(names.length > 5 ? [...names.slice(0, 4), `${names.length - 4} more`] : names);

/**
 * @param {Image} image
 * @param {Map<string, BoundSymbol>} symbols
 */
export function routeCard({ route, loader, segments }, symbols) {
  const { interpreter, libraries, lookups, relativeCount } = loader;
  const next = interpreter ? "the loader that the program names" : route[0].symbol;
  const words = count(lookups.length + relativeCount, "word");
  const stops = [
    stop("execve", ["the kernel"], `Maps ${count(segments.length, "segment")}, and jumps to ${next}.`),
    interpreter &&
      stop(
        baseName(interpreter),
        ["the dynamic loader"],
        `Loads ${listed(libraries) || "no library"}, and fills in ${words}.`,
      ),
    ...route.flatMap((step, index) => stopsAt(step, route[index + 1], loader, symbols)),
  ];
  const title = route.length > 1 ? `From ${route[0].symbol} to ${route.at(-1)?.symbol}` : "The entry point";
  return card("route", title, "What runs before your own code does.", [element("ol", "route", stops)]);
}

/**
 * @param {Step} step
 * @param {Step | undefined} next
 * @param {Loader} loader
 * @param {Map<string, BoundSymbol>} symbols
 */
function stopsAt({ symbol, file, address, references }, next, { constructors }, symbols) {
  const where = [fileName(file), ` · 0x${address}`];
  const caller = references.includes(MAIN_CALLER) && symbols.get(MAIN_CALLER);
  if (!next)
    return [stop(symbol, where, symbol === "main" ? "Your program starts here." : "The first instruction is here.")];
  if (!caller) return [stop(symbol, where, `Leads on to ${next.symbol}.`)];
  const first = constructors.length ? `Runs ${listed(constructors)} from .init_array, then calls` : "Calls";
  return [
    stop(symbol, where, `The entry point. Hands the address of ${next.symbol} to the C library.`),
    stop(MAIN_CALLER, [fileName(caller.file)], `${first} ${next.symbol}, and exits with its result.`),
  ];
}

/**
 * @param {Loader} loader
 * @param {Map<string, BoundSymbol>} symbols
 */
export function loaderCard({ lookups, relativeCount, isLazy, interpreter }, symbols) {
  const when = isLazy ? "at the first call" : "at start-up";
  const lesson =
    interpreter || lookups.some((lookup) => symbols.get(lookup.symbol)?.supplier === "library")
      ? "A library's address is not known until it is loaded, so code reaches it through a slot in the GOT that the " +
        `loader fills. A call goes by way of a stub in the PLT, whose slot is filled ${when}.`
      : "No library is loaded. A slot here is filled at start-up, by a function that picks the best code for the processor.";
  /** @param {Lookup} lookup */
  const cells = ({ symbol, relocation, address, section, stub }) => {
    const supplier = symbols.get(symbol)?.file;
    return [
      stub && [element("code", "pill", `.plt ${stub}`), span("arrow", "→")],
      [element("code", "pill", `${section} ${address}`), span("arrow", "→")],
      [
        element("code", "", symbol),
        span("faint", supplier ? " in " : " "),
        supplier ? fileName(supplier) : symbol && span("faint", "if there is one"),
      ],
      element("code", "faint", relocation),
    ];
  };
  const rank = (/** @type {Lookup} */ { stub, symbol }) => (stub ? 0 : symbols.get(symbol)?.file ? 1 : 2);
  const sorted = lookups.toSorted((one, other) => rank(one) - rank(other));
  return card("loader", "Left for the loader", lesson, [
    lookups.length
      ? table(["Stub", "Slot", "Symbol", "Relocation"], sorted, cells)
      : emptiness("No symbol is looked up."),
    relativeCount > 0 && element("p", "lesson", `The load address is added to ${count(relativeCount, "more word")}.`),
  ]);
}
