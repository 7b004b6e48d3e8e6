/** @import { Content } from "./base/dom.js" */
/** @import { State } from "./base/state.js" */
/** @import { Finding } from "./document.js" */
/** @import { Category } from "./palette.js" */
import { el } from "./base/dom.js";
import { briefName, formatNumber, percentOf, shortPath, spaced } from "./base/format.js";
import { changeState, fragmentWith } from "./base/state.js";
import { reachLabel } from "./palette.js";
import { isOpen } from "./scene.js";

/**
 * A link to the present view with some changes.
 * @param {string} selector
 * @param {Partial<State>} changes
 * @param {...Parameters<typeof el>[1]} parts
 */
export function stateLink(selector, changes, ...parts) {
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    changeState(changes);
  };
  return el(selector, { href: fragmentWith(changes), onclick, "data-key": JSON.stringify(changes) }, ...parts);
}

/**
 * Selects a file.
 * @param {string} path
 */
export function fileLink(path, label = briefName(path)) {
  return stateLink("a.file", { file: path }, { title: path }, label);
}

/**
 * Buttons of which one is chosen.
 * @param {string} title
 * @param {keyof State} name
 * @param {{ value: string, label: string }[]} options
 * @param {string} chosen
 */
export function switcher(title, name, options, chosen) {
  const buttons = options.map(({ value, label }) =>
    el("button", label, {
      "aria-pressed": value === chosen,
      "data-key": `${name} ${value}`,
      onclick: () => changeState({ [name]: value }),
    }),
  );
  return el("div.switcher", { role: "group", "aria-label": title }, el("span.muted", title), el("div", buttons));
}

/** @param {string} paint */
export function swatch(paint) {
  return el(`span.swatch.paint-${paint}`);
}

/** @param {string} reach */
export function reachTag(reach) {
  return el("span.keyed", swatch(reach), reachLabel(reach));
}

/** @param {Category[]} categories */
export function legend(categories) {
  return el(
    "ul.legend",
    categories.map(({ paint, label, meaning }) => el("li.keyed", { title: meaning }, swatch(paint), label)),
  );
}

/**
 * A thin bar, as long as its parts' share of the whole.
 * @param {[paint: string, amount: number][]} parts
 * @param {number} whole
 */
export function meter(parts, whole) {
  const shown = parts.filter(([, amount]) => amount > 0);
  return el(
    "span.meter",
    shown.map(([paint, amount]) => el(`span.paint-${paint}`, { style: { width: percentOf(amount, whole) } })),
  );
}

/**
 * A row of a ranked list.
 * @param {Content} name
 * @param {Content} amount
 * @param {Content} [below]
 */
export function rankRow(name, amount, below) {
  return el("li.rank", el("span.clipped", name), el("span.amount", amount), below);
}

/**
 * A titled list, whose tail waits behind a button. Nothing if there are no items.
 * @template Item
 * @param {string} title
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} drawItem
 */
export function listSection(title, items, drawItem, shown = 8) {
  if (items.length === 0) return undefined;
  const head = items.length <= shown + 1 ? items.length : shown;
  const list = el("ul.rows", items.slice(0, head).map(drawItem));
  const more = el("button.quiet", `Show ${formatNumber(items.length - head)} more`, {
    onclick: () => {
      for (const item of items.slice(head)) list.append(drawItem(item));
      list.children[head].querySelector("a")?.focus();
      more.remove();
    },
  });
  return el("section", { "aria-label": title }, el("h3", title), list, head < items.length && more);
}

/**
 * @param {string} headline
 * @param {string} [explanation]
 */
export function emptyNote(headline, explanation) {
  return el("div.empty", el("strong", headline), el("p.muted", explanation));
}

/**
 * @param {string} severity
 * @param {...Content} content
 */
export function notice(severity, ...content) {
  return el(`div.notice.${severity}`, ...content);
}

/** @param {Finding} finding */
export function severityBadge(finding) {
  if (isOpen(finding)) return el(`span.badge.${finding.severity}`, finding.severity);
  return el("span.badge", spaced(finding.standing ?? ""));
}

/**
 * A message of the analysis, in which code stands between backticks.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`]+)`/).map((piece, position) => (position % 2 === 1 ? el("code", piece) : piece));
}

/**
 * A path that wraps at its slashes.
 * @param {string} path
 */
export function wrappingPath(path) {
  return path.split(/(?<=\/)/).flatMap((piece) => [piece, el("wbr")]);
}

/**
 * Labelled lines, of which only the start of the first shows until the reader opens them.
 * @param {[label: string, text: string | undefined][]} notes
 */
export function foldedNotes(notes, open = false) {
  const [first, ...rest] = notes.flatMap(([label, text]) =>
    text ? [[label && el("b", `${label}: `), ...prose(text)]] : [],
  );
  if (!first) return undefined;
  const summary = el("summary", el("span", first), rest.length > 0 && el("span.badge", `+${rest.length}`));
  return el(
    "details.muted.small",
    { open },
    summary,
    rest.map((line) => el("p", line)),
  );
}

/** @param {Finding} finding */
export function findingNotes(finding) {
  const { symptom, chain, fix, severity } = finding;
  const steps = chain?.map(shortPath).join(" › ");
  return foldedNotes(
    [
      ["Fix", fix],
      ["Users see", symptom],
      ["Chain", steps],
    ],
    severity === "error" && isOpen(finding),
  );
}
