"""`libraries`, and what `why` and `duplicates` say of libraries, on samples that were given some libraries' text."""

import csv
import json
import re
import shutil
import struct
import tomllib

import pytest
from test_schema import problems, validator  # noqa: F401

SITE = "Lib/site-packages"
CPU = f"{SITE}/ember/lib/ember_cpu.dll"
JIT = "Library/bin/gpu_jit.dll"
ZSTD = "Frame requires too much memory for decoding"
CRATE = r"C:\.cargo\registry\src\index\pyo3-0.30.1\src\lib.rs"


def zlib(version):
    return f" inflate {version} Copyright 1995-2024 Mark Adler "


def link_in(path, *texts):
    """Gives the binary one more section of read-only data, which holds the strings."""
    image = bytearray(path.read_bytes())
    (header,) = struct.unpack_from("<I", image, 0x3C)
    count, optional_size, mapped_size = struct.unpack_from("<H12xH58xI", image, header + 6)
    strings = "\0".join(["", *texts, ""]).encode().ljust(512, b"\0")
    section = (b".strings", len(strings), mapped_size, len(strings), len(image), 0x40000040)
    struct.pack_into("<8sIIII12xI", image, header + 24 + optional_size + 40 * count, *section)
    struct.pack_into("<H", image, header + 6, count + 1)
    struct.pack_into("<I", image, header + 80, mapped_size + 0x1000)
    path.write_bytes(image + strings)


def ship_sbom(environment, text):
    info = environment / SITE / "ember-2.1.0.dist-info"
    (info / "sboms").mkdir()
    (info / "sboms/ember.cdx.json").write_text(text, encoding="utf-8")
    with (info / "RECORD").open("a") as record:
        record.write(f"{info.name}/sboms/ember.cdx.json,,\n")


@pytest.fixture
def env(env_copy):
    link_in(env_copy / CPU, zlib("1.3.1"), ZSTD, CRATE)
    link_in(env_copy / JIT, zlib("1.2.11"))
    return env_copy


def test_each_copy_has_its_version_file_and_loads(dllscope, env):
    found = dllscope.environment("libraries", env, "--import", "ember")["libraries"]
    assert [(each["name"], each["version"], each["linkage"], len(each["loaded_by"])) for each in found] == [
        ("fastmath", None, "dll", 0),
        ("zlib", "1.2.11", "static", 0),
        ("zlib", "1.3.1", "static", 1),
        ("zstd", None, "static", 1),
        ("pyo3", "0.30.1", "static", 1),
    ]
    assert (found[2]["path"], found[2]["distribution"], found[-1]["ecosystem"]) == (CPU, "ember", "cargo")
    assert found[2]["loaded_by"] == [{"statement": "import ember", "certainty": "certain"}]


def test_text_gives_the_evidence_on_request(dllscope, env):
    text = dllscope("libraries", env, "--import", "ember").stdout
    assert re.search(r"zlib +1\.3\.1 +static +yes +ember/lib/ember_cpu\.dll\n", text)
    assert re.search(r"zlib +1\.2\.11 +static +no ", text)
    assert "1 Rust crate in ember/lib/ember_cpu.dll\n  pyo3 0.30.1" in text
    assert "inflate" not in text
    assert "inflate" in dllscope("libraries", env, "-v").stdout


def test_a_wheel_without_libraries_says_so(dllscope, sample_wheels):
    assert "No library that dllscope knows is in 5 binaries" in dllscope("libraries", sample_wheels["ember"]).stdout


def test_csv_has_a_row_for_each_copy(dllscope, env):
    rows = list(csv.DictReader(dllscope("libraries", env, "-i", "ember", "-f", "csv").stdout.splitlines()))
    assert [(row["version"], row["path"], row["loaded"]) for row in rows if row["name"] == "zlib"] == [
        ("1.2.11", JIT, ""),
        ("1.3.1", CPU, "certain"),
    ]
    assert rows[2]["evidence"] == 'holds "inflate 1.3.1 Copyright 1995"'


def test_scan_and_check_search_only_on_request(dllscope, env):
    for verb in "scan", "check":
        assert "libraries" not in dllscope.environment(verb, env, status=None)
        assert len(dllscope.environment(verb, env, "--libraries", status=None)["libraries"]) == 5


def test_a_deleted_file_holds_nothing(dllscope, env):
    found = dllscope.environment("libraries", env, "--without", "gpu_jit.dll")["libraries"]
    assert [each["version"] for each in found if each["name"] == "zlib"] == ["1.3.1"]


def test_the_sbom_ties_each_library_to_its_distribution(dllscope, env, tmp_path):
    dllscope("libraries", env, "-o", tmp_path / "env.cdx.json")
    sbom = json.loads((tmp_path / "env.cdx.json").read_text("utf-8"))
    components = {each["bom-ref"]: each for each in sbom["components"]}
    uses = {each["ref"]: each["dependsOn"] for each in sbom["dependencies"]}
    assert uses["pkg:pypi/gpu-runtime@12.4"] == ["pkg:github/madler/zlib@1.2.11"]
    assert {used for each in uses.values() for used in each} == components.keys()
    assert components["pkg:github/madler/zlib@1.3.1"]["cpe"] == "cpe:2.3:a:zlib:zlib:1.3.1:*:*:*:*:*:*:*"
    assert not {"cpe", "version"} & components["pkg:github/facebook/zstd"].keys()


def test_the_sbom_of_a_wheel_is_about_its_distribution(dllscope, sample_wheels):
    sbom = json.loads(dllscope("libraries", sample_wheels["ember_gpu"], "-f", "cyclonedx").stdout)
    assert sbom["metadata"]["component"]["purl"] == "pkg:pypi/ember-gpu@2.1.0"
    assert [each["name"] for each in sbom["components"]] == ["fastmath"]


def test_an_sbom_names_what_could_not_be_read(dllscope, env):
    (env / JIT).write_bytes((env / JIT).read_bytes()[:600])
    sbom = json.loads(dllscope("libraries", env, "-f", "cyclonedx", status=3).stdout)
    assert sbom["compositions"][0]["aggregate"] == "incomplete"
    assert sbom["metadata"]["properties"][0]["value"].startswith(JIT)


def test_several_environments_get_no_sbom(dllscope, sample_wheels, tmp_path):
    for python in "cp312", "cp313":
        (tmp_path / f"ember-2.1.0-{python}-{python}-win_amd64.whl").write_bytes(sample_wheels["ember"].read_bytes())
    assert "one environment" in dllscope("libraries", tmp_path, "-f", "cyclonedx", status=2).stderr


def test_a_shipped_sbom_is_compared(dllscope, env, validator):  # noqa: F811
    claims = [{"name": "zlib", "version": "1.2.13"}, {"name": "Zstandard"}, {"name": "=evil\x1b[2J", "version": "1"}]
    ship_sbom(env, json.dumps({"bomFormat": "CycloneDX", "components": claims}))
    document = dllscope.json("libraries", env)
    (sbom,) = document["environments"][0]["sboms"]
    assert (sbom["confirmed"], sbom["omitted"]) == (["zstd"], ["cargo:pyo3 0.30.1"])
    assert sbom["other_versions"] == [{"name": "zlib", "declared": "1.2.13", "found": "1.3.1"}]
    assert document["environments"][0]["libraries"][0]["linkage"] == "declared"
    assert problems(validator, document) == []
    text = dllscope("libraries", env).stdout
    assert "zlib 1.2.13 where the file shows 1.3.1" in text
    assert "Claimed without evidence (1): =evil" in text
    assert "\x1b" not in text
    assert "\n'=evil" in dllscope("libraries", env, "-f", "csv").stdout
    assert "evil" not in dllscope("libraries", env, "-f", "cyclonedx").stdout


def test_a_damaged_sbom_leaves_the_rest(dllscope, env):
    ship_sbom(env, '{"bomFormat": ')
    environment = dllscope.environment("libraries", env, status=3)
    (diagnostic,) = environment["diagnostics"]
    assert diagnostic["path"].endswith("ember.cdx.json")
    assert "not valid JSON" in diagnostic["message"]
    assert len(environment["libraries"]) == 5
    # Only `libraries` reads it.
    dllscope("diff", env, env)


@pytest.mark.parametrize("name", ["zstd", "Zstandard", "libzstd", "pyo3", "cargo:pyo3"])
def test_why_leads_to_a_static_copy(dllscope, env, name):
    why = dllscope.environment("why", name, env, "--import", "ember")["why"]
    assert [each["path"] for each in why["libraries"]] == [each["path"] for each in why["loaded"]] == [CPU]


def test_why_lists_the_copies_that_are_not_loaded_too(dllscope, env):
    text = dllscope("why", "zlib", env, "--import", "ember").stdout
    assert re.search(r"1\.2\.11 +static +no +Library/bin/gpu_jit\.dll", text)
    assert "import ember loads ember/lib/ember_cpu.dll" in text
    assert "library that the input holds" in dllscope("why", "openssl", env, status=2).stderr


def test_duplicates_shows_a_library_in_several_files(dllscope, env, validator):  # noqa: F811
    document = dllscope.json("duplicates", env)
    (repeated,) = document["environments"][0]["repeated_libraries"]
    assert [(each["name"], each["version"]) for each in repeated["copies"]] == [("zlib", "1.2.11"), ("zlib", "1.3.1")]
    assert problems(validator, document) == []
    assert "1 library is there more than once" in dllscope("duplicates", env).stdout


@pytest.fixture
def later(sample_env, tmp_path):
    folder = shutil.copytree(sample_env, tmp_path / "later")
    link_in(folder / CPU, zlib("1.3.2"), CRATE, "FREETYPE_PROPERTIES")
    return folder


def test_diff_shows_what_came_went_and_changed(dllscope, env, later, validator):  # noqa: F811
    document = dllscope.json("diff", env, later)
    assert document["comparisons"][0]["libraries"] == [
        {"name": "freetype", "old": [], "new": [None], "paths": [CPU]},
        {"name": "zlib", "old": ["1.2.11", "1.3.1"], "new": ["1.3.2"], "paths": [CPU]},
        {"name": "zstd", "old": [None], "new": [], "paths": [CPU]},
    ]
    assert problems(validator, document) == []
    assert re.search(r"changed +zlib +1\.2\.11, 1\.3\.1 -> 1\.3\.2 +ember/lib", dllscope("diff", env, later).stdout)
    assert "freetype" in dllscope("diff", env, later, "-f", "markdown").stdout


def test_diff_calls_no_library_gone_that_may_hide_in_a_damaged_file(dllscope, env, later):
    (later / JIT).write_bytes(b"MZ")
    (comparison,) = dllscope.json("diff", env, later, status=3)["comparisons"]
    assert [each["name"] for each in comparison["libraries"]] == ["freetype", "zlib"]


def test_diff_says_when_a_saved_report_lacks_the_libraries(dllscope, env, later, tmp_path):
    dllscope("scan", env, "-o", tmp_path / "without.json")
    document = dllscope.json("diff", tmp_path / "without.json", later)
    assert document["comparisons"][0]["libraries"] is None
    assert "saved without --libraries" in document["notes"][-1]
    dllscope("scan", env, "--libraries", "-o", tmp_path / "with.json")
    assert len(dllscope.json("diff", tmp_path / "with.json", later)["comparisons"][0]["libraries"]) == 3


@pytest.fixture
def check(dllscope, env, tmp_path):
    def run(settings, *more, status):
        (tmp_path / "dllscope.toml").write_text(f'select = ["unused-setting"]\n[libraries]\n{settings}\n')
        result = dllscope("check", env, "-f", "json", *more, cwd=tmp_path, status=status)
        return result.stderr if status == 2 else json.loads(result.stdout)["environments"][0]["findings"]

    return run


@pytest.mark.parametrize("name", ["zstd", "Zstandard", "zs*", "cargo:pyo3"])
def test_a_forbidden_library_fails_the_gate(check, name):
    (finding,) = check(f'forbid = ["openssl", "cargo:zstd", "{name}"]', status=1)
    assert (finding["rule"], finding["path"], finding["distribution"]) == ("forbidden-library", CPU, "ember")
    assert "dllscope.toml:3" in finding["message"]


def test_only_the_copies_below_the_lowest_version_fail(check):
    (finding,) = check('lowest-versions = { zlib = "1.3.1" }', status=1)
    assert finding["path"] == JIT
    assert "holds zlib 1.2.11, which is older than 1.3.1" in finding["message"]
    assert check('lowest-versions = { zlib = "1.2.9", "cargo:pyo3" = "0.30.1.0" }', status=0) == []


@pytest.mark.parametrize(
    ("older", "newer"), [("1.1.1", "1.1.1a"), ("1.1.1w", "1.1.2"), ("1.0.2z", "1.0.2za"), ("2.0.0-rc.1", "2.0.0")]
)
def test_versions_are_ordered_with_their_letters(check, env, older, newer):
    link_in(
        env / CPU,
        *(f"/registry/src/i/{name}/" for name in ("a-2.0.0-rc.1", "b-2.0.0+x")),
        "%s:%d: OpenSSL internal error: %s",
        f"OpenSSL {older} 1 May 2020",
    )
    name = "cargo:a" if "-" in older else "openssl"
    assert len(check(f'lowest-versions = {{ "{name}" = "{newer}", "cargo:b" = "2" }}', status=1)) == 1
    assert check(f'lowest-versions = {{ "{name}" = "{older}" }}', status=0) == []


def test_a_version_that_does_not_show_is_a_warning(check):
    (finding,) = check('lowest-versions = { zstd = "1.5" }', status=0)
    assert finding["severity"] == "warning"
    assert "does not show whether that is at least 1.5" in finding["message"]


def test_a_waiver_excuses_a_library_and_a_baseline_does_not(check):
    check('forbid = "zstd"', "-o", "text:last.txt", "-o", "last.json", status=1)
    check('forbid = "zstd"', "--baseline", "last.json", status=1)
    check('forbid = "zstd"\n[[waivers]]\nrule = "forbidden-library"\npath = "ember/*"\nreason = "Agreed."', status=0)


def test_a_limit_that_could_never_fail_is_reported(check):
    (finding,) = check('forbid = ["opensssl"]', status=0)
    assert finding["rule"] == "unused-setting"
    assert "dllscope.toml:3: 'zlib' takes a version" in check('lowest-versions = { zlib = ">=1.3" }', status=2)
    assert "in quotes" in check("lowest-versions = { zlib = 1.30 }", status=2)


def test_each_row_was_tried_or_says_that_it_was_not(project):
    key = tomllib.loads((project / "tests/environments/libraries.toml").read_text("utf-8"))
    tried = {
        entry.split()[0] for group in key.values() for names in group.values() for entry in names.split(",") if entry
    }
    text = "\n".join(path.read_text("utf-8") for path in (project / "analyzer/identify/data").glob("*.txt"))
    rows = dict(re.findall(r"^\[(.+)\]\n((?:.+\n)*)", text, re.MULTILINE))
    assert {name for name, row in rows.items() if not re.search("^untried", row, re.MULTILINE)} == rows.keys() & tried
    assert len(rows.keys() & tried) >= 150
