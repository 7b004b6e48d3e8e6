"""A model is right or gives unknown: the evaluator against the CPython that runs these tests.

The evaluator shows an answer only by what it imports. So each call is followed by `if <it is CPython's result>: import
right_7` and `else: import wrong_7`, and the module that is certain tells the outcome. MODEL_SEED draws other calls.
"""

import ast
import fnmatch
import ntpath
import os
import random
import re
import shutil
import subprocess
import sys
import types
from dataclasses import dataclass, field
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
MODELS = PROJECT / "analyzer/python/evaluator/models"
CALLS = Path(__file__).with_name("model_calls.txt").read_text("utf-8")
DRAWS = 50
MOST_CALLS = 2000
HOST_VERSION = f"3.{sys.version_info.minor}"
RAISED = "(raised)"
# Such as `wine python.exe`.
WINDOWS_PYTHON = [sys.executable] if os.name == "nt" else os.environ.get("WINDOWS_PYTHON", "").split()

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning", "ignore::SyntaxWarning")


@dataclass
class Family:
    name: str
    known_share: float
    setup: str = ""
    templates: list = field(default_factory=list)


def read_calls():
    pools, families = {}, []
    for line in CALLS.splitlines():
        if pool := re.fullmatch(r"\$(\w+) = (.*)", line):
            pools[pool[1]] = pool[2].split("  ")
        elif heading := re.fullmatch(r"== (\w+) (.*)", line):
            families.append(Family(heading[1], float(heading[2])))
        elif line.startswith(">"):
            families[-1].setup += line[2:] + "\n"
        elif line and not line.startswith("#"):
            families[-1].templates.append(line)
    return pools, families


POOLS, FAMILIES = read_calls()


def draw(template, chance):
    return re.sub(r"\$([a-z]+)", lambda pool: draw(chance.choice(POOLS[pool[1]]), chance), template)


def program_for(call):
    """Leaves in `result` the value of the call's last expression, or the class of what it raises."""
    *statements, last = map(ast.unparse, ast.parse(call).body)
    body = "; ".join([*statements, f"result = {last}"])
    return f"try: {body}\nexcept Exception as error: result = {RAISED!r} + type(error).__name__\n"


def condition_for(expression, value):
    """A condition that holds if the expression has the value, with the same classes all through."""
    if value is None or isinstance(value, bool):
        return f"{expression} is {value}"
    tests = [f"type({expression}) is {type(value).__name__}"]
    if isinstance(value, dict):
        tests.append(condition_for(f"list({expression}.items())", list(value.items())))
    elif isinstance(value, (list, tuple)):
        tests.append(f"len({expression}) == {len(value)}")
        tests += [condition_for(f"{expression}[{position}]", item) for position, item in enumerate(value)]
    else:
        tests.append(f"{expression} == {value!r}")
    return " and ".join(tests)


def verdict_on(value):
    if isinstance(value, str) and value.startswith(RAISED):
        # What is unknown in any part does not equal itself for certain.
        return f"result == {value!r} or not result == result"
    return condition_for("result", value)


def write_files(folder, files):
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents.encode())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """What is scanned, with a tree for the calls that look at files."""
    made = tmp_path_factory.mktemp("models")
    empty = dict.fromkeys(["a.so", "b.so", ".hidden", "deep/c.so", ".cache/d.so"], "")
    write_files(made / "tree", {**empty, "notes.txt": "1.2\r\nb\n\nc", "wide.txt": "aé€\r\nb"})
    return made


@pytest.fixture(scope="module")
def outcomes(dllscope, sample_env, folder):
    """Evaluates programs, each with a condition. Gives True or False for each, or None where that is not certain."""
    # A folder with no binary is refused.
    shutil.copy(min(sample_env.rglob("*.dll")), folder)
    for number in range(MOST_CALLS):
        (folder / f"right_{number}.py").touch()
        (folder / f"wrong_{number}.py").touch()

    def evaluate(setup, cases, python=HOST_VERSION):
        assert len(cases) <= MOST_CALLS
        parts = [
            f"{program}if {test}: import right_{number}\nelse: import wrong_{number}\n"
            for number, (program, test) in enumerate(cases)
        ]
        (folder / "calls.py").write_text(setup + "".join(parts), "utf-8")
        environment = dllscope.environment("scan", folder, "--import", "calls", "--python", python)
        (load,) = environment["loads"]
        assert environment["diagnostics"] == []
        certain = {Path(edge["to"]).stem for edge in load["edges"] if "certainty" not in edge}
        return [
            False if f"wrong_{number}" in certain else f"right_{number}" in certain or None
            for number in range(len(cases))
        ]

    return evaluate


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
def test_random_calls_agree_with_cpython_or_give_unknown(family, outcomes, folder, monkeypatch):
    monkeypatch.setattr(fnmatch, "os", types.SimpleNamespace(path=ntpath))
    chance = random.Random(os.environ.get("MODEL_SEED", "1"))
    calls = sorted({draw(template, chance) for template in family.templates for _ in range(DRAWS)})
    names, results = {"__name__": __name__, "__file__": str(folder / "calls.py")}, []
    exec(family.setup, names)
    for call in calls:
        exec(program_for(call), names)
        results.append(names["result"])
    cases = [(program_for(call), verdict_on(result)) for call, result in zip(calls, results, strict=True)]
    found = outcomes(family.setup, cases)
    wrong = [f"{calls[at]}  is  {results[at]!r}" for at, outcome in enumerate(found) if outcome is False]
    assert not wrong, "\n".join(wrong)
    share = found.count(True) / len(found)
    print(f"{family.name}: {len(found)} calls, {share:.0%} known")
    assert share >= family.known_share, "\n".join(calls[at] for at, outcome in enumerate(found) if outcome is None)


def test_a_wrong_answer_and_an_unknown_one_are_told_from_a_right_one(outcomes):
    calls = [
        ("[1]", [1]),
        ("[1]", [True]),
        ("time.time()", 1),
        ("1", RAISED + "KeyError"),
        ("{}[0]", RAISED + "KeyError"),
    ]
    cases = [(program_for(call), verdict_on(result)) for call, result in calls]
    assert outcomes("import time\n", cases) == [True, False, None, False, True]


def test_every_modelled_function_of_values_is_called():
    tables = ["builtin_functions", "dict_methods", "sequence_methods", "str_conversions", "str_methods"]
    modules = ["copy", "dataclasses", "fnmatch", "functools", "itertools", "operator", "re", "textwrap"]
    names = {name for table in tables for name in re.findall(r'\{"([a-z]\w*)",\s[^"]', read_model(f"{table}.cpp"))}
    names |= {
        name for module in modules for name in re.findall(r"(?m)^def ([a-z]\w*)", read_model(f"library/{module}.py"))
    }
    assert len(names) > 100
    assert [name for name in sorted(names) if not re.search(rf"\b{name}\b", CALLS)] == []


def read_model(name):
    return (MODELS / name).read_text("utf-8")


def claims_in(unit_test):
    source = (PROJECT / "tests/python/evaluator" / unit_test).read_text("utf-8")
    return re.findall(r'unproven\(R"py\((.*?)\)py"', source, re.DOTALL)


def test_what_the_unit_tests_assert_of_values_holds_in_cpython():
    claims = claims_in("values_test.cpp")
    assert len(claims) > 15
    for source in claims:
        exec(source, {"__name__": __name__})


# The unit tests imagine their files in C:\env.
RUN_CLAIMS = r"""
import os, sys
sys.path.insert(0, os.path.abspath("Lib/site-packages"))
os.environ["QT_API"] = "pyside6"
import p
exec(sys.stdin.read().replace("C:\\\\env", os.getcwd().replace("\\", "\\\\")), vars(p))
"""


@pytest.mark.skipif(not WINDOWS_PYTHON, reason="needs Windows, or a command in WINDOWS_PYTHON")
def test_what_the_unit_tests_assert_of_files_holds_in_cpython_for_windows(tmp_path):
    empty = ["__init__.py", "a.pyd", "q/__init__.py", "lib/a.dll", "lib/b.dll", "lib/deep/c.dll"]
    site = tmp_path / "Lib/site-packages"
    write_files(site / "p", {**dict.fromkeys(empty, ""), "lib/notes.txt": "1.2\r\n", "data.txt": "text"})
    info = {"METADATA": "Name: My_Tool\nVersion: 1.2\n", "entry_points.txt": "[backends]\nfast = plugin:engine\n"}
    write_files(site / "my_tool-1.2.dist-info", info)
    write_files(tmp_path, {"run.py": RUN_CLAIMS, "Lib/site-packages/plugin.py": "engine = 7"})
    # One claim is about the imagined interpreter itself.
    claims = [claim for claim in claims_in("models_test.cpp") if "sys.prefix" not in claim]
    assert len(claims) > 5
    command = [*WINDOWS_PYTHON, "-B", "run.py"]
    for claim in claims:
        run = subprocess.run(command, input=claim, cwd=tmp_path, capture_output=True, text=True)
        assert run.returncode == 0, claim + run.stderr


def has(module, name):
    return f"try: from {module} import {name}; result = True\nexcept ImportError: result = False\n", "result"


@pytest.mark.parametrize(
    ("python", "expected"),
    [("3.7", "-----+++"), ("3.9", "++---+++"), ("3.12", "+++-+-+-"), ("3.13", "+++++---")],
)
def test_the_standard_library_has_the_names_of_its_version(outcomes, python, expected):
    cases = [
        has("functools", "cache"),
        ("", "hasattr('', 'removeprefix')"),
        has("enum", "StrEnum"),
        has("warnings", "deprecated"),
        ("try: import importlib.resources.abc; result = True\nexcept ImportError: result = False\n", "result"),
        has("collections", "Mapping"),
        has("cgi", "FieldStorage"),
        has("inspect", "getargspec"),
    ]
    assert outcomes("", cases, python) == [sign == "+" for sign in expected]


def test_the_standard_library_has_the_names_of_windows(outcomes):
    present = ["os.get_handle_inheritable", "signal.CTRL_C_EVENT", "subprocess.STARTUPINFO", "sys.dllhandle"]
    absent = ["os.getuid", "signal.SIGKILL", "socket.AF_UNIX", "select.epoll", "sys._MEIPASS", "os.host"]
    cases = [("", "hasattr({}, '{}')".format(*name.split("."))) for name in present + absent]
    cases += [has(*name.split(".")) for name in present + absent]
    expected = [True] * len(present) + [False] * len(absent)
    assert outcomes("import os, select, signal, socket, subprocess, sys\n", cases, "3.12") == expected * 2


def test_a_standard_module_may_be_loaded_without_an_import_that_is_seen(outcomes):
    cases = [("", f"{name!r} in sys.modules") for name in ("os", "threading", "logging", "no_standard_module")]
    assert outcomes("import logging, sys\n", cases) == [True, None, True, False]


def test_a_star_import_binds_standard_names_that_have_no_model(outcomes):
    program = "try: {}; result = True\nexcept NameError: result = False\n"
    cases = [(program.format(name), "result") for name in ("SIGINT", "SIGKILL")]
    assert outcomes("from signal import *\n", cases) == [True, False]


def test_a_version_that_was_not_asked_only_probably_lacks_a_name(outcomes):
    cases = [("", "hasattr(os, 'fspath')"), ("", "hasattr(os, 'not_yet_invented')")]
    assert outcomes("import os\n", cases, "3.30") == [True, None]
