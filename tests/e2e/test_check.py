"""`check`: the verdict, the configuration, waivers, budgets, baselines and the formats."""

import json
import re
import shutil
import zipfile

import pytest

READER = "Lib/site-packages/ember_video/_reader.cp312-win_amd64.pyd"
WAIVER = '[[waivers]]\nrule = "missing-dll"\npath = "ember_video/*"\nreason = "Users bring the codec."\n'


def findings(environment, rule):
    return [found for found in environment["findings"] if found["rule"] == rule]


@pytest.fixture
def configured(dllscope, sample_env, tmp_path):
    """Checks the sample environment with this dllscope.toml."""

    def run(text, *arguments, status=0):
        (tmp_path / "dllscope.toml").write_text(text, encoding="utf-8")
        if status == 2:
            return dllscope("check", sample_env, *arguments, status=2, cwd=tmp_path).stderr
        return dllscope.environment("check", sample_env, *arguments, status=status, cwd=tmp_path)

    return run


def test_the_verdict_leads_and_the_finding_is_explained(dllscope, sample_env):
    text = dllscope("check", sample_env, status=1).stdout
    assert text.startswith("Failed: 1 error")
    for part in ("codec.dll", "import ember_video > ember_video/__init__.py:3", "WinError 126", "Ship the DLL"):
        assert part in " ".join(text.split())


def test_a_sound_wheel_passes_among_sdists_and_linux_wheels(dllscope, sample_wheels, tmp_path):
    shutil.copy(sample_wheels["ember"], tmp_path)
    shutil.copy(sample_wheels["ember"], tmp_path / "ember-1.0-cp312-cp312-manylinux_2_28_x86_64.whl")
    (tmp_path / "ember-1.0.tar.gz").write_bytes(b"\x1f\x8b")
    assert dllscope("check", tmp_path / "*").stdout.startswith("Passed")


def test_scan_names_the_rules_that_it_leaves_to_check(dllscope, sample_env):
    assert "record-mismatch" in dllscope.environment("scan", sample_env)["skipped_rules"]
    assert dllscope.environment("check", sample_env, status=1)["skipped_rules"] == []


def test_a_file_that_was_changed_after_packing_is_a_mismatch(dllscope, env_copy):
    assert not findings(dllscope.environment("check", env_copy, status=1), "record-mismatch")
    with (env_copy / READER).open("ab") as file:
        file.write(b"signature")
    (finding,) = findings(dllscope.environment("check", env_copy, status=1), "record-mismatch")
    assert finding["path"] == READER


def test_incomplete_wins_over_failed(dllscope, env_copy):
    library = env_copy / "Lib/site-packages/ember/lib/ember_testing.dll"
    library.write_bytes(library.read_bytes()[:600])
    assert dllscope("check", env_copy, status=3).stdout.startswith("Incomplete")


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ('ignore = ["missing-dll"]', ["--ignore", "missing-dll"]),
        ('select = ["long-path"]', ["--select", "long-path,upload-limit"]),
        ('severity.missing-dll = "warning"', ["--severity", "missing-dll=warning"]),
        ('fail-on = "never"', ["--fail-on", "never"]),
        ('assume-dlls = ["codec.dll"]', ["--assume-dll", "codec*"]),
    ],
)
def test_each_setting_has_a_flag(configured, text, flags):
    configured(text)
    configured(text, "--no-config", status=1)
    configured("", *flags)


def test_flags_win(configured):
    configured('ignore = ["missing-dll"]', "--select", "missing-dll", status=1)
    configured('fail-on = "never"', "--fail-on", "error", status=1)
    configured('severity.missing-dll = "warning"', "--fail-on", "warning", status=1)
    configured("budgets.installed-size = 1\n" + WAIVER, "--max-installed-size", "1GB")


def test_the_search_goes_upwards_past_an_unrelated_pyproject(dllscope, sample_env, tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.dllscope]\nfail-on = "never"\n')
    inner = tmp_path / "a" / "b"
    inner.mkdir(parents=True)
    (inner / "pyproject.toml").write_text('[project]\nname = "b"\n')
    assert dllscope.json("check", sample_env, cwd=inner)["gate"]["configuration"] == "../../pyproject.toml"
    assert "no [tool.dllscope]" in dllscope("check", sample_env, "--config", inner / "pyproject.toml", status=2).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\nfailon = "error"', "dllscope.toml:2: 'failon' is no setting here. Did you mean 'fail-on'?"),
        (
            'ignore = [\n"long-path",\n"mising-dll"]',
            "dllscope.toml:3: 'mising-dll' is no rule. Did you mean 'missing-dll'?",
        ),
        ('[severity]\nlongpath = "note"', ":2: 'longpath' is no rule"),
        ('[budgets]\ndownload-size = "big"', ":2: 'big' is no size"),
        ('[[waivers]]\nrule = "long-path"', ":1: a waiver needs"),
        ("ignore = 3", ":1: 'ignore' takes text"),
        ("ignore = [", "dllscope.toml:1:"),
        ("[!]", "dllscope.toml:1:"),
        ("\u00e9 = 1", "'\u00e9' is no setting here"),
        pytest.param("a." * 100_000 + "a = 1", "dots at most", id="deep keys"),
    ],
)
def test_a_wrong_setting_is_named_with_its_line(configured, text, message):
    assert message in configured(text, status=2)


def test_a_waiver_keeps_the_finding_and_passes_the_gate(configured):
    environment = configured(WAIVER)
    (finding,) = findings(environment, "missing-dll")
    assert (finding["standing"], finding["waiver_reason"]) == ("waived", "Users bring the codec.")
    assert not findings(environment, "unused-setting")


def test_settings_that_match_nothing_are_reported(configured):
    budgets = '[budgets]\ndownload-size = "1GB"\n[[budgets.imports]]\nimport = "embr"\nfiles = 1\n'
    environment = configured(WAIVER.replace("ember_video", "video") + budgets, status=1)
    messages = " ".join(found["message"] for found in findings(environment, "unused-setting"))
    assert re.findall(r"dllscope.toml:(\d+)", messages) == ["6", "7", "1"]


def test_a_budget_may_be_met_but_not_exceeded(dllscope, sample_wheels):
    wheel = sample_wheels["ember"]
    environment = dllscope.environment("check", wheel)
    (load,) = environment["loads"]
    for flag, actual in {
        "--max-download-size": wheel.stat().st_size,
        "--max-installed-size": environment["size"],
        "--max-import-size": load["size"],
        "--max-import-files": len(load["images"]),
    }.items():
        dllscope("check", wheel, flag, actual)
        assert len(findings(dllscope.environment("check", wheel, flag, actual - 1, status=1), "over-budget")) == 1


def test_one_import_can_be_forbidden_a_dll(configured):
    budget = WAIVER + '[[budgets.imports]]\nimport = "{}"\nmust-not-load = "gpu_blas"\n'
    configured(budget.format("ember"))
    (finding,) = findings(configured(budget.format("ember_gpu"), status=1), "forbidden-load")
    assert finding["chain"][0] == "import ember_gpu"
    assert finding["chain"][-1] == finding["path"] == "Library/bin/gpu_blas.dll"


def test_the_example_in_the_manual_works(dllscope, project, sample_wheels, tmp_path):
    manual = (project / "docs/configuration.md").read_text(encoding="utf-8")
    (tmp_path / "pyproject.toml").write_text(manual.split("```toml\n")[1].split("```")[0])
    gate = dllscope.json("check", sample_wheels["ember"], sample_wheels["ember_video"], cwd=tmp_path, status=None)[
        "gate"
    ]
    assert (gate["waived"], gate["fail_on"]) == (1, "warning")


def test_only_new_findings_fail_against_a_baseline(dllscope, sample_env, sample_wheels, tmp_path):
    dllscope("check", sample_env, "-o", tmp_path / "all.json", status=1)
    dllscope("check", sample_wheels["ember"], "-o", tmp_path / "sound.json")
    broken = sample_wheels["ember_video"]
    environment = dllscope.environment("check", broken, "--baseline", tmp_path / "all.json")
    assert findings(environment, "missing-dll")[0]["standing"] == "baseline"
    dllscope("check", broken, "--baseline", tmp_path / "sound.json", status=1)


def test_growth_is_limited_in_bytes_or_percent(dllscope, env_copy, tmp_path):
    baseline = tmp_path / "last.json"
    dllscope("check", env_copy, "-o", baseline, status=1)
    size = json.loads(baseline.read_text())["environments"][0]["size"]
    (env_copy / "padding").write_bytes(bytes(size // 10))
    for limit, status in {"11%": 0, "9%": 1, size // 10: 0, size // 10 - 1: 1}.items():
        dllscope("check", env_copy, "--baseline", baseline, "--max-growth", limit, status=status)


def test_dependencies_are_no_part_of_a_size_that_is_compared(dllscope, sample_wheels, tmp_path):
    wheel, dependency = sample_wheels["ember_gpu"], sample_wheels["gpu_runtime"]
    alone = dllscope.environment("check", wheel, status=None)
    reports = ("-o", tmp_path / "last.json", "-o", "markdown:-")
    markdown = dllscope("check", wheel, "--with", dependency, *reports, status=None).stdout
    assert f"{alone['files']} files" in markdown
    (comparison,) = dllscope.json("diff", tmp_path / "last.json", wheel, status=None)["comparisons"]
    assert comparison["installed"] == {"old_size": alone["size"], "new_size": alone["size"]}


def test_markdown_does_not_vouch_for_an_import_whose_requirements_are_absent(dllscope, sample_wheels):
    assert "were not scanned" in dllscope("scan", sample_wheels["ember_gpu"], "--format", "markdown").stdout


def test_a_baseline_may_hold_brackets_but_not_nest_without_end(dllscope, sample_env, tmp_path):
    baseline = tmp_path / "last.json"
    baseline.write_text(json.dumps(dllscope.json("check", sample_env, status=1) | {"notes": ['"' + "[" * 100]}))
    dllscope("check", sample_env, "--baseline", baseline)
    baseline.write_text("[" * 100_000)
    assert "64 levels" in dllscope("check", sample_env, "--baseline", baseline, status=2).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(dllscope, sample_env, tmp_path, encoding):
    report = dllscope("check", sample_env, "--format", "json", status=1).stdout
    for flag, text in {"--config": WAIVER, "--baseline": report}.items():
        (tmp_path / "saved").write_text(text, encoding=encoding, newline="\r\n")
        dllscope("check", sample_env, flag, tmp_path / "saved")


@pytest.mark.parametrize(
    "text", ["", "[]", '{"schema": 2, "environments": [{}]}', '{"schema": 1, "environments": [7]}']
)
def test_a_baseline_that_is_no_report_is_refused(dllscope, sample_env, tmp_path, text):
    (tmp_path / "last.json").write_text(text)
    assert (
        "last.json is no JSON report"
        in dllscope("check", sample_env, "--baseline", tmp_path / "last.json", status=2).stderr
    )


def test_wheels_of_one_release_should_agree(dllscope, sample_wheels, tmp_path):
    def rebuild(tag, left_out=None):
        wheel = tmp_path / sample_wheels["ember"].name.replace("cp312", tag)
        with zipfile.ZipFile(sample_wheels["ember"]) as source, zipfile.ZipFile(wheel, "w") as copy:
            for name in source.namelist():
                if name != left_out:
                    copy.writestr(name.replace("cp312", tag), source.read(name))
        return wheel.name

    def disagreeing():
        report = dllscope.json("check", tmp_path, status=None)
        return [found for each in report["environments"] for found in findings(each, "wheels-disagree")]

    rebuild("cp312")
    rebuild("cp313")
    assert not disagreeing()
    odd = rebuild("cp311", left_out="ember/lib/ember_testing.dll")
    (finding,) = disagreeing()
    assert finding["path"] == odd
    assert "lacks ember_testing.dll" in finding["message"]


def test_one_run_writes_every_format(dllscope, sample_env, tmp_path):
    outputs = [part for name in ("r.sarif", "r.md", "r.json") for part in ("-o", tmp_path / name)]
    lines = dllscope("check", sample_env, *outputs, "--format", "github", status=1).stdout.splitlines()
    assert lines[0].startswith(f"::error file={READER},title=missing-dll in ")
    assert (tmp_path / "r.md").read_text().startswith("## dllscope check. Failed: 1 error")

    (run,) = json.loads((tmp_path / "r.sarif").read_text())["runs"]
    (environment,) = json.loads((tmp_path / "r.json").read_text())["environments"]
    rules = run["tool"]["driver"]["rules"]
    assert [
        (
            rules[result["ruleIndex"]]["id"],
            result["level"],
            result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        )
        for result in run["results"]
    ] == [(found["rule"], found["severity"], found["path"]) for found in environment["findings"]]


def test_names_stay_text_in_every_format(dllscope, sample_wheels, tmp_path):
    wheel = shutil.copy(sample_wheels["ember"], tmp_path)
    with zipfile.ZipFile(wheel, "a") as archive:
        archive.writestr("ember/a,b%0A\n::error <b>|[x](y)\x1b" + "x" * 160, "")

    def report(form):
        return dllscope("check", wheel, "--select", "long-path", "--format", form).stdout

    (annotation,) = (line for line in report("github").splitlines() if line.startswith("::"))
    assert annotation.startswith("::warning file=Lib/site-packages/ember/a%2Cb%250A\\")
    assert annotation.split("::")[1].count(",") == 1
    assert r"&lt;b>\|\[x\](y)" in report("markdown")
    assert "\x1b" not in report("text")
    assert "a%2Cb%250A%0A%3A%3Aerror%20%3Cb%3E" in report("sarif")


def test_the_reference_page_is_what_the_rules_say(dllscope, project):
    """To renew it: dllscope rules -o docs/rules.md"""
    assert (project / "docs/rules.md").read_text(encoding="utf-8") == dllscope("rules", "--format", "markdown").stdout


def test_one_rule_is_explained(dllscope):
    assert "WinError 127" in dllscope("rules", "missing-symbol").stdout
    assert "Did you mean 'missing-symbol'?" in dllscope("rules", "missing-symbols", status=2).stderr
