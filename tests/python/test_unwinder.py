"""The module, which links the plugin in, raises errors in a program that has two unwinders."""
import subprocess
import sys


def test_an_error_is_no_crash_after_the_runtime_and_then_gstreamer_were_loaded():
    done = subprocess.run([sys.executable, "-c", """
import ctypes
ctypes.CDLL("libstdc++.so.6")
ctypes.CDLL("libgstreamer-1.0.so.0", ctypes.RTLD_GLOBAL)
import gpufilters
try:
    gpufilters.Chain("gpuflip").set("gpuflip", nothing=1)
except gpufilters.ArgumentError:
    print("refused")
"""], capture_output=True, text=True, timeout=240)
    assert (done.returncode, done.stdout) == (0, "refused\n")
