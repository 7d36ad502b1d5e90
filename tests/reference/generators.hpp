// Pictures to test and time with. Each is the same on every run.
#pragma once

#include "reference/picture.hpp"

namespace reference {

/// Every sample is random over its whole depth, alpha too, whatever the range.
Picture noise(const Encoding& encoding, int width, int height, unsigned seed = 0);

/// The picture with every pixel opaque.
Picture opaque(Picture picture);

/// Noise whose alpha has opaque, clear and evenly translucent stretches too, as a logo's has.
Picture cutout(const Encoding& encoding, int width, int height, unsigned seed = 0);

Picture flat(const Encoding& encoding, int width, int height, unsigned argb);

/// Black and white squares, `cell` pixels each way.
Picture checkerboard(const Encoding& encoding, int width, int height, int cell = 4);

/// A faint band that winds over the whole frame. With Canny's defaults its outline is one weak edge, which is
/// strong only at its start, and only if `seeded`: the worst case for hysteresis.
Picture snake(const Encoding& encoding, int width, int height, bool seeded = true);

/// Like a photograph: a smooth sky, textured hills, sharp and soft objects, and a little grain. Opaque.
Picture scene(const Encoding& encoding, int width, int height, unsigned seed = 0);

}  // namespace reference
