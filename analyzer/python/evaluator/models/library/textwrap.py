"""Model of `textwrap`."""

from typing import Any

from . import host


def dedent(text: str) -> Any:
    # Versions disagree on what a blank line is.
    if not host.is_known(text) or "\r" in text or "\f" in text:
        return host.UNKNOWN
    lines = [line if line.strip(" \t") else "" for line in text.split("\n")]
    margins = sorted({line[: len(line) - len(line.lstrip(" \t"))] for line in lines if line}) or [""]
    margin = margins[0]
    while not margins[-1].startswith(margin):
        margin = margin[:-1]
    return "\n".join(line[len(margin) :] for line in lines)
