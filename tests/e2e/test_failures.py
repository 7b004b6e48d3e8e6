"""What makes an import fail, and what only looks as if it did."""

import pytest
from codec_wheels import SOUND, codec_files, reader_for, write_wheel


@pytest.fixture
def failure(dllscope, sample_env, tmp_path):
    """The exception that ends `import codec`, or None."""

    def predict(source, files=None, tag="cp312-cp312-win_amd64", **options):
        wheel = write_wheel(tmp_path, codec_files(sample_env, tag, source) | (files or {}), tag=tag, **options)
        (load,) = dllscope.environment("scan", wheel, "--import", "codec", *SOUND, status=None)["loads"]
        fatal = [each for each in load["failures"] if not each["caught"] and each["certainty"] != "possible"]
        assert load["fails"] == bool(fatal)
        return fatal[0]["message"] if fatal else None

    return predict


@pytest.mark.parametrize("statement", ["from ._lost import run", "from . import _lost", "from codec import _lost"])
def test_a_lost_module_fails_after_an_extension_has_loaded(failure, statement):
    source = f"from . import _reader\n{statement}\n"
    assert "_lost" in failure(source)
    assert failure(source, {"codec/_lost.py": "def run(): pass"}) is None


def test_a_folder_of_stubs_does_not_stand_in_for_its_extension(failure):
    assert "cannot import name 'run'" in failure("from ._lost import run", {"codec/_lost/__init__.pyi": ""})


def test_a_lost_submodule_fails_in_a_package_that_is_still_running(failure):
    assert "_lost" in failure("from .api import *", {"codec/api.py": "from codec import _lost"})


def test_a_name_that_a_module_never_binds_fails_unless_it_binds_names_by_computing_them(failure):
    assert "cannot import name 'new'" in failure("from .api import new", {"codec/api.py": "old = 1"})
    computed = "import enum\nenum.export_somehow(globals())"
    assert failure("from .api import new", {"codec/api.py": computed}) is None


@pytest.mark.parametrize("name", ["_core.abi3.pyd", "_core.cpython-312-x86_64-linux-gnu.so", "_core_d.pyd"])
def test_a_file_that_python_never_tries_is_named(failure, sample_env, name):
    assert f"{name} has a suffix" in failure("from . import _core", {f"codec/{name}": reader_for(sample_env)[1]})


def test_an_extension_needs_the_entry_point_of_its_name(failure, sample_env):
    renamed = {"codec/_core.pyd": reader_for(sample_env)[1]}
    assert "(PyInit__core)" in failure("from . import _core", renamed)
    assert failure("try:\n    from . import _core\nexcept ImportError:\n    pass", renamed) is None


@pytest.mark.parametrize(
    ("module", "requirement", "is_excused"),
    [
        ("yaml", "numpy", True),
        ("fcntl", "numpy", False),
        ("curses", "windows-curses", True),
        ("imp", "numpy", False),
        ("distutils", "setuptools", True),
        ("codec.lost", "codec-core", False),
        ("codec.sip", "codec-sip", True),
        ("_codec", "numpy", False),
        ("_engine", "numpy", False),
    ],
)
def test_an_unscanned_requirement_excuses_only_what_it_could_supply(failure, module, requirement, is_excused):
    files = {"codec-1.0.dist-info/top_level.txt": "codec\r\n_engine\r\n"}
    assert (failure(f"import {module}", files, requires=[requirement]) is None) == is_excused


def test_an_unscanned_requirement_may_share_a_namespace_package(failure):
    files = {"cloud/mine/__init__.py": ""}
    assert failure("import cloud.theirs", files, requires=["cloud-base"]) is None
    assert "cloud.theirs" in failure("import cloud.theirs", files)


def test_an_unscanned_requirement_may_bring_a_folder_but_not_inside_the_package(failure):
    source = "import os, numpy\nos.add_dll_directory(os.path.dirname(__path__[0]) + '/{}/bin')"
    assert "FileNotFoundError" in failure(source.format("codec"), requires=["numpy"])
    assert failure(source.format("numpy"), requires=["numpy"]) is None


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("name = 'Zoë'".encode("cp1252"), "not in UTF-8"),
        ("x = 1".encode("utf-16"), "null bytes"),
        (b"if 1:\n\tx = 1\n        y = 2\n", "tabs and spaces"),
        (b"def never_called():\n    print 'x'\n", "expected"),
    ],
)
def test_a_source_that_python_refuses_raises(failure, source, reason):
    with pytest.raises((SyntaxError, ValueError)):
        compile(source, "old.py", "exec")
    assert reason in failure("from . import old", {"codec/old.py": source})
    guarded = "try:\n    from . import old\nexcept SyntaxError:\n    pass"
    assert failure(guarded, {"codec/old.py": source}) is None


@pytest.mark.parametrize(
    "source", ["# coding: cp1252\nname = 'Zoë'".encode("cp1252"), "# Zoë".encode("cp1252"), b"if 1:\n\tx = (1,\n  2)\n"]
)
def test_an_odd_source_that_python_accepts_does_not(failure, source):
    assert failure("from . import old", {"codec/old.py": source}) is None


@pytest.mark.parametrize(
    ("source", "minor"),
    [
        ("try: pass\nexcept* OSError: pass", 11),
        ("class A:\n    def f(self):\n        def g[T](): pass", 12),
        ("type Pair = tuple", 12),
        ("x = f'{'a'}'", 12),
        ("class A[T = int]: pass", 13),
        ("x = t'{1}'", 14),
        ("try: pass\nexcept OSError, KeyError: pass", 14),
    ],
)
def test_syntax_must_be_no_newer_than_the_tag(failure, source, minor):
    assert f"needs Python 3.{minor}" in failure(source, tag=f"cp3{minor - 1}-cp3{minor - 1}-win_amd64")
    assert failure(source, tag=f"cp3{minor}-cp3{minor}-win_amd64") is None


def test_a_failure_takes_the_class_that_its_handler_raises(failure):
    files = {
        "codec/gpu.py": "try:\n    import cuda\nexcept ImportError as error:\n    raise OSError('no GPU') from error"
    }
    source = "try:\n    from . import gpu\nexcept {}:\n    pass"
    assert failure(source.format("OSError"), files) is None
    assert "cuda" in failure(source.format("ImportError"), files)


def test_a_loader_that_gives_up_fails_the_import(failure):
    source = """
import os

def find(names):
    for name in names:
        if os.path.exists(os.path.join(__path__[0], name)):
            return name
    raise LookupError("no engine")

engine = (lambda: find(["engine.so", "engine.txt"]))()
"""
    assert failure(source) == "LookupError: no engine"
    assert failure(source, {"codec/engine.txt": ""}) is None


def test_a_failure_behind_a_guess_is_none(failure):
    files = {"codec/web.py": "import browser"}
    source = "from . import _reader\nif _reader.ON_WEB:\n    from . import web\n"
    assert failure(source, files) is None
    assert "browser" in failure(source + "from . import web", files)


def test_an_absent_library_is_an_absent_attribute_from_python_3_12(failure):
    source = "import ctypes\ntry:\n    ctypes.windll.vendor\nexcept AttributeError:\n    pass"
    assert failure(source) is None
    assert "vendor" in failure(source, tag="cp311-cp311-win_amd64")


def test_an_exception_of_an_unknown_class_may_be_caught(failure):
    source = "import configparser\ntry:\n    raise configparser.Error\nexcept configparser.Error:\n    pass"
    assert failure(source) is None
    assert failure("import configparser\nraise configparser.Error") is not None
