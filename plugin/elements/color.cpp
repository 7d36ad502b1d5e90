// gst-launch-1.0 videotestsrc ! gpucolor saturation=1.3 lut=warm.cube ! autovideosink
#include "filters/color.hpp"

#include "elements/base/filter_element.hpp"
#include "elements/color_balance.hpp"

namespace gpufilters {
namespace {

struct ColorSettings : GradeSettings {
  std::string lut;
};

std::shared_ptr<const Cube> read_cube(const std::string& path) {
  g_autofree char* shown = g_utf8_make_valid(path.c_str(), -1);
  return std::make_shared<Cube>(Cube::read(path, shown));
}

/// A file that cannot be read while the element is stopped is tried again when it starts.
Change read_lut(const std::string& path, bool is_running) {
  std::shared_ptr<const Cube> cube;
  try {
    if (!path.empty()) cube = read_cube(path);
  } catch (const CubeError& error) {
    if (is_running) throw IgnoredValue(std::string(error.what()) + " The old LUT stays.");
  }
  return [path, cube](std::any& requested) {
    auto& settings = std::any_cast<ColorSettings&>(requested);
    settings.lut = path;
    settings.cube = cube;
  };
}

class ColorElement final : public FilterElement<Grade, ColorSettings> {
 public:
  explicit ColorElement(Host& running) try : FilterElement(running) {
    const Settings requested = typed(*host.settings().requested());
    if (requested.lut.empty() || requested.cube) return;
    host.request([&, cube = read_cube(requested.lut)](std::any& settings) {
      if (typed(settings).lut == requested.lut) typed(settings).cube = cube;
    });
  } catch (const CubeError& error) {
    throw SettingError(error.what());
  }

  static Properties properties() {
    const auto balance = [](Label label, double Balance::*which, double least) {
      return setting(
          label, [which](auto& settings) -> auto& { return settings.balance.*which; }, least, least + 2);
    };
    return {balance({"brightness", "Brightness", "Is added to luma, as a share of its range"},
                    &Balance::brightness, -1),
            balance({"contrast", "Contrast", "Multiplies luma"}, &Balance::contrast, 0),
            balance({"saturation", "Saturation", "Multiplies chroma"}, &Balance::saturation, 0),
            balance({"hue", "Hue", "Turns chroma, in half turns"}, &Balance::hue, -1),
            read_first(
                setting({"lut", "LUT", "A .cube file, which is applied after the balance"}, &Settings::lut),
                read_lut),
            setting({"strength", "Strength", "The share of the LUT's result in the output"},
                    &Settings::strength, 0.0, 1.0)};
  }

  static Motion motion_of(const Settings& settings) { return {.adds_color = !settings.lut.empty()}; }
};

}  // namespace

GType register_color() {
  const GType type = register_element<ColorElement>(
      {"GstGpuColor", "GPU colour balance and LUT", "Filter/Effect/Video",
       "Balances colours and applies .cube look-up tables, on CUDA or OpenCL"});
  add_color_balance(type);
  return type;
}

}  // namespace gpufilters
