#include "calibration/values.hpp"

#include <glib.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "calibration/calibration.hpp"

namespace gpufilters::calibration {
namespace {

using Words = std::vector<const Node*>;

bool consists_of(const std::string& text, std::string_view letters) {
  return !text.empty() && text.find_first_not_of(letters) == text.npos;
}

double number_of(const Node& word, const std::string& key) {
  const std::string& text = word.text;
  char* end = nullptr;
  const double number = g_ascii_strtod(text.c_str(), &end);
  if (consists_of(text, "0123456789+-.eE") && *end == '\0' && std::isfinite(number)) return number;
  if (text.empty()) throw CalibrationError(word.line, key + " has an empty value. Write its numbers there.");
  throw CalibrationError(
      word.line, key + " has \"" + text + "\", which is not a finite number. " +
                     (text.find(',') == text.npos ? "Write numbers like -0.25 or 1.5e-3."
                                                  : "Write a decimal point, and no comma, within a number."));
}

void append_words(const Node& value, const std::string& key, Words& words) {
  if (value.kind == Node::Kind::Base64) {
    throw CalibrationError(value.line,
                           key + " is base64 data. Save it as plain numbers, without OpenCV's BASE64 flag.");
  }
  if (value.is_cut()) {
    throw CalibrationError(value.line, key + " has over " + std::to_string(Node::kMostValues) +
                                           " parts. Give it the values of one camera.");
  }
  if (value.kind == Node::Kind::Map)
    throw CalibrationError(value.line, key + " has keys where values belong. Write a plain value or list.");
  if (value.kind == Node::Kind::Word) words.push_back(&value);
  for (const Node& child : value.children) append_words(child, key, words);
}

Words words_of(const Node& value, const std::string& key) {
  Words words;
  append_words(value, key, words);
  return words;
}

std::vector<double> numbers_of(const Node& value, const std::string& key) {
  std::vector<double> numbers;
  for (const Node* word : words_of(value, key)) numbers.push_back(number_of(*word, key));
  return numbers;
}

/// Whether at most one level of the nested list has several items.
bool is_vector(const Node& list) {
  if (list.children.size() == 1) return is_vector(list.children[0]);
  return std::ranges::all_of(list.children, [](const Node& item) { return words_of(item, "").size() == 1; });
}

/// In 0,5 the comma may be a decimal one. So it may in 0,0, but that is harmless if only zeros follow, and
/// unlikely if every comma is bare, as in compact JSON.
int doubtful_comma_line(const Words& words, const std::vector<double>& numbers) {
  const auto is_not_zero = [](double number) { return number != 0; };
  const auto follows_bare_comma = [](const Node* word) { return word->follows_bare_comma; };
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& digits = words[i]->text;
    const bool could_be_one_number = consists_of(words[i - 1]->text, "+-0123456789") &&
                                     words[i]->follows_bare_comma && g_ascii_isdigit(digits[0]) &&
                                     digits.find('.') == digits.npos;
    if (!could_be_one_number) continue;
    const bool is_compact = std::all_of(words.begin() + 1, words.end(), follows_bare_comma);
    if (is_compact ? numbers[i] != 0 : std::any_of(numbers.begin() + i, numbers.end(), is_not_zero))
      return words[i]->line;
  }
  return 0;
}

/// The lengths of its sides, as far as the map states them.
std::vector<double> stated_shape(const Node& map) {
  if (const Node* sizes = map.find("sizes")) return numbers_of(*sizes, map.key);
  const Node* rows = map.find("rows");
  const Node* columns = map.find("cols");
  if (!rows || !columns) return {};
  std::vector<double> shape = numbers_of(*rows, map.key);
  for (const double length : numbers_of(*columns, map.key)) shape.push_back(length);
  return shape;
}

Matrix matrix_of_list(const Node& list, const std::string& key) {
  Matrix matrix{.numbers = numbers_of(list, key), .is_vector = is_vector(list)};
  matrix.doubtful_comma_line = doubtful_comma_line(words_of(list, key), matrix.numbers);
  return matrix;
}

/// OpenCV's `dt` is a letter for the type, after the number of channels if there are several.
double channels_of(const Node& map) {
  const Node* type = map.find("dt");
  return type ? std::max(g_ascii_strtoull(word_of(*type).c_str(), nullptr, 10), guint64{1}) : 1;
}

}  // namespace

Matrix matrix_of(const Node& value) {
  if (value.kind != Node::Kind::Map || value.is_cut()) return matrix_of_list(value, value.key);
  const Node* data = value.find("data");
  if (!data) throw CalibrationError(value.line, value.key + " has no data. List its numbers under that key.");
  Matrix matrix = matrix_of_list(*data, value.key);
  std::vector<double> shape = stated_shape(value);
  if (shape.empty()) return matrix;

  shape.push_back(channels_of(value));
  double count = 1;
  for (const double length : shape) count *= length;
  if (count != static_cast<double>(matrix.numbers.size())) {
    throw CalibrationError(data->line, value.key + " has " + std::to_string(matrix.numbers.size()) +
                                           " numbers, which does not fit its rows and cols. Look for a "
                                           "missing number or a decimal comma.");
  }
  matrix.is_vector = std::ranges::count_if(shape, [](double length) { return length > 1; }) <= 1;
  matrix.doubtful_comma_line = 0;
  return matrix;
}

std::string word_of(const Node& value) {
  const Words words = words_of(value, value.key);
  if (words.size() > 1) throw CalibrationError(value.line, value.key + " has several values. Give it one.");
  return words.empty() ? "" : words[0]->text;
}

std::vector<int> pixel_counts_of(const Node& value, std::size_t count) {
  const std::vector<double> numbers = matrix_of(value).numbers;
  const auto is_count = [](double n) {
    return n >= 0 && n <= std::numeric_limits<int>::max() && n == std::floor(n);
  };
  if (numbers.size() != count || !std::ranges::all_of(numbers, is_count)) {
    throw CalibrationError(value.line, value.key + " is not a size in pixels. Write it like " +
                                           (count == 1 ? "1920." : "[1920, 1080]."));
  }
  return {numbers.begin(), numbers.end()};
}

}  // namespace gpufilters::calibration
