#include "seam.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <array>
#include <map>
#include <mutex>
#include <optional>

#ifdef WITH_CUDA
#include "device/cuda/driver.hpp"
#endif

namespace seam {
namespace {

struct State {
  int countdown = 0;
  std::optional<Purpose> failing;
  bool broken = false;
  std::string failed_function;
  std::map<Purpose, int> calls;
  int orderings = 0;
  int live_objects = 0;
  std::set<std::string> launched_kernels;
};

// Never destroyed: the plugin may release objects while the process exits.
std::mutex& mutex = *new std::mutex;
State& state = *new State;

enum class Verdict { pass, fail, ignore };

// `does_work` is true of the calls that move or make pixels.
Verdict judge(const char* function, Purpose purpose, bool does_work = false) {
  const std::scoped_lock lock(mutex);
  ++state.calls[purpose];
  const std::string_view name = function;
  if (name.ends_with("WithWaitList") || name == "cuEventRecord" || name == "cuStreamWaitEvent")
    ++state.orderings;
  const bool its_turn = state.countdown > 0 && --state.countdown == 0;
  if (its_turn || state.failing == purpose || (state.broken && purpose == Purpose::finish)) {
    state.failed_function = function;
    return Verdict::fail;
  }
  return state.broken && does_work ? Verdict::ignore : Verdict::pass;
}

void count_objects(int change) {
  const std::scoped_lock lock(mutex);
  state.live_objects += change;
}

template <typename Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// Stands for an OpenCL function that returns an error code. If it takes a place for an event, that is
// `event`.
template <typename Call>
cl_int command(const char* function, Purpose purpose, bool does_work, const cl_event* event, Call call) {
  const Verdict verdict = judge(function, purpose, does_work && event == nullptr);
  if (verdict == Verdict::ignore) return CL_SUCCESS;
  // Work that a wait reports as failed has ended.
  const cl_int result = verdict == Verdict::pass || purpose == Purpose::finish ? call() : CL_SUCCESS;
  if (verdict == Verdict::fail) return CL_OUT_OF_RESOURCES;
  if (result == CL_SUCCESS && event != nullptr) count_objects(1);
  return result;
}

// Stands for an OpenCL function that returns what it made.
template <typename Call>
auto creation(const char* function, Purpose purpose, int objects, cl_int* error, Call call)
    -> decltype(call()) {
  if (judge(function, purpose) == Verdict::fail) {
    if (error != nullptr) *error = CL_OUT_OF_HOST_MEMORY;
    return nullptr;
  }
  const auto made = call();
  if (made != nullptr) count_objects(objects);
  return made;
}

void note_launch(cl_kernel kernel, cl_uint dimensions, const size_t* group) {
  std::array<char, 128> name{};
  clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  std::string launch = name.data();
  for (cl_uint i = 0; group != nullptr && i < dimensions; ++i) launch += " " + std::to_string(group[i]);
  const std::scoped_lock lock(mutex);
  state.launched_kernels.insert(launch);
}

#ifdef WITH_CUDA
using gpufilters::cuda::Driver;

// Replaces one entry of the plugin's table of CUDA functions.
template <auto kEntry>
struct Hook;

template <typename... Arguments, CUresult (*Driver::*kEntry)(Arguments...)>
struct Hook<kEntry> {
  // With no purpose the call is only counted: a release cannot be asked to fail and also not to leak.
  static void install(const char* function, std::optional<Purpose> purpose, int objects, bool does_work) {
    auto& table = const_cast<Driver&>(gpufilters::cuda::driver());
    hook = {table.*kEntry, function, purpose, objects, does_work};
    table.*kEntry = call;
  }

  static CUresult call(Arguments... arguments) {
    const Verdict verdict =
        hook.purpose ? judge(hook.function, *hook.purpose, hook.does_work) : Verdict::pass;
    if (verdict == Verdict::ignore) return CUDA_SUCCESS;
    if (verdict == Verdict::fail && hook.purpose != Purpose::finish) return CUDA_ERROR_OUT_OF_MEMORY;
    const CUresult result = hook.real(arguments...);
    if (result == CUDA_SUCCESS) count_objects(hook.objects);
    return verdict == Verdict::fail && result != CUDA_ERROR_NOT_READY ? CUDA_ERROR_LAUNCH_FAILED : result;
  }

  static inline struct {
    CUresult (*real)(Arguments...);
    const char* function;
    std::optional<Purpose> purpose;
    int objects;
    bool does_work;
  } hook{};
};

void hook_cuda() {
  if (!gpufilters::cuda::driver().problem.empty()) return;
#define HOOK(function, purpose, objects, does_work) \
  Hook<&Driver::function>::install(#function, purpose, objects, does_work)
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
  HOOK(cuLaunchKernel, Purpose::submit, 0, true);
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
  std::call_once(hooked, hook_cuda);
  const std::scoped_lock lock(mutex);
  state = {};
}

Watch::~Watch() { mend(); }

void Watch::fail_call(int number) {
  const std::scoped_lock lock(mutex);
  state.countdown = number;
  state.failed_function.clear();
}

void Watch::fail_every(Purpose purpose) {
  const std::scoped_lock lock(mutex);
  state.failing = purpose;
}

void Watch::break_device() {
  const std::scoped_lock lock(mutex);
  state.broken = true;
}

void Watch::mend() {
  const std::scoped_lock lock(mutex);
  state.countdown = 0;
  state.failing.reset();
  state.broken = false;
}

std::string Watch::failed_function() const {
  const std::scoped_lock lock(mutex);
  return state.failed_function;
}

int Watch::calls(Purpose purpose) const {
  const std::scoped_lock lock(mutex);
  return state.calls[purpose];
}

int Watch::orderings() const {
  const std::scoped_lock lock(mutex);
  return state.orderings;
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

// The linker binds the plugin's calls to these, ahead of the OpenCL loader's.

using enum seam::Purpose;

#define REAL(function) static auto* const real = seam::real<decltype(function)>(#function)

#define COMMAND(function, purpose, does_work, event, parameters, arguments)                     \
  cl_int function parameters {                                                                  \
    REAL(function);                                                                             \
    return seam::command(#function, purpose, does_work, event, [&] { return real arguments; }); \
  }

#define CREATION(Made, function, purpose, objects, parameters, arguments)                      \
  Made function parameters {                                                                   \
    REAL(function);                                                                            \
    return seam::creation(#function, purpose, objects, error, [&] { return real arguments; }); \
  }

#define REFERENCE(function, Object, change) \
  cl_int function(Object object) {          \
    REAL(function);                         \
    seam::count_objects(change);            \
    return real(object);                    \
  }

// The last parameters of every enqueueing function, and of every query.
#define WAITS cl_uint count, const cl_event *after, cl_event *event
#define ANSWER size_t room, void *answer, size_t *size

// clang-format off
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
COMMAND(clGetDeviceInfo, describe, false, nullptr,
        (cl_device_id device, cl_device_info what, ANSWER), (device, what, room, answer, size))
COMMAND(clGetKernelWorkGroupInfo, describe, false, nullptr,
        (cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what, ANSWER),
        (kernel, device, what, room, answer, size))
COMMAND(clGetEventProfilingInfo, describe, false, nullptr,
        (cl_event timed, cl_profiling_info what, ANSWER), (timed, what, room, answer, size))
COMMAND(clBuildProgram, compile, false, nullptr,
        (cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
         void (*notify)(cl_program, void*), void* data),
        (program, count, devices, options, notify, data))
COMMAND(clSetKernelArg, submit, false, nullptr,
        (cl_kernel kernel, cl_uint index, size_t size, const void* value), (kernel, index, size, value))
COMMAND(clEnqueueNDRangeKernel, submit, true, event,
        (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* start, const size_t* all,
         const size_t* group, WAITS),
        (queue, (seam::note_launch(kernel, dimensions, group), kernel), dimensions, start, all, group, count,
         after, event))
COMMAND(clEnqueueWriteBuffer, submit, true, event,
        (cl_command_queue queue, cl_mem to, cl_bool block, size_t at, size_t size, const void* from, WAITS),
        (queue, to, block, at, size, from, count, after, event))
COMMAND(clEnqueueReadBuffer, submit, true, event,
        (cl_command_queue queue, cl_mem from, cl_bool block, size_t at, size_t size, void* to, WAITS),
        (queue, from, block, at, size, to, count, after, event))
COMMAND(clEnqueueCopyBuffer, submit, true, event,
        (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_at, size_t to_at, size_t size, WAITS),
        (queue, from, to, from_at, to_at, size, count, after, event))
COMMAND(clEnqueueFillBuffer, submit, true, event,
        (cl_command_queue queue, cl_mem to, const void* value, size_t bytes, size_t at, size_t size, WAITS),
        (queue, to, value, bytes, at, size, count, after, event))
COMMAND(clEnqueueCopyBufferToImage, submit, true, event,
        (cl_command_queue queue, cl_mem from, cl_mem to, size_t at, const size_t* corner, const size_t* region,
         WAITS),
        (queue, from, to, at, corner, region, count, after, event))
COMMAND(clEnqueueMarkerWithWaitList, submit, false, event,
        (cl_command_queue queue, WAITS), (queue, count, after, event))
COMMAND(clEnqueueBarrierWithWaitList, submit, false, event,
        (cl_command_queue queue, WAITS), (queue, count, after, event))
COMMAND(clFlush, submit, false, nullptr, (cl_command_queue queue), (queue))
COMMAND(clFinish, finish, false, nullptr, (cl_command_queue queue), (queue))
COMMAND(clWaitForEvents, finish, false, nullptr, (cl_uint count, const cl_event* events), (count, events))
COMMAND(clGetEventInfo, finish, false, nullptr,
        (cl_event asked, cl_event_info what, ANSWER), (asked, what, room, answer, size))

CREATION(cl_context, clCreateContext, create, 0,
         (const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
          void (*notify)(const char*, const void*, size_t, void*), void* data, cl_int* error),
         (properties, count, devices, notify, data, error))
CREATION(cl_program, clCreateProgramWithSource, compile, 0,
         (cl_context context, cl_uint count, const char** texts, const size_t* sizes, cl_int* error),
         (context, count, texts, sizes, error))
CREATION(cl_kernel, clCreateKernel, create, 1,
         (cl_program program, const char* name, cl_int* error), (program, name, error))
CREATION(cl_command_queue, clCreateCommandQueue, create, 1,
         (cl_context context, cl_device_id device, cl_command_queue_properties properties, cl_int* error),
         (context, device, properties, error))
CREATION(cl_mem, clCreateBuffer, host != nullptr ? submit : create, 1,  // Wrapping memory allocates none.
         (cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* error),
         (context, flags, size, host, error))
CREATION(cl_mem, clCreateImage, create, 1,
         (cl_context context, cl_mem_flags flags, const cl_image_format* format, const cl_image_desc* shape,
          void* host, cl_int* error),
         (context, flags, format, shape, host, error))
CREATION(void*, clEnqueueMapBuffer, pin, event != nullptr,
         (cl_command_queue queue, cl_mem buffer, cl_bool block, cl_map_flags flags, size_t at, size_t size, WAITS,
          cl_int* error),
         (queue, buffer, block, flags, at, size, count, after, event, error))

REFERENCE(clRetainKernel, cl_kernel, 1)
REFERENCE(clReleaseKernel, cl_kernel, -1)
REFERENCE(clRetainCommandQueue, cl_command_queue, 1)
REFERENCE(clReleaseCommandQueue, cl_command_queue, -1)
REFERENCE(clRetainMemObject, cl_mem, 1)
REFERENCE(clReleaseMemObject, cl_mem, -1)
REFERENCE(clRetainEvent, cl_event, 1)
REFERENCE(clReleaseEvent, cl_event, -1)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
// clang-format on
