// Interlaced pictures. Their 4:2:0 has half the rows of luma, rounded up, as P010's layout has.
#pragma once

#include <functional>

#include "reference/picture.hpp"

namespace reference {

/// The even or the odd rows. For a chroma row that the picture lacks, the field's previous one serves.
Picture field_of(const Picture& picture, int parity);
Picture woven(const Picture& top, const Picture& bottom);

using AnyFilter = std::function<Picture(const Picture& picture, const Encoding& to)>;

Picture by_fields(const Picture& picture, const Encoding& to, const AnyFilter& filter);
/// The filter sees the whole frame, with a chroma row for each row.
Picture with_fields_together(const Picture& picture, const Encoding& to, const AnyFilter& filter);

/// A picture of the rows of one parity. Either neighbour may be null.
Picture deinterlace(const Picture* past, const Picture& now, const Picture* future, int parity,
                    bool is_second);

}  // namespace reference
