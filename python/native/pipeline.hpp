#pragma once

#include <gst/app/gstappsink.h>

#include <chrono>
#include <mutex>

#include "frame.hpp"
#include "properties.hpp"

namespace gpufilters::python {

/// Elements, and a sink after them. Methods throw std::exception with the text for the user, and use no
/// Python. One thread at a time feeds and one pulls; `stop` and the rest are for any.
class Pipeline {
 public:
  /// If it `is_fed`, the description has no source.
  Pipeline(const std::string& description, bool is_fed);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  void start();
  void stop();
  /// What the sink takes: one format, or a list in braces.
  void set_formats(const std::string& formats);
  void set(const std::string& element, const Settings& settings);
  Reading get(const std::string& element, const std::string& property);
  std::vector<std::string> take_warnings();
  /// Frames that have crossed the bus, as its elements count them.
  [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> uploads_and_downloads() const;

  /// Null if none came in time, or the stream `has_ended`.
  std::shared_ptr<Picture> pull(std::chrono::nanoseconds patience);
  [[nodiscard]] bool has_ended() const { return gst_app_sink_is_eos(sink_.get()) != FALSE; }

  /// The calling thread's stream, if arrays on that CUDA device can be fed where they are.
  std::optional<std::uintptr_t> cuda_stream(int device);
  /// Copies the array for the next `push`. On a device, it is in use until that returns.
  void take(const Array& array, const Format& format);
  void push();

 private:
  /// What the elements have posted. Their threads may outlive the pipeline.
  struct News {
    std::mutex mutex;
    std::string error;
    std::vector<std::string> warnings;
  };

  static GstBusSyncReply on_message(GstBus* bus, GstMessage* message, gpointer news);
  void throw_posted_error() const;
  Feed& feed();

  const Service& service_;
  std::shared_ptr<News> news_ = std::make_shared<News>();
  Ref<GstElement> bin_;
  Ref<GstAppSink> sink_;
  Ref<GstPad> source_;

  std::mutex feeding_;
  std::unique_ptr<Feed> feed_;
  std::tuple<const Format*, std::int64_t, std::int64_t> fed_{};
  Ref<GstCaps> fed_caps_;
  Ref<GstBuffer> taken_;

  Ref<GstCaps> pulled_caps_;
  FrameInfo pulled_;
};

}  // namespace gpufilters::python
