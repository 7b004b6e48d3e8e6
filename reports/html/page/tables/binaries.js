/** @import { State } from "../base/state.js" */
/** @import { Binary } from "../document.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Column } from "./table.js" */
import { el, fill } from "../base/dom.js";
import { fileName, folderOf, shortPath } from "../base/format.js";
import { matchesSearch } from "../base/state.js";
import { REACHES, reachLabel } from "../palette.js";
import { emptyNote, fileLink, swatch } from "../widgets.js";
import { drawTable, sizeColumn } from "./table.js";

export const RETAINED_MEANING = "The bytes that would leave the import path with this file, its own included";
export const LINKS_ONLY_MEANING = "The retained size if no loop preloaded DLLs";

/**
 * @param {Scene} scene
 * @returns {Column<Binary>[]}
 */
function binaryColumns({ environment, images, reachOf }) {
  /** @type {Column<Binary>[]} */
  const columns = [
    {
      title: "File",
      style: "wide",
      value: ({ path }) => fileName(path),
      cell: ({ path }) =>
        el(
          "div.clipped",
          swatch(reachOf(path)),
          fileLink(path, fileName(path)),
          el("span.muted.aside.folder", folderOf(shortPath(path))),
        ),
    },
    { title: "Distribution", minor: true, value: ({ distribution }) => distribution ?? "" },
    {
      title: "Reach",
      minor: true,
      value: ({ path }) => REACHES.findIndex(({ paint }) => paint === reachOf(path)),
      cell: ({ path }) => reachLabel(reachOf(path)),
    },
    sizeColumn("Disk", ({ size }) => size),
    sizeColumn("Mapped", ({ mapped_size }) => mapped_size, { minor: true }),
  ];
  if (environment.binaries.some(({ download_size }) => download_size)) {
    columns.push(sizeColumn("Download", ({ download_size }) => download_size, { minor: true }));
  }
  columns.push(sizeColumn("Retained", ({ path }) => images.get(path)?.retained, { meaning: RETAINED_MEANING }));
  if ([...images.values()].some((image) => image.retained !== image.retained_links_only)) {
    const more = { minor: true, meaning: LINKS_ONLY_MEANING };
    columns.push(sizeColumn("Links only", ({ path }) => images.get(path)?.retained_links_only, more));
  }
  return columns;
}

/**
 * @param {HTMLElement} panel
 * @param {Scene} scene
 * @param {State} state
 */
export function drawBinariesView(panel, scene, state) {
  const { binaries } = scene.environment;
  if (binaries.length === 0) return fill(panel, emptyNote("There is no Windows binary here"));
  const rows = binaries.filter(({ path, distribution }) => matchesSearch(state.search, path, distribution ?? ""));
  const columns = binaryColumns(scene);
  fill(panel, drawTable({ columns, rows, sort: "-Disk", isSelected: ({ path }) => path === state.file }, state));
}
