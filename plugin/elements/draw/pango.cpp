#include <pango/pangoft2.h>

#include <algorithm>

#include "elements/draw/typesetter.hpp"

namespace gpufilters {
namespace {

constexpr glong kMostCharacters = 128;
constexpr int kMostPixels = 512;
constexpr double kDotsPerInch = 96;

using Description = std::unique_ptr<PangoFontDescription, decltype(&pango_font_description_free)>;
template <typename T>
using Object = std::unique_ptr<T, decltype(&g_object_unref)>;

Description description_of(const Font& font) {
  g_autofree char* text =
      g_utf8_make_valid(font.description.empty() ? "Sans Bold" : font.description.c_str(), -1);
  Description made(pango_font_description_from_string(text), pango_font_description_free);
  if (pango_font_description_get_family(made.get()) == nullptr)
    pango_font_description_set_family(made.get(), "Sans");
  const double given = pango_font_description_get_size(made.get()) *
                       (pango_font_description_get_size_is_absolute(made.get()) ? 1 : kDotsPerInch / 72);
  pango_font_description_set_absolute_size(
      made.get(), std::min<double>(given > 0 ? given : font.pixels * PANGO_SCALE, kMostPixels * PANGO_SCALE));
  return made;
}

class PangoTypesetter final : public Typesetter {
 public:
  PangoTypesetter() {
    pango_layout_set_single_paragraph_mode(layout_.get(), TRUE);
    pango_layout_set_ellipsize(layout_.get(), PANGO_ELLIPSIZE_END);
    pango_layout_set_auto_dir(layout_.get(), FALSE);  // It would put right-to-left text at the far end.
  }

  Bitmap set(const std::string& text, const Font& font) override {
    g_autofree char* valid = g_utf8_make_valid(text.substr(0, 4 * kMostCharacters + 4).c_str(), -1);
    std::string line(valid,
                     g_utf8_offset_to_pointer(valid, std::min(g_utf8_strlen(valid, -1), kMostCharacters)));
    if (line != valid) line += "…";
    const Description description = description_of(font);
    const int rim = 1 + pango_font_description_get_size(description.get()) / PANGO_SCALE / 6;
    pango_layout_set_font_description(layout_.get(), description.get());
    pango_layout_set_width(layout_.get(), std::max(font.most_width - 2 * rim, 1) * PANGO_SCALE);
    pango_layout_set_text(layout_.get(), line.c_str(), -1);
    PangoRectangle extent;
    pango_layout_get_pixel_extents(layout_.get(), nullptr, &extent);

    Bitmap made{std::clamp(extent.width + 2 * rim, 1, std::max(font.most_width, 1)),
                std::clamp(extent.height, 1, 2 * kMostPixels)};
    made.words.resize(divide_up(made.width * made.height, sizeof(int)));
    FT_Bitmap target{};
    target.rows = made.height;
    target.width = target.pitch = made.width;
    target.buffer = reinterpret_cast<unsigned char*>(made.words.data());
    target.num_grays = 256;
    target.pixel_mode = FT_PIXEL_MODE_GRAY;
    pango_ft2_render_layout(&target, layout_.get(), rim - extent.x, -extent.y);
    return made;
  }

 private:
  Object<PangoFontMap> fonts_{pango_ft2_font_map_new(), g_object_unref};
  Object<PangoContext> context_{pango_font_map_create_context(fonts_.get()), g_object_unref};
  Object<PangoLayout> layout_{pango_layout_new(context_.get()), g_object_unref};
};

}  // namespace

std::unique_ptr<Typesetter> Typesetter::make() {
  auto made = std::make_unique<PangoTypesetter>();
  made->set("0", {"", 12, 100});  // The list of fonts is read now, and not during a frame.
  return made;
}

}  // namespace gpufilters
