// A whole program that filters one 1080p frame. It prints the microseconds that the driver took to start, and
// those from then until the result was mapped.
//
//   gpufilters-first-frame cuda|opencl INDEX ELEMENT
#include <cstdio>

#include "device/registry.hpp"
#include "harness/suite.hpp"
#include "pipelines/pipeline.hpp"

extern "C" {
GST_PLUGIN_STATIC_DECLARE(gpufilters);
}

int main(int argc, char** argv) {
  using namespace gpufilters;
  try {
    if (argc != 4) throw std::invalid_argument("gpufilters-bench runs this program.");
    const Backend backend =
        std::string_view(argv[1]) == name_of(Backend::Cuda) ? Backend::Cuda : Backend::OpenCl;
    const auto start = bench::Clock::now();
    const bench::Contender device{"", choose_device({.backend = backend, .index = std::stoi(argv[2])})};
    open_device(device.info);
    const double driver = bench::microseconds_since(start);

    gst_init(nullptr, nullptr);
    GST_PLUGIN_STATIC_REGISTER(gpufilters);
    const std::string format =
        std::string_view(argv[3]) == "gpudebayer" ? "x-bayer,format=rggb" : "x-raw,format=RGBA";
    bench::Pipeline pipeline("videotestsrc num-buffers=1 ! video/" + format + ",width=1920,height=1080 ! " +
                             (argv[3] + device.properties()) + " ! fakesink name=sink");
    double first_frame = 0;
    pipeline.consume([&](GstBuffer* buffer) {
      const bench::MappedBuffer mapped(buffer);
      first_frame = bench::microseconds_since(start);
    });
    pipeline.play();
    pipeline.wait_for(GST_MESSAGE_EOS, 10 * 60 * GST_SECOND);
    std::printf("%.0f %.0f\n", driver, first_frame - driver);
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
