#include <sstream>

#include "filters/warp.hpp"
#include "making.hpp"

namespace bench {
namespace {

using namespace gpufilters;

std::string listed(const std::vector<double>& numbers) {
  std::ostringstream text;
  text.precision(17);
  for (const double& number : numbers) text << (&number == numbers.data() ? "" : ",") << number;
  return text.str();
}

/// Its settings are what OpenCV's FileStorage reads.
std::string stock_undistortion(const reference::WarpSettings& lens) {
  const auto matrix = [](const char* shape, const std::vector<double>& data) {
    return std::string("!!opencv-matrix {") + shape + ", dt: d, data: [" + listed(data) + "]}\n";
  };
  const std::vector<double>& camera = lens.camera;
  return "cameraundistort settings=\"%YAML:1.0\ncameraMatrix: " +
         matrix("rows: 3, cols: 3", {camera[0], 0, camera[2], 0, camera[1], camera[3], 0, 0, 1}) +
         "distCoeffs: " + matrix("rows: 5, cols: 1", lens.distortion) + "\"";
}

Job warping(const std::string& name, const char* formats, Size size) {
  const bool is_lens = name == "lens";
  const reference::WarpSettings plan = is_lens ? lens_for(size) : keystone_for(size);
  const WarpSettings settings{{.corners = plan.corners, .camera = plan.camera, .distortion = plan.distortion},
                              {}};
  return {kept({.name = name,
                .make = filter<Warp>(settings),
                .expect = plain(reference::warp, plan),
                .element = is_lens ? "gpuwarp camera=<" + listed(plan.camera) + "> distortion=<" +
                                         listed(plan.distortion) + ">"
                                   : "gpuwarp corners=<" + listed(plan.corners) + ">",
                .stock = "videoconvert ! " + (is_lens ? stock_undistortion(plan) : "perspective") +
                         " ! videoconvert",
                .tolerance = 2}),
          formats, size};
}

}  // namespace

/// The centre stays where it is, and some fill shows.
reference::WarpSettings keystone_for(Size size) {
  const double x = size.width;
  const double y = size.height;
  return {.corners = {0.05 * x, 0.05 * y, 0.95 * x, 0.05 * y, 1.05 * x, 1.05 * y, -0.05 * x, 1.05 * y}};
}

reference::WarpSettings lens_for(Size size) {
  return {.camera = {0.8 * size.width, 0.8 * size.width, 0.5 * size.width, 0.5 * size.height},
          .distortion = {-0.27, -0.04, 0.002, -0.0003, 0.24}};
}

std::vector<float> places_of(Size size, const reference::WarpSettings& settings, bool x) {
  const auto map = reference::warp_map(size, settings);
  std::vector<float> places;
  for (int row = 0; row < size.height; ++row) {
    for (int column = 0; column < size.width; ++column) {
      const reference::Point place = map({1.0 * column, 1.0 * row}).value();
      places.push_back(static_cast<float>(x ? place.x : place.y));
    }
  }
  return places;
}

void add_warps(std::vector<Goals>& all) {
  for (const char* name : {"perspective", "lens"}) {
    all.insert(all.end(), {{.job = warping(name, "RGBA", k2160p), .over_npp = 2},
                           {.job = warping(name, "RGBA", k1080p), .of_opencv = 1.5},
                           {.job = warping(name, "GRAY8", k1080p), .of_opencv = 1.5},
                           {.job = warping(name, "NV12", k1080p), .over_stock = 2}});
    for (const char* formats : {"GRAY8", "NV12", "YUY2"}) all.push_back({warping(name, formats, k2160p)});
  }
}

}  // namespace bench
