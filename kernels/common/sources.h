// A kernel with the parameter SOURCES reads up to 16 buffers, which are told apart by their slots.
#pragma once

#include "common/portable.h"

#define SOURCE_AMONG(slot, a, b, c, d) ((slot)&2 ? ((slot)&1 ? d : c) : ((slot)&1 ? b : a))
#define source_in(slot)                                                                  \
  ((slot)&8 ? ((slot)&4 ? SOURCE_AMONG(slot, source_12, source_13, source_14, source_15) \
                        : SOURCE_AMONG(slot, source_8, source_9, source_10, source_11))  \
            : ((slot)&4 ? SOURCE_AMONG(slot, source_4, source_5, source_6, source_7)     \
                        : SOURCE_AMONG(slot, source_0, source_1, source_2, source_3)))
