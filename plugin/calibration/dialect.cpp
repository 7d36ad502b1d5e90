#include "calibration/dialect.hpp"

#include <glib.h>

#include <algorithm>

namespace gpufilters::calibration {
namespace {

/// The string in double quotes that `text` starts with. No writer continues one on the next line.
std::string_view leading_string(std::string_view text) {
  bool is_escaped = false;
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '\n') return text.substr(0, i);
    if (text[i] == '"' && !is_escaped) return text.substr(0, i + 1);
    is_escaped = text[i] == '\\' && !is_escaped;
  }
  return text;
}

/// The comment that `text` starts with, if any.
std::string_view leading_json_comment(std::string_view text) {
  if (text.starts_with("//")) return text.substr(0, text.find('\n'));
  if (!text.starts_with("/*")) return {};
  const std::size_t end = text.find("*/", 2);
  return end == text.npos ? text : text.substr(0, end + 2);
}

/// libyaml refuses OpenCV's \' and raw control characters, and JSON's surrogate pairs. No string that is
/// read has any of them, so they need only become harmless.
void append_string(std::string_view string, std::string& yaml) {
  bool is_escaped = false;
  for (std::size_t i = 0; i < string.size(); ++i) {
    const std::string_view rest = string.substr(i);
    if (is_escaped && (rest.starts_with('\'') || rest.starts_with("ud") || rest.starts_with("uD")))
      yaml.pop_back();
    yaml += g_ascii_iscntrl(string[i]) ? ' ' : string[i];
    is_escaped = string[i] == '\\' && !is_escaped;
  }
}

/// By libyaml's count, which has three more line ends in Unicode.
bool is_at_line_start(std::string_view before) {
  return before.empty() || before.ends_with('\n') || before.ends_with("\u0085") ||
         before.ends_with("\u2028") || before.ends_with("\u2029");
}

/// libyaml refuses OpenCV's %YAML:1.0, and takes quadratic time over many %TAG lines.
void comment_out_directives(std::string& yaml) {
  for (std::size_t i = yaml.find('%'); i != yaml.npos; i = yaml.find('%', i + 1))
    if (is_at_line_start(std::string_view(yaml).substr(0, i))) yaml[i] = '#';
}

}  // namespace

std::string as_standard_yaml(std::string_view text) {
  const std::string_view start = text.substr(std::min(text.find_first_not_of(" \t\n"), text.size()));
  const bool is_json = start.starts_with('{') || !leading_json_comment(start).empty();
  const bool is_opencv_yaml = start.starts_with("%YAML");

  std::string yaml;
  yaml.reserve(text.size());
  while (!text.empty()) {
    std::size_t length = 1;
    const bool follows_colon = yaml.ends_with(':');
    // YAML may start with a brace too, and have a bare address or path inside.
    const bool may_comment = is_json && !follows_colon && (yaml.empty() || !g_ascii_isalpha(yaml.back()));
    // OpenCV writes { points:[ 1, 2 ] }.
    if (is_opencv_yaml && follows_colon && (text[0] == '[' || text[0] == '{' || text[0] == '"')) yaml += ' ';

    if (text[0] == '"') {
      const std::string_view string = leading_string(text);
      append_string(string, yaml);
      length = string.size();
    } else if (const auto comment = may_comment ? leading_json_comment(text) : ""; !comment.empty()) {
      for (const char letter : comment) yaml += letter == '\n' ? '\n' : ' ';
      length = comment.size();
    } else {
      yaml += is_json && text[0] == '\t' ? ' ' : text[0];
    }
    text.remove_prefix(length);
  }
  comment_out_directives(yaml);
  return yaml;
}

}  // namespace gpufilters::calibration
