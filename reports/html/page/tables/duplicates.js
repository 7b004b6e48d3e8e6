/** @import { State } from "../base/state.js" */
/** @import { Duplicate } from "../document.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Column } from "./table.js" */
import { el, fill } from "../base/dom.js";
import { fileName, formatNumber, formatSize, shortPath } from "../base/format.js";
import { matchesSearch } from "../base/state.js";
import { REACHES } from "../palette.js";
import { emptyNote, fileLink, legend, swatch } from "../widgets.js";
import { drawTable, sizeColumn } from "./table.js";

const MOST_COPIES = 8;

/** @type {Record<string, string | undefined>} */
const DUPLICATE_LABELS = {
  identical: "Identical bytes",
  renamed: "Renamed copy",
  "same-name": "Same name, other code",
};

/** @param {Duplicate} duplicate */
export function duplicateLabel({ kind }) {
  return DUPLICATE_LABELS[kind] ?? kind;
}

/**
 * @param {Duplicate} duplicate
 * @param {Scene} scene
 */
function copyLines({ copies }, { reachOf }) {
  const lines = copies.slice(0, MOST_COPIES).map(({ path, size, distribution, version }) => {
    const facts = [distribution, version, formatSize(size)].filter(Boolean).join(" · ");
    return el("div.clipped", swatch(reachOf(path)), fileLink(path, shortPath(path)), el("span.muted.aside", facts));
  });
  const rest = copies.length - lines.length;
  return [...lines, rest > 0 && el("p.muted", `and ${formatNumber(rest)} more, which the details of any copy list`)];
}

/**
 * @param {HTMLElement} panel
 * @param {Scene} scene
 * @param {State} state
 */
export function drawDuplicatesView(panel, scene, state) {
  const { duplicates, wasted } = scene.environment;
  if (duplicates.length === 0) {
    return fill(panel, emptyNote("No duplicates", "No two binaries share their bytes, their code or a DLL's name."));
  }
  /** @type {Column<Duplicate>[]} */
  const columns = [
    { title: "Copies", style: "wide", value: ({ paths }) => fileName(paths[0]), cell: (row) => copyLines(row, scene) },
    { title: "Kind", minor: true, value: duplicateLabel },
    sizeColumn("Wasted", (row) => row.wasted, { meaning: "The size of all but the largest copy" }),
  ];
  const rows = duplicates.filter(({ paths }) => matchesSearch(state.search, ...paths));
  const total = el("p.grows", el("strong", formatSize(wasted)), " in copies beyond the largest of each group");
  fill(panel, [
    el("div.toolbar", total, legend(REACHES.slice(0, -1))),
    drawTable({ columns, rows, sort: "-Wasted", isSelected: ({ paths }) => paths.includes(state.file) }, state),
  ]);
}
