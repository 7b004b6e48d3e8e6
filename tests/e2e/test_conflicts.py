"""Distributions that install one path, as wheels, as pip leaves them, and as conda does."""

import base64
import hashlib
import json
import zipfile

import pytest

SITE = "Lib/site-packages"
DECLARATION = "__path__ = __import__('pkgutil').extend_path(__path__, __name__)\n"
FIRST = "# Copyright 2021\n" + DECLARATION
SAME_CODE = "\ufeff# Copyright 2023\r\n\r\n" + DECLARATION.replace("\n", "  # shared\r\n")
OTHER_CODE = "import os\n" + DECLARATION


def conflicts(dllscope, *paths):
    findings = dllscope.environment("check", *paths, status=None)["findings"]
    return [finding for finding in findings if finding["rule"] == "file-conflict"]


def distribution(name, source):
    digest = base64.urlsafe_b64encode(hashlib.sha256(source.encode()).digest()).decode().rstrip("=")
    return {
        "space/__init__.py": source,
        f"{name}-1.dist-info/METADATA": f"Name: {name}\nVersion: 1\n",
        f"{name}-1.dist-info/WHEEL": "Tag: cp312-cp312-win_amd64\n",
        f"{name}-1.dist-info/RECORD": f"space/__init__.py,sha256={digest},{len(source.encode())}\n",
    }


@pytest.mark.parametrize(("second", "count"), [(SAME_CODE, 0), (OTHER_CODE, 1)])
def test_wheels_conflict_only_over_a_namespaces_code(dllscope, tmp_path, second, count):
    wheels = [tmp_path / f"{name}-1-cp312-cp312-win_amd64.whl" for name in "ab"]
    for wheel, source in zip(wheels, (FIRST, second), strict=True):
        with zipfile.ZipFile(wheel, "w") as archive:
            for path, text in distribution(wheel.name[0], source).items():
                archive.writestr(path, text)
    assert len(conflicts(dllscope, *wheels)) == count


@pytest.mark.parametrize(("second", "count"), [(SAME_CODE, 0), (OTHER_CODE, 1)])
def test_an_installed_namespace_declaration_is_no_conflict(dllscope, env_copy, second, count):
    for path, text in (distribution("a", FIRST) | distribution("b", second)).items():
        (env_copy / SITE / path).parent.mkdir(exist_ok=True)
        (env_copy / SITE / path).write_bytes(text.encode())
    assert len(conflicts(dllscope, env_copy)) == count


@pytest.mark.parametrize(("overwritten", "count"), [(b"kept", 0), (b"lost", 1)])
def test_conda_packages_conflict_by_their_recorded_hashes(dllscope, env_copy, overwritten, count):
    (env_copy / "conda-meta").mkdir()
    (env_copy / "table.dat").write_bytes(b"kept")
    for name, data in {"alpha": b"kept", "beta": overwritten}.items():
        paths = [{"_path": "table.dat", "sha256": hashlib.sha256(data).hexdigest()}]
        record = {"name": name, "version": "1", "paths_data": {"paths": paths}, "files": ["table.dat"]}
        (env_copy / "conda-meta" / f"{name}-1-0.json").write_text(json.dumps(record))
    found = conflicts(dllscope, env_copy)
    assert len(found) == count
    assert all("alpha and beta" in each["message"] and "now alpha's" in each["fix"] for each in found)
