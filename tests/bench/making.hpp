// From a filter class and a reference function to a Workload's two halves.
#pragma once

#include "filters/prepared.hpp"
#include "jobs.hpp"
#include "reference/reference.hpp"

namespace bench {

template <typename Filter>
auto prepared(gpufilters::Engine& engine, const gpufilters::FrameInfo& input,
              const gpufilters::FrameInfo& output, const typename Filter::Settings& settings) {
  auto made = std::make_shared<gpufilters::Prepared<Filter>>(engine);
  made->prepare(input, output, settings);
  return made;
}

template <typename Filter>
auto filter(typename Filter::Settings settings = {}) {
  return [settings](gpufilters::Engine& engine, const gpufilters::FrameInfo& input,
                    const gpufilters::FrameInfo& output) -> Launchable {
    auto made = prepared<Filter>(engine, input, output, settings);
    return {[made, settings](const gpufilters::Frame& source, const gpufilters::Frame& target) {
      made->run(source, target, settings);
    }};
  };
}

template <typename Settings>
auto plain(reference::Picture (*function)(const reference::Picture&, const reference::Encoding&, Settings),
           std::decay_t<Settings> settings) {
  return [=](const reference::Picture& picture, const reference::Encoding& to) {
    return reference::pack(function(picture, to, settings));
  };
}

}  // namespace bench
