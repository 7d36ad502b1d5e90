#pragma once

#include <condition_variable>

#include "jobs.hpp"
#include "pipelines/pipeline.hpp"
#include "pipelines/producer.hpp"
#include "pipelines/stamp.hpp"

namespace bench {

/// How a job's frames travel.
struct Route {
  const Contender* device = nullptr;  ///< For our elements. Null for a peer's.
  std::string peer{};                 ///< The peer's elements.
  Memory memory = Memory::Offered;
  bool queued = false;  ///< A `queue` comes before the consumer.
};

/// A playing pipeline between a producer that stamps every frame and a consumer that maps and checks it.
class Stream {
 public:
  /// Warms up. Our first frame must equal the reference's; a peer's only gets a note.
  Stream(const Job& job, const Route& route, Checker& checker);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { pipeline_.stop(); }

  /// Pushes frames as fast as they are taken, and waits for the last. Returns the time for each.
  double run(int frames);
  /// Throws unless each frame so far has cost our elements one upload and one download, where a bus is
  /// crossed.
  void check_transfers() const;
  /// The peaks of our elements, as `device_mb` and `pinned_mb`.
  [[nodiscard]] std::map<std::string, double> memory() const;
  [[nodiscard]] const std::string& note() const { return note_; }

 private:
  void consume(GstBuffer* buffer);
  [[nodiscard]] double total(const char* stat) const;

  Job job_;
  Route route_;
  Checker& checker_;
  const Bytes& picture_;
  gpufilters::FrameInfo input_ = job_.input_info();
  gpufilters::FrameInfo output_ = job_.output_info();
  Stamps stamps_;
  std::string note_;
  int produced_ = 0;

  std::mutex mutex_;
  std::condition_variable progress_;
  int consumed_ = 0;

  Pipeline pipeline_;
  std::optional<Producer> producer_;
};

/// The time for each frame of a stream that runs flat out.
Case stream_case(const std::string& name, const Job& job, const Route& route, Checker& checker);

}  // namespace bench
