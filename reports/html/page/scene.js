/** @import { State } from "./base/state.js" */
/** @import { Environment, Finding, Load, Report } from "./document.js" */
import { largestFirst } from "./base/lists.js";

/**
 * The environment and the import that the reader has chosen, with their entries indexed by path.
 * @typedef {ReturnType<typeof makeScene>} Scene
 */

/**
 * @param {Environment} environment
 * @param {Load | undefined} load
 */
function makeScene(environment, load) {
  const binaries = new Map(environment.binaries.map((binary) => [binary.path, binary]));
  const images = new Map(load?.images.map((image) => [image.path, image]));
  const counted = [...images.values()].filter((image) => image.certainty !== "possible");
  const reaches = new Map([
    ...(load?.may_load ?? []).map(({ to }) => /** @type {const} */ ([to, "first-use"])),
    ...counted.map(({ path }) => /** @type {const} */ ([path, "import-path"])),
  ]);
  return {
    environment,
    load,
    binaries,
    /** What the environment's size counts. Binaries that only resolve its imports are not among it. */
    contents: [...environment.binaries.filter((binary) => !binary.supporting), ...environment.other_files],
    images,
    /** The paths of the images that the import's size counts. */
    importPath: counted.map((image) => image.path),
    actions: environment.lazy.filter((action) => action.statement === load?.statement),
    /** @type {(path: string) => string} */
    reachOf: (path) => reaches.get(path) ?? (binaries.has(path) ? "no-reference" : "not-binary"),
    /** @param {string} path */
    sizeOf: (path) => binaries.get(path)?.size ?? 0,
  };
}

/** @type {Scene | undefined} */
let latestScene;

/**
 * Unless the reader chose, the first environment and its largest import.
 * @param {Report} report
 * @param {State} state
 */
export function chooseScene(report, state) {
  const environment = report.environments.at(Number(state.environment)) ?? report.environments[0];
  const loads = largestFirst(environment.loads, (load) => load.size);
  const load = loads.find(({ statement }) => statement === state.import) ?? loads.at(0);
  if (latestScene?.environment !== environment || latestScene.load !== load) latestScene = makeScene(environment, load);
  return latestScene;
}

/** @param {Finding} finding */
export function isOpen(finding) {
  return (finding.standing ?? "open") === "open";
}
