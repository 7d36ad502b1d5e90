#pragma once

#include "filters/common/aligner.hpp"
#include "filters/common/converter.hpp"
#include "filters/common/field_filler.hpp"
#include "filters/common/repacker.hpp"

namespace gpufilters {

/// What happens around every filter, so that it sees only frames that it can take. Before it, they are
/// unpacked, aligned, made one picture and converted; after it, converted and packed. It also holds the
/// filter's state.
class Steps {
 public:
  /// What the filter is to be prepared for.
  struct Inner {
    FrameInfo input;
    FrameInfo output;
  };

  explicit Steps(Engine& engine)
      : engine_(engine), workspace_(engine), repacker_(engine), aligner_(engine), converter_(engine) {}

  static Inner inner_of(const FrameInfo& input, const FrameInfo& output, const Needs& needs);

  /// If it fails, earlier needs are still met on the same input, once they are prepared again.
  Inner prepare(const FrameInfo& input, const FrameInfo& output, const Needs& needs);
  /// Builds the kernels that `prepare` would build for an output of another format.
  void expect_conversion(const Format& from) { converter_.build(from.unpacked()); }

  /// Submits the launches of a job in the prepared formats, with the filter's in their midst. That is called
  /// for each field, for the frame, or not at all.
  void run(const Job& given, const Needs& needs, const std::function<void(const Job&)>& filter);

  /// The next frame finds no state.
  void forget() { has_state_ = false; }

 private:
  /// The copies that one source may need on its way in.
  struct Intake {
    Scratch<> unpacked;
    Scratch<> aligned;
    Scratch<> merged;
    Scratch<> converted;
  };

  void build(const FrameInfo& input, const FrameInfo& output, const Needs& needs);
  void reserve(const FrameInfo& input, const FrameInfo& output, const Needs& needs);
  /// An unpacked frame with regular fields. It is converted only `for_filter`.
  Frame take_in(const Frame& frame, Intake& intake, bool for_filter, const Buffer* target);
  Frame plain_source(const Frame& frame, Scratch<>& room);
  /// Where a frame has no room of its own for that, a stand-in.
  Frame plain_frame(const Frame& frame, Scratch<>& room);
  void copy(const Frame& source, const Frame& target);

  Engine& engine_;
  Workspace workspace_;
  Repacker repacker_;
  Aligner aligner_;
  Converter converter_;
  std::optional<Copier> copier_;
  std::optional<FieldFiller> field_filler_;
  Inner inner_;
  bool merges_fields_ = false;
  std::array<Intake, 3> intakes_;  ///< For the source, the previous frame and the next.
  Scratch<> unconverted_;
  Scratch<> unpacked_;
  std::array<Scratch<>, 2> states_;  ///< The latest first.
  bool has_state_ = false;
};

}  // namespace gpufilters
