"""Fixtures that open the HTML report in Chromium. CHROMIUM names a browser that is not on PATH."""

import importlib.util
import itertools
import json
import os
import shutil

import pytest

BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def browser():
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSER_NAMES)), None)
    if not program or not importlib.util.find_spec("playwright"):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("the browser tests need Chromium and Playwright")
    with importlib.import_module("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


class Report:
    """A page on disk, and the JSON document that the same run printed."""

    def __init__(self, path, document):
        self.path = path
        self.document = document

    @property
    def environment(self):
        return self.document["environments"][0]

    @property
    def load(self):
        return self.environment["loads"][0]

    def binary(self, name):
        (binary,) = (each for each in self.environment["binaries"] if each["path"].endswith(f"/{name}"))
        return binary


@pytest.fixture(scope="session")
def make_report(dllscope, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    numbers = itertools.count()

    def make(*arguments, status=0):
        path = folder / f"{next(numbers)}.html"
        data = path.with_suffix(".json")
        dllscope(*arguments, "-o", path, "-o", data, status=status)
        return Report(path, json.loads(data.read_text(encoding="utf-8")))

    return make


@pytest.fixture(scope="session")
def report(make_report, sample_env):
    return make_report("scan", sample_env, "--import", "ember_gpu")


@pytest.fixture(scope="session")
def report_of_all_imports(make_report, sample_env):
    return make_report("scan", sample_env)


@pytest.fixture
def show(browser):
    """Opens a report. The test fails if the page logs anything, throws, or asks for anything but itself."""
    context = browser.new_context(reduced_motion="reduce")
    context.set_default_timeout(20_000)
    complaints = []

    def open_page(report, fragment="", width=1400):
        address = report.path.as_uri()
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 1000})
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.on("request", lambda request: request.url.startswith(address) or complaints.append(request.url))
        page.goto(f"{address}#{fragment}")
        page.locator("footer").wait_for()
        return page

    open_page.complaints = complaints
    yield open_page
    context.close()
    assert complaints == []
