#!/usr/bin/python3 -B
"""Usage: compile_unity.py COMPILER ARGUMENT...

Stands before the compiler in a unity build of Meson's, where sources could otherwise not have private names
in common. It compiles those that do apart, and links the parts into the one object that Meson expects.
"""
import os
import re
import subprocess
import sys
from pathlib import Path

from source_groups import groups_of, passes_in_parts

UNITY_FILE = re.compile(r"-unity\d+\.cpp$")


def replaced(command: list[str], values: dict[str, Path]) -> list[str]:
    """With another value after each of these options."""
    return [str(values.get(before, word)) for before, word in zip(["", *command], command)]


def compile_in_parts(command: list[str]) -> bool:
    unity, target, depfile = (Path(command[command.index(option) + 1]) for option in ("-c", "-o", "-MF"))
    parts: list[Path] = []

    def compiles(group: list[Path]) -> bool:
        part = unity.with_name(f"{unity.stem}-part{len(parts)}.cpp")
        part.write_text("".join(f'#include "{source.resolve()}"\n' for source in group))
        paths = {"-c": part, "-o": part.with_suffix(".o"), "-MF": part.with_suffix(".d")}
        # GCC takes an included source for a header, where private types would be a mistake.
        ran = subprocess.run([*replaced(command, paths), "-Wno-subobject-linkage"], stderr=subprocess.PIPE)
        if ran.returncode == 0 or len(group) == 1:
            sys.stderr.buffer.write(ran.stderr)
        if ran.returncode == 0:
            parts.append(part)
        return ran.returncode == 0

    sources = map(Path, re.findall(r"#include ?<(.*)>", unity.read_text()))
    if not all(passes_in_parts(group, compiles) for group in groups_of(sources)):
        return False
    depfile.write_text("".join(part.with_suffix(".d").read_text() for part in parts))
    objects = [part.with_suffix(".o") for part in parts]
    return subprocess.run(["ld", "--relocatable", "-o", target, *objects]).returncode == 0


def main(command: list[str]) -> int:
    if not UNITY_FILE.search(command[-1]):
        os.execvp(command[0], command)
    return 0 if compile_in_parts(command) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
