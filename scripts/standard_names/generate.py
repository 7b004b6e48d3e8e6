"""Writes the table of the standard library's names, by asking each version of CPython for Windows.

Needs micromamba, which fetches conda-forge's builds, and Wine. FOLDER keeps them for the next run.
"""

import argparse
import itertools
import json
import os
import re
import shutil
import subprocess
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

MODELS = Path(__file__).resolve().parents[2] / "analyzer/python/evaluator/models"
MINOR_VERSIONS = range(7, 15)
# Modules of Python 3.15 (PEPs 799 and 791), of which there is no build to ask.
ANNOUNCED = {"profiling": 15, "math.integer": 15}
BUILTIN_CLASSES = "bool bytes dict float frozenset int list range set str tuple"
HEADING = f"""\
# The names in the standard library of CPython for Windows. scripts/standard_names/generate.py writes this file.
# An owner is a module or a `module:Class`, and `*` stands for any name. Rows are sorted, for a binary search.
# `(at start)` has the modules that a new interpreter has imported, and `(built in)` sys.builtin_module_names.
# The minor version 0 stands for the first that was asked and all before it, and 99 for the last and all after it.
#
# owner | first minor version | last minor version | names
(asked) | {MINOR_VERSIONS[0]} | {MINOR_VERSIONS[-1]} | *
"""
ROW_WIDTH = 400

Names = dict[str, list[str]]


def wine(folder: Path, *arguments: str | Path, **variables: str) -> None:
    """Windows Python starts under Wine only when all three standard streams are pipes."""
    settings = {"WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=d"}
    command = [shutil.which("wine64") or "wine", *arguments]
    result = subprocess.run(
        command, input=b"", capture_output=True, env={**os.environ, **settings, **variables}, check=False
    )
    if result.returncode != 0:
        raise SystemExit(f"{arguments[0]} failed under Wine:\n{result.stderr.decode(errors='replace')}")


def install_python(folder: Path, minor: int) -> Path:
    prefix = folder / f"3.{minor}"
    if not (prefix / "python.exe").exists():
        command = ["micromamba", "create", "-q", "-y", "-p", str(prefix), "--platform", "win-64", "-c", "conda-forge"]
        subprocess.run([*command, f"python=3.{minor}"], check=True, env=os.environ | {"CONDA_OVERRIDE_WIN": "10"})
        # A cross-install makes a `lib` beside `Lib`, and Wine could take either.
        shutil.rmtree(prefix / "lib", ignore_errors=True)
    return prefix


def modelled_classes() -> Iterator[str]:
    yield from (f"builtins:{name}" for name in BUILTIN_CLASSES.split())
    for path in sorted(MODELS.glob("library/**/*.py")):
        source = path.read_text("utf-8")
        if module := re.match(r'"""Model of `(.*?)`', source):
            yield from (f"{module[1]}:{name}" for name in re.findall(r"^class ([A-Za-z]\w*)", source, re.MULTILINE))


def ask(folder: Path, minor: int, earlier: Names) -> Names:
    prefix = install_python(folder, minor)
    exchange = folder / f"3.{minor}.json"
    exchange.write_text(json.dumps({"classes": list(modelled_classes()), "earlier": earlier}))
    probe = Path(__file__).resolve().with_name("probe.py")
    wine(folder, prefix / "python.exe", "-I", f"Z:{probe}", f"Z:{exchange}", WINEPATH=f"Z:{prefix}/Library/bin")
    answer: Names = json.loads(exchange.read_text())
    return answer


def spans(minors: list[int]) -> Iterator[tuple[int, int]]:
    for _, run in itertools.groupby(enumerate(minors), lambda pair: pair[1] - pair[0]):
        members = [minor for _, minor in run]
        yield 0 if members[0] == MINOR_VERSIONS[0] else members[0], 99 if MINOR_VERSIONS[-1] in members else members[-1]


def rows(answers: dict[int, Names]) -> Iterator[str]:
    lifetimes: dict[tuple[str, str], list[int]] = defaultdict(list)
    for minor, answer in answers.items():
        for owner, names in answer.items():
            for name in names:
                lifetimes[owner, name].append(minor)
    groups = defaultdict(list, {(owner, first, 99): ["*"] for owner, first in ANNOUNCED.items()})
    for (owner, name), minors in lifetimes.items():
        for first, last in spans(minors):
            groups[owner, first, last].append(name)
    for (owner, first, last), names in sorted(groups.items()):
        for line in textwrap.wrap(" ".join(sorted(names)), ROW_WIDTH):
            yield f"{owner} | {first} | {last} | {line}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    folder = parser.parse_args().folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    wine(folder, "winecfg", "-v", "win10")
    answers: dict[int, Names] = {}
    for minor in MINOR_VERSIONS:
        answers[minor] = ask(folder, minor, answers.get(minor - 1, {}))
        print(f"3.{minor}: {len(answers[minor])} modules and classes", flush=True)
    (MODELS / "standard_names.txt").write_text(HEADING + "".join(rows(answers)), "utf-8", newline="\n")


if __name__ == "__main__":
    main()
