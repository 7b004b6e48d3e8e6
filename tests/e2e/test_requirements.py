"""--requirements and --resolve, with the real uv and a folder of wheels for its index."""

import hashlib
import os
from functools import partial

import pytest
from codec_wheels import codec_dll, codec_files, open_findings, write_wheel

DLL = "Library/bin/codec.dll"
ANY_PYTHON = "py3-none-win_amd64"
ON_WINDOWS = 'media ; sys_platform == "win32"'
SOURCE = "import os, sys\nos.add_dll_directory(os.path.join(sys.prefix, 'Library', 'bin'))\nfrom . import _reader\n"
PROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n[project]\nname = "app"\n'


@pytest.fixture
def run(dllscope, tmp_path, monkeypatch):
    """Runs in `tmp_path`, whose uv.toml allows only the wheels in its folder `index`."""
    for name in [name for name in os.environ if name.startswith("UV_")]:
        monkeypatch.delenv(name)
    (tmp_path / "uv.toml").write_text('no-index = true\noffline = true\nfind-links = ["index"]\n')
    (temporary := tmp_path / "temporary").mkdir()
    for name, path in {
        "UV_CONFIG_FILE": "uv.toml",
        "UV_CACHE_DIR": "cache",
        "TMPDIR": temporary,
        "TMP": temporary,
    }.items():
        monkeypatch.setenv(name, str(tmp_path / path))
    write_wheel(tmp_path / "index", {f"media-1.0.data/data/{DLL}": codec_dll()}, "media", tag=ANY_PYTHON)
    yield type(dllscope)(dllscope.path, tmp_path)
    assert not list(temporary.glob("dllscope*"))


@pytest.fixture
def write_codec(sample_env):
    return partial(write_wheel, files=codec_files(sample_env, source=SOURCE))


def mapped(environment):
    return [image["path"] for image in environment["loads"][0]["images"]]


def test_resolve_fetches_a_requirement_that_is_for_windows_alone(run, write_codec, tmp_path):
    wheel = write_codec(
        tmp_path / "dist", requires=[ON_WINDOWS, 'absent ; sys_platform == "linux"', 'absent ; extra == "x"']
    )
    assert ("error", "missing-dll") in open_findings(run.environment("check", wheel, status=1))
    environment = run.environment("check", wheel, "--resolve")
    assert (open_findings(environment), DLL in mapped(environment)) == ([], True)
    assert [(each["name"], "supporting" in each) for each in environment["distributions"]] == [
        ("codec", False),
        ("media", True),
    ]


def test_a_requirement_may_require_the_unreleased_wheel_in_turn(run, write_codec, tmp_path):
    write_wheel(tmp_path / "index", {"plugin.py": ""}, "plugin", tag=ANY_PYTHON, requires=["codec", "media"])
    assert DLL in mapped(run.environment("check", write_codec(tmp_path / "dist", requires=["plugin>=1"]), "--resolve"))


def test_each_wheel_gets_the_requirements_of_its_own_target(run, tmp_path):
    for version, tag in ("1", "cp312-cp312-win_amd64"), ("2", "cp313-cp313-win_arm64"):
        write_wheel(tmp_path / "index", {"base.py": ""}, "base", version, tag)
        write_wheel(tmp_path / "dist", {"codec.py": "import base"}, tag=tag, requires=["base"])
    environments = run.json("check", "dist", "--resolve")["environments"]
    found = {each["target"]["machine"]: each["distributions"][0]["version"] for each in environments}
    assert found == {"x64": "1", "arm64": "2"}


def lock_of(folder):
    text = 'lock-version = "1.0"\ncreated-by = "test"\n'
    for wheel in sorted(folder.iterdir()):
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        text += f'[[packages]]\nname = "{wheel.name.split("-")[0]}"\nversion = "1.0"\n'
        text += f'wheels = [{{ path = "index/{wheel.name}", hashes = {{ sha256 = "{digest}" }} }}]\n'
    return text


@pytest.mark.parametrize("name", ["requirements.txt", "pyproject.toml", "pylock.toml"])
def test_a_file_of_requirements_is_analysed_as_a_venv(run, write_codec, tmp_path, name):
    write_codec(tmp_path / "index", requires=[ON_WINDOWS])
    texts = {"requirements.txt": "codec\n", "pyproject.toml": PROJECT + 'version = "1"\ndependencies = ["codec"]\n'}
    (tmp_path / name).write_text(texts.get(name) or lock_of(tmp_path / "index"))
    environment = run.environment("check", "--requirements", name, "--python", "3.12", "--import", "codec")
    assert (environment["name"], environment["site_folders"], open_findings(environment)) == (
        name,
        ["Lib/site-packages"],
        [],
    )
    assert sorted(mapped(environment)) == ["Lib/site-packages/codec/_reader.cp312-win_amd64.pyd", DLL]


def test_what_the_file_installs_is_judged(run, write_codec, tmp_path):
    write_codec(tmp_path / "index")
    (tmp_path / "requirements.txt").write_text("codec\n")
    assert ("error", "missing-dll") in open_findings(
        run.environment("check", "--requirements", "requirements.txt", status=1)
    )


def test_beside_a_path_the_file_only_supports(run, write_codec, tmp_path):
    (tmp_path / "pins.txt").write_text("media==1.0\n")
    environment = run.environment("check", write_codec(tmp_path / "dist"), "--requirements", "pins.txt")
    assert (DLL in mapped(environment), environment["distributions"][1]["supporting"]) == (True, True)


@pytest.mark.parametrize("line", ["./app", "-e ./app"])
def test_nothing_is_built(run, tmp_path, line):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/pyproject.toml").write_text(PROJECT + 'dynamic = ["version"]\n')
    (tmp_path / "app/backend.py").write_text("open('ran', 'w').close()\n")
    (tmp_path / "requirements.txt").write_text(line)
    assert "uv could not fetch" in run("scan", "--requirements", "requirements.txt", status=2).stderr
    assert not list(tmp_path.rglob("ran"))


@pytest.mark.parametrize("requirement", ["media @ file:///nowhere/media-1.0-py3-none-any.whl", "--no-binary=media"])
def test_a_wheel_cannot_give_uv_an_address_or_an_option(run, tmp_path, requirement):
    environment = run.environment(
        "scan", write_wheel(tmp_path / "dist", {"a.py": ""}, requires=[requirement]), "--resolve"
    )
    assert [note.split(",")[0] for note in environment["notes"]] == [f"Did not fetch {requirement}"]


def test_a_free_threaded_wheel_gets_a_note(run, tmp_path):
    wheel = write_wheel(tmp_path / "dist", {"a.py": ""}, tag="cp313-cp313t-win_amd64", requires=["media"])
    assert "No requirement was fetched" in run.environment("scan", wheel, "--resolve")["notes"][0]


def test_failures_are_explained(run, write_codec, tmp_path):
    wheel = write_codec(tmp_path / "dist", requires=["media>=2"])
    message = run("check", wheel, "--resolve", status=2).stderr
    assert "Python 3.12 on x64" in message
    assert "media>=2" in message
    assert "dllscope[uv]" in run("check", wheel, "--resolve", status=2, env={"PATH": path_without_uv()}).stderr
    assert "lost.txt: no such file" in run("scan", "--requirements", "lost.txt", status=2).stderr


def path_without_uv():
    folders = os.environ["PATH"].split(os.pathsep)
    return os.pathsep.join(f for f in folders if not any(os.path.exists(f"{f}/uv{end}") for end in ("", ".exe")))
