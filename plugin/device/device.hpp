// What a back end provides. Every call reports failure by throwing DeviceError, and may be made from
// any thread unless it says otherwise. Objects may outlive the Device that made them.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "device/device_info.hpp"

namespace gpufilters {

/// Base of objects that own a handle and so are neither copied nor moved.
class Resource {
 public:
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;
};

/// A point in a queue.
class Event : public Resource {
 public:
  /// Blocks until the work before this point is done; throws if that work failed.
  virtual void wait() const = 0;
  [[nodiscard]] virtual bool finished() const = 0;
  /// Device time from `start` to here. Both are finished, and they and their queue have Timing::On.
  [[nodiscard]] virtual std::chrono::nanoseconds since(const Event& start) const = 0;
};
using EventPtr = std::shared_ptr<const Event>;
enum class Timing { Off, On };

/// Memory that kernels address. Its start is aligned to at least 16 bytes, unless it is borrowed.
class Buffer : public Resource {
 public:
  /// Its CUdeviceptr or cl_mem, for others' code.
  [[nodiscard]] virtual void* native() const = 0;
};

enum class HostAccess { Read, Write };

/// Host memory, aligned to at least 64 bytes.
class HostBuffer : public Resource {
 public:
  [[nodiscard]] virtual std::byte* data() const = 0;
};

struct ImageFormat {
  int width = 0;
  int height = 0;
  int channels = 0;      ///< 1, 2 or 4.
  int sample_bytes = 0;  ///< 1 or 2, read as 0..1.

  [[nodiscard]] std::size_t row_bytes() const { return std::size_t{1} * width * channels * sample_bytes; }
};

struct Argument;

/// Pixels that kernels read through a sampler: bilinear, unnormalised coordinates, clamped to the edge. It
/// shows either rows of a buffer or what a kernel has written to its own memory. One thread at a time uses
/// it, and it must outlive the launches that read it.
class Image : public Resource {
 public:
  /// Its own memory, as a kernel's WRITABLE_IMAGE.
  [[nodiscard]] virtual Argument writable() const = 0;
  /// Of the rows in its own memory.
  [[nodiscard]] virtual std::size_t stride() const = 0;
};

/// One thread at a time launches it.
class Kernel : public Resource {
 public:
  [[nodiscard]] virtual int max_group_size() const = 0;
};

struct Extent {
  int x = 1;
  int y = 1;

  bool operator==(const Extent&) const = default;
};

struct Grid {
  Extent groups;
  Extent group_size;
};

/// A kernel's argument: a buffer, an image, or a value that is copied at the launch.
struct Argument {
  Argument(const Buffer& buffer) : value(&buffer) {}
  /// Null for a buffer that this launch does not touch.
  Argument(const Buffer* buffer) : value(buffer) {}
  Argument(const Image& image) : value(&image) {}
  template <typename T>
  requires std::is_trivially_copyable_v<T> &&(!std::is_pointer_v<T>)&&(sizeof(T) % 4 == 0)
      Argument(const T& plain)
      : value(std::as_bytes(std::span(&plain, 1))) {}

  std::variant<const Buffer*, const Image*, std::span<const std::byte>> value;
};

/// Runs commands in order. Submitting does not wait for the device, so host memory and buffers must stay as
/// they are until an event recorded afterwards has finished.
class Queue : public Resource {
 public:
  virtual void upload(const Buffer& target, const std::byte* source, std::size_t size) = 0;
  virtual void download(std::byte* target, const Buffer& source, std::size_t size) = 0;
  virtual void copy(const Buffer& target, const Buffer& source, std::size_t size) = 0;
  virtual void clear(const Buffer& target, std::size_t size) = 0;
  /// Lends the host a shared buffer, from when the queue has come this far until `unmap`. Meanwhile kernels
  /// may read it if the host only reads, and none may write it.
  virtual std::byte* map(const Buffer& shared, std::size_t size, HostAccess access) = 0;
  virtual void unmap(const Buffer& shared, std::byte* mapped) = 0;
  /// Makes `image` show these rows to the launches that follow. False, and nothing done, if a kernel would
  /// get them there sooner, or they do not lie as it needs.
  [[nodiscard]] virtual bool show_rows(Image& image, const Buffer& source, std::size_t offset,
                                       std::size_t stride) = 0;
  /// Makes it show its own memory.
  virtual void show_written(Image& image) = 0;
  virtual void launch(Kernel& kernel, const Grid& grid, std::initializer_list<Argument> arguments) = 0;
  /// Marks the end of the commands so far, and makes sure that they start.
  virtual EventPtr record(Timing timing) = 0;
  /// Holds later commands back until `event`, which is from the same device.
  virtual void wait_for(const Event& event) = 0;
  /// Blocks until nothing runs any more, and reports nothing: for clean-up after a failure.
  virtual void drain() noexcept = 0;

  /// Its CUstream or cl_command_queue. What others' code now submits to that follows the commands so far.
  virtual void* native() = 0;

  /// One thread gives the commands between these two, which the queue may then submit together.
  virtual void begin_batch() {}
  virtual void end_batch() {}
  /// In place of `end_batch`, or after it has failed: drops what is not submitted yet.
  virtual void drop_batch() noexcept {}

  /// Blocks until the commands so far are done; throws if one failed.
  void finish() { record(Timing::Off)->wait(); }
};

/// One file of kernels/, as it is embedded in the plugin, or a text that is made at run time.
struct Program {
  std::string_view name;
  std::string_view source;
  std::string_view cuda_binary;  ///< If there is none, CUDA compiles the source.
  /// It has a user's code: its divisions and roots are exact where they can be, and it decides on warnings.
  bool is_users = false;
  bool goes_by_family = false;  ///< See FamilyKernels.
};

/// A program's text is at fault, or its compiler.
class CompileError : public DeviceError {
 public:
  CompileError(const std::string& failure, std::string compiler_log)
      : DeviceError(failure + " The compiler said: " + compiler_log), log(std::move(compiler_log)) {}

  std::string log;
};

struct Commons;

/// In place of the size of a kernel's argument.
inline constexpr std::size_t kBufferArgument = 0, kImageArgument = 1;

/// The most that any kernel is given. OpenCL's embedded profile may allow less.
inline constexpr std::size_t kMostArgumentBytes = 512;

/// A context on one device, with the programs that have been built for it.
class Device : public Resource {
 public:
  explicit Device(DeviceInfo info);
  ~Device() override;

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] Commons& commons() const { return *commons_; }
  /// True once a fault has left the context unusable.
  [[nodiscard]] virtual bool lost() const = 0;

  struct Native {
    void* context;  ///< A CUcontext or cl_context.
    void* device;   ///< A cl_device_id. CUDA's device is its index.
  };
  [[nodiscard]] virtual Native native() const = 0;

  /// Timing slows every command on some drivers.
  virtual std::unique_ptr<Queue> create_queue(Timing timing) = 0;
  virtual std::unique_ptr<Buffer> allocate(std::size_t size) = 0;
  /// Host memory that transfers at the bus's full speed.
  virtual std::unique_ptr<HostBuffer> allocate_pinned(std::size_t size) = 0;
  /// Memory that the host and kernels take turns with, and that a device which shares host memory never
  /// copies.
  virtual std::unique_ptr<Buffer> allocate_shared(std::size_t size) = 0;
  /// Lets kernels read someone's memory where it lies. It must not change while the result lives. Null if
  /// that cannot be done without a copy.
  virtual std::shared_ptr<const Buffer> borrow_host_memory(const std::byte* /*memory*/,
                                                           std::size_t /*size*/) {
    return nullptr;
  }
  /// Null if the device has no such image.
  virtual std::unique_ptr<Image> create_image(const ImageFormat& format) = 0;
  /// Blocks until all work that anyone has given to the context so far is done. It may hold up their next.
  virtual void await_all_users() {}
  /// Throws unless it can build a program from its source alone.
  virtual void require_compiler() const {}
  /// Builds a program the first time that it meets its contents.
  virtual std::unique_ptr<Kernel> create_kernel(const Program& program, const char* name) = 0;
  /// Leaves no compiling for the first launch of a kernel, whose arguments have these sizes.
  virtual void warm(Kernel& /*kernel*/, std::span<const std::size_t> /*sizes*/) {}

 private:
  DeviceInfo info_;
  std::unique_ptr<Commons> commons_;
};

}  // namespace gpufilters
