// What a compositor's pads have at one moment.
#pragma once

#include "elements/compositor/pad.hpp"

namespace gpufilters {

struct ScenePad {
  [[nodiscard]] MixerPad& own() const { return MixerPad::of(pad.get()); }
  [[nodiscard]] bool is_mask() const { return !settings.mask_for.empty(); }
  /// Whether it has caps, and is no mask.
  [[nodiscard]] bool is_picture() const { return input->caps() != nullptr && !is_mask(); }
  [[nodiscard]] const VideoFormat& format() const { return input->port().format(); }

  Ref<GstPad> pad;
  PadSettings settings;
  std::shared_ptr<MixerInput> input;
  Ref<GstBuffer> buffer;  ///< Null if it has nothing to show.
  int cell = 0;
  std::vector<const ScenePad*> masks{};
};

class Scene {
 public:
  /// On the streaming thread. It has the inputs take over any new caps.
  Scene(GstElement* element, const Gateway& gateway, const MixerSettings& settings);

  /// From the bottom up.
  [[nodiscard]] const std::vector<ScenePad>& pads() const { return pads_; }
  /// For a pad that is a picture.
  [[nodiscard]] Placing placing_of(const ScenePad& pad, const Geometry& frame) const;
  /// The pictures of which anything shows, from the bottom up.
  [[nodiscard]] std::vector<const ScenePad*> visible_in(const Geometry& frame) const;
  /// About masks that have no picture. Empty if all have one.
  [[nodiscard]] const std::string& doubt() const { return doubt_; }

 private:
  void number_cells();
  void find_masks();

  MixerSettings settings_;
  std::vector<ScenePad> pads_;
  int cells_ = 0;
  std::string doubt_;
};

}  // namespace gpufilters
