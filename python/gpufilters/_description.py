"""What a description needs, so that its frames are fit to be arrays and are on a device."""
from __future__ import annotations

import re

from ._native import FORMATS, ArgumentError, Format, check_range
from ._values import Device

_LINK = re.compile(r"""(?:"(?:\\.|[^"\\])*"|\\.|[^!])+""")  # All up to the next ! that is not quoted.
_CAPS = re.compile(r"""(?:capsfilter\s.*?caps\s*=\s*["']?)?video/""")
_FORMAT = re.compile(r"""[,\s]format\s*=\s*(?:\(\w+\))?\s*(\{[^}]*\}|["\\]*\w+)""")
_SIDE = re.compile(r"[,\s](width|height)\s*=\s*(?:\(\w+\))?\s*(\d+)")
_WORD = re.compile(r"""(?:"(?:\\.|[^"\\])*"|\\.|\S)+""")
_SQUARE = "capsfilter name=gpufilters-square"  # The native module keeps its caps.
_QUEUE = re.compile(r"queue(?:\s|$)")


def format_named(name: str, *, as_output: bool) -> Format:
    known = [each for each, format in FORMATS.items() if not (as_output and format.is_bayer)]
    name = "GRAY16_LE" if name == "GRAY16" else name
    if name not in known:
        raise ArgumentError(f"Frames cannot be {name} here. Use one of {', '.join(known)}.")
    return FORMATS[name]


def _links(description: str) -> list[str]:
    return [link.strip() for link in _LINK.findall(description)]


def check(description: str) -> None:
    """GStreamer's parser would only log a number that is out of its range, and go on with the default."""
    if not description.strip():
        raise ArgumentError('The description is empty. Name some elements, as in "gpugray ! gpucanny".')
    for link in _links(description):
        kind = ""
        for word in _WORD.findall(re.sub(r"\s*=\s*", "=", link)):
            setting, is_setting, text = word.partition("=")
            if is_setting:
                check_range(kind, setting, text.strip("\"'"))
            else:
                kind = word


def _last_caps(description: str) -> str:
    last = "".join(_links(description)[-1:])
    return last if _CAPS.match(last) else ""


def final_formats(description: str) -> list[str]:
    """Those that the caps at its end name, if there are any."""
    found = _FORMAT.search(_last_caps(description))
    return re.findall(r"(?<!\()\b\w+", found[1]) if found else []


def array_caps(formats: list[str]) -> str:
    """Eight bits of colour are SDR, in BT.709's primaries."""
    def caps_of(name: str) -> str:
        is_plain_color = FORMATS[name].dtype == "uint8" and name != "GRAY8"
        return f"video/x-raw,format={name}" + (",colorimetry=sRGB" if is_plain_color else "")

    return ";".join(map(caps_of, formats))


def on_device(device: Device | None) -> str:
    """The properties that make an element take it."""
    return f" backend={device[0]} device-index={device[1]}" if device else ""


def _device_of(links: list[str]) -> str:
    first = next((link for link in links if link.startswith("gpu")), "")
    return "".join(re.findall(r"\s(?:backend|device-type|device-index)=[\w-]+", first))


def _is_ours(link: str) -> bool:
    """Whether it is one of our filters, and begins no other branch."""
    words = _WORD.findall(re.sub(r"\s*=\s*", "=", link))
    return (link.startswith("gpu") and not link.startswith("gpucompositor")
            and all("=" in word or not word[0].isalpha() for word in words[1:]))


def begins_with_ours(description: str) -> bool:
    return description.lstrip().startswith("gpu")


def completed(description: str, formats: list[str] | None) -> str:
    """With gpuscale after it, unless it ends in one of our elements that can give `formats`; None is any."""
    links = _links(description)
    for link in reversed(links):
        if _CAPS.match(link):
            named = final_formats(link)
            if "(memory:" in link or "colorimetry" in link or (named and named != formats):
                break
        elif _is_ours(link):
            return description
        elif not _QUEUE.match(link) and link != _SQUARE:
            break
    return f"{description} ! gpuscale name=gpufilters-last{_device_of(links[::-1])}"


def upright(source: str, filters: str = "") -> str:
    """With elements that deinterlace, turn and square its frames.

    They go before `filters`, or else before the run of our filters that ends the source, so that those and
    the last caps see the picture as it is shown. A mosaic is demosaiced first, and fields that the
    description deinterlaces itself are left to it.
    """
    links = _links(source)
    place = len(links)
    for index in reversed(range(1, 0 if filters else len(links))):
        if _is_ours(links[index]):
            place = index
        elif not (_CAPS.match(links[index]) or _QUEUE.match(links[index])):
            break
    size = _SIDE.findall(_last_caps(source)) if place == len(links) and not filters else []
    links += _links(f"gpuscale ! {filters}" if _CAPS.match(filters.lstrip()) else filters)
    for index in range(place, len(links)):
        if links[index].startswith(("gpudebayer", "gpudeinterlace")):
            place = index + 1
    device = _device_of(links[place:] + links[::-1])
    links[place:place] = [f"gpudeinterlace name=gpufilters-first fields=first{device}",
                          f"gpuflip name=gpufilters-turn video-direction=auto{device}",
                          f"gpuscale name=gpufilters-squarer fit=stretch{device}",
                          _SQUARE]
    if size:
        links += [f"gpuscale name=gpufilters-sizer{device}",
                  "video/x-raw,pixel-aspect-ratio=1/1" + "".join(f",{side}={length}"
                                                                 for side, length in size)]
    return " ! ".join(links)
