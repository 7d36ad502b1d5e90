#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "device/device.hpp"

namespace gpufilters {

/// Runs callbacks, in order and on its own thread, as device work finishes. It bounds the work in flight.
class CompletionQueue {
 public:
  using ErrorHandler = std::function<void(const std::exception&)>;

  CompletionQueue(std::size_t limit, ErrorHandler on_error);
  CompletionQueue(const CompletionQueue&) = delete;
  CompletionQueue& operator=(const CompletionQueue&) = delete;
  /// Finishes what is queued.
  ~CompletionQueue();

  /// Blocks until fewer than the limit are in flight.
  void wait_for_room();
  /// `then` runs if the work succeeds. Either way it is destroyed afterwards, with whatever it holds.
  void push(EventPtr done, std::function<void()> then);
  /// Blocks until everything pushed so far has been dealt with.
  void drain();

 private:
  struct Entry {
    EventPtr done;
    std::function<void()> then;
  };

  void serve();
  void complete(Entry entry);

  std::size_t limit_;
  ErrorHandler on_error_;
  std::mutex mutex_;
  std::condition_variable pushed_;
  std::condition_variable completed_;
  std::deque<Entry> entries_;  ///< The front one stays until it is complete.
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace gpufilters
