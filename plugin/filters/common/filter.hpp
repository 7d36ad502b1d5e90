// What every filter class has in common.
//
//   Gray gray(engine);                // builds its kernels, and launches each once
//   gray.configure(input, output);    // allocates what frames of these formats and sizes need
//   gray.run(source, target, {});     // only submits work to engine.queue()
//
// Frames given to `run` have the configured formats and sizes, with any strides, offsets and crop. A filter
// writes the target's samples and nothing else. One thread at a time uses a filter, and its engine outlives
// it.
#pragma once

#include "filters/common/launcher.hpp"

namespace gpufilters {

/// Runs a small frame through `filter` with each of `settings`. Some drivers compile a kernel only at its
/// first launch, and a change of settings must not wait for that.
template <typename Filter>
void rehearse(Engine& engine, Filter& filter, std::initializer_list<typename Filter::Settings> settings,
              std::string_view format = "GRAY8") {
  const FrameInfo info = FrameInfo::packed(format_named(format), 16, 16);
  const std::shared_ptr<Buffer> source = engine.allocate(info.end());
  const std::shared_ptr<Buffer> target = engine.allocate(info.end());
  engine.queue().clear(*source, info.end());
  filter.configure(info, info);
  for (const auto& each : settings) filter.run({*source, info}, {*target, info}, each);
  engine.queue().finish();
}

/// Reads a small result back, after waiting for everything that has been submitted.
template <typename T>
T read_back(Engine& engine, const Buffer& source) {
  T value{};
  try {
    engine.queue().download(reinterpret_cast<std::byte*>(&value), source, sizeof(T));
    engine.queue().finish();
  } catch (const DeviceError&) {
    engine.queue().drain();  // The download must not outlive `value`.
    throw;
  }
  return value;
}

}  // namespace gpufilters
