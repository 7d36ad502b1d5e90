// Detected objects in GStreamer's analytics metas: they follow the picture, and gpublur hides them.
//
// The library is found at run time, so that this program also runs them on a later GStreamer than it was
// built with.

#include <array>
#include <cmath>

#include "memory/gst_library.hpp"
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
    Harness harness("gpuscale fit=stretch method=nearest ! gpublur where=inside",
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

}  // namespace
}  // namespace support
