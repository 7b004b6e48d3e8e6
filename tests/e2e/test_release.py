"""Several wheels as one release: their table, their pairing with an earlier one, and their place in CI."""

import json
import zipfile

import pytest
from codec_wheels import SOUND, TAG, codec_files, open_findings, reader_for, write_wheel

NEWER = "cp313-cp313-win_amd64"
FREE_THREADED = "cp313-cp313t-win_amd64"
PYPY = "pp311-pypy311_pp73-win_amd64"


@pytest.fixture
def release(sample_env, tmp_path):
    def write(version, *tags):
        for tag in tags:
            write_wheel(tmp_path / version, codec_files(sample_env, tag), version=version, tag=tag)
        return tmp_path / version

    return write


@pytest.mark.parametrize("form", ["text", "markdown", "github"])
def test_a_finding_stands_once_with_its_wheels(dllscope, release, form):
    text = " ".join(dllscope("check", release("1", TAG, NEWER), "--format", form, status=1).stdout.split())
    assert text.count("imports codec.dll") == 1
    assert "(in all 2 wheels)" in text


def test_the_table_gives_each_wheel_its_verdict(dllscope, release, tmp_path):
    dist = release("1", TAG)
    write_wheel(dist, {"codec/__init__.py": "import codec._reader\n"}, version="1", tag=NEWER)
    text = " ".join(dllscope("check", dist, *SOUND, status=1).stdout.split())
    assert f"codec-1-{TAG}.whl passed" in text
    assert f"codec-1-{NEWER}.whl failed" in text
    assert f"(in {NEWER})" in text


def test_the_binaries_of_a_pypy_wheel_are_checked(dllscope, release):
    dist = release("1", PYPY)
    assert open_findings(dllscope.environment("check", dist, status=1)) == [("error", "missing-dll")]
    sound = dllscope.environment("check", dist, *SOUND)
    assert (sound["findings"], sound["coverage"]["imports"]) == ([], [])


@pytest.mark.parametrize(
    ("keys", "standings"),
    [
        ('tag = "cp313"', ["open", "waived"]),
        ('tag = "*-win_amd64"\ndll = "CODEC"', ["waived", "waived"]),
        ('dll = "other.dll"', ["open", "open"]),
    ],
)
def test_a_waiver_names_a_tag_or_a_dll(dllscope, release, tmp_path, keys, standings):
    (tmp_path / "dllscope.toml").write_text(f'[[waivers]]\nrule = "missing-dll"\nreason = "Known."\n{keys}\n')
    report = dllscope.json("check", release("1", TAG, NEWER), cwd=tmp_path, status=None)
    found = [each for environment in report["environments"] for each in environment["findings"]]
    assert [each["standing"] for each in found if each["rule"] == "missing-dll"] == standings


@pytest.mark.parametrize(
    "budgets",
    [
        '[budgets]\ndownload-size = 1\n[[budgets.wheels]]\ntag = "cp312"\ndownload-size = "1GB"\n',
        '[[budgets.wheels]]\ntag = "cp313"\ninstalled-size = 1\n',
        '[[budgets.imports]]\nimport = "codec"\ntag = "cp313"\nfiles = 0\n',
    ],
)
def test_a_budget_names_a_tag(dllscope, release, tmp_path, budgets):
    (tmp_path / "dllscope.toml").write_text(budgets)
    report = dllscope.json("check", release("1", TAG, NEWER), *SOUND, cwd=tmp_path, status=1)
    assert [open_findings(each) for each in report["environments"]] == [[], [("error", "over-budget")]]


def test_wheels_are_paired_by_python_and_abi(dllscope, release):
    tags = TAG, NEWER, FREE_THREADED, PYPY
    report = dllscope.json("diff", release("1", *tags), release("2", *tags))
    pairs = {(each["old_name"], each["new_name"]) for each in report["comparisons"]}
    assert pairs == {(f"codec-1-{tag}.whl", f"codec-2-{tag}.whl") for tag in tags}
    assert report["gate"]["warnings"] == 0


def test_a_lost_wheel_is_a_finding_unless_another_serves_its_users(dllscope, release, tmp_path):
    old = release("1", TAG, NEWER)
    (comparison,) = dllscope.json("diff", old, release("2", TAG))["comparisons"]
    assert [(each["rule"], each["path"]) for each in comparison["new_findings"]] == [
        ("lost-wheel", f"codec-1-{NEWER}.whl")
    ]
    dllscope("check", old, "-o", tmp_path / "last.json", status=1)
    checked = dllscope.environment("check", tmp_path / "2", "--baseline", tmp_path / "last.json")
    assert open_findings(checked) == [("warning", "lost-wheel")]
    pure = write_wheel(tmp_path, {"codec/__init__.py": ""}, version="3", tag="py3-none-win_amd64")
    (comparison,) = dllscope.json("diff", old, pure)["comparisons"]
    assert open_findings(comparison, "new_findings") == [("warning", "lost-binary")]


def test_nothing_is_fixed_or_lost_in_a_wheel_that_cannot_be_read(dllscope, release):
    (cut,) = release("2", TAG).iterdir()
    cut.write_bytes(cut.read_bytes()[:500])
    (comparison,) = dllscope.json("diff", release("1", TAG), cut, status=3)["comparisons"]
    assert [comparison[key] for key in ("fixed_findings", "new_findings", "files", "loads", "outside_dlls")] == [[]] * 5


@pytest.mark.parametrize(("kernels", "status"), [(["cuda118", "cuda124"], 1), (["cuda124"], 0)])
def test_a_baseline_excuses_one_file_with_each_finding(dllscope, sample_env, tmp_path, kernels, status):
    def wheel(names):
        source = "".join(f"from .{name} import _reader\n" for name in names)
        name, data = reader_for(sample_env)
        return write_wheel(tmp_path, {"codec/__init__.py": source} | {f"codec/{each}/{name}": data for each in names})

    dllscope("check", wheel(["cuda118"]), "-o", tmp_path / "last.json", status=1)
    dllscope("check", wheel(kernels), "--baseline", tmp_path / "last.json", status=status)


def test_a_report_with_a_finding_for_each_runtime_and_file_excuses_the_joined_one(dllscope, sample_env, tmp_path):
    name, data = reader_for(sample_env)
    data = data.replace(b"python312.dll", b"msvcp140.dll\0")
    files = {"codec/__init__.py": "from . import _reader\n", f"codec/{name}": data, "codec/idle.dll": data + b"\0"}
    wheel = write_wheel(tmp_path, files)
    report = dllscope.json("check", wheel, *SOUND)
    (environment,) = report["environments"]
    (joined,) = (each for each in environment["findings"] if each["rule"] == "needs-redistributable")
    (idle,) = joined["other_paths"]
    joined["other_paths"] = []
    environment["findings"] += [joined | {"subject": "vcomp140.dll"}, joined | {"path": idle, "severity": "note"}]
    (tmp_path / "old.json").write_text(json.dumps(report))
    (comparison,) = dllscope.json("diff", tmp_path / "old.json", wheel, *SOUND)["comparisons"]
    assert (comparison["new_findings"], comparison["fixed_findings"]) == ([], [])


def test_the_first_run_creates_the_baseline_and_says_why_it_fails(dllscope, release, tmp_path):
    dist = release("1", TAG)
    (tmp_path / "dllscope.toml").write_text('baseline = "last.json"\n')
    assert "-o json:last.json" in dllscope("check", dist, cwd=tmp_path, status=2).stderr
    assert "imports codec.dll" in dllscope("check", dist, "-o", "last.json", cwd=tmp_path, status=1).stderr
    dllscope("check", dist, cwd=tmp_path)


def test_a_report_that_powershell_has_saved_is_a_baseline(dllscope, sample_env, tmp_path):
    name, data = reader_for(sample_env)
    wheel = write_wheel(tmp_path, {"codec/__init__.py": "from .łąka import _reader\n", f"codec/łąka/{name}": data})
    printed = dllscope("check", wheel, "--format", "json", status=1).stdout
    (tmp_path / "last.json").write_text(printed.encode().decode("cp850"), encoding="utf-16")
    dllscope("check", wheel, "--baseline", tmp_path / "last.json")


@pytest.mark.parametrize(("checked_in", "line"), [("\nfrom . import _reader\n", ",line=2"), ("# older\n", "")])
def test_annotations_point_to_the_source(dllscope, sample_env, tmp_path, checked_in, line):
    wheel = write_wheel(tmp_path / "dist", codec_files(sample_env, source="\r\nfrom . import _reader\r\n"))
    (tmp_path / ".git").mkdir()
    for folder in "build", "src":
        (tmp_path / folder / "codec").mkdir(parents=True)
        (tmp_path / folder / "codec/__init__.py").write_text(checked_in)
    text = dllscope("check", wheel, "--format", "github", cwd=wheel.parent, status=1).stdout
    assert text.startswith(f"::error file=src/codec/__init__.py{line},title=")
    sarif = json.loads(dllscope("check", wheel, "--format", "sarif", cwd=tmp_path, status=1).stdout)
    place = sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], "region" in place) == ("src/codec/__init__.py", bool(line))


@pytest.mark.parametrize("command", ["check", "scan", "check --format markdown", "check --format github", "size"])
def test_no_line_is_a_command_for_ci(dllscope, sample_env, tmp_path, command):
    attack = " ".join(["::warning::x ##[error]y ##vso[task.complete]"] * 4)
    wheel = write_wheel(tmp_path, codec_files(sample_env, source=f"raise OSError('{attack}')\n"), name="::stop::")
    text = dllscope(*command.split(), wheel, status=None).stdout
    assert "stop" in text
    assert "##[" not in text
    assert "##vso[" not in text
    assert not [line for line in text.splitlines() if line.lstrip().startswith(("::warning::", "::stop"))]


def test_a_report_never_replaces_an_input(dllscope, release, env_copy, tmp_path):
    (wheel,) = release("1", TAG).iterdir()
    dllscope("check", "1/*.whl", "-o", wheel, cwd=tmp_path, status=2)
    assert zipfile.is_zipfile(wheel)
    for name, arguments in {"dllscope.toml": [wheel], "env/Lib/site-packages/ember/data.json": ["e?v"]}.items():
        (tmp_path / name).write_text("")
        assert "never changes" in dllscope("check", *arguments, "-o", name, cwd=tmp_path, status=2).stderr
    for _ in range(2):
        dllscope("scan", env_copy, "-o", env_copy / "report.json")


def test_each_rule_shows_a_bad_and_a_good_example(dllscope):
    assert [
        rule["id"] for rule in dllscope.json("rules")["rules"] if not rule["bad"] or rule["bad"] == rule["good"]
    ] == []
    assert "Good\n  codec/__init__.py" in dllscope("rules", "import-fails").stdout
