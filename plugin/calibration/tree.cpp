#include "calibration/tree.hpp"

#include <glib.h>

#include <algorithm>

namespace gpufilters::calibration {
namespace {

bool is_same_value(const Node& a, const Node& b) {
  return folded(a.key) == folded(b.key) && a.words == b.words &&
         std::ranges::equal(a.children, b.children, is_same_value);
}

}  // namespace

std::string folded(std::string_view key) {
  if (key.ends_with(".data")) key.remove_suffix(5);  // ROS 2's parameters may spell a path out.
  std::string result;
  for (const char letter : key)
    if (letter != '_' && letter != '-' && letter != ' ') result += g_ascii_tolower(letter);
  return result;
}

std::string shortened(std::string_view text) {
  constexpr std::size_t kLongest = 160;
  g_autofree char* valid =
      g_utf8_make_valid(text.empty() ? "" : text.data(), std::min(text.size(), kLongest));
  return std::string(valid) + (text.size() > kLongest ? "..." : "");
}

const Node* one_of(const Node* first, const Node& other) {
  if (!first || is_same_value(*first, other)) return &other;
  throw other.fault("differs from " + first->key + " in line " + std::to_string(first->line) +
                    ". Remove one.");
}

const Node* Node::child(std::string_view name) const {
  const Node* found = nullptr;
  for (const Node& each : children)
    if (folded(each.key) == folded(name)) found = one_of(found, each);
  return found;
}

void TreeBuilder::open(std::string_view key, int line, bool is_scalar) {
  if (open_.size() > 64 && !is_scalar) throw CalibrationError(line, "Values nest over 64 deep.");
  open_.push_back({.key = shortened(key), .line = line});
}

void TreeBuilder::add(std::string_view word) {
  if (innermost().words.size() <= Node::kMostWords) innermost().words.push_back(shortened(word));
}

void TreeBuilder::add_words(std::string_view spaced_text) {
  for (std::size_t start = 0, end = 0; start < spaced_text.size(); start = end + 1) {
    end = std::min(spaced_text.find_first_of(" \t\n\"", start), spaced_text.size());
    if (end > start) add(spaced_text.substr(start, end - start));
  }
}

void TreeBuilder::close() {
  Node node = std::move(open_.back());
  open_.pop_back();
  Node& parent = innermost();
  if (node.obstacle) parent.obstacle = node.obstacle;
  if (node.key.empty() && node.children.empty()) {
    for (const std::string& word : node.words) add(word);
    parent.rows += std::max<std::size_t>(node.rows, 1);
  } else if (node.key.empty() && open_.size() == 1) {
    std::ranges::move(node.children, std::back_inserter(parent.children));
  } else {
    count(1);
    parent.weight += node.weight + node.words.size();
    parent.children.push_back(std::move(node));
  }
}

void TreeBuilder::count(std::size_t weight) {
  if ((weight_ += weight) > 1'000'000) throw CalibrationError("There are over a million keys and aliases.");
}

}  // namespace gpufilters::calibration
