"""conda packages as input: their forms, their target, their dependencies, and damage."""

import bz2
import json
import tarfile

import pytest
from codec_wheels import codec_dll, codec_files, open_findings
from conda_packages import FOR_312, tar_of, write_package

FORMS = [".conda", ".tar.bz2", ""]
DLL = "Library/bin/codec.dll"
INIT = "Lib/site-packages/codec/__init__.py"


@pytest.fixture
def module(sample_env):
    """It links codec.dll."""
    return {f"Lib/site-packages/{path}": data for path, data in codec_files(sample_env).items()}


@pytest.fixture
def library():
    return {DLL: codec_dll()}


def mapped(environment):
    return [image["path"] for image in environment["loads"][0]["images"]]


def causes(environment):
    return " ".join(diagnostic["message"] for diagnostic in environment["diagnostics"])


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_read_as_if_installed(dllscope, tmp_path, module, library, form):
    package = write_package(tmp_path, module | library, form=form)
    environment = dllscope.environment("check", package)
    assert (environment["kind"], environment["files"], open_findings(environment)) == ("conda_packages", 3, [])
    assert [environment["target"][key] for key in ("layout", "python", "machine")] == ["conda", "3.12", "x64"]
    assert DLL in mapped(environment)
    assert environment["distributions"][0].get("download_size") == (package.stat().st_size if form else None)


@pytest.mark.parametrize(
    ("subdir", "depends", "target"),
    [
        ("win-arm64", ["python_abi 3.13.* *_cp313t"], ["arm64", "3.13", True]),
        ("win-64", ["python", "_python_abi3_support 1.*", "cpython >=3.10"], ["x64", "3.10", False]),
        ("win-32", ["python 3.7.*"], ["x86", "3.7", False]),
        ("noarch", ["python >=3.11"], ["x64", "3.11", False]),
        ("noarch", ["python>=3.10,<4"], ["x64", "3.10", False]),
    ],
)
def test_the_index_gives_the_target(dllscope, tmp_path, subdir, depends, target):
    environment = dllscope.environment("scan", write_package(tmp_path, {INIT: ""}, subdir=subdir, depends=depends))
    assert [environment["target"][key] for key in ("machine", "python", "free_threaded")] == target


def test_a_noarch_package_lands_in_site_packages(dllscope, tmp_path, module, library):
    write_package(tmp_path, module | library)
    files = {"site-packages/pure.py": "import codec\n"}
    write_package(tmp_path, files, "pure", ".tar.bz2", ["python >=3.9", "codec"], subdir="noarch", noarch="python")
    assert DLL in mapped(dllscope.environment("check", tmp_path, "--import", "pure"))


def test_a_dll_may_come_from_any_unscanned_dependency(dllscope, tmp_path, module):
    environment = dllscope.environment("check", write_package(tmp_path, module, depends=[*FOR_312, "media >=2"]))
    assert open_findings(environment) == [("warning", "missing-dll")]
    assert "not scanned: media" in environment["findings"][0]["message"]


def test_python_and_the_runtime_excuse_no_dll(dllscope, tmp_path, module):
    environment = dllscope.environment("check", write_package(tmp_path, module), status=1)
    assert open_findings(environment) == [("error", "missing-dll")]


@pytest.mark.parametrize("form", FORMS)
def test_a_package_that_lost_its_dll_fails(dllscope, tmp_path, module, library, form):
    package = write_package(tmp_path, module | library, form=form, depends=[*FOR_312, "media"], changes={DLL: None})
    found = open_findings(dllscope.environment("check", package, status=1))
    assert sorted(found) == [("error", "missing-dll"), ("error", "record-mismatch")]


def test_files_are_held_against_their_hashes(dllscope, tmp_path):
    environment = dllscope.environment("check", write_package(tmp_path, {INIT: "a = 1"}, changes={INIT: b"a = 2"}))
    assert open_findings(environment) == [("warning", "record-mismatch")]


@pytest.mark.parametrize(("owner", "findings"), [("media", []), ("codec", [("error", "missing-dll")])])
def test_a_prefix_supplies_all_but_the_package_itself(dllscope, tmp_path, module, library, owner, findings):
    prefix = write_package(tmp_path, library, "prefix", form="")
    (prefix / "conda-meta").mkdir()
    for name in ("media", "codec"):
        record = {"name": name, "version": "0.9", "files": [DLL] if name == owner else []}
        (prefix / "conda-meta" / f"{name}-0.9-0.json").write_text(json.dumps(record))
    package = write_package(tmp_path, module, depends=[*FOR_312, "media"])
    assert open_findings(dllscope.environment("check", package, "--with", prefix, status=len(findings))) == findings


def test_names_that_differ_in_a_dash_are_two_packages(dllscope, tmp_path, module, library):
    write_package(tmp_path / "deps", {}, "media-kit", depends=["media_kit"])
    write_package(tmp_path / "deps", library, "media_kit")
    assert len(dllscope.environment("scan", tmp_path / "deps")["distributions"]) == 2
    package = write_package(tmp_path, module, depends=[*FOR_312, "media-kit"])
    assert open_findings(dllscope.environment("check", package, "--with", tmp_path / "deps")) == []


@pytest.mark.parametrize(("name", "severity"), [("start.py", "error"), ("start.pyw", "warning")])
def test_a_program_that_cannot_be_imported_is_no_error(dllscope, tmp_path, name, severity):
    package = write_package(tmp_path, {f"Lib/site-packages/{name}": "import lost\n"})
    assert open_findings(dllscope.environment("check", package, status=None)) == [(severity, "import-fails")]


def test_the_frozen_modules_of_the_interpreter_exist(dllscope, tmp_path):
    package = write_package(tmp_path, {INIT: "import _frozen_importlib, _frozen_importlib_external\n"})
    assert open_findings(dllscope.environment("check", package)) == []


@pytest.mark.parametrize("activated", [False, True])
def test_activation_puts_library_bin_on_path(dllscope, tmp_path, library, activated):
    source = "import ctypes.util\nif found := ctypes.util.find_library('codec'):\n    ctypes.CDLL(found)\n"
    arguments = ["scan", write_package(tmp_path, library | {INIT: source}), "-i", "codec", *["--activated"] * activated]
    environment = dllscope.environment(*arguments)
    assert (environment["target"]["activated"], mapped(environment)) == (activated, [DLL] * activated)
    assert ("conda (activated)" if activated else "conda (not activated)") in dllscope(*arguments).stdout


def test_what_is_not_for_windows_is_named(dllscope, tmp_path):
    linux = write_package(tmp_path, {"lib/a.so": ""}, subdir="linux-64")
    assert "a conda package for linux-64" in dllscope("scan", linux, status=2).stderr
    sdist = tmp_path / "codec-1.0.tar.bz2"
    sdist.write_bytes(bz2.compress(tar_of({"setup.py": b""})))
    assert "an sdist" in dllscope("scan", sdist, status=2).stderr


def entry(**fields):
    info = tarfile.TarInfo()
    for name, value in fields.items():
        setattr(info, name, value)
    return info


@pytest.mark.parametrize(("kind", "target"), [(tarfile.LNKTYPE, "Library/real.dll"), (tarfile.SYMTYPE, "../real.dll")])
def test_a_link_counts_as_its_file(dllscope, tmp_path, module, library, kind, target):
    files = module | {"Library/real.dll": library[DLL]}
    package = write_package(tmp_path, files, changes={DLL: entry(type=kind, linkname=target)})
    assert DLL in mapped(dllscope.environment("scan", package))


@pytest.mark.parametrize("form", FORMS[:2])
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"info/index.json": None}, "no info/index.json"),
        ({"info/index.json": b"{"}, "not valid JSON"),
        ({"info/paths.json": b"[" * 100}, "not valid JSON"),
        ({"../outside.py": b""}, "leads out of the installation"),
        ({"huge.dll": entry(size=5 << 30)}, "archive bomb"),
    ],
)
def test_damage_is_named_and_nothing_is_left(dllscope, tmp_path, form, changes, cause):
    package = write_package(tmp_path, {INIT: ""}, form=form, changes=changes)
    (temporary := tmp_path / "temporary").mkdir()
    variables = {"TMPDIR": str(temporary), "TMP": str(temporary)}
    assert cause in causes(dllscope.environment("check", package, status=3, env=variables))
    assert sorted(tmp_path.rglob("*")) == [package, temporary]


@pytest.mark.parametrize("form", FORMS[:2])
@pytest.mark.parametrize("harm", [lambda data: data[: len(data) // 2], lambda data: data[:900] + b"?!" + data[902:]])
def test_a_cut_or_altered_archive_is_incomplete(dllscope, tmp_path, module, library, form, harm):
    package = write_package(tmp_path, module | library, form=form)
    package.write_bytes(harm(package.read_bytes()))
    assert [each["path"] for each in dllscope.environment("scan", package, status=3)["diagnostics"]] == [package.name]


def test_nested_compression_is_refused(dllscope, tmp_path):
    package = write_package(tmp_path, {INIT: ""}, form=".tar.bz2")
    package.write_bytes(bz2.compress(package.read_bytes()))
    assert "compressed more than once" in causes(dllscope.environment("scan", package, status=3))
