/** @import { Content } from "./base/dom.js" */
import { el, svg } from "./base/dom.js";
import { changeState, currentState } from "./base/state.js";

/** @param {string} theme */
export function applyTheme(theme) {
  const chosen = theme === "dark" || theme === "light";
  const dark = chosen ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.dataset.theme = dark ? "dark" : "light";
}

function themeButton() {
  const icon = svg(
    "svg",
    { viewBox: "0 0 16 16", "aria-hidden": true },
    svg("circle", { cx: 8, cy: 8, r: 6.25, fill: "none", stroke: "currentColor", "stroke-width": 1.5 }),
    svg("path", { d: "M8 2a6 6 0 0 1 0 12z", fill: "currentColor" }),
  );
  const label = "Switch between light and dark";
  return el("button.icon", icon, {
    title: label,
    "aria-label": label,
    onclick: () => changeState({ theme: document.documentElement.dataset.theme === "dark" ? "light" : "dark" }),
  });
}

function wordmark() {
  const blocks = [
    { class: "paint-import-path", x: 0, y: 0, width: 10, height: 18 },
    { class: "paint-first-use", x: 11.5, y: 0, width: 6.5, height: 10 },
    { class: "paint-no-reference", x: 11.5, y: 11.5, width: 6.5, height: 6.5 },
  ].map((block) => svg("rect", block, { rx: 1.5 }));
  return el("span.wordmark", svg("svg", { viewBox: "0 0 18 18", "aria-hidden": true }, blocks), "dllscope");
}

/** @param {() => void} accept What Enter does. */
export function searchBox(accept) {
  const input = /** @type {HTMLInputElement} */ (el("input", { type: "search", placeholder: "Search files" }));
  input.ariaLabel = "Search";
  input.spellcheck = false;
  input.addEventListener("input", () => {
    changeState({ search: input.value, file: "" }, currentState().search ? "replaceState" : "pushState");
  });
  input.addEventListener("keydown", (event) => event.key === "Enter" && accept());
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    input.focus();
  });
  return input;
}

/**
 * @param {Content} subject What the page is about.
 * @param {HTMLElement} search
 */
export function masthead(subject, search) {
  const tools = el("div.tools", el("div.search", search, el("kbd", { "aria-hidden": true }, "/")), themeButton());
  return el("header.masthead", el("div.frame", wordmark(), subject, tools));
}
