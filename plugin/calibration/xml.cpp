#include <glib.h>

#include <algorithm>
#include <exception>

#include "calibration/calibration.hpp"
#include "calibration/formats.hpp"

namespace gpufilters::calibration {
namespace {

constexpr std::string_view kSpaces = " \t\n\r";
/// OpenCV's name for an element of a list.
constexpr std::string_view kListItem = "_";

struct Reading {
  Document& document;
  std::exception_ptr failure{};
};

/// Runs a callback's work. No exception may pass through GLib, so it is kept and GLib told to stop.
void guarded(gpointer reading, GError** error, const auto& work) {
  auto& [document, failure] = *static_cast<Reading*>(reading);
  try {
    work(document);
  } catch (...) {
    failure = std::current_exception();
    g_set_error_literal(error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT, "stopped");
  }
}

int line_of(GMarkupParseContext* context) {
  int line = 0;
  int column = 0;
  g_markup_parse_context_get_position(context, &line, &column);
  // GLib counts a line feed as the first character of the next line.
  return column == 1 && line > 1 ? line - 1 : line;
}

void start_element(GMarkupParseContext* context, const char* name, const char** attributes,
                   const char** values, gpointer reading, GError** error) {
  guarded(reading, error, [&](Document& document) {
    Node element{.kind = Node::Kind::List, .line = line_of(context)};
    if (name != kListItem) element.key = Node::word(name, element.line).text;
    for (int i = 0; attributes[i]; ++i)
      if (g_str_equal(attributes[i], "type_id") && g_str_equal(values[i], "binary"))
        element.kind = Node::Kind::Base64;
    if (Node* parent = document.innermost(); parent && name != kListItem) parent->kind = Node::Kind::Map;
    document.open(std::move(element));
  });
}

void end_element(GMarkupParseContext*, const char*, gpointer reading, GError** error) {
  guarded(reading, error, [](Document& document) { document.add(document.close()); });
}

/// An element's text is a list of words.
void take_text(GMarkupParseContext* context, const char* characters, gsize size, gpointer reading,
               GError** error) {
  guarded(reading, error, [&](Document& document) {
    const std::string_view text(characters, size);
    int line = line_of(context) - static_cast<int>(std::ranges::count(text, '\n'));
    for (std::size_t start = 0, end = 0; start < size; start = end + 1) {
      end = std::min(text.find_first_of(kSpaces, start), size);
      std::string_view word = text.substr(start, end - start);
      if (word.size() >= 2 && word.starts_with('"') && word.ends_with('"'))
        word = word.substr(1, word.size() - 2);
      if (end > start) document.add(Node::word(word, line));
      if (end < size && text[end] == '\n') ++line;
    }
  });
}

}  // namespace

void read_xml(std::string_view text, Document& document) {
  static constexpr GMarkupParser kCallbacks{start_element, end_element, take_text, nullptr, nullptr};
  Reading reading{document};
  g_autoptr(GMarkupParseContext) context =
      g_markup_parse_context_new(&kCallbacks, G_MARKUP_TREAT_CDATA_AS_TEXT, &reading, nullptr);
  g_autoptr(GError) error = nullptr;
  const bool is_valid = g_markup_parse_context_parse(context, text.data(), text.size(), &error) &&
                        g_markup_parse_context_end_parse(context, &error);
  if (reading.failure) std::rethrow_exception(reading.failure);
  if (!is_valid) {
    // GLib's message has the line, and may quote a name of any length.
    g_autofree char* cause = g_strdup_printf("%.300s", error->message);
    g_autofree char* valid_cause = g_utf8_make_valid(cause, -1);
    throw CalibrationError(std::string("This is not valid XML. ") + valid_cause +
                           ". Mend it there, or save the calibration again.");
  }
}

}  // namespace gpufilters::calibration
