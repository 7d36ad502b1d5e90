// Every filter property reaches the picture, on the very next frame of a playing element.

#include <gst/controller/controller.h>

#include <cmath>

#include "reference/alpha.hpp"
#include "seam.hpp"
#include "support/checks.hpp"

namespace support {
namespace {

using namespace reference;

// Properties to set, and the same change to the reference's settings. Changes add up.
template <typename Settings>
using Changes = std::vector<std::pair<const char*, std::function<void(Settings&)>>>;

// A scene whose left third is transparent.
Picture partly_transparent() {
  Picture picture = scene("RGBA", 96, 64);
  picture.components[3] = Plane::of(96, 64, [](int x, int) { return x < 32 ? 0 : 255; });
  return picture;
}

template <typename Settings>
void expect_changes(const std::string& description,
                    Picture (*apply)(const Picture&, const Encoding&, const Settings&),
                    const Changes<Settings>& changes, int tolerance = 0) {
  const seam::Watch driver;
  Harness harness(description);
  const Picture input = partly_transparent();
  Settings settings;
  Picture before = harness.process(input);
  EXPECT_TRUE(same(before, apply(input, input.encoding, settings), tolerance));
  const int compilations = driver.calls(seam::Purpose::compile);
  const auto kernels = driver.launched_kernels();
  // A tolerance is on colour times alpha.
  const auto seen = [&](const Picture& picture) { return tolerance == 0 ? picture : times_alpha(picture); };

  for (const auto& [properties, change] : changes) {
    SCOPED_TRACE(properties);
    harness.set(properties);
    change(settings);
    const Picture want = apply(input, input.encoding, settings);
    EXPECT_FALSE(want.size() == before.size() && same(want, before, tolerance))
        << "This change shows nothing";
    before = harness.process(input);
    EXPECT_TRUE(same(seen(before), seen(want), tolerance));
  }
  EXPECT_EQ(driver.calls(seam::Purpose::compile), compilations) << "A change waited for the compiler";
  EXPECT_EQ(driver.launched_kernels(), kernels) << "A change waited for the first launch of a kernel";
}

TEST(Canny, FollowsEachProperty) {
  using Settings = CannySettings;
  expect_changes<Settings>("gpucanny", canny,
                           {{"sigma=0", [](Settings& s) { s.sigma = 0; }},
                            {"low-threshold=10.5", [](Settings& s) { s.low_threshold = 10.5; }},
                            {"high-threshold=4", [](Settings& s) { s.high_threshold = 4; }},
                            {"norm=l1", [](Settings& s) { s.norm = Norm::l1; }},
                            {"sigma=8", [](Settings& s) { s.sigma = 8; }},
                            {"normalize=true", [](Settings& s) { s.normalize = true; }},
                            {"aperture=5", [](Settings& s) { s.aperture = 5; }},
                            {"sigma=1.7", [](Settings& s) { s.sigma = 1.7; }},
                            {"aperture=7", [](Settings& s) { s.aperture = 7; }},
                            {"mode=mask", [](Settings& s) { s.mode = CannyMode::mask; }},
                            {"mode=overlay", [](Settings& s) { s.mode = CannyMode::overlay; }},
                            {"edge-color=0x80ff2010", [](Settings& s) { s.edge_color = 0x80ff2010; }},
                            {"high-threshold=100000", [](Settings& s) { s.high_threshold = 100000; }}});
}

TEST(Canny, ReportsTheThresholdsOfTheLatestFrame) {
  Harness harness("gpucanny low-threshold=90 high-threshold=30");
  harness.process(sample_picture());
  harness.finish();
  EXPECT_EQ(harness.get("current-low-threshold"), "30");
  EXPECT_EQ(harness.get("current-high-threshold"), "90");
}

TEST(Canny, AutomaticThresholdsFindADimSceneAndNoNoise) {
  const auto edge_count = [](const char* description, const Plane& levels) {
    const Plane edges = Harness(description).process(from_levels(levels, "GRAY8")).components[0];
    return static_cast<double>(std::count(edges.values.begin(), edges.values.end(), 255));
  };
  const Plane bright = luma(scene("GRAY8", 320, 240));
  const Plane dim = Plane::of(320, 240, [&](int x, int y) { return bright(x, y) / 3; });
  const Plane grain = luma(noise("GRAY8", 320, 240));
  const Plane wall = Plane::of(320, 240, [&](int x, int y) { return 120 + grain(x, y) % 5; });

  const double in_bright = edge_count("gpucanny auto-threshold=true", bright);
  EXPECT_GT(in_bright, 500);
  EXPECT_NEAR(edge_count("gpucanny auto-threshold=true", dim) / in_bright, 1, 0.3);
  EXPECT_LT(edge_count("gpucanny", dim) / edge_count("gpucanny", bright), 0.7)
      << "The scene is not dim enough";
  EXPECT_EQ(edge_count("gpucanny auto-threshold=true", wall), 0);
}

TEST(Canny, ReportsTheAutomaticThresholdsThatItUsed) {
  Harness harness("gpucanny");
  const Picture input = scene("GRAY8", 320, 240);
  harness.process(input);
  harness.set("auto-threshold=true");
  const Picture output = harness.process(input);
  harness.finish();
  CannySettings used;
  g_object_get(harness.element(), "current-low-threshold", &used.low_threshold, "current-high-threshold",
               &used.high_threshold, nullptr);
  EXPECT_NE(used.high_threshold, CannySettings().high_threshold);
  EXPECT_TRUE(same(output, canny(input, "GRAY8", used)));
}

TEST(Gray, FollowsEachProperty) {
  struct Settings {
    Weights weights = Weights::luma;
  };
  expect_changes<Settings>(
      "gpugray",
      [](const Picture& input, const Encoding& to, const Settings& s) { return gray(input, to, s.weights); },
      {{"weights=bt709", [](Settings& s) { s.weights = Weights::bt709; }},
       {"weights=bt601", [](Settings& s) { s.weights = Weights::bt601; }},
       {"weights=average", [](Settings& s) { s.weights = Weights::average; }}});
}

TEST(Binarize, FollowsEachProperty) {
  using Settings = BinarizeSettings;
  expect_changes<Settings>("gpubinarize", binarize,
                           {{"threshold=90", [](Settings& s) { s.threshold = 90; }},
                            {"weights=bt709", [](Settings& s) { s.weights = Weights::bt709; }},
                            {"invert=true", [](Settings& s) { s.invert = true; }},
                            {"method=triangle", [](Settings& s) { s.method = Method::triangle; }},
                            {"method=otsu", [](Settings& s) { s.method = Method::otsu; }},
                            {"skip-transparent=true", [](Settings& s) { s.skip_transparent = true; }},
                            {"method=adaptive", [](Settings& s) { s.method = Method::adaptive; }},
                            {"block-size=254", [](Settings& s) { s.block_size = 255; }},
                            {"offset=-20", [](Settings& s) { s.offset = -20; }}});
}

TEST(Binarize, ReportsTheThresholdOfTheLatestFrame) {
  const std::pair<const char*, Method> methods[] = {
      {"fixed", Method::fixed}, {"otsu", Method::otsu}, {"triangle", Method::triangle}};
  for (const auto& [name, method] : methods) {
    Harness harness(std::string("gpubinarize method=") + name);
    for (int seed = 0; seed <= 2; ++seed) harness.push(sample_picture("NV12", seed));
    harness.finish();
    EXPECT_EQ(harness.get("current-threshold"),
              std::to_string(binarize_threshold(sample_picture("NV12", 2), {.method = method})));
  }
}

TEST(Flip, FollowsEachProperty) {
  struct Settings {
    Direction direction = Direction::horizontal;
  };
  const auto to = [](Direction direction) { return [direction](Settings& s) { s.direction = direction; }; };
  expect_changes<Settings>("gpuflip",
                           [](const Picture& input, const Encoding& as, const Settings& s) {
                             return flip(input, as, s.direction);
                           },
                           {{"video-direction=90r", to(Direction::right_90)},
                            {"video-direction=identity", to(Direction::identity)},
                            {"video-direction=ul-lr", to(Direction::ul_lr)},
                            {"video-direction=90l", to(Direction::left_90)},
                            {"video-direction=180", to(Direction::half_turn)},
                            {"method=none", to(Direction::identity)},
                            {"method=vertical-flip", to(Direction::vertical)},
                            {"method=upper-right-diagonal", to(Direction::ur_ll)}});
}

TEST(Flip, TurnsASquareFrameWithNoNewCaps) {
  Harness harness("gpuflip");
  const Picture input = scene("I420", 48, 48);
  for (int direction = 7; direction >= 0; --direction) {
    harness.set("video-direction=" + std::to_string(direction));
    EXPECT_TRUE(same(harness.process(input), flip(input, "I420", static_cast<Direction>(direction))))
        << direction;
  }
}

TEST(Flip, TakesTheLastOfTwoChangesBeforeAFrame) {
  Harness harness("gpuflip");
  harness.process(sample_picture());
  harness.set("video-direction=90r video-direction=vert");
  EXPECT_TRUE(same(harness.process(sample_picture()), flip(sample_picture(), "NV12", Direction::vertical)));
  harness.set("video-direction=180 video-direction=90l");
  EXPECT_TRUE(same(harness.process(sample_picture()), flip(sample_picture(), "NV12", Direction::left_90)));
}

TEST(Flip, TakesAChangeThatComesWithNewCaps) {
  Harness harness("gpuflip");
  harness.process(sample_picture());
  harness.set("video-direction=90r");
  const Picture input = scene("RGB", 30, 20);
  EXPECT_TRUE(same(harness.process(input), flip(input, "RGB", Direction::right_90)));
}

TEST(Flip, IgnoresTheCustomDirection) {
  Harness harness("gpuflip video-direction=vert");
  const auto logged = logged_during([&] { harness.set("video-direction=custom"); });
  EXPECT_EQ(harness.get("video-direction"), "vert");
  EXPECT_TRUE(same(harness.process(sample_picture()), flip(sample_picture(), "NV12", Direction::vertical)));
  EXPECT_EQ(logged.size() + harness.take_warnings().size(), 1);
}

TEST(Flip, PassesTheBufferThroughForIdentity) {
  Harness harness("gpuflip video-direction=identity");
  harness.set_input(caps_of(sample_picture()));
  const auto input = buffer_of(sample_picture());
  EXPECT_EQ(harness.process(own(gst_buffer_ref(input.get()))).get(), input.get());
  EXPECT_EQ(harness.total("uploads"), 0);
}

TEST(Rotate, FollowsEachProperty) {
  using Settings = RotateSettings;
  const Changes<Settings> changes = {
      {"angle=-20.5", [](Settings& s) { s.angle = -20.5; }},
      {"fill-color=0x80c04020", [](Settings& s) { s.fill_color = 0x80c04020; }},
      {"center-x=0.2", [](Settings& s) { s.center_x = 0.2; }},
      {"center-y=1", [](Settings& s) { s.center_y = 1; }},
      {"border=clamp", [](Settings& s) { s.border = Border::clamp; }},
      {"border=wrap", [](Settings& s) { s.border = Border::wrap; }},
      {"border=mirror", [](Settings& s) { s.border = Border::mirror; }},
      {"canvas=expand", [](Settings& s) { s.canvas = Canvas::expand; }},
      {"angle=90", [](Settings& s) { s.angle = 90; }},
      {"angle=36000010", [](Settings& s) { s.angle = 10; }},
      {"canvas=zoom", [](Settings& s) { s.canvas = Canvas::zoom; }},
      {"canvas=crop", [](Settings& s) { s.canvas = Canvas::crop; }},
      {"interpolation=bicubic", [](Settings& s) { s.interpolation = Interpolation::bicubic; }}};
  expect_changes<Settings>("gpurotate sampling=buffer", rotate, changes);
  expect_changes<Settings>("gpurotate sampling=image", rotate_exactly, changes, 2);
}

TEST(Rotate, TurnsChromaAboutItsSite) {
  Harness harness("gpurotate angle=30 sampling=buffer");
  const Picture input = noise("I420", 64, 48);
  EXPECT_TRUE(same(harness.process(input, "chroma-site=mpeg2"),
                   rotate(input, "I420", {.angle = 30, .chroma_on_left = true})));
  EXPECT_TRUE(same(harness.process(input, "chroma-site=v-cosited"),
                   rotate(input, "I420", {.angle = 30, .chroma_on_top = true})));
}

TEST(Rotate, NearestMakesNoNewLevels) {
  Harness harness("gpurotate angle=30");
  const auto is_black_and_white = [&] {
    const Plane levels = harness.process(checkerboard("GRAY8", 64, 48)).components[0];
    return std::all_of(levels.values.begin(), levels.values.end(),
                       [](int level) { return level % 255 == 0; });
  };
  EXPECT_FALSE(is_black_and_white());
  harness.set("interpolation=nearest");
  EXPECT_TRUE(is_black_and_white());
}

TEST(Rotate, IgnoresAnAngleThatIsNotFinite) {
  Harness harness("gpurotate angle=180");
  for (const double angle : {std::nan(""), HUGE_VAL, -HUGE_VAL}) {
    const auto logged = logged_during([&] { g_object_set(harness.element(), "angle", angle, nullptr); });
    EXPECT_EQ(harness.get("angle"), "180");
    EXPECT_TRUE(
        same(harness.process(sample_picture()), flip(sample_picture(), "NV12", Direction::half_turn)));
    EXPECT_EQ(logged.size() + harness.take_warnings().size(), 1) << angle;
  }
}

TEST(Rotate, RefusesToStartWithACanvasPastTheSizeLimit) {
  Pipeline pipeline(between_app_elements("gpurotate angle=1 canvas=expand"));
  EXPECT_TRUE(pipeline.run({Picture("GRAY8", 16384, 200)}).empty());
  EXPECT_TRUE(one_says(pipeline.take_errors(), "16384"));
}

TEST(Paused, ChangeTakesEffectOnTheNextFrame) {
  Pipeline pipeline(between_app_elements("gpubinarize"));
  ASSERT_TRUE(pipeline.set_state(GST_STATE_PAUSED));
  pipeline.push(sample_picture());
  ASSERT_EQ(gst_element_get_state(pipeline.bin(), nullptr, nullptr, GST_CLOCK_TIME_NONE),
            GST_STATE_CHANGE_SUCCESS);
  pipeline.set("invert=true");
  const std::vector<Picture> frames = pipeline.run({sample_picture()});
  ASSERT_EQ(frames.size(), 2);
  EXPECT_TRUE(same(frames[0], binarize(sample_picture(), "NV12")));
  EXPECT_TRUE(same(frames[1], binarize(sample_picture(), "NV12", {.invert = true})));
}

TEST(Controller, SetsEachElementOnTheFrameOfItsTime) {
  const std::tuple<const char*, const char*, std::vector<int>> cases[] = {
      {"gpucanny", "sigma", {0, 3, 1}},
      {"gpugray", "weights", {2, 3, 0}},
      {"gpubinarize", "threshold", {60, 180, 120}},
      {"gpuflip", "video-direction", {1, 0, 5}},
      {"gpurotate canvas=expand", "angle", {10, 90, 200}},
      {"gpuhistogram", "chart", {1, 0, 2}}};
  for (const auto& [description, property, values] : cases) {
    Harness controlled(description);
    const auto source = own(gst_interpolation_control_source_new());
    gst_object_add_control_binding(
        GST_OBJECT(controlled.element()),
        gst_direct_control_binding_new_absolute(GST_OBJECT(controlled.element()), property, source.get()));
    const GParamSpec* spec = g_object_class_find_property(G_OBJECT_GET_CLASS(controlled.element()), property);
    // A direct binding spreads an enum's values over 0..1 even when it is absolute.
    const double span = G_IS_PARAM_SPEC_ENUM(spec) ? G_PARAM_SPEC_ENUM(spec)->enum_class->n_values - 1 : 1;
    for (size_t frame = 0; frame < values.size(); ++frame) {
      gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source.get()), frame * kFrameTime,
                                         values[frame] / span + (span > 1 ? 1e-9 : 0));
    }
    for (const int value : values) {
      Harness fixed(std::string(description) + " " + property + "=" + std::to_string(value));
      EXPECT_TRUE(same(controlled.process(sample_picture()), fixed.process(sample_picture())))
          << property << "=" << value;
    }
  }
}

TEST(Compiler, IsNotWaitedForByASettingThatBeginsToConvert) {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"gpuhistogram chart=full", "video/x-raw,format=BGRx", "chart=none"},
      {"gpuhistogram chart=full", "video/x-raw", "chart=corner"},
      {"gpuflip", "video/x-raw,format=NV12,width=64; video/x-raw,format=BGRx,width=48",
       "video-direction=90r"},
      {"gpurotate canvas=expand", "video/x-raw,format=NV12,width=64; video/x-raw,format=BGRx,width=48",
       "angle=90"}};
  for (const auto& [description, downstream, change] : cases) {
    const seam::Watch driver;
    Harness harness(description, downstream);
    const Picture before = harness.process(sample_picture());
    const auto kernels = driver.launched_kernels();
    const int built = driver.calls(seam::Purpose::compile);
    harness.set(change);
    EXPECT_NE(harness.process(sample_picture()), before) << change;
    EXPECT_EQ(driver.launched_kernels(), kernels) << change;
    EXPECT_EQ(driver.calls(seam::Purpose::compile), built) << change;
  }
}

// Each change, and the least that it takes in bytes for each pixel.
constexpr std::tuple<const char*, const char*, double> kHungrySettings[] = {
    {"gpubinarize", "method=adaptive", 2}, {"gpurotate angle=30 sampling=buffer", "sampling=image", 1}};

TEST(WorkingMemory, IsTakenAndCountedWhenASettingFirstNeedsIt) {
  for (const auto& [description, change, bytes] : kHungrySettings) {
    Harness harness(description);
    const Picture input = scene("GRAY8", 512, 256);
    for (int frame = 0; frame < 4; ++frame) harness.process(input);
    const uint64_t before = harness.total("device-memory");
    harness.set(change);
    harness.process(input);
    EXPECT_GE(harness.total("device-memory") - before, bytes * 512 * 256) << change;
  }
}

TEST(WorkingMemory, ThatCannotBeHadLeavesTheOldSetting) {
  const std::tuple<const char*, const char*, const char*, const char*> cases[] = {
      {"gpubinarize", "method", "fixed", "adaptive"},
      {"gpucanny", "auto-threshold", "false", "true"},
      {"gpuhistogram", "chart", "none", "corner"},
      {"gpurotate angle=30 sampling=buffer", "sampling", "buffer", "image"}};
  for (const auto& [description, property, old_value, refused] : cases) {
    seam::Watch driver;
    Harness harness(description);
    for (int frame = 0; frame < 4; ++frame) harness.process(sample_picture());
    const Picture before = harness.process(sample_picture());
    driver.fail_every(seam::Purpose::create);
    harness.set(std::string(property) + "=" + refused);
    EXPECT_TRUE(same(harness.process(sample_picture()), before)) << property;
    EXPECT_TRUE(one_says(harness.take_warnings(), "memory"));
    EXPECT_EQ(harness.get(property), old_value);

    driver.mend();
    harness.set(std::string(property) + "=" + refused);
    const Picture after =
        Harness(std::string(description) + " " + property + "=" + refused).process(sample_picture());
    EXPECT_TRUE(same(harness.process(sample_picture()), after)) << property;
  }
}

}  // namespace
}  // namespace support
