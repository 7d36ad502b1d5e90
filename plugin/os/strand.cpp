#include "os/strand.hpp"

#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

namespace gpufilters::os {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// One thread serves all jobs while they are short. Another joins in for each job that is not, and for each
/// helper.
class Threads {
 public:
  /// False if there is no thread for it, and the system has none to give.
  bool run(Strand::Task job) {
    const std::scoped_lock lock(mutex_);
    if (!have_idle_thread()) return false;
    jobs_.push_back(std::move(job));
    posted_.notify_one();
    return true;
  }

  void start_helper(Strand::Task helper) {
    const std::scoped_lock lock(mutex_);
    if (room_for_helpers_ == 0 || !have_idle_thread()) return;
    --room_for_helpers_;
    helpers_.push_back(std::move(helper));
    posted_.notify_one();
  }

 private:
  static constexpr auto kShortJob = 10ms;
  static constexpr auto kLongestIdle = 2s;

  bool have_idle_thread() {
    if (idle_ > 0) return true;
    try {
      std::thread([this] { serve(); }).detach();
    } catch (const std::system_error&) {
      return false;
    }
    ++idle_;
    return true;
  }

  void serve() {
    const auto has_work = [this] { return !jobs_.empty() || !helpers_.empty(); };
    std::unique_lock lock(mutex_);
    const auto run_first_of = [&](std::deque<Strand::Task>& waiting) {
      Strand::Task task = std::move(waiting.front());
      waiting.pop_front();
      --idle_;
      if (has_work() && have_idle_thread()) posted_.notify_one();
      lock.unlock();
      std::exchange(task, nullptr)();
      lock.lock();
      ++idle_;
    };
    while (posted_.wait_for(lock, kLongestIdle, has_work)) {
      if (!helpers_.empty()) {
        run_first_of(helpers_);
        ++room_for_helpers_;
      } else if (!begun_.empty() && Clock::now() < begun_.back() + kShortJob) {
        posted_.wait_until(lock, begun_.back() + kShortJob);
      } else {
        const auto mine = begun_.insert(begun_.end(), Clock::now());
        run_first_of(jobs_);
        begun_.erase(mine);
      }
    }
    --idle_;
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<Strand::Task> jobs_;
  std::deque<Strand::Task> helpers_;
  std::list<Clock::time_point> begun_;  ///< Of the jobs that are running.
  unsigned room_for_helpers_ = std::thread::hardware_concurrency();
  int idle_ = 0;
};

Threads& threads() {
  static auto* const all = new Threads;  // Never destroyed: its threads may outlive `main`.
  return *all;
}

}  // namespace

void start_helper(Strand::Task helper) { threads().start_helper(std::move(helper)); }

struct Strand::State : std::enable_shared_from_this<State> {
  /// Hold the mutex for these two.
  bool schedule() {
    return scheduled = scheduled || threads().run([self = shared_from_this()] {
      std::unique_lock lock(self->mutex);
      self->serve(lock);
    });
  }

  void serve(std::unique_lock<std::mutex>& lock) {
    scheduled = true;
    runner = std::this_thread::get_id();
    while (!tasks.empty()) {
      Task task = std::move(tasks.front());
      tasks.pop_front();
      begun = Clock::now();
      lock.unlock();
      std::exchange(task, nullptr)();
      lock.lock();
      progressed.notify_all();
    }
    runner = {};
    scheduled = false;
    progressed.notify_all();
  }

  [[nodiscard]] bool may_wait() const { return !hurried && runner != std::this_thread::get_id(); }

  std::mutex mutex;
  std::condition_variable progressed;
  std::deque<Task> tasks;
  std::thread::id runner;
  Clock::time_point begun;  ///< Of the runner's task.
  bool scheduled = false;
  bool hurried = false;
};

Strand::Strand() : state_(std::make_shared<State>()) {}

void Strand::post(Task task) {
  const std::scoped_lock lock(state_->mutex);
  state_->tasks.push_back(std::move(task));
  state_->schedule();
}

bool Strand::settle(std::chrono::milliseconds patience) {
  State& state = *state_;
  std::unique_lock lock(state.mutex);
  // With no thread to be had, an error about that must still get out.
  if (!state.tasks.empty() && !state.schedule()) state.serve(lock);
  while (state.scheduled) {
    const auto deadline = (state.runner != std::thread::id() ? state.begun : Clock::now()) + patience;
    if (!state.may_wait() || Clock::now() >= deadline) return false;
    state.progressed.wait_until(lock, deadline);
  }
  return true;
}

void Strand::throttle(std::size_t backlog, std::chrono::milliseconds limit) {
  State& state = *state_;
  std::unique_lock lock(state.mutex);
  const auto may_go_on = [&] { return state.tasks.size() <= backlog || !state.may_wait(); };
  if (!may_go_on()) state.progressed.wait_for(lock, limit, may_go_on);
}

void Strand::set_hurried(bool hurried) {
  const std::scoped_lock lock(state_->mutex);
  state_->hurried = hurried;
  state_->progressed.notify_all();
}

void Strand::cancel() {
  std::deque<Task> dropped;
  const std::scoped_lock lock(state_->mutex);
  dropped.swap(state_->tasks);
}

}  // namespace gpufilters::os
