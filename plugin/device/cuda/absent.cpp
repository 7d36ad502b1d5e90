// Takes the CUDA back end's place in a build without nvcc.
#include "device/beside_captures.hpp"
#include "device/cuda/backend.hpp"

namespace gpufilters::cuda {
namespace {

constexpr const char* kProblem =
    "this build has no CUDA back end; install the CUDA Toolkit and build again with -Dcuda=enabled.";

}  // namespace

Survey survey() { return {{}, kProblem}; }
std::shared_ptr<Device> open(const DeviceInfo&) { throw DeviceError(kProblem); }
// NOLINTNEXTLINE(performance-unnecessary-value-param): the real back end keeps the owner.
std::shared_ptr<Device> adopt(void*, std::shared_ptr<void>) { throw DeviceError(kProblem); }
void require_nvrtc() { throw DeviceError(kProblem); }
std::string compile(const Program&, int) { throw DeviceError(kProblem); }
std::unique_ptr<Buffer> borrow_memory(const Device&, void*) { throw DeviceError(kProblem); }
std::unique_ptr<Queue> borrow_stream(const Device&, void*) { throw DeviceError(kProblem); }
bool is_stream_of(const Device&, void*) { throw DeviceError(kProblem); }
std::unique_ptr<GlBridge> bridge_to_current_gl(const Device&) { throw DeviceError(kProblem); }

}  // namespace gpufilters::cuda

namespace gpufilters {

BesideCaptures::BesideCaptures() = default;
BesideCaptures::~BesideCaptures() = default;

}  // namespace gpufilters
