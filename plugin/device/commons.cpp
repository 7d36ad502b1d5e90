#include "device/commons.hpp"

#include "device/driver_guard.hpp"

namespace gpufilters {

Device::Device(DeviceInfo info) : info_(std::move(info)), commons_(std::make_unique<Commons>()) {}

Device::~Device() {
  if (os::is_forked_from_driver_user()) static_cast<void>(commons_.release());  // Its thread is the parent's.
}

std::shared_ptr<Timeline> Commons::timeline_of_this_thread(Device& device) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(timelines_, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<Timeline>& known = timelines_[std::this_thread::get_id()];
  std::shared_ptr<Timeline> timeline = known.lock();
  if (!timeline) known = timeline = std::make_shared<Timeline>(device.create_queue(Timing::Off));
  return timeline;
}

std::shared_ptr<Timeline> Commons::applications_timeline(Device& device) {
  const std::scoped_lock lock(mutex_);
  if (!applications_) applications_ = std::make_shared<Timeline>(device.create_queue(Timing::Off));
  return applications_;
}

void Commons::await_all_users(Device& device, std::uint64_t mark) {
  if (have_all_users_passed(mark)) return;
  refuse_after_fork();
  const std::scoped_lock lock(awaiting_);
  if (have_all_users_passed(mark)) return;
  const std::uint64_t number = ++awaits_begun_;
  device.await_all_users();
  awaits_ended_ = number;
}

}  // namespace gpufilters
