"""A pass of `check` means that the imports work, and says what it covered."""

import json
import shutil

import pytest
from codec_wheels import SOUND, codec_files, open_findings, reader_for, write_wheel

FAILS = [("error", "import-fails")]


@pytest.fixture
def files(sample_env):
    return codec_files(sample_env)


def flat(text):
    return " ".join(text.split())


def test_a_sound_wheel_passes_and_says_what_was_covered(dllscope, files, tmp_path):
    wheel = write_wheel(tmp_path, files, requires=["numpy"])
    text = flat(dllscope("check", wheel, *SOUND, "--ignore", "long-path").stdout)
    assert "Tried import codec." in text
    assert "requirements that were not given (numpy)" in text
    assert "rules that are turned off (long-path)" in text


def test_every_command_agrees_that_a_wheel_without_its_extension_fails(dllscope, files, tmp_path):
    old = write_wheel(tmp_path, files)
    new = write_wheel(tmp_path, {"codec/__init__.py": "\nfrom ._reader import read\n"}, version="1.1")
    (finding,) = dllscope.environment("check", new, status=1)["findings"]
    assert (finding["rule"], finding["chain"]) == ("import-fails", ["import codec", "codec/__init__.py:2"])
    assert "codec._reader" in finding["message"]
    scanned = dllscope.environment("scan", new)
    assert [load["fails"] for load in scanned["loads"]] == [True]
    assert open_findings(scanned) == FAILS
    (comparison,) = dllscope.json("diff", old, new, *SOUND, status=1)["comparisons"]
    assert open_findings(comparison, "new_findings") == [*FAILS, ("warning", "lost-binary")]


@pytest.mark.parametrize(
    "source",
    ["import fcntl", "import undeclared", "import os; os.add_dll_directory(__path__[0] + '/bin')", "raise OSError"],
)
def test_an_uncaught_exception_fails_and_a_caught_one_does_not(dllscope, files, tmp_path, source):
    broken = write_wheel(tmp_path, files | {"codec/__init__.py": f"{source}\nfrom . import _reader\n"})
    assert open_findings(dllscope.environment("check", broken, *SOUND, status=1)) == FAILS
    guarded = f"try:\n    {source}\nexcept Exception:\n    pass\nfrom . import _reader\n"
    sound = write_wheel(tmp_path, files | {"codec/__init__.py": guarded})
    assert open_findings(dllscope.environment("check", sound, *SOUND)) == []


def test_a_finding_that_names_the_cause_stands_for_the_failure(dllscope, files, tmp_path):
    wheel = write_wheel(tmp_path, files)
    for arguments in [], ["--select", "import-fails"]:
        assert open_findings(dllscope.environment("check", wheel, *arguments, status=1)) == [("error", "missing-dll")]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("tools/__init__.py", FAILS),
        ("space/tools/__init__.py", FAILS),
        ("tests/__init__.py", [("warning", "import-fails")]),
    ],
)
def test_each_top_level_package_is_tried(dllscope, files, tmp_path, path, expected):
    wheel = write_wheel(tmp_path, files | {path: "import fcntl\n"})
    assert open_findings(dllscope.environment("check", wheel, *SOUND, status=None)) == expected


@pytest.mark.parametrize(
    ("user", "severity"),
    [("from .io import _reader\n", "error"), ("def read():\n    from .io import _reader\n", "warning")],
)
def test_each_extension_is_tried_and_severity_follows_reach(dllscope, sample_env, tmp_path, user, severity):
    name, data = reader_for(sample_env)
    files = {"codec/__init__.py": "", "codec/user.py": user, f"codec/io/{name}": data}
    wheel = write_wheel(tmp_path, files | {"codec/io/__init__.py": "from .lost import x\n"})
    environment = dllscope.environment("check", wheel, *SOUND, status=None)
    assert open_findings(environment) == [(severity, "import-fails")]
    assert environment["coverage"]["imports"] == ["import codec", "import codec.io._reader"]
    (omission,) = dllscope.environment("check", wheel, "--import", "codec", *SOUND)["coverage"]["not_examined"]
    assert omission["names"] == ["codec.io._reader"]


def test_a_package_that_maps_nothing_is_weighed_by_its_extensions(dllscope, files, tmp_path):
    wheel = write_wheel(tmp_path, files | {"codec/__init__.py": ""})

    def found(*arguments):
        return [
            each["rule"] for each in dllscope.environment("check", wheel, *SOUND, *arguments, status=None)["findings"]
        ]

    assert found("--must-not-load", "_reader*") == ["forbidden-load"]
    assert found("--must-not-load", "_reader*", "--import", "codec") == []
    assert found("--must-not-load", "_raeder*") == ["unused-setting"]
    assert found("--max-import-size", "1MB", "--import", "codec") == ["unused-setting"]


@pytest.mark.parametrize(
    ("requires", "status"),
    [
        ("toolkit[Fast_Math]", 0),
        ("toolkit", 1),
        ('speed; python_full_version >= "3.12.4"', 0),
        ('speed; python_full_version >= "3.13.0"', 1),
    ],
)
def test_extras_and_patch_releases_decide_what_a_requirement_excuses(dllscope, files, tmp_path, requires, status):
    toolkit = write_wheel(tmp_path, {}, "toolkit", tag="py3-none-any", requires=['speed; extra == "fast-math"'])
    wheel = write_wheel(tmp_path, files | {"codec/__init__.py": "import speed\n"}, requires=[requires])
    dllscope("check", wheel, "--with", toolkit, *SOUND, status=status)


def test_a_baseline_from_before_the_rule_excuses_the_failure_that_it_shows(dllscope, files, tmp_path):
    wheel = write_wheel(tmp_path, files | {"codec/__init__.py": "import fcntl\n"})
    report = dllscope.json("check", wheel, *SOUND, status=1)
    report["environments"][0]["findings"] = []
    del report["environments"][0]["tags"]
    (tmp_path / "old.json").write_text(json.dumps(report))
    dllscope("check", wheel, *SOUND, "--baseline", tmp_path / "old.json")
    wheel = write_wheel(tmp_path, files | {"codec/__init__.py": "import termios\n"})
    dllscope("check", wheel, *SOUND, "--baseline", tmp_path / "old.json", status=1)


class TestNeighbours:
    @pytest.fixture
    def dist(self, tmp_path):
        return write_wheel(tmp_path / "dist", {"tiny/__init__.py": ""}, "tiny", tag="py3-none-any").parent

    @pytest.mark.parametrize("ending", ["-1", "_old", "-copy", " (1)"])
    def test_a_renamed_wheel_is_read(self, dllscope, files, dist, ending):
        wheel = write_wheel(dist, files)
        wheel.rename(wheel.with_stem(wheel.stem + ending))
        assert "codec.dll" in dllscope("check", dist, status=1).stdout

    def test_wheels_in_a_further_folder_are_read(self, dllscope, files, dist):
        write_wheel(dist / "windows", files)
        assert "codec.dll" in dllscope("check", dist, status=1).stdout

    def test_a_package_is_read_and_any_other_folder_is_named(self, dllscope, sample_env, dist):
        (dist / "notes").mkdir()
        assert "notes: a folder beside wheels" in flat(dllscope("check", dist).stdout)
        shutil.copytree(sample_env / "Lib/site-packages/ember_video", dist / "ember_video")
        assert "codec.dll" in dllscope("check", dist, status=1).stdout


def test_a_venv_of_another_system_is_refused(dllscope, sample_env, tmp_path):
    site = tmp_path / "lib/python3.12/site-packages"
    site.mkdir(parents=True)
    (tmp_path / "pyvenv.cfg").write_text("home = /usr/bin\nversion = 3.12.1\n")
    (site / "launcher.exe").write_bytes(reader_for(sample_env)[1])
    (site / "_core.cpython-312-x86_64-linux-gnu.so").write_bytes(b"\x7fELF")
    assert "is not for Windows" in dllscope("check", tmp_path, status=2).stderr


def test_a_member_with_two_names_is_damage(dllscope, files, tmp_path):
    wheel = write_wheel(tmp_path, files | {"codec/data.txt": ""})
    wheel.write_bytes(wheel.read_bytes().replace(b"codec/data.txt", b"codec/date.txt", 1))
    assert "another name" in dllscope("check", wheel, *SOUND, status=3).stdout


def test_a_file_that_record_lacks_is_a_mismatch(dllscope, files, tmp_path):
    wheel = write_wheel(tmp_path, files, unlisted={"codec/late.py": "", "codec-1.0.dist-info/RECORD.jws": ""})
    (finding,) = dllscope.environment("check", wheel, *SOUND)["findings"]
    assert (finding["rule"], finding["path"]) == ("record-mismatch", "Lib/site-packages/codec/late.py")


@pytest.mark.parametrize(
    "command",
    [
        "size --format csv",
        "tree --format dot",
        "scan --format markdown",
        "check --format github",
        "check --format markdown",
        "duplicates",
        "scan -o out.json",
        "check -o out.sarif",
    ],
)
def test_an_incomplete_result_is_marked(dllscope, files, tmp_path, command):
    wheel = write_wheel(tmp_path, files)
    wheel.write_bytes(wheel.read_bytes()[:500])
    result = dllscope(*command.split(), wheel.name, status=3, cwd=tmp_path)
    assert "incomplete" in (result.stdout + result.stderr).lower()
