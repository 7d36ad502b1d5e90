#include "calibration/formats.hpp"

#include <glib.h>

#include <sstream>

namespace gpufilters::calibration {
namespace {

/// As bytes, since some releases of GLib would check all of the UTF-8 again for each match.
const auto kByLines = GRegexCompileFlags(G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_LF);

bool has(const std::string& text, const char* pattern) {
  return g_regex_match_simple(pattern, text.c_str(), kByLines, {});
}

std::string replaced(const std::string& text, const char* pattern, const char* replacement) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, kByLines, {}, nullptr);
  g_autofree char* result = g_regex_replace(regex, text.c_str(), -1, 0, replacement, {}, nullptr);
  return result ? result : text;
}

std::string text_of(std::string_view bytes) {
  const bool is_utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  g_autofree char* text = is_utf16 ? g_convert(bytes.data(), bytes.size(), "UTF-8", "UTF-16", {}, {}, {})
                                   : g_utf8_make_valid(bytes.data(), bytes.size());
  if (!text || (!is_utf16 && bytes.find('\0') != bytes.npos))
    throw CalibrationError("The file is not text. Unpack it, or save it as YAML, JSON, XML or .npz.");
  return replaced(replaced(replaced(text, "\\A\ufeff", ""), "\r\n?", "\n"), "\u00a0", " ");
}

/// Respells what OpenCV writes or reads, and libyaml refuses.
[[maybe_unused]] std::string as_standard_yaml(std::string text) {
  // The escape \' and JSON's surrogate pairs. No value that is read has them, so they need only be harmless.
  text = replaced(text, R"(\\\\(*SKIP)(*F)|\\(?='|u[dD]))", "");
  if (has(text, R"(\A\s*+(\{\s*+["/]|//|/\*+\s))"))  // JSON's comments, outside its strings.
    return replaced(text, R"("(?:[^"\\\n]++|\\.)*+"?(*SKIP)(*F)|//.*|/\*(?s:.*?)(?:\*/|\z))", "");
  // A colon with no space after it, outside plain values; and every directive, since many take quadratic
  // time.
  text = replaced(
      text, R"(^[ -]*+[\w.]++: ++[^[{!&].*(*SKIP)(*F)|(?:^|[{,])[ -]*+[A-Za-z_][\w.]*+\K:(?=[^\s/]))", ": ");
  return replaced(text, "(?:^|\u0085|\u2028|\u2029)\\K%", "#");
}

/// ROS's: each [section] has keys on lines of their own, and below each key its numbers.
void read_ini(const std::string& text, TreeBuilder& tree) {
  std::istringstream lines(replaced(text, R"(^[ \t]+|[ \t]*+#.*)", ""));
  tree.open("", 0);
  tree.open("", 0);
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    if (line.starts_with('[')) {
      tree.close();
      tree.close();
      tree.open(line.substr(1, line.find(']') - 1), number);
      tree.open("", number);
    } else if (g_ascii_isalpha(line[0])) {
      tree.close();
      tree.open(g_strchomp(line.data()), number);
    } else {
      tree.add_words(line);
    }
  }
  tree.close();
  tree.close();
}

}  // namespace

Node tree_of(std::string_view bytes) {
  if (bytes.size() > kLargestFile) throw CalibrationError(kTooLarge);
  if (bytes.empty())
    throw CalibrationError("The file is empty. It needs a camera_matrix and its distortion.");
  if (bytes.starts_with('\x80')) throw CalibrationError(std::string("The file ") + kPickle);
  TreeBuilder tree;
  if (bytes.starts_with("PK\3\4")) {
    if constexpr (HAS_NPZ)
      read_npz(bytes, tree);
    else
      throw CalibrationError(
          "The plugin was built without libarchive. Install libarchive-dev and build it again.");
  } else if (const std::string text = text_of(bytes); has(text, R"(\A\s*+<[^<])")) {
    read_xml(text, tree);
  } else if (has(text, R"(^[ \t]*+\[image\])")) {
    read_ini(text, tree);
  } else if constexpr (HAS_YAML) {
    read_yaml(as_standard_yaml(text), tree);
  } else {
    throw CalibrationError(
        "The plugin was built without libyaml. Install libyaml-dev and build it again, or use XML.");
  }
  return std::move(tree.innermost());
}

}  // namespace gpufilters::calibration
