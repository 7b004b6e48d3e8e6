// What the colours stand for. Each name is also a class `paint-NAME` in style/colours.css.

/** @typedef {{ paint: string, label: string, meaning: string }} Category */

/** @type {Category[]} */
export const REACHES = [
  { paint: "import-path", label: "On the import path", meaning: "Mapped by the import itself" },
  { paint: "first-use", label: "At first use", meaning: "May be loaded later, by code that the import brings in" },
  {
    paint: "no-reference",
    label: "No reference found",
    meaning: "Nothing that this import leads to names it. Other code may still need it",
  },
  { paint: "not-binary", label: "Not a binary", meaning: "Python, data, static libraries and debug symbols" },
];

/** @type {(Category & { kinds: string[] })[]} Few enough for colour-blind readers to tell apart. */
export const KIND_FAMILIES = [
  { paint: "code", label: "Code", meaning: "Machine code for the CPU", kinds: ["code"] },
  { paint: "gpu", label: "GPU code", meaning: "CUDA fatbins and SYCL images", kinds: ["gpu-code"] },
  { paint: "data", label: "Data", meaning: "Read-only and writable data", kinds: ["read-only-data", "writable-data"] },
  {
    paint: "tables",
    label: "Rest of binaries",
    meaning: "Headers, resources, relocations, signatures and overlays",
    kinds: ["headers", "resources", "relocations", "signature", "overlay"],
  },
  { paint: "debug", label: "Debug data", meaning: "PDB files and debug sections", kinds: ["debug-data", "pdb"] },
  {
    paint: "libraries",
    label: "Link libraries",
    meaning: "Static and import libraries, which only a linker reads",
    kinds: ["static-library", "import-library"],
  },
  { paint: "python", label: "Python", meaning: "Sources and bytecode", kinds: ["python"] },
  { paint: "other", label: "Other", meaning: "All other files", kinds: ["other"] },
];

/** @type {Record<string, string | undefined>} */
const KIND_LABELS = {
  "gpu-code": "GPU code",
  "read-only-data": "read-only data",
  pdb: "debug symbols",
  python: "Python",
};

/** @param {string} kind */
export function kindLabel(kind) {
  return KIND_LABELS[kind] ?? kind.replaceAll("-", " ");
}

/** @param {string} kind */
export function kindPaint(kind) {
  return KIND_FAMILIES.find((family) => family.kinds.includes(kind))?.paint ?? "other";
}

/** @param {string} reach */
export function reachLabel(reach) {
  return REACHES.find((category) => category.paint === reach)?.label ?? reach;
}

/** @type {Record<string, string | undefined>} */
const RUNTIME_TITLES = {
  "mkl-threading": "MKL threading layer",
  openmp: "OpenMP runtime",
  mkl: "MKL",
  openblas: "OpenBLAS",
  tbb: "TBB",
  "c++": "C++ runtime",
};

/** @param {string} kind */
export function runtimeTitle(kind) {
  return RUNTIME_TITLES[kind] ?? kind;
}
