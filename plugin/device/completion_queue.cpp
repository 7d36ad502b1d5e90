#include "device/completion_queue.hpp"

namespace gpufilters {

CompletionQueue::CompletionQueue(std::size_t limit, ErrorHandler on_error)
    : limit_(limit), on_error_(std::move(on_error)), thread_([this] { serve(); }) {}

CompletionQueue::~CompletionQueue() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  pushed_.notify_one();
  thread_.join();
}

void CompletionQueue::wait_for_room() {
  std::unique_lock lock(mutex_);
  completed_.wait(lock, [this] { return entries_.size() < limit_; });
}

void CompletionQueue::push(EventPtr done, std::function<void()> then) {
  {
    const std::scoped_lock lock(mutex_);
    entries_.push_back({std::move(done), std::move(then)});
  }
  pushed_.notify_one();
}

void CompletionQueue::drain() {
  std::unique_lock lock(mutex_);
  completed_.wait(lock, [this] { return entries_.empty(); });
}

void CompletionQueue::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    pushed_.wait(lock, [this] { return stopping_ || !entries_.empty(); });
    if (entries_.empty()) return;
    Entry entry = std::move(entries_.front());
    lock.unlock();
    complete(std::move(entry));
    lock.lock();
    entries_.pop_front();
    completed_.notify_all();
  }
}

void CompletionQueue::complete(Entry entry) {
  try {
    entry.done->wait();
    entry.then();
  } catch (const std::exception& error) {
    on_error_(error);
  }
}

}  // namespace gpufilters
