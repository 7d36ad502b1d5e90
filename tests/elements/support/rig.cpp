#include "support/rig.hpp"

#include <gst/app/app.h>
#include <gtest/gtest.h>

#include <chrono>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace support {
namespace {

// Only a hang takes this long, even with a cold kernel cache under a sanitizer.
constexpr std::chrono::seconds kPatience(120);
constexpr GstClockTime kPatienceInClockTime = kPatience.count() * GST_SECOND;

constexpr int kKeptMessages =
    GST_MESSAGE_ERROR | GST_MESSAGE_WARNING | GST_MESSAGE_ELEMENT | GST_MESSAGE_EOS | GST_MESSAGE_QOS;

GstElement* parse(const std::string& description, bool as_pipeline) {
  GError* error = nullptr;
  GstElement* bin =
      as_pipeline ? gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error)
                  : gst_parse_bin_from_description_full(description.c_str(), TRUE, nullptr,
                                                        GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (error != nullptr) throw std::runtime_error(description + ": " + own(error)->message);
  return GST_ELEMENT(gst_object_ref_sink(bin));
}

std::vector<std::string> texts_of(const std::vector<Owned<GstMessage>>& messages) {
  std::vector<std::string> texts;
  for (const auto& message : messages) {
    GError* error = nullptr;
    char* detail = nullptr;
    const bool is_error = GST_MESSAGE_TYPE(message.get()) == GST_MESSAGE_ERROR;
    (is_error ? gst_message_parse_error : gst_message_parse_warning)(message.get(), &error, &detail);
    texts.push_back(std::string(GST_MESSAGE_SRC_NAME(message.get())) + ": " + own(error)->message + "\n" +
                    take_text(detail));
  }
  return texts;
}

bool is_wanted(GstMessage* message, int types, const char* name) {
  if ((GST_MESSAGE_TYPE(message) & types) == 0) return false;
  return GST_MESSAGE_TYPE(message) != GST_MESSAGE_ELEMENT || name == nullptr ||
         gst_message_has_name(message, name);
}

// A developer's GPU that lacks its driver is no test's concern.
bool is_about_this_machine(GstMessage* message) {
  if (GST_MESSAGE_TYPE(message) != GST_MESSAGE_WARNING) return false;
  GError* warning = nullptr;
  gst_message_parse_warning(message, &warning, nullptr);
  return g_str_has_prefix(own(warning)->message, "The filters run on the processor");
}

Owned<GstStructure> structure_of(const Owned<GstMessage>& message) {
  return own(gst_structure_copy(gst_message_get_structure(message.get())));
}

Owned<GstEvent> last_of(GstHarness* harness, GstEvent* (*try_pull)(GstHarness*), GstEventType type) {
  Owned<GstEvent> last;
  while (auto event = own(try_pull(harness))) {
    if (GST_EVENT_TYPE(event.get()) == type) last = std::move(event);
  }
  return last;
}

}  // namespace

Rig::Rig(GstElement* bin) : bin_(bin), bus_(gst_bus_new()) {
  const auto keep = [](GstBus*, GstMessage* message, gpointer data) {
    auto& rig = *static_cast<Rig*>(data);
    auto owned = own(message);
    if (is_wanted(message, kKeptMessages, nullptr) && !is_about_this_machine(message)) {
      const std::scoped_lock lock(rig.mutex_);
      rig.messages_.push_back(std::move(owned));
      rig.posted_.notify_all();
    }
    return GST_BUS_DROP;
  };
  gst_bus_set_sync_handler(bus_.get(), keep, this, nullptr);
  gst_element_set_bus(bin, bus_.get());
}

Rig::~Rig() {
  gst_element_set_state(bin(), GST_STATE_NULL);
  gst_element_set_bus(bin(), nullptr);
  const bool was_meant_to_fail = took_error_;
  for (const auto& text : take_errors()) {
    // A source adds its own error, in its own time, when the element after it has failed.
    if (!was_meant_to_fail || text.starts_with("gpu")) ADD_FAILURE() << "Unexpected error from " << text;
  }
  for (const auto& text : take_warnings()) ADD_FAILURE() << "Unexpected warning from " << text;
  // A thread of GStreamer's may hold the bin a moment longer. If that ended its GL display, EGL would be
  // terminated under the next test.
  take(GST_MESSAGE_ANY);
  for (int waits = 0; waits < 1000 && GST_OBJECT_REFCOUNT_VALUE(bin()) > 1; ++waits) g_usleep(1000);
}

std::vector<GstElement*> Rig::our_elements() const {
  std::vector<GstElement*> ours;
  GST_OBJECT_LOCK(bin());
  for (GList* child = g_list_last(GST_BIN_CHILDREN(bin())); child != nullptr; child = child->prev) {
    if (g_str_has_prefix(G_OBJECT_TYPE_NAME(child->data), "GstGpu")) ours.push_back(GST_ELEMENT(child->data));
  }
  GST_OBJECT_UNLOCK(bin());
  return ours;
}

GstElement* Rig::element(const char* name) const {
  if (name == nullptr) return our_elements().at(0);
  const auto found = own(gst_bin_get_by_name(GST_BIN(bin()), name));
  if (!found) throw std::runtime_error(std::string("no element is named ") + name);
  return found.get();
}

void Rig::set(const std::string& settings) const {
  std::istringstream words(settings);
  for (std::string word; words >> word;) {
    const std::string name = word.substr(0, word.find('='));
    if (g_object_class_find_property(G_OBJECT_GET_CLASS(element()), name.c_str()) == nullptr) {
      throw std::runtime_error("no property is named " + name);
    }
    gst_util_set_object_arg(G_OBJECT(element()), name.c_str(), word.substr(name.size() + 1).c_str());
  }
}

std::string Rig::get(const char* property) const {
  GValue value{};
  g_object_get_property(G_OBJECT(element()), property, &value);
  const auto holder = own(gst_structure_new_empty("holder"));
  gst_structure_take_value(holder.get(), "value", &value);
  return field_of(holder.get(), "value");
}

uint64_t Rig::total(const char* field) const {
  uint64_t sum = 0;
  for (GstElement* element : our_elements()) {
    GstStructure* stats = nullptr;
    g_object_get(element, "stats", &stats, nullptr);
    guint64 value = 0;
    if (!gst_structure_get_uint64(own(stats).get(), field, &value)) {
      throw std::runtime_error(std::string("stats has no guint64 named ") + field);
    }
    sum += value;
  }
  return sum;
}

std::vector<Owned<GstMessage>> Rig::take(int types, const char* name, size_t limit) {
  const std::scoped_lock lock(mutex_);
  std::vector<Owned<GstMessage>> taken;
  for (auto& message : messages_) {
    if (taken.size() < limit && is_wanted(message.get(), types, name)) taken.push_back(std::move(message));
  }
  std::erase(messages_, nullptr);
  return taken;
}

std::vector<std::string> Rig::take_errors() {
  const auto errors = take(GST_MESSAGE_ERROR);
  took_error_ = took_error_ || !errors.empty();
  return texts_of(errors);
}

std::vector<std::string> Rig::take_warnings() { return texts_of(take(GST_MESSAGE_WARNING)); }

std::vector<Owned<GstStructure>> Rig::take_messages(const char* name) {
  std::vector<Owned<GstStructure>> structures;
  for (const auto& message : take(GST_MESSAGE_ELEMENT, name)) structures.push_back(structure_of(message));
  return structures;
}

Owned<GstStructure> Rig::next_message(const char* name) {
  await(GST_MESSAGE_ELEMENT | GST_MESSAGE_ERROR, name);
  const auto next = take(GST_MESSAGE_ELEMENT, name, 1);
  if (next.empty()) throw std::runtime_error(std::string("an error came instead of the message ") + name);
  return structure_of(next[0]);
}

bool Rig::holds(int types, const char* name) const {
  return std::any_of(messages_.begin(), messages_.end(),
                     [&](const auto& message) { return is_wanted(message.get(), types, name); });
}

bool Rig::has_posted(int types) {
  const std::scoped_lock lock(mutex_);
  return holds(types, nullptr);
}

void Rig::await(int types, const char* name) {
  std::unique_lock lock(mutex_);
  const auto deadline = std::chrono::system_clock::now() + kPatience;
  if (!posted_.wait_until(lock, deadline, [&] { return holds(types, name); })) {
    throw std::runtime_error("an awaited message never came");
  }
}

Harness::Harness(const std::string& description, const std::string& downstream)
    : Rig(parse(description, /*as_pipeline=*/false)) {
  // GstHarness aborts if an element does not start.
  if (gst_element_set_state(bin(), GST_STATE_PAUSED) == GST_STATE_CHANGE_FAILURE) return;
  harness_ = gst_harness_new_with_element(bin(), "sink", "src");
  set_downstream(downstream);
}

Harness::~Harness() {
  gst_element_set_state(bin(), GST_STATE_NULL);
  drop_pool();
  if (started()) gst_harness_teardown(harness_);
}

GstHarness* Harness::raw() const {
  if (!started()) throw std::runtime_error("the elements did not start");
  return harness_;
}

void Harness::set_input(const std::string& caps) {
  if (caps == std::exchange(input_caps_, caps)) return;
  drop_pool();
  gst_harness_set_src_caps_str(raw(), caps.c_str());
}

void Harness::set_downstream(const std::string& caps) { gst_harness_set_sink_caps_str(raw(), caps.c_str()); }

Owned<GstCaps> Harness::output_caps() const {
  auto caps = own(gst_pad_get_current_caps(raw()->sinkpad));
  if (!caps) throw std::runtime_error("no caps came out");
  return caps;
}

GstFlowReturn Harness::push(Owned<GstBuffer> buffer) { return gst_harness_push(raw(), buffer.release()); }

GstFlowReturn Harness::push(const Picture& picture, const std::string& fields) {
  set_input(caps_of(picture, fields));
  return push(stamped(buffer_of(picture), frames_++));
}

Owned<GstBuffer> Harness::pull() {
  auto buffer = own(gst_harness_pull(raw()));
  if (!buffer) throw std::runtime_error("no frame came out");
  return buffer;
}

Picture Harness::pull_picture() {
  const auto buffer = pull();
  return read_picture(buffer.get(), output_caps().get());
}

void Harness::require_flow(GstFlowReturn flow) {
  if (flow != GST_FLOW_OK)
    throw std::runtime_error(input_caps_ + " gave the flow " + gst_flow_get_name(flow));
}

Owned<GstBuffer> Harness::process(Owned<GstBuffer> buffer) {
  require_flow(push(std::move(buffer)));
  return pull();
}

Picture Harness::process(const Picture& picture, const std::string& fields) {
  require_flow(push(picture, fields));
  return pull_picture();
}

void Harness::send(GstEvent* event) { EXPECT_TRUE(gst_harness_push_event(raw(), event)); }

void Harness::flush() {
  send(gst_event_new_flush_start());
  send(gst_event_new_flush_stop(TRUE));
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  send(gst_event_new_segment(&segment));
}

Owned<GstEvent> Harness::last_event(GstEventType type) {
  return last_of(raw(), gst_harness_try_pull_event, type);
}

Owned<GstEvent> Harness::last_upstream_event(GstEventType type) {
  return last_of(raw(), gst_harness_try_pull_upstream_event, type);
}

Owned<GstQuery> Harness::ask_allocation() {
  auto query = own(gst_query_new_allocation(parse_caps(input_caps_).get(), TRUE));
  if (!gst_pad_peer_query(raw()->srcpad, query.get())) throw std::runtime_error("allocation query failed");
  return query;
}

Owned<GstBuffer> Harness::pooled(const Picture& picture) {
  set_input(caps_of(picture));
  if (!pool_) {
    const auto query = ask_allocation();
    if (gst_query_get_n_allocation_pools(query.get()) == 0) throw std::runtime_error("no pool was offered");
    GstBufferPool* pool = nullptr;
    guint size = 0;
    gst_query_parse_nth_allocation_pool(query.get(), 0, &pool, &size, nullptr, nullptr);
    if (pool == nullptr) throw std::runtime_error("the pool entry holds no pool");
    pool_.reset(pool);
    // As videotestsrc does, this names no allocator.
    GstStructure* config = gst_buffer_pool_get_config(pool);
    gst_buffer_pool_config_set_params(config, parse_caps(input_caps_).get(), size, 0, 0);
    const GstAllocationParams params{};
    gst_buffer_pool_config_set_allocator(config, nullptr, &params);
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
    EXPECT_TRUE(gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE));
  }
  GstBuffer* buffer = nullptr;
  require_flow(gst_buffer_pool_acquire_buffer(pool_.get(), &buffer, nullptr));
  write_picture(buffer, picture);
  return stamped(own(buffer), frames_++);
}

void Harness::drop_pool() {
  if (pool_) gst_buffer_pool_set_active(pool_.get(), FALSE);
  pool_.reset();
}

void Harness::drain() { gst_pad_peer_query(raw()->srcpad, own(gst_query_new_drain()).get()); }

Pipeline::Pipeline(const std::string& description) : Rig(parse(description, /*as_pipeline=*/true)) {}

bool Pipeline::set_state(GstState state) {
  const GstStateChangeReturn result = gst_element_set_state(bin(), state);
  if (result != GST_STATE_CHANGE_ASYNC || own(gst_bin_get_by_name(GST_BIN(bin()), "in"))) {
    return result != GST_STATE_CHANGE_FAILURE;
  }
  return gst_element_get_state(bin(), nullptr, nullptr, kPatienceInClockTime) == GST_STATE_CHANGE_SUCCESS;
}

void Pipeline::run() {
  if (gst_element_set_state(bin(), GST_STATE_PLAYING) == GST_STATE_CHANGE_FAILURE) {
    EXPECT_TRUE(has_posted(GST_MESSAGE_ERROR)) << "The pipeline failed to start, and did not say why";
    return;
  }
  await(GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  take(GST_MESSAGE_EOS);
}

std::vector<Picture> Pipeline::run(const std::vector<Picture>& pictures) {
  if (set_state(GST_STATE_PLAYING)) {
    for (const Picture& picture : pictures) push(picture);
    finish();
    run();
  }
  return pull_all();
}

void Pipeline::push(const Picture& picture, const std::string& fields) {
  GstAppSrc* source = GST_APP_SRC(element("in"));
  gst_app_src_set_caps(source, parse_caps(caps_of(picture, fields)).get());
  gst_app_src_push_buffer(source, stamped(buffer_of(picture), frames_++).release());
}

void Pipeline::finish() { gst_app_src_end_of_stream(GST_APP_SRC(element("in"))); }

Owned<GstSample> Pipeline::pull(const char* sink) {
  constexpr GstClockTime kStep = 5 * GST_MSECOND;
  GstAppSink* appsink = GST_APP_SINK(element(sink));
  for (GstClockTime waited = 0; waited < kPatienceInClockTime; waited += kStep) {
    const bool failed = has_posted(GST_MESSAGE_ERROR);
    if (auto sample = own(gst_app_sink_try_pull_sample(appsink, failed ? 0 : kStep))) return sample;
    if (failed || gst_app_sink_is_eos(appsink)) return nullptr;
  }
  throw std::runtime_error("no frame came out");
}

std::vector<Picture> Pipeline::pull_all(const char* sink) {
  std::vector<Picture> pictures;
  while (const auto sample = pull(sink)) pictures.push_back(read_picture(sample.get()));
  return pictures;
}

std::string between_app_elements(const std::string& elements) {
  return "appsrc name=in format=time ! " + elements + " ! " + kAppSink;
}

void watch_output(GstElement* element, std::function<void(GstBuffer*)> inspect) {
  using Inspect = decltype(inspect);
  const auto probe = [](GstPad*, GstPadProbeInfo* info, gpointer data) {
    (*static_cast<Inspect*>(data))(gst_pad_probe_info_get_buffer(info));
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(own(gst_element_get_static_pad(element, "src")).get(), GST_PAD_PROBE_TYPE_BUFFER, probe,
                    new Inspect(std::move(inspect)),
                    [](gpointer data) { delete static_cast<Inspect*>(data); });
}

std::string missing_element(const std::string& names) {
  std::istringstream words(names);
  for (std::string name; words >> name;) {
    if (!own(gst_element_factory_find(name.c_str()))) return name;
  }
  return {};
}

}  // namespace support
