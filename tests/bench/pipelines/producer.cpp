#include "pipelines/producer.hpp"

#include <utility>

#include <gst/video/video.h>

#include <cstring>

#include "pipelines/stamp.hpp"

namespace bench {

Producer::Producer(GstPad* pad, const std::string& caps, Memory memory)
    : memory_(memory), pad_(GST_PAD(gst_object_ref_sink(gst_pad_new("src", GST_PAD_SRC))), gst_object_unref) {
  gst_pad_use_fixed_caps(pad_.get());
  gst_pad_set_active(pad_.get(), TRUE);
  gst_pad_link_full(pad_.get(), pad, GST_PAD_LINK_CHECK_NOTHING);
  g_autoptr(GstCaps) parsed = gst_caps_from_string(caps.c_str());
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  for (GstEvent* event :
       {gst_event_new_stream_start("bench"), gst_event_new_caps(parsed), gst_event_new_segment(&segment)}) {
    gst_pad_push_event(pad_.get(), event);
  }
}

Producer::~Producer() {
  if (pool_) gst_buffer_pool_set_active(pool_.get(), FALSE);
}

void Producer::choose_pool(guint size) {
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad_.get());
  g_autoptr(GstQuery) query = gst_query_new_allocation(caps, TRUE);
  GstBufferPool* offered = nullptr;
  guint least = 0;
  guint most = 0;
  if (memory_ == Memory::Offered && gst_pad_peer_query(pad_.get(), query) &&
      gst_query_get_n_allocation_pools(query) > 0) {
    gst_query_parse_nth_allocation_pool(query, 0, &offered, nullptr, &least, &most);
  }
  const bool is_raw = gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw");
  pool_.reset(offered != nullptr ? offered : is_raw ? gst_video_buffer_pool_new() : gst_buffer_pool_new());
  GstStructure* config = gst_buffer_pool_get_config(pool_.get());
  gst_buffer_pool_config_set_params(config, caps, size, least, most);
  gst_buffer_pool_set_config(pool_.get(), config);
  if (!gst_buffer_pool_set_active(pool_.get(), TRUE)) throw std::runtime_error("The pool did not start.");
}

GstFlowReturn Producer::push(std::span<const std::uint8_t> picture, const gpufilters::FrameInfo& info,
                             int number, int stamp_scale) {
  if (!pool_) choose_pool(picture.size());
  g_autoptr(GstBuffer) buffer = nullptr;
  GstMapInfo map;
  if (gst_buffer_pool_acquire_buffer(pool_.get(), &buffer, nullptr) != GST_FLOW_OK ||
      !gst_buffer_map(buffer, &map, GST_MAP_WRITE)) {
    return GST_FLOW_ERROR;
  }
  if (painted_.insert(map.data).second) std::memcpy(map.data, picture.data(), picture.size());
  if (number > 0) Stamps::write(map.data, info, number, stamp_scale);
  gst_buffer_unmap(buffer, &map);

  GST_BUFFER_PTS(buffer) = number * GST_SECOND / 30;
  GST_BUFFER_DURATION(buffer) = GST_SECOND / 30;
  return gst_pad_push(pad_.get(), std::exchange(buffer, nullptr));
}

}  // namespace bench
