#pragma once

#include <glib-object.h>

namespace gpufilters {

/// Gives a type GstColorBalance, over its properties hue, saturation, brightness and contrast.
void add_color_balance(GType type);

}  // namespace gpufilters
