"""Exceptions work whichever of the C++ runtime and GStreamer's libunwind a program has loaded first."""
import os
import subprocess
import sys

import pytest

RUNTIME = 'ctypes.CDLL("libstdc++.so.6")'  # As cv2 and Pillow do.
GSTREAMER = 'gst = ctypes.CDLL("libgstreamer-1.0.so.0", ctypes.RTLD_GLOBAL)'  # As gi does.
PLUGIN_MISSES_FILE = """
gst.gst_plugin_load_file(os.environb[b"GPUFILTERS_PLUGIN"], None)
assert gst.gst_parse_launch(b"gpuwarp calibration-file=no", None)
"""
LIBRARY_MISSES_PLUGIN = """
library = ctypes.CDLL(os.environ["GPUFILTERS_LIBRARY"])
gst.gst_bin_new.restype = ctypes.c_void_p
assert not library.gst_gpufilters_keep_on_device(ctypes.c_void_p(gst.gst_bin_new(None)), None)
"""


@pytest.mark.parametrize("first", [[RUNTIME, GSTREAMER], [GSTREAMER]], ids=["runtime", "gstreamer"])
@pytest.mark.parametrize("refusal", [PLUGIN_MISSES_FILE, LIBRARY_MISSES_PLUGIN], ids=["plugin", "library"])
def test_a_refusal_is_no_crash(first, refusal):
    program = "\n".join(["import ctypes, os", *first, "gst.gst_init(None, None)", refusal])
    done = subprocess.run([sys.executable, "-c", program], env={**os.environ, "GST_REGISTRY_DISABLE": "yes"},
                          capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
