#pragma once

#include <gst/gst.h>

#include <functional>
#include <list>
#include <memory>
#include <string>

namespace bench {

/// A pipeline whose errors and stalls become exceptions.
class Pipeline {
 public:
  /// May replace the buffer. It runs on a streaming thread; what it throws becomes the pipeline's error.
  using Probe = std::function<void(GstBuffer*&)>;

  /// Throws Unavailable if an element is not installed.
  explicit Pipeline(const std::string& description);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  /// The pipeline owns it. Null if there is none of that name.
  [[nodiscard]] GstElement* element(const std::string& name) const;
  void probe(const std::string& element, const char* pad, Probe probe);

  void play();
  void wait_for(GstMessageType type);
  void run() {
    play();
    wait_for(GST_MESSAGE_EOS);
  }

  /// A field of the `stats` of one of our elements.
  [[nodiscard]] double stat(const std::string& element, const char* field) const;

 private:
  GstElement* pipeline_ = nullptr;
  std::list<Probe> probes_;
};

}  // namespace bench
