// Why a file loads: the steps from the statement to it.

/** @import { Edge, Lead, Load } from "../document.js" */
/** @import { Scene } from "../scene.js" */
import { el } from "../base/dom.js";
import { briefName, shortPath, spaced } from "../base/format.js";
import { fileLink, prose, wrappingPath } from "../widgets.js";

/** @type {Record<string, string | undefined>} How an edge or a lead reads, between its two ends. */
const STEP_VERBS = {
  "python-import": "imports",
  "import-table": "links",
  forwarder: "forwards to",
  "delay-import": "delay-loads",
  ctypes: "loads with ctypes",
  "runtime-load": "loads by name",
  string: "holds the name of",
  "deferred-import": "imports on demand",
  "computed-import": "may import by a computed name",
  gap: "cannot be followed, and may load",
  "compiled-import": "imports from compiled code",
  mention: "names",
  possible: "may load, under a condition that is unknown",
  interpreter: "runs in an interpreter that may use",
};

/** @param {Edge} edge */
export function stepVerb({ kind, preload }) {
  return preload ? "preloads in a loop" : (STEP_VERBS[kind] ?? spaced(kind));
}

/**
 * @param {string} path
 * @param {Scene} scene
 */
export function pathLabel(path, { binaries }) {
  return binaries.has(path) ? fileLink(path) : el("span", { title: path }, wrappingPath(shortPath(path)));
}

/**
 * The references that lead to a file which may load at first use, from the nearest Python source or mapped binary.
 * @param {string} path
 * @param {Load} load
 * @returns {Edge[]}
 */
function leadsTo(path, load) {
  /** @type {Map<string | null | undefined, Lead>} */
  const leads = new Map(load.may_load?.map((lead) => [lead.to, lead]));
  const steps = [];
  for (let lead = leads.get(path); lead; lead = leads.get(lead.from)) {
    leads.delete(lead.to);
    steps.push({ ...lead, from: lead.from ?? load.statement });
  }
  return steps.reverse();
}

/**
 * A file on the way, with the line and the manner in which it brings in the next. An import goes without saying.
 * @param {Edge} step
 * @param {Scene} scene
 */
function stepRow(step, scene) {
  const { from, kind, at, certainty, reason } = step;
  const inOwnFile = at?.startsWith(`${from}:`);
  const stop = from === scene.load?.statement ? el("code", from) : pathLabel(at && inOwnFile ? at : from, scene);
  const elsewhere = at && !inOwnFile && `, in ${shortPath(at)}`;
  return el(
    "li",
    el("p.stop", stop),
    (kind !== "python-import" || elsewhere) && el("p.muted.small", stepVerb(step), elsewhere),
    certainty && el("p.muted.small", el("span.badge", certainty), " ", prose(reason ?? "")),
  );
}

/**
 * @param {string} path
 * @param {Scene} scene
 */
export function chainSection(path, scene) {
  const { load, images } = scene;
  if (!load || !scene.binaries.has(path)) return undefined;
  const steps = images.get(path)?.chain.map((position) => load.edges[position]) ?? leadsTo(path, load);
  const title = scene.reachOf(path) === "import-path" ? "Why it loads" : "What would load it";
  /** @param {HTMLElement} body */
  const section = (body) => el("section", { "aria-label": title }, el("h3", title), body);
  if (steps.length === 0) {
    return section(el("p.muted", `Nothing that ${load.statement} leads to names it. Other code may still need it.`));
  }
  const end = el("li", el("p.stop", el("b", briefName(path))));
  return section(
    el(
      "ol.chain",
      steps.map((step) => stepRow(step, scene)),
      end,
    ),
  );
}
