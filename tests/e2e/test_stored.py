"""What users stored with an earlier release still opens. The files in `stored` are that release's, and never change."""

import json
from pathlib import Path

import pytest

RELEASES = sorted((Path(__file__).parent / "stored").iterdir())
pytestmark = pytest.mark.parametrize("stored", RELEASES, ids=lambda folder: folder.name)


def standings(environment):
    return {finding["rule"]: finding["standing"] for finding in environment["findings"]}


def fields(value, prefix=""):
    """The path and the type of every value in a document."""
    if isinstance(value, dict):
        return {field for key, part in value.items() for field in fields(part, f"{prefix}.{key}")}
    if isinstance(value, list):
        return {field for part in value for field in fields(part, f"{prefix}[]")}
    return {(prefix, type(value))}


def test_a_baseline_excuses_what_it_excused(dllscope, sample_env, stored):
    environment = dllscope.environment("check", sample_env, "--baseline", stored / "check.json", "--fail-on", "warning")
    assert standings(environment) == {"missing-dll": "baseline", "duplicate-binary": "baseline"}


def test_a_report_compares_with_what_it_was_made_of(dllscope, sample_env, stored):
    text = dllscope("diff", stored / "scan.json", sample_env, "--import", "ember_gpu", "--fail-on", "never").stdout
    assert "0 B installed 24.9 MiB 0 B import ember_gpu 22.5 MiB" in " ".join(text.split())


def test_a_configuration_means_what_it_meant(dllscope, sample_env, stored):
    environment = dllscope.environment("check", sample_env, "--config", stored / "dllscope.toml", status=1)
    assert [load["statement"] for load in environment["loads"]] == ["import ember", "import ember_video"]
    assert environment["target"]["windows"] == "10"
    assert standings(environment) == {
        "over-budget": "open",
        "unused-setting": "open",
        "duplicate-binary": "waived",
        "missing-dll": "baseline",
    }


def test_a_report_has_every_field_that_it_had(dllscope, sample_env, stored):
    for name, arguments in {"check": [], "scan": ["--import", "ember_gpu"]}.items():
        earlier = json.loads((stored / f"{name}.json").read_text(encoding="utf-8"))
        assert not fields(earlier) - fields(dllscope.json(name, sample_env, *arguments, status=None))
