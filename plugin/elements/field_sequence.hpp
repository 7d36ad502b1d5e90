#pragma once

#include "elements/base/worker.hpp"
#include "elements/field_weaver.hpp"
#include "filters/deinterlace.hpp"

namespace gpufilters {

enum class WantedFields { All, First };
enum class FieldOrder { Auto, TopFirst, BottomFirst };

struct SequenceSettings : DeinterlaceSettings {
  WantedFields fields = WantedFields::All;
  FieldOrder order = FieldOrder::Auto;
};

/// Holds each frame back until the next has come, and then gives each of its fields a turn and a time.
class FieldSequence {
 public:
  /// As Worker::schedule.
  void add(const SequenceSettings& settings, const Arrival& frame, Schedule& due);

  /// How long that holds a frame back.
  static GstClockTime latency(const SequenceSettings& settings, const VideoFormat& format);

 private:
  void add_frame(const SequenceSettings& settings, const Arrival& frame, GstBuffer* buffer, Schedule& due);
  void release(const SequenceSettings& settings, const Arrival& frame, SharedFrame next, Schedule& due);

  FieldWeaver weaver_;
  Ref<GstBuffer> stamp_;  ///< All of the held frame's buffer but its pixels.
  SharedFrame held_;
  SharedFrame previous_;
};

}  // namespace gpufilters
