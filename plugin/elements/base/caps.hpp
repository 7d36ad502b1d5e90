// Which caps on one pad go with which on the other.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "elements/base/neighbours.hpp"
#include "memory/kind.hpp"
#include "video/motion.hpp"

namespace gpufilters {

/// What a pad takes. Every source pad has Output.
enum class Intake { Raw, RawOrAlternate, RawWithOverlays, Bayer, Output };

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
  Audience audience{};
};

Ref<GstCaps> template_caps(Intake intake, std::span<const MemoryKind* const> kinds = kMemoryKinds);

/// The raw formats that it holds, in the order of raw_formats.
std::span<const Format* const> formats_in(const MemoryKind& kind);

/// For fixed caps on the pad of `direction`.
bool accepts_caps(GstCaps* caps, GstPadDirection direction, const CapsRules& rules);

/// What the source pad can have for an input, in the kinds of memory that `downstream` takes unless that is
/// null. It names no format, since GStreamer is slow with long lists.
Ref<GstCaps> possible_outputs(GstCaps* input, const CapsRules& rules, GstCaps* downstream);

/// What the pad of `direction` can have, given the peer of `other_pad`. `filter` may be null.
Ref<GstCaps> query_caps(GstPadDirection direction, GstPad* other_pad, GstCaps* filter,
                        const CapsRules& rules);

/// Raw video in system memory, in GStreamer's other formats.
Ref<GstCaps> lacking_caps();
/// A format of the caps, if they have only such. Otherwise empty.
std::string lacking_format_of(GstCaps* caps);

/// The size and pixel aspect ratio of one structure, if they are fixed.
std::optional<Geometry> geometry_of(const GstStructure* structure);

inline bool within_size_limit(const Geometry& frame) {
  return std::max(frame.width, frame.height) <= kMaxFrameSide;
}

}  // namespace gpufilters
