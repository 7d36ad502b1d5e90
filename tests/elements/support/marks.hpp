// Marked pictures, to see whether a meta still describes its part of the picture after the pixels have moved.
#pragma once

#include <functional>
#include <optional>

#include "support/frames.hpp"

namespace support {

constexpr reference::Rectangle kMark{10, 6, 20, 12};

/// Black, with kMark in white: wherever the white goes, a rectangle that describes it must go.
Picture marked_picture();
reference::Rectangle white_bounds(const Picture& picture);

/// Each moves the whole of kMark. The number is how far its bounds may be from those of its blurred edge.
std::vector<std::pair<std::string, int>> movements();

/// A meta that only GStreamer can move, which it does from 1.28 on and only along the axes.
struct PlacedMeta {
  Owned<GstBuffer> (*add)(Owned<GstBuffer>);  ///< At kMark.
  std::optional<reference::Rectangle> (*find)(GstBuffer*);
};
void expect_moved_or_dropped(const PlacedMeta& meta);

/// A black frame has stripes in a box, which `mark` describes as a "face". Wherever they land, gpublur may
/// leave nothing sharp.
void expect_hidden_after_each_movement(
    const std::function<Owned<GstBuffer>(Owned<GstBuffer>, const reference::Rectangle&)>& mark);

}  // namespace support
