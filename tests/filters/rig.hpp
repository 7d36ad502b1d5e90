// Runs the filters on one device, with the reference's pictures and settings.
#pragma once

#include <memory>
#include <string>
#include <variant>

#include "device/targets.hpp"
#include "filters/device_frame.hpp"
#include "filters/histogram.hpp"
#include "reference/reference.hpp"

namespace gpufilters::test {

/// gpurotate through the image sampler; plain RotateSettings go through the buffer.
struct ThroughImage {
  reference::RotateSettings settings;
};

/// gpuwarp, through the buffer or the image sampler.
struct Warped {
  reference::WarpSettings settings;
  bool through_image = false;
};

/// A filter and its settings.
using Step = std::variant<reference::CannySettings, reference::Weights, reference::BinarizeSettings,
                          reference::Direction, reference::RotateSettings, ThroughImage,
                          reference::ScaleSettings, reference::LevelsSettings, reference::DebayerSettings,
                          reference::BlurSettings, reference::MorphologySettings, Warped>;

std::string to_string(const Step& step);
Size size_after(const Step& step, Size size);
Picture expected(const Step& step, const Picture& input, const Encoding& to);

/// Holds every device to the same bytes where the reference does not.
std::uint32_t checksum(const Picture& picture);

/// Keeps one of each filter, with its working memory, as an element does.
class Rig {
 public:
  explicit Rig(Engine& engine);
  ~Rig();

  /// Does not wait. `source` may be `target` where the filter allows that.
  void submit(const Step& step, const DeviceFrame& source, const DeviceFrame& target);

  /// These fail the test if the source or a guard byte changes.
  Picture run(const Step& step, const Picture& input, const Encoding& to, const Placement& from = {},
              const Placement& into = {});
  std::vector<reference::Bins> count(const reference::HistogramSettings& settings, const Picture& input,
                                     const Placement& from = {});
  Picture chart(const HistogramSettings& settings, const Picture& input, const Encoding& to,
                const Placement& placement = {});
  Picture chart_in_place(const HistogramSettings& settings, const Picture& input);

  /// What the latest frame picked.
  reference::Thresholds picked_thresholds(const reference::CannySettings& settings);
  int picked_threshold();
  std::pair<int, int> found_ends();

 private:
  struct Filters;

  Engine& engine_;
  std::unique_ptr<Filters> filters_;
};

class FilterTest : public TargetTest {
 protected:
  void SetUp() override;

  /// Fails the test unless the device gives the reference's bytes; through an image or a warp, within its
  /// tolerance. After one failure these do nothing, since one fault would fail hundreds of cases.
  void check(const Step& step, const Picture& input, const Encoding& to, const Placement& from = {},
             const Placement& into = {});
  void check(const Step& step, const Picture& input) { check(step, input, input.encoding); }
  void check_counts(const reference::HistogramSettings& settings, const Picture& input,
                    const Placement& from = {});

  std::unique_ptr<Rig> rig;
};

}  // namespace gpufilters::test
