// The page in headless Chromium, worked by mouse and by keys. `$CHROMIUM` names a browser that is not on the path.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { chromium } from "playwright-core";
import { explain, TOUR } from "./builds.js";

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, offline: true, colorScheme: "light" });
const faults = [];
page.on("pageerror", (error) => faults.push(error));
page.on("console", (message) => faults.push(message.text()));
page.on("request", (request) => request.url().startsWith("file:") || faults.push(request.url()));
afterEach(() => assert.deepEqual(faults.splice(0), []));
after(() => browser.close());

const text = async (selector) => (await page.locator(selector).allTextContents()).join("\n");
const selected = (pane) => text(`${pane} .row[aria-selected="true"]`);
const clickRow = (pane, words) =>
  page
    .locator(`${pane} .row`, { hasText: words })
    .first()
    .click({ position: { x: 60, y: 10 } });
const press = async (...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};

test("picking a line shows what became of it in every pane", async () => {
  await page.goto(explain(...TOUR).url);
  await clickRow("#source", "printf");
  assert.match(await selected("#preprocessed"), /PERCENT\(m\) → \(\(m\) \* 100\)#define PERCENT\(part\)/);
  assert.equal(await text("#tokens .expanded code"), "(\n(\n)\n*\n100\n)");
  assert.match(await text("#tree .implicit > title"), /^100\.0: double$/m);
  assert.match(await selected("#ir"), /float_multiply/);
  assert.equal(await page.locator("#ir .flow .selected").count(), 1);
  assert.match(
    await selected("#machine"),
    /call printf@PLT.*e8.*\n.*R_X86_64_PLT32PLT stub of printf \+ addend − this place/,
  );
  await clickRow("#preprocessed", "else");
  assert.match(await selected("#source"), /^18 +else$/);
});

test("a system header unfolds", async () => {
  await page.goto(`${explain(...TOUR).url}#main.c:1`);
  assert.doesNotMatch(await text("#preprocessed .row"), /typedef/);
  await clickRow("#preprocessed", "stdio.h");
  assert.match(await text("#preprocessed .row"), /typedef/);
});

test("the keys reach lines, files, passes, the link and the other theme", async () => {
  await page.goto(explain("-O2", ...TOUR).url);
  for (const key of ["Home", "PageUp"]) {
    await clickRow("#source", "printf");
    await press(key);
    assert.equal(await text('#source .row[aria-selected="true"] .gutter'), "1");
  }
  await press("f", "Home", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown");
  assert.match(await selected("#source"), /total \+= values/);
  await press("]", "]", "]");
  assert.match(await text("#ir .caption"), /Turns slots/);
  assert.match(await text("#ir .row.removed"), /load slot/);
  await press("n");
  assert.match(await selected("#source"), /return/);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await press("t", "l");
  assert.notEqual(await background(), light);
  assert.deepEqual([await page.isVisible("#lines-view"), await page.isVisible("#link-view")], [false, true]);
});

test("the link view tells where everything came from", async () => {
  await page.goto(explain(...TOUR).url);
  await page.click("#show-link");
  assert.match(await text("#symbols tr"), /^meanobjectmean\.omain\.o/m);
  assert.equal(await text("#route code"), "execve\nld-linux-x86-64.so.2\n_start\n__libc_start_main\nmain");
  assert.match(await text("#loader tr"), /\.plt \w+→\.got\.plt \w+→printf in libc\.so\.6R_X86_64_JUMP_SLOT/);
  await page.getByRole("button", { name: ".data", exact: true }).click();
  assert.match(await text("#layout .details tr"), /main\.o20$/m);

  await page.goto(`${explain("-static", ...TOUR).url}#link`);
  await page.fill("#members input", "ioputs");
  assert.match(await text("#members tr"), /libc\.a\(ioputs\.o\)putsmain\.o/);
});

test("an error leads to its line, and the user's text stays text", async () => {
  const name = "<img id=injected src=x>.c";
  writeFileSync(name, 'char *s = "</script><!--<b id=injected>";\nint f(void) {\n  return missing;\n}\n');
  await page.goto(explain(name).url);
  assert.match(await text("#messages"), /stopped at the compile stage.*'missing' undeclared/s);
  await clickRow("#source", "char");
  assert.match(await selected("#preprocessed"), /"<\/script><!--<b id=injected>"/);
  await page.click("#messages .citation");
  assert.match(await selected("#source"), /return missing/);
  assert.equal(await page.locator("#injected").count(), 0);
});

test("a long file costs no more elements than a short one", async () => {
  const step = (index) => `int step${index}(int x) {\n  if (x > ${index})\n    x = x * 3 + 1;\n  return x;\n}\n`;
  writeFileSync("long.c", Array.from({ length: 1000 }, (_, index) => step(index)).join(""));
  await page.goto(explain("-c", "long.c").url);
  await press("/", "4", "9", "9", "7", "Enter");
  assert.match(await selected("#source"), /^4997 +if \(x > 999\)/);
  assert.match(await selected("#machine"), /\$999/);
  assert.ok((await page.locator("*").count()) < 3000);
});
