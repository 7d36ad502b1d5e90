// What a file of any format holds, as one tree of keys. Everything here throws CalibrationError.
#pragma once

#include "calibration/calibration.hpp"

namespace gpufilters::calibration {

struct Node {
  /// Far more than any matrix of a calibration has. One more is kept, to show that there were others.
  static constexpr std::size_t kMostWords = 128;

  /// The child with that key, or null.
  [[nodiscard]] const Node* child(std::string_view name) const;
  /// A message that starts with its line and key.
  [[nodiscard]] CalibrationError fault(const std::string& cause) const { return {line, key + " " + cause}; }

  std::string key{};  ///< Empty for an item of a list.
  int line = 0;
  std::vector<std::string> words{};  ///< Its value, or the values in its lists and in theirs.
  std::size_t rows = 0;              ///< How many inner lists those came from.
  std::vector<Node> children{};
  const char* obstacle = nullptr;  ///< Why something in it cannot be read, and the remedy.
  std::size_t weight = 1;          ///< About how many nodes and words a copy of it takes.
};

/// Keys match without regard to case, underscores, hyphens or spaces.
std::string folded(std::string_view key);
/// Valid UTF-8. A text that is too long to be a name or a number is cut, and then ends in dots.
std::string shortened(std::string_view text);
/// `other`, which must hold the same as `first` unless that is null.
const Node* one_of(const Node* first, const Node& other);

/// Finite, row by row, from a number, a plain or nested list, or a map with `data`.
std::vector<double> numbers_of(const Node& value);
/// The same, for distortion terms in a single row or column.
std::vector<double> terms_of(const Node& value);

/// Grows a tree from a parser's events, in bounded memory.
class TreeBuilder {
 public:
  /// A node at the top that has no key is a document, and all documents are one.
  void open(std::string_view key, int line, bool is_scalar = false);
  Node& innermost() { return open_.back(); }
  void add(std::string_view word);
  void add_words(std::string_view spaced_text);
  void close();
  /// Counts nodes, and copies of them, towards a limit.
  void count(std::size_t weight);

 private:
  std::vector<Node> open_{1};
  std::size_t weight_ = 0;
};

}  // namespace gpufilters::calibration
