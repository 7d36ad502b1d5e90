#include "pipelines/stream.hpp"

#include <thread>

namespace bench {
namespace {

/// With the colours and chroma siting that the reference assumes.
std::string caps_of(const gpufilters::FrameInfo& info) {
  return (info.format->is_bayer() ? "video/x-bayer,format=" : "video/x-raw,format=") +
         std::string(info.format->name) + ",width=" + std::to_string(info.width) +
         ",height=" + std::to_string(info.height) + ",framerate=30/1,pixel-aspect-ratio=1/1" +
         (info.format->is_yuv() ? ",colorimetry=bt601,chroma-site=jpeg" : "");
}

std::string filter_name(int index) { return "filter" + std::to_string(index); }

std::string describe(const Job& job, const Route& route) {
  std::string elements = route.device == nullptr ? route.peer + " ! " : "";
  g_auto(GStrv) ours = g_strsplit(job.workload->element.c_str(), "!", 0);
  for (int i = 0; route.device != nullptr && ours[i] != nullptr; ++i) {
    elements += ours[i] + route.device->properties() + " name=" + filter_name(i) + " ! ";
  }
  return elements + caps_of(job.output_info()) + (route.queued ? " ! queue max-size-buffers=3" : "") +
         " ! fakesink name=sink async=false enable-last-sample=false";
}

}  // namespace

Stream::Stream(const Job& job, const Route& route, Checker& checker)
    : job_(job),
      route_(route),
      checker_(checker),
      picture_(checker.input(job)),
      pipeline_(describe(job, route)) {
  pipeline_.consume([this](GstBuffer* buffer) { consume(buffer); });
  pipeline_.play();
  try {
    producer_.emplace(pipeline_.free_sink_pad(), caps_of(input_), route.memory);
    run(1);
    run(Stamps::kCycle);
  } catch (...) {
    pipeline_.stop();  // Its threads use the other members.
    throw;
  }
}

double Stream::run(int frames) {
  const int stamp_scale = job_.workload->output.width > 0 ? std::max(input_.width / output_.width, 1) : 1;
  const auto start = Clock::now();
  for (int i = 0; i < frames; ++i) {
    if (const GstFlowReturn flow = producer_->push(picture_, input_, produced_++, stamp_scale);
        flow != GST_FLOW_OK) {
      pipeline_.check();
      throw std::runtime_error(std::string("The pipeline answered ") + gst_flow_get_name(flow) + ".");
    }
  }
  std::unique_lock lock(mutex_);
  const bool arrived =
      progress_.wait_for(lock, std::chrono::seconds(5), [&] { return consumed_ == produced_; });
  const double time = microseconds_since(start);
  pipeline_.check();
  if (!arrived) throw std::runtime_error("Frames were lost, or the pipeline has stalled.");
  return time / frames;
}

void Stream::consume(GstBuffer* buffer) {
  // A late consumer fills the queue, so that the pools reach their full size before anything is measured.
  if (route_.queued && consumed_ == 1) std::this_thread::sleep_for(std::chrono::milliseconds(30));
  // Counts the frame, whether or not it is right: the error is on the bus before `run` looks.
  try {
    const MappedBuffer mapped(buffer);
    const std::span<const std::uint8_t> frame = mapped.bytes();
    if (frame.size() < output_.end()) throw std::runtime_error("A frame is too short.");
    if (consumed_ > 0) {
      stamps_.check(frame.data(), output_, consumed_,
                    job_.workload->output.width > input_.width ? output_.width / input_.width : 1);
    } else if (route_.device == nullptr) {
      note_ = route_.peer == job_.workload->stock ? checker_.difference(job_, frame) : "";
    } else if (!job_.workload->counts()) {
      checker_.check(job_, frame);
    } else if (!std::ranges::equal(frame, picture_)) {
      throw std::runtime_error("The video did not pass through.");
    }
  } catch (const std::exception& error) {
    pipeline_.fail(error.what());
  }
  const std::scoped_lock lock(mutex_);
  ++consumed_;
  progress_.notify_one();
}

double Stream::total(const char* stat) const {
  double sum = 0;
  for (int i = 0; pipeline_.element(filter_name(i)) != nullptr; ++i)
    sum += pipeline_.stat(filter_name(i), stat);
  return sum;
}

void Stream::check_transfers() const {
  if (route_.device == nullptr || route_.device->info.shares_host_memory) return;
  const auto uploads = static_cast<int>(total("uploads"));
  const auto downloads = static_cast<int>(total("downloads"));
  if (uploads == produced_ && downloads == (job_.workload->counts() ? 0 : produced_)) return;
  throw std::runtime_error(std::to_string(produced_) + " frames cost " + std::to_string(uploads) +
                           " uploads and " + std::to_string(downloads) + " downloads.");
}

std::map<std::string, double> Stream::memory() const {
  if (route_.device == nullptr) return {};
  return {{"device_mb", total("device-memory") / 1e6}, {"pinned_mb", total("pinned-memory") / 1e6}};
}

Case stream_case(const std::string& name, const Job& job, const Route& route, Checker& checker) {
  const auto prepare = [job, route, &checker]() -> Trial {
    auto stream = std::make_shared<Stream>(job, route, checker);
    // With a queue a sample is longer, so that filling and draining it hardly count.
    const double sample_time = route.queued ? 30e3 : 10e3;
    const int frames =
        std::max(static_cast<int>(sample_time / stream->run(route.queued ? 16 : 2)), route.queued ? 40 : 2);
    return {[stream, frames] {
              const double time = stream->run(std::min(frames, 500));
              stream->check_transfers();
              return Sample{time, stream->memory()};
            },
            stream->note()};
  };
  return {name, prepare, 5, checker.precompute(job)};
}

}  // namespace bench
