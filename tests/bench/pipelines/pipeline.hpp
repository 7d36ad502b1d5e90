#pragma once

#include <gst/gst.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace bench {

/// A pipeline whose errors and stalls become exceptions.
class Pipeline {
 public:
  /// Throws Unavailable if an element is not installed.
  explicit Pipeline(const std::string& description);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  /// The pipeline owns these. Null if there is none.
  [[nodiscard]] GstElement* element(const std::string& name) const;
  [[nodiscard]] GstPad* free_sink_pad() const;
  /// A field of the `stats` of one of our elements.
  [[nodiscard]] double stat(const std::string& element, const char* field) const;

  /// Shows `consumer` each buffer that reaches the element "sink". What it throws becomes an error.
  void consume(std::function<void(GstBuffer*)> consumer);
  void play();
  void stop() { gst_element_set_state(pipeline_, GST_STATE_NULL); }
  void wait_for(GstMessageType type, GstClockTime timeout = 20 * GST_SECOND);

  /// Posts an error, from any thread.
  void fail(const char* problem);
  /// Throws if there has been an error.
  void check() { pop(GST_MESSAGE_ERROR, 0); }

 private:
  bool pop(GstMessageType type, GstClockTime timeout);

  GstElement* pipeline_ = nullptr;
  std::function<void(GstBuffer*)> consumer_;
};

/// A buffer that is mapped for reading.
class MappedBuffer {
 public:
  explicit MappedBuffer(GstBuffer* buffer);
  MappedBuffer(const MappedBuffer&) = delete;
  MappedBuffer& operator=(const MappedBuffer&) = delete;
  ~MappedBuffer() { gst_buffer_unmap(buffer_, &map_); }

  [[nodiscard]] std::span<const std::uint8_t> bytes() const { return {map_.data, map_.size}; }

 private:
  GstBuffer* buffer_;
  GstMapInfo map_{};
};

}  // namespace bench
