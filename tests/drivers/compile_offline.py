"""Usage: with-driver amd-gpu|intel-gpu python3 compile_offline.py CHIP

Compiles every program to that GPU's machine code, and says which kernels need scratch memory.
"""
import re
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

KERNELS = Path(__file__).resolve().parents[2] / "kernels"
OPTIONS = ["-cl-std=CL1.2", "-D__IMAGE_SUPPORT__=1"]  # A driver would define that.


def run(*command: str | Path) -> str:
    ran = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if ran.returncode:
        sys.exit(ran.stdout or f"{command[0]} ended with status {ran.returncode}")
    return ran.stdout


def for_amd(source: Path, chip: str) -> list[str]:
    library = next(Path("/usr/lib").glob("*/amdgcn/bitcode"))
    code = run("clang-15", "-target", "amdgcn-amd-amdhsa", f"-mcpu={chip}",
               f"--rocm-device-lib-path={library}", *OPTIONS, "-O3", "-S", "-o", "-", source)
    kernels = re.findall(r"\.name: +(\w+)\n +\.private_segment_fixed_size: (\d+).*?\.vgpr_spill_count: (\d+)",
                         code, re.DOTALL)
    if not kernels:
        sys.exit(f"{source.name} gave no kernel")
    return [f"{name} ({size} bytes, {spills} spills)" for name, size, spills in kernels if int(size)]


def for_intel(source: Path, chip: str) -> list[str]:
    log = run("ocloc", "compile", "-file", source, "-device", chip, "-out_dir", source.parent,
              "-options", " ".join(OPTIONS))
    spilled = re.findall(r"kernel (\w+) .*spilled around (\d+)", log)
    return [f"{name} ({spills} spills)" for name, spills in spilled]


def main(chip: str) -> None:
    flattened = runpy.run_path(str(KERNELS / "embed.py"))["Flattened"]
    build = for_amd if chip.startswith("gfx") else for_intel
    programs = sorted(KERNELS.glob("*.cl"))
    scratch = []
    with tempfile.TemporaryDirectory() as folder:
        for program in programs:
            source = Path(folder) / program.name
            source.write_text(flattened(program).text, encoding="utf-8")
            scratch += build(source, chip)
    print(f"{len(programs)} programs; in scratch memory: {', '.join(scratch) or 'nothing'}")


if __name__ == "__main__":
    main(*sys.argv[1:])
