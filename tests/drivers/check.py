"""Runs every kernel on other OpenCL drivers, and compiles them for GPUs that are not here."""
import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent
CANNOT_HAVE_DRIVER = 77
TIME_LIMIT = ["timeout", "--verbose", "--kill-after=5", "1200"]  # A miscompiled kernel may never end.

# How each driver gives its platform and its version.
DRIVERS = {
    "rusticl": r"rusticl .*",
    "rusticl-trixie": r"rusticl 25\..*",
    "pocl-5": r"Portable Computing Language 5\..*",
    "pocl-6": r"Portable Computing Language 6\..*",
    "pocl-7": r"Portable Computing Language 7\..*",
    "intel": r"Intel\(R\) OpenCL .*",
}
COMPILERS = {"amd-gpu": ["gfx900", "gfx1030"], "intel-gpu": ["tgllp"]}
REQUIRED_IN_CI = {"rusticl", "pocl-7", "intel", *COMPILERS}

Outcome = tuple[str, str, str]  # Meson's word for the result, a remark, and the output.


def under(name: str, *command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*TIME_LIMIT, HERE / "with-driver", name, *command],
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")


def run_kernels(build: Path, name: str, shape: str) -> Outcome:
    listing = under(name, "clinfo", "--raw").stdout
    platforms = re.findall(r"^ +CL_PLATFORM_NAME +(.*)", listing, re.MULTILINE)
    found = " ".join(platforms + re.findall(r" CL_DRIVER_VERSION +(.*)", listing))
    if len(platforms) != 1 or not re.fullmatch(DRIVERS[name], found):
        return "FAIL", f"wanted this driver alone, but found: {found or 'none'}", listing
    program = build / "tests/filters/filters-test"
    ran = under(name, program, f"--gtest_filter=*EachKernel*/opencl_{shape}_shape")
    if "[       OK ]" not in ran.stdout or "[  SKIPPED ]" in ran.stdout:
        return "FAIL", f"{found}: not every test ran", ran.stdout
    return "FAIL" if ran.returncode else "OK", found, ran.stdout


def compile_kernels(name: str, chip: str) -> Outcome:
    ran = under(name, sys.executable, "-B", HERE / "compile_offline.py", chip)
    return "FAIL" if ran.returncode else "OK", "" if ran.returncode else ran.stdout.strip(), ran.stdout


def jobs(build: Path, name: str) -> Iterator[tuple[str, Callable[[], Outcome]]]:
    fetched = under(name, "true")
    if fetched.returncode:
        required = os.environ.get("CI") == "true" and name in REQUIRED_IN_CI
        result = "SKIP" if fetched.returncode == CANNOT_HAVE_DRIVER and not required else "FAIL"
        yield name, lambda: (result, fetched.stdout.strip().rpartition("\n")[2], fetched.stdout)
    elif name in DRIVERS:
        for shape in ["gpu"] if name.startswith("rusticl") else ["cpu", "gpu"]:  # Those that it gets.
            yield f"{name}, {shape} shape", partial(run_kernels, build, name, shape)
    else:
        for chip in COMPILERS[name]:
            yield f"{name}, compiled for {chip}", partial(compile_kernels, name, chip)


def report(title: str, job: Callable[[], Outcome]) -> str:
    """Runs the job, and returns a line of a Meson log."""
    start = time.monotonic()
    result, remark, output = job()
    details = output if result == "FAIL" else ""
    print(f"{details}{result:4} {time.monotonic() - start:4.0f} s  {title}: {remark}", flush=True)
    return json.dumps({"name": title, "result": result, "stdout": output}) + "\n"


def main() -> None:
    known = [*DRIVERS, *COMPILERS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("log", type=Path, help="where to write the results, for .ci/count_tests.py")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(known)}; by default all")
    arguments = parser.parse_args()
    if unknown := sorted(set(arguments.names) - set(known)):
        parser.error(f"there is no driver called {unknown[0]}. Choose from: {', '.join(known)}")

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        lines = [pool.submit(report, *job) for name in arguments.names or known
                 for job in jobs(arguments.build, name)]
    arguments.log.write_text("".join(line.result() for line in lines))


if __name__ == "__main__":
    main()
