// PoCL keeps a kernel cache of its own, and trusts it.
#pragma once

#include <memory>

#include "os/environment.hpp"

namespace gpufilters::opencl {

/// PoCL hides its device if it cannot write to its cache. In that case only, this names a private temporary
/// folder to the drivers that start while the result lives. It writes nothing to PoCL's own.
std::unique_ptr<os::EnvironmentOverlay> offer_pocl_a_spare_cache();

/// For when PoCL is the device. It aborts on a file in its cache that is cut short, so this removes those,
/// and it makes them again.
void repair_pocl_cache();

}  // namespace gpufilters::opencl
