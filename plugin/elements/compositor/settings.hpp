#pragma once

#include "elements/base/declarations.hpp"
#include "filters/compositor.hpp"

namespace gpufilters {

enum class Layout { Free, Grid };
enum class SizingPolicy { None, KeepAspectRatio };

struct MixerSettings {
  static const Properties& properties();

  Background background = Background::Black;
  Layout layout = Layout::Free;
  int columns = 0;
  bool zero_size_is_unscaled = true;
  bool ignores_inactive_pads = false;
};

struct PadSettings {
  static const Properties& properties();

  int x = 0;
  int y = 0;
  int width = -1;
  int height = -1;
  double alpha = 1;
  Blending blending = Blending::Over;
  SizingPolicy sizing = SizingPolicy::None;
  std::string mask_for;
};

}  // namespace gpufilters
