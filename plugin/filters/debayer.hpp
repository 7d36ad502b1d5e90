#pragma once

#include "filters/common/filter.hpp"

namespace gpufilters {

enum class DebayerMethod { Malvar, Bilinear };

struct DebayerSettings {
  DebayerMethod method = DebayerMethod::Malvar;
  int black_level = 0;
  double red_gain = 1;
  double blue_gain = 1;
};

/// Makes colours of a Bayer mosaic whose sides are at least 2.
class Debayer {
 public:
  using Settings = DebayerSettings;

  explicit Debayer(Engine& engine);

  static Needs needs(const FrameInfo& /*input*/, const FrameInfo& /*output*/, const Settings& /*settings*/) {
    return {.fields = FieldUse::Together};
  }
  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  void run(const Frame& source, const Frame& target, const Settings& settings);

 private:
  Launcher<kernel::DebayerBytes> debayer_;
  LateLauncher<kernel::DebayerDeep> debayer_deep_;
};

}  // namespace gpufilters
