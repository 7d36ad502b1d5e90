// Blurs one plane of interleaved samples. A group makes one tile.
#define BY_FAMILY
#define MOST_REGISTERS 64

#include "blur/box.h"
#include "blur/gaussian_wide.h"
#include "blur/median.h"
#include "blur/pixelate.h"
#include "blur/regions.h"
#ifdef HAS_THREAD_GROUPS
#include "blur/box_of_pixels.h"
#include "blur/gaussian_of_pixels.h"
#include "blur/median_large.h"
#endif

/// Where blur_bytes cannot, or has given up.
FUNCTION void blur_weighted(LOCAL GaussianRoom* room, GLOBAL const uchar* source, GLOBAL uchar* target,
                            BlurPlane plane, Area area, Gaussian gaussian, GLOBAL const int* weights,
                            int total) {
#ifdef HAS_THREAD_GROUPS
  if (is_plain_bytes(plane) && plane.alpha != NO_CHANNEL && gaussian.across.radius > 0 &&
      gaussian.down.radius > 0) {
    if (SPECIALISES && plane.alpha == 3) {
      blur_pixels(room, source, target, as_plain_bytes(plane, 4, 3), area, gaussian, weights, total);
    } else {
      blur_pixels(room, source, target, as_plain_bytes(plane, 4, SPECIALISES ? 0 : plane.alpha), area,
                  gaussian, weights, total);
    }
    return;
  }
#endif
  blur_samples(room, source, target, plane, area, gaussian, weights, total);
}

KERNEL blur_gaussian(GLOBAL const uchar* source, GLOBAL uchar* target, BlurPlane plane,
                     GLOBAL const uint* mask, Gaussian gaussian, GLOBAL const int* weights) {
  GROUP_SHARED GaussianRoom room;
  GROUP_SHARED int ends[2];
  const Area area = marked_area(ends, area_of_group(plane.tiling), plane, mask);
  if (area.left == area.right) return;
  if (is_deep(plane.sample_type) || gaussian.across.radius == 0 || gaussian.down.radius == 0 ||
      !blur_bytes(&room, source, target, plane.tiling, area, gaussian, weights, bits_of_channel(plane.alpha),
                  bits_of_channel(plane.filler), 0))
    blur_weighted(&room, source, target, plane, area, gaussian, weights, 1 << 16);
}

#ifdef HAS_THREAD_GROUPS
/// For 8-bit samples. A function that it shared with blur_gaussian would slow that by a twentieth.
KERNEL blur_small_box(GLOBAL const uchar* source, GLOBAL uchar* target, BlurPlane plane,
                      GLOBAL const uint* mask, Gaussian gaussian, GLOBAL const int* weights) {
  GROUP_SHARED GaussianRoom room;
  GROUP_SHARED int ends[2];
  const Area area = marked_area(ends, area_of_group(plane.tiling), plane, mask);
  if (area.left == area.right) return;
  const int pixels =
      (2 * gaussian.across.radius + 1) * (2 * gaussian.down.radius + 1) | 1;  // Known not to be 0.
  if (gaussian.across.radius == 0 || gaussian.down.radius == 0 ||
      !blur_bytes(&room, source, target, plane.tiling, area, gaussian, weights, bits_of_channel(plane.alpha),
                  bits_of_channel(plane.filler), pixels))
    blur_weighted(&room, source, target, plane, area, gaussian, weights, pixels);
}

/// Were its name to start with another kernel's, Oclgrind 21.10 would give that one this local memory too.
KERNEL blur_pixel_box(GLOBAL const uchar* source, GLOBAL uchar* target, BlurPlane plane,
                      GLOBAL const uint* mask, Radii radii, GLOBAL const int* band_sums, Bands bands) {
  GROUP_SHARED PixelBoxRoom room __attribute__((aligned(16)));
  GROUP_SHARED int ends[2];
  const Area area = marked_area(ends, area_of_group(plane.tiling), plane, mask);
  if (area.left == area.right) return;
#define WITH_ALPHA(alpha) \
  take_pixel_means(&room, source, target, as_plain_bytes(plane, 4, alpha), area, radii.x, band_sums, bands)
  if (SPECIALISES && plane.alpha == 3) {
    WITH_ALPHA(3);
  } else if (SPECIALISES && plane.alpha == 0) {
    WITH_ALPHA(0);
  } else {
    WITH_ALPHA(SPECIALISES ? NO_CHANNEL : plane.alpha);
  }
}

KERNEL blur_large_median(GLOBAL const uchar* source, GLOBAL uchar* target, BlurPlane plane,
                         GLOBAL const uint* mask, Radii radii) {
  GROUP_SHARED BitColumns bits;
  GROUP_SHARED int ends[2];
  const Area area = marked_area(ends, area_of_group(plane.tiling), plane, mask);
  if (area.left == area.right) return;
  if (SPECIALISES && is_plain_bytes(plane) && plane.tiling.channels == 1) {
    take_any_large_medians(&bits, source, target, as_plain_bytes(plane, 1, NO_CHANNEL), area, radii);
  } else {
    take_any_large_medians(&bits, source, target, plane, area, radii);
  }
}
#endif

KERNEL blur_box(GLOBAL const uchar* source, GLOBAL uchar* target, BlurPlane plane, GLOBAL const uint* mask,
                Radii radii, GLOBAL const int* band_sums, Bands bands) {
  GROUP_SHARED BoxRoom room;
  GROUP_SHARED int ends[2];
  const Area area = marked_area(ends, area_of_group(plane.tiling), plane, mask);
  if (area.left == area.right) return;
  WITH_CONSTANTS(plane, take_means(&room, source, target, known, area, radii, band_sums, bands))
}

KERNEL blur_median(GLOBAL const uchar* source, GLOBAL uchar* target, BlurPlane plane, GLOBAL const uint* mask,
                   Radii radii) {
  GROUP_SHARED int cells[MEDIAN_BYTES / 4];
  GROUP_SHARED int ends[2];
  const Area area = marked_area(ends, area_of_group(plane.tiling), plane, mask);
  if (area.left == area.right) return;
  if (SPECIALISES && is_plain_bytes(plane) && plane.tiling.channels == 1) {
    take_medians((LOCAL uchar*)cells, source, target, as_plain_bytes(plane, 1, NO_CHANNEL), area, radii);
  } else {
    take_medians((LOCAL uchar*)cells, source, target, plane, area, radii);
  }
}

KERNEL pixelate(GLOBAL const uchar* source, GLOBAL uchar* target, BlurPlane plane, GLOBAL const uint* mask,
                GLOBAL const int* band_sums, Bands bands) {
  GROUP_SHARED int cells[BLOCK_CELLS] __attribute__((aligned(16)));
  GROUP_SHARED int ends[2];
  const Area area = marked_area(ends, area_of_group(plane.tiling), plane, mask);
  if (area.left == area.right) return;
  WITH_CONSTANTS(plane, fill_blocks(cells, source, target, known, area, band_sums, bands))
}

/// Makes pixels of four bytes from one or two planes, and from the alpha plane as it is under their samples.
KERNEL join_with_alpha(GLOBAL const uchar* source, SampleGrid first, SampleGrid second, Alphas alphas,
                       GLOBAL uchar* target, SampleGrid to) {
  const int y = thread_y();
  FOR_EACH_ACROSS (x, 1, y < to.height ? to.width : 0) {
    *(GLOBAL uint*)(target + element_offset(to, x, y)) =
        source[element_offset(first, x, y)] | source[element_offset(second, x, y)] << 8 |
        (uint)alpha_under(source, alphas, SAMPLE_8, x, y) << 24;
  }
}
