#include "filters/debayer.hpp"
#include "filters/levels.hpp"
#include "filters/scale.hpp"
#include "making.hpp"

namespace bench {
namespace {

using namespace gpufilters;

/// The stock element gets as many taps, and two threads.
const Workload& scaling(ScaleMethod method, Size size, bool antialias = true) {
  constexpr std::array kNames = {"bilinear", "nearest", "area", "bicubic", "lanczos"};
  constexpr std::array kStock = {"bilinear2", "nearest-neighbour", "bilinear2", "catrom",
                                 "lanczos envelope=3"};
  const auto index = static_cast<std::size_t>(method);
  return kept(
      {.name = std::string(kNames[index]) + (antialias ? "-to-" : "-aliased-to-") + name_of(size),
       .make = filter<Scale>({.method = method, .antialias = antialias}),
       .expect = plain(reference::scale,
                       {size, static_cast<reference::ScaleMethod>(method), reference::Fit::pad, antialias}),
       .element = std::string("gpuscale method=") + kNames[index] + (antialias ? "" : " antialias=false"),
       .stock = std::string("videoconvertscale n-threads=2 method=") + kStock[index],
       .output = size});
}

const Workload& levels(const std::string& name, LevelsMethod method) {
  return kept({name, filter<Levels>({.method = method}),
               plain(reference::levels, {static_cast<reference::LevelsMethod>(method)}),
               "gpulevels method=" + name});
}

const Workload& demosaic(const std::string& name, DebayerMethod method, double gain = 1) {
  return kept(
      {"debayer-" + name + (gain == 1 ? "" : "-balanced"),
       filter<Debayer>({.method = method, .red_gain = gain}),
       plain(reference::debayer, {.method = static_cast<reference::DebayerMethod>(method), .red_gain = gain}),
       "gpudebayer method=" + name + " red-gain=" + std::to_string(gain), gain == 1 ? "bayer2rgb" : ""});
}

void add_scalings(std::vector<Goals>& all) {
  using enum ScaleMethod;
  const auto job = [](ScaleMethod method, const char* formats, Size from, Size to) {
    return Job(scaling(method, to), formats, from);
  };
  constexpr Size kSquare{640, 640};
  all.insert(all.end(), {{.job = job(Area, "RGBA", k2160p, k1080p), .over_npp = 1.2},
                         {.job = job(Bicubic, "RGBA", k2160p, k1080p), .over_npp = 1.1},
                         {.job = job(Nearest, "RGBA", k2160p, k1080p), .over_npp = 1.2},
                         {.job = {scaling(Bilinear, k1080p, false), "RGBA", k2160p}, .over_npp = 1.2},
                         {.job = {scaling(Bicubic, k1080p, false), "RGBA", k2160p}, .over_npp = 1.2},
                         {job(Bilinear, "RGBA", k1080p, k2160p)},
                         {.job = job(Lanczos, "RGBA", k2160p, k1080p), .over_npp = 1.8},
                         {.job = job(Bicubic, "RGBA", k1080p, k2160p), .over_npp = 2, .over_stock = 0.85},
                         {.job = job(Bilinear, "RGBA", k2160p, k1080p), .of_copy = 1.4},
                         {.job = job(Bilinear, "NV12-RGB", k2160p, k2160p), .over_npp = 2.5},
                         {.job = job(Bilinear, "NV12-RGBP", k2160p, kSquare), .over_npp = 4},
                         {.job = job(Bilinear, "NV12-RGBP", k1080p, kSquare), .over_stock = 1},
                         {.job = job(Bilinear, "NV12-RGB", k1080p, k1080p), .over_stock = 1}});
  for (const auto& [method, over_stock] :
       {std::pair(Bilinear, 0.75), {Nearest, 0.65}, {Bicubic, 1}, {Lanczos, 1}}) {
    for (const char* formats : {"RGBA", "NV12"})
      all.push_back({.job = job(method, formats, k1080p, k720p), .over_stock = over_stock});
  }
  for (const ScaleMethod method : {Bilinear, Area})
    all.push_back(translucent(job(method, "RGBA", k2160p, k1080p)));
  for (const char* formats : {"GRAY8", "RGB", "NV12", "YUY2", "P010_10LE", "NV12-RGBA"})
    all.push_back({job(Bilinear, formats, k2160p, k1080p)});
  for (const ScaleMethod method : {Bilinear, Lanczos}) {
    for (const Size to : {k720p, Size{640, 360}, Size{320, 180}, Size{160, 90}, Size{39, 22}})
      all.push_back({job(method, "RGBA", k2160p, to)});
  }
  for (const char* formats : {"P010_10LE-RGBA", "P010_10LE-I420_10LE", "v210-P010_10LE"})
    all.push_back({job(Bilinear, formats, k2160p, k2160p)});
}

void add_cameras(std::vector<Goals>& all) {
  const Workload& stretch = levels("stretch", LevelsMethod::Stretch);
  const Workload& equalize = levels("equalize", LevelsMethod::Equalize);
  const Workload& clahe = levels("clahe", LevelsMethod::Clahe);
  all.insert(all.end(), {{.job = {stretch, "GRAY8", k2160p}, .of_copy = 2.5},
                         {.job = {equalize, "GRAY8", k2160p}, .of_copy = 2.5},
                         {.job = {clahe, "GRAY8", k2160p}, .of_copy = 6},
                         {.job = {clahe, "GRAY8", k1080p}, .over_opencv = 1}});
  for (const char* formats : {"NV12", "RGBA", "GRAY16_LE-GRAY8"}) {
    for (const Workload* workload : {&stretch, &clahe}) all.push_back({{*workload, formats, k2160p}});
  }

  const Workload& bilinear = demosaic("bilinear", DebayerMethod::Bilinear);
  const Workload& malvar = demosaic("malvar", DebayerMethod::Malvar);
  const Workload& balanced = demosaic("malvar", DebayerMethod::Malvar, 2);
  all.insert(all.end(), {{.job = {bilinear, "rggb-RGBA", k2160p}, .over_npp = 1.4},
                         {.job = {malvar, "rggb-RGBA", k2160p}, .over_npp = 1},
                         {.job = {bilinear, "rggb-BGRx", k1080p}, .over_stock = 1},
                         {.job = {malvar, "rggb-BGRx", k1080p}, .over_stock = 1}});
  for (const char* formats : {"rggb-RGBA", "rggb12le-NV12", "rggb12le-ARGB64"})
    all.push_back({{balanced, formats, k2160p}});
}

}  // namespace

const std::vector<Goals>& picked_jobs() {
  static const std::vector<Goals> all = [] {
    std::vector<Goals> made;
    add_edges(made);
    add_scalings(made);
    add_cameras(made);
    add_colors(made);
    add_regions(made);
    add_warps(made);
    add_neighbours(made);
    add_users_kernels(made);
    return made;
  }();
  return all;
}

std::pair<Job, Job> front_end_chains() {
  const auto chain = [](const char* name, const char* elements, Size size) {
    return Job(kept({.name = name,
                     .make = {},
                     .expect =
                         [size](const reference::Picture& picture, const reference::Encoding& to) {
                           return reference::pack(reference::canny(
                               reference::scale(reference::flip(picture, to), to, {size}), to));
                         },
                     .element = elements,
                     .output = size}),
               "NV12", k2160p);
  };
  return {chain("flip-scale-canny", "gpuflip ! gpuscale ! gpucanny", k720p),
          chain("flip-canny", "gpuflip ! gpucanny", k2160p)};
}

}  // namespace bench
