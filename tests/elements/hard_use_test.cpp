// Many threads, many cycles and many frames.

#include <malloc.h>

#include <cstdlib>
#include <filesystem>
#include <latch>
#include <thread>

#include "seam.hpp"
#include "support/checks.hpp"

namespace support {
namespace {

constexpr const char* kLongChain =
    "gpuhistogram interval=10000000000 ! gpuflip ! gpuscale ! video/x-raw,width=24 ! gpulevels ! "
    "gpuwarp zoom=2 ! gpublur ! gpumorphology ! gpurotate angle=30 ! gpugray ! gpucanny ! gpubinarize";

// The two long tests run for a tenth of their length, unless GST_GPUFILTERS_TEST_LONG is set.
int length_of(int full) { return std::getenv("GST_GPUFILTERS_TEST_LONG") != nullptr ? full : full / 10; }

std::string tiny_source(int frames) {
  return "videotestsrc num-buffers=" + std::to_string(frames) +
         " ! video/x-raw,format=GRAY8,width=8,height=8 ! ";
}

// What the process holds.
struct Holdings {
  explicit Holdings(const seam::Watch& driver) : device_objects(driver.live_objects()) {}

  static long entries(const char* folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
  }

  long threads = entries("/proc/self/task");
  long descriptors = entries("/proc/self/fd");
  long heap = static_cast<long>(mallinfo2().uordblks + mallinfo2().hblkhd);
  int device_objects;
};

constexpr int kStretches = 10;

// Of what was held after each stretch of a long run.
void expect_flat(const std::vector<Holdings>& holdings) {
  EXPECT_EQ(holdings.back().descriptors, holdings.front().descriptors);
  EXPECT_LE(holdings.back().threads, holdings.front().threads + 2);  // GLib keeps two idle ones for a while.
  // malloc's own caches fill at first, and then now and again; a leak grows in every stretch.
  std::vector<long> growth;
  for (size_t i = 1; i < holdings.size(); ++i) growth.push_back(holdings[i].heap - holdings[i - 1].heap);
  EXPECT_LT(*std::min_element(growth.begin(), growth.end()), 64 << 10);
}

// Two values of each of the element's own properties, whose mixtures all give a frame of any format.
const std::map<std::string, std::vector<std::array<const char*, 3>>> kAlternatives = {
    {"gpucanny",
     {{"low-threshold", "50", "10"},
      {"high-threshold", "150", "60"},
      {"sigma", "1", "2.5"},
      {"norm", "l2", "l1"},
      {"aperture", "3", "7"},
      {"normalize", "false", "true"},
      {"auto-threshold", "false", "true"},
      {"mode", "edges", "overlay"},
      {"edge-color", "0xff00ff00", "0x80ff0000"}}},
    {"gpulevels",
     {{"method", "manual", "clahe"}, {"black", "-1", "40"}, {"gamma", "1", "2"}, {"tiles", "8", "3"}}},
    {"gpuwarp",
     {{"corners", "<>", "<3,2,60,5,55,40,1,47>"},
      {"camera", "<50,50,32,24>", "<70,60,30,20>"},
      {"distortion", "<-0.2>", "<0.1,0.1>"},
      {"lens", "pinhole", "fisheye"},
      {"width", "0", "40"},
      {"zoom", "1", "0.8"},
      {"border", "fill", "mirror"}}},
    {"gpublur",
     {{"method", "gaussian", "pixelate"},
      {"sigma", "2", "0"},
      {"size", "5", "8"},
      {"where", "everywhere", "inside"},
      {"regions", "<1,2,30,20>", "<9,9,9,9,30,0,9,40>"}}},
    {"gpumorphology",
     {{"operation", "dilate", "top-hat"}, {"shape", "rectangle", "ellipse"}, {"size", "3", "9"}}},
    {"gpugray", {{"weights", "luma", "average"}}},
    {"gpubinarize",
     {{"threshold", "123", "90"},
      {"weights", "average", "bt709"},
      {"invert", "false", "true"},
      {"skip-transparent", "false", "true"},
      {"method", "otsu", "adaptive"},
      {"block-size", "15", "5"},
      {"offset", "5", "-3"}}},
    {"gpuflip", {{"video-direction", "identity", "90r"}, {"method", "vertical-flip", "upper-left-diagonal"}}},
    {"gpurotate",
     {{"angle", "30", "90"},
      {"canvas", "keep", "expand"},
      {"interpolation", "bilinear", "bicubic"},
      {"fill-color", "0xff000000", "0xff2040ff"},
      {"border", "fill", "wrap"},
      {"center-x", "0.5", "0.1"},
      {"center-y", "0.5", "0.9"},
      {"sampling", "buffer", "image"}}},
    {"gpucolor", {{"saturation", "1", "0.5"}, {"hue", "0", "0.3"}, {"contrast", "1", "1.4"}}},
    {"gpuhistogram",
     {{"chart", "none", "full"},
      {"channels", "rgb", "luma"},
      {"scale", "linear", "log"},
      {"region-x", "0", "9"},
      {"region-y", "0", "5"},
      {"region-width", "0", "30"},
      {"region-height", "0", "20"},
      {"skip-transparent", "false", "true"},
      {"attach-meta", "false", "true"},
      {"post-messages", "true", "false"},
      {"interval", "0", "1"}}}};

class HardUse : public ElementTest {};
FOR_EVERY_ELEMENT(HardUse);

TEST_P(HardUse, EachFrameIsOfOneSettingWhileAnotherThreadChangesThemAll) {
  // A round of changes, one property at a time. The settings after each step are all that ever exist.
  std::vector<std::string> steps;
  for (const int value : {2, 1}) {
    for (const auto& property : kAlternatives.at(filter().element)) {
      steps.push_back(std::string(property[0]) + "=" + property[value]);
    }
  }
  const Picture input = sample_picture();
  Harness harness(filter().element);
  for (const std::string& step : steps) harness.set(step);
  std::vector<Picture> allowed;
  for (const std::string& step : steps) {
    harness.set(step);
    allowed.push_back(harness.process(input));
  }

  const std::jthread changer([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      for (const std::string& step : steps) {
        harness.set(step);
        harness.total("frames");
        std::this_thread::yield();  // On one core, frames then meet every step.
      }
    }
  });
  std::set<ptrdiff_t> seen;
  for (int frame = 0; frame < 100 || (seen.size() < 2 && frame < 10'000); ++frame) {
    const auto match = std::find(allowed.begin(), allowed.end(), harness.process(input));
    ASSERT_NE(match, allowed.end()) << "Frame " << frame << " mixes two settings";
    seen.insert(match - allowed.begin());
  }
  EXPECT_GE(seen.size(), 2);
}

TEST_P(HardUse, OneTeeBranchWritesWhileOthersRead) {
  Pipeline pipeline(
      between_app_elements("gpuflip ! tee name=t ! queue ! " + filter().description()) +
      " t. ! queue ! gpuflip video-direction=vert ! appsink name=turned sync=false wait-on-eos=false"
      " t. ! queue name=scribbler ! fakesink");
  const auto scribble = [](GstPad*, GstPadProbeInfo* info, gpointer) {
    GstBuffer* buffer = gst_buffer_make_writable(gst_pad_probe_info_get_buffer(info));
    gst_buffer_memset(buffer, 0, 0x5a, gst_buffer_get_size(buffer));
    info->data = buffer;
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(own(gst_element_get_static_pad(pipeline.element("scribbler"), "src")).get(),
                    GST_PAD_PROBE_TYPE_BUFFER, scribble, nullptr, nullptr);

  std::vector<Picture> inputs;
  for (int seed = 0; seed < 12; ++seed) inputs.push_back(sample_picture("NV12", seed));
  const std::vector<Picture> outputs = pipeline.run(inputs);
  const std::vector<Picture> turned = pipeline.pull_all("turned");
  for (size_t i = 0; i < inputs.size(); ++i) {
    EXPECT_TRUE(filtered(pipeline, flip(inputs[i], "NV12"), outputs.at(i)));
    EXPECT_TRUE(same(turned.at(i), flip(inputs[i], "NV12", reference::Direction::half_turn)));
  }
}

TEST_P(HardUse, BuffersOutliveTheirPipeline) {
  Harness(filter().description()).process(sample_picture());  // The device stays open from here on.
  const seam::Watch driver;
  Owned<GstBuffer> never_mapped;
  Owned<GstBuffer> never_used;
  Owned<GstCaps> caps;
  {
    // The second element is the only reader, so nothing is downloaded while the pipeline exists.
    Harness harness(filter().description() + " name=first ! gpugray");
    watch_output(harness.element(), [&](GstBuffer* buffer) { never_mapped.reset(gst_buffer_ref(buffer)); });
    harness.process(harness.pooled(sample_picture()));
    never_used = harness.pooled(sample_picture());
    caps = harness.output_caps();
  }
  std::jthread([&] {
    EXPECT_TRUE(is_output_of(filter(), sample_picture(), read_picture(never_mapped.get(), caps.get())));
    EXPECT_TRUE(
        same(read_picture(own(gst_buffer_copy_deep(never_used.get())).get(), caps.get()), sample_picture()));
    never_mapped.reset();
    never_used.reset();
  }).join();
  EXPECT_EQ(driver.live_objects(), 0);
}

TEST_P(HardUse, TakesFramesFromAnotherDevice) {
  // With one back end, a device that acts as a graphics card is a second context on the same hardware.
  const bool both = has_backend("cuda") && has_backend("opencl");
  std::optional<Harness> first;
  {
    const ScopedOwnMemory own_memory;
    first.emplace(both ? "gpuflip backend=cuda" : "gpuflip");
  }
  Harness second(filter().description() + (both ? " backend=opencl" : ""));
  second.set_input(caps_of(sample_picture()));
  for (int seed = 0; seed < 3; ++seed) {
    const Picture input = sample_picture("NV12", seed);
    EXPECT_TRUE(filters(second, first->process(first->pooled(input)), flip(input, "NV12")));
  }
}

TEST_P(HardUse, CudaAndOpenClElementsShareAChain) {
  if (!has_backend("cuda") || !has_backend("opencl")) GTEST_SKIP() << "This needs a device of each back end";
  for (const auto& [outer, inner] : {std::pair("cuda", "opencl"), std::pair("opencl", "cuda")}) {
    const std::string mirror = std::string("gpuflip backend=") + outer;
    Harness harness(mirror + " ! " + filter().description() + " backend=" + inner + " ! queue ! " + mirror);
    for (int seed = 0; seed < 6; ++seed) {
      const Picture input = sample_picture("NV12", seed);
      EXPECT_TRUE(filtered(harness, flip(input, "NV12"), flip(harness.process(input), "NV12"))) << inner;
    }
  }
}

TEST_P(HardUse, StopsAtAnyMoment) {
  // No caps filter: it would fail an event that meets it half stopped.
  Pipeline pipeline("videotestsrc ! " + filter().description() + " ! queue ! fakesink");
  for (int delay = 0; delay < 20; ++delay) {
    ASSERT_NE(gst_element_set_state(pipeline.bin(), GST_STATE_PLAYING), GST_STATE_CHANGE_FAILURE);
    std::this_thread::sleep_for(std::chrono::microseconds(delay * 200));
    ASSERT_TRUE(pipeline.set_state(delay % 2 == 0 ? GST_STATE_NULL : GST_STATE_READY));
  }
}

TEST_P(HardUse, AnEventThatMeetsItHalfStoppedIsNoErrorForTheSource) {
  Harness harness(filter().description());
  harness.process(sample_picture());
  // A stopping element deactivates its source pad first.
  ASSERT_TRUE(gst_pad_set_active(own(gst_element_get_static_pad(harness.element(), "src")).get(), FALSE));
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  harness.send(gst_event_new_segment(&segment));
  EXPECT_EQ(harness.push(sample_picture()), GST_FLOW_FLUSHING);
}

TEST_P(HardUse, RefusesQueriesFromASourceThatHasNotStoppedYet) {
  Harness harness(filter().description());
  harness.process(sample_picture());
  ASSERT_EQ(gst_element_set_state(harness.element(), GST_STATE_READY), GST_STATE_CHANGE_SUCCESS);
  const auto pad = own(gst_element_get_static_pad(harness.element(), "sink"));
  const auto caps = parse_caps(caps_of(sample_picture()));
  EXPECT_FALSE(gst_pad_query(pad.get(), own(gst_query_new_allocation(caps.get(), TRUE)).get()));
  EXPECT_FALSE(gst_pad_query(pad.get(), own(gst_query_new_drain()).get()));
}

TEST(AllElements, SixteenPipelinesStartAtOnce) {
  std::latch start(16);
  std::vector<std::jthread> threads;
  for (unsigned i = 0; i < 16; ++i) {
    threads.emplace_back([&start, i] {
      const Filter& filter = filters()[i % filters().size()];
      const Picture input = sample_picture("NV12", i);
      Pipeline pipeline(between_app_elements(filter.description()));
      start.arrive_and_wait();
      const std::vector<Picture> outputs = pipeline.run({input, input, input});
      EXPECT_EQ(outputs.size(), 3);
      for (const Picture& output : outputs) EXPECT_TRUE(is_output_of(filter, input, output)) << filter;
    });
  }
}

TEST(AllElements, ManyCyclesLeaveNothingBehind) {
  const int stretch = length_of(1000) / kStretches;
  const seam::Watch driver;
  Pipeline pipeline(tiny_source(1) + kLongChain + " ! fakesink");
  std::vector<Holdings> holdings;
  for (int cycle = 1; cycle <= stretch * kStretches; ++cycle) {
    pipeline.run();
    ASSERT_EQ(pipeline.total("frames"), 11);
    ASSERT_TRUE(pipeline.set_state(GST_STATE_NULL));
    pipeline.take_messages("gpuhistogram");
    if (cycle % stretch == 0) holdings.emplace_back(driver);
  }
  expect_flat(holdings);
  EXPECT_EQ(holdings.back().device_objects, holdings.front().device_objects);
}

TEST(AllElements, ALongStreamLeavesEverythingFlat) {
  const int stretch = length_of(100'000) / kStretches;
  const seam::Watch driver;
  Pipeline pipeline(tiny_source(stretch * kStretches) + kLongChain + " name=last ! fakesink");
  std::vector<Holdings> holdings;
  std::vector<uint64_t> frame_memory;
  watch_output(pipeline.element("last"), [&](GstBuffer* buffer) {
    if ((buffer->offset + 1) % stretch != 0) return;
    pipeline.take_messages("gpuhistogram");
    holdings.emplace_back(driver);
    frame_memory.push_back(pipeline.total("device-memory") + pipeline.total("pinned-memory"));
  });
  pipeline.run();
  ASSERT_EQ(holdings.size(), kStretches);
  expect_flat(holdings);
  // Events come and go, and a pool gains a frame when the device first falls that far behind.
  EXPECT_NEAR(holdings.back().device_objects, holdings.front().device_objects, 200);
  EXPECT_LE(frame_memory.back() - frame_memory.front(), 64 * 8 * 8);
}

}  // namespace
}  // namespace support
