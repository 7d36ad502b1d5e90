// Copies an array of any strides into a frame.
#include "arguments/gather.h"
#include "common/portable.h"

/// A thread makes one word. The launch has the rows of all planes, one after another.
KERNEL gather_array(GLOBAL const uchar* source, ArraySteps from, GLOBAL uchar* target, GatheredRows to) {
  const int plane = thread_y() / to.height, y = thread_y() % to.height;
  GLOBAL const uchar* row = source + from.first + ((long)y * from.row + (long)plane * from.channel);
  const int pixel_bytes = to.channels * to.sample_bytes;
  const bool is_in_words = from.column == pixel_bytes &&
                           (to.channels == 1 || from.channel == to.sample_bytes) && (size_t)row % 4 == 0;
  FOR_EACH_ACROSS (start, 4, plane < to.planes ? to.row_bytes : 0) {
    uint word = 0;
    if (is_in_words && start + 4 <= to.row_bytes) {
      word = *(GLOBAL const uint*)(row + start);
    } else {
      UNROLL
      for (int i = 0; i < 4; ++i) {
        const int x = (start + i) / pixel_bytes, byte = (start + i) % pixel_bytes, c = byte / to.sample_bytes;
        if (start + i < to.row_bytes)
          word |= (uint)row[(long)x * from.column + (long)c * from.channel + byte % to.sample_bytes] << 8 * i;
      }
    }
    *(GLOBAL uint*)(target + (plane * to.plane_step + y * to.stride + start)) = word;
  }
}
