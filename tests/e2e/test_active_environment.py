"""Without a PATH, a verb takes the Windows environment that the user is in."""

import shutil

import pytest
from program import Program


@pytest.fixture
def linux_venv(tmp_path):
    (tmp_path / "linux" / "lib" / "python3.12" / "site-packages").mkdir(parents=True)
    return tmp_path / "linux"


@pytest.mark.parametrize(
    ("variable", "description"),
    [("VIRTUAL_ENV", "the active venv"), ("CONDA_PREFIX", "the active conda environment")],
)
def test_the_active_environment_is_scanned_and_named(dllscope, sample_env, variable, description):
    result = dllscope("scan", env={variable: str(sample_env)})
    assert result.stdout == dllscope("scan", sample_env).stdout
    assert f"{description}, {sample_env}" in result.stderr


@pytest.mark.parametrize("verb", [["why", "python312.dll"], ["tree"], ["size"], ["duplicates"], ["lazy"], ["check"]])
def test_every_verb_with_a_path_does_so(dllscope, sample_env, verb):
    implied = dllscope(*verb, env={"VIRTUAL_ENV": str(sample_env)}, status=None)
    named = dllscope(*verb, sample_env, status=implied.returncode)
    assert "the active venv" in implied.stderr
    assert implied.stdout == named.stdout


def test_a_venv_wins_over_the_conda_environment_below_it(dllscope, sample_env, linux_venv):
    dllscope("scan", env={"VIRTUAL_ENV": str(sample_env), "CONDA_PREFIX": str(linux_venv)})
    refused = dllscope("scan", env={"VIRTUAL_ENV": str(linux_venv), "CONDA_PREFIX": str(sample_env)}, status=2)
    assert f"{linux_venv}, is not a Windows environment" in refused.stderr


def test_a_path_wins_over_the_active_environment(dllscope, sample_env, linux_venv):
    assert "no PATH" not in dllscope("scan", sample_env, env={"VIRTUAL_ENV": str(linux_venv)}).stderr


@pytest.mark.parametrize("folder", ["Scripts", "Lib/site-packages/dllscope/bin"])
def test_with_none_active_it_is_the_one_that_holds_the_program(dllscope, env_copy, tmp_path, folder):
    (env_copy / folder).mkdir(parents=True, exist_ok=True)
    installed = Program(shutil.copy(dllscope.path, env_copy / folder), tmp_path)
    assert f"installed in, {env_copy.resolve().as_posix()}\n" in installed("scan").stderr


@pytest.mark.parametrize("variables", [{}, {"VIRTUAL_ENV": "", "CONDA_PREFIX": ""}])
def test_outside_any_environment_a_path_is_asked_for(dllscope, variables):
    result = dllscope("scan", env=variables, status=2)
    assert "no Windows environment is active" in result.stderr
    assert result.stdout == ""


def test_diff_still_needs_both_of_its_inputs(dllscope, sample_env):
    assert "active" not in dllscope("diff", env={"VIRTUAL_ENV": str(sample_env)}, status=2).stderr
