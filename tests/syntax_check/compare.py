"""Compares dllscope's syntax trees with CPython's, function bodies and line numbers included.

    python -m tests.syntax_check.compare BUILD/tests/syntax_check/print_trees [FOLDER...]

Without folders, it reads a few packages of the running Python's standard library. Needs Python 3.12 or later.
"""

import ast
import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tests.syntax_check.cpython_tree import print_module

SAMPLE = ("asyncio", "ctypes", "importlib", "json", "re", "tomllib")
NAMED_CHARACTER = re.compile(rb"\\N\{[\w -]+\}")


def distinct_sources(folders: list[Path]) -> Iterator[tuple[Path, bytes]]:
    seen: set[bytes] = set()
    for path in sorted(path for folder in folders for path in folder.rglob("*.py") if path.is_file()):
        source = path.read_bytes()
        digest = hashlib.sha256(source).digest()
        if digest not in seen:
            seen.add(digest)
            yield path, source


def judge(path: Path, source: bytes, actual: str) -> str:
    try:
        expected = print_module(ast.parse(source), source)
    except (SyntaxError, ValueError):
        return "refused by CPython"
    if actual == expected:
        return "same"
    unnamed = NAMED_CHARACTER.sub(rb"\\ufffd", source)
    if actual == print_module(ast.parse(unnamed), unnamed):
        return "same but for characters given by name"
    same = len(os.path.commonprefix([actual, expected]))
    near = slice(max(same - 80, 0), same + 80)
    print(f"{path}\n  CPython:  {expected[near]}\n  dllscope: {actual[near]}", flush=True)
    return "different"


def main() -> None:
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(20_000)
    folders = [Path(name) for name in sys.argv[2:]] or [Path(sysconfig.get_path("stdlib"), name) for name in SAMPLE]
    verdicts: Counter[str] = Counter()
    size = 0
    with subprocess.Popen([sys.argv[1]], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as printer:
        assert printer.stdin and printer.stdout
        for path, source in distinct_sources(folders):
            print(path, file=printer.stdin, flush=True)
            verdicts[judge(path, source, printer.stdout.readline().removesuffix("\n"))] += 1
            size += len(source)
    print(f"{verdicts.total()} distinct files of {size / 1e6:.0f} MB: {dict(verdicts)}")
    sys.exit(bool(verdicts["different"] or not verdicts["same"]))


if __name__ == "__main__":
    main()
