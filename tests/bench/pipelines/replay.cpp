#include "pipelines/replay.hpp"

namespace bench {
namespace {

std::string describe(const Contender& device, const std::string& element, int count) {
  std::string text = "gpuflip" + device.properties();
  for (int i = 0; i < count; ++i)
    text += " ! " + element + device.properties() + (i == 0 ? " name=first" : "");
  return text + " ! gpuscale method=nearest fit=stretch" + device.properties() +
         " ! video/x-raw,width=16,height=16 ! fakesink name=sink async=false";
}

}  // namespace

Replay::Replay(const Job& job, const Contender& device, const Bytes& picture, const std::string& element,
               int count)
    : Replay(job, picture, describe(device, element, count)) {}

Replay::Replay(const Job& job, const Bytes& picture, const std::string& description)
    : pipeline_(description), pad_(gst_element_get_static_pad(first(), "sink")) {
  const auto keep = [](GstPad*, GstPadProbeInfo* info, gpointer frame) {
    *static_cast<gpufilters::Ref<GstBuffer>*>(frame) = gpufilters::share(GST_PAD_PROBE_INFO_BUFFER(info));
    return GST_PAD_PROBE_REMOVE;
  };
  gst_pad_add_probe(pad_.get(), GST_PAD_PROBE_TYPE_BUFFER, keep, &frame_, nullptr);
  pipeline_.play();
  producer_.emplace(pipeline_.free_sink_pad(),
                    "video/x-raw,framerate=30/1,format=" + job.input + ",width=" +
                        std::to_string(job.size.width) + ",height=" + std::to_string(job.size.height),
                    Memory::Offered);
  producer_->push(picture, job.input_info(), 0);
  pipeline_.check();
}

void Replay::send() {
  if (gst_pad_chain(pad_.get(), gst_buffer_ref(frame_.get())) != GST_FLOW_OK)
    throw std::runtime_error("A frame was refused.");
}

}  // namespace bench
