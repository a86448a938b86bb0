// The top of the page: how each stage went, and what the build said.

import { button, element, fill, part, span } from "./dom.js";

/** @import { Build, Stage } from "./data.js" */
/** @typedef {{path: string, number: number, severity: string}} Citation */

/** `file:line`, at the start of a message or as a word in one. */
const CITATION = /^([^:]+):(\d+)(?=:)|([^\s:]+):(\d+)/g;
const TERMINAL_COLOUR = new RegExp(String.raw`${"\u001b"}\[[\d;]*[mK]`, "g");
const MOST_MESSAGE_LINES = 1000;

/** @param {Build} build */
export function drawMasthead({ command, target, signature, stages, units }) {
  document.title = `${units.map((unit) => unit.path).join(", ") || "A link"} · Quartet explains`;
  Object.assign(part("#command"), { textContent: command, title: command });
  part("#target").textContent = target;
  part("#signature").textContent = signature;
  fill(part("#stages"), stages.map(drawStage));
}

/** @param {Stage} stage */
function drawStage({ name, state, product, sentences }) {
  const outcome = { done: product, failed: "failed", "not-run": "not run" }[state];
  const paragraphs = (sentences.length ? sentences : ["This stage did not run."]).map((text) => element("p", "", text));
  const story = Object.assign(element("aside", "", [element("h2", "", name), ...paragraphs]), { popover: "auto" });
  const opener = Object.assign(element("button", "", [element("b", "", name), span("", outcome)]), { type: "button" });
  opener.popoverTargetElement = story;
  return element("li", `${name} ${state}`, [opener, story]);
}

/**
 * @param {Build} build
 * @param {(citation: Citation) => void} visit
 * @returns {Citation[]} The lines that the messages name.
 */
export function drawMessages({ messages, stages, units }, visit) {
  const failed = stages.find((stage) => stage.state === "failed");
  const paths = new Set(units.flatMap((unit) => unit.files.map((file) => file.path)));
  const texts = messages.replace(TERMINAL_COLOUR, "").trimEnd().split("\n", MOST_MESSAGE_LINES);
  const cut = texts.map((text) => cutAtCitations(text, paths));
  const draw = (/** @type {string | Citation} */ piece) =>
    typeof piece === "string" ? piece : button("citation", `${piece.path}:${piece.number}`, () => visit(piece));
  const lines = cut.map((pieces) => element("div", "", pieces.map(draw)));
  const heading = failed ? `The build stopped at the ${failed.name} stage` : "The build had something to say";
  const banner = Object.assign(part("#messages"), {
    hidden: !messages && !failed,
    className: failed ? "error" : "warning",
  });
  fill(banner, [element("h2", "", heading), element("pre", "", lines)]);
  return cut.flat().filter((piece) => typeof piece !== "string");
}

/**
 * @param {string} text
 * @param {Set<string>} paths
 */
function cutAtCitations(text, paths) {
  const severity = /\b(?:error|undefined)\b/i.test(text) ? "error" : /\bwarning\b/i.test(text) ? "warning" : "";
  /** @type {(string | Citation)[]} */
  const pieces = [];
  let end = 0;
  for (const match of text.matchAll(CITATION)) {
    const [path, number] = match.slice(1).filter(Boolean);
    if (!paths.has(path)) continue;
    pieces.push(text.slice(end, match.index), { path, number: Number(number), severity });
    end = match.index + match[0].length;
  }
  return [...pieces, text.slice(end)];
}
