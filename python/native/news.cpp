#include "news.hpp"

#include <cstring>
#include <stdexcept>
#include <utility>

#include "memory/gst_ref.hpp"

namespace gpufilters::python {
namespace {

/// Set while this thread is in `warning_during`.
thread_local std::string* caught_warning = nullptr;

std::string text_of(GstMessage* message, const GError* error, const char* debug) {
  if (g_error_matches(error, GST_PARSE_ERROR, GST_PARSE_ERROR_DELAYED_LINK))
    return std::string(GST_MESSAGE_SRC_NAME(message)) + ": It holds no video that can be decoded.";
  std::string text = std::string(GST_MESSAGE_SRC_NAME(message)) + ": " + error->message;
  // After the place in the source, stock elements name the file or the cause.
  const char* detail = debug != nullptr ? std::strchr(debug, '\n') : nullptr;
  if (detail != nullptr && std::strstr(error->message, detail + 1) == nullptr)
    text += " (" + std::string(detail + 1) + ")";
  return without_passwords(text.c_str());
}

}  // namespace

std::string without_passwords(const char* text) {
  g_autoptr(GRegex) user = g_regex_new("(?<=[a-z]://)(?!/)\\S*@", {}, {}, nullptr);
  const Ref<char> valid(g_utf8_make_valid(text, -1));
  return Ref<char>(g_regex_replace_literal(user, valid.get(), -1, 0, "", {}, nullptr)).get();
}

std::shared_ptr<News> News::of(GstElement* pipeline) {
  const auto on_message = [](GstBus*, GstMessage* message, gpointer news) {
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_NEED_CONTEXT) return GST_BUS_PASS;
    (*static_cast<std::shared_ptr<News>*>(news))->hear(Ref<GstMessage>(message).get());
    return GST_BUS_DROP;
  };
  auto news = std::make_shared<News>();
  gst_bus_set_sync_handler(GST_ELEMENT_BUS(pipeline), on_message, new std::shared_ptr(news),
                           [](gpointer kept) { delete static_cast<std::shared_ptr<News>*>(kept); });
  return news;
}

void News::hear(GstMessage* message) {
  constexpr std::size_t kMostWarnings = 16;
  const GstMessageType type = GST_MESSAGE_TYPE(message);
  g_autoptr(GError) error = nullptr;
  g_autofree gchar* debug = nullptr;
  if (type == GST_MESSAGE_ERROR) gst_message_parse_error(message, &error, &debug);
  if (type == GST_MESSAGE_WARNING) gst_message_parse_warning(message, &error, &debug);
  const std::scoped_lock lock(mutex_);
  has_ended_ |= type == GST_MESSAGE_EOS;
  // A branch that could not be linked would never end.
  if (type == GST_MESSAGE_ERROR || g_error_matches(error, GST_PARSE_ERROR, GST_PARSE_ERROR_DELAYED_LINK)) {
    if (error_.empty()) error_ = text_of(message, error, debug);
  } else if (error != nullptr && caught_warning != nullptr) {
    if (caught_warning->empty()) *caught_warning = text_of(message, error, debug);
  } else if (error != nullptr && warnings_.size() < kMostWarnings) {
    warnings_.push_back(text_of(message, error, debug));
  }
  if (has_ended_ || !error_.empty()) heard_.notify_all();
}

void News::forget() {
  const std::scoped_lock lock(mutex_);
  error_.clear();
  has_ended_ = false;
}

void News::throw_error() const {
  const std::scoped_lock lock(mutex_);
  if (!error_.empty()) throw std::runtime_error(error_);
}

std::vector<std::string> News::take_warnings() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(warnings_, {});
}

std::string News::warning_during(const std::function<void()>& action) {
  std::string warning;
  caught_warning = &warning;
  action();
  caught_warning = nullptr;
  return warning;
}

bool News::await_end(std::chrono::nanoseconds patience) {
  std::unique_lock lock(mutex_);
  const bool is_over = heard_.wait_for(lock, patience, [this] { return has_ended_ || !error_.empty(); });
  if (!error_.empty()) throw std::runtime_error(error_);
  return is_over;
}

}  // namespace gpufilters::python
