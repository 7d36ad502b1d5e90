#pragma once

#include <gst/gst.h>

#include <memory>
#include <set>
#include <span>
#include <string>

#include "video/frame.hpp"

namespace bench {

enum class Memory { Offered, Ordinary };

/// A source that runs on its caller's thread. It costs almost nothing: a recycled buffer still holds the
/// picture, so it is only mapped for writing and stamped.
class Producer {
 public:
  /// Feeds `pad`, whose element is playing. Where no pool is offered, it uses ordinary memory.
  Producer(GstPad* pad, const std::string& caps, Memory memory);
  Producer(const Producer&) = delete;
  Producer& operator=(const Producer&) = delete;
  ~Producer();

  /// Frame 0 has no stamp, so that it can be checked against the reference.
  GstFlowReturn push(std::span<const std::uint8_t> picture, const gpufilters::FrameInfo& info, int number,
                     int stamp_scale = 1);

 private:
  void choose_pool(guint size);

  template <typename T>
  using Object = std::unique_ptr<T, decltype(&gst_object_unref)>;

  Memory memory_;
  std::set<const void*> painted_;  ///< Pixels that come round again need only a new stamp.
  Object<GstPad> pad_;
  Object<GstBufferPool> pool_{nullptr, gst_object_unref};
};

}  // namespace bench
