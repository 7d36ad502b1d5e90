#include <glib.h>
#include <yaml.h>

#include <algorithm>
#include <new>
#include <optional>

#include "calibration/calibration.hpp"
#include "calibration/dialect.hpp"
#include "calibration/formats.hpp"

namespace gpufilters::calibration {
namespace {

/// Each costs a copy of its value.
constexpr int kMostAnchorsAndAliases = 1000;

std::string_view view_of(const yaml_char_t* text) { return text ? reinterpret_cast<const char*>(text) : ""; }

int line_of(const yaml_mark_t& mark) { return static_cast<int>(mark.line) + 1; }

/// Tells a reader where `rest` starts.
std::string place_of(std::string_view rest) {
  if (rest.empty()) return "at its end";
  if (rest.starts_with('\t')) return "at a tab";
  if (rest.starts_with('\n')) return "at the line's end";
  return "at \"" + Node::word(rest.substr(0, rest.find('\n')), 0).text + '"';
}

void check_top_level_key(const Node& key) {
  // To pass over it might be to pass over the lens's model.
  if (key.text == "<<")
    throw CalibrationError(key.line, "The merge key << is not read. Write out the keys that it merges.");
  // To libyaml, {"width": 1,280} is a width of 1 and a key 280.
  if (key.follows_bare_comma && g_ascii_isdigit(key.text[0])) {
    throw CalibrationError(key.line, "A number has a comma before " + key.text +
                                         ". Write a decimal point, and nothing between thousands.");
  }
}

/// Events one at a time, so that a limit stops libyaml before it has scanned much further.
class EventStream {
 public:
  explicit EventStream(std::string text) : text_(std::move(text)) {
    if (!yaml_parser_initialize(&parser_)) throw std::bad_alloc();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(text_.data()), text_.size());
  }
  EventStream(const EventStream&) = delete;
  EventStream& operator=(const EventStream&) = delete;
  ~EventStream() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  /// Valid until the next call; null at the end.
  const yaml_event_t* next() {
    yaml_event_delete(&event_);
    if (!yaml_parser_parse(&parser_, &event_)) throw syntax_error();
    return event_.type == YAML_STREAM_END_EVENT ? nullptr : &event_;
  }

 private:
  /// In bytes. libyaml's marks count characters.
  std::size_t problem_offset() const {
    if (parser_.error == YAML_READER_ERROR) return std::min(parser_.problem_offset, text_.size());
    const glong characters = std::min<glong>(parser_.problem_mark.index, g_utf8_strlen(text_.c_str(), -1));
    return g_utf8_offset_to_pointer(text_.c_str(), characters) - text_.c_str();
  }

  CalibrationError syntax_error() const {
    const std::string_view before = std::string_view(text_).substr(0, problem_offset());
    std::string message = "This is not valid YAML or JSON " +
                          place_of(std::string_view(text_).substr(before.size())) + ": " +
                          (parser_.problem ? parser_.problem : "out of memory");
    if (parser_.context) {
      message +=
          std::string(" ") + parser_.context + " from line " + std::to_string(line_of(parser_.context_mark));
    }
    return {static_cast<int>(std::ranges::count(before, '\n')) + 1,
            message + ". Check the brackets, commas and quotes, and indent with spaces."};
  }

  std::string text_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

/// Pairs keys with values, and resolves aliases.
class Composer {
 public:
  explicit Composer(Document& document) : document_(document) {}

  void take(const yaml_event_t& event) {
    const int line = line_of(event.start_mark);
    switch (event.type) {
      case YAML_SCALAR_EVENT: return take_scalar(event);
      case YAML_ALIAS_EVENT: return take_alias(std::string(view_of(event.data.alias.anchor)), line);
      case YAML_SEQUENCE_START_EVENT: return open(Node::Kind::List, event.data.sequence_start.anchor, line);
      case YAML_MAPPING_START_EVENT: return open(Node::Kind::Map, event.data.mapping_start.anchor, line);
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT: return close();
      default: return;
    }
  }

 private:
  struct Level {
    std::string anchor;
    bool holds_alias = false;
    std::optional<Node> key{};  ///< It waits for its value.
  };
  struct Anchored {
    Node value;
    bool holds_alias = false;
  };

  void take_scalar(const yaml_event_t& event) {
    const auto& scalar = event.data.scalar;
    // This marks an escaped null, at which a number or a message would end.
    g_autofree char* text = g_utf8_make_valid(reinterpret_cast<const char*>(scalar.value), scalar.length);
    Node word = Node::word(text, line_of(event.start_mark));
    if (view_of(scalar.tag) == "tag:yaml.org,2002:binary" || word.text.starts_with("$base64$"))
      word.kind = Node::Kind::Base64;
    word.follows_bare_comma =
        scalar.style == YAML_PLAIN_SCALAR_STYLE && event.start_mark.index == end_of_last_scalar_ + 1;
    end_of_last_scalar_ = event.end_mark.index;
    remember(view_of(scalar.anchor), word, false);
    place(std::move(word));
  }

  void take_alias(const std::string& anchor, int line) {
    count_anchor_or_alias(line);
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      throw CalibrationError(line, "An alias has no finished anchor before it. Write out its value.");
    if (found->second.holds_alias)
      throw CalibrationError(line, "An alias stands for further aliases. Write out its value.");
    for (Level& level : levels_) level.holds_alias = true;
    place(found->second.value);
  }

  void open(Node::Kind kind, const yaml_char_t* anchor, int line) {
    document_.open({.kind = kind, .line = line});
    levels_.push_back({.anchor = std::string(view_of(anchor))});
  }

  void close() {
    Node container = document_.close();
    remember(levels_.back().anchor, container, levels_.back().holds_alias);
    levels_.pop_back();
    place(std::move(container));
  }

  void remember(std::string_view anchor, const Node& value, bool holds_alias) {
    if (anchor.empty()) return;
    count_anchor_or_alias(value.line);
    anchors_[std::string(anchor)] = {value, holds_alias};
  }

  void count_anchor_or_alias(int line) {
    if (++anchors_and_aliases_ > kMostAnchorsAndAliases) {
      throw CalibrationError(line, "There are over " + std::to_string(kMostAnchorsAndAliases) +
                                       " anchors and aliases. Write out their values.");
    }
  }

  void place(Node value) {
    if (levels_.empty()) return;
    if (document_.innermost()->kind == Node::Kind::List) return document_.add(std::move(value));
    std::optional<Node>& key = levels_.back().key;
    if (!key) {
      if (levels_.size() == 1) check_top_level_key(value);
      key = std::move(value);
      return;
    }
    value.key = std::move(key->text);
    value.line = key->line;
    key.reset();
    document_.add(std::move(value));
  }

  Document& document_;
  std::vector<Level> levels_;
  std::map<std::string, Anchored> anchors_;
  int anchors_and_aliases_ = 0;
  std::size_t end_of_last_scalar_ = 0;
};

}  // namespace

void read_yaml(std::string_view text, Document& document) {
  EventStream events(as_standard_yaml(text));
  Composer composer(document);
  while (const yaml_event_t* event = events.next()) composer.take(*event);
}

}  // namespace gpufilters::calibration
