#pragma once

#include "filters/color/cube.hpp"
#include "filters/common/converter.hpp"

namespace gpufilters {

/// With videobalance's meanings.
struct Balance {
  double brightness = 0;
  double contrast = 1;
  double saturation = 1;
  double hue = 0;

  bool operator==(const Balance&) const = default;
};

struct GradeSettings {
  [[nodiscard]] bool has_lut() const { return cube && strength > 0; }

  Balance balance{};
  std::shared_ptr<const Cube> cube{};
  double strength = 1;
};

/// Balances colours, and then puts them through a look-up table.
class Grade {
 public:
  using Settings = GradeSettings;

  explicit Grade(Engine& engine)
      : converter_(engine), balance_planes_(engine), grade_(engine), table_(engine) {}

  static Needs needs(const FrameInfo& input, const FrameInfo& output, const Settings& settings);
  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  void run(const Frame& source, const Frame& target, const Settings& settings);

 private:
  Converter converter_;
  Launcher<kernel::BalancePlanes> balance_planes_;
  Launcher<kernel::Grade> grade_;
  Table table_;
  std::shared_ptr<const Cube> stored_;
};

}  // namespace gpufilters
