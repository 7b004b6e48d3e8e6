"""Sums up the JUnit reports in a folder: a line on what was skipped, if anything was, and "N passed, N failed"."""

import re
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    return "passed" if case.find("skipped") is None else "skipped"


def reason_for(skip: ElementTree.Element) -> str:
    """Of a module that is skipped whole, pytest gives the reason in the text, as the last item of a tuple."""
    in_text = re.search(r"Skipped: (.*)['\"]\)$", skip.text or "")
    return in_text[1] if in_text else skip.get("message", "no reason given")


def main() -> None:
    reports = sorted(Path(sys.argv[1]).glob("*.xml"))
    cases = [case for report in reports for case in ElementTree.parse(report).iter("testcase")]
    reasons = Counter(reason_for(skip) for case in cases for skip in case.iter("skipped"))
    if reasons:
        listed = "; ".join(f"{count} ({reason})" for reason, count in reasons.most_common())
        print(f"Skipped: {listed}. On Debian, `.ci/run tests` installs the missing tools and runs these too.")
    counts = Counter(map(outcome, cases))
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")


if __name__ == "__main__":
    main()
