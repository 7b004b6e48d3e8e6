"""Compares what dllscope predicts with what Windows CPython mapped, and prints the table of docs/accuracy.md.

The first run downloads the sets and unpacks them into the user's cache folder, about 15 GB in all.
"""

import argparse
import json
import os
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from .downloads import SETS, SITE, environment

PROGRAM = Path(os.environ.get("DLLSCOPE_BUILD") or Path(__file__).parents[2] / "build" / "release", "dllscope")
# Wine has no C runtime of Microsoft's, so it maps conda's. It has a zlib1.dll, so it passes over a package's.
DECIDED_BY_WINE = re.compile(r"(?i)ucrtbase\.dll|.*/zlib1\.dll")
MKL_KERNEL = re.compile(r"(?<=mkl_)(vml_)?(def|mc3?|avx\d*)(?=\.)")


@dataclass(frozen=True)
class Score:
    """Of one import. The files are by path, with their sizes."""

    label: str
    recorded: dict[str, int]
    predicted: dict[str, int]
    called_working: bool

    @property
    def missed(self) -> list[str]:
        return sorted(self.recorded.keys() - self.predicted.keys())

    @property
    def extra(self) -> list[str]:
        return sorted(self.predicted.keys() - self.recorded.keys())

    @property
    def shared_bytes(self) -> float:
        """The bytes of the files in both lists, as a share of those in either."""
        either = self.recorded | self.predicted
        return 1 - sum(either[path] for path in self.missed + self.extra) / max(1, sum(either.values()))


def comparable(sizes: dict[str, int]) -> dict[str, int]:
    """Leaves out what the recording machine decides. MKL loads one kernel, and picks it by the processor."""
    seen: Counter[str] = Counter()
    result = {}
    for path, size in sorted(sizes.items()):
        if not DECIDED_BY_WINE.fullmatch(path):
            name = MKL_KERNEL.sub(r"\1KERNEL", path)
            seen[name] += 1
            result[name if seen[name] == 1 else path] = size
    return result


def recorded_paths(recording: dict[str, str]) -> list[str]:
    paths = (folder + name for folder, names in recording.items() for name in names.split())
    return [path[1:] if path.startswith("/") else f"{SITE}/{path}" for path in paths]


def score(program: Path, prefix: Path, statement: str, recording: dict[str, str]) -> Score:
    def with_sizes(paths: list[str]) -> dict[str, int]:
        # A package that conda has resolved anew may lack a recorded file.
        return comparable({path: (prefix / path).stat().st_size if (prefix / path).exists() else 0 for path in paths})

    command = [str(program), "scan", str(prefix), "--import", statement, "--format", "json"]
    run = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if not run.stdout:
        raise SystemExit(f"{' '.join(command)} ended with status {run.returncode} and no report")
    (report,) = json.loads(run.stdout)["environments"]
    (load,) = report["loads"]
    counted = [image["path"] for image in load["images"] if image["certainty"] != "possible"]
    called_working = report["complete"] and not load["fails"]
    return Score(statement, with_sizes(recorded_paths(recording)), with_sizes(counted), called_working)


def faults_of(one: Score) -> list[str]:
    faults = [f"missed {path}" for path in one.missed] + [f"extra {path}" for path in one.extra]
    return faults + ([] if one.called_working else ["called failing or incomplete"])


def table_line(name: str, scores: list[Score]) -> str:
    exact = sum(not one.missed and not one.extra for one in scores)
    working = sum(one.called_working for one in scores)
    shared = fmean(one.shared_bytes for one in scores)
    return f"| {name} | {len(scores)} | {exact} | {shared:.1%} | {working} |"


def main() -> None:
    recorded = [name for name in SETS if "recordings" in SETS[name]]
    parser = argparse.ArgumentParser(prog="scripts/accuracy", description=__doc__)
    parser.add_argument("sets", nargs="*", choices=recorded, metavar="SET", help=f"default: {', '.join(recorded)}")
    scores = {
        name: [score(PROGRAM, environment(name), *entry) for entry in SETS[name]["recordings"].items()]
        for name in parser.parse_args().sets or recorded
    }
    print("| Sets | Imports | Exact | Bytes | Right verdicts |\n|---|--:|--:|--:|--:|")
    for title, fitted in ("Not fitted", False), ("Fitted", True):
        if names := [name for name in scores if SETS[name]["fitted"] == fitted]:
            print(table_line(f"{title}: {', '.join(names)}", [one for name in names for one in scores[name]]))
    for name in scores:
        for one in scores[name]:
            print(*(f"{name}: import {one.label}: {fault}\n" for fault in faults_of(one)), sep="", end="")


if __name__ == "__main__":
    main()
