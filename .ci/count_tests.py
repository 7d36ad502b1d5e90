"""Prints "N passed, N failed, N skipped" for the test cases in Meson's JSON logs; exits 1 on a failure.

If EXPECTED_SKIPS names a list of them, any other skip is a failure.
"""
import json
import os
import re
import sys
from collections import Counter
from pathlib import Path

from skips import GOOGLETEST_DISABLED, ExpectedSkips, Skip, skips_in

GOOGLETEST_CASE = re.compile(r"^\[ +(OK|FAILED|SKIPPED) +\] .* \(\d+ ms\)$", re.MULTILINE)
GOOGLETEST_OUTCOMES = {"OK": "passed", "FAILED": "failed", "SKIPPED": "skipped"}
PYTEST_SUMMARY = re.compile(r"^=* ?((?:\d+ \w+(?:, )?)+) in [\d.]+s", re.MULTILINE)
PYTEST_OUTCOMES = {"passed": "passed", "failed": "failed", "error": "failed", "errors": "failed",
                   "skipped": "skipped", "xfailed": "skipped"}
MESON_OUTCOMES = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}
CAUSE = re.compile(r"^(?:\[  FAILED  \] .* ms\)|SUMMARY: \w+Sanitizer.*|FAILED .*|\S+: Failure)$",
                   re.MULTILINE)
LEAKED_OBJECT = re.compile(r"object-alive, type-name=\(string\)\w.*")


def count_cases(output: str) -> Counter[str]:
    cases = Counter(GOOGLETEST_OUTCOMES[word] for word in GOOGLETEST_CASE.findall(output))
    cases["skipped"] += len(GOOGLETEST_DISABLED.findall(output))
    for summary in PYTEST_SUMMARY.findall(output):
        for number, word in re.findall(r"(\d+) (\w+)", summary):
            if word in PYTEST_OUTCOMES:
                cases[PYTEST_OUTCOMES[word]] += int(number)
    return +cases


def causes_of_failure(record: dict[str, str]) -> list[str]:
    """A program that ends inside a case, as in an abort, says why only in its last lines."""
    errors = record.get("stderr", "")
    causes = list(dict.fromkeys(CAUSE.findall(record["stdout"] + errors)[:10]))
    _, has_started, last_case = record["stdout"].rpartition("\n[ RUN      ] ")
    if has_started and not GOOGLETEST_CASE.search(last_case):
        name, *lines = last_case.splitlines()
        causes += [f"It ended in {name} with status {record['returncode']}."]
        causes += lines[-5:] + errors.splitlines()[-10:]
    return causes


def count_program(record: dict[str, str]) -> Counter[str]:
    """A program that lists no cases is one case. So is a crash or a leak that no case owns up to."""
    outcome = MESON_OUTCOMES.get(record["result"], "failed")
    # GStreamer's leaks tracer only logs what it finds.
    for leak in LEAKED_OBJECT.findall(record["stdout"] + record.get("stderr", "")):
        print(f"{record['name']} leaked: {leak}")
        outcome = "failed"
    cases = count_cases(record["stdout"])
    if outcome == "failed":  # At the end of a long run, this is all that a reader may see of it.
        print(f"{record['name']}: {record['result']}")
        for cause in causes_of_failure(record):
            print(f"  {cause}")
    if not cases or (outcome == "failed" and not cases["failed"]):
        cases[outcome] += 1
    return cases


def skips_of(record: dict[str, str], counted: int) -> list[Skip]:
    """A skip that no case owns up to has the program's name."""
    named = skips_in(record["stdout"])
    return named + [Skip(record["name"], "no reason was found")] * (counted - len(named))


def main(logs: list[str]) -> int:
    listing = os.environ.get("EXPECTED_SKIPS")
    expected = ExpectedSkips(Path(listing)) if listing else None
    total: Counter[str] = Counter()
    for log in map(Path, logs):
        records = log.read_text().splitlines() if log.exists() else []
        if not records:
            print(f"No test ran: {log} is missing or empty")
            total["failed"] += 1
        for record in map(json.loads, records):
            cases = count_program(record)
            for skip in skips_of(record, cases["skipped"]):
                if expected and not expected.allow(log.stem, skip):
                    print(f"Unexpected skip: {log.stem} | {skip.test} | {skip.reason}")
                    cases.update(skipped=-1, failed=1)
            total += +cases
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
