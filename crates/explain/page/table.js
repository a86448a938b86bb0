// The cards and tables of the link view.

import { button, element, fill } from "./dom.js";

/** @import { Child } from "./dom.js" */

const FIRST_ROWS = 14;
const MORE_ROWS = 500;

/** @type {(id: string, title: string, lesson: string, content: Child[]) => HTMLElement} */
export const card = (id, title, lesson, content) =>
  Object.assign(element("section", "card", [element("h2", "", title), element("p", "lesson", lesson), ...content]), {
    id,
  });

/**
 * A long table starts with its first few rows, and can be narrowed by typing.
 * @template Item
 * @param {string[]} headings
 * @param {Item[]} items
 * @param {(item: Item) => (Child | Child[])[]} cells
 */
export function table(headings, items, cells) {
  const body = element("tbody", "");
  const filter = Object.assign(element("input", ""), { type: "search", placeholder: "Filter", ariaLabel: "Filter" });
  let limit = FIRST_ROWS;
  const more = button("more", "", () => draw(limit + MORE_ROWS));
  const drawRow = (/** @type {Item} */ item) =>
    element(
      "tr",
      "",
      cells(item).map((cell) => element("td", "", [cell].flat())),
    );

  /** @param {number} most */
  function draw(most) {
    const wanted = filter.value.toLowerCase();
    const matching = items.filter(
      (item) =>
        !wanted ||
        Object.values(item ?? {})
          .join(" ")
          .toLowerCase()
          .includes(wanted),
    );
    limit = most;
    fill(body, matching.slice(0, limit).map(drawRow));
    more.hidden = matching.length <= limit;
    more.textContent = `Show ${Math.min(MORE_ROWS, matching.length - limit)} more`;
  }

  filter.oninput = () => draw(limit);
  draw(limit);
  const head = element("thead", "", [
    element(
      "tr",
      "",
      headings.map((heading) => element("th", "", heading)),
    ),
  ]);
  return element("div", "table", [
    element("table", "", [head, body]),
    items.length > FIRST_ROWS && element("footer", "", [filter, more]),
  ]);
}
