"""The last lines of scripts/test."""

import sys

from program import Program


def summary(project, folder, modules):
    for name, source in modules.items():
        (folder / name).write_text(f"import pytest\n{source}\n")
    python = Program(sys.executable, folder)
    python("-m", "pytest", "--junitxml", "results.xml")
    return python(project / "scripts" / "count_tests.py", folder).stdout.splitlines()


def test_it_says_what_was_skipped_and_how_to_run_it(project, tmp_path):
    modules = {
        "test_some.py": "def test_a(): pass\ndef test_b(): pytest.skip('needs a browser')",
        "test_whole.py": "pytest.importorskip('absent', reason=\"needs LIEF's package\")",
    }
    skips, counts = summary(project, tmp_path, modules)
    assert all(part in skips for part in ("1 (needs a browser)", "1 (needs LIEF's package)", "`.ci/run tests`"))
    assert counts == "1 passed, 0 failed, 2 skipped"


def test_a_whole_run_gets_one_line(project, tmp_path):
    assert summary(project, tmp_path, {"test_all.py": "def test_a(): pass"}) == ["1 passed, 0 failed"]
