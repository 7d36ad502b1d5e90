#pragma once

#include "memory/gst_ref.hpp"
#include "memory/video_format.hpp"

namespace gpufilters {

/// A buffer's frame, mapped for reading for as long as this lives.
class HostFrame {
 public:
  /// `frame` is what `format.frame_in(buffer)` gave.
  HostFrame(GstBuffer* buffer, const VideoFormat& format, const FrameInfo& frame);
  HostFrame(const HostFrame&) = delete;
  HostFrame& operator=(const HostFrame&) = delete;
  ~HostFrame();

  /// The frame's offsets count from here, modulo 2^64: planes may lie in separate memories.
  [[nodiscard]] std::byte* base() const { return base_; }
  [[nodiscard]] const FrameInfo& frame() const { return frame_; }
  /// Whether all of it lies in so many bytes from the base, and they are all mapped.
  [[nodiscard]] bool lies_within(std::size_t size) const;

  /// Copies the samples into another layout. Large frames take a few threads, since one cannot keep up with
  /// the bus.
  void copy_to(std::byte* target, const FrameInfo& layout) const;

 private:
  bool map_planes(const VideoFormat& format);
  void copy_stripe(std::byte* target, const FrameInfo& layout, int stripe, int stripes) const;

  Ref<GstBuffer> buffer_;
  FrameInfo frame_;
  GstVideoFrame planes_{};
  GstMapInfo whole_{};
  std::byte* base_ = nullptr;
  bool contiguous_ = false;
};

}  // namespace gpufilters
