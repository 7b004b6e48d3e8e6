// What grew and what shrank.

/** @import { State } from "../base/state.js" */
/** @import { Change, FileChange, LoadChange } from "../document.js" */
/** @import { Category } from "../palette.js" */
/** @import { Column } from "../tables/table.js" */
import { el } from "../base/dom.js";
import { fileName, formatChange, formatSize, percentOf, shortPath } from "../base/format.js";
import { maxOf } from "../base/lists.js";
import { matchesSearch } from "../base/state.js";
import { drawTable, sizeColumn } from "../tables/table.js";
import { legend, listSection, rankRow } from "../widgets.js";

/** @type {(Category & { sign: number })[]} */
export const DIRECTIONS = [
  { sign: -1, paint: "shrank", label: "Shrank or removed", meaning: "Fewer bytes than before" },
  { sign: 1, paint: "grew", label: "Grew or added", meaning: "More bytes than before" },
];

/** @param {Change} change */
export function growthOf({ old_size, new_size }) {
  return (new_size ?? 0) - (old_size ?? 0);
}

/** @param {Change} change */
export function fromAndTo({ old_size, new_size }) {
  return [old_size, new_size].map((size) => (size === null ? "absent" : formatSize(size))).join(" → ");
}

/** @param {Change} change */
function presenceBadge({ old_size, new_size }) {
  const word = (old_size === null && "added") || (new_size === null && "removed");
  return word ? [" ", el("span.badge", word)] : [];
}

/**
 * A bar that runs from the middle: left for a loss, right for a gain.
 * @param {number} growth
 * @param {number} largest
 */
function changeBar(growth, largest) {
  const style = { width: percentOf(Math.abs(growth), 2 * largest) };
  return el("div.change-bar", growth !== 0 && el(growth > 0 ? "span.paint-grew" : "span.paint-shrank", { style }));
}

/** @param {FileChange} file */
function changedFile(file) {
  const sections = (file.sections ?? []).map((section) => `${section.name} ${formatChange(growthOf(section))}`);
  const parts = (file.parts ?? [])
    .filter(({ name }) => name !== "unknown")
    .slice(0, 3)
    .map((part) => `${part.name} ${file.parts_estimated ? "about " : ""}${formatChange(growthOf(part))}`);
  const facts = [...(file.old_name ? [`was ${fileName(file.old_name)}`] : []), ...sections, ...parts];
  return [el("p", shortPath(file.path), presenceBadge(file)), el("p.muted.small", facts.join(" · "))];
}

/**
 * @param {FileChange[]} files
 * @param {State} state
 */
export function changedFilesSection(files, state) {
  if (files.length === 0) return undefined;
  /** @param {FileChange} file */
  const magnitude = (file) => Math.abs(growthOf(file));
  const largest = maxOf(files, magnitude);
  /** @type {Column<FileChange>[]} */
  const columns = [
    { title: "File", style: "wide", value: ({ path }) => path, cell: changedFile },
    sizeColumn("Before", ({ old_size }) => old_size ?? undefined, { minor: true }),
    sizeColumn("After", ({ new_size }) => new_size ?? undefined, { minor: true }),
    { title: "Change", style: "numeric", value: magnitude, cell: (file) => formatChange(growthOf(file)) },
    { title: "Direction", style: "numeric", value: growthOf, cell: (file) => changeBar(growthOf(file), largest) },
  ];
  const rows = files.filter(({ path }) => matchesSearch(state.search, path));
  return el(
    "section",
    { "aria-label": "Files" },
    el("div.toolbar", el("h3.grows", "Files"), legend(DIRECTIONS)),
    drawTable({ columns, rows, sort: "-Change" }, state),
  );
}

/** @param {LoadChange} load */
function outcomeBadge({ old_fails, new_fails }) {
  if (new_fails) return el("span.badge.error", old_fails ? "still fails" : "now fails");
  return old_fails && el("span.badge", "no longer fails");
}

/** @param {LoadChange[]} loads */
export function changedLoadsSection(loads) {
  /** @param {FileChange} image */
  const imageRow = (image) => rankRow([fileName(image.path), ...presenceBadge(image)], formatChange(growthOf(image)));
  /** @param {LoadChange} load */
  const loadRow = (load) =>
    rankRow(
      [el("code", load.statement), " ", outcomeBadge(load)],
      el("strong", formatChange(growthOf(load))),
      el("div.muted.small", listSection(fromAndTo(load), load.images, imageRow, 4) ?? fromAndTo(load)),
    );
  const changed = loads.filter((load) => load.images.length > 0 || load.old_fails !== load.new_fails);
  return listSection("Import paths", changed, loadRow, 4);
}
