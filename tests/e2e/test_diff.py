"""`diff` of two inputs or saved reports."""

import shutil

import pytest

LIBRARIES = "Lib/site-packages/ember/lib"


@pytest.fixture
def repaired(env_copy):
    """The sample environment without its broken package, and without a DLL that only the preload loop loads."""
    for folder in (env_copy / "Lib/site-packages").glob("ember_video*"):
        shutil.rmtree(folder)
    (env_copy / LIBRARIES / "ember_testing.dll").unlink()
    return env_copy


def comparison(dllscope, *arguments, **options):
    (only,) = dllscope.json("diff", *arguments, **options)["comparisons"]
    return only


def rules(findings):
    return {finding["rule"] for finding in findings}


def test_nothing_differs_from_itself(dllscope, sample_env):
    same = comparison(dllscope, sample_env, sample_env)
    for part in ("runtimes", "outside_dlls", "new_findings", "fixed_findings", "files"):
        assert same[part] == []
    assert all(load["old_size"] == load["new_size"] for load in same["loads"])


def test_what_was_lost_and_fixed(dllscope, sample_env, repaired):
    changes = comparison(dllscope, sample_env, repaired)
    assert "missing-dll" in rules(changes["fixed_findings"])
    assert [(dll["name"], dll["gained"]) for dll in changes["outside_dlls"]] == [("codec.dll", False)]

    path = f"{LIBRARIES}/ember_testing.dll"
    size = (sample_env / path).stat().st_size
    (load,) = (load for load in changes["loads"] if load["statement"] == "import ember")
    assert load["old_size"] - load["new_size"] == size
    assert load["images"] == [{"path": path, "old_size": size, "new_size": None}]


def test_a_new_error_fails(dllscope, sample_env, repaired):
    assert "missing-dll" in rules(comparison(dllscope, repaired, sample_env, status=1)["new_findings"])
    dllscope("diff", repaired, sample_env, "--ignore", "missing-dll")
    dllscope("diff", repaired, sample_env, "--ignore", "missing-dll", "--max-growth", "0%", status=1)
    for form in ("text", "markdown"):
        text = dllscope("diff", repaired, sample_env, "--format", form, status=1).stdout
        assert text.index("DLLs from outside") < text.index("missing-dll") < text.index("Files")


def test_a_changed_binary_shows_its_sections(dllscope, sample_env, env_copy):
    shutil.copy(env_copy / LIBRARIES / "ember_cpu.dll", env_copy / LIBRARIES / "ember_testing.dll")
    (file,) = comparison(dllscope, sample_env, env_copy)["files"]
    growth = sum((part["new_size"] or 0) - (part["old_size"] or 0) for part in file["sections"])
    assert growth == file["new_size"] - file["old_size"] != 0


def test_a_saved_report_compares_like_its_input(dllscope, sample_env, repaired, tmp_path):
    dllscope("check", sample_env, "--libraries", "-o", tmp_path / "old.json", status=1)
    assert comparison(dllscope, tmp_path / "old.json", repaired) == comparison(dllscope, sample_env, repaired)


def test_a_rule_that_one_side_skipped_has_no_new_findings(dllscope, repaired, tmp_path):
    dllscope("scan", repaired, "-o", tmp_path / "old.json")
    assert "record-mismatch" in rules(dllscope.environment("check", repaired)["findings"])
    assert comparison(dllscope, tmp_path / "old.json", repaired)["new_findings"] == []
