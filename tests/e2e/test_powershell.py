"""The PowerShell scripts, in a copy of the checkout whose conda and build tools are shell scripts that take notes."""

import os
import shutil
import subprocess

import pytest

POWERSHELL = shutil.which("pwsh")
pytestmark = pytest.mark.skipif(os.name == "nt" or not POWERSHELL, reason="needs pwsh and a POSIX shell")

TAKE_NOTE = 'printf "%s|" "${0##*/}" "$@" >>"$NOTES"; echo >>"$NOTES"'


def write_tool(path, commands):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{TAKE_NOTE}\n{commands}\n")
    path.chmod(0o755)


class Checkout:
    def __init__(self, project, folder):
        self.folder = folder
        self.root = folder / "my checkout"
        self.tools = folder / "tools"
        shutil.copytree(project / "scripts", self.root / "scripts")
        (self.root / "environment.yml").write_bytes(b"dependencies:\r\n  - cmake >=3.25  # Why.\r\n  - fmt\r\n")
        write_tool(self.tools / "micromamba", 'echo solving; /bin/mkdir -p "$4"')
        write_tool(self.tools / "cmake", 'echo building; : >"$RELEASE/build.ninja"')
        write_tool(self.root / "build/release/dllscope", "pwd; exit 3")

    def run(self, command):
        """Returns the result, and the calls of the tools."""
        notes = self.folder / "notes"
        notes.write_text("")
        outside = ("DLLSCOPE_ENVIRONMENT", "CONDA_EXE", "MAMBA_EXE")
        variables = {name: value for name, value in os.environ.items() if name not in outside}
        variables |= {"NOTES": notes, "RELEASE": self.root / "build/release", "XDG_CACHE_HOME": self.folder / "cache"}
        script = f"$env:PATH = '{self.tools}'; & './my checkout/scripts/{command}; exit $LASTEXITCODE"
        result = subprocess.run(
            [POWERSHELL, "-NoProfile", "-Command", script],
            capture_output=True,
            text=True,
            cwd=self.folder,
            env=variables,
            check=False,
        )
        return result, [line.split("|")[:-1] for line in notes.read_text().splitlines()]


@pytest.fixture
def checkout(project, tmp_path):
    return Checkout(project, tmp_path.resolve())


def test_run_sets_up_once_and_runs_the_program_in_the_callers_folder(checkout):
    result, (conda, configure, build, program) = checkout.run("run.ps1' scan 'my env' --import 'a, b' -o r.json")
    assert conda[-4:] == ["--channel", "conda-forge", "cmake >=3.25", "fmt"]
    assert "--preset" in configure
    assert build[-2:] == ["--target", "dllscope"]
    assert program == ["dllscope", "scan", "my env", "--import", "a, b", "-o", "r.json"]
    assert (result.returncode, result.stdout) == (3, f"{checkout.folder}\n")
    assert "building" in result.stderr

    result, (build, program) = checkout.run("run.ps1'; $env:PATH")
    assert build[-2:] == ["dllscope", "samples"]
    assert program == ["dllscope", "scan", f"{checkout.root}/build/release/samples/env"]
    assert result.stdout.splitlines()[-1] == str(checkout.tools), "the caller's variables stay as they were"


def test_without_conda_it_says_what_to_install(checkout):
    (checkout.tools / "micromamba").unlink()
    result, calls = checkout.run("run.ps1'")
    assert (result.returncode, calls) == (2, [])
    assert "Miniforge" in result.stderr


@pytest.mark.parametrize("tool", ["micromamba", "cmake"])
def test_a_failed_step_ends_the_run(checkout, tool):
    write_tool(checkout.tools / tool, "exit 7")
    result, calls = checkout.run("run.ps1'")
    assert (result.returncode, calls[-1][0]) == (7, tool)


@pytest.mark.parametrize("failing", [None, "ctest", "pytest"])
def test_both_suites_run_and_either_can_fail(checkout, failing):
    for tool in ("ctest", "pytest", "python"):
        write_tool(checkout.tools / tool, f"exit {int(tool == failing)}")
    result, calls = checkout.run("test.ps1'")
    assert [call[0] for call in calls[-3:]] == ["ctest", "pytest", "python"]
    assert result.returncode == int(failing is not None)
