#include "filters/color/cube.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>

#include "os/read_file.hpp"

namespace gpufilters {
namespace {

constexpr std::size_t kMostBytes = 128 << 20;
constexpr int kMostCurvePoints = 65536, kMostCubePoints = 129;
/// Values beyond these differ only where the result is clamped anyway, and would cost the others their
/// precision.
constexpr float kLargestInCube = 8, kLargestNumber = 1e6;

using Triple = std::array<float, 3>;

struct Domain {
  Triple least{0, 0, 0};
  Triple most{1, 1, 1};
};

/// All that a file says.
struct Contents {
  [[nodiscard]] std::size_t expected_rows() const {
    return curve_points + std::size_t{1} * cube_points * cube_points * cube_points;
  }

  int curve_points = 0;
  int cube_points = 0;
  Domain domain;                      ///< Adobe's, of the first table.
  std::optional<Domain> curve_range;  ///< Resolve's.
  std::optional<Domain> cube_range;
  std::vector<Triple> rows;
};

class Reader {
 public:
  explicit Reader(const std::string& name) : name_(name) {}

  Contents read(std::string_view text) {
    if (text.find('\0') != std::string_view::npos)
      throw CubeError(name_ + ": the file is binary, or UTF-16. Give a .cube file, saved as UTF-8.");
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    while (!text.empty()) {
      ++line_number_;
      const std::string_view line(
          text.begin(), std::ranges::find_if(text, [](char each) { return each == '\n' || each == '\r'; }));
      text.remove_prefix(line.size());
      text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
      rest_ = line.substr(0, line.find('#'));
      read_line();
    }
    if (contents_.expected_rows() == 0) refuse("there is no LUT_3D_SIZE or LUT_1D_SIZE. Give a .cube file");
    if (contents_.rows.size() < contents_.expected_rows()) {
      refuse("the file ends after " + std::to_string(contents_.rows.size()) + " of its " +
             std::to_string(contents_.expected_rows()) + " rows. Export or copy it again");
    }
    return std::move(contents_);
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw CubeError(name_ + ":" + std::to_string(std::max(line_number_, 1)) + ": " + cause + ".");
  }

  /// Empty at the line's end.
  std::string_view next_word() {
    const auto is_blank = [](char each) { return each == ' ' || each == '\t'; };
    const auto* const start = std::ranges::find_if_not(rest_, is_blank);
    const auto* const end = std::find_if(start, rest_.end(), is_blank);
    rest_ = {end, rest_.end()};
    return {start, end};
  }

  /// The rest of the line.
  template <std::size_t kCount>
  std::array<float, kCount> numbers() {
    const auto refuse_line = [&] {
      refuse("this line needs " + std::to_string(kCount) +
             (kCount == 1 ? " number" : " numbers, with decimal points and parted by spaces"));
    };
    std::array<float, kCount> all{};
    for (float& number : all) {
      std::string_view word = next_word();
      if (word.starts_with('+')) word.remove_prefix(1);
      double value = 0;
      const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
      if (error == std::errc::invalid_argument || end != word.end()) refuse_line();
      if (error != std::errc() || !std::isfinite(value)) refuse("a number is not finite");
      number = static_cast<float>(std::clamp<double>(value, -kLargestNumber, kLargestNumber));
    }
    if (!next_word().empty()) refuse_line();
    return all;
  }

  int points(const std::string& keyword, int most) {
    const float count = numbers<1>()[0];
    if (count < 2 || count > static_cast<float>(most) || count != std::floor(count))
      refuse(keyword + " must be a whole number from 2 to " + std::to_string(most));
    return static_cast<int>(count);
  }

  Domain range() {
    const auto [least, most] = numbers<2>();
    return {{least, least, least}, {most, most, most}};
  }

  void read_line() {
    const std::string_view line = rest_;
    std::string keyword(next_word());
    if (keyword.empty()) return;
    for (char& letter : keyword)
      letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    if (keyword[0] < 'A' || keyword[0] > 'Z' || !contents_.rows.empty() || keyword == "NAN" ||
        keyword == "INF") {
      rest_ = line;
      return read_row();
    }
    // Others, such as TITLE, change nothing.
    if (keyword == "LUT_1D_SIZE") contents_.curve_points = points(keyword, kMostCurvePoints);
    if (keyword == "LUT_3D_SIZE") contents_.cube_points = points(keyword, kMostCubePoints);
    if (keyword == "DOMAIN_MIN") contents_.domain.least = numbers<3>();
    if (keyword == "DOMAIN_MAX") contents_.domain.most = numbers<3>();
    if (keyword == "LUT_1D_INPUT_RANGE") contents_.curve_range = range();
    if (keyword == "LUT_3D_INPUT_RANGE") contents_.cube_range = range();
  }

  void read_row() {
    if (contents_.rows.empty()) check_header();
    const Triple row = numbers<3>();
    if (contents_.rows.size() == contents_.expected_rows())
      refuse("there are more rows than the " + std::to_string(contents_.expected_rows()) +
             " that its size gives");
    contents_.rows.push_back(row);
  }

  void check_header() const {
    if (contents_.expected_rows() == 0)
      refuse("there is no LUT_3D_SIZE or LUT_1D_SIZE before this line. Give a .cube file");
    for (const Domain& domain : {contents_.domain, contents_.curve_range.value_or(Domain{}),
                                 contents_.cube_range.value_or(Domain{})}) {
      for (std::size_t c = 0; c < 3; ++c) {
        if (domain.most[c] - domain.least[c] < 1 / kLargestNumber)
          refuse("the domain or input range above this line does not rise");
      }
    }
  }

  const std::string& name_;
  int line_number_ = 0;
  std::string_view rest_;
  Contents contents_;
};

kernel::LutAxes axes_of(int points, const Domain& domain, int fraction_bits) {
  kernel::LutAxes axes{.points = points, .scale = {}, .offset = {}};
  for (std::size_t c = 0; c < 3; ++c) {
    const double scale = std::ldexp(points - 1, fraction_bits) / (domain.most[c] - domain.least[c]);
    axes.scale[c] = static_cast<float>(scale);
    axes.offset[c] = static_cast<float>(-domain.least[c] * scale);
  }
  return axes;
}

void add_cube(Cube& cube, std::span<const Triple> rows) {
  float least = 0, most = 1;
  for (const Triple& row : rows) {
    least = std::max(std::min({least, row[0], row[1], row[2]}), -kLargestInCube);
    most = std::min(std::max({most, row[0], row[1], row[2]}), kLargestInCube);
  }
  const double step = (most - least) / 65535.0;
  const auto stored = [&](float value) {
    return static_cast<unsigned>(std::lround((std::clamp(value, least, most) - least) / step));
  };
  for (const auto& [red, green, blue] : rows)
    cube.table.insert(cube.table.end(),
                      {static_cast<int>(stored(red) | stored(green) << 16), static_cast<int>(stored(blue))});
  const std::size_t side = cube.lut.cube.points;
  cube.table.resize(cube.table.size() + 2 * (1 + side + side * side));
  cube.lut.least = least;
  cube.lut.step = static_cast<float>(std::ldexp(step, -kernel::CUBE_BITS));
}

void add_curves(Cube& cube, std::span<const Triple> rows) {
  cube.lut.first_curve = static_cast<int>(cube.table.size() / 2);
  for (std::size_t c = 0; c < 3; ++c) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const float rise = rows[std::min(i + 1, rows.size() - 1)][c] - rows[i][c];
      cube.table.insert(cube.table.end(), {std::bit_cast<int>(rows[i][c]), std::bit_cast<int>(rise)});
    }
  }
}

}  // namespace

Cube Cube::parse(std::string_view text, const std::string& name) {
  const Contents contents = Reader(name).read(text);
  Cube cube;
  cube.lut.curves = axes_of(contents.curve_points, contents.curve_range.value_or(contents.domain), 0);
  cube.lut.cube =
      axes_of(contents.cube_points,
              contents.cube_range.value_or(contents.curve_points > 0 ? Domain{} : contents.domain),
              kernel::CUBE_BITS);
  add_cube(cube, std::span(contents.rows).subspan(contents.curve_points));
  add_curves(cube, std::span(contents.rows).first(contents.curve_points));
  return cube;
}

Cube Cube::read(const std::string& path, const std::string& name) try {
  const std::string text = os::read_file(path, kMostBytes + 1);
  if (text.size() > kMostBytes) throw CubeError(name + ": the file is over the limit of 128 MiB.");
  return parse(text, name);
} catch (const os::FileError& error) {
  throw CubeError(name + ": the file cannot be read: " + error.what() + ". Check lut.");
}

}  // namespace gpufilters
