"""The manual's listings in C and its compilers' commands, put into whole programs and run."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import manual

BUILD = Path(os.environ["GPUFILTERS_BUILD"])
# OpenCL stands in for CUDA, and a function on the host for the reader's kernel.
PROGRAM = r"""
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <gst/app/app.h>
#include <gst/gpufilters/gpufilters.h>

#define gst_gpufilters_map_cuda(buffer, caps, flags, stream, error) \
  gst_gpufilters_map_opencl(buffer, caps, flags, error)

static void your_kernel(void* data, int stride, int width, int height) {
  g_print("%d %dx%d\n", stride, width, height);
}

int main(void) {
  gst_init(NULL, NULL);
  GError* error = NULL;
  void* stream = NULL;
  GstElement* pipeline = gst_parse_launch(
      "videotestsrc pattern=red num-buffers=2 ! video/x-raw,format=RGBA,width=64,height=48 "
      "! gpuhistogram attach-meta=true backend=opencl ! gpuflip backend=opencl ! appsink name=sink", NULL);
  GstElement* appsink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  {
    TAKING
  }
  g_assert_no_error(error);

  GstSample* sample = gst_app_sink_pull_sample(GST_APP_SINK(appsink));
  GstBuffer* buffer = gst_sample_get_buffer(sample);
  GstGpuFiltersFrame* frame =
      gst_gpufilters_map_opencl(buffer, gst_sample_get_caps(sample), GST_MAP_READ, &error);
  static float values[3][640][640];
  cl_mem device_pointer = clCreateBuffer(frame->context, CL_MEM_READ_WRITE, sizeof values, NULL, NULL);
  PREPROCESSING
  g_assert_no_error(error);
  clEnqueueReadBuffer(frame->queue, device_pointer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
  g_print("%.0f %.0f\n", 255 * values[0][0][0], 255 * values[0][320][320]);

  READING_THE_META
  gst_gpufilters_unmap(frame);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  return 0;
}
"""


def output_of(command, folder):
    search = {"PKG_CONFIG_PATH": BUILD / "meson-uninstalled", "LD_LIBRARY_PATH": BUILD / "library"}
    environment = os.environ | {name: os.pathsep.join(filter(None, [str(path), os.environ.get(name)]))
                                for name, path in search.items()}
    return subprocess.check_output(command, shell=True, cwd=folder, env=environment, text=True, timeout=120)


def test_the_librarys_and_the_histograms_listings_run(tmp_path):
    taking, preprocessing = manual.listings("library.md", "c")
    [reading] = manual.listings("gpuhistogram.md", "c")
    (tmp_path / "program.c").write_text(
        PROGRAM.replace("TAKING", re.sub("<<<.*>>>", "", taking)).replace("PREPROCESSING", preprocessing)
        .replace("READING_THE_META", reading))
    output = output_of(manual.command("library.md", "cc ") + " -lOpenCL && ./a.out", tmp_path)
    assert output.splitlines() == ["256 64x48", "114 255", "255.000000"]


def test_a_copy_of_the_example_test_builds_and_passes(tmp_path):
    shutil.copy(manual.ROOT / "examples/pipeline_test.cpp", tmp_path)
    assert "100%" in output_of(manual.command("examples.md", "g++ ") + " && ./pipeline-test", tmp_path)
