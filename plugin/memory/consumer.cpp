#include "memory/consumer.hpp"

#include <gst/video/video.h>

#include <array>
#include <utility>

namespace gpufilters {
namespace {

GType register_hint(const char* name) {
  std::array<const gchar*, 2> tags = {GST_META_TAG_MEMORY_STR, nullptr};
  return gst_meta_api_type_register(name, tags.data());
}

/// Each trait, with the meta that stands for it.
const auto& traits() {
  static const std::array all = {
      std::pair(&Consumer::is_ours, register_hint("GstGpuFiltersConsumerAPI")),
      std::pair(&Consumer::is_application, register_hint("GstGpuFiltersApplicationAPI")),
      std::pair(&Consumer::reads_video_meta, GST_VIDEO_META_API_TYPE),
      std::pair(&Consumer::reads_crop_meta, GST_VIDEO_CROP_META_API_TYPE)};
  return all;
}

}  // namespace

Consumer Consumer::of(GstQuery* query) {
  Consumer consumer;
  for (const auto& [trait, api] : traits())
    consumer.*trait = gst_query_find_allocation_meta(query, api, nullptr) != FALSE;
  return consumer;
}

void Consumer::tell(GstQuery* query) const {
  for (const auto& [trait, api] : traits()) {
    if (this->*trait) gst_query_add_allocation_meta(query, api, nullptr);
  }
}

}  // namespace gpufilters
