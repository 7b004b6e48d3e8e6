"""What an import finds around the scanned files: the interpreter, the working folder, and what it has written."""

import pytest
from codec_wheels import SOUND, TAG, codec_files, write_wheel

START = "import contextlib, ctypes, os, pathlib, shutil, sys\nhere = os.path.dirname(__file__)\n"


@pytest.fixture
def load_of(dllscope, sample_env, tmp_path):
    """The load of `import codec`, which runs the source."""

    def run(source, files=None, tag=TAG):
        wheel = write_wheel(tmp_path, codec_files(sample_env, tag, START + source) | (files or {}), tag=tag)
        (load,) = dllscope.environment("scan", wheel, "--import", "codec", *SOUND)["loads"]
        return load

    return run


@pytest.fixture
def library(sample_env):
    """A DLL that loads."""
    return codec_files(sample_env)["codec/_reader.cp312-win_amd64.pyd"]


@pytest.mark.parametrize(
    ("folder", "fails"),
    [
        ("sys.base_prefix", False),
        ("sys.base_prefix + '/DLLs'", False),
        ("sys.prefix + '/Scripts'", False),
        ("sys.base_prefix + '/Library/bin'", True),
    ],
)
def test_the_folders_of_the_interpreter_exist(load_of, folder, fails):
    assert load_of(f"os.add_dll_directory({folder})")["fails"] == fails


def test_the_dlls_folder_supplies_its_libraries_once_it_is_added(load_of):
    load = "ctypes.CDLL('sqlite3.dll')\n"
    assert load_of(load)["fails"]
    assert not load_of("os.add_dll_directory(sys.base_prefix + '/DLLs')\n" + load)["fails"]


@pytest.mark.parametrize(
    ("source", "fails"),
    [
        ("os.chdir(here + '/libs'); ctypes.CDLL('a.dll', winmode=0)", False),
        ("os.chdir(here); os.chdir('libs'); ctypes.CDLL('./a.dll')", False),
        ("with contextlib.chdir(here + '/libs'): ctypes.CDLL('a.dll', winmode=0)", False),
        ("ctypes.windll.kernel32.SetCurrentDirectoryW(here + '/libs'); ctypes.CDLL('a.dll', winmode=0)", False),
        ("os.chdir(here); sys.path.append('libs'); import helper", False),
        ("sys.path.append('libs'); import helper", True),
        ("os.chdir(here + '/libs'); ctypes.CDLL('a.dll')", True),
        ("with contextlib.chdir(here + '/libs'): pass\nctypes.CDLL('a.dll', winmode=0)", True),
        (
            "os.chdir(here + '/libs'); ctypes.windll.kernel32.SetDllDirectoryW(here); ctypes.CDLL('a.dll', winmode=0)",
            True,
        ),
    ],
)
def test_the_working_folder_serves_relative_paths_and_the_standard_search(load_of, library, source, fails):
    assert load_of(source, {"codec/libs/a.dll": library, "codec/libs/helper.py": ""})["fails"] == fails


BOOT = {
    "boot/hooks.py": "import sys\nclass Hook:\n    def run(): sys.started = True\ndef legacy(): sys.legacy = True\n",
    "a.start": "\ufeff# Comment\r\n\r\nnot an entry point\r\nabsent:run\r\nhooks:Hook.run\r\n",
    "a.pth": "import hooks; hooks.legacy()\n",
    "z.pth": "boot\n",
}


@pytest.mark.parametrize(
    ("python", "files", "mark", "is_set"),
    [
        ("cp315", BOOT, "started", True),
        ("cp315", BOOT, "legacy", False),
        ("cp315", BOOT | {"b.pth": BOOT["a.pth"]}, "legacy", True),
        ("cp314", BOOT, "started", False),
        ("cp314", BOOT | {"a.pth": "boot\n" + BOOT["a.pth"]}, "legacy", True),
    ],
)
def test_start_files_run_from_python_3_15(load_of, python, files, mark, is_set):
    load = load_of(f"if hasattr(sys, '{mark}'):\n    from . import _reader", files, f"{python}-{python}-win_amd64")
    assert not load["fails"]
    assert any(image["certainty"] != "possible" for image in load["images"]) == is_set


FINDER = """import importlib.util, pathlib, sys
class Finder:
    def find_spec(self, name, path=None, target=None):
        file = pathlib.Path("E:/work/imaging/__init__.py")
        if name == "imaging" and CONDITION:
            return importlib.util.spec_from_file_location(name, file)
sys.meta_path.append(Finder())
"""


@pytest.mark.parametrize("condition", ["file.exists()", "True"])
def test_a_module_that_a_finder_seeks_elsewhere_is_unknown(load_of, condition):
    files = {"other-name.pth": "import redirect\n", "redirect.py": FINDER.replace("CONDITION", condition)}
    load = load_of("import imaging.filters\nfrom . import _reader", files)
    assert not load["fails"]
    assert len(load["images"]) == 1
    assert [gap["message"] for gap in load["gaps"]] == ["imports imaging, whose code is in no scanned file"]
    assert load_of("import unrelated", files)["fails"]


@pytest.mark.parametrize(
    ("source", "fails"),
    [
        ("os.mkdir(here + '/made')", False),
        ("os.makedirs(here + '/made/deep', exist_ok=True)", False),
        ("open(here + '/made.py', 'w').close()", False),
        ("pathlib.Path(here, 'made.py').write_text('')", False),
        ("shutil.copy(__file__, here + '/made.py')", False),
        ("open(here + '/made.log', 'w').close()", True),
        ("os.mkdir(here + '/cache')", True),
    ],
)
def test_a_module_that_the_package_has_written_is_not_missing(load_of, source, fails):
    assert load_of(source + "\nimport codec.made")["fails"] == fails


def test_a_folder_and_a_library_that_the_package_has_written_exist(load_of):
    load = load_of(
        "os.mkdir(here + '/bin'); os.add_dll_directory(here + '/bin')\n"
        "open(here + '/a.dll', 'wb'); ctypes.CDLL(here + '/a.dll')"
    )
    assert not load["fails"]
    assert [gap["message"] for gap in load["gaps"]] == ["loads a library that was just written"]
