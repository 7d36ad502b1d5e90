// Which caps on one pad go with which on the other.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "memory/kind.hpp"
#include "video/motion.hpp"

namespace gpufilters {

/// What an element's sink pad takes. Every source pad gives raw video.
enum class Intake { Raw, Bayer };

/// All that decides it. A query is answered by one such value, whatever changes meanwhile.
struct CapsRules {
  Motion motion;
  std::vector<const MemoryKind*> kinds;
  Intake intake;
  /// Whether upstream hears of the size that downstream wants, where that decides the output's.
  bool asks_for_size = false;
  /// Otherwise an input whose output would pass the size limit is let in, to get an error that names the
  /// cause.
  bool refuses_oversize = false;
  /// Only for choosing the output.
  std::function<bool(const MemoryKind&)> is_direct{};
};

Ref<GstCaps> template_caps(Intake intake);

/// What the other pad can have when the pad of `direction` has `caps`. Kinds of memory keep their order, and
/// within each the same format comes first.
Ref<GstCaps> transform_caps(GstCaps* caps, GstPadDirection direction, const CapsRules& rules);

/// What the pad of `direction` can have, given the peer of `other_pad`. `filter` may be null.
Ref<GstCaps> query_caps(GstPadDirection direction, GstPad* other_pad, GstCaps* filter,
                        const CapsRules& rules);

/// The size and pixel aspect ratio of one structure, if they are fixed.
std::optional<Geometry> geometry_of(const GstStructure* structure);

inline bool within_size_limit(const Geometry& frame) {
  return std::max(frame.width, frame.height) <= kMaxFrameSide;
}

}  // namespace gpufilters
