"""Runs commands and takes their costs from the kernel."""

import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

QUIET = [(os.POSIX_SPAWN_OPEN, descriptor, os.devnull, os.O_WRONLY, 0) for descriptor in (1, 2)]


@dataclass(frozen=True)
class Command:
    label: str
    words: list[str]
    status: int = 0
    """Any other exit status ends the benchmark, since a failure may well be fast."""


@dataclass(frozen=True)
class Run:
    wall_seconds: float
    cpu_seconds: float
    bytes_read: float
    """By read calls. What a program maps into memory is not counted."""


@dataclass(frozen=True)
class Cost:
    median: Run
    peak_bytes: int


def run_once(command: Command) -> Run:
    started = time.perf_counter()
    process = os.posix_spawnp(command.words[0], command.words, os.environ, file_actions=QUIET)
    # Its counters can be read for as long as it is not reaped.
    os.waitid(os.P_PID, process, os.WEXITED | os.WNOWAIT)
    wall_seconds = time.perf_counter() - started
    counters = dict(line.split(": ") for line in Path(f"/proc/{process}/io").read_text().splitlines())
    _, status, usage = os.wait4(process, 0)
    if (code := os.waitstatus_to_exitcode(status)) != command.status:
        raise SystemExit(f"exit status {code} from: {' '.join(command.words)[:300]}")
    return Run(wall_seconds, usage.ru_utime + usage.ru_stime, int(counters["rchar"]))


def peak_bytes(command: Command) -> int:
    """A child's peak starts at its parent's, so the small GNU time must start it in place of Python."""
    with tempfile.NamedTemporaryFile("r") as report:
        timed = ["time", "--quiet", "--format=%M", f"--output={report.name}", *command.words]
        subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
        return int(report.read()) * 1024


def median_of(runs: list[Run]) -> Run:
    return Run(
        statistics.median(run.wall_seconds for run in runs),
        statistics.median(run.cpu_seconds for run in runs),
        statistics.median(run.bytes_read for run in runs),
    )


def measure(commands: list[Command], repeats: int) -> list[Cost]:
    """The run for the peak also warms the cache. Then the commands take turns, so that a busy spell hits them alike."""
    peaks = [peak_bytes(command) for command in commands]
    rounds = [[run_once(command) for command in commands] for _ in range(repeats)]
    return [Cost(median_of([runs[position] for runs in rounds]), peak) for position, peak in enumerate(peaks)]
