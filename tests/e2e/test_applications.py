"""Frozen and embedded applications, zip files and bytecode."""

import base64
import json
import subprocess
from pathlib import Path

import pytest
from frozen import PYC_HEADER, code_of, frozen_archive, zipped_bytecode

COMPILED = Path(__file__).parent / "bytecode" / "versions.txt"
VERSIONS = dict(line.split() for line in COMPILED.read_text().splitlines()[1:])

SCRIPT = "import pkg, sqlite3\ndef main():\n    pkg.run()\nif __name__ == '__main__':\n    main()\n"
PACKAGE = {
    "pkg/__init__.py": (
        "import os, sys\n"
        "os.add_dll_directory(os.path.join(os.path.dirname(__file__), os.pardir, 'pkg.libs'))\n"
        "from . import _core\n"
        "if sys.platform[:3] == 'win':\n    from . import _windows\nelse:\n    import termios\n"
        "def run():\n    from . import _later\n"
    )
}
LIBRARY = {"encodings/__init__.py": "", "sqlite3/__init__.py": "from _sqlite3 import *\n"}
FORMS = ["folder-5", "folder-6", "one-file", "embedded"]


def link(folder, name, export, imports=()):
    """A binary that calls the function `use_NAME` of each DLL that it imports."""
    calls = "".join(f"void use_{dll}(void); use_{dll}();" for dll in imports)
    (folder / "code.c").write_text(f"__declspec(dllexport) void {export}(void) {{ {calls} }}")
    compiler = ["clang", "--no-default-config", "--target=x86_64-pc-windows-msvc", "-c", "code.c", "-o", "code.obj"]
    kind = [f"/entry:{export}", "/subsystem:console"] if name.endswith(".exe") else ["/dll", "/noentry"]
    libraries = [f"{dll}.lib" for dll in imports]
    subprocess.run(compiler, check=True, cwd=folder)
    subprocess.run(["lld-link", *kind, "/nodefaultlib", f"/out:{name}", "code.obj", *libraries], check=True, cwd=folder)
    return (folder / name).read_bytes()


@pytest.fixture(scope="module")
def binaries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("binaries")
    files = {}
    for path in ("python312.dll", "sqlite3.dll", "pkg.libs/blas.dll", "pkg/unused.dll"):
        files[path] = link(folder, Path(path).name, f"use_{Path(path).stem}")
    for path, dlls in {"_sqlite3": ["sqlite3"], "pkg/_core": ["blas"], "pkg/_windows": [], "pkg/_later": []}.items():
        name = Path(path).name
        files[f"{path}.pyd"] = link(folder, f"{name}.pyd", f"PyInit_{name}", ["python312", *dlls])
    return files | {
        "python.exe": link(folder, "python.exe", "start", ["python312"]),
        "app.exe": link(folder, "app.exe", "start"),
    }


def write(root, files):
    for path, data in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data.encode() if isinstance(data, str) else data)
    return root


@pytest.fixture
def build(tmp_path, binaries):
    def make(form, without="", modules=PACKAGE):
        root = tmp_path / f"{form}-{Path(without).name}"
        files = {path: data for path, data in binaries.items() if path != without and not path.endswith(".exe")}
        if form == "embedded":
            files = {
                ("site/" if path.startswith("pkg") else "") + path: data for path, data in (files | modules).items()
            }
            own = {"python312._pth": "python312.zip\r\n.\r\nsite\r\n#import site\r\n", "app.py": SCRIPT}
            return write(
                root, files | own | {"python312.zip": zipped_bytecode(LIBRARY), "python.exe": binaries["python.exe"]}
            )
        files["base_library.zip"] = zipped_bytecode(LIBRARY)
        scripts = {"pyiboot01_bootstrap": "import pyimod02_importers", "pyi_rth_hook": "import os", "main": SCRIPT}
        if form == "one-file":
            return write(root, {"app.exe": binaries["app.exe"] + frozen_archive(scripts, modules, files)}) / "app.exe"
        options = ["pyi-contents-directory contents"] if form == "folder-6" else []
        write(root / ("contents" if options else ""), files)
        return write(root, {"app.exe": binaries["app.exe"] + frozen_archive(scripts, modules, options=options)})

    return make


def grades(load):
    return {Path(image["path"]).name: image["certainty"] for image in load["images"]}


def excluded(dllscope, application, **options):
    return [Path(line).name for line in dllscope("lazy", application, "--exclude-list", **options).stdout.split()]


@pytest.mark.parametrize("form", FORMS)
def test_a_sound_application_passes_and_keeps_what_it_uses(dllscope, build, form):
    application = build(form)
    environment = dllscope.environment("check", application)
    assert [found for found in environment["findings"] if found["severity"] != "note"] == []
    assert {"python312.dll", "_sqlite3.pyd", "sqlite3.dll", "_core.pyd", "blas.dll"} <= set(
        grades(environment["loads"][0])
    )
    assert excluded(dllscope, application) == ["unused.dll"]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("lost", ["python312.dll", "sqlite3.dll", "_sqlite3.pyd", "pkg/_core.pyd", "pkg.libs/blas.dll"])
def test_a_lost_binary_is_an_error(dllscope, build, form, lost):
    assert Path(lost).stem in dllscope("check", build(form, without=lost), status=1).stdout


@pytest.mark.parametrize(("line", "status"), [("print(__path__)", 1), ("__path__.append(extra)", 0)])
def test_a_lost_submodule_is_in_doubt_only_if_bytecode_changes_the_path(dllscope, build, line, status):
    source = f"{line}\ntry:\n    import optional\nexcept ImportError:\n    pass\nfrom . import _core\n"
    text = dllscope("check", build("folder-6", "pkg/_core.pyd", {"pkg/__init__.py": source}), status=status).stdout
    assert ("'_core'" in text, "'optional'" in text) == (bool(status), False)


def test_a_string_in_bytecode_keeps_the_binary_that_it_names(dllscope, build):
    modules = {"pkg/__init__.py": "import helper\nhelper.load('pkg._later')\nhelper.load('unused')\n", "helper.py": ""}
    assert excluded(dllscope, build("folder-6", modules=modules)) == ["blas.dll", "_core.pyd", "_windows.pyd"]


def test_sources_decide_what_bytecode_leaves_open(dllscope, build, tmp_path):
    application = build("folder-6")
    metadata = {
        "pkg-1.0.dist-info/METADATA": "Name: pkg\nVersion: 1.0\n",
        "pkg-1.0.dist-info/RECORD": "pkg/_core.pyd,,\n",
    }
    sources = write(tmp_path / "sources", PACKAGE | metadata | {"main.py": SCRIPT, "pkg/_core.pyd": ""})
    alone = grades(dllscope.environment("scan", application)["loads"][0])
    assert (alone["_core.pyd"], alone["_windows.pyd"], alone.get("_later.pyd")) == ("likely", "possible", None)
    environment = dllscope.environment("scan", application, "--sources", sources)
    assert {grades(environment["loads"][0])[name] for name in ("_core.pyd", "_windows.pyd", "_later.pyd")} == {
        "certain"
    }
    assert [entry["name"] for entry in environment["distributions"]] == ["pkg"]


def test_no_byte_of_a_folder_counts_twice(dllscope, build):
    application = build("folder-6")
    on_disk = sum(path.stat().st_size for path in application.rglob("*") if path.is_file())
    assert dllscope.environment("size", application)["total"]["size"] == on_disk


def test_diff_compares_two_builds(dllscope, build):
    assert "unused.dll" in dllscope("diff", build("one-file", without="pkg/unused.dll"), build("one-file")).stdout


@pytest.mark.parametrize("version", VERSIONS)
def test_bytecode_of_each_python(dllscope, binaries, tmp_path, version):
    names = ("always", "skipped", "fallback", "conditional", "needed", "called", "deferred", "windows", "unix")
    files = {f"pkg/{name}.py": "import ctypes\nctypes.CDLL(__file__[:-2] + 'dll')\nname = 1\n" for name in names}
    files |= {f"pkg/{name}.dll": binaries["pkg/unused.dll"] for name in names}
    site = write(tmp_path, files | {"pkg/__init__.pyc": base64.b64decode(VERSIONS[version])})
    (load,) = dllscope.environment("check", site, "--import", "pkg")["loads"]
    likely = {f"{name}.dll": "likely" for name in ("always", "fallback", "needed", "called", "windows")}
    assert grades(load) == likely | {"conditional.dll": "possible", "unix.dll": "possible"}
    (site / "pkg" / "needed.py").unlink()
    assert "pkg/__init__.pyc:14" in dllscope("check", site, "--import", "pkg", status=1).stdout


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"\x42\x0d\r\n" + bytes(40), "not that of CPython 3.8 to 3.14"),
        ((PYC_HEADER + code_of("import os"))[:-9], "ends too early"),
        (PYC_HEADER + b")\x01" * 1000, "nest deeper than the limit"),
        (PYC_HEADER + b"\xa9\x01r\0\0\0\0", "refers to a value that it lacks"),
    ],
)
def test_unreadable_bytecode_is_named_and_empties_the_exclude_list(dllscope, build, contents, cause):
    application = write(build("folder-5"), {"pkg/other.pyc": contents})
    assert cause in dllscope("check", application, status=3).stdout
    assert excluded(dllscope, application, status=3) == []


def test_a_damaged_archive_is_named(dllscope, build, binaries):
    program = build("one-file")
    whole = program.read_bytes()
    program.write_bytes(whole[:-76] + b"\x7f" + whole[-75:])
    assert "an entry lies outside it" in dllscope("check", program, status=3).stdout
    program.write_bytes(binaries["app.exe"] + b"PyInstaller pyi- _MEIPASS")
    assert "cut short" in dllscope("check", program, status=3).stdout
    program.write_bytes(binaries["app.exe"] + frozen_archive({"main": ""}, {}, {"../out.dll": b"MZ"}))
    assert "leads out" in dllscope("check", program, status=3).stdout


def test_a_folder_that_holds_one_file_applications_points_them_out(dllscope, build):
    assert "app.exe is an application" in " ".join(dllscope("scan", build("one-file").parent).stdout.split())


def test_an_application_of_another_freezer_gets_no_exclude_list(dllscope, binaries, tmp_path):
    folder = write(tmp_path / "app", {path: data for path, data in binaries.items() if path != "python.exe"})
    assert "was not read" in " ".join(dllscope("check", folder).stdout.split())
    assert excluded(dllscope, folder) == []
    (folder / "sqlite3.dll").unlink()
    assert "sqlite3.dll" in dllscope("check", folder, status=1).stdout


def test_a_zip_file_in_a_site_folder_is_searched(dllscope, binaries, tmp_path):
    files = {"extra.pth": "extra.zip\n", "extra.zip": zipped_bytecode({"wrapper.py": "import _later\n"})}
    site = write(tmp_path, files | {"_later.pyd": binaries["pkg/_later.pyd"]})
    assert grades(dllscope.environment("scan", site, "--import", "wrapper")["loads"][0]) == {"_later.pyd": "likely"}


def test_a_script_leaves_out_a_build_beside_it_and_can_be_deferred(dllscope, binaries, tmp_path):
    site = write(tmp_path / "site", {"_later.pyd": binaries["pkg/_later.pyd"]})
    beside = {f"dist/app/_internal/{path}": data for path, data in binaries.items()}
    script = write(tmp_path / "project", beside | {"app.py": "import _later\n"}) / "app.py"
    assert "_internal" not in dllscope("scan", site, "--script", script, "--format", "json").stdout
    assert grades(dllscope.environment("scan", site, "--script", script, "--defer", "app.py:1")["loads"][0]) == {}


@pytest.mark.parametrize("exists", [True, False])
def test_an_editable_install_is_followed_or_named(dllscope, binaries, tmp_path, exists):
    write(tmp_path / "src", {"pkg/__init__.py": "from . import _core\n", "pkg/_core.pyd": binaries["pkg/_core.pyd"]})
    files = {
        "__editable__.pkg-1.0.pth": str(tmp_path / ("src" if exists else "gone")),
        "pkg-1.0.dist-info/METADATA": "Name: pkg\nVersion: 1.0\n",
        "pkg-1.0.dist-info/direct_url.json": json.dumps({"dir_info": {"editable": True}}),
    }
    files["pkg-1.0.dist-info/RECORD"] = "".join(f"{path},,\n" for path in files)
    site = write(tmp_path / "site", files | {"_later.pyd": binaries["pkg/_later.pyd"]})
    text = " ".join(dllscope("check", site, status=int(exists)).stdout.split())
    assert "pkg is an editable install" in text
    assert ("blas.dll" if exists else "--with") in text
