#include "device/timeline.hpp"

#include <algorithm>

#include "device/driver_guard.hpp"

namespace gpufilters {

bool Moment::is_known_past() const { return !timeline_ || position_ <= timeline_->passed_; }

bool Moment::is_implied_by(const Moment& other) const {
  return is_known_past() || (timeline_ == other.timeline_ && position_ <= other.position_);
}

std::pair<EventPtr, std::uint64_t> Moment::event() const {
  if (is_known_past()) return {};
  refuse_after_fork();
  const std::scoped_lock lock(timeline_->mutex_);
  if (is_known_past()) return {};
  auto& events = timeline_->events_;
  const auto found =
      std::ranges::find_if(events, [this](const auto& each) { return each.second >= position_; });
  if (found != events.end()) return *found;

  constexpr std::size_t kMostEvents = 64;  // A later event serves too, so none need be kept for ever.
  if (events.size() == kMostEvents) events.pop_front();
  return events.emplace_back(timeline_->queue_->record(Timing::Off), timeline_->submitted_);
}

void Moment::mark() const { static_cast<void>(event()); }

void Moment::wait() const {
  const auto [later, position] = event();
  if (!later) return;
  later->wait();
  timeline_->note_passed(position);
}

bool Moment::has_passed() const {
  const auto [later, position] = event();
  if (!later) return true;
  if (!later->finished()) return false;
  timeline_->note_passed(position);
  return true;
}

void Moment::outlast() const noexcept {
  try {
    wait();
  } catch (const std::exception&) {
    timeline_->drain();
  }
}

void Timeline::note_passed(std::uint64_t position) {
  const std::scoped_lock lock(mutex_);
  passed_ = std::max<std::uint64_t>(passed_, position);
  passed_at_ = Clock::now();
  while (!events_.empty() && events_.front().second <= position) events_.pop_front();
}

bool Timeline::is_resting(Clock::time_point now) const {
  return passed_ == submitted_ && now > passed_at_ + std::chrono::milliseconds(2);
}

bool Timeline::is_unhurried() {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  return is_resting(now) || now < woken_at_ + std::chrono::milliseconds(1);
}

void Timeline::drain() noexcept {
  if (!os::is_forked_from_driver_user()) queue_->drain();
}

Batch::Batch(std::shared_ptr<Timeline> timeline, const Moments& after) : timeline_(std::move(timeline)) {
  refuse_after_fork();
  std::vector<EventPtr> foreign;
  for (const Moment& moment : after) {
    if (moment.timeline_ == timeline_) continue;
    if (EventPtr event = moment.event().first) foreign.push_back(std::move(event));
  }

  lock_ = std::unique_lock(timeline_->mutex_);
  if (const auto now = Timeline::Clock::now(); timeline_->is_resting(now)) timeline_->woken_at_ = now;
  try {
    queue().begin_batch();
    for (const EventPtr& event : foreign) queue().wait_for(*event);
  } catch (...) {
    drop();
    throw;
  }
}

Moment Batch::submit() {
  queue().end_batch();
  Moment end(timeline_, ++timeline_->submitted_);
  lock_.unlock();
  return end;
}

void Batch::drop() noexcept {
  if (!lock_) return;
  queue().drop_batch();
  queue().drain();  // No moment guards what did get submitted.
}

}  // namespace gpufilters
