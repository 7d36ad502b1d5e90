// What a YAML, JSON or XML file holds, in one shape and in bounded memory.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gpufilters::calibration {

struct Node {
  enum class Kind { Word, List, Map, Base64 };
  /// Far more values than any matrix of a calibration has.
  static constexpr int kMostValues = 128;

  /// A text that is too long to be a name or a number is cut, and then ends in dots.
  static Node word(std::string_view text, int line);

  /// The child with this key, or null.
  const Node* find(std::string_view name) const;
  /// If so, some children are missing.
  bool is_cut() const { return weight > kMostValues; }

  Kind kind = Kind::Word;
  int line = 0;
  std::string key{};
  std::string text{};
  std::vector<Node> children{};
  int weight = 1;                   ///< This node and all below it, counted until it is cut.
  bool follows_bare_comma = false;  ///< Unquoted, with only a comma between it and the word before.
};

/// Takes a parser's events, and keeps the top-level values that have one of the wanted keys.
class Document {
 public:
  explicit Document(std::span<const std::string_view> wanted_keys);

  /// Starts a list or a map, inside the one that is open. Throws if that nests too deep.
  void open(Node container);
  /// Ends the innermost one. The caller adds it.
  Node close();
  /// Puts a finished value into the innermost container.
  void add(Node value);
  /// The container that is open, or null.
  Node* innermost() { return open_.empty() ? nullptr : &open_.back(); }

  /// The value of a wanted key, or null. Throws if the file gives it two different values.
  const Node* find(std::string_view key) const;

 private:
  /// For each wanted key, its first value and the first that differs from that.
  std::map<std::string, std::vector<Node>> values_;
  std::vector<Node> open_;
};

}  // namespace gpufilters::calibration
