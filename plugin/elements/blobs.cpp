// gst-launch-1.0 videotestsrc pattern=ball ! gpublobs ! gpudraw ! autovideosink
#include "filters/blobs.hpp"

#include "elements/finder.hpp"

namespace gpufilters {
namespace {

GType connectivity_type() {
  return enum_type<Connectivity>("GstGpuBlobsConnectivity",
                                 {{Connectivity::Eight, "8", "Pixels touch at sides and corners"},
                                  {Connectivity::Four, "4", "Pixels touch only at sides"}});
}

struct BlobElementSettings : BlobSettings {
  bool post_messages = false;
};

GstStructure* message_of(const FoundBlobs& found) {
  GstStructure* fields = gst_structure_new("gpublobs", "count", G_TYPE_UINT, found.count, nullptr);
  const auto write = [&]<typename Get>(const char* name, Get get) {
    using Number = std::conditional_t<std::is_integral_v<std::invoke_result_t<Get, Blob>>, guint, double>;
    GValue array = G_VALUE_INIT;
    g_value_init(&array, GST_TYPE_ARRAY);
    for (const Blob& blob : found.kept) {
      GValue entry = G_VALUE_INIT;
      to_value(g_value_init(&entry, std::is_integral_v<Number> ? G_TYPE_UINT : G_TYPE_DOUBLE),
               static_cast<Number>(get(blob)));
      gst_value_array_append_and_take_value(&array, &entry);
    }
    gst_structure_take_value(fields, name, &array);
  };
  write("x", [](const Blob& blob) { return blob.box.x; });
  write("y", [](const Blob& blob) { return blob.box.y; });
  write("width", [](const Blob& blob) { return blob.box.width; });
  write("height", [](const Blob& blob) { return blob.box.height; });
  write("area", [](const Blob& blob) { return blob.area; });
  write("center-x", [](const Blob& blob) { return blob.centre.x; });
  write("center-y", [](const Blob& blob) { return blob.centre.y; });
  return fields;
}

class BlobsElement final : public Finder<Blobs, BlobElementSettings> {
 public:
  using Finder::Finder;

  static Properties properties() {
    return {
        setting({"threshold", "Threshold", "Blobs are made of the pixels whose luma is above this"},
                &Settings::threshold, 0, 255),
        setting({"invert", "Invert", "Blobs are made of the other pixels"}, &Settings::invert),
        setting({"connectivity", "Connectivity", "Which neighbours of a pixel touch it"},
                &Settings::connectivity, connectivity_type()),
        setting({"min-area", "Least area", "Blobs of fewer pixels are left out"}, &Settings::min_area, 0,
                G_MAXINT),
        setting({"max-area", "Greatest area", "Blobs of more pixels are left out; 0 is no limit"},
                &Settings::max_area, 0, G_MAXINT),
        setting({"max-regions", "Most regions", "Only so many of the largest blobs become regions"},
                &Settings::max_regions, 1, 65536),
        setting({"post-messages", "Post messages", "Post a gpublobs message for each frame"},
                &Settings::post_messages),
    };
  }

 private:
  [[nodiscard]] const char* region_type() const override { return "blob"; }

  std::vector<Blob> report(const Settings& settings) override {
    FoundBlobs found = filter.found();
    if (settings.post_messages) post(message_of(found));
    return std::move(found.kept);
  }
};

}  // namespace

GType register_blobs() {
  return register_element<BlobsElement>({"GstGpuBlobs", "GPU blobs", "Filter/Analyzer/Video",
                                         "Finds and measures connected bright areas, on CUDA or OpenCL"});
}

}  // namespace gpufilters
