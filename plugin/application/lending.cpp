#include "application/lending.hpp"

#include "device/commons.hpp"
#include "device/cuda/backend.hpp"
#include "device/driver_guard.hpp"
#include "memory/allocator.hpp"

namespace gpufilters {
namespace {

GQuark handed_over() { return g_quark_from_static_string("gpufilters-handed-over"); }

/// A sink still holds a buffer for a moment after it has given it out, so then only the memory's count tells.
bool may_be_written(GstBuffer* buffer) {
  const bool is_applications =
      gst_mini_object_get_qdata(GST_MINI_OBJECT_CAST(buffer), handed_over()) != nullptr;
  return (is_applications || gst_buffer_is_writable(buffer)) &&
         is_unshared(gst_buffer_peek_memory(buffer, 0));
}

class FrameLoan final : public Loan {
 public:
  FrameLoan(GstBuffer* buffer, const LoanTerms& terms)
      : storage_(require_storage(buffer)), terms_(terms), timeline_(timeline_for(engine().device(), terms)) {
    if (terms.writes && !may_be_written(buffer))
      throw StreamError(
          "Someone else shares this frame, so it cannot be written. Map it only for reading, or give the "
          "marked sink "
          "an element of its own after the tee.");
    Moments after;
    if (terms.reads) memory = storage_.begin_read(engine(), after).native();
    if (terms.writes) memory = storage_.begin_write(engine(), after).native();
    Batch batch(timeline_, after);
    queue = batch.queue().native();
    batch.submit();
    device = engine().device().native();
    buffer_ = share(buffer);
  }

  ~FrameLoan() override {
    if (terms_.uses_any_stream) {
      storage_.end_read_in_unknown_queues();
      return;
    }
    Moment done;
    try {
      done = Batch(timeline_, {}).submit();
      done.mark();  // The application's stream may be gone by the time that anyone waits.
    } catch (const std::exception&) {
      done = {};  // The device has failed or is a parent process's, and the frame's next user finds that out.
    }
    if (!terms_.writes) {
      storage_.end_read(done);
      return;
    }
    storage_.exchange_padding_kept(false);
    storage_.end_write(storage_.owner(), done);
  }

 private:
  [[nodiscard]] Engine& engine() const { return *storage_.owner(); }

  MirroredBuffer& storage_;
  LoanTerms terms_;
  std::shared_ptr<Timeline> timeline_;
  Ref<GstBuffer> buffer_;
};

}  // namespace

std::shared_ptr<Timeline> timeline_for(Device& device, const LoanTerms& terms) {
  if (terms.backend != device.info().backend) {
    throw StreamError(
        std::string("The frame is on a device of the back end ") + name_of(device.info().backend) +
        ". Map it through that, or set backend=" + name_of(terms.backend) + " on the elements.");
  }
  if (terms.backend == Backend::OpenCl) return device.commons().applications_timeline(device);
  if (cuda::is_stream_of(device, terms.cuda_stream))
    return std::make_shared<Timeline>(cuda::borrow_stream(device, terms.cuda_stream));
  throw StreamError(
      "The stream is of another CUDA context than the frame. Make it on the frame's device, and call "
      "gst_gpufilters_keep_on_device before the pipeline starts.");
}

MirroredBuffer& require_storage(GstBuffer* buffer) {
  if (MirroredBuffer* storage = storage_of(buffer)) return *storage;
  throw StreamError(
      "The buffer is not on a device of gpufilters. End the pipeline in one of its elements, such as "
      "gpuscale, "
      "with plain caps, and call gst_gpufilters_keep_on_device on the sink.");
}

GstBuffer* hand_over(GstBuffer* owned) {
  // Whoever else has the buffer, as after a tee, then counts as a user of its memory.
  GstBuffer* buffer = gst_buffer_make_writable(owned);
  gst_mini_object_set_qdata(GST_MINI_OBJECT_CAST(buffer), handed_over(), buffer, nullptr);
  return buffer;
}

std::unique_ptr<Loan> make_loan(GstBuffer* buffer, const LoanTerms& terms) {
  refuse_after_fork();
  return std::make_unique<FrameLoan>(buffer, terms);
}

}  // namespace gpufilters
