"""What `scan` says of the sample environment, and how it behaves as a command."""

import os
import shutil
import subprocess

import pytest

SITE = "Lib/site-packages"


def names(paths):
    return sorted(path.rsplit("/", 1)[-1] for path in paths)


def mapped(load):
    return [image["path"] for image in load["images"] if image["certainty"] != "possible"]


def test_the_preload_loop_puts_an_unlinked_dll_on_the_path(dllscope, sample_env):
    environment = dllscope.environment("scan", sample_env, "--import", "ember")
    (load,) = environment["loads"]
    unlinked = f"{SITE}/ember/lib/ember_testing.dll"
    (edge,) = [edge for edge in load["edges"] if edge["to"] == unlinked]
    assert (edge["kind"], edge["preload"]) == ("ctypes", True)
    assert edge["at"].startswith(f"{SITE}/ember/__init__.py:")
    assert load["size"] == sum((sample_env / path).stat().st_size for path in mapped(load))


def test_each_chain_leads_from_the_statement_to_its_image(dllscope, sample_env):
    (load,) = dllscope.environment("scan", sample_env, "--import", "ember_gpu")["loads"]
    assert "gpu_blas.dll" in names(mapped(load))
    for image in load["images"]:
        steps = [load["edges"][position] for position in image["chain"]]
        stops = ["import ember_gpu", *(step["to"] for step in steps)]
        assert [step["from"] for step in steps] == stops[:-1]
        assert stops[-1] == image["path"]


def test_a_delay_import_waits_for_first_use(dllscope, sample_env):
    (load,) = dllscope.environment("scan", sample_env, "--import", "ember_gpu")["loads"]
    assert "gpu_jit.dll" not in names(mapped(load))
    assert "gpu_jit.dll" in names(link["to"] for link in load["first_use"])


def test_a_failing_import_shows_the_chain_to_the_missing_dll(dllscope, sample_env):
    text = dllscope("scan", sample_env, "--import", "ember_video").stdout
    assert "It fails on a clean machine." in text
    assert "needs codec.dll, which is not found (WinError 126)" in text
    assert "import ember_video > ember_video/__init__.py:" in text


def test_without_import_each_package_with_a_binary_gets_a_load(dllscope, env_copy):
    (env_copy / SITE / "pure.py").write_text("import os\n")
    (env_copy / SITE / "a_wrapper.py").write_text("import ember\n")
    statements = [load["statement"] for load in dllscope.environment("scan", env_copy)["loads"]]
    assert statements == [
        "import ember",
        "import ember_gpu",
        "import ember_video",
        "import a_wrapper",
    ]


def test_a_namespace_package_is_imported_through_its_members(dllscope, env_copy):
    (env_copy / SITE / "studio" / "tools").mkdir(parents=True)
    (env_copy / SITE / "ember_video").rename(env_copy / SITE / "studio" / "tools" / "video")
    statements = [load["statement"] for load in dllscope.environment("scan", env_copy)["loads"]]
    assert statements == ["import ember", "import ember_gpu", "import studio.tools.video"]


def test_a_folder_that_no_import_can_name_is_no_namespace_package(dllscope, env_copy):
    (env_copy / SITE / ".backup").mkdir()
    (env_copy / SITE / "ember_video").rename(env_copy / SITE / ".backup" / "video")
    statements = [load["statement"] for load in dllscope.environment("scan", env_copy)["loads"]]
    assert statements == ["import ember", "import ember_gpu"]


def test_a_package_that_imports_none_of_its_extensions_gets_a_hint(dllscope, sample_env, tmp_path):
    package = shutil.copytree(sample_env / SITE / "ember_video", tmp_path / "video")
    assert "Name one" not in dllscope("scan", tmp_path).stdout
    (package / "__init__.py").write_text("")
    assert "--import video._reader" in dllscope("scan", tmp_path).stdout


def test_a_script_loads_what_its_imports_do(dllscope, sample_env, tmp_path):
    script = tmp_path / "app.py"
    script.write_bytes(b"\xef\xbb\xbfif __name__ == '__main__':\r\n    import ember\r\n")
    by_import, by_script = dllscope.environment("scan", sample_env, "--import", "ember", "--script", script)["loads"]
    assert by_script["statement"] == "app.py"
    assert mapped(by_script) == mapped(by_import) != []


def test_a_script_finds_the_modules_beside_it(dllscope, sample_env, tmp_path):
    (tmp_path / "app" / "parts").mkdir(parents=True)
    (tmp_path / "app" / "main.py").write_text("from parts import engine\n")
    (tmp_path / "app" / "parts" / "engine.py").write_text("import ember\n")
    (load,) = dllscope.environment("scan", sample_env, "--script", tmp_path / "app" / "main.py")["loads"]
    assert not load["fails"]
    assert "ember_cpu.dll" in names(mapped(load))


def test_variables_of_the_users_machine_decide_branches(dllscope, env_copy):
    (env_copy / SITE / "choice.py").write_text("import os\nif os.environ.get('USE_EMBER') == '1':\n    import ember\n")
    unset = dllscope.environment("scan", env_copy, "--import", "choice")["loads"][0]
    chosen = dllscope.environment("scan", env_copy, "--import", "choice", "--env", "USE_EMBER=1")["loads"][0]
    assert mapped(unset) == []
    assert "ember_cpu.dll" in names(mapped(chosen))


def test_the_summary_fits_a_screen_and_leads_with_the_answer(dllscope, sample_env):
    lines = dllscope("scan", "env", "--import", "ember_gpu", cwd=sample_env.parent).stdout.splitlines()
    assert lines[2].startswith("import ember_gpu maps ")
    assert len(lines) <= 50
    assert max(map(len, lines)) <= 120


@pytest.mark.parametrize("output_format", ["text", "json", "html", "markdown", "dot"])
def test_the_number_of_threads_changes_no_byte(dllscope, sample_env, output_format):
    one, many = (dllscope("scan", sample_env, "--format", output_format, "--jobs", jobs).stdout for jobs in (1, 8))
    assert one == many != ""


@pytest.mark.parametrize(
    ("module", "hint"),
    [
        ("embre", "Did you mean 'ember'?"),
        ("ember-gpu", "provides 'ember_gpu'"),
        ("ember.nothing", "no module named 'ember.nothing'"),
    ],
)
def test_an_import_that_names_no_module_is_wrong_usage(dllscope, sample_env, module, hint):
    result = dllscope("scan", sample_env, "--import", module, status=2)
    assert hint in result.stderr
    assert result.stdout == ""


def test_a_folder_without_windows_binaries_is_wrong_usage(dllscope, tmp_path):
    (tmp_path / "_speedups.so").write_bytes(b"\x7fELF" + bytes(200))
    assert "holds no Windows binary" in dllscope("scan", tmp_path, status=2).stderr


def test_a_damaged_binary_is_named_and_the_rest_is_reported(dllscope, env_copy):
    damaged = env_copy / SITE / "ember/lib/ember_quant.dll"
    damaged.write_bytes(damaged.read_bytes()[:2000])
    environment = dllscope.environment("scan", env_copy, "--import", "ember", status=3)
    assert not environment["complete"]
    assert names(diagnostic["path"] for diagnostic in environment["diagnostics"]) == ["ember_quant.dll"]
    assert "ember_cpu.dll" in names(mapped(environment["loads"][0]))
    assert "The result is incomplete." in dllscope("scan", env_copy, "--import", "ember", status=3).stdout


def test_a_lone_binary_is_reported_with_the_neighbours_that_it_needs(dllscope, env_copy):
    folder = env_copy / SITE / "ember/lib"
    (folder / "unrelated.dll").write_bytes(b"MZ")
    environment = dllscope.environment("scan", folder / "ember_cpu.dll")
    (load,) = environment["loads"]
    assert [binary["path"] for binary in environment["binaries"] if not binary.get("supporting")] == ["ember_cpu.dll"]
    assert names(binary["path"] for binary in environment["binaries"]) == names(mapped(load))
    assert "ember_quant.dll" in mapped(load)
    assert "%" not in dllscope("scan", folder / "ember_cpu.dll").stdout


def test_a_report_never_replaces_an_input(dllscope, env_copy):
    source = env_copy / SITE / "ember/__init__.py"
    before = source.read_bytes()
    assert "part of the input" in dllscope("scan", env_copy, "-o", source, status=2).stderr
    assert source.read_bytes() == before


def output_on_a_terminal(command, variables):
    pty = pytest.importorskip("pty")
    reader, terminal = pty.openpty()
    with subprocess.Popen(command, stdout=terminal, env=os.environ | {"TERM": "xterm"} | variables):
        os.close(terminal)
        first = os.read(reader, 4096)
    os.close(reader)
    return first


def test_colour_needs_a_terminal_and_no_objection(dllscope, sample_env):
    command = [dllscope.path, "scan", sample_env, "--import", "ember"]
    assert b"\x1b[" in output_on_a_terminal(command, {"NO_COLOR": ""})
    assert b"\x1b[" not in output_on_a_terminal(command, {"NO_COLOR": "1"})
    piped = dllscope(*command[1:])
    assert "\x1b" not in piped.stdout
    assert piped.stderr == ""


@pytest.mark.parametrize(
    "verb",
    ["scan", "why", "tree", "size", "duplicates", "lazy", "check", "diff", "rules"],
)
def test_help_shows_examples(dllscope, verb):
    assert f"Examples:\n  dllscope {verb} " in dllscope(verb, "--help").stdout
