// What travels with a frame: metas, navigation events, pixel aspect ratio, field order and orientation tags.

#include <cmath>

#include "support/checks.hpp"
#include "support/marks.hpp"
#include "support/navigation.hpp"

namespace support {
namespace {

using reference::Direction;
using reference::Rectangle;

void expect_region(GstBuffer* buffer, const Rectangle& want, int slack = 0) {
  GstVideoRegionOfInterestMeta* region = gst_buffer_get_video_region_of_interest_meta_id(buffer, 7);
  ASSERT_NE(region, nullptr);
  EXPECT_NEAR(region->x, want.x, slack);
  EXPECT_NEAR(region->y, want.y, slack);
  EXPECT_NEAR(region->x + region->w, want.x + want.width, slack);
  EXPECT_NEAR(region->y + region->h, want.y + want.height, slack);
  EXPECT_STREQ(g_quark_to_string(region->roi_type), "face");
  EXPECT_EQ(region->parent_id, 3);
  EXPECT_NE(gst_video_region_of_interest_meta_get_param(region, "detection"), nullptr);
  EXPECT_EQ(gst_buffer_get_n_meta(buffer, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), 1);
}

Owned<GstBuffer> with_region(Owned<GstBuffer> buffer, const Rectangle& part = kMark) {
  GstVideoRegionOfInterestMeta* region = gst_buffer_add_video_region_of_interest_meta(
      buffer.get(), "face", part.x, part.y, part.width, part.height);
  region->id = 7;
  region->parent_id = 3;
  gst_video_region_of_interest_meta_add_param(region, gst_structure_new_empty("detection"));
  return buffer;
}

Owned<GstBuffer> with_overlay(Owned<GstBuffer> buffer) {
  const Picture white = reference::flat("BGRA", kMark.width, kMark.height, 0xffffffff);
  const auto pixels = buffer_of(white, reference::default_layout(white.format(), white.width, white.height));
  GstVideoOverlayRectangle* rectangle = gst_video_overlay_rectangle_new_raw(
      pixels.get(), kMark.x, kMark.y, kMark.width, kMark.height, GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE);
  GstVideoOverlayComposition* composition = gst_video_overlay_composition_new(rectangle);
  gst_buffer_add_video_overlay_composition_meta(buffer.get(), composition);
  gst_video_overlay_composition_unref(composition);
  gst_video_overlay_rectangle_unref(rectangle);
  return buffer;
}

bool offers_meta(Harness& harness, GType api) {
  return gst_query_find_allocation_meta(harness.ask_allocation().get(), api, nullptr) != 0;
}

// Where a pointer at (x, y) of the output is said to be in the input.
std::pair<double, double> pointer_upstream(Harness& harness, double x, double y) {
  gst_harness_push_upstream_event(harness.raw(), pointer_event("mouse-move", x, y));
  const auto pointer = pointer_of(harness.last_upstream_event(GST_EVENT_NAVIGATION).get());
  EXPECT_TRUE(pointer);
  return pointer.value_or(std::pair(x, y));
}

class Metas : public ElementTest {};
FOR_EVERY_ELEMENT(Metas);

TEST_P(Metas, ThatSayNothingOfPlaceAreKeptOnce) {
  for (const char* downstream : {"video/x-raw", "video/x-raw,format=BGRx"}) {
    Harness harness(filter().description(), downstream);
    for (const bool pooled : {false, true, true}) {
      harness.set_input(caps_of(sample_picture()));
      auto input = pooled ? harness.pooled(sample_picture()) : buffer_of(sample_picture());
      const guint8 caption[] = {0xfc, 0x80, 0x80};
      gst_buffer_add_video_caption_meta(input.get(), GST_VIDEO_CAPTION_TYPE_CEA708_RAW, caption,
                                        sizeof caption);
      gst_buffer_add_reference_timestamp_meta(input.get(), parse_caps("timestamp/x-ntp").get(), 5, 6);
      const auto output = harness.process(std::move(input));
      EXPECT_EQ(gst_buffer_get_n_meta(output.get(), GST_VIDEO_CAPTION_META_API_TYPE), 1);
      EXPECT_EQ(gst_buffer_get_n_meta(output.get(), GST_REFERENCE_TIMESTAMP_META_API_TYPE), 1);
    }
  }
}

TEST(ColorOnly, ElementsKeepRegionsOverlaysAndPointers) {
  for (const char* element :
       {"gpucanny", "gpugray", "gpubinarize", "gpuhistogram", "gpuhistogram chart=corner"}) {
    SCOPED_TRACE(element);
    Harness harness(element);
    harness.set_input(caps_of(marked_picture()));
    const auto output = harness.process(with_overlay(with_region(buffer_of(marked_picture()))));
    expect_region(output.get(), kMark);
    EXPECT_NE(gst_buffer_get_video_overlay_composition_meta(output.get()), nullptr);
    EXPECT_EQ(pointer_upstream(harness, 3.5, 9), std::pair(3.5, 9.0));
  }
}

TEST(Regions, FollowThePicture) {
  for (const auto& [description, slack] : movements()) {
    SCOPED_TRACE(description);
    Harness harness(description);
    harness.set_input(caps_of(marked_picture()));
    for (const bool pooled : {false, true}) {
      const auto output = harness.process(
          with_region(pooled ? harness.pooled(marked_picture()) : buffer_of(marked_picture())));
      expect_region(output.get(), white_bounds(read_picture(output.get(), harness.output_caps().get())),
                    slack);
    }
  }
}

TEST(Regions, AreClippedToTheFrameOrDropped) {
  Harness harness("gpurotate angle=90");
  harness.set_input(caps_of(marked_picture()));
  expect_region(harness.process(with_region(buffer_of(marked_picture()), {0, 0, 64, 48})).get(),
                {8, 0, 48, 48});
  const auto output = harness.process(with_region(buffer_of(marked_picture()), {0, 0, 4, 4}));
  EXPECT_EQ(gst_buffer_get_video_region_of_interest_meta(output.get()), nullptr);
}

TEST(Overlays, AreNotAskedForSoThatTextIsDrawnIntoTheFrame) {
  for (const char* description : {"gpuflip", "gpuflip video-direction=90r", "gpurotate angle=30"}) {
    SCOPED_TRACE(description);
    Harness harness(description);
    gst_harness_add_propose_allocation_meta(harness.raw(), GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE,
                                            nullptr);
    gst_harness_add_propose_allocation_meta(harness.raw(), GST_VIDEO_AFFINE_TRANSFORMATION_META_API_TYPE,
                                            nullptr);
    harness.set_input(caps_of(marked_picture()));
    EXPECT_FALSE(offers_meta(harness, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE));
    EXPECT_FALSE(offers_meta(harness, GST_VIDEO_AFFINE_TRANSFORMATION_META_API_TYPE));
  }
}

TEST(Overlays, FollowThePictureOrAreDropped) {
  REQUIRE_ELEMENTS("videocrop");
  expect_moved_or_dropped(
      {with_overlay, [](GstBuffer* buffer) -> std::optional<Rectangle> {
         const GstVideoOverlayCompositionMeta* meta = gst_buffer_get_video_overlay_composition_meta(buffer);
         if (meta == nullptr) return std::nullopt;
         gint x = 0, y = 0;
         guint width = 0, height = 0;
         gst_video_overlay_rectangle_get_render_rectangle(
             gst_video_overlay_composition_get_rectangle(meta->overlay, 0), &x, &y, &width, &height);
         return Rectangle{x, y, static_cast<int>(width), static_cast<int>(height)};
       }});
}

TEST(Pointers, AreMappedBackToTheSource) {
  for (const auto& [description, slack] : movements()) {
    SCOPED_TRACE(description);
    Harness harness(description);
    const Rectangle moved = white_bounds(harness.process(marked_picture()));
    const auto [x, y] = pointer_upstream(harness, moved.x + moved.width / 2.0, moved.y + moved.height / 2.0);
    EXPECT_NEAR(x, kMark.x + kMark.width / 2.0, slack / 2.0 + 1e-6);
    EXPECT_NEAR(y, kMark.y + kMark.height / 2.0, slack / 2.0 + 1e-6);
  }
}

TEST(Pointers, ClicksScrollsAndTouchesMoveAsThePointerDoes) {
  Harness harness("gpuflip");
  harness.process(marked_picture());
  const auto moved = pointer_upstream(harness, 3, 9);
  ASSERT_NE(moved, std::pair(3.0, 9.0));
  std::vector events{pointer_event("mouse-button-press", 3, 9), pointer_event("mouse-scroll", 3, 9)};
#if GST_CHECK_VERSION(1, 22, 0)
  events.push_back(gst_navigation_event_new_touch_down(0, 3, 9, 1, {}));
  events.push_back(gst_navigation_event_new_touch_motion(0, 3, 9, 1, {}));
  events.push_back(gst_navigation_event_new_touch_up(0, 3, 9, {}));
#endif
  for (GstEvent* event : events) {
    gst_harness_push_upstream_event(harness.raw(), event);
    EXPECT_EQ(pointer_of(harness.last_upstream_event(GST_EVENT_NAVIGATION).get()), moved);
  }
}

TEST(Pointers, BeforeTheFirstFrameAndKeysPassUnchanged) {
  Harness harness("gpuflip");
  EXPECT_EQ(pointer_upstream(harness, 3, 9), std::pair(3.0, 9.0));
  harness.process(marked_picture());
  gst_harness_push_upstream_event(harness.raw(), key_press_event("q"));
  EXPECT_TRUE(harness.last_upstream_event(GST_EVENT_NAVIGATION));
}

std::string output_field(const std::string& description, const std::string& fields, const char* name,
                         const Picture& input = sample_picture()) {
  Harness harness(description);
  harness.process(input, fields);
  return field_of(harness.output_caps().get(), name);
}

TEST(PixelAspectRatio, IsSwappedByQuarterTurnsOnly) {
  const std::pair<const char*, const char*> cases[] = {
      {"gpuflip video-direction=90r", "3/4"}, {"gpuflip video-direction=ur-ll", "3/4"},
      {"gpuflip video-direction=180", "4/3"}, {"gpurotate angle=-90 canvas=expand", "3/4"},
      {"gpurotate angle=90", "4/3"},          {"gpurotate angle=30 canvas=expand", "4/3"}};
  for (const auto& [description, ratio] : cases) {
    EXPECT_EQ(output_field(description, "pixel-aspect-ratio=4/3", "pixel-aspect-ratio"), ratio)
        << description;
  }
}

TEST(PixelAspectRatio, KeepsCirclesRound) {
  const auto level = [](int x, int y) { return std::hypot(2 * (x - 31.5), y - 47.5) < 30 ? 255 : 0; };
  const Picture circle = from_levels(reference::Plane::of(64, 96, level), "GRAY8");
  for (const char* description : {"gpurotate angle=90", "gpurotate angle=40 canvas=expand"}) {
    const Rectangle turned = white_bounds(Harness(description).process(circle, "pixel-aspect-ratio=2/1"));
    EXPECT_NEAR(turned.width, 30, 2) << description;
    EXPECT_NEAR(turned.height, 60, 2) << description;
  }
}

TEST(QuarterTurn, SwapsRangesOfSizesInACapsQuery) {
  Harness harness("gpuflip video-direction=90r", "video/x-raw,width=[100,200],height=50");
  const auto wanted = own(gst_pad_peer_query_caps(harness.raw()->srcpad, nullptr));
  EXPECT_TRUE(gst_caps_can_intersect(wanted.get(), parse_caps("video/x-raw,width=50,height=150").get()));
  EXPECT_FALSE(gst_caps_can_intersect(wanted.get(), parse_caps("video/x-raw,width=150,height=50").get()));
}

TEST(QuarterTurn, WritesDownAMatrixThatTheHeightImplied) {
  Harness harness("gpuflip video-direction=90r");
  harness.set_input("video/x-raw,format=I420,width=640,height=16,framerate=25/1");
  const Picture input = reference::scene("I420", 640, 16);
  const auto output = harness.process(buffer_of(input));
  EXPECT_TRUE(same(read_picture(output.get(), harness.output_caps().get()),
                   flip(input, "I420", Direction::right_90)));
  EXPECT_EQ(encoding_of(harness.output_caps().get()).matrix, reference::Matrix::bt601);
}

TEST(QuarterTurn, SwapsTheChromaSite) {
  EXPECT_EQ(output_field("gpuflip video-direction=ul-lr", "chroma-site=mpeg2", "chroma-site"), "v-cosited");
  EXPECT_EQ(output_field("gpugray", "chroma-site=mpeg2", "chroma-site"), "mpeg2");
}

TEST(Rotate, RightAnglesEqualTheFlipEvenAtOddSizes) {
  const std::pair<const char*, const char*> cases[] = {{"angle=90 canvas=expand", "90r"},
                                                       {"angle=-450 canvas=expand", "90l"},
                                                       {"angle=180 canvas=crop", "180"}};
  for (const auto& [turn, direction] : cases) {
    Harness rotating(std::string("gpurotate ") + turn);
    Harness flipping(std::string("gpuflip video-direction=") + direction);
    for (const char* format : {"NV12", "YUY2", "I422_10LE"}) {
      const Picture input = reference::noise(format, 33, 17);
      EXPECT_TRUE(same(rotating.process(input), flipping.process(input))) << turn;
    }
  }
}

TEST(Fields, KeepTheirOrderInTime) {
  // The top field is the one that holds row 0. Upside down, an even height makes it the bottom one.
  const std::tuple<const char*, int, bool> cases[] = {{"gpuflip video-direction=vert", 48, false},
                                                      {"gpuflip video-direction=vert", 47, true},
                                                      {"gpuflip video-direction=180", 48, false},
                                                      {"gpuflip video-direction=horiz", 48, true},
                                                      {"gpurotate angle=180", 48, false}};
  for (const auto& [description, height, top_first] : cases) {
    SCOPED_TRACE(description + (" of " + std::to_string(height)));
    const Picture input = reference::scene("GRAY8", 64, height);
    EXPECT_EQ(output_field(description, "interlace-mode=interleaved,field-order=top-field-first",
                           "field-order", input),
              top_first ? "top-field-first" : "bottom-field-first");

    Harness harness(description);
    harness.set_input(caps_of(input, "interlace-mode=mixed"));
    auto buffer = buffer_of(input);
    GST_BUFFER_FLAG_SET(buffer.get(), GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF);
    const auto output = harness.process(std::move(buffer));
    EXPECT_TRUE(GST_BUFFER_FLAG_IS_SET(output.get(), GST_VIDEO_BUFFER_FLAG_INTERLACED));
    EXPECT_EQ(GST_BUFFER_FLAG_IS_SET(output.get(), GST_VIDEO_BUFFER_FLAG_TFF), top_first);
  }
}

TEST(Fields, AreGoneAfterATurn) {
  for (const char* description : {"gpuflip video-direction=90l", "gpurotate angle=30"}) {
    Harness harness(description);
    harness.set_input(caps_of(sample_picture(), "interlace-mode=interleaved,field-order=top-field-first"));
    auto buffer = buffer_of(sample_picture());
    GST_BUFFER_FLAG_SET(buffer.get(), GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF);
    const auto output = harness.process(std::move(buffer));
    EXPECT_EQ(output->mini_object.flags & (GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF), 0);
    EXPECT_EQ(field_of(harness.output_caps().get(), "interlace-mode"), "progressive") << description;
    EXPECT_EQ(field_of(harness.output_caps().get(), "field-order"), "") << description;
  }
}

class Orientation : public testing::Test {
 protected:
  // Null sends a list that has no orientation.
  void send_tag(const char* orientation, GstTagScope scope = GST_TAG_SCOPE_STREAM) {
    GstTagList* tags = gst_tag_list_new(GST_TAG_TITLE, "Holiday", nullptr);
    if (orientation != nullptr)
      gst_tag_list_add(tags, GST_TAG_MERGE_APPEND, "image-orientation", orientation, nullptr);
    gst_tag_list_set_scope(tags, scope);
    harness_.send(gst_event_new_tag(tags));
  }

  std::string tag_downstream(const char* name = "image-orientation") {
    if (auto event = harness_.last_event(GST_EVENT_TAG)) tag_event_ = std::move(event);
    GstTagList* tags = nullptr;
    gst_event_parse_tag(tag_event_.get(), &tags);
    char* value = nullptr;
    gst_tag_list_get_string(tags, name, &value);
    return take_text(value);
  }

  testing::AssertionResult turns(Direction direction) {
    return same(harness_.process(sample_picture()), flip(sample_picture(), "NV12", direction));
  }

  void SetUp() override { harness_.set_input(caps_of(sample_picture())); }

  Harness harness_{"gpuflip video-direction=auto"};
  Owned<GstEvent> tag_event_;
};

TEST_F(Orientation, EachTagIsAppliedAndRewritten) {
  EXPECT_TRUE(turns(Direction::identity));
  const std::pair<const char*, Direction> cases[] = {
      {"rotate-90", Direction::right_90},    {"rotate-180", Direction::half_turn},
      {"rotate-270", Direction::left_90},    {"flip-rotate-0", Direction::horizontal},
      {"flip-rotate-90", Direction::ur_ll},  {"flip-rotate-180", Direction::vertical},
      {"flip-rotate-270", Direction::ul_lr}, {"rotate-0", Direction::identity}};
  for (const auto& [tag, direction] : cases) {
    send_tag(tag);
    EXPECT_TRUE(turns(direction)) << tag;
    EXPECT_EQ(tag_downstream(), "rotate-0");
    EXPECT_EQ(tag_downstream("title"), "Holiday");
    EXPECT_EQ(harness_.get("video-direction"), "auto");
  }
}

TEST_F(Orientation, AStreamsTagBeatsTheFilesTag) {
  send_tag("rotate-90");
  send_tag("rotate-180", GST_TAG_SCOPE_GLOBAL);
  EXPECT_TRUE(turns(Direction::right_90));
  send_tag(nullptr);
  EXPECT_TRUE(turns(Direction::half_turn));
  send_tag(nullptr, GST_TAG_SCOPE_GLOBAL);
  EXPECT_TRUE(turns(Direction::identity));
}

TEST_F(Orientation, TheNextClipStartsUpright) {
  harness_.send(gst_event_new_stream_start("first"));
  send_tag("rotate-90", GST_TAG_SCOPE_GLOBAL);
  harness_.send(gst_event_new_stream_start("first"));
  EXPECT_TRUE(turns(Direction::right_90));
  harness_.send(gst_event_new_stream_start("second"));
  EXPECT_TRUE(turns(Direction::identity));
}

TEST_F(Orientation, OtherDirectionsLeaveTheTagAloneButRememberIt) {
  harness_.set("video-direction=vert");
  send_tag("rotate-90");
  EXPECT_TRUE(turns(Direction::vertical));
  EXPECT_EQ(tag_downstream(), "rotate-90");
  harness_.set("video-direction=auto");
  EXPECT_TRUE(turns(Direction::right_90));
}

TEST(RefusedOrientation, StaysInTheTagForSomeoneElseToApply) {
  Harness harness("gpuflip video-direction=auto", "video/x-raw,width=64,height=48");
  harness.process(sample_picture());
  harness.send(gst_event_new_tag(gst_tag_list_new("image-orientation", "rotate-90", nullptr)));
  for (int frame = 0; frame < 2; ++frame)
    EXPECT_TRUE(same(harness.process(sample_picture()), sample_picture()));
  EXPECT_TRUE(one_says(harness.take_warnings(), "ownstream"));
  EXPECT_EQ(harness.get("video-direction"), "auto");
  GstTagList* tags = nullptr;
  const auto event = harness.last_event(GST_EVENT_TAG);
  gst_event_parse_tag(event.get(), &tags);
  GstVideoOrientationMethod left = GST_VIDEO_ORIENTATION_IDENTITY;
  gst_video_orientation_from_tag(tags, &left);
  EXPECT_EQ(left, GST_VIDEO_ORIENTATION_90R);
}

}  // namespace
}  // namespace support
