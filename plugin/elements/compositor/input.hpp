#pragma once

#include "filters/scale/plain_source.hpp"
#include "memory/port.hpp"
#include "memory/transaction.hpp"

namespace gpufilters {

/// One of a compositor's pads during a run: its caps and its way to the device. It is for the streaming
/// thread. `current` is the buffer that the base class has picked for the pad, or null.
class MixerInput {
 public:
  explicit MixerInput(const Gateway& gateway) : engine_(gateway.engine()), port_(gateway) {}

  [[nodiscard]] const InputPort& port() const { return port_; }
  /// Those of the current buffer. Null until there are any.
  [[nodiscard]] GstCaps* caps() const { return caps_.get(); }

  /// They hold from the buffer after the current one.
  void expect_caps(GstCaps* caps, GstBuffer* current);
  /// Takes those caps over if that buffer has come.
  void catch_up(GstBuffer* current);
  /// What its frames are to the compositor. It builds the kernels that make them so.
  const FrameInfo& prepare();

  /// The same pixels again cost no upload.
  Frame read(GstBuffer* buffer, Transaction& transaction);
  /// Among the transaction's launches.
  void make_plain() { plain_.value().run(); }
  /// Lets go of the frame that was last read.
  void forget();

 private:
  Engine& engine_;
  InputPort port_;
  std::optional<PlainSource> plain_;
  Ref<GstCaps> caps_;
  Ref<GstCaps> coming_caps_;
  Ref<GstBuffer> last_of_old_caps_;
  Ref<GstBuffer> original_;  ///< While this is held, nobody can change its pixels.
  std::shared_ptr<const KeptFrame> uploaded_;
};

}  // namespace gpufilters
