// Elements under test, made from gst-launch's syntax: in a GstHarness, or as a whole pipeline.
#pragma once

#include <gst/check/gstharness.h>

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include "support/frames.hpp"

namespace support {

/// The elements, and what they post. An error or warning that the test did not take fails it. A method
/// throws where it waited in vain, or where there is nothing to return.
class Rig {
 public:
  Rig(const Rig&) = delete;

  GstElement* bin() const { return bin_.get(); }

  /// By name; with no name, the first of this plugin's elements. Not owned.
  GstElement* element(const char* name = nullptr) const;

  /// Sets properties of `element()`, written as "sigma=2 norm=l1".
  void set(const std::string& settings) const;

  /// A property of `element()`, as gst-launch would take it.
  std::string get(const char* property) const;

  /// A field of the `stats` property, summed over this plugin's elements.
  uint64_t total(const char* field) const;

  /// The sender's name, the text and the detail of each one posted since the last call.
  std::vector<std::string> take_errors();
  std::vector<std::string> take_warnings();

  /// The element messages called `name` that were posted since the last call.
  std::vector<Owned<GstStructure>> take_messages(const char* name);

  /// Waits for the next one.
  Owned<GstStructure> next_message(const char* name);

  /// Whether a message of any of these types is waiting to be taken.
  bool has_posted(int types);

 protected:
  explicit Rig(GstElement* bin);
  ~Rig();

  /// Waits until `has_posted(types)`.
  void await(int types, const char* name = nullptr);
  std::vector<Owned<GstMessage>> take(int types, const char* name = nullptr, size_t limit = SIZE_MAX);

 private:
  std::vector<GstElement*> our_elements() const;
  bool holds(int types, const char* name) const;

  Owned<GstElement> bin_;
  Owned<GstBus> bus_;
  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<Owned<GstMessage>> messages_;
  bool took_error_ = false;
};

/// Playing elements between a source pad and a sink pad that the test works by hand.
class Harness : public Rig {
 public:
  /// `downstream` is the caps that the sink pad takes.
  explicit Harness(const std::string& description, const std::string& downstream = "video/x-raw");
  ~Harness();

  bool started() const { return harness_ != nullptr; }
  GstHarness* raw() const;

  /// Sends caps and a segment, unless these caps were the last.
  void set_input(const std::string& caps);
  void set_downstream(const std::string& caps);
  Owned<GstCaps> output_caps() const;

  GstFlowReturn push(Owned<GstBuffer> buffer);

  /// Sends the picture as the next frame in time, under `caps_of(picture, fields)`.
  GstFlowReturn push(const Picture& picture, const std::string& fields = "");

  Owned<GstBuffer> pull();
  Picture pull_picture();

  /// One frame in and one out.
  Owned<GstBuffer> process(Owned<GstBuffer> buffer);
  Picture process(const Picture& picture, const std::string& fields = "");

  /// Takes the event and sends it downstream.
  void send(GstEvent* event);
  void finish() { send(gst_event_new_eos()); }
  /// Flushes, and starts a new segment.
  void flush();

  /// The last event of `type` among those that left in that direction since the last call, or null.
  Owned<GstEvent> last_event(GstEventType type);
  Owned<GstEvent> last_upstream_event(GstEventType type);

  /// The answer to an allocation query for the input caps.
  Owned<GstQuery> ask_allocation();

  /// A buffer from the pool that the elements offer upstream, written with the picture.
  Owned<GstBuffer> pooled(const Picture& picture);

  /// Makes the next `pooled` ask for a pool again.
  void drop_pool();

  /// Sends a drain query, after which the elements hold no frame.
  void drain();

 private:
  void require_flow(GstFlowReturn flow);

  GstHarness* harness_ = nullptr;
  std::string input_caps_;
  Owned<GstBufferPool> pool_;
  int frames_ = 0;
};

/// A whole pipeline. It may begin with `appsrc name=in` and end with `appsink name=out`.
class Pipeline : public Rig {
 public:
  explicit Pipeline(const std::string& description);

  /// Waits for the state unless the pipeline needs a frame from `in` first. False if the change failed.
  bool set_state(GstState state);

  /// Plays to the end of the stream or to an error.
  void run();

  /// Feeds the pictures to `in`, plays to the end or to an error, and returns what reached `out`.
  std::vector<Picture> run(const std::vector<Picture>& pictures);

  /// Queues the picture in `in` as the next frame in time.
  void push(const Picture& picture, const std::string& fields = "");

  /// Ends the stream of `in`.
  void finish();

  /// The next frame from an appsink, or null at the end of the stream or after an error.
  Owned<GstSample> pull(const char* sink = "out");
  std::vector<Picture> pull_all(const char* sink = "out");

 private:
  int frames_ = 0;
};

/// An `out` that never makes the pipeline wait.
constexpr const char* kAppSink = "appsink name=out sync=false wait-on-eos=false enable-last-sample=false";

/// Puts the elements between `in` and `out`.
std::string between_app_elements(const std::string& elements);

/// Calls `inspect` with each buffer that leaves the element, on the streaming thread.
void watch_output(GstElement* element, std::function<void(GstBuffer*)> inspect);

/// The first of the space-separated element names that is not installed, or "".
std::string missing_element(const std::string& names);

}  // namespace support
