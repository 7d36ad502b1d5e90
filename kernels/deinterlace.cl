// Makes a picture of one field. Each missing sample is interpolated from the rows around it, with vertical
// detail from the fields just before and after, as in Weston's filter. It may then differ from the mean of
// those two fields only as far as there is a sign of motion. The weights are fitted to real and synthetic
// clips.
#define MOST_REGISTERS 64

#include "arguments/deinterlace.h"
#include "common/any_layout.h"
#include "common/grid.h"

/// SPAN columns of one frame, about a missing row. `bytes` is a constant: a dense sample's size where all
/// the rows around are inside the plane, or else 0.
typedef struct {
  GLOBAL const uchar* data;
  SampleGrid grid;
  int x;
  int y;
  int sample_type;
  int bytes;
} Columns;

/// Beyond the plane, the nearest row of the same field stands in.
FUNCTION Lanes row_at(Columns columns, const int below) {
  const int y = columns.y + below, last = columns.grid.height - 1;
  const int row = below < 0 ? (y < 0 ? min(y & 1, last) : y) : y > last ? max(last - ((last - y) & 1), 0) : y;
  GLOBAL const uchar* start =
      columns.data +
      (columns.grid.offset + (columns.bytes > 0 ? y : row) * columns.grid.stride + columns.x * columns.bytes);
  if (columns.bytes == 1) return load_bytes(start);
  if (columns.bytes == 2) return decode(load_shorts(start, false), columns.sample_type);
  const Lanes offsets = min(columns.x + lane_index(), (Lanes)(columns.grid.width - 1)) * columns.grid.step;
  const Lanes first = gather_bytes(start, offsets);
  const int deep = is_deep(columns.sample_type) ? 1 : 0;
  // Elsewhere there is no branch: each one in a row doubles the time that PoCL 7 takes to compile.
  if (SPECIALISES && !deep) return first;
  return decode(first | (gather_bytes(start + deep, offsets) & -deep) << 8, columns.sample_type);
}

FUNCTION Lanes both_sides(Columns columns, const int distance) {
  return row_at(columns, -distance) + row_at(columns, distance);
}

FUNCTION Lanes change_of(Columns other, Lanes above, Lanes below) {
  return absolute(row_at(other, -1) - above) + absolute(row_at(other, 1) - below);
}

/// `spatial` has 8 bits after the point, and the result 3. `earlier` and `later` have the missing row.
FUNCTION Lanes with_neighbours(Lanes spatial, Lanes above, Lanes below, Columns earlier, Columns later,
                               Lanes change) {
  const Lanes before = row_at(earlier, 0), after = row_at(later, 0), flicker = absolute(before - after);
  const Lanes own = above + below, woven = 2 * (before + after);
  const Lanes beside = both_sides(earlier, 2) + both_sides(later, 2),
              beyond = both_sides(earlier, 4) + both_sides(later, 4);

  // Their detail counts fully only where this field's own outweighs their disagreement with it.
  const Lanes detail = 33 * (woven - beside) - 9 * (woven - beyond);
  const Mask is_trusted = 4 * (absolute(above - below) - flicker) > absolute(4 * own - woven - beside);
  const Lanes guess = (spatial + pick(is_trusted, detail, detail >> 2)) >> 5;

  // A comb shows where the woven row and its own field's neighbours all lie to one side of this field.
  const Lanes lean = beside - 2 * own;
  const Lanes comb = max(min(woven - 4 * max(above, below), lean), min(4 * min(above, below) - woven, -lean));
  const Lanes motion = flicker + 3 * change, room = max(motion, min(5 * comb, 4 * motion));
  return min(max(guess, 2 * woven - room), 2 * woven + room);
}

FUNCTION void fill_span(GLOBAL const uchar* past, GLOBAL const uchar* now, GLOBAL const uchar* future,
                        GLOBAL uchar* target, FieldFilling how, int x, int top, const int bytes) {
  const int y = top + 1 - how.parity, type = bytes == 1 ? SAMPLE_8 : how.sample_type;
  const Columns own = {now, how.now, x, y, type, bytes}, old = {past, how.past, x, y, type, bytes},
                coming = {future, how.future, x, y, type, bytes};
  const Lanes above = row_at(own, -1), below = row_at(own, 1);
  const Lanes spatial = 142 * (above + below) - 14 * both_sides(own, 3);
  Lanes made = spatial >> 5;
  if (!how.is_alone && (bytes > 0 || y < how.to.height)) {
    Columns earlier = old, later = own;
    if (how.is_second) {
      earlier = own;
      later = coming;
    }
    made = with_neighbours(spatial, above, below, earlier, later,
                           max(change_of(old, above, below), change_of(coming, above, below)));
  }
  made = bounded((made + 4) >> 3, 0, largest_sample(type));

  const Lanes forced = (Lanes)how.forced_bits >> 8 * (lane_index() & 3) & 255;
  UNROLL
  for (int r = 0; r < 2; ++r) {
    if (bytes == 0 && top + r >= how.to.height) break;
    const Lanes stored = encode(r != how.parity ? made : r == 0 ? above : below, type) | forced;
    GLOBAL uchar* at = target + element_offset(how.to, x, top + r);
    if (bytes == 1) store_bytes(at, stored);
    if (bytes == 2) store_shorts(at, stored, false);
    if (bytes == 0) store_elements(target, how.to, x, top + r, 0, how.to.width, stored);
  }
}

/// A thread makes two rows.
KERNEL fill_field(GLOBAL const uchar* past, GLOBAL const uchar* now, GLOBAL const uchar* future,
                  GLOBAL uchar* target, FieldFilling how) {
  const int top = 2 * thread_y();
  FOR_EACH_ACROSS (x, SPAN, top < how.to.height ? how.to.width : 0) {
    if (!how.are_dense || x + SPAN > how.to.width || top < 4 || top + 6 > how.to.height) {
      fill_span(past, now, future, target, how, x, top, 0);
    } else if (how.sample_type == SAMPLE_8) {
      fill_span(past, now, future, target, how, x, top, 1);
    } else {
      fill_span(past, now, future, target, how, x, top, 2);
    }
  }
}
