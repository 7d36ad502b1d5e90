#include <glib.h>
#include <yaml.h>

#include <map>
#include <utility>

#include "calibration/formats.hpp"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

namespace gpufilters::calibration {
namespace {

std::string text_in(const yaml_char_t* text) { return text ? reinterpret_cast<const char*>(text) : ""; }

/// Pairs keys with values, and resolves aliases.
class Composer {
 public:
  explicit Composer(TreeBuilder& tree) : tree_(tree) {}

  void take(const yaml_event_t& event) {
    line_ = static_cast<int>(event.start_mark.line) + 1;
    switch (event.type) {
      case YAML_SCALAR_EVENT: return take_scalar(event);
      case YAML_ALIAS_EVENT: return take_alias(text_in(event.data.alias.anchor));
      case YAML_SEQUENCE_START_EVENT: return open(event.type, event.data.sequence_start.anchor);
      case YAML_MAPPING_START_EVENT: return open(event.type, event.data.mapping_start.anchor);
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT: return close();
      default: return;
    }
  }

 private:
  struct Level {
    std::string anchor{};
    bool is_map = false;
    std::optional<Node> key{};  ///< It waits for its value.
  };

  void take_scalar(const yaml_event_t& event) {
    const auto& scalar = event.data.scalar;
    const std::string_view word(reinterpret_cast<const char*>(scalar.value), scalar.length);
    if (Level& level = levels_.back(); level.is_map && !level.key) {
      level.key = {.key = std::string(word), .line = line_};
      return;
    }
    open(event.type, scalar.anchor);
    tree_.add(word);
    if (text_in(scalar.tag).ends_with(":binary") || word.starts_with("$base64$"))
      tree_.innermost().obstacle = kBase64;
    const bool is_item = !levels_[levels_.size() - 2].is_map;
    close();
    if (is_item) --tree_.innermost().rows;  // It was no inner list.
  }

  void take_alias(const std::string& anchor) {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      throw CalibrationError(line_, "An alias has no finished anchor. Write out its value.");
    open(YAML_SCALAR_EVENT, nullptr);
    Node value = copy_of(found->second);
    value.key = tree_.innermost().key;
    tree_.innermost() = std::move(value);
    close();
  }

  void open(yaml_event_type_t type, const yaml_char_t* anchor) {
    Level& level = levels_.back();
    const bool is_key = level.is_map && !level.key;  // A list or a map may be one too.
    const Node key =
        std::exchange(level.key, is_key ? std::optional(Node{"?"}) : std::nullopt).value_or(Node{"", line_});
    tree_.open(key.key, key.line, type == YAML_SCALAR_EVENT);
    levels_.push_back({text_in(anchor), type == YAML_MAPPING_START_EVENT});
  }

  void close() {
    if (!levels_.back().anchor.empty()) anchors_[levels_.back().anchor] = copy_of(tree_.innermost());
    levels_.pop_back();
    tree_.close();
  }

  Node copy_of(const Node& node) {
    tree_.count(node.weight + node.words.size());
    return node;
  }

  TreeBuilder& tree_;
  std::vector<Level> levels_{1};
  std::map<std::string, Node> anchors_;
  int line_ = 0;
};

}  // namespace

// Events come one at a time, so that a limit stops libyaml before it has scanned much further.
void read_yaml(const std::string& text, TreeBuilder& tree) {
  g_auto(yaml_parser_t) parser{};
  if (!yaml_parser_initialize(&parser)) throw std::bad_alloc();
  yaml_parser_set_input_string(&parser, reinterpret_cast<const yaml_char_t*>(text.data()), text.size());
  for (Composer composer(tree);;) {
    g_auto(yaml_event_t) event{};
    if (!yaml_parser_parse(&parser, &event)) break;
    if (event.type == YAML_STREAM_END_EVENT) return;
    composer.take(event);
  }
  throw CalibrationError(
      parser.error == YAML_READER_ERROR ? 0 : static_cast<int>(parser.problem_mark.line) + 1,
      std::string("This is not valid YAML or JSON: ") + (parser.problem ? parser.problem : "no memory") +
          ". Check the brackets, commas and quotes up to there, and indent with spaces.");
}

}  // namespace gpufilters::calibration
