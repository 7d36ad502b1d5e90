#pragma once

#include "filters/common/filter.hpp"

namespace gpufilters {

/// Makes a whole picture of one field.
class FieldFiller {
 public:
  explicit FieldFiller(Engine& engine) : fill_field_(engine) {}

  /// Keeps the source's rows of the job's field. The job's other frames may be missing.
  void run(const Job& job);

 private:
  Launcher<kernel::FillField> fill_field_;
};

}  // namespace gpufilters
