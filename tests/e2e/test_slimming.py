"""The verbs that help to slim a build, on the sample environment."""

import csv
import io
import itertools
import subprocess
import sys
from pathlib import PurePosixPath

import pytest
from codec_wheels import READER, SOUND

SITE = "Lib/site-packages"
GPU = ("--import", "ember_gpu")


def names(paths):
    return sorted(PurePosixPath(path).name.split(".")[0] for path in paths)


def mapped(environment):
    return {image["path"] for image in environment["loads"][0]["images"]}


def action_on(environment, kind, name):
    (action,) = (action for action in environment["lazy"] if action["action"] == kind and name in action["subject"])
    return action


def link_samples(project, folder, importer, dll):
    command = [sys.executable, project / "samples" / "build.py", folder]
    return subprocess.run(
        [*command, "--delay-load", importer, dll],
        capture_output=True,
        text=True,
        check=False,
    )


def test_why_gives_the_chain_with_file_and_line(dllscope, sample_env):
    why = dllscope.environment("why", "GPU_FFT.DLL", sample_env, *GPU)["why"]
    chain = why["loaded"][0]["chain"]
    assert [edge["kind"] for edge in chain] == ["python-import"] * 2 + ["import-table"]
    assert chain[1]["at"].startswith(f"{SITE}/ember_gpu/__init__.py:")
    assert "ember_gpu/__init__.py:" in dllscope("why", "gpu_fft", sample_env, *GPU).stdout


@pytest.mark.parametrize("name", ["ember_gpu._fft", "gpu-runtime", "ember/lib/fast*"])
def test_why_knows_modules_distributions_and_paths(dllscope, sample_env, name):
    assert len(dllscope.environment("why", name, sample_env, *GPU)["why"]["loaded"]) == 1


def test_why_all_lists_every_importer(dllscope, sample_env):
    text = dllscope("why", "ember_cpu.dll", sample_env, *GPU, "--all").stdout
    importers = text.split("Every importer")[1]
    assert all(name in importers for name in ("_core", "_ops", "preload loop"))


def test_why_gives_both_retained_sizes_where_a_preload_loop_parts_them(dllscope, sample_env):
    assert "by links alone" in dllscope("why", "ember_cpu.dll", sample_env, *GPU).stdout
    assert "by links alone" not in dllscope("why", "gpu_fft.dll", sample_env, *GPU).stdout


def test_why_explains_a_file_off_the_path(dllscope, sample_env):
    later = dllscope("why", "gpu_jit.dll", sample_env, *GPU).stdout
    assert "may load at first use" in later and "delay-loads" in later
    unreached = dllscope("why", "gpu_jit.dll", sample_env, "--import", "ember").stdout
    assert "no reference found" in unreached and "gpu_blas.dll" in unreached


def test_why_lists_the_folders_tried_for_a_missing_dll(dllscope, sample_env):
    why = dllscope.environment("why", "codec.dll", sample_env)["why"]
    assert f"{SITE}/ember_video" in why["missing"][0]["tried"]


def test_why_tells_of_a_retried_load_once(dllscope, env_copy):
    (env_copy / SITE / "retry.py").write_text(
        "import ctypes, glob, os\n"
        "(path,) = glob.glob(os.path.dirname(__file__) + '/ember_video/*.pyd')\n"
        "try:\n    ctypes.CDLL(path)\n"
        "except OSError:\n    ctypes.CDLL(path, winmode=0)\n"
    )
    why = dllscope.environment("why", "codec.dll", env_copy, "--import", "retry")["why"]
    (missing,) = why["missing"]
    assert not missing["caught"]
    assert f"{SITE}/ember_video" in missing["tried"]


def test_why_suggests_a_near_name(dllscope, sample_env):
    result = dllscope("why", "gpu_blaz.dll", sample_env, status=2)
    assert "Did you mean 'gpu_blas.dll'?" in result.stderr


def test_tree_views(dllscope, sample_env):
    def tree(*flags):
        return dllscope("tree", sample_env, "--import", "ember", *flags).stdout

    assert "ember_testing.dll" in tree() and "python312.dll" not in tree()
    assert "python312.dll" in tree("-v")
    assert "ember_testing.dll" not in tree("--links-only")
    assert "ember_cpu.dll" not in tree("--links-only", "--depth", "1")
    assert "what needs it" in tree("--reverse")


@pytest.mark.parametrize("verb", ["scan", "tree"])
def test_dot_has_each_image_once(dllscope, sample_env, verb):
    graph = dllscope(verb, sample_env, "--import", "ember", "--format", "dot").stdout
    assert graph.startswith("digraph")
    assert graph.count("ember_cpu.dll") == 1
    assert graph.count(" -> ") == 8


@pytest.mark.parametrize(
    "by",
    list(itertools.combinations(["distribution", "file", "section", "kind", "reach"], 2)),
)
def test_size_counts_every_byte_once(dllscope, sample_env, by):
    text = dllscope("size", sample_env, "--by", ",".join(by), "--format", "csv").stdout
    on_disk = sum(path.stat().st_size for path in sample_env.rglob("*") if path.is_file())
    assert sum(int(row["size"]) for row in csv.DictReader(io.StringIO(text))) == on_disk


def test_size_keeps_names_as_text_in_csv(dllscope, env_copy):
    (env_copy / "=a,b.txt").write_text("abc")
    text = dllscope("size", env_copy, "--by", "file", "--format", "csv").stdout
    assert ["'=a,b.txt", "1", "3", "0", ""] in csv.reader(io.StringIO(text))


def test_size_tells_gpu_code_downloads_and_memory(dllscope, sample_wheels):
    arguments = ("size", *sample_wheels.values(), *GPU, "--by", "kind")
    environment = dllscope.environment(*arguments)
    total = environment["total"]
    assert sum(part["name"].startswith("gpu-code sm_") for part in total["parts"]) > 1
    assert 0 < total["download_size"] < total["size"]
    assert total["download_size"] == sum(part["download_size"] for part in total["parts"])
    assert environment["loads"][0]["memory"]["first_use"]["files"] == 1
    assert "Run-time allocations are not in" in dllscope(*arguments).stdout


def test_duplicates_say_which_copy_wins_in_each_order(dllscope, env_copy):
    library = (env_copy / SITE / "ember/lib/ember_quant.dll").read_bytes()
    for package in "ab":
        (env_copy / SITE / package).mkdir()
        (env_copy / SITE / package / "twin.dll").write_bytes(library)
        (env_copy / SITE / package / "__init__.py").write_text(
            "import ctypes, os\nos.add_dll_directory(os.path.dirname(__file__))\nctypes.CDLL('twin.dll')\n"
        )
    found = dllscope.environment("duplicates", env_copy, "-i", "a", "-i", "b")
    (group,) = (group for group in found["duplicates"] if group["kind"] == "identical")
    orders = {order["statement"]: order["mapped"] for order in group["orders"]}
    assert orders["import a; import b"] == [f"{SITE}/a/twin.dll"]
    assert orders["import b; import a"] == [f"{SITE}/b/twin.dll"]


def test_the_plan_counts_nothing_twice(dllscope, sample_env):
    environment = dllscope.environment("lazy", sample_env, *GPU)
    (load,) = environment["loads"]
    steps = [action for action in environment["lazy"] if "step" in action]
    assert {step["action"] for step in steps} >= {"defer-import", "drop-preload"}
    assert not any(step["blockers"] for step in steps)
    gone = [path for step in steps for path in step["step"]["unloads"]]
    left = [entry["path"] for entry in load["plan"]["remaining"]]
    assert sorted(gone + left) == sorted(mapped(environment))
    saved = sum((sample_env / path).stat().st_size for path in gone)
    assert steps[-1]["step"]["running_total"] == load["plan"]["saves"] == saved


def test_a_deferral_that_is_made_saves_what_was_promised(dllscope, env_copy):
    before = dllscope.environment("lazy", env_copy, *GPU)
    action = action_on(before, "defer-import", "_fft")
    what_if = dllscope.environment("scan", env_copy, *GPU, "--defer", *action["edits"])
    path, line = action["edits"][0].split(":")
    lines = (env_copy / path).read_text().splitlines()
    lines[int(line) - 1] = "pass"
    (env_copy / path).write_text("\n".join(lines))
    after = dllscope.environment("scan", env_copy, *GPU)
    assert names(action["unloads"]) == ["_fft", "gpu_fft"]
    assert mapped(after) == mapped(what_if) == mapped(before) - set(action["unloads"])


def test_the_linker_takes_an_unblocked_delay_load(dllscope, sample_env, project, tmp_path):
    before = dllscope.environment("lazy", sample_env, *GPU)
    action = action_on(before, "delay-load", "gpu_blas")
    assert action["helper_finds"] and not action["blockers"]
    assert link_samples(project, tmp_path, "_ops", "gpu_blas").returncode == 0
    after = dllscope.environment("scan", tmp_path, *GPU)
    assert mapped(after) == mapped(before) - set(action["unloads"])


def test_the_linker_refuses_a_delay_load_with_data(dllscope, sample_env, project, tmp_path):
    action = action_on(dllscope.environment("lazy", sample_env, *GPU), "delay-load", "ember_cpu")
    assert [blocker["kind"] for blocker in action["blockers"]] == ["data-import"]
    refusal = link_samples(project, tmp_path, "_core", "ember_cpu")
    assert refusal.returncode != 0 and "import of data" in refusal.stderr


@pytest.mark.parametrize("verb", [["scan"], ["why", "ember"], ["tree"], ["size"], ["duplicates"], ["lazy"]])
def test_every_verb_shows_a_what_if(dllscope, sample_env, verb):
    arguments = (*verb, sample_env, *GPU, "--delay", "gpu_blas")
    (change,) = dllscope.environment(*arguments)["what_if"]
    assert names(change["unloads"]) == ["gpu_blas"] and not change["breaks"]
    assert "Leaves the path: gpu_blas.dll" in dllscope(*arguments).stdout


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        (("--without", "gpu-runtime"), "raises ImportError"),
        (("--without", "Library\\bin\\GPU_JIT.*"), "at first use"),
        (("--delay", "ember_cpu.dll"), "would not link"),
        (("--defer", "ember_gpu/__init__.py:3"), "uses `os`"),
    ],
)
def test_a_what_if_says_what_would_break(dllscope, sample_env, edit, fault):
    (change,) = dllscope.environment("scan", sample_env, *GPU, *edit)["what_if"]
    assert any(fault in sentence for sentence in change["breaks"])


@pytest.mark.parametrize(
    "edit",
    [
        ("--without", "nothing.dll"),
        ("--delay", "nothing"),
        ("--defer", "ember/__init__.py"),
        ("--defer", "ember/__init__.py:0"),
        ("--defer", "ember/__init__.py:2"),
        ("--defer", "nothing.py:1"),
    ],
)
def test_a_what_if_that_fits_nothing_is_refused(dllscope, sample_env, edit):
    assert edit[1] in dllscope("scan", sample_env, *edit, status=2).stderr


def test_the_lists_divide_the_binaries(dllscope, sample_env):
    keep = dllscope("lazy", sample_env, *GPU, "--keep-list").stdout.splitlines()
    exclude = dllscope("lazy", sample_env, *GPU, "--exclude-list")
    binaries = dllscope.environment("scan", sample_env)["binaries"]
    assert sorted(keep + exclude.stdout.splitlines()) == sorted(binary["path"] for binary in binaries)
    assert names(exclude.stdout.splitlines()) == ["_reader"]
    assert "no reference found" in exclude.stderr


@pytest.mark.parametrize(
    "source",
    [
        "def read():\n    import ember_video\n",
        "import os\nif os.path.getmtime(__file__) > 5:\n    from ember_video import _reader\n",
        "def find():\n    return '_reader.cp312-win_amd64.pyd'\n",
        "import importlib\ndef get(name):\n    return importlib.import_module('app.' + name)\n",
    ],
)
def test_what_may_be_needed_later_is_kept(dllscope, env_copy, source):
    (env_copy / SITE / "app").mkdir()
    (env_copy / SITE / "app/__init__.py").write_text(source)
    (env_copy / SITE / "app/plugin.py").write_text("import ember_video\n")
    keep = dllscope("lazy", env_copy, "--import", "app", "--keep-list").stdout
    assert names(keep.splitlines()) == ["_reader"]


@pytest.mark.parametrize(("python", "is_advised"), [("3.14", False), ("3.15", True)])
def test_the_lazy_keyword_is_advised_only_where_python_has_it(dllscope, sample_env, tmp_path, python, is_advised):
    package = tmp_path / "site/codec"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("from . import _reader\n\ndef read():\n    return _reader.read()\n")
    reader = (sample_env / READER).read_bytes().replace(b"python312", b"python" + python.replace(".", "").encode())
    (package / "_reader.pyd").write_bytes(reader + bytes(2 << 20))
    text = " ".join(dllscope("lazy", package.parent, "--python", python, *SOUND).stdout.split())
    assert "Move codec/__init__.py:1" in text
    assert ("mark it `lazy`" in text) == is_advised
