// The tree that a treemap shows: distributions, their folders and files, the libraries in a file, their sections, and
// GPU code by architecture.

/** @import { Binary, OtherFiles, Portion, Sizes } from "../document.js" */
import { briefName, formatCount, formatNumber, shortPath } from "../base/format.js";
import { groupBy, largestFirst, sumOf } from "../base/lists.js";
import { kindLabel } from "../palette.js";

/**
 * @typedef {object} Tile
 * @property {string} key Names it in the URL.
 * @property {string} name
 * @property {number} size
 * @property {Tile[]} children Largest first.
 * @property {string} [path] Of the file that it is, or is part of.
 * @property {boolean} [isFile]
 * @property {string} [kind] For a tile without children.
 */

/** @typedef {(sizes: Sizes) => number} Measure */

/** A tile below this share of its parent is too small to see, and joins others in a group. */
const SMALL_SHARE = 0.002;
const LARGEST_GROUP = 200;

/**
 * @param {Omit<Tile, "size" | "children">} tile
 * @param {Tile[]} parts
 * @returns {Tile}
 */
function parentTile(tile, parts) {
  const children = largestFirst(parts, (part) => part.size).filter((part) => part.size > 0);
  return { ...tile, size: sumOf(children, (child) => child.size), children };
}

/**
 * @param {Tile} tile
 * @param {string} noun What its children are.
 */
function withSmallOnesGrouped(tile, noun) {
  const small = tile.children.filter((child) => child.size < tile.size * SMALL_SHARE);
  if (small.length < 4) return tile;
  const children = tile.children.slice(0, -small.length);
  for (let start = 0; start < small.length; start += LARGEST_GROUP) {
    const members = small.slice(start, start + LARGEST_GROUP);
    const name =
      small.length <= LARGEST_GROUP
        ? `${members.length} smaller ${noun}`
        : `smaller ${noun} ${formatNumber(start + 1)}–${formatNumber(start + members.length)}`;
    children.push(parentTile({ key: `${tile.key}:smaller:${start}`, name }, members));
  }
  return parentTile(tile, children);
}

/** @param {Portion} portion */
export function sectionName(portion) {
  return portion.section || kindLabel(portion.kind);
}

/**
 * @param {string} parentKey
 * @param {string} path
 * @param {Portion[]} portions
 * @param {Measure} measure
 */
function sectionTiles(parentKey, path, portions, measure) {
  return [...groupBy(portions, sectionName)].map(([name, members]) => {
    const key = `${parentKey}:${name}`;
    const parts = members.map((portion, position) => ({
      key: `${key}:${position}`,
      name: portion.architecture ?? kindLabel(portion.kind),
      size: measure(portion),
      children: [],
      path,
      kind: portion.kind,
    }));
    return parts.length === 1 ? { ...parts[0], key, name } : parentTile({ key, name, path }, parts);
  });
}

/**
 * A binary is divided by library first, if it is known to hold more than its own code.
 * @param {Binary} binary
 * @param {Measure} measure
 */
function binaryTile({ path, portions, parts = [], parts_basis }, measure) {
  const file = { key: path, name: briefName(path), path, isFile: true };
  const libraries = [...groupBy(parts, (part) => part.library)];
  if (libraries.filter(([name]) => name !== "unknown").length < 2) {
    return parentTile(file, sectionTiles(path, path, portions, measure));
  }
  const tiles = libraries.map(([library, members]) => {
    const key = `${path}::${library}`;
    const name = parts_basis === "estimate" && library !== "unknown" ? `${library} (estimate)` : library;
    return parentTile({ key, name, path }, sectionTiles(key, path, members, measure));
  });
  return withSmallOnesGrouped(parentTile(file, tiles), "parts");
}

/**
 * Gives each folder of several files a tile, unless all the files lie in one.
 * @param {string} parentKey
 * @param {Tile[]} files
 * @returns {Tile[]}
 */
function inFolders(parentKey, files) {
  const folders = groupBy(files, ({ path = "" }) => path.slice(0, path.lastIndexOf("/") + 1));
  if ([...folders.keys()].filter(Boolean).length < 2) return files;
  return [...folders].flatMap(([folder, members]) => {
    if (!folder || members.length < 2) return members;
    const tile = parentTile({ key: `${parentKey}:${folder}`, name: shortPath(folder) || folder }, members);
    return [withSmallOnesGrouped(tile, "files")];
  });
}

/**
 * @param {OtherFiles} entry
 * @param {Measure} measure
 * @returns {Tile}
 */
function otherFilesTile(entry, measure) {
  const { path, kind, files, distribution } = entry;
  const tile = { size: measure(entry), children: [], kind };
  if (path) return { ...tile, key: path, name: briefName(path), path, isFile: true };
  return { ...tile, key: `${distribution}:${kind}`, name: formatCount(files, `${kindLabel(kind)} file`) };
}

/**
 * @param {string} name
 * @param {(Binary | OtherFiles)[]} entries
 * @param {Measure} measure
 */
export function treeOf(name, entries, measure) {
  const distributions = [...groupBy(entries, (entry) => entry.distribution)].map(([owner, members]) => {
    const files = members.map((each) =>
      "portions" in each ? binaryTile(each, measure) : otherFilesTile(each, measure),
    );
    const key = owner ?? ":unowned";
    const tile = parentTile({ key, name: owner ?? "No distribution" }, inFolders(key, files));
    return withSmallOnesGrouped(tile, "files");
  });
  return withSmallOnesGrouped(parentTile({ key: "", name }, distributions), "distributions");
}

/**
 * The tiles from the root down to the one with a key. Empty if there is none.
 * @param {Tile} tile
 * @param {string} key
 * @returns {Tile[]}
 */
export function trailTo(tile, key) {
  if (tile.key === key) return [tile];
  for (const child of tile.children) {
    const trail = trailTo(child, key);
    if (trail.length > 0) return [tile, ...trail];
  }
  return [];
}

/**
 * @param {Tile} tile
 * @returns {Tile[]}
 */
export function leavesOf(tile) {
  return tile.children.length > 0 ? tile.children.flatMap(leavesOf) : [tile];
}
