"""Prints the size of HTML reports, and how long Chromium takes to draw them. It needs Playwright."""

import argparse
import os
import statistics
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

RUNS = 5


def draw(browser: Browser, report: Path) -> tuple[float, float]:
    """Seconds until the page is drawn: on the clock, and of CPU in the process that draws it."""
    with browser.new_page() as page:
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")
        page.goto(report.resolve().as_uri())
        page.locator("footer").wait_for()
        metrics = {metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]}
        return page.evaluate("performance.getEntriesByName('drawn')[0].startTime") / 1000, metrics["ProcessTime"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path, nargs="+")
    reports = parser.parse_args().reports
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM", "/usr/bin/chromium"))
        for report in reports:
            runs = [draw(browser, report) for _ in range(RUNS)]
            wall, cpu = (statistics.median(times) for times in zip(*runs, strict=True))
            print(f"{report}: {report.stat().st_size:,} bytes, {wall:.2f} s, {cpu:.2f} s of CPU")


if __name__ == "__main__":
    main()
