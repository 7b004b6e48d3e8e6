"""What dllscope reads from machine code, on extensions that a real compiler builds from the sources in compiled/."""

import shutil
import subprocess
from pathlib import Path

import pytest

SOURCES = Path(__file__).parent / "compiled"
TARGETS = {"x64": "x86_64", "x86": "i686", "arm64": "aarch64"}
SUPPLIERS = {
    "python312": (
        "PyModuleDef_Init PyImport_ImportModule PyImport_ImportModuleLevelObject PyUnicode_InternFromString"
        " PyUnicode_DecodeUTF8 PyList_New PyList_SetItem PyObject_Hash"
    ),
    "kernel32": "LoadLibraryA FindFirstFileA lstrcatA",
}


def build(output, source, machine="x64", *, flags=(), entry="/noentry"):
    scratch = output.parents[1].with_name("scratch")
    scratch.mkdir(exist_ok=True)
    output.parent.mkdir(parents=True, exist_ok=True)

    def run(*command):
        subprocess.run(command, check=True, cwd=scratch)

    for dll, symbols in SUPPLIERS.items():
        (scratch / f"{dll}.def").write_text("\n".join([f"LIBRARY {dll}.dll", "EXPORTS", *symbols.split()]))
        run("lld-link", f"/machine:{machine}", f"/def:{dll}.def", f"/out:{dll}.lib")
    target = f"--target={TARGETS[machine]}-pc-windows-msvc"
    options = ["--no-default-config", target, "-ffreestanding", "-fasynchronous-unwind-tables", "-O2", "-w", *flags]
    run("clang", *options, "-c", SOURCES / source, "-o", "code.obj")
    libraries = [f"{dll}.lib" for dll in SUPPLIERS]
    run("lld-link", "/dll", entry, "/nodefaultlib", "/implib:own.lib", f"/out:{output}", "code.obj", *libraries)
    return output


@pytest.fixture
def package(tmp_path):
    """A package whose import loads the extension `core`."""
    folder = tmp_path / "site" / "pkg"
    folder.mkdir(parents=True)
    (folder / "__init__.py").write_text("from . import core\n")
    return folder


def images(dllscope, package):
    (load,) = dllscope.environment("scan", package.parent, "--import", "pkg")["loads"]
    return {image["path"].split("pkg/")[-1]: image["certainty"] for image in load["images"]}


def modules_that_ran(dllscope, package):
    """Each module fails when it runs, under its own name."""
    for name in ("first", "second", "later"):
        (package / f"{name}.py").write_text(f"try:\n    import pkg.{name}_ran\nexcept ImportError:\n    pass\n")
    (load,) = dllscope.environment("scan", package.parent, "--import", "pkg")["loads"]
    return [(failure["message"].split("pkg.")[-1].rstrip("'"), failure["certainty"]) for failure in load["failures"]]


@pytest.mark.parametrize("machine", TARGETS)
@pytest.mark.parametrize("level", ["-O0", "-O2", "-Oz"])
def test_imports_of_a_c_extension_are_traced(dllscope, package, machine, level):
    build(package / "core.pyd", "plain.c", machine, flags=[level])
    assert modules_that_ran(dllscope, package) == [("first_ran", "likely"), ("second_ran", "likely")]


@pytest.mark.parametrize("machine", TARGETS)
@pytest.mark.parametrize("version", [29, 30, 31, 32])
def test_imports_of_a_cython_extension_are_traced(dllscope, package, machine, version):
    build(package / "core.pyd", "cython.c", machine, flags=[f"-DCYTHON={version}"])
    assert modules_that_ran(dllscope, package) == [("first_ran", "likely"), ("second_ran", "likely")]


@pytest.mark.parametrize("machine", TARGETS)
@pytest.mark.parametrize(("flags", "certainty"), [(["-DAT_START"], "likely"), ([], "possible")])
def test_plug_ins_come_from_the_folder_that_an_extension_names(dllscope, package, machine, flags, certainty):
    build(package / "core.pyd", "plug_ins.c", machine, flags=flags)
    (package / "formats").mkdir()
    (package / "unnamed").mkdir()
    plug_in = build(package / "built.dll", "plain.c", machine).rename(package / "formats" / "reader.dll")
    shutil.copy(plug_in, package / "unnamed" / "writer.dll")
    assert images(dllscope, package) == {"core.pyd": "certain", "formats/reader.dll": certainty}
    excluded = dllscope("lazy", package.parent, "--import", "pkg", "--exclude-list").stdout
    assert "writer.dll" in excluded
    assert "reader.dll" not in excluded


@pytest.mark.parametrize(("function", "is_found"), [("GetFullPathName", True), ("translate", False)])
def test_a_compiled_call_can_extend_a_package_path(dllscope, package, function, is_found):
    extension = build(package / "core.pyd", "plug_ins.c")
    (package.parent / "extra" / "more").mkdir(parents=True)
    (package.parent / "extra" / "more" / "__init__.py").write_text("from . import core\n")
    shutil.copy(extension, package.parent / "extra" / "more")
    lines = ["from . import core", f"__path__.append(core.{function}(__path__[0] + '/../extra'))", "import pkg.more"]
    (package / "__init__.py").write_text("\n".join(lines))
    assert any(path.endswith("extra/more/core.pyd") for path in images(dllscope, package)) == is_found


def build_vectors(output, test, *flags):
    build(output, "vectors.c", flags=[f"-DTEST={test}", *flags], entry="/entry:entry")


def processor_findings(dllscope, package):
    findings = dllscope.environment("check", package.parent, "--import", "pkg", status=None)["findings"]
    return [(one["path"].split("pkg/")[-1], one["severity"]) for one in findings if one["rule"] == "cpu-baseline"]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize(
    ("test", "expected"), [("none", [("core.pyd", "error")]), ("own_cpuid", []), ("runtime_variable", [])]
)
def test_avx512_needs_a_test_of_the_processor(dllscope, package, level, test, expected):
    build_vectors(package / "core.pyd", test, level)
    assert processor_findings(dllscope, package) == expected


def test_avx512_outside_start_up_code_is_a_warning(dllscope, package):
    build_vectors(package / "core.pyd", "none", "-DLATER")
    assert processor_findings(dllscope, package) == [("core.pyd", "warning")]


def test_a_neighbour_may_test_the_processor_for_an_extension(dllscope, package):
    build_vectors(package / "core.pyd", "none")
    build_vectors(package / "chooser.dll", "own_cpuid")
    assert processor_findings(dllscope, package) == [("core.pyd", "warning")]
    (package / "__init__.py").write_text("")
    assert processor_findings(dllscope, package) == []
