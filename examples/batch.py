#!/usr/bin/python3
"""Sends every picture and video in a folder through a chain of filters, into another folder.

    batch.py scans clean "gpurotate angle=-2 ! gpubinarize method=adaptive"

Exits with 1 if any file failed, and with 2 if nothing could be tried.
"""
import argparse
import signal
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from tqdm import tqdm

import media
import transcode

# Each source with a call that gives its result, or raises the reason why there is none.
Outcomes = Iterator[tuple[Path, Callable[[], transcode.Result]]]


def run_here(sources: list[Path], chain: str, staging: Path) -> Outcomes:
    for source in sources:
        yield source, partial(transcode.transcode, source, chain, staging)


def run_on_cluster(sources: list[Path], chain: str, staging: Path, scheduler: str) -> Outcomes:
    """The scheduler hands the files of a worker that dies to the others."""
    from distributed import Client, as_completed

    with Client(scheduler) as client:
        for module in (media, transcode):
            client.upload_file(module.__file__)
        futures = client.map(transcode.transcode, sources, chain=chain, folder=staging, pure=False)
        source_of = dict(zip(futures, sources))
        for future in as_completed(futures):
            yield source_of[future], future.result


def find_sources(input_folder: Path, output_folder: Path) -> list[Path]:
    """Every file below the folder, except hidden ones and the outputs of an earlier run."""
    outputs_are_inside = output_folder.is_relative_to(input_folder)
    return sorted(path for path in input_folder.rglob("*")
                  if path.is_file()
                  and not any(part.startswith(".") for part in path.relative_to(input_folder).parts)
                  and not (outputs_are_inside and path.is_relative_to(output_folder)))


def publish(staged: Path, destination: Path, taken: set[Path]) -> None:
    """Gives a finished file its name in one step, unless that name is an input's or another output's."""
    if destination.suffix.lower().replace(".jpeg", ".jpg") != staged.suffix:
        destination = destination.with_name(destination.name + staged.suffix)
    if destination.resolve() in taken:
        raise media.MediaError(f"its output would overwrite {destination}")
    destination.parent.mkdir(parents=True, exist_ok=True)
    staged.replace(destination)
    taken.add(destination.resolve())


def run_batch(input_folder: Path, output_folder: Path, chain: str, scheduler: str | None) -> bool:
    sources = find_sources(input_folder, output_folder)
    if not sources:
        raise media.MediaError(f"there are no files in {input_folder}")
    media.parse(f"fakesrc ! {chain} ! fakesink")  # a mistake in the chain is one error, not one per file
    taken = {source.resolve() for source in sources}
    written: Counter[str] = Counter()

    output_folder.mkdir(parents=True, exist_ok=True)
    # Pipelines write only in here, so whatever a dying worker leaves half-written goes with the folder.
    with tempfile.TemporaryDirectory(prefix=".batch-", dir=output_folder) as folder:
        job = (sources, chain, Path(folder))
        outcomes = run_on_cluster(*job, scheduler) if scheduler else run_here(*job)
        for source, get_result in tqdm(outcomes, total=len(sources), unit="file"):
            name = source.relative_to(input_folder)
            try:
                result = get_result()
                publish(result.path, output_folder / name, taken)
                written[result.device] += 1
            except Exception as error:
                tqdm.write(f"{name}: {error}", file=sys.stderr)

    for device, count in written.items():
        print(f"{count} of {len(sources)} files written, filtered on {device}")
    return written.total() == len(sources)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("input", type=Path, help="the folder to read, with its subfolders")
    parser.add_argument("output", type=Path, help="the folder to write")
    parser.add_argument("chain", help="elements as gst-launch-1.0 takes them, such as 'gpugray ! gpuflip'")
    parser.add_argument("--scheduler", metavar="ADDRESS",
                        help="a Dask scheduler whose workers have the plugin and see both folders")
    arguments = parser.parse_args()
    input_folder, output_folder = arguments.input.resolve(), arguments.output.resolve()
    if not input_folder.is_dir():
        parser.error(f"{arguments.input} is not a folder")
    if input_folder == output_folder:
        parser.error("the output folder must differ from the input folder")

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # tidy up as after Ctrl-C
    try:
        return 0 if run_batch(input_folder, output_folder, arguments.chain, arguments.scheduler) else 1
    except (media.MediaError, OSError, ImportError, ValueError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
