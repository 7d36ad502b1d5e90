"""Each element's page lists exactly the properties, values and defaults that gst-inspect-1.0 shows."""
import re
import subprocess

import manual
import pytest

INHERITED = {"name", "parent", "qos", "emit-signals", "force-live", "latency", "min-upstream-latency",
             "start-time", "start-time-selection"}


def inspect(name):
    return subprocess.run(["gst-inspect-1.0", name], check=True, capture_output=True, text=True).stdout


def cells_for(description):
    """The Values and Default cells, as the manual spells them."""
    if "writable" not in re.search(r"flags: .*", description)[0]:
        return "read-only", ""
    if "GstValueArray" in description:
        return "list", "empty"
    if "String." in description:
        return "string", "none"
    default = re.search(r'Default: +(?:\d+, ")?([^"\s]+)', description)[1]
    if "Boolean." in description:
        return "boolean", default
    if choices := re.findall(r"^ +\(\d+\): (\S+)", description, re.MULTILINE):
        return ", ".join(choices), default
    low, high = re.search(r"Range: +(\S+) - +(\S+)", description).groups()
    if "0xAARRGGBB" in description:
        return "0xAARRGGBB", f"0x{int(default):08x}"
    if float(low) < -1e308:
        return "any finite number", default
    return f"{low} or more" if float(high) >= 2**31 - 1 else f"{low} to {high}", default


@pytest.mark.parametrize("element", re.findall(r"^  (gpu\w+): ", inspect("gpufilters"), re.MULTILINE))
def test_the_page_matches_the_element(element):
    listing = inspect(element).split("Element Properties:")[1]
    _, *parts = re.split(r"^  ([a-z][\w-]*) *: ", listing, flags=re.MULTILINE)
    actual = {name: cells_for(text) for name, text in zip(parts[::2], parts[1::2]) if name not in INHERITED}
    assert manual.property_table("common.md") | manual.property_table(f"{element}.md") == actual
