// A device that fails: one clear error, no leak, no hang, no stale pixels, and the next pipeline works.

#include "seam.hpp"
#include "support/checks.hpp"

namespace support {
namespace {

bool is_black(const Picture& picture) {
  const Picture rgb = reference::convert(picture, "RGB");
  return rgb == reference::flat("RGB", rgb.width, rgb.height, 0xff000000);
}

class Faults : public ElementTest {
 protected:
  struct Outcome {
    int right_frames = 0;
    std::vector<std::string> errors;
  };
  static constexpr int kFrames = 3;

  // Plays until the element refuses a frame, and lets the test act before each. Every frame that comes out
  // must be right or black. Each is read and let go, so that later ones reuse its memory.
  Outcome play(const std::function<void(int frame)>& before_frame = [](int) {}) {
    Outcome outcome;
    Harness harness(filter().description() + " backend=" + backend_);
    for (int frame = 0; harness.started() && frame < kFrames; ++frame) {
      before_frame(frame);
      if (harness.push(inputs_[frame]) != GST_FLOW_OK) break;
      const Picture output = harness.pull_picture();
      if (same(output, expected_[frame], filter().tolerance)) {
        ++outcome.right_frames;
      } else {
        EXPECT_TRUE(is_black(output)) << "Frame " << frame << " is neither right nor black";
      }
    }
    if (harness.started()) gst_harness_push_event(harness.raw(), gst_event_new_eos());
    outcome.errors = harness.take_errors();  // None may come after the end of the stream.
    harness.take_warnings();

    const auto messages = harness.take_messages("gpuhistogram");
    for (const auto& message : messages) {
      const size_t frame = std::stoull(field_of(message.get(), "timestamp")) / kFrameTime;
      EXPECT_TRUE(reports(message.get(), reference::histogram(inputs_.at(frame))));
    }
    if (outcome.errors.empty()) {
      EXPECT_EQ(outcome.right_frames, kFrames) << "A frame was lost without a word";
      EXPECT_EQ(messages.size(), filter().counts() ? kFrames : 0);
    }
    return outcome;
  }

  void expect_recovery(seam::Watch& driver) {
    driver.mend();
    EXPECT_TRUE(play().errors.empty());
    EXPECT_EQ(driver.live_objects(), 0);
  }

  void fail_each_call_in_turn();

  std::string driver_name() const { return backend_ == "cuda" ? "CUDA" : "OpenCL"; }

  void SetUp() override {
    for (int frame = 0; frame < kFrames; ++frame) {
      inputs_.push_back(reference::scene("NV12", 32, 16, frame));
      expected_.push_back(filter().apply(inputs_.back(), "NV12"));
    }
    ASSERT_TRUE(play().errors.empty());  // The device stays open from here on.
  }

 private:
  ScopedOwnMemory own_memory_;
  std::string backend_ = test_device().backend;
  std::vector<Picture> inputs_;
  std::vector<Picture> expected_;
};
FOR_EVERY_ELEMENT(Faults);

void Faults::fail_each_call_in_turn() {
  seam::Watch driver;
  std::set<std::string> functions_reported;
  for (int call = 1; !HasFailure(); ++call) {
    driver.fail_call(call);
    const Outcome outcome = play();
    const std::string function = driver.failed_function();
    if (function.empty()) break;
    SCOPED_TRACE("call " + std::to_string(call) + ", to " + function);
    // The plugin can do without some calls, such as those that pin memory.
    if (!outcome.errors.empty()) {
      EXPECT_TRUE(one_says(outcome.errors, driver_name()));
      functions_reported.insert(function);
    }
  }
  EXPECT_GE(functions_reported.size(), 8);
  expect_recovery(driver);
}

TEST_P(Faults, EachDriverCallFailsInTurn) { fail_each_call_in_turn(); }

TEST_P(Faults, EachDriverCallOfAnIntegratedGpuFailsInTurn) {
  const ScopedVariable integrated("GST_GPUFILTERS_ACT_AS_GPU", "integrated");
  ASSERT_TRUE(play().errors.empty());
  fail_each_call_in_turn();
}

TEST_P(Faults, WorkThatFailsAfterItsFrameWasPushed) {
  seam::Watch driver;
  const Outcome outcome = play([&](int frame) {
    if (frame == kFrames - 1) driver.break_device();
  });
  EXPECT_TRUE(one_says(outcome.errors, driver_name()));
  expect_recovery(driver);
}

TEST_P(Faults, NoMemoryOnTheDeviceForALargerFrame) {
  seam::Watch driver;
  {
    Harness harness(filter().description());
    EXPECT_TRUE(filters(harness, sample_picture()));
    driver.fail_every(seam::Purpose::create);
    EXPECT_NE(harness.push(reference::scene("NV12", 320, 240)), GST_FLOW_OK);
    EXPECT_TRUE(one_says(harness.take_errors(), "smaller frames"));
    harness.take_warnings();
  }
  expect_recovery(driver);
}

TEST_P(Faults, AFlushEndsTheFailureOfALargerFrame) {
  seam::Watch driver;
  Harness harness(filter().description());
  EXPECT_TRUE(filters(harness, sample_picture()));
  driver.fail_every(seam::Purpose::create);
  EXPECT_NE(harness.push(reference::scene("NV12", 320, 240)), GST_FLOW_OK);
  EXPECT_TRUE(one_says(harness.take_errors(), "smaller frames"));
  driver.mend();
  harness.flush();
  EXPECT_TRUE(filters(harness, sample_picture()));
  harness.take_warnings();
}

TEST_P(Faults, TheSamePipelinePlaysAgainAfterAFault) {
  seam::Watch driver;
  Pipeline pipeline(between_app_elements(filter().description()));
  ASSERT_TRUE(pipeline.set_state(GST_STATE_PAUSED));
  driver.break_device();
  pipeline.run({sample_picture(), sample_picture()});
  EXPECT_TRUE(pipeline.set_state(GST_STATE_NULL));
  EXPECT_TRUE(one_says(pipeline.take_errors(), driver_name()));
  pipeline.take_warnings();

  driver.mend();
  EXPECT_TRUE(filtered(pipeline, sample_picture(), pipeline.run({sample_picture()}).at(0)));
}

TEST_P(Faults, AFrameWhoseLateDownloadFailsIsBlack) {
  seam::Watch driver;
  Owned<GstBuffer> unread;
  Owned<GstCaps> caps;
  {
    Harness harness("gpuflip ! " + filter().description() + " name=second ! gpugray");
    watch_output(harness.element("second"), [&](GstBuffer* buffer) { unread.reset(gst_buffer_ref(buffer)); });
    harness.process(sample_picture());
    caps = harness.output_caps();
  }
  driver.fail_every(seam::Purpose::submit);
  EXPECT_TRUE(is_black(read_picture(unread.get(), caps.get())));
  unread.reset();
  expect_recovery(driver);
}

}  // namespace
}  // namespace support
