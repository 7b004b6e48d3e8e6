/** @import { Content } from "../base/dom.js" */
/** @import { State } from "../base/state.js" */
/** @import { Finding } from "../document.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Column } from "./table.js" */
import { el, fill } from "../base/dom.js";
import { formatCount, shortPath } from "../base/format.js";
import { matchesSearch } from "../base/state.js";
import { isOpen } from "../scene.js";
import { emptyNote, fileLink, findingText, severityBadge } from "../widgets.js";
import { drawTable } from "./table.js";

const SEVERITIES = ["error", "warning", "note"];

/**
 * @param {Finding[]} findings
 * @param {State} state
 * @param {(path: string, label: string) => Content} drawPath
 */
export function findingsTable(findings, state, drawPath) {
  /** @type {Column<Finding>[]} */
  const columns = [
    {
      title: "Severity",
      value: (finding) => (isOpen(finding) ? SEVERITIES.indexOf(finding.severity) : SEVERITIES.length),
      cell: severityBadge,
    },
    { title: "Rule", minor: true, value: ({ rule }) => rule, cell: ({ rule }) => el("code", rule) },
    {
      title: "Finding",
      style: "wide",
      value: ({ path }) => path,
      cell: (finding) => {
        const others = finding.other_paths?.length ?? 0;
        const more = others > 0 && el("span.muted", ` and ${formatCount(others, "other file")}`);
        return [el("p", drawPath(finding.path, shortPath(finding.path)), more), ...findingText(finding)];
      },
    },
  ];
  const rows = findings.filter(({ rule, path, message }) => matchesSearch(state.search, rule, path, message));
  return drawTable({ columns, rows, sort: "Severity", isSelected: ({ path }) => !!path && path === state.file }, state);
}

/**
 * @param {HTMLElement} panel
 * @param {Scene} scene
 * @param {State} state
 */
export function drawFindingsView(panel, { environment: { findings, complete } }, state) {
  const explanation = complete ? "No rule found a fault." : "No rule found a fault in what could be read.";
  fill(panel, findings.length > 0 ? findingsTable(findings, state, fileLink) : emptyNote("No findings", explanation));
}
