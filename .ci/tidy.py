"""Usage: tidy.py BUILD_DIR SOURCE...

Runs clang-tidy on each source that the build compiles, reading several at a time.
"""
import json
import os
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from source_groups import groups_of, passes_in_parts


def by_target(build: Path, sources: list[Path]) -> list[list[Path]]:
    """The sources of one target and language have the same flags."""
    targets: dict[tuple[str, ...], list[Path]] = defaultdict(list)
    waiting = {source.resolve() for source in sources}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["directory"], entry["file"]).resolve()
        if source in waiting:
            waiting.remove(source)
            words = shlex.split(entry["command"])
            targets[tuple(words[:words.index("-MQ")])].append(source)
    return list(targets.values())


def is_tidy(build: Path, group: list[Path]) -> bool:
    *others, last = group
    arguments = ["-w", "-fno-caret-diagnostics", *(f"-include{source}" for source in others)]
    command = ["clang-tidy", "-p", str(build), "--quiet", *(f"--extra-arg={word}" for word in arguments)]
    ran = subprocess.run([*command, last], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if ran.returncode and not others:
        print(ran.stdout, end="", flush=True)
    return ran.returncode == 0


def main(build: Path, *sources: Path) -> int:
    groups = [group for target in by_target(build, list(sources)) for group in groups_of(target)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(partial(passes_in_parts, passes=partial(is_tidy, build)), groups))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
