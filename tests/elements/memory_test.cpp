// The pool that the elements offer, the memory in it, and how often frames cross the bus.

#include <thread>

#include "device/registry.hpp"
#include "memory/allocator.hpp"
#include "seam.hpp"
#include "support/checks.hpp"

namespace support {
namespace {

using reference::Direction;

constexpr const char* kChain[] = {"gpuflip", "gpugray", "gpucanny", "gpurotate angle=180"};

Picture through_the_chain(const Picture& input) {
  const Encoding& as = input.encoding;
  return flip(canny(gray(flip(input, as), as), as), as, Direction::half_turn);
}

std::string joined(const std::vector<std::string>& elements, const std::string& link) {
  std::string description;
  for (const std::string& element : elements) description += (description.empty() ? "" : link) + element;
  return description;
}

// OpenCL pins memory by creating a buffer.
int allocations(const seam::Watch& driver) {
  return driver.calls(seam::Purpose::create) + driver.calls({"cuMemAllocHost"});
}

class Pool : public ElementTest {};
FOR_EVERY_ELEMENT(Pool);

TEST_P(Pool, IsOfferedWithTheVideoMetaAndNoUpperLimit) {
  Harness harness(filter().description());
  harness.set_input(caps_of(sample_picture()));
  const auto query = harness.ask_allocation();
  ASSERT_GE(gst_query_get_n_allocation_pools(query.get()), 1);
  guint size = 0, min = 0, max = 0;
  gst_query_parse_nth_allocation_pool(query.get(), 0, nullptr, &size, &min, &max);
  EXPECT_GE(size, reference::pack(sample_picture()).size());
  EXPECT_GE(min, 1) << "A camera gives only as many spare buffers as this asks for";
  EXPECT_EQ(max, 0) << "Decoders drop a pool that has a small limit";
  EXPECT_FALSE(
      gst_memory_is_type(gst_buffer_peek_memory(harness.pooled(sample_picture()).get(), 0), "SystemMemory"));
  if (!filter().counts()) {
    EXPECT_TRUE(gst_query_find_allocation_meta(query.get(), GST_VIDEO_META_API_TYPE, nullptr));
  }
}

TEST_P(Pool, BuffersAreRecycledAndShowTheirNewContents) {
  Harness harness(filter().description());
  std::set<gpufilters::MirroredBuffer*> memories;
  for (int frame = 0; frame < 12; ++frame) {
    const Picture input = reference::scene("I420", 33, 17, frame);
    auto buffer = harness.pooled(input);
    memories.insert(gpufilters::storage_of(buffer.get()));
    EXPECT_TRUE(filters(harness, std::move(buffer), input));
  }
  EXPECT_LE(memories.size(), 6);
}

TEST_P(Pool, OutputHasTheDefaultLayoutUnlessDownstreamReadsTheMeta) {
  Harness harness(filter().description());
  for (const char* format : {"RGB", "I420", "NV12"}) {
    const Picture input = reference::scene(format, 33, 17);
    const auto layout = reference::padded_layout(input.format(), 33, 17, 31, 64);
    harness.set_input(caps_of(input));
    // An element that passes frames through promises upstream no more than downstream does.
    const bool may_pad =
        gst_query_find_allocation_meta(harness.ask_allocation().get(), GST_VIDEO_META_API_TYPE, nullptr);
    for (const bool pooled : {true, false}) {
      const auto output = harness.process(pooled    ? harness.pooled(input)
                                          : may_pad ? buffer_of(input, layout)
                                                    : buffer_of(input));
      const std::vector<uint8_t> bytes = bytes_of(output.get());
      EXPECT_EQ(bytes.size(), reference::pack(input).size());
      EXPECT_TRUE(filtered(harness, input, reference::unpack(bytes, format, 33, 17)));
    }
  }
}

TEST_P(Pool, SteadyStreamNeitherAllocatesNorCompiles) {
  const seam::Watch driver;
  Harness harness(filter().description());
  const auto costly_calls = [&] { return allocations(driver) + driver.calls(seam::Purpose::compile); };
  const auto play = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      harness.process(sample_picture());
      harness.process(harness.pooled(sample_picture()));
      harness.drain();
    }
  };
  play(8);
  const int while_starting = costly_calls();
  EXPECT_GT(while_starting, 0);
  play(16);
  EXPECT_EQ(costly_calls(), while_starting);
}

TEST_P(Pool, FramesInFlightAreBoundedWhenNobodyMapsThem) {
  Pipeline pipeline(
      "videotestsrc pattern=black num-buffers=100 ! video/x-raw,format=GRAY8,width=320,height=240 ! " +
      filter().description() + " name=filter ! fakesink enable-last-sample=false");
  std::set<gpufilters::MirroredBuffer*> buffers;
  watch_output(pipeline.element(),
               [&](GstBuffer* buffer) { buffers.insert(gpufilters::storage_of(buffer)); });
  pipeline.run();
  EXPECT_EQ(pipeline.total("frames"), 100);
  EXPECT_LE(buffers.size(), 10);
}

// Each runs on the device as it is, as a graphics card and as an integrated GPU.
class Memory : public testing::TestWithParam<const char*> {
 protected:
  static Picture input(int seed = 0) { return reference::noise("GRAY8", 256, 128, seed); }
  static std::vector<uint8_t> mirrored(int seed = 0) { return reference::pack(flip(input(seed), "GRAY8")); }

  // Nobody has waited for it.
  Owned<GstBuffer> fresh_output(int seed = 0) {
    harness_.push(input(seed));
    return harness_.pull();
  }

  static std::vector<uint8_t> bytes_in(GstMemory* memory) {
    const auto buffer = own(gst_buffer_new());
    gst_buffer_append_memory(buffer.get(), gst_memory_ref(memory));
    return bytes_of(buffer.get());
  }

  ScopedVariable role_{"GST_GPUFILTERS_ACT_AS_GPU", GetParam()};
  Harness harness_{"gpuflip"};
};
constexpr std::array kRoleNames = {"AsItIs", "Own", "Integrated"};
INSTANTIATE_TEST_SUITE_P(, Memory, testing::Values("0", "1", "integrated"),
                         [](const auto& test) { return kRoleNames.at(test.index); });

TEST_P(Memory, CopyAndShareWaitForTheWorkAndHonourTheirRange) {
  const std::vector<uint8_t> whole = mirrored();
  for (const auto part_of : {gst_memory_copy, gst_memory_share}) {
    auto output = fresh_output();
    const auto part = own(part_of(gst_buffer_peek_memory(output.get(), 0), 1000, 500));
    const auto tail = own(part_of(part.get(), 100, -1));
    output.reset();
    fresh_output(1);  // It would overwrite a frame that went back to its pool.
    EXPECT_EQ(bytes_in(part.get()), std::vector(&whole[1000], &whole[1500]));
    EXPECT_EQ(bytes_in(tail.get()), std::vector(&whole[1100], &whole[1500]));
  }
}

TEST_P(Memory, WritingToACopyOfABufferLeavesTheOriginal) {
  const auto output = fresh_output();
  const auto copy = own(gst_buffer_copy(output.get()));
  EXPECT_EQ(gst_buffer_peek_memory(copy.get(), 0), gst_buffer_peek_memory(output.get(), 0));
  GstMapInfo map;
  ASSERT_TRUE(gst_buffer_map(copy.get(), &map, GST_MAP_WRITE));
  map.data[0] ^= 0xff;
  gst_buffer_unmap(copy.get(), &map);

  std::vector<uint8_t> want = mirrored();
  EXPECT_EQ(bytes_of(output.get()), want);
  want[0] ^= 0xff;
  EXPECT_EQ(bytes_of(copy.get()), want);
}

TEST_P(Memory, PartlyWrittenOnTheHostGoesBackToTheDeviceWhole) {
  auto output = fresh_output();
  gst_buffer_memset(output.get(), 0, 7, 256);
  Picture want = input();
  std::fill_n(want.components[0].values.begin(), 256, 7);
  EXPECT_EQ(bytes_of(harness_.process(std::move(output)).get()), reference::pack(want));
}

TEST_P(Memory, ResizedOrSharedInPartIsReadFromItsOffset) {
  const Picture lower_half = reference::crop(input(), {0, 64, 256, 64});
  for (const bool shared : {false, true}) {
    Harness next("gpuflip");
    next.set_input(caps_of(lower_half));
    auto output = fresh_output();
    auto part = own(gst_buffer_new());
    gst_buffer_copy_into(part.get(), output.get(), GST_BUFFER_COPY_MEMORY, shared ? 256 * 64 : 0, -1);
    output.reset();
    if (!shared) gst_buffer_resize(part.get(), 256 * 64, -1);
    EXPECT_EQ(bytes_of(next.process(std::move(part)).get()), reference::pack(lower_half)) << shared;
  }
}

TEST_P(Memory, MapsFromManyThreadsAtOnce) {
  for (int seed = 0; seed < 5; ++seed) {
    const std::vector<uint8_t> want = mirrored(seed);
    const auto output = fresh_output(seed);
    std::vector<std::jthread> readers;
    for (int reader = 0; reader < 4; ++reader)
      readers.emplace_back([&] { EXPECT_EQ(bytes_of(output.get()), want); });
  }
  EXPECT_EQ(harness_.total("downloads"), test_device().has_own_memory ? 5 : 0);
}

TEST_P(Memory, MirrorWorksInPlaceOnlyOnAFrameThatItOwns) {
  auto owned = harness_.pooled(input());
  const GstMemory* memory = gst_buffer_peek_memory(owned.get(), 0);
  const auto in_place = harness_.process(std::move(owned));
  EXPECT_EQ(gst_buffer_peek_memory(in_place.get(), 0), memory);
  EXPECT_EQ(bytes_of(in_place.get()), mirrored());

  for (const auto share : {gst_buffer_ref, +[](GstBuffer* buffer) { return gst_buffer_copy(buffer); }}) {
    const auto kept = harness_.pooled(input(1));
    EXPECT_EQ(bytes_of(harness_.process(own(share(kept.get()))).get()), mirrored(1));
    EXPECT_EQ(bytes_of(kept.get()), reference::pack(input(1)));
  }
}

TEST_P(Memory, AFrameThatTheApplicationCanStillSeeIsNeverChangedInPlace) {
  // Each gives what the application keeps, and what it sends on, of one memory.
  using Split = std::pair<GstMemory*, GstMemory*>;
  const std::function<Split(GstMemory*)> splits[] = {[](GstMemory* whole) {
                                                       return Split{whole, gst_memory_share(whole, 0, -1)};
                                                     },
                                                     [](GstMemory* whole) {
                                                       return Split{gst_memory_share(whole, 0, -1), whole};
                                                     },
                                                     [](GstMemory* whole) {
                                                       return Split{whole, gst_memory_ref(whole)};
                                                     }};
  for (const char* description : {"gpuflip", "gpurotate angle=180", "gpuhistogram chart=full"}) {
    Harness next(description);
    const Picture want = next.process(flip(input(), "GRAY8"));
    for (const auto& split : splits) {
      auto output = fresh_output();
      const auto [kept, sent] = split(gst_buffer_get_memory(output.get(), 0));
      gst_buffer_remove_all_memory(output.get());
      gst_buffer_append_memory(output.get(), sent);
      EXPECT_EQ(bytes_of(next.process(std::move(output)).get()), reference::pack(want)) << description;
      EXPECT_EQ(bytes_in(own(kept).get()), mirrored()) << description;
    }
  }
}

void expect_no_allocation_once_running(const std::function<void(int frame)>& play) {
  const seam::Watch driver;
  int while_starting = 0;
  for (int frame = 0; frame < 20; ++frame) {
    if (frame == 8) while_starting = allocations(driver);
    play(frame);
  }
  EXPECT_EQ(allocations(driver), while_starting);
}

// A decoder keeps its reference frames mapped for writing, so the buffers that it pushes are copies.
TEST_P(Memory, CopiesOfAMappedFrameAllocateNothingOnceRunning) {
  expect_no_allocation_once_running([&](int frame) {
    const auto decoded = harness_.pooled(input(frame));
    GstMapInfo map;
    ASSERT_TRUE(gst_buffer_map(decoded.get(), &map, GST_MAP_READWRITE));
    auto copy = own(gst_buffer_copy(decoded.get()));
    EXPECT_NE(gst_buffer_peek_memory(copy.get(), 0), gst_buffer_peek_memory(decoded.get(), 0));
    EXPECT_EQ(bytes_of(harness_.process(std::move(copy)).get()), mirrored(frame));
    gst_buffer_unmap(decoded.get(), &map);
    harness_.drain();
  });
}

// At some sizes a decoder asks for a new pool with every frame.
TEST_P(Memory, ANewPoolForEveryFrameAllocatesNothingOnceRunning) {
  expect_no_allocation_once_running([&](int frame) {
    harness_.drop_pool();
    EXPECT_EQ(bytes_of(harness_.process(harness_.pooled(input(frame))).get()), mirrored(frame));
    harness_.drain();
  });
}

class Transfers : public ElementTest {
  ScopedOwnMemory own_memory_;
};
FOR_EVERY_ELEMENT(Transfers);

TEST_P(Transfers, AreOneEachWayPerFrame) {
  for (const bool pooled : {false, true}) {
    Harness harness(filter().description() + " profile=true");
    const Picture input = sample_picture();
    harness.set_input(caps_of(input));
    for (int frame = 0; frame < 5; ++frame) {
      EXPECT_TRUE(filters(harness, pooled ? harness.pooled(input) : buffer_of(input), input));
    }
    harness.finish();
    const uint64_t bytes = 5 * reference::pack(input).size();
    EXPECT_EQ(harness.total("uploads"), 5);
    EXPECT_EQ(harness.total("bytes-uploaded"), bytes);
    EXPECT_GT(harness.total("upload-time"), 0);
    EXPECT_EQ(harness.total("downloads"), filter().counts() ? 0 : 5);
    EXPECT_EQ(harness.total("bytes-downloaded"), filter().counts() ? 0 : bytes);
    EXPECT_GT(harness.total("pinned-memory"), 0);
  }
}

TEST_P(Transfers, OnAnIntegratedGpuAreOnlyTheCopiesOfForeignFrames) {
  const ScopedVariable integrated("GST_GPUFILTERS_ACT_AS_GPU", "integrated");
  for (const bool pooled : {false, true}) {
    const seam::Watch driver;
    Harness harness(filter().description());
    const auto writes = [&] { return driver.calls({"clEnqueueWriteBuffer", "cuMemcpyHtoDAsync"}); };
    int for_tables = 0;
    for (int frame = 0; frame < 5; ++frame) {
      const Picture input = sample_picture("NV12", frame);
      harness.set_input(caps_of(input));
      EXPECT_TRUE(filters(harness, pooled ? harness.pooled(input) : buffer_of(input), input));
      if (frame == 0) for_tables = writes();
    }
    EXPECT_EQ(harness.total("uploads"), pooled ? 0 : 5);
    EXPECT_EQ(harness.total("bytes-uploaded"), pooled ? 0 : 5 * reference::pack(sample_picture()).size());
    EXPECT_EQ(harness.total("downloads"), 0);
    EXPECT_EQ(writes(), for_tables);
    const bool has_findings =
        filter().counts() || filter().element == "gpubinarize" || filter().element == "gpulevels";
    EXPECT_EQ(driver.calls({"clEnqueueReadBuffer", "cuMemcpyDtoHAsync"}), has_findings ? 5 : 0);
  }
}

TEST_P(Transfers, AreTimedOnlyFromWhenThatIsAskedFor) {
  const seam::Watch driver;
  Harness harness(filter().description());
  EXPECT_TRUE(filters(harness, sample_picture()));
  EXPECT_EQ(driver.timed_queues(), 0);
  for (const char* profile : {"profile=true", "profile=false", "profile=true"}) {
    harness.set(profile);
    EXPECT_TRUE(filters(harness, sample_picture()));
  }
  EXPECT_GT(harness.total("kernel-time"), 0);
  EXPECT_GT(harness.total("upload-time"), 0);
}

TEST_P(Transfers, GoOnThroughOrdinaryMemoryWhenNothingCanBePinned) {
  seam::Watch driver;
  driver.fail_every(seam::Purpose::pin);
  Harness harness(filter().description());
  for (int frame = 0; frame < 6; ++frame) {
    const Picture input = sample_picture("NV12", frame);
    EXPECT_TRUE(filters(harness, frame % 2 == 0 ? harness.pooled(input) : buffer_of(input), input));
  }
  harness.finish();
  EXPECT_TRUE(one_says(harness.take_warnings(), "inned"));
  EXPECT_EQ(harness.total("pinned-memory"), 0);
}

TEST_P(Transfers, MemoryGrowsInProportionToTheFrame) {
  const auto memory_for = [](int side) {
    Harness harness(filter().description());
    harness.process(Picture("GRAY8", side, side));
    return static_cast<double>(harness.total("device-memory") + harness.total("pinned-memory"));
  };
  EXPECT_NEAR(memory_for(1024) / memory_for(512), 4, 0.8);
}

TEST(Chain, CrossesTheBusOnceEachWayWhereverAHistogramIs) {
  const ScopedOwnMemory own_memory;
  const std::vector<Picture> inputs = {sample_picture("NV12", 0), sample_picture("NV12", 1),
                                       sample_picture("NV12", 2)};
  for (const char* link : {" ! ", " ! queue ! "}) {
    for (int place = -1; place <= std::ssize(kChain); ++place) {
      std::vector<std::string> elements(std::begin(kChain), std::end(kChain));
      if (place >= 0) elements.insert(elements.begin() + place, "gpuhistogram");
      SCOPED_TRACE(joined(elements, link));
      Pipeline pipeline(between_app_elements(joined(elements, link)));
      const std::vector<Picture> outputs = pipeline.run(inputs);
      ASSERT_EQ(outputs.size(), inputs.size());
      for (size_t i = 0; i < inputs.size(); ++i) EXPECT_TRUE(same(outputs[i], through_the_chain(inputs[i])));
      EXPECT_EQ(pipeline.total("uploads"), inputs.size());
      EXPECT_EQ(pipeline.total("downloads"), inputs.size());
    }
  }
}

TEST(Chain, StaysOnTheDeviceAcrossATee) {
  const ScopedOwnMemory own_memory;
  Pipeline pipeline(between_app_elements("gpuflip ! tee name=t ! queue ! gpugray") +
                    " t. ! queue ! gpuhistogram ! gpuflip ! gpubinarize ! fakesink");
  EXPECT_EQ(pipeline.run({sample_picture(), sample_picture()}).size(), 2);
  EXPECT_EQ(pipeline.total("uploads"), 2);
  EXPECT_EQ(pipeline.total("downloads"), 4) << "One for each of the two sinks";
}

TEST(Chain, AsksUpstreamForAsManyBuffersAsDownstreamHoldsOfThem) {
  const auto minimum = [](const std::string& elements) {
    Harness harness(elements);
    const auto hold_forty = [](GstPad*, GstPadProbeInfo* info, gpointer) {
      GstQuery* query = GST_PAD_PROBE_INFO_QUERY(info);
      if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION) return GST_PAD_PROBE_OK;
      gst_query_add_allocation_pool(query, nullptr, 0, 40, 0);
      return GST_PAD_PROBE_HANDLED;
    };
    gst_pad_add_probe(harness.raw()->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, hold_forty, nullptr,
                      nullptr);
    harness.set_input(caps_of(sample_picture()));
    guint buffers = 0;
    gst_query_parse_nth_allocation_pool(harness.ask_allocation().get(), 0, nullptr, nullptr, &buffers,
                                        nullptr);
    return buffers;
  };
  for (const char* passing :
       {"gpuhistogram", "gpuflip video-direction=auto", "gpurotate", "gpurotate ! gpuhistogram"}) {
    EXPECT_GT(minimum(passing), 40) << passing;
  }
  EXPECT_LT(minimum("gpuhistogram ! gpugray"), 10);
}

TEST(OpenClQueue, NeedsAMarkerOnlyIfItsLastCommandIsNoTransfer) {
  using namespace gpufilters;
  if (!has_backend("opencl")) GTEST_SKIP() << "There is no OpenCL device";
  const seam::Watch driver;
  const auto device = open_device(survey(Backend::OpenCl).devices.at(0));
  const auto queue = device->create_queue(Timing::Off);
  const std::array sent = {std::byte{1}, std::byte{2}, std::byte{3}, std::byte{4}};
  std::array<std::byte, 4> received{};
  const auto buffer = device->allocate(sent.size());
  const auto markers_to_finish = [&] {
    const int before = driver.calls({"clEnqueueMarkerWithWaitList"});
    queue->finish();
    return driver.calls({"clEnqueueMarkerWithWaitList"}) - before;
  };
  queue->upload(*buffer, sent.data(), sent.size());
  queue->download(received.data(), *buffer, received.size());
  EXPECT_EQ(markers_to_finish(), 0);
  EXPECT_EQ(received, sent);

  queue->upload(*buffer, sent.data(), sent.size());
  queue->clear(*buffer, sent.size());
  EXPECT_EQ(markers_to_finish(), 1);
}

TEST(Chain, NeedsNoEventBetweenNeighboursOfOneThread) {
  // At most an event after the upload, the kernels and the download, and a wait before the last two. The
  // stream's pace decides how many. Each element comes more often than that, so an event of its own would
  // show.
  constexpr int kForTransfers = 5;
  constexpr int kFrames = 8;
  std::string elements = "gpugray";
  for (int i = 0; i <= kForTransfers; ++i) elements += " ! gpuflip ! gpucanny ! gpugray";
  const ScopedOwnMemory own_memory;
  const seam::Watch driver;
  Harness harness(elements);
  for (int frame = 0; frame < 4; ++frame) harness.process(sample_picture());
  const auto orderings = [&] {
    // Each of OpenCL's events comes with a flush.
    return driver.calls({"clFlush", "clEnqueueBarrierWithWaitList", "cuEventRecord", "cuStreamWaitEvent"});
  };
  const int before = orderings();
  for (int frame = 0; frame < kFrames; ++frame) harness.process(sample_picture());
  EXPECT_GT(orderings(), before);
  EXPECT_LE(orderings() - before, kForTransfers * kFrames);
}

}  // namespace
}  // namespace support
