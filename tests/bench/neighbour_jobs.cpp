#include "filters/blur.hpp"
#include "filters/morphology.hpp"
#include "making.hpp"

namespace bench {
namespace {

using namespace gpufilters;

/// Up to this window, a stamp shows through a pipeline.
constexpr int kLargestStampedWindow = 7;

/// A Gaussian's `window` is its taps. `faces` are three small regions.
const Workload& blurring(BlurMethod method, int window, bool faces = false) {
  constexpr std::array kNames = {"gaussian", "box", "median", "pixelate", "sharpen"};
  const std::string name = kNames.at(static_cast<std::size_t>(method));
  const double sigma = (window - 1) / 6.0;
  BlurSettings settings{.method = method,
                        .sigma = std::min(sigma, 32.0),
                        .size = window,
                        .where = faces ? Where::Inside : Where::Everywhere};
  reference::BlurSettings plan{.method = static_cast<reference::BlurMethod>(method),
                               .size = window,
                               .sigma = settings.sigma,
                               .where = static_cast<reference::Where>(settings.where)};
  for (int i = 0; faces && i < 3; ++i) {
    const Rectangle& face = settings.regions.emplace_back(Rectangle{201 + 555 * i, 300 + 111 * i, 160, 200});
    plan.regions.push_back({face.x, face.y, face.width, face.height});
  }
  const bool is_stamped = method == BlurMethod::Gaussian && window <= kLargestStampedWindow && !faces;
  return kept({.name = name + "-" + std::to_string(window) + (faces ? "-faces" : ""),
               .make = filter<Blur>(settings),
               .expect = plain(reference::blur, plan),
               .element = is_stamped ? "gpublur sigma=" + std::to_string(sigma) : "",
               .stock = "videoconvert ! gaussianblur sigma=" + std::to_string(sigma) + " ! videoconvert",
               .window = window});
}

/// As an element works on a frame that it owns. The first frame is also copied to its target, to be checked.
const Workload& in_place(Workload workload) {
  workload.name += "-in-place";
  workload.make = [make = workload.make](Engine& engine, const FrameInfo& input, const FrameInfo& output) {
    return Launchable{[&engine, launch = make(engine, input, output).launch, is_first = true](
                          const Frame& source, const Frame& target) mutable {
      launch(source, source);
      if (std::exchange(is_first, false))
        engine.queue().copy(target.buffer, source.buffer, source.info.end());
    }};
  };
  return kept(std::move(workload));
}

const Workload& shaping(const std::string& name, Operation operation, WindowShape shape, int size) {
  return kept({.name = name + "-" + std::to_string(size),
               .make = filter<Morphology>({operation, shape, size}),
               .expect = plain(reference::morphology, {static_cast<reference::Operation>(operation),
                                                       static_cast<reference::WindowShape>(shape), size}),
               .element = name == "dilate" && size == 3 ? "gpumorphology" : "",
               .stock = "videoconvert ! cvdilate ! videoconvert",
               .window = size});
}

void add_blurs(std::vector<Goals>& all) {
  using enum BlurMethod;
  for (const int taps : {7, 15}) {
    const Workload& gaussian = blurring(Gaussian, taps);
    all.insert(all.end(), {{.job = {gaussian, "GRAY8", k2160p}, .over_npp = 3},
                           {.job = {gaussian, "RGBA", k2160p}, .over_npp = 2},
                           {.job = {gaussian, "GRAY8", k1080p}, .of_opencv = 1.5},
                           {.job = {gaussian, "RGBA", k1080p}, .of_opencv = 1.5}});
  }
  all.insert(all.end(), {{.job = {blurring(Gaussian, 7), "NV12", k1080p}, .over_stock = 2},
                         {.job = {blurring(Median, 3), "GRAY8", k2160p}, .over_npp = 3.5},
                         {.job = {blurring(Median, 5), "GRAY8", k2160p}, .over_npp = 3},
                         translucent({blurring(Gaussian, 13), "RGBA", k2160p})});
  for (const char* formats : {"GRAY8", "RGB", "RGBA", "NV12", "YUY2", "P010_10LE"})
    all.push_back({{blurring(Gaussian, 13), formats, k2160p}});
  for (const auto& [method, window] : {std::pair(Gaussian, 49), {Gaussian, 193}, {Sharpen, 13}})
    all.push_back({{blurring(method, window), "GRAY8", k2160p}});
  for (const auto& [method, window] :
       {std::pair(Gaussian, 49), {Median, 3}, {Median, 5}, {Median, 7}, {Median, 15}, {Box, 5}, {Box, 101}})
    all.push_back({.job = {blurring(method, window), "GRAY8", k1080p}, .of_opencv = 1.5});

  for (const int size : {3, 5, 7, 15, 31, 63, 127, 255}) {
    const double over_npp = size <= 5 ? 1.05 : 0, of_copy = size <= 15 ? 3.3 : 5.2;
    all.insert(all.end(),
               {{.job = {blurring(Box, size), "GRAY8", k2160p}, .over_npp = over_npp},
                {.job = {blurring(Box, size), "RGBA", k2160p}, .over_npp = over_npp, .of_copy = of_copy},
                {.job = {blurring(Pixelate, size), "GRAY8", k2160p}},
                {.job = {blurring(Pixelate, size), "RGBA", k2160p}, .of_copy = 3.9}});
  }
  for (const int size : {7, 9, 11, 13, 15})
    all.push_back({.job = {blurring(Median, size), "GRAY8", k2160p}, .over_npp = 10});
  for (const int size : {3, 15}) all.push_back(translucent({blurring(Box, size), "RGBA", k2160p}));
  for (const auto& [formats, of_copy] : {std::pair("RGBA", 1.5), {"NV12", 2.6}}) {
    for (const auto& [method, window] : {std::pair(Gaussian, 13), {Gaussian, 49}, {Pixelate, 16}}) {
      const Workload& copying = blurring(method, window, true);
      all.insert(all.end(), {{{copying, formats, k2160p}},
                             {.job = {in_place(copying), formats, k2160p}, .of_copy = of_copy}});
    }
  }
}

void add_morphology(std::vector<Goals>& all) {
  const auto dilation = [](int size, Size frame, const char* formats = "GRAY8") {
    return Job(shaping("dilate", Operation::Dilate, WindowShape::Rectangle, size), formats, frame);
  };
  all.insert(all.end(), {{.job = dilation(3, k2160p), .over_npp = 1.3},
                         {.job = dilation(15, k2160p), .over_npp = 8},
                         {.job = dilation(3, k1080p, "NV12"), .over_stock = 2}});
  for (const int size : {5, 31, 63})
    all.push_back({.job = dilation(size, k2160p), .like = dilation(15, k2160p)});
  for (const int size : {3, 15, 63}) all.push_back({.job = dilation(size, k1080p), .of_opencv = 1.5});
  for (const int size : {5, 15}) {
    const Workload& disc = shaping("disc", Operation::Dilate, WindowShape::Ellipse, size);
    all.insert(all.end(), {{{disc, "GRAY8", k2160p}}, {.job = {disc, "GRAY8", k1080p}, .of_opencv = 1.5}});
  }
  for (const char* formats : {"GRAY8", "NV12", "RGBA"})
    all.push_back({{shaping("close", Operation::Close, WindowShape::Rectangle, 3), formats, k2160p}});
}

}  // namespace

void add_neighbours(std::vector<Goals>& all) {
  add_blurs(all);
  add_morphology(all);
}

}  // namespace bench
