"""Tells a video file that has been cut short, which demuxers take for one that ends early."""
from pathlib import Path
from typing import BinaryIO


def _end_of_boxes(file: BinaryIO, size: int) -> int:
    end = 0
    while end + 8 <= size:
        file.seek(end)
        header = file.read(16)
        length = int.from_bytes(header[:4], "big")
        length = int.from_bytes(header[8:], "big") if length == 1 else length
        if length < 8 or header[4:8] not in (b"ftyp", b"moov", b"mdat", b"moof", b"free", b"wide", b"skip",
                                             b"sidx", b"uuid", b"meta"):
            break  # It runs to the end of the file, or is a phone's own trailer.
        end += length
    return end


def _end_of_segment(file: BinaryIO) -> int:
    """Matroska is a header and a segment. A live recording does not give the segment's length."""
    end = 0
    for _ in range(2):
        file.seek(end + 4)
        start = file.read(8).ljust(8, b"\0")
        digits = min(9 - start[0].bit_length(), 8)
        unknown = (1 << 7 * digits) - 1
        length = int.from_bytes(start[:digits], "big") & unknown
        end += 4 + digits + (0 if length == unknown else length)
    return end


def _end_of_riff(file: BinaryIO) -> int:
    end = 0
    while (header := file.read(8)).startswith(b"RIFF") and header[4:] != b"\xff" * 4:
        end = file.seek(end + 8 + int.from_bytes(header[4:], "little"))
    return end


def _end_of_pages(file: BinaryIO) -> int:
    end = 0
    while len(header := file.read(27)) == 27 and header.startswith(b"OggS"):
        end = file.seek(end + 27 + header[26] + sum(file.read(header[26])))
    return end


def promised_size(path: Path) -> int:
    """The least that the container's own lengths add up to."""
    with path.open("rb") as file:
        start = file.read(8)
        file.seek(0)
        if start.startswith(b"\x1a\x45\xdf\xa3"):
            return _end_of_segment(file)
        if start.startswith(b"RIFF"):
            return _end_of_riff(file)
        return _end_of_pages(file) if start.startswith(b"OggS") else _end_of_boxes(file, path.stat().st_size)
