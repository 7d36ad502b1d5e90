// The specification of the filters as plain C++. It shares no code with the plugin, and is written to be
// read rather than to be fast. Each filter takes a picture, the encoding of its result, and its settings:
//
//     const auto input = reference::scene("YUY2", 640, 360);
//     const auto bytes = reference::pack(reference::canny(input, "BGRx", {.sigma = 2}));
#pragma once

#include "reference/alpha.hpp"
#include "reference/binarize.hpp"
#include "reference/blur.hpp"
#include "reference/canny.hpp"
#include "reference/composite.hpp"
#include "reference/convert.hpp"
#include "reference/debayer.hpp"
#include "reference/fields.hpp"
#include "reference/flip.hpp"
#include "reference/generators.hpp"
#include "reference/gray.hpp"
#include "reference/histogram.hpp"
#include "reference/levels.hpp"
#include "reference/light.hpp"
#include "reference/morphology.hpp"
#include "reference/packing.hpp"
#include "reference/regions.hpp"
#include "reference/rotate.hpp"
#include "reference/scale.hpp"
#include "reference/shade.hpp"
#include "reference/warp.hpp"
