"""Fixtures for the end-to-end tests, which run the built program. DLLSCOPE_BUILD names another build folder."""

import csv
import os
import posixpath
import shutil
import signal
import zipfile
from pathlib import Path

import pytest
from program import Program

PROJECT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("DLLSCOPE_BUILD", PROJECT / "build" / "release")).resolve()
SITE = "Lib/site-packages"


def built(path):
    if not path.exists():
        pytest.fail(f"{path} is not built; run scripts/test", pytrace=False)
    return path


def pack_wheel(environment, info, folder):
    """Turns an installed distribution back into its wheel."""
    release = info.name.removesuffix(".dist-info")
    rows = list(csv.reader((info / "RECORD").read_text(encoding="utf-8").splitlines()))
    wheel = folder / f"{release}-cp312-cp312-win_amd64.whl"
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for row in rows:
            installed = posixpath.normpath(f"{SITE}/{row[0]}")
            if row[0].startswith("../"):
                row[0] = f"{release}.data/data/{installed}"
            if row[0] != f"{info.name}/RECORD":
                archive.write(environment / installed, row[0])
        archive.writestr(f"{info.name}/RECORD", "".join(",".join(row) + "\n" for row in rows))
    return wheel


@pytest.fixture(scope="session")
def dllscope(tmp_path_factory):
    """The program: `dllscope("scan", path)`, `dllscope.json(...)` or `dllscope.environment(...)`."""
    name = "dllscope.exe" if os.name == "nt" else "dllscope"
    return Program(built(BUILD / name), tmp_path_factory.mktemp("cwd"))


@pytest.fixture(scope="session")
def project():
    """The checkout."""
    return PROJECT


@pytest.fixture(scope="session")
def sample_env():
    """The environment that samples/README.md describes. Do not change it."""
    return built(BUILD / "samples" / "env")


@pytest.fixture
def env_copy(sample_env, tmp_path):
    """A copy of it to change."""
    return Path(shutil.copytree(sample_env, tmp_path / "env"))


@pytest.fixture(scope="session")
def sample_wheels(sample_env, tmp_path_factory):
    """Its wheels, by distribution name. They lie together in a folder of their own."""
    folder = tmp_path_factory.mktemp("wheels")
    infos = sorted((sample_env / SITE).glob("*.dist-info"))
    return {info.name.split("-")[0]: pack_wheel(sample_env, info, folder) for info in infos}


@pytest.fixture
def interruptible():
    """A shell starts its background jobs with SIGINT ignored, and children would inherit that."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)
