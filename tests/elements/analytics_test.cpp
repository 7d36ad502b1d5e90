// Detected objects in GStreamer's analytics metas: they follow the picture, and gpublur hides them.
//
// The library is found at run time, so that this program also runs them on a later GStreamer than it was
// built with.

#include <algorithm>
#include <cmath>

#include "memory/gst_library.hpp"
#include "memory/video_format.hpp"
#include "support/checks.hpp"
#include "support/marks.hpp"

namespace support {
namespace {

using reference::Rectangle;

/// Turned clockwise about its centre.
struct Object {
  Rectangle box;
  float radians = 0;
};

class AnalyticsLibrary {
 public:
  AnalyticsLibrary() {
    const auto library = gpufilters::gstreamer_library("libgstanalytics-1.0.so.0");
    if (!library) return;
    library->find(add_meta_, "gst_buffer_add_analytics_relation_meta");
    library->find(get_meta_, "gst_buffer_get_analytics_relation_meta");
    library->find(add_upright_, "gst_analytics_relation_meta_add_od_mtd");
    library->find(add_turned_, "gst_analytics_relation_meta_add_oriented_od_mtd");
    library->find(add_track_, "gst_analytics_relation_meta_add_tracking_mtd");
    library->find(relate_, "gst_analytics_relation_meta_set_relation");
    library->find(get_object_, "gst_analytics_relation_meta_get_od_mtd");
    library->find(upright_location_, "gst_analytics_od_mtd_get_location");
    library->find(turned_location_, "gst_analytics_od_mtd_get_oriented_location");
  }

  [[nodiscard]] bool is_found() const { return add_meta_ != nullptr; }
  [[nodiscard]] bool has_turned_boxes() const { return add_turned_ != nullptr; }

  [[nodiscard]] Owned<GstBuffer> with_faces(Owned<GstBuffer> buffer, const std::vector<Object>& faces) const {
    GstMeta* meta = add_meta_(buffer.get());
    const GQuark label = g_quark_from_static_string("face");
    for (const auto& [box, radians] : faces) {
      Entry entry{};
      EXPECT_TRUE(radians == 0
                      ? add_upright_(meta, label, box.x, box.y, box.width, box.height, 1, &entry)
                      : add_turned_(meta, label, box.x, box.y, box.width, box.height, radians, 1, &entry));
    }
    return buffer;
  }

  /// The buffer's first object gets the id.
  void track(GstBuffer* buffer, guint64 id) const {
    constexpr int kRelatesTo = 8;
    Entry entry{};
    EXPECT_TRUE(add_track_(get_meta_(buffer), id, 0, &entry) &&
                relate_(get_meta_(buffer), kRelatesTo, 0, entry.id));
  }

  [[nodiscard]] std::vector<Object> objects_of(GstBuffer* buffer) const {
    std::vector<Object> objects;
    GstMeta* meta = get_meta_(buffer);
    for (Entry entry{}; meta != nullptr && get_object_(meta, objects.size(), &entry);) {
      auto& [box, radians] = objects.emplace_back();
      EXPECT_TRUE(has_turned_boxes()
                      ? turned_location_(&entry, &box.x, &box.y, &box.width, &box.height, &radians, nullptr)
                      : upright_location_(&entry, &box.x, &box.y, &box.width, &box.height, nullptr));
    }
    return objects;
  }

 private:
  /// GstAnalyticsMtd.
  struct Entry {
    guint id;
    GstMeta* meta;
  };

  GstMeta* (*add_meta_)(GstBuffer*) = nullptr;
  GstMeta* (*get_meta_)(GstBuffer*) = nullptr;
  gboolean (*add_upright_)(GstMeta*, GQuark, gint, gint, gint, gint, gfloat confidence, Entry*) = nullptr;
  gboolean (*add_turned_)(GstMeta*, GQuark, gint, gint, gint, gint, gfloat radians, gfloat confidence,
                          Entry*) = nullptr;
  gboolean (*add_track_)(GstMeta*, guint64 id, GstClockTime first_seen, Entry*) = nullptr;
  gboolean (*relate_)(GstMeta*, int relation, guint first, guint second) = nullptr;
  gboolean (*get_object_)(GstMeta*, guint id, Entry*) = nullptr;
  gboolean (*upright_location_)(const Entry*, gint*, gint*, gint*, gint*, gfloat* confidence) = nullptr;
  gboolean (*turned_location_)(const Entry*, gint*, gint*, gint*, gint*, gfloat* radians,
                               gfloat* confidence) = nullptr;
};

const AnalyticsLibrary& analytics() {
  static const AnalyticsLibrary library;
  return library;
}

class AnalyticsBoxes : public testing::Test {
 protected:
  void SetUp() override {
    if (!analytics().is_found()) GTEST_SKIP() << "This GStreamer has no analytics library";
    REQUIRE_ELEMENTS("videocrop");
  }
};

TEST_F(AnalyticsBoxes, FollowThePictureOrAreDropped) {
  expect_moved_or_dropped(
      {[](Owned<GstBuffer> buffer) { return analytics().with_faces(std::move(buffer), {{kMark}}); },
       [](GstBuffer* buffer) {
         const std::vector<Object> objects = analytics().objects_of(buffer);
         return objects.empty() ? std::nullopt : std::optional(objects[0].box);
       }});
}

TEST_F(AnalyticsBoxes, AreHiddenWhereverTheyHaveMoved) {
  expect_hidden_after_each_movement([](Owned<GstBuffer> buffer, const Rectangle& box) {
    return analytics().with_faces(std::move(buffer), {{box}});
  });
}

TEST_F(AnalyticsBoxes, AreDrawnWithTheirConfidenceAndTheirTracksColour) {
  const Picture input = reference::flat("RGB", 160, 90, 0xff000000);
  const auto drawn = [&](const std::string& before, guint64 track, bool as_region) {
    Harness harness(before + " ! gpudraw");
    harness.set_input(caps_of(input));
    auto buffer = buffer_of(input);
    if (as_region) {
      auto* meta = gst_buffer_add_video_region_of_interest_meta(buffer.get(), "face", 20, 30, 40, 40);
      gst_video_region_of_interest_meta_add_param(
          meta, gst_structure_new("detection", "confidence", G_TYPE_DOUBLE, 1.0, nullptr));
      gst_video_region_of_interest_meta_add_param(
          meta, gst_structure_new("object_id", "id", G_TYPE_INT, static_cast<int>(track), nullptr));
    } else {
      buffer = analytics().with_faces(std::move(buffer), {{{20, 30, 40, 40}}});
      analytics().track(buffer.get(), track);
    }
    const auto output = harness.process(std::move(buffer));
    return read_picture(output.get(), harness.output_caps().get());
  };
  for (const char* before : {"identity", "gpurotate angle=3"})
    EXPECT_TRUE(same(drawn(before, 7, false), drawn(before, 7, true))) << before;
  EXPECT_FALSE(same(drawn("identity", 7, false), drawn("identity", 8, false)));
}

class TurnedAnalyticsBoxes : public AnalyticsBoxes {
 protected:
  void SetUp() override {
    AnalyticsBoxes::SetUp();
    if (!IsSkipped() && !analytics().has_turned_boxes()) GTEST_SKIP() << "This GStreamer has no turned boxes";
  }
};

TEST_F(TurnedAnalyticsBoxes, AreHiddenWhole) {
  const Picture input = reference::noise("GRAY8", 64, 48);
  for (const int times : {1, 3}) {
    Harness harness("gpuscale fit=stretch method=nearest ! gpublur sigma=2 where=inside",
                    "video/x-raw,height=48,width=" + std::to_string(64 * times));
    harness.set_input(caps_of(input));
    const auto output =
        harness.process(analytics().with_faces(buffer_of(input), {{{20, 20, 20, 4}, G_PI / 4}}));
    const Picture wide = scale(input, "GRAY8", {{64 * times, 48}, reference::ScaleMethod::nearest});
    EXPECT_TRUE(
        same(read_picture(output.get(), harness.output_caps().get()),
             blur(wide, "GRAY8",
                  {.where = reference::Where::inside, .regions = {{21 * times, 13, 18 * times, 18}}})));
  }
}

/// Black, with the objects in white.
Picture painted(const std::vector<Object>& objects, int width, int height) {
  const auto level = [&](int x, int y) {
    const auto covers = [&](const Object& object) {
      const auto& [box, radians] = object;
      const double right = x + 0.5 - (box.x + box.width / 2.0);
      const double down = y + 0.5 - (box.y + box.height / 2.0);
      return std::abs(right * std::cos(radians) + down * std::sin(radians)) < box.width / 2.0 &&
             std::abs(down * std::cos(radians) - right * std::sin(radians)) < box.height / 2.0;
    };
    return std::ranges::any_of(objects, covers) ? 255 : 0;
  };
  return from_levels(reference::Plane::of(width, height, level), "GRAY8");
}

TEST_F(TurnedAnalyticsBoxes, LeanAsThePictureDoesAfterEveryFlipAndRightAngle) {
  if (gpufilters::running_minor_version() < 28) GTEST_SKIP() << "This GStreamer cannot flip analytics metas";
  // Before its turn, the last one has a corner outside the frame.
  const std::vector<Object> faces = {{{20, 14, 30, 8}, 0.5F}, {{54, 38, 6, 6}}, {{-5, 30, 24, 5}, 1.9F}};
  const Picture input = painted(faces, 64, 48);
  std::vector<std::string> movers = {"gpurotate angle=270 canvas=expand",
                                     "gpuflip ! gpuflip method=vertical-flip",
                                     "gpuwarp matrix=<-1,0,63,0,1,0,0,0,1> interpolation=nearest"};
  for (int direction = 0; direction < 8; ++direction)
    movers.push_back("gpuflip method=" + std::to_string(direction));
  for (const std::string& mover : movers) {
    for (const std::string& description : {mover, "videocrop left=6 top=4 ! " + mover}) {
      SCOPED_TRACE(description);
      Harness harness(description + " ! gpugray");
      harness.set_input(caps_of(input));
      for (const bool pooled : {false, true}) {
        const auto output =
            harness.process(analytics().with_faces(pooled ? harness.pooled(input) : buffer_of(input), faces));
        const Picture picture = read_picture(output.get(), harness.output_caps().get());
        const std::vector<Object> moved = analytics().objects_of(output.get());
        EXPECT_TRUE(same(painted(moved, picture.width, picture.height), picture));
        for (const Object& object : moved) EXPECT_TRUE(object.radians >= 0 && object.radians < 2 * G_PI);
      }
    }
  }
}

TEST_F(TurnedAnalyticsBoxes, BecomeRegionsOnlyWhereAScalingWouldSkewThem) {
  const Picture input = reference::flat("GRAY8", 1000, 200, 0);
  const auto scaled_to = [&](const std::string& size) {
    Harness harness("gpuscale fit=stretch method=nearest", "video/x-raw," + size);
    harness.set_input(caps_of(input));
    return harness.process(analytics().with_faces(buffer_of(input), {{{-50, 90, 900, 10}, 0.2F}}));
  };
  const std::vector<Object> kept = analytics().objects_of(scaled_to("width=2000,height=400").get());
  ASSERT_EQ(kept.size(), 1);
  const auto& [box, radians] = kept[0];
  EXPECT_EQ(std::tie(box.x, box.y, box.width, box.height, radians), std::tuple(-100, 180, 1800, 20, 0.2F));

  const auto stretched = scaled_to("width=1009,height=200");
  EXPECT_TRUE(analytics().objects_of(stretched.get()).empty());
  EXPECT_NE(gst_buffer_get_video_region_of_interest_meta(stretched.get()), nullptr);
}

}  // namespace
}  // namespace support
