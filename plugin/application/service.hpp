// What the plugin does for an application's own code.
//
// Only the copy of the plugin that GStreamer has loaded knows its frames and devices. So the C library and
// the Python package link none of this: they find the Service on that plugin. Its methods are thread-safe,
// and throw exceptions whose text says what to do.
#pragma once

#include <optional>
#include <vector>

#include "device/device.hpp"
#include "filters/tensor/settings.hpp"
#include "memory/gst_ref.hpp"
#include "video/array.hpp"

namespace gpufilters {

/// A frame's device side, which the application has until this goes.
class Loan : public Resource {
 public:
  Device::Native device{};
  void* queue = nullptr;   ///< The CUstream or cl_command_queue in which the frame is ready.
  void* memory = nullptr;  ///< A CUdeviceptr or cl_mem.
};

struct LoanTerms {
  Backend backend;
  bool reads;
  bool writes;
  void* cuda_stream = nullptr;
  /// The borrower only reads, may go on to any stream of the CUDA context, and may destroy the first.
  bool uses_any_stream = false;
};

/// Makes frames for the first of the elements downstream of one pad. For one thread at a time.
class Feed : public Resource {
 public:
  [[nodiscard]] virtual const DeviceInfo& device() const = 0;
  /// False once that element has been stopped, or is no longer there.
  [[nodiscard]] virtual bool is_current() const = 0;
  /// With unspecified contents.
  virtual Ref<GstBuffer> acquire(GstCaps* caps) = 0;

  virtual Ref<GstBuffer> copy_from_host(GstCaps* caps, const std::byte* first, const ArraySteps& steps) = 0;
  /// The CUstream in which the calling thread's next copy reads.
  virtual void* cuda_stream() = 0;
  /// The array is on the feed's CUDA device, and must stay as it is until `await_copy` returns.
  virtual Ref<GstBuffer> copy_from_device(GstCaps* caps, const std::byte* first, const ArraySteps& steps) = 0;
  virtual void await_copy() = 0;
};

/// Makes a model's batches, on the device of the frames that it is given. For one thread at a time.
class Preprocessor : public Resource {
 public:
  struct Source {
    GstBuffer* buffer;
    FrameInfo frame;  ///< As Service::frame_in gives it.
    std::optional<std::vector<Rectangle>>
        boxes{};  ///< Each is an item, and is clipped. Otherwise the whole frame is one.
  };

  /// Into memory of the plugin's, which is lent and read as a frame is. It may be larger than the batch.
  virtual Ref<GstBuffer> run(std::span<const Source> sources) = 0;
  /// Into `size` bytes at a CUdeviceptr or of a cl_mem, in the order of the CUstream or the frames' queue.
  virtual void run_into(std::span<const Source> sources, void* memory, std::size_t size,
                        void* cuda_stream) = 0;
  /// For each item of the last batch, from its pixel edges to those of its frame.
  [[nodiscard]] virtual std::vector<Affine> ways_back() const = 0;
};

class Service : public Resource {
 public:
  /// The plugin's data under this key. The interface changes with the version.
  static constexpr const char* kKey = "gpufilters-service-" GPUFILTERS_VERSION;

  /// Loads the plugin if need be.
  static const Service& find();

  /// See gst_gpufilters_keep_on_device.
  virtual void keep_on_device(GstElement* element) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Feed> feed(GstPad* source) const = 0;
  /// Throws std::invalid_argument.
  [[nodiscard]] virtual std::unique_ptr<Preprocessor> preprocessor(const TensorSettings& settings) const = 0;

  [[nodiscard]] virtual FrameInfo frame_in(GstBuffer* buffer, GstCaps* caps) const = 0;
  [[nodiscard]] virtual const DeviceInfo& device_of(GstBuffer* buffer) const = 0;
  /// The loan keeps the buffer.
  [[nodiscard]] virtual std::unique_ptr<Loan> lend(GstBuffer* buffer, const LoanTerms& terms) const = 0;
  /// Waits for the host's side, which lasts as long as the buffer. Unlike a map, it reports failed work.
  [[nodiscard]] virtual const std::byte* bytes_of(GstBuffer* buffer) const = 0;
};

inline const Service& Service::find() {
  const Ref<GstPlugin> plugin(gst_plugin_load_by_name("gpufilters"));
  if (!plugin) {
    throw std::runtime_error(
        "GStreamer does not find the plugin gpufilters. Install it, or add its folder to GST_PLUGIN_PATH.");
  }
  if (const void* service = g_object_get_data(G_OBJECT(plugin.get()), kKey))
    return *static_cast<const Service*>(service);
  const char* file = gst_plugin_get_filename(plugin.get());
  throw std::runtime_error("This process has loaded the plugin gpufilters of another release, from " +
                           std::string(file != nullptr ? file : "the program") +
                           ". Install release " GPUFILTERS_VERSION " in its place.");
}

/// For the plugin itself, as it is registered.
void offer_service(GstPlugin* plugin);

}  // namespace gpufilters
