/** @import { Diff, Report } from "./page/document.js" */

import { el } from "./page/base/dom.js";
import { keepingPlace } from "./page/base/focus.js";
import { changeState, currentState, watchState } from "./page/base/state.js";
import { hideTooltip } from "./page/base/tooltip.js";
import { unpackDocument } from "./page/base/unpack.js";
import { startDiff } from "./page/diff/page.js";
import { applyTheme } from "./page/masthead.js";
import { startReport } from "./page/report.js";

/**
 * Escape closes the details, then clears the search.
 * @param {KeyboardEvent} event
 */
function stepBack(event) {
  const { file, search } = currentState();
  if (event.key !== "Escape" || !(file || search)) return;
  event.preventDefault();
  changeState(file ? { file: "" } : { search: "" });
}

/**
 * @param {string} version
 * @param {string} text
 */
function colophon(version, text) {
  const save = () => {
    const address = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    el("a", { href: address, download: "dllscope.json" }).click();
  };
  const origin = `Made by dllscope ${version}, which read these files and ran none of them. `;
  return el("footer.frame", origin, el("button.quiet", { onclick: save }, "Save as JSON"));
}

async function startPage() {
  applyTheme(currentState().theme);
  const text = await unpackDocument();
  /** @type {Report | Diff} */
  const content = JSON.parse(text);
  document.getElementById("waiting")?.remove();
  const draw = content.kind === "diff" ? startDiff(content) : startReport(content);
  document.body.append(colophon(content.dllscope, text));
  addEventListener("keydown", stepBack);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => applyTheme(currentState().theme));
  watchState((state) => {
    hideTooltip();
    applyTheme(state.theme);
    keepingPlace(() => draw(state));
  });
  performance.mark("drawn");
}

await startPage();
