"""The batch tool's record of the files that it wrote, which alone it may replace."""
import hashlib
import json
from collections import defaultdict
from pathlib import Path

NAME = ".batch-ledger"


def digest(path: Path) -> str | None:
    """None unless it is a plain file."""
    if path.is_symlink() or not path.is_file():
        return None
    hashed = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            hashed.update(block)
    return hashed.hexdigest()


class Ledger:
    """A line of JSON for each finished job: {"job": text, "outputs": {name: SHA-256}}."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.jobs: dict[str, dict[str, str]] = {}
        self.written: defaultdict[str, set[str]] = defaultdict(set)
        for line in (folder / NAME).read_bytes().splitlines() if (folder / NAME).exists() else []:
            try:
                entry = json.loads(line)
                self.remember(entry["job"], entry["outputs"])
            except (ValueError, LookupError, TypeError, AttributeError):
                continue  # A run was killed while it wrote this one.

    def remember(self, job: str, outputs: dict[str, str]) -> None:
        for name, contents in outputs.items():
            self.written[name].add(contents)
        self.jobs[job] = outputs

    def name_of(self, path: Path) -> str:
        return str(path.relative_to(self.folder))

    def knows(self, path: Path) -> bool:
        return self.name_of(path) in self.written

    def is_ours(self, path: Path) -> bool:
        """Not once someone has changed it."""
        return self.knows(path) and digest(path) in self.written[self.name_of(path)]

    def outputs_of(self, job: str) -> list[Path]:
        """None unless all are still as that job left them."""
        outputs = {self.folder / name: contents for name, contents in self.jobs.get(job, {}).items()}
        return list(outputs) if all(digest(path) == contents for path, contents in outputs.items()) else []

    def add(self, job: str, staged_by_destination: dict[Path, Path]) -> None:
        """Before the files are moved there, so that an interrupted run leaves none that is unknown."""
        outputs = {self.name_of(path): str(digest(staged)) for path, staged in staged_by_destination.items()}
        with (self.folder / NAME).open("a") as file:
            file.write("\n" + json.dumps({"job": job, "outputs": outputs}))
        self.remember(job, outputs)
