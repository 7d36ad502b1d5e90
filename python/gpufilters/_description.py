"""What must follow a description, so that its frames are arrays on a device."""
from __future__ import annotations

import re

from ._native import FORMATS, ArgumentError, Format

_LINK = re.compile(r"""(?:"(?:\\.|[^"\\])*"|\\.|[^!])+""")  # All up to the next ! that is not quoted.
_CAPS = re.compile(r"""(?:capsfilter\s.*?caps\s*=\s*["']?)?video/""")
_FORMAT = re.compile(r"""[,\s]format\s*=\s*(?:\(\w+\))?\s*(\{[^}]*\}|["\\]*\w+)""")
_QUEUE = re.compile(r"queue(?:\s|$)")


def format_named(name: str, *, as_output: bool) -> Format:
    known = [each for each, format in FORMATS.items() if not (as_output and format.is_bayer)]
    name = "GRAY16_LE" if name == "GRAY16" else name
    if name not in known:
        raise ArgumentError(f"Frames cannot be {name} here. Use one of {', '.join(known)}.")
    return FORMATS[name]


def _links(description: str) -> list[str]:
    return [link.strip() for link in _LINK.findall(description)]


def final_formats(description: str) -> list[str]:
    """Those that the caps at its end name, if there are any."""
    last = "".join(_links(description)[-1:])
    found = _FORMAT.search(last) if _CAPS.match(last) else None
    return re.findall(r"(?<!\()\b\w+", found[1]) if found else []


def completed(description: str, formats: list[str] | None) -> str:
    """With gpuscale after it, unless it ends in one of our elements that can give `formats`; None is any."""
    if not description.strip():
        raise ArgumentError('The description is empty. Name some elements, as in "gpugray ! gpucanny".')
    for link in reversed(_links(description)):
        if _CAPS.match(link):
            named = final_formats(link)
            if "(memory:" in link or (named and named != formats):
                break
        elif link.startswith("gpu"):
            return description
        elif not _QUEUE.match(link):
            break
    device = re.findall(r"\b(?:backend|device-type|device-index)=[\w-]+",
                        next((link for link in reversed(_links(description)) if link.startswith("gpu")), ""))
    return " ".join([description, "! gpuscale", *device])
