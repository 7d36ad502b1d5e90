#include "device/family_kernels.hpp"

#include <utility>

#include "device/driver_guard.hpp"

namespace gpufilters {

std::shared_ptr<FamilyKernels::Entry> FamilyKernels::add(Entry entry) {
  auto added = std::make_shared<Entry>(std::move(entry));
  const bool goes_by_family = device_.info().shape == Shape::Cpu && added->program.goes_by_family;
  added->program.goes_by_family = goes_by_family;
  if (goes_by_family && !is_fixed_) by_family_.push_back(added);
  if (!goes_by_family || family_) built(*added);
  return added;
}

void FamilyKernels::set_family(unsigned family) {
  if (is_fixed_) return;
  const bool is_new = std::exchange(family_, family) != family;
  std::vector<std::shared_ptr<Entry>> entries;
  for (const std::weak_ptr<Entry>& each : by_family_) {
    if (!each.expired()) entries.push_back(each.lock());
  }
  for (const auto& entry : entries) {
    if (is_new) entry->kernel.reset();
  }
  for (const auto& entry : entries) built(*entry);
}

Kernel& FamilyKernels::built(Entry& entry) const {
  if (entry.kernel) return *entry.kernel;
  Program program = entry.program;
  std::string text;
  if (program.goes_by_family && family_)
    program.source = text = "#define FAMILY " + std::to_string(*family_) + "\n" + std::string(program.source);
  const DriverGuard guard;
  std::unique_ptr<Kernel> kernel = device_.create_kernel(program, entry.name);
  device_.warm(*kernel, entry.argument_sizes);
  return *(entry.kernel = std::move(kernel));
}

}  // namespace gpufilters
