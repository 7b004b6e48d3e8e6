"""package/fit_manylinux.py, on the built program and on small ones from the environment's compiler."""

import platform
import re
import shutil
import subprocess
import sys

import pytest
from program import Program

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="edits Linux binaries")
pytest.importorskip("lief", reason="needs LIEF's Python package, which .ci/run installs")


@pytest.fixture
def fit(project, tmp_path):
    python = Program(sys.executable, tmp_path)
    return lambda *files, status=0: python(project / "package" / "fit_manylinux.py", *files, status=status)


def read_elf(option, path):
    return subprocess.run(["readelf", option, path], capture_output=True, text=True, check=True).stdout


def library_versions(path):
    return {int(last) for last in re.findall(r"Name: GLIBCXX_3\.4\.(\d+)", read_elf("--version-info", path))}


def test_only_versions_past_manylinux_go_and_the_program_still_works(dllscope, fit, sample_env, tmp_path):
    program = shutil.copy(dllscope.path, tmp_path)
    before = library_versions(program)
    assert max(before) > 29
    fit(program)
    assert library_versions(program) == {version for version in before if version <= 29}
    assert Program(program, tmp_path).json("scan", sample_env) == dllscope.json("scan", sample_env)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the mark is one of x86-64")
@pytest.mark.parametrize(("folder", "keeps_mark"), [("bin", False), ("libexec", True)])
def test_the_mark_for_a_newer_processor_goes_from_the_program_alone(fit, tmp_path, folder, keeps_mark):
    source, binary = tmp_path / "empty.cpp", tmp_path / folder / "empty"
    source.write_text("int main() {}\n")
    binary.parent.mkdir()
    subprocess.run(["c++", source, "-o", binary, "-Wl,-z,x86-64-baseline,-z,x86-64-v2"], check=True)
    fit(binary)
    assert ("x86-64-v2" in read_elf("--notes", binary)) == keeps_mark
    subprocess.run([binary], check=True)


def test_a_file_that_is_no_binary_is_named(fit, tmp_path):
    (tmp_path / "notes.txt").write_text("no binary")
    assert "notes.txt is no ELF file" in fit("notes.txt", status=1).stderr
