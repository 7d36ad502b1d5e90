#include "elements/base/live_settings.hpp"

namespace gpufilters {

Snapshot LiveSettings::requested() const {
  const std::scoped_lock lock(mutex_);
  return requested_;
}

void LiveSettings::get(const Property& property, GValue* value) const {
  const std::scoped_lock lock(mutex_);
  property.get(*requested_, findings_, value);
}

LiveSettings::Changed LiveSettings::request(const Change& change) {
  const std::scoped_lock lock(mutex_);
  auto next = std::make_shared<std::any>(*requested_);
  change(*next);
  return replace(std::move(next), findings_);
}

LiveSettings::Changed LiveSettings::take_back(const Snapshot& refused, Snapshot kept) {
  const std::scoped_lock lock(mutex_);
  return requested_ == refused ? replace(std::move(kept), findings_) : Changed{};
}

LiveSettings::Changed LiveSettings::publish(std::any findings) {
  const std::scoped_lock lock(mutex_);
  return replace(requested_, std::move(findings));
}

LiveSettings::Changed LiveSettings::replace(Snapshot requested, std::any findings) {
  Changed changed;
  for (const Property& property : properties_) {
    if (property.set && requested == requested_) continue;
    g_auto(GValue) before = G_VALUE_INIT;
    g_auto(GValue) after = G_VALUE_INIT;
    property.get(*requested_, findings_, g_value_init(&before, property.spec->value_type));
    property.get(*requested, findings, g_value_init(&after, property.spec->value_type));
    if (g_param_values_cmp(property.spec, &before, &after) != 0) changed.push_back(property.spec);
  }
  requested_ = std::move(requested);
  findings_ = std::move(findings);
  return changed;
}

}  // namespace gpufilters
