// The regions that detectors have marked on a frame.
#pragma once

#include <vector>

#include "memory/video_format.hpp"
#include "video/point_map.hpp"

namespace gpufilters {

/// A buffer with this flag does not continue the one before it, whatever their times.
inline constexpr guint kStandsAloneFlag = GST_VIDEO_BUFFER_FLAG_LAST;

struct Region {
  Rectangle box;
  GQuark label = 0;
  std::optional<double> confidence{};
  std::optional<std::uint64_t> track{};
  std::optional<unsigned> area{};  ///< In pixels.
  std::optional<Point> centre{};
};

/// Detectors put a box that starts outside the frame into unsigned fields as it is.
Rectangle rectangle_of(guint x, guint y, guint width, guint height);

/// Where the frame that a buffer shows begins in it. Metas count from the buffer's own corner.
Rectangle shown_part(GstBuffer* buffer, const VideoFormat& format);

/// The buffer's regions of interest and detected objects, from the corner of the part that it shows. They may
/// reach beyond the frame, but no sum of two of their numbers overflows. With a `label`, only those that have
/// it.
std::vector<Region> regions_of(GstBuffer* buffer, const VideoFormat& format, const std::string& label);

/// As a region of interest, in the buffer's own coordinates.
void add_region(GstBuffer* buffer, const Region& region);

/// Has a region's centre and area follow its box, which has been moved.
void move_measures(GstVideoRegionOfInterestMeta* region, const PointMap& map);

/// The rectangles of a property that lists x, y, width and height. Throws IgnoredValue, with its `name`.
std::vector<Rectangle> rectangles_in(const std::vector<int>& numbers, const std::string& name);

}  // namespace gpufilters
