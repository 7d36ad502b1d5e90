"""Each layer includes only what docs/architecture.md allows it."""
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"][^>"]+)', re.MULTILINE)
STANDARD = r"<[a-z_]+$"
GSTREAMER = r"<gst/|<glib"
POSIX = r"<(sys/\w+|dlfcn|fcntl|link|pthread|unistd)\.h|<csignal"
# Standard headers declare these too, so an include does not give them away.
POSIX_CALL = re.compile(r"(?<![\w.>])(setenv|unsetenv|putenv|mkstemp|mkdtemp|sigaction|getpid|fork|atexit)\(")

# The folders of kernels that several programs share, each with those programs.
SHARED_KERNELS = {"labelling": ["blobs.cl", "motion.cl", "canny"],
                  "scale": ["batch.cl", "compositor.cl", "tensor.cl"]}

# The longest folder that holds a file decides.
ALLOWED = {
    "kernels": ['"(arguments|common)/', '"{stem}/'],
    **{f"kernels/{name}": ['"(arguments|common)/', '"{stem}/', f'"{shared}/']
       for shared, names in SHARED_KERNELS.items() for name in names},
    "kernels/arguments": ['"arguments/'],
    "kernels/common": ['"(arguments|common)/'],
    "plugin": [STANDARD, GSTREAMER, '"(os|elements/base)/', r'"application/service\.hpp'],
    "plugin/precompiled": [STANDARD, GSTREAMER, r'"standard_headers\.hpp'],
    "plugin/os": [STANDARD, POSIX, '"os/'],
    "plugin/video": [STANDARD, '"video/'],
    "plugin/calibration": [STANDARD, r"<(glib|yaml|archive\w*)\.h", r'"calibration/|"os/read_file\.hpp'],
    "plugin/device": [STANDARD, r'"os/|"device/\w+\.hpp', r'"device/\w+/backend\.hpp'],
    "plugin/device/cuda": [STANDARD, r'"os/|"device/(cuda/)?\w+\.hpp', r"<cuda\.h"],
    "plugin/device/opencl": [STANDARD, r'"os/|"device/(opencl/)?\w+\.hpp', "<CL/"],
    "plugin/filters": [STANDARD, r'"(os|video|filters)/|"device/\w+\.hpp|"kernel_arguments'],
    "plugin/filters/common": [STANDARD, r'"(os|video|filters/common)/|"device/\w+\.hpp|"kernel_arguments'],
    "plugin/memory": [STANDARD, GSTREAMER, r'"(os|video|memory)/|"device/(\w+|cuda/backend)\.hpp'],
    "plugin/application": [STANDARD,
                           r'"(video|memory|filters/common|application)/|"filters/tensor',
                           r'"device/(\w+|\w+/backend)\.hpp'],
    "plugin/elements": [STANDARD, GSTREAMER, '"(video|memory|filters|elements)/',
                        r'"calibration/calibration\.hpp|"os/read_file\.hpp'],
    "plugin/elements/draw": [STANDARD, GSTREAMER, "<pango/", '"(video|memory|filters|elements)/'],
    "plugin/elements/base": [STANDARD, GSTREAMER,
                             r'"(os|video|memory|filters/common|elements/base)/|"device/\w+\.hpp'],
}


def trespasses(path, text):
    folder = max((name for name in ALLOWED if f"{path}/".startswith(name + "/")), key=len)
    allowed = "|".join(ALLOWED[folder]).format(stem=re.split("[_.]", Path(path).parts[1])[0])
    found = [name for name in INCLUDE.findall(text) if not re.match(allowed, name)]
    if folder != "plugin/os":
        found += [name for name in INCLUDE.findall(text) if name == "<csignal"] + POSIX_CALL.findall(text)
    return found


def test_every_source_keeps_to_its_layer():
    sources = [path for folder in ("kernels", "plugin") for path in (ROOT / folder).rglob("*")
               if path.suffix in (".cl", ".h", ".cpp", ".hpp")]
    assert len(sources) > 100
    found = {path: trespasses(path.relative_to(ROOT).as_posix(), path.read_text()) for path in sources}
    assert {path: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize("path, line", [
    ("plugin/video/frame.hpp", '#include "device/device.hpp"'),
    ("plugin/calibration/text.cpp", '#include "os/files.hpp"'),
    ("plugin/calibration/xml.cpp", "#include <gst/gst.h>"),
    ("plugin/filters/gray.cpp", '#include "calibration/calibration.hpp"'),
    ("plugin/device/engine.hpp", '#include "video/frame.hpp"'),
    ("plugin/device/engine.cpp", "#include <cuda.h>"),
    ("plugin/device/engine.cpp", "#include <sys/mman.h>"),
    ("plugin/device/opencl/backend.cpp", 'setenv("A", "b", 1);'),
    ("plugin/filters/gray.cpp", "#include <gst/gst.h>"),
    ("plugin/filters/gray.cpp", '#include "device/cuda/backend.hpp"'),
    ("plugin/memory/pool.cpp", '#include "filters/common/converter.hpp"'),
    ("plugin/elements/base/element.hpp", '#include "filters/flip.hpp"'),
    ("plugin/memory/pool.cpp", '#include "application/service.hpp"'),
    ("plugin/application/feed.cpp", '#include "elements/base/element.hpp"'),
    ("kernels/gray.cl", '#include "canny/sobel.h"'),
])
def test_a_trespass_is_found(path, line):
    assert trespasses(path, line)


def test_the_changelog_has_no_line_that_lintian_would_refuse():
    lines = (ROOT / "debian/changelog").read_text().splitlines()
    assert [line for line in lines if line.startswith("  ") and len(line) > 80] == []
