#!/usr/bin/python3
"""Sends every picture and video in a folder through a chain of filters, into another folder.

    batch.py scans clean "gpurotate angle=-2 ! gpubinarize method=adaptive" --format png

Exits with 1 if any file failed, and with 2 if nothing could be tried.
"""
import argparse
import importlib
import json
import os
import re
import signal
import sys
import tempfile
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

import folders
import ledger
import media

try:
    import job
except ImportError as missing:
    print(f"batch.py needs the Python module {missing.name}; see docs/examples.md", file=sys.stderr)
    sys.exit(2)

# Each source with a call that gives its paths, device and notes, or raises the reason why there are none.
Outcomes = Iterator[tuple[Path, Callable[[], tuple[list[Path], str, list[str]]]]]
SPELLINGS = {".jpeg": ".jpg", ".tif": ".tiff"}


def run_here(sources: list[Path], *details: Any) -> Outcomes:
    for source in sources:
        yield source, partial(job.convert, source, *details)


def on_worker(source: Path, code: dict[str, str], details: tuple[Any, ...]) -> tuple[Any, ...]:
    """Dask sends this function itself. It, its result and its errors name none of our modules, so the
    scheduler needs neither them nor GStreamer."""

    def load() -> Any:
        if getattr(sys.modules.get("job"), "CODE", None) != code:
            with tempfile.TemporaryDirectory() as folder:
                for name, text in code.items():
                    Path(folder, f"{name}.py").write_text(text, encoding="utf-8")
                    sys.modules.pop(name, None)
                sys.path.insert(0, folder)
                try:
                    vars(importlib.import_module("job"))["CODE"] = code
                finally:
                    sys.path.remove(folder)
        return sys.modules["job"]

    try:
        with vars(sys).setdefault("gpufilters_batch_lock", threading.Lock()):
            loaded = load()
        return tuple(loaded.convert(source, *details))
    except Exception as error:
        reason = str(error)
    raise RuntimeError(reason)


def run_on_cluster(scheduler: str, sources: list[Path], *details: Any) -> Outcomes:
    """The scheduler hands the files of a worker that dies to the others."""
    from distributed import Client, as_completed

    code = {name: Path(__file__).with_name(f"{name}.py").read_text(encoding="utf-8")
            for name in ("job", "media", "pictures", "stills", "transcode")}
    with Client(scheduler) as client:
        futures = client.map(partial(on_worker, code=code, details=details), sources, pure=False)
        source_of = dict(zip(futures, sources))
        for future in as_completed(futures):
            yield source_of[future], future.result


def digests_of_named_files(chain: str) -> list[str]:
    """Of the kernels, calibrations, LUTs and pictures that its settings name."""
    values = re.findall(r"""=\s*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|((?:\\.|[^\s!])+))""", chain)
    names = [re.sub(r"\\(.)", r"\1", "".join(value)) for value in values]
    return [str(ledger.digest(Path(name).resolve())) for name in names if os.path.isfile(name)]


class Batch:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.input, self.output = arguments.input.resolve(), arguments.output.resolve()
        self.ledger = ledger.Ledger(self.output)
        self.notes: defaultdict[str, list[Path]] = defaultdict(list)
        self.sources = []
        self.has_read_all = True
        self.named_files = digests_of_named_files(arguments.chain)
        for path in folders.visible_files(self.input, self.report_unreadable):
            real = path.parent.resolve() / path.name
            if self.input.is_relative_to(self.output) or not real.is_relative_to(self.output):
                self.sources.append(path)
            elif not self.ledger.knows(real):
                self.notes["it is in the output folder, and so no input"].append(path)
        self.taken = {source.resolve() for source in self.sources}

    def report_unreadable(self, path: Path, reason: str) -> None:
        self.has_read_all = False
        print(f"{path.relative_to(self.input)}: {reason}", file=sys.stderr)

    def job_for(self, source: Path) -> str:
        """It changes with whatever would change the output."""
        status = source.stat()
        return json.dumps([str(source.relative_to(self.input)), status.st_size, status.st_mtime_ns,
                           self.arguments.chain, self.arguments.format, *self.named_files])

    def destination(self, source: Path, staged: Path, page: int) -> Path:
        path: Path = self.output / source.relative_to(self.input)
        if SPELLINGS.get(path.suffix.lower(), path.suffix.lower()) != staged.suffix:
            path = path.with_name(path.name + staged.suffix)
        if page > 1:
            path = path.with_stem(f"{path.stem}-{page}")
        if path.resolve() in self.taken:
            raise media.MediaError(f"its output would overwrite {path}, which is an input or another output")
        if os.path.lexists(path) and not (self.arguments.overwrite or self.ledger.is_ours(path)
                                          or ledger.digest(path) == ledger.digest(staged)):
            raise media.MediaError(f"its output would overwrite {path}, which this tool did not write or "
                                   "which has changed since. Move that, or add --overwrite.")
        return path

    def publish(self, source: Path, job_text: str, staged: list[Path]) -> None:
        """Gives each finished file its name in one step."""
        moves = {self.destination(source, path, page): path for page, path in enumerate(staged, start=1)}
        self.ledger.add(job_text, moves)
        for destination, path in moves.items():
            destination.parent.mkdir(parents=True, exist_ok=True)
            path.replace(destination)
            self.taken.add(destination.resolve())

    def run(self) -> bool:
        if not self.sources:
            raise media.MediaError(f"there are no files in {self.input}")
        job.check(self.arguments.chain)
        jobs = {source: self.job_for(source) for source in self.sources}
        for source in self.sources if self.arguments.resume else []:
            if outputs := self.ledger.outputs_of(jobs[source]):
                self.taken.update(output.resolve() for output in outputs)
                del jobs[source]
        written: Counter[str] = Counter()
        scheduler = self.arguments.scheduler

        # Jobs write only in here, so whatever a dying worker leaves half-written goes with the folder.
        with folders.staging(self.output) as folder:
            work = (list(jobs), self.arguments.chain, folder, self.arguments.format)
            outcomes = run_on_cluster(scheduler, *work) if scheduler else run_here(*work)
            for source, get_result in tqdm(outcomes, total=len(jobs), unit="file"):
                try:
                    staged, device, notes = get_result()
                    self.publish(source, jobs[source], staged)
                except Exception as error:
                    tqdm.write(f"{source.relative_to(self.input)}: {error}", file=sys.stderr)
                    continue
                written[device] += 1
                for note in dict.fromkeys(notes):
                    self.notes[note].append(source)

        if len(jobs) < len(self.sources):
            print(f"{len(self.sources) - len(jobs)} of {len(self.sources)} files were done already")
        for device, count in written.items():
            print(f"{count} of {len(self.sources)} files written, filtered on {device}")
        return self.has_read_all and written.total() == len(jobs)

    def report_notes(self) -> None:
        for note, paths in self.notes.items():
            names = ", ".join(str(path.relative_to(self.input)) for path in paths)
            print(f"{names}: {note}", file=sys.stderr)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("input", type=Path, help="the folder to read, with its subfolders")
    parser.add_argument("output", type=Path, help="the folder to write")
    parser.add_argument("chain", help="elements as gst-launch-1.0 takes them, such as 'gpugray ! gpuflip'")
    parser.add_argument("--format", choices=["jpeg", "png", "tiff"],
                        type=lambda name: name.lower().replace("jpg", "jpeg"),
                        help="for every picture; in PNG and TIFF, black and white then takes one bit a pixel")
    parser.add_argument("--resume", action="store_true", help="skip the files that the same command has done")
    parser.add_argument("--overwrite", action="store_true",
                        help="also replace files that this tool did not write")
    parser.add_argument("--scheduler", metavar="ADDRESS",
                        help="a Dask scheduler whose workers have the plugin and see both folders")
    arguments = parser.parse_args()
    if not arguments.input.is_dir():
        parser.error(f"{arguments.input} is not a folder")
    if arguments.input.resolve() == arguments.output.resolve():
        parser.error("the output folder must differ from the input folder")

    for ending in (signal.SIGTERM, signal.SIGHUP):  # Tidy up as after Ctrl-C, unless nohup has spoken.
        if signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, signal.default_int_handler)
    try:
        batch = Batch(arguments)
        try:
            return 0 if batch.run() else 1
        finally:
            batch.report_notes()
    except (media.MediaError, OSError, ImportError, ValueError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
