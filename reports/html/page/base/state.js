// All that the reader has chosen lives in the URL's fragment, so a link reproduces the view and Back undoes a step:
// #view=graph&file=Lib/site-packages/torch/lib/c10.dll

const DEFAULT_STATE = {
  environment: "",
  import: "",
  view: "",
  file: "",
  search: "",
  zoom: "",
  colour: "",
  size: "",
  /** The plan's ticked steps: "1,2,5". */
  steps: "",
  /** The package that the graph has unfolded. */
  unfold: "",
  /** A column's name, after a minus if it descends. */
  sort: "",
  theme: "",
};

/** @typedef {typeof DEFAULT_STATE} State */

const STATE_NAMES = /** @type {(keyof State)[]} */ (Object.keys(DEFAULT_STATE));

/** @returns {State} */
export function currentState() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const state = { ...DEFAULT_STATE };
  for (const name of STATE_NAMES) state[name] = parameters.get(name) ?? "";
  return state;
}

/**
 * The fragment of the present view with some changes.
 * @param {Partial<State>} changes
 */
export function fragmentWith(changes) {
  const chosen = Object.entries({ ...currentState(), ...changes }).filter(([, value]) => value);
  return `#${String(new URLSearchParams(chosen)).replaceAll("%2F", "/").replaceAll("%2C", ",")}`;
}

/**
 * @param {Partial<State>} changes
 * @param {"pushState" | "replaceState"} entry Whether Back returns to the present view.
 */
export function changeState(changes, entry = "pushState") {
  history[entry](null, "", fragmentWith(changes));
  dispatchEvent(new Event("statechange"));
}

/** @param {(state: State) => void} draw Called now, after each change, and when the window's width changes. */
export function watchState(draw) {
  const redraw = () => draw(currentState());
  addEventListener("statechange", redraw);
  addEventListener("popstate", redraw);
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width !== innerWidth) redraw();
    width = innerWidth;
  });
  redraw();
}

/**
 * Whether any of the texts holds each word of the search.
 * @param {string} search
 * @param {...string} texts
 */
export function matchesSearch(search, ...texts) {
  if (!search) return true;
  const all = texts.join("\n").toLowerCase();
  const words = search.toLowerCase().replaceAll("\\", "/").split(" ");
  return words.every((word) => all.includes(word));
}
