#pragma once

#include <string>

#include "filters/draw/sheet.hpp"

namespace gpufilters {

struct Font {
  std::string description;  ///< Pango's. What it leaves open is bold Sans of `pixels`.
  int pixels = 0;
  int most_width = 0;

  bool operator==(const Font&) const = default;
};

class Typesetter : public Resource {
 public:
  /// Null in a build without Pango.
  static std::unique_ptr<Typesetter> make();

  /// One line with a rim, cut short if it is too wide. The text may be any bytes, and is never markup.
  virtual Bitmap set(const std::string& text, const Font& font) = 0;
};

}  // namespace gpufilters
