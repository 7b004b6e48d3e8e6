"""The order of the inputs, the order of their files and the number of threads change no byte of a report."""

import json
import random
import zipfile

import pytest

VERBS = ["scan", "check", "lazy", "tree", "duplicates", "size --by reach,file", "why *.dll"]


def repack(wheel, folder, shuffler):
    with zipfile.ZipFile(wheel) as original, zipfile.ZipFile(folder / wheel.name, "w") as copy:
        names = original.namelist()
        for name in shuffler.sample(names, len(names)):
            copy.writestr(name, original.read(name))
    return folder / wheel.name


@pytest.mark.parametrize("verb", VERBS)
def test_order_and_threads_change_nothing(dllscope, sample_wheels, tmp_path, verb):
    reports = set()
    for seed, jobs in enumerate([1, 2, 8]):
        shuffler = random.Random(seed)
        wheels = [repack(wheel, tmp_path, shuffler) for wheel in sample_wheels.values()]
        shuffler.shuffle(wheels)
        reports.add(dllscope(*verb.split(), *wheels, "--format", "json", "--jobs", jobs, status=None).stdout)
    (report,) = reports
    assert json.loads(report)["environments"][0]["complete"]
