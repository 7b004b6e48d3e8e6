/** @import { Action } from "../document.js" */
/** @import { Scene } from "../scene.js" */
import { el } from "../base/dom.js";
import { fileName, formatCount, formatSize } from "../base/format.js";
import { fileLink } from "../widgets.js";

/** @type {Record<string, string | undefined>} */
const ACTION_VERBS = {
  "defer-import": "Defer the import of",
  "defer-load": "Defer the load of",
  "drop-preload": "Stop preloading",
  "delay-load": "Delay-load",
};

/**
 * @param {Action} action
 * @param {Scene} scene
 */
export function actionTitle({ action, subject }, { binaries }) {
  return [`${ACTION_VERBS[action] ?? action} `, binaries.has(subject) ? fileLink(subject) : el("b", fileName(subject))];
}

/**
 * What to do, or why it cannot be done.
 * @param {Action} action
 */
export function actionNotes({ advice, blockers, hazards }) {
  if (blockers.length > 0) return blockers.map(({ message }) => el("p.muted.small", el("b", "Blocked: "), message));
  return [
    el("p.muted.small", advice),
    ...hazards.map(({ message }) => el("p.muted.small", el("b", "Mind: "), message)),
  ];
}

/**
 * @param {Action} action
 * @param {Scene} scene
 */
export function actionRow(action, scene) {
  const amount = { title: formatCount(action.unloads.length, "file") };
  return el(
    "li.rank",
    el("span", actionTitle(action, scene)),
    el("span.amount", amount, formatSize(action.saves)),
    el("div", actionNotes(action)),
  );
}
