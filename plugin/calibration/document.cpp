#include "calibration/document.hpp"

#include <glib.h>

#include <algorithm>

#include "calibration/calibration.hpp"

namespace gpufilters::calibration {
namespace {

constexpr std::size_t kDeepestNesting = 64;
constexpr std::size_t kLongestWord = 100;

/// Keys match without regard to case or underscores.
std::string folded(std::string_view key) {
  std::string result;
  for (const char letter : key)
    if (letter != '_') result += g_ascii_tolower(letter);
  return result;
}

bool is_same_value(const Node& a, const Node& b) {
  return a.kind == b.kind && a.text == b.text && folded(a.key) == folded(b.key) &&
         std::ranges::equal(a.children, b.children, is_same_value);
}

}  // namespace

Node Node::word(std::string_view text, int line) {
  if (text.size() <= kLongestWord) return {.line = line, .text = std::string(text)};
  const char* end = g_utf8_find_prev_char(text.data(), text.data() + kLongestWord);
  return {.line = line, .text = std::string(text.data(), end) + "..."};
}

const Node* Node::find(std::string_view name) const {
  const Node* found = nullptr;
  for (const Node& child : children) {
    if (folded(child.key) != name) continue;
    if (found && !is_same_value(*found, child))
      throw CalibrationError(child.line, key + " has " + child.key + " twice. Remove one.");
    found = &child;
  }
  return found;
}

Document::Document(std::span<const std::string_view> wanted_keys) {
  for (const std::string_view key : wanted_keys) values_.try_emplace(folded(key));
}

void Document::open(Node container) {
  if (open_.size() == kDeepestNesting) {
    throw CalibrationError(container.line, "Values nest over " + std::to_string(kDeepestNesting) +
                                               " deep. Check that this is the calibration file.");
  }
  open_.push_back(std::move(container));
}

Node Document::close() {
  Node container = std::move(open_.back());
  open_.pop_back();
  return container;
}

void Document::add(Node value) {
  if (open_.size() > 1) {
    Node& parent = open_.back();
    if (!parent.is_cut()) parent.weight += value.weight;
    if (!parent.is_cut()) parent.children.push_back(std::move(value));
  } else if (const auto wanted = values_.find(folded(value.key)); !open_.empty() && wanted != values_.end()) {
    std::vector<Node>& values = wanted->second;
    if (values.empty() || (values.size() == 1 && !is_same_value(values[0], value)))
      values.push_back(std::move(value));
  }
}

const Node* Document::find(std::string_view key) const {
  const std::vector<Node>& values = values_.at(folded(key));
  if (values.size() > 1) {
    throw CalibrationError(values[1].line, values[1].key + " differs from " + values[0].key + " in line " +
                                               std::to_string(values[0].line) + ". Remove one of them.");
  }
  return values.empty() ? nullptr : &values[0];
}

}  // namespace gpufilters::calibration
