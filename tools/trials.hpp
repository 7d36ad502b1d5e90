// What gpufilters-devices --check runs, and what must come of it.
#pragma once

#include <glib.h>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gpufilters {

/// Several tiles each way, and a multiple of none.
constexpr int kTrialWidth = 326;
constexpr int kTrialHeight = 138;

/// A frame through one element.
struct Trial {
  const char* element;  ///< As gst-launch takes it. If it ends in sampling=buffer, the sampler is tried too.
  const char* from;
  const char* to;
  const char*
      digest;     ///< Of the output's bytes, then of any histogram's bins or blobs' boxes as 32-bit words.
  int width = 0;  ///< Of the output, if downstream decides it.
  int height = 0;
  const char* fields = "";  ///< More of the input's caps.
};

/// Together they launch every kernel. A test holds each digest to the reference's result, but for the last
/// nine, which the reference only approximates. LUT stands for a file with kTrialCube.
constexpr auto kTrials = std::to_array<Trial>({
    {"gpugray", "RGBA", "GRAY8", "e276885e87469a93"},
    {"gpugray weights=bt709", "NV12", "BGRx", "4469c6ba617fb3eb"},
    {"gpubinarize weights=luma", "GRAY8", "GRAY8", "264cc6b83164fc9e"},
    {"gpubinarize method=otsu", "BGR", "I420", "afd9473e057a3c2f"},
    {"gpubinarize method=adaptive", "YUY2", "YUY2", "75f7371648cbfdb5"},
    {"gpucanny", "NV12", "NV12", "b2ac7c9cde788e75"},
    {"gpucanny sigma=2.5 aperture=5 normalize=true mode=overlay", "RGBA", "RGBA", "af71bf5e1d600833"},
    {"gpucanny auto-threshold=true", "GRAY8", "GRAY8", "71458f856d3cc1ec"},
    {"gpuflip", "YUY2", "YUY2", "93f00b821df419fc"},
    {"gpuflip video-direction=90r", "I420", "I420", "7ea74bcd29e1c9f8"},
    {"gpuflip video-direction=90l", "RGB", "NV12", "71e766a73028821f"},
    {"gpuflip video-direction=identity", "NV12", "RGBA", "905d62cf82a2684a"},
    {"gpurotate angle=30 sampling=buffer", "RGBA", "RGBA", "2fe8891c2299b733"},
    {"gpurotate angle=-70 canvas=expand sampling=buffer", "NV12", "NV12", "75bd3907029a75df"},
    {"gpurotate angle=5 interpolation=bicubic border=mirror sampling=buffer", "RGB", "RGB",
     "953ea1e2d3781117"},
    {"gpuhistogram", "BGRA", "BGRA", "78a947b362151d8b"},
    {"gpuhistogram channels=yuv", "UYVY", "UYVY", "58e28b477244a5d8"},
    {"gpuflip", "v210", "P010_10LE", "dd5053ae0f47f800"},
    {"gpugray", "I420_10LE", "RGB16", "88e8e677022fa388"},
    {"gpubinarize", "ARGB64", "RGBA64_LE", "8dbe1fe670bbd6cd"},
    {"gpucanny mode=mask", "P010_10LE", "Y210", "6b1b0b0aa3343273"},
    {"gpuscale method=lanczos fit=crop", "RGBA", "RGBA", "fb05700eea50d0ef", 400, 90},
    {"gpuscale method=area", "NV12", "RGBP", "742cc84f3e01693d", 64, 64},
    {"gpuscale method=nearest", "YUY2", "YUY2", "bda3b1b4f68c017f", 200, 200},
    {"gpuscale method=bicubic fit=crop", "GRAY16_LE", "GRAY16_LE", "5107f88afd433e46", 9, 4},
    {"gpulevels gamma=2.2", "GRAY16_LE", "GRAY8", "fcc97c84050b7d2b"},
    {"gpulevels method=equalize", "NV12", "NV12", "c61fc8e626397b5c"},
    {"gpulevels method=clahe", "BGR", "BGR", "65145b8d478428b7"},
    {"gpudebayer", "rggb", "BGRx", "953f43399529af9a"},
    {"gpudebayer black-level=64 red-gain=1.5", "gbrg16le", "ARGB64", "0f74d779e8078d1f"},
    {"gpurotate sampling=buffer angle=30", "A420", "A420", "4e610323010f607d"},
    {"gpuscale fit=stretch", "A420", "A420", "9605e6910d06279d", 100, 50},
    {"gpublur", "NV12", "NV12", "41aa6b256515d05d"},
    {"gpublur method=sharpen", "A420", "A420", "1297dcdc003896e4"},
    {"gpublur method=box size=101 where=outside regions=<9,9,99,99>", "RGBA", "RGBA", "0c1369db0af28966"},
    {"gpublur method=box size=5", "NV12", "NV12", "dadefec58ba7e1df"},
    {"gpublur method=median", "RGB", "RGB", "b2469683ec5c7b4d"},
    {"gpublur method=pixelate", "P010_10LE", "P010_10LE", "1aee1a7ffb244838"},
    {"gpumorphology operation=gradient shape=ellipse size=11", "YUY2", "BGRx", "8e582c0bea5730d4"},
    {"gpukernel p0=1 source=\"float4 shade(Frame f, int x, int y) { return rgba(1, 1, 1, 1) - pixel(f, x + x "
     "/ (y % 2), y - f.p[0]); }\"",
     "RGBA", "RGBA", "42cb20c54d17a0f9"},
    {"gpumorphology size=9", "GRAY16_LE", "GRAY16_LE", "02812c9bbad23597"},
    {"gpulevels method=clahe", "GRAY16_LE", "GRAY16_LE", "efced76e76a28831"},
    {"gpudeinterlace mode=interlaced fields=first", "NV12", "NV12", "39d88c1508cc7129"},
    {"gpuscale", "P010_10LE", "NV12", "68bb0536f5a1ac35", 0, 0, ",colorimetry=bt2100-hlg"},
    {"gpucolor contrast=1.2 lut=LUT", "RGBA", "RGBA", "7b87e646113d214f"},
    {"gpublur where=inside regions=<9,9,200,99>", "NV12", "NV12", "1a2d432905a8104b"},
    {"gpublobs post-messages=true", "NV12", "NV12", "2be61579b7e470e8"},
    {"gpumotion output=mask", "NV12", "NV12", "e26272f4afd7beb9"},
    {"gpudraw labels=false", "NV12", "NV12", "0feca893977269a7"},
    {"gpucompositor layout=grid background=checker", "RGBA", "NV12", "2d4027a2f465bbbc", 200, 100},
    {"gpucompositor layout=grid", "NV12", "NV12", "5450e363952e8218", 200, 100},
    {"gpuwarp corners=<9,3,320,9,325,137,0,130> camera=<300,300,160,70> distortion=<-0.1,0,0.01> "
     "sampling=buffer",
     "GRAY8", "GRAY8", "4791c6e8d4a41c00"},
});

constexpr const char* kTrialCube =
    "LUT_3D_SIZE 2\n0 0 .1\n1 0 0\n0 .9 0\n1 1 0\n0 .2 1\n.8 0 1\n0 1 1\n1 1 .9\n";

/// Any format's bytes: ramps, which break off in steps, under a little noise.
inline void paint_trial_input(std::span<std::uint8_t> bytes) {
  const std::size_t row = bytes.size() / kTrialHeight;
  std::uint32_t random = 1;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    random = random * 1664525 + 1013904223;
    const std::size_t x = at % row;
    const std::size_t y = at / row;
    bytes[at] = static_cast<std::uint8_t>(x / 5 + y / 2 + (x / 97 ^ y / 23) % 3 * 40 + (random >> 28));
  }
}

inline std::string digest_of(const std::vector<std::uint8_t>& result) {
  g_autofree char* text = g_compute_checksum_for_data(G_CHECKSUM_SHA256, result.data(), result.size());
  return {text, 16};
}

}  // namespace gpufilters
