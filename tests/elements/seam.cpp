#include "seam.hpp"

#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <tuple>
#include <utility>

#include "device/opencl/driver.hpp"
#ifdef WITH_CUDA
#include "device/cuda/driver.hpp"
#endif

namespace seam {
namespace {

struct State {
  int countdown = 0;
  std::optional<Purpose> failing;
  bool fails_once = false;
  std::map<unsigned, std::string> answers;
  bool broken = false;
  bool holds_compiler = false;
  bool is_holding = false;
  bool keeps_holding = false;
  std::string failed_function;
  std::map<Purpose, int> calls;
  std::map<std::string, int> calls_by_name;
  int timed_queues = 0;
  std::map<cl_kernel, std::string> kernel_names;
  int live_objects = 0;
  std::set<std::string> launched_kernels;
};

// Never destroyed: the plugin may release objects while the process exits.
std::mutex& mutex = *new std::mutex;
State& state = *new State;

enum class Verdict { pass, fail, ignore };

// `does_work` is true of the calls that move or make pixels.
Verdict judge(std::string_view symbol, Purpose purpose, bool does_work = false) {
  const std::string function(symbol.substr(0, symbol.find("_v")));  // cuda.h renames some to ..._v2.
  std::unique_lock lock(mutex);
  if (purpose == Purpose::compile && std::exchange(state.holds_compiler, false)) {
    for (state.is_holding = state.keeps_holding = true; state.keeps_holding; lock.lock()) {
      lock.unlock();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    state.is_holding = false;
    return Verdict::fail;
  }
  ++state.calls[purpose];
  ++state.calls_by_name[function];
  const bool its_turn = state.countdown > 0 && --state.countdown == 0;
  if (its_turn || state.failing == purpose || (state.broken && purpose == Purpose::finish)) {
    state.failed_function = function;
    if (state.fails_once) state.failing.reset();
    return Verdict::fail;
  }
  return state.broken && does_work ? Verdict::ignore : Verdict::pass;
}

[[maybe_unused]] void count_objects(int change) {
  const std::scoped_lock lock(mutex);
  state.live_objects += change;
}

// What a call to one function is.
template <typename Function>
struct Role {
  Function real;
  const char* function;
  std::optional<Purpose>
      purpose;  // With none the call is only counted: a release cannot fail and also not leak.
  int objects;
  bool does_work;
};

// Replaces one entry of the plugin's table of functions.
template <typename Table, typename Function>
void replace(const Table& table, Function Table::*entry, Role<Function>& kept, Role<Function> role,
             Function call) {
  kept = role;
  const_cast<Table&>(table).*entry = call;
}

using OpenCl = gpufilters::opencl::Driver;

bool is_answered(cl_device_id /*device*/, cl_device_info question, size_t room, void* value, size_t* size) {
  const std::scoped_lock lock(mutex);
  const auto found = state.answers.find(question);
  if (found == state.answers.end()) return false;
  if (value != nullptr) found->second.copy(static_cast<char*>(value), room);
  if (size != nullptr) *size = found->second.size();
  return true;
}

template <auto kEntry>
struct ClHook;

template <typename Result, typename... Arguments, Result (*OpenCl::*kEntry)(Arguments...)>
struct ClHook<kEntry> {
  template <auto kOther>
  static constexpr bool kIs = std::is_same_v<ClHook, ClHook<kOther>>;

  static Result call(Arguments... arguments) {
    const std::tuple all(arguments...);
    std::optional<Purpose> purpose = role.purpose;
    if constexpr (kIs<&OpenCl::clCreateBuffer>) {
      if ((std::get<1>(all) & CL_MEM_READ_ONLY) != 0)
        purpose = Purpose::submit;  // Borrowing allocates nothing.
    }
    if constexpr (kIs<&OpenCl::clGetDeviceInfo>) {
      if (is_answered(arguments...)) return CL_SUCCESS;
    }
    const Verdict verdict = purpose ? judge(role.function, *purpose, role.does_work) : Verdict::pass;
    if constexpr (std::is_same_v<Result, cl_int>) {
      if (verdict == Verdict::ignore) {
        if constexpr ((std::is_same_v<Arguments, cl_event*> || ...)) {
          if (cl_event* end = std::get<cl_event*>(all)) *end = nullptr;
        }
        return CL_SUCCESS;
      }
      // Work that a wait reports as failed has ended.
      const cl_int result =
          verdict == Verdict::pass || purpose == Purpose::finish ? role.real(arguments...) : CL_SUCCESS;
      if (verdict == Verdict::fail) return CL_OUT_OF_RESOURCES;
      if (result == CL_SUCCESS) note(all, result);
      return result;
    } else {
      if (verdict == Verdict::fail) {
        if (cl_int* error = std::get<sizeof...(Arguments) - 1>(all)) *error = CL_OUT_OF_HOST_MEMORY;
        return nullptr;
      }
      const Result made = role.real(arguments...);
      if (made != nullptr) note(all, made);
      return made;
    }
  }

  static void note([[maybe_unused]] const std::tuple<Arguments...>& all, [[maybe_unused]] Result result) {
    const std::scoped_lock lock(mutex);
    state.live_objects += role.objects;
    if (!role.purpose) ++state.calls_by_name[role.function];
    if constexpr (kIs<&OpenCl::clCreateKernel>) state.kernel_names[result] = std::get<1>(all);
    if constexpr (kIs<&OpenCl::clCreateCommandQueue>) state.timed_queues += std::get<2>(all) != 0 ? 1 : 0;
    if constexpr (kIs<&OpenCl::clEnqueueNDRangeKernel>) {
      const size_t* group = std::get<5>(all);
      if (group[0] * group[1] == 1) state.launched_kernels.insert(state.kernel_names[std::get<1>(all)]);
    }
  }

  static inline Role<Result (*)(Arguments...)> role{};
};

#define HOOK_IN(Hook, Table, table, function, purpose, objects, does_work) \
  replace(table, &Table::function, Hook<&Table::function>::role,           \
          {table.function, #function, purpose, objects, does_work}, Hook<&Table::function>::call)

void hook_opencl() {
  if (!gpufilters::opencl::driver().problem.empty()) return;
#define HOOK(...) HOOK_IN(ClHook, OpenCl, gpufilters::opencl::driver(), __VA_ARGS__)
  HOOK(clGetDeviceInfo, Purpose::describe, 0, false);
  HOOK(clGetKernelWorkGroupInfo, Purpose::describe, 0, false);
  HOOK(clGetEventProfilingInfo, Purpose::describe, 0, false);
  HOOK(clCreateProgramWithSource, Purpose::compile, 0, false);
  HOOK(clBuildProgram, Purpose::compile, 0, false);
  HOOK(clCreateContext, Purpose::create, 0, false);
  HOOK(clCreateKernel, Purpose::create, 1, false);
  HOOK(clCreateCommandQueue, Purpose::create, 1, false);
  HOOK(clCreateBuffer, Purpose::create, 1, false);
  HOOK(clCreateImage, Purpose::create, 1, false);
  HOOK(clEnqueueMapBuffer, Purpose::pin, 1, false);
  HOOK(clSetKernelArg, Purpose::submit, 0, false);
  HOOK(clEnqueueBarrierWithWaitList, Purpose::submit, 0, false);
  HOOK(clFlush, Purpose::submit, 0, false);
  HOOK(clEnqueueMarkerWithWaitList, Purpose::submit, 1, false);
  HOOK(clEnqueueNDRangeKernel, Purpose::submit, 0, true);
  HOOK(clEnqueueWriteBuffer, Purpose::submit, 1, true);
  HOOK(clEnqueueReadBuffer, Purpose::submit, 1, true);
  HOOK(clEnqueueCopyBuffer, Purpose::submit, 0, true);
  HOOK(clEnqueueFillBuffer, Purpose::submit, 0, true);
  HOOK(clEnqueueCopyBufferToImage, Purpose::submit, 0, true);
  HOOK(clFinish, Purpose::finish, 0, false);
  HOOK(clWaitForEvents, Purpose::finish, 0, false);
  HOOK(clGetEventInfo, Purpose::finish, 0, false);
  HOOK(clEnqueueUnmapMemObject, std::nullopt, -1, false);
  HOOK(clRetainKernel, std::nullopt, 1, false);
  HOOK(clRetainCommandQueue, std::nullopt, 1, false);
  HOOK(clRetainMemObject, std::nullopt, 1, false);
  HOOK(clRetainEvent, std::nullopt, 1, false);
  HOOK(clReleaseKernel, std::nullopt, -1, false);
  HOOK(clReleaseCommandQueue, std::nullopt, -1, false);
  HOOK(clReleaseMemObject, std::nullopt, -1, false);
  HOOK(clReleaseEvent, std::nullopt, -1, false);
#undef HOOK
}

#ifdef WITH_CUDA
using gpufilters::cuda::Driver;

template <auto kEntry>
struct Hook;

template <typename... Arguments, CUresult (*Driver::*kEntry)(Arguments...)>
struct Hook<kEntry> {
  static CUresult call(Arguments... arguments) {
    const Verdict verdict =
        role.purpose ? judge(role.function, *role.purpose, role.does_work) : Verdict::pass;
    if (verdict == Verdict::ignore) return CUDA_SUCCESS;
    if (verdict == Verdict::fail && role.purpose != Purpose::finish) return CUDA_ERROR_OUT_OF_MEMORY;
    const CUresult result = role.real(arguments...);
    if (result == CUDA_SUCCESS) count_objects(role.objects);
    return verdict == Verdict::fail && result != CUDA_ERROR_NOT_READY ? CUDA_ERROR_LAUNCH_FAILED : result;
  }

  static inline Role<CUresult (*)(Arguments...)> role{};
};

void hook_cuda() {
  if (!gpufilters::cuda::driver().problem.empty()) return;
#define HOOK(...) HOOK_IN(Hook, Driver, gpufilters::cuda::driver(), __VA_ARGS__)
  HOOK(cuDeviceGetCount, Purpose::describe, 0, false);
  HOOK(cuDeviceGetName, Purpose::describe, 0, false);
  HOOK(cuDeviceGetAttribute, Purpose::describe, 0, false);
  HOOK(cuFuncGetAttribute, Purpose::describe, 0, false);
  HOOK(cuEventElapsedTime, Purpose::describe, 0, false);
  HOOK(cuDevicePrimaryCtxRetain, Purpose::create, 0, false);
  HOOK(cuModuleLoadData, Purpose::compile, 0, false);
  HOOK(cuModuleGetFunction, Purpose::create, 0, false);
  HOOK(cuStreamCreate, Purpose::create, 1, false);
  HOOK(cuMemAlloc, Purpose::create, 1, false);
  HOOK(cuTexObjectCreate, Purpose::create, 1, false);
  HOOK(cuMemAllocHost, Purpose::pin, 1, false);
  HOOK(cuEventCreate, Purpose::submit, 1, false);
  HOOK(cuEventRecord, Purpose::submit, 0, false);
  HOOK(cuStreamWaitEvent, Purpose::submit, 0, false);
#if GPUFILTERS_CUDA_STARTS_EARLY
  HOOK(cuLaunchKernelEx, Purpose::submit, 0, true);
  HOOK(cuGraphAddDependencies, Purpose::submit, 0, false);
#else
  HOOK(cuLaunchKernel, Purpose::submit, 0, true);
#endif
  HOOK(cuGraphCreate, Purpose::submit, 1, false);
  HOOK(cuGraphAddKernelNode, Purpose::submit, 0, false);
  HOOK(cuGraphInstantiateWithFlags, Purpose::submit, 1, false);
  HOOK(cuGraphLaunch, Purpose::submit, 0, true);
  HOOK(cuGraphDestroy, std::nullopt, -1, false);
  HOOK(cuGraphExecDestroy, std::nullopt, -1, false);
  HOOK(cuMemcpyHtoDAsync, Purpose::submit, 0, true);
  HOOK(cuMemcpyDtoHAsync, Purpose::submit, 0, true);
  HOOK(cuMemcpyDtoDAsync, Purpose::submit, 0, true);
  HOOK(cuMemsetD8Async, Purpose::submit, 0, true);
  HOOK(cuEventQuery, Purpose::finish, 0, false);
  HOOK(cuEventSynchronize, Purpose::finish, 0, false);
  HOOK(cuStreamSynchronize, Purpose::finish, 0, false);
  HOOK(cuStreamDestroy, std::nullopt, -1, false);
  HOOK(cuMemFree, std::nullopt, -1, false);
  HOOK(cuMemFreeHost, std::nullopt, -1, false);
  HOOK(cuTexObjectDestroy, std::nullopt, -1, false);
  HOOK(cuEventDestroy, std::nullopt, -1, false);
}
#else
void hook_cuda() {}
#endif

}  // namespace

Watch::Watch() {
  static std::once_flag hooked;
  std::call_once(hooked, [] {
    hook_opencl();
    hook_cuda();
  });
  const std::scoped_lock lock(mutex);
  state = {};
}

Watch::~Watch() { mend(); }

void Watch::fail_call(int number) {
  const std::scoped_lock lock(mutex);
  state.countdown = number;
  state.failed_function.clear();
}

std::string Watch::fail_each_call_in(const std::function<bool()>& play) {
  for (int call = 1; call == 1 || !failed_function().empty(); ++call) {
    fail_call(call);
    if (!play()) return "call " + std::to_string(call) + ", to " + failed_function();
  }
  return "";
}

void Watch::fail_every(Purpose purpose) {
  const std::scoped_lock lock(mutex);
  state.failing = purpose;
  state.fails_once = false;
}

void Watch::fail_next(Purpose purpose) {
  const std::scoped_lock lock(mutex);
  state.failing = purpose;
  state.fails_once = true;
}

void Watch::answer(unsigned question, std::string bytes) {
  const std::scoped_lock lock(mutex);
  state.answers[question] = std::move(bytes);
}

void Watch::break_device() {
  const std::scoped_lock lock(mutex);
  state.broken = true;
}

void Watch::hold_compiler() {
  const std::scoped_lock lock(mutex);
  state.holds_compiler = true;
}

bool Watch::is_holding_compiler() const {
  const std::scoped_lock lock(mutex);
  return state.is_holding;
}

void Watch::mend() {
  const std::scoped_lock lock(mutex);
  state.countdown = 0;
  state.failing.reset();
  state.answers.clear();
  state.broken = state.holds_compiler = state.keeps_holding = false;
}

std::string Watch::failed_function() const {
  const std::scoped_lock lock(mutex);
  return state.failed_function;
}

int Watch::calls(Purpose purpose) const {
  const std::scoped_lock lock(mutex);
  return state.calls[purpose];
}

int Watch::calls(std::initializer_list<const char*> functions) const {
  const std::scoped_lock lock(mutex);
  int sum = 0;
  for (const char* function : functions) sum += state.calls_by_name[function];
  return sum;
}

int Watch::timed_queues() const {
  const std::scoped_lock lock(mutex);
  return state.timed_queues;
}

int Watch::live_objects() const {
  const std::scoped_lock lock(mutex);
  return state.live_objects;
}

std::set<std::string> Watch::launched_kernels() const {
  const std::scoped_lock lock(mutex);
  return state.launched_kernels;
}

}  // namespace seam
