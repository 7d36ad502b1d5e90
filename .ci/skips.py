"""Finds the tests that a program skipped, and tells the expected from the others."""
import re
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

GOOGLETEST_SKIP = re.compile(r"^\[ RUN +\] (\S+)\n((?:(?!\[ RUN ).*\n)*?)\[ +SKIPPED \] \1 \(", re.MULTILINE)
GOOGLETEST_REASON = re.compile(r": Skipped\n(.*)")
GOOGLETEST_DISABLED = re.compile(r"^\[ DISABLED \] (\S+)", re.MULTILINE)
PYTEST_SKIP = re.compile(r"^SKIPPED \[(\d+)\] (?:.*?/)?(\w+\.py)(?::\d+)?: (.*)", re.MULTILINE)


class Skip(NamedTuple):
    test: str
    reason: str


def skips_in(output: str) -> list[Skip]:
    """One for each case. Pytest names only the file."""
    skips = [Skip(test, " ".join(GOOGLETEST_REASON.findall(said)[:1]))
             for test, said in GOOGLETEST_SKIP.findall(output)]
    skips += [Skip(test, "disabled") for test in GOOGLETEST_DISABLED.findall(output)]
    for cases, file, reason in PYTEST_SKIP.findall(output):
        skips += [Skip(file, reason)] * int(cases)
    return skips


class ExpectedSkips:
    def __init__(self, listing: Path) -> None:
        lines = [line for line in listing.read_text().splitlines() if line and not line.startswith("#")]
        self._rules = [[column.strip() for column in line.split("|")] for line in lines]

    def allow(self, run: str, skip: Skip) -> bool:
        return any(run in runs.split() and fnmatchcase(skip.test, test) and fnmatchcase(skip.reason, reason)
                   for runs, test, reason in self._rules)
