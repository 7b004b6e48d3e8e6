"""The build backend: scikit-build-core, run inside the conda environment that scripts/run uses too."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scikit_build_core import build
from scikit_build_core.build import build_sdist

# There is no hook for requirements or for metadata, as CMake and Ninja come with the environment.
__all__ = ["build_sdist", "build_wheel", "dynamic_metadata"]

SCRIPTS = Path(__file__).resolve().parents[1] / "scripts"


def enter_environment() -> None:
    """Gives this process the variables of the conda environment, which is created if it is not there."""
    if os.name == "nt":
        within = ["powershell", "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", str(SCRIPTS / "within.ps1")]
    else:
        within = ["bash", str(SCRIPTS / "within")]
    print_variables = [sys.executable, "-c", "import json, os; print(json.dumps(dict(os.environ)))"]
    result = subprocess.run(within + print_variables, stdout=subprocess.PIPE, check=False)
    if result.returncode != 0:
        raise SystemExit(result.returncode)  # The script has said why.
    # pip hands over the build's requirements through PYTHONPATH.
    kept = {name: value for name, value in os.environ.items() if name == "PYTHONPATH"}
    os.environ.clear()
    os.environ.update(json.loads(result.stdout) | kept)
    os.environ.setdefault("CMAKE_PREFIX_PATH", os.environ["CONDA_PREFIX"])
    # Left unset, this would become the compiler that built the user's Python.
    os.environ.setdefault("CXX", "cl" if os.name == "nt" else "c++")


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, list[str] | str] | None = None,
    metadata_directory: str | None = None,
) -> str:
    enter_environment()
    return str(build.build_wheel(wheel_directory, config_settings, metadata_directory))


def dynamic_metadata(_settings: Mapping[str, Any], _project: Mapping[str, Any]) -> dict[str, Any]:
    """Only Windows needs a launcher; pyproject.toml says why."""
    return {"scripts": {"dllscope": "dllscope.__main__:main"} if sys.platform == "win32" else {}}
