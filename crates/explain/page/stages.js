// The top of the page: how each stage went, and what the build said.

import { button, element, fill, part, span } from "./dom.js";

/** @import { Build, Stage } from "./data.js" */
/** @typedef {{path: string, number: number, severity: string}} Citation */

/** `file:line:`, where the linker may have put its own name and a section first. */
const CITATION = /^(?:ld: )?([^:\n]+):(\d+):/;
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
export function drawMessages({ messages, stages }, visit) {
  const failed = stages.find((stage) => stage.state === "failed");
  /** @type {Citation[]} */
  const citations = [];
  const lines = messages
    .replace(TERMINAL_COLOUR, "")
    .trimEnd()
    .split("\n", MOST_MESSAGE_LINES)
    .map((line) => {
      const [place, path, number] = CITATION.exec(line) ?? [];
      if (!place) return element("div", "", line);
      const severity = /\b(?:error|undefined)\b/i.test(line) ? "error" : /\bwarning\b/i.test(line) ? "warning" : "";
      const citation = { path, number: Number(number), severity };
      citations.push(citation);
      return element("div", "", [button("citation", place, () => visit(citation)), line.slice(place.length)]);
    });
  const heading = failed ? `The build stopped at the ${failed.name} stage` : "The build had something to say";
  const banner = Object.assign(part("#messages"), {
    hidden: !messages && !failed,
    className: failed ? "error" : "warning",
  });
  fill(banner, [element("h2", "", heading), element("pre", "", lines)]);
  return citations;
}
