#include "filters/canny.hpp"
#include "making.hpp"

namespace bench {

void add_edges(std::vector<Goals>& all) {
  const auto canny = [](const std::string& name, const reference::CannySettings& plan) -> const Workload& {
    return kept(
        {.name = "canny-" + name,
         .make = filter<gpufilters::Canny>({.sigma = plan.sigma,
                                            .aperture = static_cast<gpufilters::Aperture>(plan.aperture),
                                            .normalize = plan.normalize,
                                            .auto_threshold = plan.auto_threshold}),
         .expect = plain(reference::canny, plan),
         .element = ""});
  };
  const Job usual("canny", "GRAY8", k2160p);
  const auto add = [&](const Workload& workload, double goal) {
    all.push_back({.job = {workload, "GRAY8", k2160p}, .like = usual, .of_like = goal});
  };
  const Workload& textbook = canny("sigma-1.4", {.sigma = 1.4});
  const Workload& automatic = canny("auto", {.auto_threshold = true});
  add(canny("sigma-0", {.sigma = 0}), 1.4);
  add(textbook, 1.4);
  add(canny("sigma-2", {.sigma = 2}), 1.4);
  add(canny("sigma-8", {.sigma = 8}), 3.5);
  add(automatic, 1.7);
  add(canny("normalize", {.normalize = true}), 1.7);
  add(canny("aperture-5", {.aperture = 5}), 1.7);
  for (const Workload* workload : {&textbook, &automatic}) {
    all.push_back({.job = {*workload, "GRAY8", k1080p}, .of_opencv = 1});
    for (const char* format : {"NV12", "RGBA"}) all.push_back({{*workload, format, k2160p}});
  }
  all.push_back({{"canny", "GRAY8", {640, 360}}});
}

}  // namespace bench
