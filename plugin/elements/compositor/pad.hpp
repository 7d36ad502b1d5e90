#pragma once

#include <gst/video/gstvideoaggregator.h>

#include <atomic>

#include "elements/compositor/input.hpp"
#include "elements/compositor/settings.hpp"
#include "video/point_map.hpp"

namespace gpufilters {

/// The C++ object behind a compositor's sink pad. Thread-safe.
class MixerPad {
 public:
  static GType type();
  static MixerPad& of(gpointer pad);

  explicit MixerPad(GstVideoAggregatorPad* pad);

  [[nodiscard]] PadSettings settings() const {
    return std::any_cast<PadSettings>(*live_settings.requested());
  }
  /// Made when it is first asked for.
  std::shared_ptr<MixerInput> input(const Gateway& gateway);
  /// When the element stops, or lets go of the pad.
  void end_run();

  /// Whether no buffer has come in after this one.
  [[nodiscard]] bool is_newest(GstBuffer* buffer) const { return GST_BUFFER_PTS(buffer) == newest_time_; }
  /// For each buffer that the base class takes up. One with no time gets that of the last one's end.
  GstBuffer* receive(GstBuffer* buffer);
  /// At a flush, and at new caps.
  void restart(bool is_flush);
  /// At the end of its stream. A mask's last frame stays, and so does a still.
  void keep_last_frame();
  /// The buffer that the base class has picked, or null.
  [[nodiscard]] Ref<GstBuffer> current() const;
  /// That one, or else the frame that has stayed.
  [[nodiscard]] Ref<GstBuffer> shown() const;

  /// Where the last output had its picture, if it had.
  void note_place(const Rectangle& place, const Geometry& picture);
  /// Passes a pointer's event upstream, if it is over that picture.
  void offer_pointer(GstEvent* event, Point pointer) const;

  LiveSettings live_settings{PadSettings::properties(), PadSettings{}};

 private:
  struct State {
    std::shared_ptr<MixerInput> input{};
    Ref<GstBuffer> kept{};
    std::uint64_t received = 0;
    GstClockTime next_time = 0;
    Rectangle place{};
    Geometry picture{};
  };

  GstVideoAggregatorPad* pad_;
  std::atomic<GstClockTime> newest_time_ = GST_CLOCK_TIME_NONE;
  mutable std::mutex mutex_;
  State state_;
};

/// From a frame to the picture that lies there.
PointMap map_of(const Rectangle& place, const Geometry& picture);

}  // namespace gpufilters
