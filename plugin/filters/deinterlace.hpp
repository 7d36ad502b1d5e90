#pragma once

#include "filters/common/field_filler.hpp"

namespace gpufilters {

enum class DeinterlaceMode { Auto, Interlaced, Disabled };

struct DeinterlaceSettings {
  [[nodiscard]] bool takes_apart(Scan scan) const {
    return mode == DeinterlaceMode::Interlaced ||
           (mode == DeinterlaceMode::Auto && scan != Scan::Progressive);
  }

  DeinterlaceMode mode = DeinterlaceMode::Auto;
};

/// Makes a picture of the job's field, with the help of the frames before and after it.
class Deinterlace {
 public:
  using Settings = DeinterlaceSettings;

  explicit Deinterlace(Engine& engine) : field_filler_(engine) {}

  static Needs needs(const FrameInfo& input, const FrameInfo& /*output*/, const Settings& settings) {
    const bool is_active = settings.takes_apart(input.scan);
    return {.treatment = is_active ? Treatment::Redrawn : Treatment::Untouched,
            .may_copy = true,
            .format = input.format,
            .fields = FieldUse::AsStored,
            .reads_next = is_active};
  }

  void run(const Job& job, const Settings& /*settings*/) { field_filler_.run(job); }

 private:
  FieldFiller field_filler_;
};

}  // namespace gpufilters
