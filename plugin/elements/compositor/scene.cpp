#include "elements/compositor/scene.hpp"

#include <algorithm>

namespace gpufilters {
namespace {

std::string_view name_of_pad(const ScenePad& each) { return GST_OBJECT_NAME(each.pad.get()); }

}  // namespace

Scene::Scene(GstElement* element, const Gateway& gateway, const MixerSettings& settings)
    : settings_(settings) {
  std::vector<Ref<GstPad>> sinks;
  GST_OBJECT_LOCK(element);
  for (const GList* each = element->sinkpads; each != nullptr; each = each->next)
    sinks.push_back(share(GST_PAD_CAST(each->data)));
  GST_OBJECT_UNLOCK(element);

  for (Ref<GstPad>& sink : sinks) {
    MixerPad& own = MixerPad::of(sink.get());
    pads_.push_back({std::move(sink), own.settings(), own.input(gateway), own.shown()});
    pads_.back().input->catch_up(own.current().get());
  }
  if (settings.layout == Layout::Grid) number_cells();
  find_masks();
}

/// A pad has its cell whether or not it has a frame, so that no picture moves when another stops.
void Scene::number_cells() {
  std::vector<ScenePad*> in_order;
  for (ScenePad& each : pads_) {
    if (!each.is_mask()) in_order.push_back(&each);
  }
  std::ranges::sort(in_order, {}, [](const ScenePad* each) {
    return std::pair(name_of_pad(*each).size(), name_of_pad(*each));
  });
  for (ScenePad* each : in_order) each->cell = cells_++;
}

void Scene::find_masks() {
  for (const ScenePad& mask : pads_) {
    if (!mask.is_mask()) continue;
    const auto named = std::ranges::find(pads_, mask.settings.mask_for, name_of_pad);
    if (named != pads_.end() && !named->is_mask()) {
      named->masks.push_back(&mask);
    } else if (doubt_.empty()) {
      doubt_ = std::string(name_of_pad(mask)) + " has mask-for=" + mask.settings.mask_for + ", which is " +
               (named == pads_.end() ? "no pad" : "a mask itself") +
               ", so it has no effect. Name a pad that has a picture.";
    }
  }
}

Placing Scene::placing_of(const ScenePad& pad, const Geometry& frame) const {
  const PadSettings& asked = pad.settings;
  const Geometry picture = pad.format().frame.geometry();
  const auto side = [this](int length) {
    return length == 0 && settings_.zero_size_is_unscaled ? -1 : length;
  };
  return {settings_.layout == Layout::Grid
              ? place_in_grid(pad.cell, cells_, settings_.columns, picture, frame)
              : place_freely({asked.x, asked.y, side(asked.width), side(asked.height)},
                             asked.sizing == SizingPolicy::KeepAspectRatio, picture, frame.pixel_aspect),
          asked.alpha, asked.blending};
}

std::vector<const ScenePad*> Scene::visible_in(const Geometry& frame) const {
  const auto has_frame = [](const ScenePad* each) { return each->buffer && each->input->caps() != nullptr; };
  std::vector<const ScenePad*> visible;
  std::vector<Rectangle> covers;
  for (auto each = pads_.rbegin(); each != pads_.rend(); ++each) {
    // A picture waits for its masks, since those may be there to hide something.
    if (each->is_mask() || !has_frame(&*each) || !std::ranges::all_of(each->masks, has_frame)) continue;
    const Placing placing = placing_of(*each, frame);
    const Rectangle shown = overlap(placing.place, {0, 0, frame.width, frame.height});
    if (placing.alpha <= 0 || uncovered(shown, covers).empty()) continue;
    if (each->masks.empty() && placing.hides(*each->format().frame.format)) covers.push_back(shown);
    visible.push_back(&*each);
  }
  std::ranges::reverse(visible);
  return visible;
}

}  // namespace gpufilters
