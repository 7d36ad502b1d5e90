"""The contributors' walk-through, followed to the letter in a copy of the sources."""
import os
import re
import shutil
import subprocess

import manual
import pytest

PAGE = "adding-a-filter.md"
PIXELS = bytes(range(240))
# The page changes nothing in most objects, so they come from the build that is being tested.
COMPILER = """#!/bin/sh
object=$(echo "$*" | sed -n 's/.* -o \\([^ ]*\\.o\\) .*/\\1/p')
case $object in
  */plugin.cpp.o | *programs.cpp.o) ;;
  plugin/*) cp "$GPUFILTERS_BUILD/$object" "$object" 2>/dev/null && exit ;;
esac
exec $GPUFILTERS_CXX "$@"
"""


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    tree = tmp_path_factory.mktemp("walk-through")
    for name in ("debian", "kernels", "library", "plugin", "tools"):
        shutil.copytree(manual.ROOT / name, tree / name)
    shutil.copy(manual.ROOT / "meson_options.txt", tree)
    for name, code in manual.listed_files(PAGE).items():
        (tree / name).write_text(code)
    before, added = re.search(r"```diff\n (.*\n)\+(.*\n)", (manual.ROOT / "docs" / PAGE).read_text()).groups()
    listing = (manual.ROOT / "meson.build").read_text()
    (tree / "meson.build").write_text(listing.replace(before, before + added))

    (tree / "compiler").write_text(COMPILER)
    (tree / "compiler").chmod(0o755)
    environment = {"GPUFILTERS_BUILD": "/nowhere", "GPUFILTERS_CXX": "c++", **os.environ,
                   "CXX": str(tree / "compiler")}
    options = ["-Dtests=disabled", "-Dexamples=disabled", "-Dcuda=disabled", "-Doptimization=0",
               "-Db_pch=false"]
    if not os.path.exists(f"{environment['GPUFILTERS_BUILD']}/plugin/libgstgpufilters.a.p/plugin.cpp.o"):
        # A unity build has no such objects. Another is then the quickest way.
        environment["CXX"] = f"'{manual.ROOT}/.ci/compile_unity.py' c++"
        options += ["-Dunity=on", "-Dunity_size=64"]
    for command in (["meson", "setup", "build", *options],
                    ["ninja", "-C", "build", "plugin/libgstgpufilters.so"]):
        done = subprocess.run(command, cwd=tree, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    return tree / "build"


@pytest.mark.parametrize("as_gpu", ["0", "1"])
def test_the_new_element_solarizes(build, as_gpu):
    environment = os.environ | {"GST_PLUGIN_PATH": str(build / "plugin"),
                                "GST_REGISTRY": str(build / "registry.bin"),
                                "GST_GPUFILTERS_BACKEND": "opencl", "GST_GPUFILTERS_ACT_AS_GPU": as_gpu}
    pipeline = "fdsrc ! rawvideoparse format=rgb width=20 height=4 ! gpusolarize threshold=100 ! fdsink"
    command = ["gst-launch-1.0", "-q", *pipeline.split()]
    output = subprocess.check_output(command, input=PIXELS, env=environment)
    assert output == bytes(255 - level if level > 100 else level for level in PIXELS)


def test_the_pages_own_pipeline_runs(build):
    command = manual.command(PAGE, "GST_PLUGIN_PATH").replace("videotestsrc", "videotestsrc num-buffers=3")
    subprocess.run(command.replace("autovideosink", "fakesink"), shell=True, check=True, cwd=build.parent,
                   env=os.environ | {"GST_REGISTRY": str(build / "registry.bin"),
                                     "GST_GPUFILTERS_BACKEND": "opencl"}, timeout=120)
