#pragma once

#include "elements/base/filter_element.hpp"
#include "elements/base/regions.hpp"
#include "elements/frame_times.hpp"
#include "filters/blobs/labeller.hpp"

namespace gpufilters {

/// An element whose frames wait for the device, and leave with the regions that it has found on them.
template <typename Filter, typename Settings>
class Finder : public FilterElement<Filter, Settings> {
 public:
  using FilterElement<Filter, Settings>::FilterElement;

 protected:
  /// Once the frame's work is done.
  virtual std::vector<Blob> report(const Settings& settings) = 0;
  [[nodiscard]] virtual const char* region_type() const = 0;

  /// Adds the frame's times, and takes the structure.
  void post(GstStructure* fields) const {
    times.write_to(fields);
    this->host.reporter().post(
        [kept = std::shared_ptr<GstStructure>(fields, gst_structure_free)](GstElement* element) {
          gst_element_post_message(
              element, gst_message_new_element(GST_OBJECT(element), gst_structure_copy(kept.get())));
        });
  }

  FrameTimes times;  ///< Of the frame that is going through.

 private:
  bool catch_up(const std::any& /*settings*/, const Arrival& frame) final {
    times = FrameTimes::of(frame.buffer, frame.segment);
    format_ = &frame.output;
    return true;
  }

  void finish(const std::any& settings, Ref<GstBuffer>& output, const Moment& kernels) final {
    this->host.engine().await_frame({kernels});
    const std::vector<Blob> blobs = report(this->typed(settings));
    if (blobs.empty()) return;
    output.reset(gst_buffer_make_writable(output.release()));
    const Rectangle shown = shown_part(output.get(), *format_);
    const GQuark type = g_quark_from_static_string(region_type());
    for (const auto& [box, area, centre] : blobs) {
      add_region(output.get(), {.box = {shown.x + box.x, shown.y + box.y, box.width, box.height},
                                .label = type,
                                .area = area,
                                .centre = Point{shown.x + centre.x, shown.y + centre.y}});
    }
  }

  const VideoFormat* format_ = nullptr;
};

}  // namespace gpufilters
