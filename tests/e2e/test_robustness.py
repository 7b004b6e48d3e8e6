"""Input that is damaged or oddly named, and output that cannot be written."""

import csv
import io
import json
import os
import shutil
import signal
import subprocess

import pytest

SITE = "Lib/site-packages"
posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no such names or devices")


def cut_points(size):
    """Dense in the headers and the tail, where the tables lie."""
    return sorted({*range(0, 1024, 64), *range(0, size, size // 12), *range(size - 2048, size, 128)})


def test_a_dll_that_is_cut_anywhere_is_reported(dllscope, sample_env, tmp_path):
    whole = (sample_env / SITE / "ember/lib/fastmath.dll").read_bytes()
    points = cut_points(len(whole))
    for size in points:
        (tmp_path / f"{size}.dll").write_bytes(whole[:size])
    diagnostics = dllscope.environment("scan", tmp_path, status=3)["diagnostics"]
    assert {diagnostic["path"] for diagnostic in diagnostics} == {f"{size}.dll" for size in points}


def test_a_wheel_that_is_cut_anywhere_is_reported(dllscope, sample_wheels, tmp_path):
    whole = sample_wheels["ember"].read_bytes()
    wheel = tmp_path / sample_wheels["ember"].name
    for size in cut_points(len(whole)):
        wheel.write_bytes(whole[:size])
        assert wheel.name in dllscope("check", wheel, status=3).stdout


@pytest.fixture
def oddly_named(env_copy):
    """The preload loop maps a copy of one DLL under each name."""
    folder = os.fsencode(env_copy / SITE / "ember/lib")
    with open(folder + b"/ember_testing.dll", "rb") as original:
        contents = original.read()
    for name in ("数据 a".encode(), b"\xff\xfe", b"\x1b[2J", b"x\n::error::y", b'a|b"c', b"=1+1"):
        with open(folder + b"/" + name + b".dll", "wb") as copy:
            copy.write(contents)
    return env_copy


@posix_only
@pytest.mark.parametrize(
    "command",
    [
        "scan",
        "scan -f markdown",
        "scan -f dot",
        "tree",
        "size --by file",
        "size --by file -f csv",
        "duplicates",
        "lazy",
        "lazy --keep-list",
        "check",
        "check -f markdown",
        "check -f github",
    ],
)
def test_names_stay_text(dllscope, oddly_named, command):
    text = dllscope(*command.split(), oddly_named, "--import", "ember", "-v", status=None).stdout
    assert "数据" in text
    assert "\x1b" not in text
    assert "\n::error::y" not in text
    if command.endswith("csv"):
        assert not any(cell.startswith("=") for row in csv.reader(io.StringIO(text)) for cell in row)


@posix_only
@pytest.mark.parametrize("output_format", ["json", "sarif"])
def test_names_leave_json_valid(dllscope, oddly_named, output_format):
    document = json.loads(dllscope("check", oddly_named, "-f", output_format, status=1).stdout)
    assert "数据 a.dll" in json.dumps(document, ensure_ascii=False)


@pytest.mark.parametrize(
    ("option", "text"),
    [("--config", "a = " + "[" * 100_000), ("--baseline", "[" * 100_000 + "]" * 100_000)],
    ids=["toml", "json"],
)
def test_deep_nesting_is_refused(dllscope, sample_env, tmp_path, option, text):
    (tmp_path / "deep").write_text(text)
    assert "deep" in dllscope("check", sample_env, option, tmp_path / "deep", status=2).stderr


@posix_only
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no device is always full")
def test_a_full_disk_is_an_error(dllscope, sample_env):
    with open("/dev/full", "w") as full:
        result = subprocess.run([dllscope.path, "scan", sample_env], stdout=full, stderr=subprocess.PIPE, check=False)
    assert result.returncode == 2
    assert b"cannot write standard output" in result.stderr


@posix_only
def test_a_closed_pipe_keeps_the_status_and_says_nothing(dllscope, sample_env):
    reader, writer = os.pipe()
    os.close(reader)
    command = [dllscope.path, "check", sample_env, "--no-config"]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, b"")


def test_a_failed_run_leaves_the_earlier_report(dllscope, sample_env, tmp_path):
    report = tmp_path / "report.json"
    report.write_text("earlier")
    dllscope("scan", sample_env, "--import", "absent", "-o", report, status=2)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


@posix_only
def test_a_write_that_fails_halfway_leaves_the_earlier_report(dllscope, sample_env, tmp_path):
    report = tmp_path / "report.json"
    report.write_text("earlier")
    command = ["sh", "-c", 'ulimit -f 1 && exec "$@"', "sh", dllscope.path, "scan", sample_env, "-o", report]
    assert subprocess.run(command, capture_output=True, check=False).returncode == 2
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


@posix_only
@pytest.mark.usefixtures("interruptible")
def test_ctrl_c_ends_it_without_a_word(dllscope, sample_env):
    """The page is larger than a pipe, so the program is still writing when the signal comes."""
    command = [dllscope.path, "scan", sample_env, "--format", "html"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0) as program:
        program.stdout.read(1)
        program.send_signal(signal.SIGINT)
        assert (program.wait(timeout=60), program.stderr.read()) == (-signal.SIGINT, b"")


def test_any_of_a_crowd_of_namesakes_may_load(dllscope, env_copy):
    """Only the first importer, which nothing reaches here, lists every copy of the name."""
    (original,) = env_copy.rglob("gpu_jit.dll")
    (importer,) = env_copy.rglob("gpu_blas.dll")
    shutil.copy(importer, env_copy / "a_first_importer.dll")
    for number in range(40):
        (env_copy / f"copy{number}").mkdir()
        shutil.copy(original, env_copy / f"copy{number}")
    copies = dllscope.environment("why", "gpu_jit.dll", env_copy, "--import", "ember_gpu")["why"]["not_loaded"]
    assert [copy["reach"] for copy in copies] == ["first-use"] * 41
    assert all(copy["references"] for copy in copies)
