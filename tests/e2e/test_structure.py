"""The source keeps the order of components that CMakeLists.txt gives."""

import re

import pytest


@pytest.fixture(scope="module")
def components(project):
    return re.search(r"set\(components\s(.*?)\)", (project / "CMakeLists.txt").read_text("utf-8"), re.DOTALL)[1].split()


def includes(folder):
    for path in sorted(folder.rglob("*.?pp")):
        for header in re.findall(r'^#include "(.*)"', path.read_text("utf-8"), re.MULTILINE):
            yield path, header


def test_a_component_includes_only_those_before_it(project, components):
    wrong = []
    for position, component in enumerate(components):
        allowed = ("embedded/", *(f"{earlier}/" for earlier in components[: position + 1]))
        found = list(includes(project / component))
        assert found, f"{component} holds no source"
        wrong += [f"{path.name} includes {header}" for path, header in found if not header.startswith(allowed)]
    assert wrong == []


def test_every_folder_of_the_analyzer_is_a_component_that_the_manual_names(project, components):
    folders = {f"analyzer/{path.name}" for path in (project / "analyzer").iterdir() if path.is_dir()}
    assert folders <= set(components)
    page = (project / "docs/architecture.md").read_text("utf-8")
    assert re.findall(r"^\| `([\w/]+)` \|", page, re.MULTILINE)[: len(components)] == components


def test_only_its_own_tests_use_the_command_line(project):
    users = {path.parent.name for path, header in includes(project / "tests") if header.startswith("analyzer/cli/")}
    assert users == {"cli"}
    assert not [path for path in project.glob("tests/**/CMakeLists.txt") if "dllscope::cli" in path.read_text("utf-8")]
