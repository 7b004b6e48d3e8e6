"""Makes docs/images/report.png from public wheels, and prints the page's size and drawing time.

Usage: scripts/within python scripts/screenshot.py [--wheels FOLDER]. It needs Playwright and Chromium.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

PROJECT = Path(__file__).resolve().parents[1]
PICTURE = PROJECT / "docs" / "images" / "report.png"
PACKAGES = ("dpnp==0.20.0",)
STATEMENT = "dpnp"
VIEW = "file=Library/bin/mkl_sycl_blas.6.dll"
TIMED_RUNS = 5


def download_wheels(folder: Path) -> Path:
    target = [
        "--platform",
        "win_amd64",
        "--python-version",
        "3.11",
        "--only-binary",
        ":all:",
    ]
    subprocess.run(
        [sys.executable, "-m", "pip", "download", *target, "--dest", folder, *PACKAGES],
        check=True,
    )
    return folder


def drawing_time(browser: Browser, report: Path) -> float:
    """Milliseconds from the start of navigation until the page has drawn itself."""
    with browser.new_page() as page:
        page.goto(report.as_uri())
        page.locator("footer").wait_for()
        return float(
            page.evaluate("performance.getEntriesByName('drawn')[0].startTime")
        )


def take_picture(browser: Browser, report: Path) -> None:
    with browser.new_page(
        viewport={"width": 1360, "height": 860}, color_scheme="light"
    ) as page:
        page.goto(f"{report.as_uri()}#{VIEW}")
        page.locator(".tile.selected").wait_for()
        page.screenshot(path=PICTURE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--wheels", type=Path, help="the wheels, if they are downloaded already"
    )
    parser.add_argument(
        "--program",
        type=Path,
        default=PROJECT / "scripts" / "run",
        help="the dllscope to run",
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        wheels = options.wheels or download_wheels(Path(scratch, "wheels"))
        report = Path(scratch, "report.html")
        subprocess.run(
            [options.program, "scan", wheels, "--import", STATEMENT, "-o", report],
            check=True,
        )
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM", "/usr/bin/chromium")
        )
        take_picture(browser, report)
        median = statistics.median(
            drawing_time(browser, report) for _ in range(TIMED_RUNS)
        )
        print(
            f"The page has {report.stat().st_size:,} bytes, and draws in {median:.0f} ms."
        )


if __name__ == "__main__":
    main()
