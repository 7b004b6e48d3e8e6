"""`cmake --install`, which also fills the wheel, and the Python package on top of it."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tomllib

import pytest
from program import Program


@pytest.fixture(scope="module")
def prefix(dllscope, tmp_path_factory):
    """An installation that was moved afterwards."""
    folder = tmp_path_factory.mktemp("install").resolve()
    subprocess.run(["cmake", "--install", dllscope.path.parent, "--prefix", folder / "first", "--strip"], check=True)
    return (folder / "first").rename(folder / "moved 目录")


@pytest.fixture
def python(tmp_path):
    return Program(sys.executable, tmp_path)


def add_package(project, site):
    """Returns the variables with which Python finds it."""
    shutil.copytree(project / "package" / "dllscope", site / "dllscope", dirs_exist_ok=True)
    return {"PYTHONPATH": str(site)}


def test_the_moved_program_gives_the_same_report(dllscope, prefix, sample_env, tmp_path):
    moved = Program(prefix / "bin" / dllscope.path.name, tmp_path)
    assert moved.json("scan", sample_env, env={"PATH": ""}) == dllscope.json("scan", sample_env)


@pytest.mark.skipif(sys.platform != "linux", reason="asks the Linux loader")
def test_it_never_looks_into_the_conda_environment(prefix):
    program = prefix / "bin" / "dllscope"
    trace = subprocess.run([program, "--version"], env={"LD_DEBUG": "libs"}, capture_output=True, text=True, check=True)
    assert re.search(rf"calling init: {re.escape(str(prefix))}/\S*libLIEF", trace.stderr)
    assert os.environ["CONDA_PREFIX"] not in trace.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="asks the Linux loader")
def test_the_built_program_takes_no_library_from_the_current_folder(dllscope, tmp_path):
    (tmp_path / "libLIEF.so").write_text("no library")
    assert dllscope("--version", cwd=tmp_path).stdout.startswith("dllscope")


def test_each_bundled_package_has_its_licence(prefix):
    documents = prefix / "share" / "doc" / "dllscope"
    assert "Apache License" in (documents / "LICENSE").read_text()
    listed = re.findall(r"^(\S+) \S+: ", (documents / "bundled" / "PACKAGES.txt").read_text(), re.MULTILINE)
    assert {"liblief", "mbedtls", "tbb", "isa-l", "cli11", "libiconv", "libutf8proc", "llvmdev"} <= set(listed)
    assert not {"catch2", "cmake", "python"} & set(listed)
    assert [name for name in listed if not any((documents / "bundled" / name).iterdir())] == []


def test_the_package_has_the_version_of_the_program(dllscope, project):
    settings = tomllib.loads((project / "pyproject.toml").read_text())
    (source,) = [entry for entry in settings["tool"]["dynamic-metadata"] if entry.get("field") == "version"]
    version = re.search(source["regex"], (project / source["input"]).read_text())["value"]
    assert dllscope("--version").stdout == f"dllscope {version}\n"


def test_python_m_passes_on_arguments_output_and_status(dllscope, python, project, prefix, sample_env):
    variables = add_package(project, prefix / "lib" / "python3" / "site-packages")
    assert python("-m", "dllscope", "scan", sample_env, env=variables).stdout == dllscope("scan", sample_env).stdout
    assert "no such 文件" in python("-m", "dllscope", "scan", "no such 文件", env=variables, status=2).stderr


@pytest.mark.usefixtures("interruptible")
@pytest.mark.skipif(os.name == "nt", reason="the stand-in for the program is a shell script")
def test_python_m_passes_on_an_interruption(python, project, tmp_path):
    variables = add_package(project, tmp_path)
    program = tmp_path / "bin" / "dllscope"
    program.parent.mkdir()
    program.write_text("#!/bin/sh\nkill -INT $$\n")
    program.chmod(0o755)
    assert python("-m", "dllscope", env=variables, status=-signal.SIGINT).stderr == ""


@pytest.mark.parametrize("site", ["site", "a/b/site-packages", "venv/lib/python3.12/site-packages"])
def test_python_m_says_when_its_program_is_gone_and_runs_no_other(dllscope, python, project, tmp_path, site):
    (tmp_path / "bin").mkdir()
    shutil.copy(dllscope.path, tmp_path / "bin")
    variables = add_package(project, tmp_path / site)
    assert "Install dllscope again" in python("-m", "dllscope", env=variables, status=2).stderr
