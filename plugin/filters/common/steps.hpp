#pragma once

#include "filters/common/aligner.hpp"
#include "filters/common/converter.hpp"
#include "filters/common/repacker.hpp"

namespace gpufilters {

/// What happens around every filter, so that it sees only frames that it can take. Before it, they are
/// unpacked, aligned and converted; after it, converted and packed. It also holds the filter's state.
class Steps {
 public:
  /// What the filter is to be prepared for.
  struct Inner {
    FrameInfo input;
    FrameInfo output;
  };

  explicit Steps(Engine& engine)
      : engine_(engine), workspace_(engine), repacker_(engine), aligner_(engine), converter_(engine) {}

  /// If it fails, earlier needs are still met on the same input, once they are prepared again.
  Inner prepare(const FrameInfo& input, const FrameInfo& output, const Needs& needs);
  /// Builds the kernels that `prepare` would build for an output of another format.
  void expect_conversion(const Format& from) { converter_.build(from.unpacked()); }

  /// These two only submit launches. `before` gives the filter's job, for a job in the prepared formats.
  Job before(const Job& given, const Needs& needs);
  void after(const Job& done, const Job& given);
  /// The next frame finds no state.
  void forget() { has_state_ = false; }

 private:
  /// The copies that one source may need on its way in.
  struct Intake {
    Scratch<> unpacked;
    Scratch<> aligned;
    Scratch<> converted;
  };

  void reserve(const FrameInfo& input, const FrameInfo& output, const Inner& inner, const Needs& needs);
  Frame take_in(const Frame& frame, Intake& intake, const Format* format, const Buffer* target);
  /// A target as it is before it is packed.
  [[nodiscard]] Frame unpacked(const Frame& target) const;
  void copy(const Frame& source, const Frame& target);

  Engine& engine_;
  Workspace workspace_;
  Repacker repacker_;
  Aligner aligner_;
  Converter converter_;
  std::optional<Copier> copier_;

  std::array<Intake, 2> intakes_;  ///< For the source and for the previous frame.
  Scratch<> unconverted_;
  Scratch<> unpacked_;
  std::array<Scratch<>, 2> states_;  ///< The latest first.
  bool has_state_ = false;
};

}  // namespace gpufilters
