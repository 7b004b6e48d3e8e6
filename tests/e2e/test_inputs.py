"""Every way to name the same packages gives the same answer, and bad input is reported."""

import os
import shutil
import subprocess
import zipfile

import pytest

SITE = "Lib/site-packages"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files or limits")


def answer(environment):
    binaries = [(binary["path"], binary["size"], binary["distribution"]) for binary in environment["binaries"]]
    return binaries, [(load["statement"], load["size"], load["images"]) for load in environment["loads"]]


def diagnostics(environment):
    return {diagnostic["path"]: diagnostic["message"] for diagnostic in environment["diagnostics"]}


def missing_dlls(environment):
    return [
        each["path"]
        for each in environment["findings"]
        if each["rule"] == "missing-dll" and each["severity"] == "error"
    ]


@pytest.fixture(scope="module")
def expected(dllscope, sample_env):
    binaries, loads = answer(dllscope.environment("scan", sample_env))
    assert (
        "Library/bin/gpu_blas.dll",
        (sample_env / "Library/bin/gpu_blas.dll").stat().st_size,
        "gpu_runtime",
    ) in binaries
    assert "import ember_gpu" in [statement for statement, _, _ in loads]
    return binaries, loads


def test_site_packages_alone_finds_the_dlls_beside_it(dllscope, sample_env, expected):
    assert answer(dllscope.environment("scan", ".", cwd=sample_env / SITE)) == expected
    assert "Scanned the whole environment" in dllscope("scan", sample_env / SITE).stdout


def test_wheels_give_what_their_installation_gives(dllscope, sample_wheels, expected):
    wheels = list(sample_wheels.values())
    for paths in (wheels, reversed(wheels), [wheels[0].parent], [wheels[0].parent / "*.whl"]):
        assert answer(dllscope.environment("scan", *paths)) == expected


def test_stored_and_zip64_wheels_give_the_same(dllscope, sample_wheels, expected, tmp_path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 10)
    for wheel in sample_wheels.values():
        with zipfile.ZipFile(wheel) as packed, zipfile.ZipFile(tmp_path / wheel.name, "w") as stored:
            for name in packed.namelist():
                stored.writestr(name, packed.read(name))
        assert b"PK\6\6" in (tmp_path / wheel.name).read_bytes()[-100:]
    assert answer(dllscope.environment("scan", tmp_path)) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_metadata_saved_by_windows_tools_gives_the_same(dllscope, env_copy, expected, encoding):
    for file in [env_copy / "pyvenv.cfg", *env_copy.glob(f"{SITE}/*.dist-info/*")]:
        file.write_text(file.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert answer(dllscope.environment("scan", env_copy)) == expected


def test_the_name_of_the_folder_does_not_matter(dllscope, env_copy, expected):
    assert answer(dllscope.environment("scan", env_copy.rename(env_copy.with_name("环境 [1] é")))) == expected


@posix_only
def test_an_environment_made_of_links_gives_the_same(dllscope, sample_env, expected, tmp_path):
    linked = shutil.copytree(sample_env, tmp_path / "env", copy_function=os.symlink)
    (linked / SITE / "loop").symlink_to(linked)
    (linked / "Library64").symlink_to("Library")
    assert answer(dllscope.environment("scan", linked)) == expected


def test_a_lone_binary_finds_its_imports_beside_it(dllscope, sample_env):
    environment = dllscope.environment("scan", "ember_cpu.dll", cwd=sample_env / SITE / "ember/lib")
    (load,) = environment["loads"]
    assert {image["path"] for image in load["images"]} == {"ember_cpu.dll", "ember_quant.dll", "fastmath.dll"}
    assert missing_dlls(environment) == []


def test_supporting_inputs_resolve_imports_and_are_not_judged(dllscope, sample_env, sample_wheels):
    environment = dllscope.environment("scan", sample_wheels["ember_gpu"], "--with", sample_env)
    (load,) = environment["loads"]
    assert "Library/bin/gpu_blas.dll" in [image["path"] for image in load["images"]]
    assert missing_dlls(environment) == []


def test_a_wheel_that_is_cut_short_leaves_the_rest_reported(dllscope, sample_wheels, tmp_path):
    cut = tmp_path / sample_wheels["ember_video"].name
    cut.write_bytes(sample_wheels["ember_video"].read_bytes()[:-30])
    environment = dllscope.environment("scan", cut, sample_wheels["ember"], status=3)
    assert "cut short" in diagnostics(environment)[cut.name]
    assert [load["statement"] for load in environment["loads"]] == ["import ember"]
    assert dllscope.environment("scan", cut, status=3)["complete"] is False


def test_a_changed_byte_in_a_packed_dll_is_noticed(dllscope, sample_env, tmp_path):
    wheel = tmp_path / "one-1-py3-none-win_amd64.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.write(sample_env / "Library/bin/gpu_jit.dll", "one/gpu_jit.dll")
    damaged = bytearray(wheel.read_bytes())
    damaged[len(damaged) // 2] ^= 1
    wheel.write_bytes(damaged)
    assert "checksum" in diagnostics(dllscope.environment("scan", wheel, status=3))[f"{SITE}/one/gpu_jit.dll"]


@posix_only
def test_pipes_are_reported_and_never_waited_on(dllscope, env_copy, tmp_path):
    os.mkfifo(env_copy / "Library/bin/pipe.dll")
    assert "pipe" in diagnostics(dllscope.environment("scan", env_copy, status=3))["Library/bin/pipe.dll"]
    for name in ("pipe-1-py3-none-any.whl", "pipe.dll"):
        os.mkfifo(tmp_path / name)
        assert "not a regular file" in diagnostics(dllscope.environment("scan", tmp_path / name, status=3))[name]


@pytest.mark.skipif(
    os.name != "posix" or (os.geteuid() == 0 and not shutil.which("setpriv")), reason="needs permissions"
)
def test_a_folder_that_cannot_be_listed_makes_the_result_incomplete(dllscope, env_copy):
    # The superuser reads any folder, unless it gives up that right.
    unprivileged = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    (env_copy / "Library").chmod(0)
    result = subprocess.run(
        [*unprivileged, dllscope.path, "scan", env_copy], capture_output=True, text=True, check=False
    )
    (env_copy / "Library").chmod(0o700)
    assert result.returncode == 3
    assert "cannot be listed" in result.stdout + result.stderr


@posix_only
def test_more_wheels_than_descriptors(dllscope, sample_wheels, tmp_path):
    for number in range(300):
        with zipfile.ZipFile(tmp_path / f"pure{number}-1-py3-none-any.whl", "w") as archive:
            archive.writestr(f"pure{number}-1.dist-info/METADATA", f"Name: pure{number}\n")
    command = [dllscope.path, "scan", tmp_path, sample_wheels["ember"], "--jobs", "2"]
    result = subprocess.run(["sh", "-c", 'ulimit -n 32 && exec "$@"', "sh", *command], capture_output=True, check=False)
    assert result.returncode == 0
    assert b"300 more wheels" in result.stdout


def test_a_package_folder_gets_a_note_and_no_import_of_its_parts(dllscope, sample_env):
    environment = dllscope.environment("scan", sample_env / "Lib/site-packages/ember")
    assert environment["binaries"] and not environment["loads"]
    assert "This folder is a package" in environment["notes"][0]
