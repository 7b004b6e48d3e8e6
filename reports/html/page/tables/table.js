/** @import { Content } from "../base/dom.js" */
/** @import { State } from "../base/state.js" */
import { el } from "../base/dom.js";
import { formatNumber, formatSize } from "../base/format.js";
import { changeState } from "../base/state.js";
import { emptyNote } from "../widgets.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string | number} value What it sorts by.
 * @property {(row: Row) => Content} [cell] Unless that is its value.
 * @property {"wide" | "numeric"} [style] A numeric column sorts downwards first.
 * @property {boolean} [minor] Left out where room is short.
 * @property {string} [meaning]
 */

const ROWS_AT_ONCE = 200;
const TEXT_ORDER = new Intl.Collator("en", { numeric: true });

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number | undefined} bytesOf
 * @param {Partial<Column<Row>>} [more]
 * @returns {Column<Row>}
 */
export function sizeColumn(title, bytesOf, more) {
  /** @param {Row} row */
  const cell = (row) => {
    const bytes = bytesOf(row);
    return bytes === undefined ? undefined : el("span", { title: `${formatNumber(bytes)} bytes` }, formatSize(bytes));
  };
  return { title, value: (row) => bytesOf(row) ?? -1, cell, style: "numeric", ...more };
}

/**
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>} column
 * @param {number} direction
 */
function sortedRows(rows, column, direction) {
  return rows
    .map((row) => ({ row, value: column.value(row) }))
    .sort(({ value: left }, { value: right }) => {
      const numbers = typeof left === "number" && typeof right === "number";
      return direction * (numbers ? left - right : TEXT_ORDER.compare(String(left), String(right)));
    })
    .map(({ row }) => row);
}

/** @param {{ style?: string, minor?: boolean }} column */
function cellClass({ style, minor }) {
  return { class: `${style ?? ""} ${minor ? "minor" : ""}`.trim() || undefined };
}

/**
 * @template Row
 * @param {Column<Row>} column
 * @param {string} sort
 */
function headerCell(column, sort) {
  const [upwards, downwards] = [column.title, `-${column.title}`];
  const order = (sort === upwards && "ascending") || (sort === downwards && "descending");
  const next = order === "ascending" || (!order && column.style === "numeric") ? downwards : upwards;
  const button = el("button", column.title, {
    title: column.meaning,
    "data-key": `sort ${column.title}`,
    onclick: () => changeState({ sort: next }),
  });
  return el("th", cellClass(column), { scope: "col", "aria-sort": order || undefined }, button);
}

/**
 * @template Row
 * @param {{ columns: Column<Row>[], rows: Row[], sort: string, isSelected?: (row: Row) => boolean }} table
 *   `sort` holds unless the reader chose one of its columns.
 * @param {State} state
 */
export function drawTable({ columns, rows, sort: usualSort, isSelected }, state) {
  if (rows.length === 0) return emptyNote(`Nothing here matches “${state.search}”`);
  /** @param {string} sort */
  const columnOf = (sort) => columns.find(({ title }) => title === sort.replace(/^-/, ""));
  const sort = columnOf(state.sort) ? state.sort : usualSort;
  const sorted = sortedRows(rows, columnOf(sort) ?? columns[0], sort.startsWith("-") ? -1 : 1);
  /** @param {Row} row */
  const drawRow = (row) =>
    el(
      isSelected?.(row) ? "tr.selected" : "tr",
      columns.map((column) => el("td", cellClass(column), column.cell ? column.cell(row) : String(column.value(row)))),
    );

  const body = el("tbody");
  const more = el("button.quiet.more", { onclick: () => addRows(1) });
  /** @param {number} wanted */
  const addRows = (wanted) => {
    const count = Math.ceil(wanted / ROWS_AT_ONCE) * ROWS_AT_ONCE;
    body.append(...sorted.slice(body.childElementCount, body.childElementCount + count).map(drawRow));
    more.textContent = `Show more (${formatNumber(body.childElementCount)} of ${formatNumber(rows.length)})`;
    more.hidden = body.childElementCount === rows.length;
  };
  addRows(Math.min(Math.max(isSelected ? sorted.findIndex(isSelected) : 0, 0) + 1, 5 * ROWS_AT_ONCE));
  const head = el(
    "thead",
    el(
      "tr",
      columns.map((column) => headerCell(column, sort)),
    ),
  );
  return el("div.table", el("table", head, body), more);
}
