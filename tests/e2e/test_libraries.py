"""`libraries`, and what `why` and `duplicates` say of libraries, on samples that were given some libraries' text."""

import csv
import json
import re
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


def test_each_row_was_tried_or_says_that_it_was_not(project):
    key = tomllib.loads((project / "tests/environments/libraries.toml").read_text("utf-8"))
    tried = {
        entry.split()[0] for group in key.values() for names in group.values() for entry in names.split(",") if entry
    }
    text = "\n".join(path.read_text("utf-8") for path in (project / "analyzer/identify/data").glob("*.txt"))
    rows = dict(re.findall(r"^\[(.+)\]\n((?:.+\n)*)", text, re.MULTILINE))
    assert {name for name, row in rows.items() if not re.search("^untried", row, re.MULTILINE)} == rows.keys() & tried
    assert len(rows.keys() & tried) >= 150
