/** @import { Action, Obstacle } from "../document.js" */
/** @import { Scene } from "../scene.js" */
import { el } from "../base/dom.js";
import { formatCount, formatSize } from "../base/format.js";
import { fileLink, foldedNotes } from "../widgets.js";

const LONGEST_MODULE_NAME = 24;

/** @type {Record<string, string | undefined>} */
const ACTION_VERBS = {
  "defer-import": "Defer importing",
  "defer-load": "Defer loading",
  "drop-preload": "Stop preloading",
  "delay-load": "Delay-load",
};

/**
 * @param {Action} action
 * @param {Scene} scene
 */
export function actionTitle({ action, subject }, { binaries }) {
  const module = subject.length > LONGEST_MODULE_NAME ? subject.replace(/^.*\./, "…") : subject;
  const name = binaries.has(subject) ? fileLink(subject) : el("b", { title: subject }, module);
  return [`${ACTION_VERBS[action] ?? action} `, name];
}

/**
 * What to do, or why it cannot be done.
 * @param {Action} action
 */
export function actionNotes({ advice, blockers, hazards }) {
  /** @type {(label: string, obstacles: Obstacle[]) => [string, string][]} */
  const labelled = (label, obstacles) => obstacles.map(({ message }) => [label, message]);
  return foldedNotes(
    blockers.length > 0 ? labelled("Blocked", blockers) : [["", advice], ...labelled("Caution", hazards)],
  );
}

/**
 * @param {Action} action
 * @param {Scene} scene
 */
export function actionRow(action, scene) {
  const { saves, unloads } = action.step ?? action;
  return el(
    "li.rank",
    el("span.clipped", action.step && `Step ${action.step.number}: `, actionTitle(action, scene)),
    el("span.amount", { title: formatCount(unloads.length, "file") }, formatSize(saves)),
    el("div", actionNotes(action)),
  );
}
