"""What CI does to save time hides no fault."""
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def compile_as_one(folder: Path, **sources: str) -> subprocess.CompletedProcess[str]:
    for name, text in sources.items():
        (folder / f"{name}.cpp").write_text(text)
    (folder / "all-unity0.cpp").write_text("".join(f"#include<{folder / name}.cpp>\n" for name in sources))
    command = "c++ -MD -MQ all.o -MF all.d -o all.o -c all-unity0.cpp".split()
    return subprocess.run([ROOT / ".ci/compile_unity.py", *command], cwd=folder, stderr=subprocess.PIPE,
                          text=True)


def test_a_unity_build_keeps_private_names_apart(tmp_path: Path) -> None:
    ran = compile_as_one(
        tmp_path,
        first="static int pick(int) { return 1; }\nenum { kHidden };\nint first() { return pick(0); }\n",
        overload="static int pick(long) { return 2; }\nint second() { return pick(0); }\n",
        clash="enum { kHidden };\nint third() { return 4; }\n",
        main="int first(), second(), third();\nint main() { return first() + second() + third(); }\n")
    assert (ran.returncode, ran.stderr) == (0, "")
    subprocess.run(["c++", "all.o", "-o", "program"], cwd=tmp_path, check=True)
    assert subprocess.run([tmp_path / "program"]).returncode == 7
    assert all(f"{name}.cpp" in (tmp_path / "all.d").read_text() for name in ("first", "overload", "clash"))


def test_a_unity_build_reports_a_mistake_once(tmp_path: Path) -> None:
    ran = compile_as_one(tmp_path, good="int good = 1;\n", bad="int bad = unknown;\n")
    assert ran.returncode != 0 and ran.stderr.count("error:") == 1 and "bad.cpp:1" in ran.stderr


def test_the_kernels_are_checked_until_the_same_sources_have_passed(tmp_path: Path) -> None:
    for name in (".ci", "examples", "kernels", "plugin", "tests"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("kernels.passed"))
    shutil.copy(ROOT / "meson.build", tmp_path)

    def passes(checks_pass: bool) -> bool:
        (tmp_path / "run").write_text(f"#!/bin/sh\n[ $2 = --drivers ] || {str(checks_pass).lower()}\n")
        (tmp_path / "run").chmod(0o755)
        return subprocess.run([tmp_path / ".ci/check-kernels"]).returncode == 0

    for folder in ("kernels/common", "plugin/device/opencl", "plugin/filters", "tests/filters"):
        (tmp_path / folder / "new.h").write_text("")
        assert [passes(False), passes(False), passes(True), passes(False)] == [False, False, True, True]
    for folder in ("plugin/elements", "plugin/device/cuda"):
        (tmp_path / folder / "new.h").write_text("")
        assert passes(False)
