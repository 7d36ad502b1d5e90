#pragma once

#include <gst/app/gstappsink.h>

#include <deque>
#include <mutex>
#include <utility>

#include "feeder.hpp"
#include "news.hpp"
#include "properties.hpp"

namespace gpufilters::python {

/// A description, of which an element named gpufilters-source is replaced by the caller's frames, and an
/// appsink named gpufilters-sink gives frames. Methods throw std::exception with the text for the user, and
/// use no Python. One thread at a time feeds and one pulls; `stop` and the rest are for any.
class Pipeline {
 public:
  explicit Pipeline(const std::string& description);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  [[nodiscard]] GstBin* bin() const { return GST_BIN(bin_.get()); }
  [[nodiscard]] News& news() const { return *news_; }

  void start();
  void stop();
  /// What the sink takes.
  void set_caps(const std::string& caps);
  /// Frames that have crossed the bus, as its elements count them.
  [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> uploads_and_downloads() const;

  std::optional<double> duration();
  /// To that very time, and for good. False if the source cannot.
  bool seek(double seconds);
  /// Ends the stream where it is now.
  void send_end();
  [[nodiscard]] bool has_other_sinks() const;

  /// Null if none came in time, or the stream `has_ended`.
  std::shared_ptr<Picture> pull(std::chrono::nanoseconds patience);
  /// The frames that the sink has dropped before those that were pulled since the last call.
  std::uint32_t take_dropped() { return std::exchange(dropped_, 0); }
  [[nodiscard]] bool has_ended() const { return gst_app_sink_is_eos(sink_.get()) != FALSE; }

  /// More than one needs a compositor first. It is for a stopped pipeline.
  void set_inputs(std::size_t count);
  std::optional<std::uintptr_t> cuda_stream(int device);
  /// As the Feeder's, for one input.
  void take_array(std::size_t input, const Array& array, const Format& format, const Ticket& ticket);
  void take_picture(std::size_t input, const Picture* picture, const Ticket& ticket);
  void push();
  void drain();

 private:
  const Service& service_;
  Ref<GstElement> bin_;
  std::shared_ptr<News> news_;
  Ref<GstAppSink> sink_;

  std::mutex feeding_;
  std::deque<Feeder> feeders_;

  Ref<GstCaps> pulled_caps_;
  FrameInfo pulled_;
  std::uint32_t next_number_ = 0;
  std::uint32_t dropped_ = 0;
};

}  // namespace gpufilters::python
