// Finding regions, hiding them and drawing them: the kernels, and the elements' time on the host.
#include <gst/video/video.h>

#include <thread>

#include "families.hpp"
#include "filters/blobs.hpp"
#include "filters/blur.hpp"
#include "filters/draw.hpp"
#include "filters/motion.hpp"
#include "kernels/filter.hpp"
#include "kernels/rig.hpp"
#include "making.hpp"
#include "pipelines/pipeline.hpp"

namespace bench {
namespace {

using namespace gpufilters;

/// Side by side where they fit, and otherwise overlapping.
std::vector<Rectangle> spread(int count, int side, Size frame, int shift = 0) {
  const int columns = count > 10 ? 10 : 5, rows = divide_up(count, columns);
  std::vector<Rectangle> all(count);
  for (int i = 0; i < count; ++i)
    all[i] = {shift + i % columns * (frame.width - side - 20) / (columns - 1),
              30 + i / columns * (frame.height - side - 40) / (rows - 1), side, side};
  return all;
}

Launchable finding_blobs(Engine& engine, const FrameInfo& input, const FrameInfo& output,
                         const BlobSettings& settings) {
  auto made = prepared<Blobs>(engine, input, output, settings);
  return {[=](const Frame& source, const Frame&) {
            made->run({source, std::nullopt}, settings);
          },
          [made] {
            const std::vector<Blob> found = made->filter.found().kept;
            Bytes areas;
            for (const Blob& blob : found) areas.push_back(blob.area + blob.box.x + blob.box.height);
            return areas;
          }};
}

/// The background that it has learnt is the picture with ten squares filled, so those move for ever.
Launchable finding_motion(Engine& engine, const FrameInfo& input, const FrameInfo& output) {
  const MotionSettings settings{.learning_time = 3600};
  auto made = prepared<MotionDetector>(engine, input, output, settings);
  const BlurSettings filling{.method = BlurMethod::Fill,
                             .where = Where::Inside,
                             .regions = spread(10, 150, {input.width, input.height}),
                             .fill_color = 0xffff00ff};
  auto fill = prepared<Blur>(engine, input, output, filling);
  fill->stage(std::span<const Rectangle>(), filling);
  return {[=, is_first = true](const Frame& source, const Frame& target) mutable {
            if (std::exchange(is_first, false)) {
              fill->run(source, target, filling);
              made->run({target, std::nullopt}, settings, settings.learning_time);
            }
            made->run({source, std::nullopt}, settings, 0.001);
          },
          [made] { return Bytes(made->filter.found().size()); }};
}

/// In the target, which the first launch fills with the source.
template <typename Filter>
Launchable in_place(std::shared_ptr<Prepared<Filter>> made, typename Filter::Settings settings) {
  return {[=, is_first = true](const Frame& source, const Frame& target) mutable {
    made->run(std::exchange(is_first, false) ? source : target, target, settings);
  }};
}

const Workload& hiding(int side) {
  const auto make = [side](Engine& engine, const FrameInfo& input, const FrameInfo& output) {
    const BlurSettings settings{.where = Where::Inside,
                                .regions = spread(10, side, {input.width, input.height}),
                                .is_automatic = true};
    auto made = prepared<Blur>(engine, input, output, settings);
    made->stage(std::span<const Rectangle>(), settings);
    return in_place(made, settings);
  };
  const auto expect = [side](const reference::Picture& picture, const reference::Encoding&) {
    std::vector<reference::Rectangle> regions;
    for (const Rectangle& each : spread(10, side, picture.size()))
      regions.push_back({each.x, each.y, side, side});
    return pack(hide(picture, regions));
  };
  return kept({"hide-ten-of-" + std::to_string(side), make, expect, "", "", 1});
}

/// Each label is a blank of a label's size.
const Workload& drawing() {
  constexpr int kWidth = 140, kHeight = 28;
  const auto make = [](Engine& engine, const FrameInfo& input, const FrameInfo& output) {
    const auto label =
        std::make_shared<Bitmap>(Bitmap{kWidth, kHeight, false, std::vector<int>(kWidth * kHeight / 4)});
    Drawing all;
    for (const Rectangle& box : spread(50, 150, {input.width, input.height})) {
      all.boxes.push_back({box, 3, 0xffff0000});
      all.bitmaps.push_back({label, box.x, box.y - kHeight, 0xffff0000});
    }
    auto made = prepared<Draw>(engine, input, output, {});
    made->stage(all);
    return in_place(made, {});
  };
  const auto expect = [](reference::Picture picture, const reference::Encoding&) {
    for (const Rectangle& box : spread(50, 150, picture.size())) {
      picture = outline(picture, {box.x, box.y, box.width, box.height}, 3, 0xffff0000);
      picture = outline(picture, {box.x, box.y - kHeight, kWidth, kHeight}, kHeight, 0xffff0000);
    }
    return pack(picture);
  };
  return kept({"draw-fifty", make, expect, "", "", 2});
}

const Workload& blob_finding(const char* name, const BlobSettings& settings) {
  const auto expect = [settings](const reference::Picture& picture, const reference::Encoding&) {
    Bytes areas;
    for (const reference::Blob& blob :
         blobs(luma(picture), settings.threshold, settings.connectivity == Connectivity::Eight)) {
      if (blob.area >= settings.min_area && std::ssize(areas) < settings.max_regions)
        areas.push_back(blob.area + blob.x + blob.height);
    }
    return areas;
  };
  return kept({name,
               std::bind(finding_blobs, std::placeholders::_1, std::placeholders::_2, std::placeholders::_3,
                         settings),
               expect, ""});
}

/// From a frame's arrival at the element until it leaves, with the device at rest before. Regions move with
/// every frame.
Trial time_in_element(const std::string& element, const std::string& caps, int regions,
                      const Contender& device) {
  struct Watch {
    int regions;
    int frames = 0;
    Clock::time_point arrival{};
    std::vector<double> times{};
  } watch{regions};
  Pipeline pipeline("videotestsrc pattern=ball num-buffers=150 ! video/x-raw," + caps +
                    " ! gpuflip method=vertical-flip" + device.properties() + " ! " + element +
                    " name=timed" + device.properties() + " ! gpuscale" + device.properties() +
                    " ! video/x-raw,width=64 ! fakesink");
  const auto probe = [&](const char* name, GstPadProbeCallback callback) {
    g_autoptr(GstPad) pad = gst_element_get_static_pad(pipeline.element("timed"), name);
    gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, callback, &watch, nullptr);
  };
  probe("sink", [](GstPad*, GstPadProbeInfo* info, gpointer data) {
    Watch& own = *static_cast<Watch*>(data);
    for (const Rectangle& box : spread(own.regions, 150, k1080p, own.frames % 20)) {
      auto* meta = gst_buffer_add_video_region_of_interest_meta(GST_PAD_PROBE_INFO_BUFFER(info), "person",
                                                                box.x, box.y, box.width, box.height);
      gst_video_region_of_interest_meta_add_param(
          meta, gst_structure_new("detection", "confidence", G_TYPE_DOUBLE, (box.x + own.frames) % 50 / 50.0,
                                  nullptr));
    }
    ++own.frames;
    for (const auto start = Clock::now(); microseconds_since(start) < 700;) std::this_thread::yield();
    own.arrival = Clock::now();
    return GST_PAD_PROBE_OK;
  });
  probe("src", [](GstPad*, GstPadProbeInfo*, gpointer data) {
    Watch& own = *static_cast<Watch*>(data);
    own.times.push_back(microseconds_since(own.arrival));
    return GST_PAD_PROBE_OK;
  });
  pipeline.play();
  pipeline.wait_for(GST_MESSAGE_EOS, 120 * GST_SECOND);
  pipeline.stop();
  std::ranges::sort(watch.times);
  return {[median = watch.times.at(watch.times.size() / 2)] { return Sample{median}; }};
}

}  // namespace

void add_regions(std::vector<Goals>& all) {
  const Workload& blobs = blob_finding("blobs", {});
  for (const Size size : {k1080p, k2160p}) {
    const Job photo(blobs, "GRAY8", size);
    all.push_back({.job = photo, .of_opencv = 1});
    for (const char* worst : {"noise", "spiral", "white"})
      all.push_back({.job = {blobs, "GRAY8", size, worst}, .like = photo, .of_like = 3.5});
  }
  all.push_back({{blob_finding("blobs-4", {{Connectivity::Four}}), "GRAY8", k1080p, "noise"}});
  const Workload& motion =
      kept({"motion", finding_motion, [](const auto&, const auto&) { return Bytes(10); }, ""});
  all.insert(all.end(), {{{motion, "NV12", k1080p}}, {{motion, "NV12", k2160p}}});
  const Workload& draw = drawing();
  all.insert(all.end(), {{{draw, "RGBA", k1080p}}, {{draw, "NV12", k1080p}}});
  for (const auto& [side, of_copy] : {std::pair(30, 1.1), {200, 1.1}, {500, 2}, {760, 3.6}})
    all.push_back({.job = {hiding(side), "NV12", k2160p}, .of_copy = of_copy});
  all.push_back({{hiding(300), "RGBA", k2160p}});
}

void add_region_elements(Suite& suite) {
  for (const Contender& device : suite.devices) {
    for (const auto& [element, regions, most] : {std::tuple("gpumotion", 0, 160),
                                                 {"gpudraw", 50, 180},
                                                 {"gpublur where=inside", 10, 0},
                                                 {"gpublobs", 0, 0}}) {
      const std::string description = element;
      const std::string name =
          "in-element/" + description.substr(0, description.find(' ')) + "/" + device.name;
      suite.add({name,
                 [description, regions = regions, &device] {
                   return time_in_element(description, "format=NV12,width=1920,height=1080", regions, device);
                 },
                 1});
      if (most > 0 && device.is_cuda())
        suite.targets.push_back(
            {description + " at 1080p: microseconds in the element", name, "", Rule::AtMost, 1.0 * most});
    }
  }
}

}  // namespace bench
