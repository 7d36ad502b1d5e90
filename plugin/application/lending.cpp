#include "application/lending.hpp"

#include "device/commons.hpp"
#include "device/cuda/backend.hpp"
#include "device/driver_guard.hpp"
#include "memory/allocator.hpp"

namespace gpufilters {
namespace {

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

class FrameLoan final : public Loan {
 public:
  FrameLoan(GstBuffer* buffer, const LoanTerms& terms)
      : storage_(require_storage(buffer)), terms_(terms), timeline_(timeline_for(engine().device(), terms)) {
    // A sink holds its buffer for a moment after it has given it out, so only the memory tells.
    if (terms.writes && !is_unshared(gst_buffer_peek_memory(buffer, 0)))
      throw StreamError(
          "Another buffer shares this frame, so it cannot be written. Map it only for reading.");
    Moments after;
    if (terms.reads) memory = storage_.begin_read(engine(), after).native();
    if (terms.writes) memory = storage_.begin_write(engine(), after).native();
    timeline_->submit(after, [this] { queue = timeline_->queue().native(); });
    device = engine().device().native();
    buffer_ = share(buffer);
  }

  ~FrameLoan() override {
    Moment done;
    try {
      done = end_of_work();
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

  Moment end_of_work() {
    if (terms_.uses_any_stream)
      timeline_ = engine().device().commons().applications_timeline(engine().device());
    Moment end = timeline_->submit({}, [this] {
      if (terms_.uses_any_stream) cuda::wait_for_context(timeline_->queue());
    });
    end.mark();  // The application's stream may be gone by the time that anyone waits.
    return end;
  }

  MirroredBuffer& storage_;
  LoanTerms terms_;
  std::shared_ptr<Timeline> timeline_;
  Ref<GstBuffer> buffer_;
};

}  // namespace

MirroredBuffer& require_storage(GstBuffer* buffer) {
  if (MirroredBuffer* storage = storage_of(buffer)) return *storage;
  throw StreamError(
      "The buffer is not on a device of gpufilters. End the pipeline in one of its elements, such as "
      "gpuscale, "
      "with plain caps, and call gst_gpufilters_keep_on_device on the sink.");
}

std::unique_ptr<Loan> make_loan(GstBuffer* buffer, const LoanTerms& terms) {
  refuse_after_fork();
  return std::make_unique<FrameLoan>(buffer, terms);
}

}  // namespace gpufilters
