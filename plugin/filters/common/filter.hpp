// What every filter class has in common.
//
//   Canny canny(engine);                                // builds its kernels, and launches each once
//   workspace.prepare(canny, input, output, settings);  // takes the memory that its `reserve` declares
//   canny.run(source, target, settings);                // only submits work to engine.queue()
//
// Frames given to `run` have the prepared formats and sizes, with any strides, offsets and crop; but the rows
// of a source that is not also the target start on words, which Prepared sees to. A filter writes the
// target's samples and nothing else. One thread at a time uses a filter, and its engine outlives it.
#pragma once

#include "device/driver_guard.hpp"
#include "filters/common/launcher.hpp"
#include "filters/common/workspace.hpp"

namespace gpufilters {

/// Runs a small frame through `filter` with each of `settings`. Some drivers compile a kernel only at its
/// first launch, and a change of settings must not wait for that.
template <typename Filter>
void rehearse(Engine& engine, Filter& filter, std::initializer_list<typename Filter::Settings> settings,
              const FrameInfo& input, const FrameInfo& output) {
  const DriverGuard guard;
  const std::shared_ptr<Buffer> source = engine.allocate(input.end());
  const std::shared_ptr<Buffer> target = engine.allocate(output.end());
  Workspace workspace(engine);
  engine.compute([&] {
    engine.queue().clear(*source, in_whole_words(input.end()));
    engine.queue().clear(*target, in_whole_words(output.end()));
  });
  for (const auto& each : settings) {
    workspace.prepare(filter, input, output, each);
    engine.compute([&] { filter.run({*source, input}, {*target, output}, each); });
  }
  engine.compute([&] { engine.queue().finish(); });
}

template <typename Filter>
void rehearse(Engine& engine, Filter& filter, std::initializer_list<typename Filter::Settings> settings,
              std::string_view format = "GRAY8") {
  const FrameInfo info = FrameInfo::packed(format_named(format), 16, 16);
  rehearse(engine, filter, settings, info, info);
}

/// Brings small results to the host, with no wait.
template <typename T>
class Readback {
 public:
  /// A result lasts until this many more are fetched.
  static constexpr std::size_t kSlots = 8;

  void reserve(Workspace& workspace) { workspace.take(slots_, kSlots * sizeof(T)); }

  /// What `source` holds, once the queue has come this far.
  const T& fetch(Queue& queue, const Buffer& source) {
    std::byte* slot = (*slots_).data() + fetched_++ % kSlots * sizeof(T);
    queue.download(slot, source, sizeof(T));
    return *reinterpret_cast<const T*>(slot);
  }

 private:
  Scratch<HostBuffer> slots_;
  std::size_t fetched_ = 0;
};

}  // namespace gpufilters
