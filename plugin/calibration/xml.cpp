#include <glib.h>

#include <exception>

#include "calibration/formats.hpp"

namespace gpufilters::calibration {
namespace {

struct Reading {
  TreeBuilder& tree;
  std::exception_ptr failure{};
};

/// Runs a callback's work. No exception may pass through GLib, so it is kept and GLib told to stop.
void guarded(gpointer reading, GError** error, const auto& work) try {
  work(static_cast<Reading*>(reading)->tree);
} catch (...) {
  static_cast<Reading*>(reading)->failure = std::current_exception();
  g_set_error_literal(error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT, "stopped");
}

void start_element(GMarkupParseContext* context, const char* name, const char**, const char** values,
                   gpointer reading, GError** error) {
  int line = 0;
  int column = 0;
  g_markup_parse_context_get_position(context, &line, &column);
  if (column == 1 && line > 1) --line;  // GLib counts a line feed as the first character of the next line.
  guarded(reading, error, [&](TreeBuilder& tree) {
    const bool is_root = !g_markup_parse_context_get_element_stack(context)->next;
    tree.open(is_root || g_str_equal(name, "_") ? "" : name, line);  // OpenCV's items of a list are _.
    if (g_strv_contains(values, "binary")) tree.innermost().obstacle = kBase64;
  });
}

void end_element(GMarkupParseContext*, const char*, gpointer reading, GError** error) {
  guarded(reading, error, [](TreeBuilder& tree) { tree.close(); });
}

void take_text(GMarkupParseContext*, const char* text, gsize size, gpointer reading, GError** error) {
  guarded(reading, error, [&](TreeBuilder& tree) { tree.add_words({text, size}); });
}

}  // namespace

void read_xml(const std::string& text, TreeBuilder& tree) {
  static constexpr GMarkupParser kCallbacks{start_element, end_element, take_text, nullptr, nullptr};
  Reading reading{tree};
  g_autoptr(GMarkupParseContext) context =
      g_markup_parse_context_new(&kCallbacks, G_MARKUP_TREAT_CDATA_AS_TEXT, &reading, nullptr);
  g_autoptr(GError) error = nullptr;
  if (g_markup_parse_context_parse(context, text.data(), text.size(), &error) &&
      g_markup_parse_context_end_parse(context, &error))
    return;
  if (reading.failure) std::rethrow_exception(reading.failure);
  throw CalibrationError("This is not valid XML. " + shortened(error->message) +
                         ". Mend it, or save it again.");
}

}  // namespace gpufilters::calibration
