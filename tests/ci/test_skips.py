"""A skip fails a run that has a list of expected skips, unless it is on that list."""
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

COUNT_TESTS = Path(__file__).resolve().parents[2] / ".ci/count_tests.py"
GOOGLETEST = """[ RUN      ] Each/Flip.Mirrors/opencl
[       OK ] Each/Flip.Mirrors/opencl (3 ms)
[ RUN      ] Each/Flip.Mirrors/cuda
targets.cpp:52: Skipped
There is no GPU
[  SKIPPED ] Each/Flip.Mirrors/cuda (0 ms)
"""


def count(folder: Path, output: str, expected: str | None, result: str = "OK") -> tuple[int, str]:
    (folder / "plain.json").write_text(json.dumps({"name": "program", "result": result, "stdout": output}))
    (folder / "expected").write_text(f"# A reason.\n{expected}\n")
    environment = os.environ | {"EXPECTED_SKIPS": "" if expected is None else str(folder / "expected")}
    ran = subprocess.run([sys.executable, "-B", COUNT_TESTS, folder / "plain.json"], env=environment,
                         stdout=subprocess.PIPE, text=True)
    return ran.returncode, ran.stdout.splitlines()[-1]


@pytest.mark.parametrize("expected", [None, "asan plain | */cuda | *no GPU"])
def test_a_skip_passes_if_it_is_listed_or_there_is_no_list(tmp_path: Path, expected: str | None) -> None:
    assert count(tmp_path, GOOGLETEST, expected) == (0, "1 passed, 0 failed, 1 skipped")


@pytest.mark.parametrize("expected", ["", "asan | * | *", "plain | */opencl | *", "plain | * | *no driver"])
def test_its_run_its_name_and_its_reason_must_all_be_listed(tmp_path: Path, expected: str) -> None:
    assert count(tmp_path, GOOGLETEST, expected) == (1, "1 passed, 1 failed, 0 skipped")


def test_a_skipped_program_and_a_disabled_case_fail(tmp_path: Path) -> None:
    assert count(tmp_path, "", "", result="SKIP") == (1, "0 passed, 1 failed, 0 skipped")
    disabled = GOOGLETEST + "[ DISABLED ] Flip.DISABLED_Turns\n"
    assert count(tmp_path, disabled, "plain | */cuda | *") == (1, "1 passed, 1 failed, 1 skipped")


@pytest.mark.parametrize("stdout, stderr, cause", [
    ("", "SUMMARY: ThreadSanitizer: data race\n", "  SUMMARY: ThreadSanitizer: data race\n"),
    ("[ RUN      ] Pool.Grows\nBail out!\n", "Assertion `count > 0' failed.\n",
     "  It ended in Pool.Grows with status -6.\n  Bail out!\n  Assertion `count > 0' failed.\n"),
])
def test_a_failure_is_named_with_its_cause(tmp_path: Path, stdout: str, stderr: str, cause: str) -> None:
    record = {"name": "program", "result": "FAIL", "returncode": -6, "stdout": GOOGLETEST + stdout,
              "stderr": stderr}
    (tmp_path / "tsan.json").write_text(json.dumps(record))
    ran = subprocess.run([sys.executable, "-B", COUNT_TESTS, tmp_path / "tsan.json"], stdout=subprocess.PIPE,
                         env=os.environ | {"EXPECTED_SKIPS": ""}, text=True)
    assert re.match(re.escape(f"program: FAIL\n{cause}") + r"\d+ passed, 1 failed", ran.stdout)


def test_each_way_to_skip_in_pytest_is_found(tmp_path: Path) -> None:
    (tmp_path / "test_sample.py").write_text("""import pytest
@pytest.mark.parametrize("twice", [1, 2])
def test_listed(twice): pytest.skip("no GPU")
def test_import(): pytest.importorskip("no_such_module")
@pytest.mark.xfail
def test_known_fault(): assert False
""")
    output = subprocess.check_output([sys.executable, "-m", "pytest", "-rs"], cwd=tmp_path, text=True)
    assert count(tmp_path, output, "plain | test_sample.py | no GPU") == (1, "0 passed, 2 failed, 2 skipped")
