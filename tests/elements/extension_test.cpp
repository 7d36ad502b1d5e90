// What the base class offers to an element whose map is not affine.

#include <cmath>

#include "elements/base/filter_element.hpp"
#include "filters/gray.hpp"
#include "support/checks.hpp"
#include "support/navigation.hpp"

namespace support {
namespace {

using gpufilters::Geometry;
using gpufilters::Motion;
using gpufilters::Point;

/// Says that it stretches the picture to any size, and lowers its middle by 10 rows. It draws nothing.
class Sag final : public gpufilters::FilterElement<gpufilters::Gray> {
 public:
  using FilterElement::FilterElement;

  static gpufilters::Properties properties() { return {}; }

  static Motion motion_of(const Settings&) {
    return {.resamples = true,
            .sizing = Motion::Sizing::FromDownstream,
            .map = [](const Geometry& input, const Geometry& output) {
              const double stretch = 1.0 * output.width / input.width;
              const auto sag = [=](double x) { return 10 * std::sin((x + 0.5) / input.width * M_PI); };
              const auto scaled = [](double x, double factor) { return (x + 0.5) * factor - 0.5; };
              return gpufilters::PointMap(
                  [=](Point p) {
                    return Point{scaled(p.x, 1 / stretch), p.y - sag(scaled(p.x, 1 / stretch))};
                  },
                  [=](Point p) {
                    return Point{scaled(p.x, stretch), p.y + sag(p.x)};
                  },
                  input);
            }};
  }

 private:
  Completion run(const Settings&, const gpufilters::Arrival&, const gpufilters::Job&) override {
    return nullptr;
  }
};

class Extension : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    static const GType type =
        gpufilters::register_element<Sag>({"GstGpuSag", "Sag", "Filter/Video", "For tests"});
    gst_element_register(nullptr, "gpusag", GST_RANK_NONE, type);
  }
};

TEST_F(Extension, MovesRegionsAndPointersAlongCurves) {
  Harness harness("gpusag", "video/x-raw,width=128,height=48");
  harness.set_input(caps_of(sample_picture()));
  auto input = buffer_of(sample_picture());
  gst_buffer_add_video_region_of_interest_meta(input.get(), "face", 0, 4, 64, 8);
  const auto output = harness.process(std::move(input));
  const GstVideoRegionOfInterestMeta* region = gst_buffer_get_video_region_of_interest_meta(output.get());
  ASSERT_NE(region, nullptr);
  EXPECT_EQ(std::tuple(region->x, region->y, region->w, region->h), std::tuple(0, 4, 128, 18));

  gst_harness_push_upstream_event(harness.raw(), pointer_event("mouse-move", 64, 30));
  const auto [x, y] =
      pointer_of(harness.last_upstream_event(GST_EVENT_NAVIGATION).get()).value_or(std::pair(-1.0, -1.0));
  EXPECT_NEAR(x, 32, 1e-9);
  EXPECT_NEAR(y, 20, 1e-9);
}

}  // namespace
}  // namespace support
