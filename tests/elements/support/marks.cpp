#include "support/marks.hpp"

#include <algorithm>

#include "support/checks.hpp"

namespace support {

using reference::Rectangle;

Picture marked_picture() {
  const auto level = [](int x, int y) {
    return x >= kMark.x && x < kMark.x + kMark.width && y >= kMark.y && y < kMark.y + kMark.height ? 255 : 0;
  };
  return from_levels(reference::Plane::of(64, 48, level), "GRAY8");
}

Rectangle white_bounds(const Picture& picture) {
  int left = picture.width, top = picture.height, right = 0, bottom = 0;
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      if (picture.components[0](x, y) < 128) continue;
      left = std::min(left, x);
      top = std::min(top, y);
      right = std::max(right, x + 1);
      bottom = std::max(bottom, y + 1);
    }
  }
  return {left, top, right - left, bottom - top};
}

std::vector<std::pair<std::string, int>> movements() {
  std::vector<std::pair<std::string, int>> all = {
      {"gpurotate angle=90 canvas=expand", 0},
      {"gpurotate angle=30 canvas=expand", 2},
      {"gpurotate angle=-15 center-x=0.2 center-y=0.1", 2},
      {"gpurotate angle=5 canvas=zoom", 2},
      {"gpurotate angle=5 canvas=crop", 2},
      {"gpuwarp corners=<2,1,60,3,63,47,0,40> width=70", 2},
      {"gpuwarp matrix=<1,0.1,2,0,1,3,0.002,0,1> camera=<60,60,32,24> distortion=<-0.2,0,0.01>", 2},
      {"gpuwarp lens=fisheye camera=<70,70,32,24> zoom=0.7", 2}};
  for (int direction = 0; direction < 8; ++direction)
    all.emplace_back("gpuflip method=" + std::to_string(direction), 0);
  return all;
}

void expect_moved_or_dropped(const PlacedMeta& meta) {
  guint major = 0, minor = 0, micro = 0, nano = 0;
  gst_version(&major, &minor, &micro, &nano);
  std::vector<std::pair<std::string, bool>> cases = {{"gpugray", true},
                                                     {"videocrop right=4 bottom=2 ! gpugray", true}};
  for (const auto& [description, slack] : movements()) {
    cases.emplace_back(description, description == "gpuflip method=0" || (slack == 0 && minor >= 28));
    cases.emplace_back("videocrop left=6 top=4 ! " + description, slack == 0 && minor >= 28);
  }
  for (const char* element : {"gpugray", "gpubinarize", "gpuhistogram"}) {
    cases.emplace_back(std::string("videocrop left=6 top=4 ! ") + element + " ! gpugray", minor >= 28);
  }

  for (auto [description, is_kept] : cases) {
    SCOPED_TRACE(description);
    // Only an element that applies the crop can be told from videocrop doing so itself.
    Harness harness(description + " ! gpugray");
    harness.set_input(caps_of(marked_picture()));
    for (const bool pooled : {false, true}) {
      const auto output =
          harness.process(meta.add(pooled ? harness.pooled(marked_picture()) : buffer_of(marked_picture())));
      const std::optional<Rectangle> found = meta.find(output.get());
      ASSERT_EQ(found.has_value(), is_kept);
      if (!found) continue;
      const Rectangle want = white_bounds(read_picture(output.get(), harness.output_caps().get()));
      EXPECT_EQ(std::tie(found->x, found->y, found->width, found->height),
                std::tie(want.x, want.y, want.width, want.height));
    }
  }
}

void expect_hidden_after_each_movement(
    const std::function<Owned<GstBuffer>(Owned<GstBuffer>, const Rectangle&)>& mark) {
  for (const Rectangle& box : {Rectangle{20, 10, 24, 20}, Rectangle{-6, -6, 30, 30}}) {
    const Picture input =
        from_levels(reference::Plane::of(64, 48,
                                         [&](int x, int y) {
                                           return x >= box.x && x < box.x + box.width && y >= box.y &&
                                                          y < box.y + box.height && x / 3 % 2 == 0
                                                      ? 255
                                                      : 0;
                                         }),
                    "GRAY8");
    for (const std::string before :
         {"identity", "videocrop left=8 top=4", "gpuflip", "gpuflip method=clockwise",
          "videocrop left=8 ! gpuflip ! gpugray", "gpuscale ! video/x-raw,width=128",
          "gpuscale ! video/x-raw,width=80,height=90", "gpurotate angle=20",
          "gpuwarp camera=<40,40,32,24> distortion=<-0.4>"}) {
      SCOPED_TRACE(before);
      const auto brightest = [&](const char* label) {
        Harness harness(before + " ! gpublur where=inside method=box size=31 region-label=" + label);
        harness.set_input(caps_of(input));
        const auto output = harness.process(mark(buffer_of(input), box));
        return std::ranges::max(read_picture(output.get(), harness.output_caps().get()).components[0].values);
      };
      EXPECT_GT(brightest("nobody"), 240);
      EXPECT_LT(brightest("face"), 160);
    }
  }
}

}  // namespace support
