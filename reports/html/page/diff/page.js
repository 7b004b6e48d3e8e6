// The page of a diff. Changes of behaviour come before those of size.

/** @import { State } from "../base/state.js" */
/** @import { Comparison, Diff, Finding, Gate } from "../document.js" */
import { el, fill } from "../base/dom.js";
import { formatCount, formatSize, shortPath } from "../base/format.js";
import { groupBy, sumOf } from "../base/lists.js";
import { changeState } from "../base/state.js";
import { masthead, searchBox } from "../masthead.js";
import { runtimeTitle } from "../palette.js";
import { chooser, gateNotice, incompleteNotice, shareBar } from "../summary.js";
import { findingsTable } from "../tables/findings.js";
import { emptyNote, foldedNotes, listSection, prose } from "../widgets.js";
import { changedFilesSection, changedLoadsSection, DIRECTIONS, fromAndTo, growthOf } from "./sizes.js";

/** @param {Comparison} comparison */
function comparisonName({ old_name, new_name }) {
  return `${old_name} → ${new_name}`;
}

/**
 * @param {Diff} diff
 * @param {Comparison} shown
 */
function comparisonChooser({ comparisons }, shown) {
  if (comparisons.length < 2) return el("span.clipped", { title: comparisonName(shown) }, comparisonName(shown));
  const options = comparisons.map((each, position) => ({
    value: String(position),
    label: comparisonName(each),
    selected: each === shown,
  }));
  return chooser("Environment", options, (environment) => changeState({ environment }));
}

/** @param {Comparison} comparison */
function diffSentence({ installed }) {
  const growth = growthOf(installed);
  const size = formatSize(installed.new_size ?? 0);
  if (growth === 0) return el("h1", "The installed size stays at ", el("strong", size), ".");
  const change = el("strong", `${growth > 0 ? "grew" : "shrank"} by ${formatSize(Math.abs(growth))}`);
  return el("h1", "The installed size ", change, `, from ${formatSize(installed.old_size ?? 0)} to ${size}.`);
}

/**
 * @param {Comparison} comparison
 * @param {Gate} gate
 */
function diffSummary(comparison, gate) {
  const { download, files, new_findings, fixed_findings, diagnostics } = comparison;
  const hasDownload = download.old_size !== null && download.new_size !== null;
  const leads = el(
    "ul.leads",
    el("li", `${formatCount(new_findings.length, "new finding")}, ${fixed_findings.length} fixed`),
    hasDownload && el("li", `Download ${fromAndTo(download)}`),
  );
  const totals = DIRECTIONS.map((direction) => {
    const members = files.filter((file) => Math.sign(growthOf(file)) === direction.sign);
    return { ...direction, size: Math.abs(sumOf(members, growthOf)), files: members.length };
  });
  return el(
    "section.summary",
    gateNotice(gate),
    el("div.answer", diffSentence(comparison), leads),
    incompleteNotice(diagnostics),
    totals.some(({ size }) => size > 0) && shareBar(totals),
  );
}

/** @param {Comparison} comparison */
function behaviourSections({ runtimes, outside_dlls, libraries, loads }) {
  /** @param {string[]} names */
  const listed = (names) => names.join(", ") || "none";
  const changes = groupBy(runtimes, (each) => `${runtimeTitle(each.kind)}: ${listed(each.old)} → ${listed(each.new)}`);
  /** @param {[string, { path: string }[]]} change */
  const runtimeRow = ([change, binaries]) =>
    el("li", el("p", change), foldedNotes([["", binaries.map(({ path }) => shortPath(path)).join(", ")]]));
  /** @param {Comparison["outside_dlls"][number]} dll */
  const outsideRow = ({ name, supplier, gained, importers }) =>
    el(
      "li",
      el("p", name, " ", gained ? el("span.badge.warning", "now needed") : el("span.badge", "no longer needed")),
      foldedNotes([["", `${supplier} · imported by ${importers.map(shortPath).join(", ")}`]]),
    );
  /** @param {(string | null)[]} versions */
  const versionsOf = (versions) => listed(versions.map((version) => version ?? "unknown version"));
  /** @param {NonNullable<Comparison["libraries"]>[number]} library */
  const libraryRow = (library) =>
    el(
      "li",
      el("p", `${library.name}: ${versionsOf(library.old)} → ${versionsOf(library.new)}`),
      foldedNotes([["", library.paths.map(shortPath).join(", ")]]),
    );
  return [
    listSection("Changed runtimes", [...changes], runtimeRow, 5),
    listSection("DLLs from outside", outside_dlls, outsideRow, 5),
    listSection("Changed libraries", libraries ?? [], libraryRow, 5),
    changedLoadsSection(loads),
  ].filter((section) => section !== undefined);
}

/**
 * @param {Finding[]} findings
 * @param {State} state
 */
function newFindingsSection(findings, state) {
  if (findings.length === 0) return undefined;
  const table = findingsTable(findings, state, (_, label) => el("b", label));
  return el("section", { "aria-label": "New findings" }, el("h3", "New findings"), table);
}

/** @param {Finding} finding */
function fixedRow({ rule, message }) {
  return el("li", el("span.badge", rule), " ", prose(message));
}

/**
 * @param {Comparison} comparison
 * @param {State} state
 */
function comparisonSections(comparison, state) {
  const behaviour = behaviourSections(comparison);
  const sections = [
    behaviour.length > 0 && el("div.columns", behaviour),
    newFindingsSection(comparison.new_findings, state),
    listSection("Fixed findings", comparison.fixed_findings, fixedRow, 5),
    changedFilesSection(comparison.files, state),
  ];
  return sections.some(Boolean) ? sections : [emptyNote("No size, runtime or finding changed")];
}

/**
 * Adds the parts of the page that stay, and returns what fills them.
 * @param {Diff} diff
 * @returns {(state: State) => void}
 */
export function startDiff(diff) {
  const search = searchBox(() => document.querySelector("[aria-label=Files]")?.scrollIntoView());
  const subject = el("div.subject");
  const panel = el("div.panel.diff", { "data-region": true, tabindex: -1 });
  const notes = el(
    "div.remarks",
    listSection("Notes", diff.notes, (note) => el("li", note), 3),
  );
  document.body.append(masthead(subject, search), el("main.frame", panel, notes));

  return (state) => {
    const comparison = diff.comparisons.at(Number(state.environment)) ?? diff.comparisons.at(0);
    if (!comparison) return fill(panel, emptyNote("There was nothing to compare"));
    document.title = `${comparisonName(comparison)} · dllscope`;
    search.value = state.search;
    fill(subject, comparisonChooser(diff, comparison));
    fill(panel, [diffSummary(comparison, diff.gate), ...comparisonSections(comparison, state)]);
  };
}
