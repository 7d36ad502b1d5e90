// Makes a model's dense batch from the pictures in an atlas, or straight from boxes in frames.
#define MOST_REGISTERS 64  // Only rare formats would use more.

#include "arguments/tensor.h"
#include "common/lanes_real.h"
#include "common/sources.h"
#include "scale/anywhere.h"
#include "tensor/box_samples.h"

#define SCALED_YUV_TRAITS ACCESS_DEEP + ACCESS_PLANAR, SAMPLE_16, MODEL_YUV, ALPHA_NONE, 0

/// The bits of the nearest half, ties to even.
FUNCTION Lanes half_bits(Reals values) {
  const Lanes bits = reals_to_bits(values), size = bits & 0x7fffffff;
  const Lanes normal = (size - 0x38000000 + 0xfff + (size >> 13 & 1)) >> 13;
  // Beside 0.5, a float's last bit is worth as much as a subnormal half's.
  const Lanes subnormal = reals_to_bits(plus(bits_to_reals(size), (Reals)0.5f)) - 0x3f000000;
  return (bits >> 16 & 0x8000) | pick(size < 0x38800000, subnormal, min(normal, (Lanes)0x7c00));
}

/// The bits of channel `c`, which is a constant.
FUNCTION Lanes values_of(DeepSpan span, Mask is_inside, TensorLayout to, int c) {
  const Lanes levels = pick(is_inside, to.is_reversed ? span.part[2 - c] : span.part[c], to.fill[c]);
  if (to.value_bytes == 1) return levels;
  const Reals reals = multiply_add_lanes(to_reals(levels), (Reals)to.gain[c], (Reals)to.offset[c]);
  return to.value_bytes == 2 ? half_bits(reals) : reals_to_bits(reals);
}

FUNCTION GLOBAL uchar* item_in(GLOBAL uchar* target, TensorLayout to, int index) {
  return target + (ulong)index * ((uint)to.width * to.height * to.channels * to.value_bytes);
}

FUNCTION GLOBAL uchar* value_in(GLOBAL uchar* item, TensorLayout to, int c, int x, int y) {
  const uint index = to.is_planar ? (c * to.height + y) * to.width + x : (y * to.width + x) * to.channels + c;
  return item + index * to.value_bytes;
}

/// The lanes are `spacing` pixels apart.
FUNCTION void store_singly(GLOBAL uchar* at, TensorLayout to, int spacing, int count, Lanes values) {
  const int step = spacing * (to.is_planar ? 1 : to.channels);
  int each[SPAN];
  from_lanes(values, each);
  if (to.value_bytes == 4) {
    UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) if (i < count)((GLOBAL int*)at)[i * step] = each[i];
  } else if (to.value_bytes == 2) {
    UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) if (i < count)((GLOBAL ushort*)at)[i * step] = each[i];
  } else {
    UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) if (i < count) at[i * step] = each[i];
  }
}

FUNCTION void store_values(GLOBAL uchar* at, TensorLayout to, int count, Lanes values) {
  if (to.has_wide_stores && count >= SPAN) {
    if (to.value_bytes == 4) store_words(at, values, true);
    if (to.value_bytes == 2) store_shorts(at, values, true);
    if (to.value_bytes == 1) store_bytes(at, values);
    return;
  }
  store_singly(at, to, 1, count, values);
}

FUNCTION void make_band(GLOBAL const uchar* atlas, TensorItem item, TensorLayout to, GLOBAL uchar* first,
                        int x, int top) {
  const Bounds picture = item.picture;
  const Lanes columns = x + lane_index();
  KEEP_LOOP for (int y = top; y < min(top + TENSOR_BAND, to.height); ++y) {
    const bool meets_picture =
        y >= picture.top && y < picture.bottom && x + SPAN > picture.left && x < picture.right;
    DeepSpan span = parts_of(0);
    if (meets_picture)
      span =
          convert_deep_span(load_anywhere(atlas, item.from, x - picture.left, y - picture.top), item.matrix);
    const Mask is_inside = (columns >= picture.left) & (columns < (meets_picture ? picture.right : 0));
    FOR_EACH_PART(c, 3) {
      if (c < to.channels)
        store_values(value_in(first, to, c, x, y), to, to.width - x, values_of(span, is_inside, to, c));
    }
  }
}

/// The items' bands are numbered in one sequence. The first item is the batch's `first`.
KERNEL fill_tensor(GLOBAL const uchar* atlas, GLOBAL const int* items, int count, int first, TensorLayout to,
                   GLOBAL uchar* target) {
  const int bands = (to.height + TENSOR_BAND - 1) / TENSOR_BAND, index = thread_y() / bands,
            top = thread_y() % bands * TENSOR_BAND;
  if (index >= count) return;
  TensorItem item = ((GLOBAL const TensorItem*)items)[index];
  GLOBAL uchar* own = item_in(target, to, first + index);
  FOR_EACH_ACROSS (x, SPAN, to.width) {
    if (has_traits(item.from, SCALED_YUV_TRAITS) && to.has_wide_stores && to.channels == 3 &&
        x + SPAN <= to.width) {
      item.from = known_as(item.from, SCALED_YUV_TRAITS);
      item.matrix.is_identity = item.matrix.is_to_gray = 0;
      to.has_wide_stores = to.is_planar = 1;
      to.channels = 3;
      make_band(atlas, item, to, own, x, top);
    } else {
      make_band(atlas, item, to, own, x, top);
    }
  }
}

/// Only in the GPU's shape. The boxes' bands are numbered in one sequence, from that of box `first`.
KERNEL cut_boxes(SOURCES, GLOBAL const int* boxes, int first, int count, TensorLayout to,
                 GLOBAL uchar* target) {
  const int bands = (to.height + CUT_BAND - 1) / CUT_BAND, index = first + thread_y() / bands,
            top = thread_y() % bands * CUT_BAND, x = thread_x();
  if (IS_CPU_SHAPE || index >= first + count || x >= to.width) return;
  GLOBAL const TensorBox* box = (GLOBAL const TensorBox*)boxes + index;
  GLOBAL const uchar* source = source_in(box->slot) + ((ulong)box->distance_high << 32 | box->distance_low);
  GLOBAL uchar* own = item_in(target, to, index);
  const Bounds picture = box->picture;
  KEEP_LOOP for (int y = top; y < min(top + CUT_BAND, to.height); y += SPAN) {
    const bool meets_picture =
        x >= picture.left && x < picture.right && y + SPAN > picture.top && y < picture.bottom;
    DeepSpan span = parts_of(0);
    if (meets_picture) {
      scale_column(source, box->first, 1, x - picture.left, y - picture.top, &span.part[0]);
      if (box->others.step != 0)
        scale_column(source, box->others, 2, x - picture.left, y - picture.top, &span.part[1]);
      span = convert_deep_span(span, box->matrix);
    }
    const Lanes rows = y + lane_index();
    const Mask is_inside = (rows >= picture.top) & (rows < (meets_picture ? picture.bottom : 0));
    FOR_EACH_PART(c, 3) {
      if (c < to.channels)
        store_singly(value_in(own, to, c, x, y), to, to.width, to.height - y,
                     values_of(span, is_inside, to, c));
    }
  }
}
