#pragma once

#include "elements/base/host.hpp"
#include "elements/compositor/scene.hpp"

namespace gpufilters {

/// The host of gpucompositor. Methods throw, and are for the streaming thread unless they say otherwise.
class Mixer final : public Host {
 public:
  Mixer(const Setup& setup, GstPad* source) : Host(setup), source_(source) {}
  void close() override;

  // For any thread.
  [[nodiscard]] GstPad* source_pad() const override { return source_; }
  [[nodiscard]] const OutputPort& output() const { return output_; }

  Ref<GstCaps> choose_caps(GstCaps* downstream);
  void set_caps(GstCaps* caps);
  void decide_allocation(GstQuery* query) { output_.decide_allocation(query); }
  void propose_allocation(GstPad* sink, GstQuery* query);

  Ref<GstBuffer> new_frame() { return output_.new_frame(); }
  /// Fills such a frame from what the pads have now.
  void compose(GstBuffer* frame);

 private:
  [[nodiscard]] MixerSettings requested() const {
    return std::any_cast<MixerSettings>(*settings().requested());
  }
  void prepare(const Scene& scene);

  GstPad* source_;
  OutputPort output_{gateway()};
  std::optional<Compositor> compositor_{engine()};
  std::vector<std::pair<const Format*, Light>> expected_;  ///< The inputs that it has the kernels for.
  Ref<GstCaps> caps_;
  bool has_shown_picture_ = false;
  std::string doubt_;  ///< The last frame's.
};

}  // namespace gpufilters
