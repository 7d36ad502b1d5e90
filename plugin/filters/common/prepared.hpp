#pragma once

#include "filters/common/aligner.hpp"
#include "filters/common/repacker.hpp"

namespace gpufilters {

/// A filter with its working memory, for frames of any format.
template <typename Filter>
class Prepared {
 public:
  using Settings = typename Filter::Settings;

  explicit Prepared(Engine& engine)
      : filter(engine), workspace_(engine), repacker_(engine), aligner_(engine), repacking_(engine) {}

  /// If it fails, earlier settings still work on the same input, once they are prepared again.
  void prepare(const FrameInfo& input, const FrameInfo& output, const Settings& settings) {
    repacking_.prepare(repacker_, input, output, {});
    workspace_.prepare(filter, Repacker::unpacked(input), Repacker::unpacked(output), settings);
  }

  /// Calls `work` with frames that the filter can take.
  void with_frames(const Frame& source, const Frame* target, const Repacker::Work& work) {
    repacker_.around(source, target, [&](const Frame& from, const Frame* to) {
      const bool is_in_place = to != nullptr && &from.buffer == &to->buffer;
      work(is_in_place ? from : aligner_.aligned(repacking_, from), to);
    });
  }

  void run(const Frame& source, const Frame& target, const Settings& settings) {
    with_frames(source, &target,
                [&](const Frame& from, const Frame* to) { filter.run(from, *to, settings); });
  }

  Filter filter;

 private:
  Workspace workspace_;
  Repacker repacker_;
  Aligner aligner_;
  Workspace repacking_;  ///< For those two.
};

}  // namespace gpufilters
