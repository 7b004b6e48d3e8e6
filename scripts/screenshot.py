"""Makes docs/images/report.png from the benchmark's `intel` environment. It needs what .ci/run installs.

Usage: scripts/within python -m scripts.screenshot
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.environments import downloads

PROJECT = Path(__file__).resolve().parents[1]
PICTURE = PROJECT / "docs" / "images" / "report.png"
VIEW = "file=Lib/site-packages/torch/lib/torch_cpu.dll"


def take_picture(report: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM", "/usr/bin/chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 900}, color_scheme="light")
        page.goto(f"{report.as_uri()}#{VIEW}")
        page.locator(".tile.selected").wait_for()
        page.screenshot(path=PICTURE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--environment", type=Path, help="that environment, if it is installed already")
    parser.add_argument("--program", type=Path, default=PROJECT / "scripts" / "run", help="the dllscope to run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        environment = (options.environment or downloads.environment("intel")).resolve()
        report = Path(scratch, "report.html")
        # The page shows the input's name as given, which should not be a path of this machine.
        command = [options.program.resolve(), "scan", environment.name, "--import", "torch", "-o", report]
        subprocess.run(command, cwd=environment.parent, check=True)
        take_picture(report)


if __name__ == "__main__":
    main()
