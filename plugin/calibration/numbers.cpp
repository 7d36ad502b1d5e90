// From a node's words to numbers.
#include <glib.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "calibration/tree.hpp"

namespace gpufilters::calibration {
namespace {

bool consists_of(const std::string& text, std::string_view letters) {
  return !text.empty() && text.find_first_not_of(letters) == text.npos;
}

void append_numbers(const Node& list, const Node& value, std::vector<double>& numbers) {
  for (const std::string& word : list.words) {
    char* end = nullptr;
    numbers.push_back(g_ascii_strtod(word.c_str(), &end));
    if (!consists_of(word, "0123456789+-.eE") || *end != '\0' || !std::isfinite(numbers.back()))
      throw value.fault("has \"" + word +
                        "\". Write finite numbers with a decimal point, like -0.25 or 1.5e-3.");
  }
}

/// The lengths of a matrix's sides, if its map states them.
std::vector<double> stated_shape(const Node& map) {
  std::vector<double> shape;
  if (!map.child("sizes") && !(map.child("rows") && map.child("cols"))) return shape;
  for (const char* key : {"sizes", "rows", "cols"})
    if (const Node* lengths = map.child(key)) append_numbers(*lengths, map, shape);
  // OpenCV's `dt` is a letter for the type, after the number of channels if there are several.
  if (const Node* type = map.child("dt"); type && !type->words.empty())
    shape.push_back(std::max<double>(g_ascii_strtoull(type->words[0].c_str(), nullptr, 10), 1));
  return shape;
}

const Node& list_in(const Node& value) {
  if (value.obstacle) throw value.fault(value.obstacle);
  const Node* list = value.children.empty() ? &value : value.child("data");
  if (!list || !list->children.empty() || list->words.size() > Node::kMostWords)
    throw value.fault(
        "is not a short list of numbers. Give it one camera's, by themselves or under the key data.");
  return *list;
}

}  // namespace

std::vector<double> numbers_of(const Node& value) {
  std::vector<double> numbers;
  append_numbers(list_in(value), value, numbers);
  const std::vector<double> shape = stated_shape(value);
  if (shape.empty() || std::reduce(shape.begin(), shape.end(), 1.0, std::multiplies()) == std::ssize(numbers))
    return numbers;
  throw value.fault("does not fit its rows and cols. Look for a missing number or a decimal comma.");
}

std::vector<double> terms_of(const Node& value) {
  std::vector<double> terms = numbers_of(value);
  const Node& list = list_in(value);
  const std::vector<double> shape = stated_shape(value);
  if (std::ranges::count_if(shape, [](double length) { return length > 1; }) > 1 ||
      (list.rows > 1 && list.rows < terms.size()))
    throw value.fault("has several rows and columns. Give it one camera's terms in one row.");
  // A list parts 0,25 into two whole numbers, and no real term is whole but 0.
  for (std::size_t i = 1; i < terms.size() && shape.empty() && value.line > 0; ++i) {
    if (consists_of(list.words[i - 1], "+-0123456789") &&
        (consists_of(list.words[i], "0123456789") ? terms[i] : terms[i - 1]) != 0 &&
        list.words[i].find('.') == std::string::npos)
      throw value.fault("seems to have a decimal comma. Write each term that is not 0 with a decimal point.");
  }
  return terms;
}

}  // namespace gpufilters::calibration
