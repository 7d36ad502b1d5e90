// A stand-in V4L2 camera at /dev/video0 for the stock v4l2src. Load it with LD_PRELOAD.
//
// It gives 640x480 YUY2 at 30 frames a second: a white box that slides over a dark ground.
//   MOCK_CAMERA_YUY2=FILE  shows that raw 640x480 frame instead.
//   MOCK_CAMERA_JPEG=FILE  makes it an MJPEG-only camera that serves that 640x480 picture.
//
// A buffer is overwritten as soon as it is queued again, so a reader that gives one back early sees it.

// These would rename the C library's functions, which this file must define under their own names.
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <iterator>
#include <mutex>
#include <string>
#include <thread>

namespace {

constexpr const char* kPath = "/dev/video0";
constexpr unsigned kWidth = 640;
constexpr unsigned kHeight = 480;
constexpr unsigned kFrameBytes = kWidth * kHeight * 2;  // A whole number of pages, as mmap offsets need.
constexpr unsigned kMaxBuffers = 8;
constexpr v4l2_fract kInterval{1, 30};

template <typename Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

template <size_t kSize>
void set_name(__u8 (&field)[kSize], const std::string& name) {
  field[name.copy(reinterpret_cast<char*>(field), kSize - 1)] = 0;
}

std::string file_named_by(const char* variable) {
  const char* path = std::getenv(variable);
  if (path == nullptr) return {};
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string sliding_box(unsigned frame_number) {
  std::string frame(kFrameBytes, '\x80');
  const unsigned left = 100 + frame_number * 4 % 240;
  for (unsigned y = 0; y < kHeight; ++y) {
    for (unsigned x = 0; x < kWidth; ++x) {
      const bool inside = x >= left && x < left + 200 && y >= 140 && y < 340;
      frame[(y * kWidth + x) * 2] = static_cast<char>(inside ? 235 : 40);
    }
  }
  return frame;
}

// The buffers live in a memory file, so mmap and poll on the camera's descriptor need no stand-in.
class Camera {
 public:
  Camera() {
    if (ftruncate(file_, off_t{kFrameBytes} * kMaxBuffers) != 0) std::abort();
  }

  int open() const { return dup(file_); }

  // v4l2src duplicates its descriptor, so they are told apart by inode.
  bool owns(int descriptor) const {
    struct stat ours {};
    struct stat theirs {};
    return fstat(file_, &ours) == 0 && fstat(descriptor, &theirs) == 0 && ours.st_dev == theirs.st_dev &&
           ours.st_ino == theirs.st_ino;
  }

  // Returns 0 or an errno value.
  int control(unsigned request, void* argument) {
    if (request == VIDIOC_DQBUF) std::this_thread::sleep_for(std::chrono::seconds(1) / 30.0);
    const std::scoped_lock lock(mutex_);
    switch (request) {
      case VIDIOC_QUERYCAP: return describe(*static_cast<v4l2_capability*>(argument));
      case VIDIOC_ENUMINPUT: return describe(*static_cast<v4l2_input*>(argument));
      case VIDIOC_ENUM_FMT: return describe(*static_cast<v4l2_fmtdesc*>(argument));
      case VIDIOC_ENUM_FRAMESIZES: return describe(*static_cast<v4l2_frmsizeenum*>(argument));
      case VIDIOC_ENUM_FRAMEINTERVALS: return describe(*static_cast<v4l2_frmivalenum*>(argument));
      case VIDIOC_G_FMT:
      case VIDIOC_TRY_FMT:
      case VIDIOC_S_FMT: return describe(*static_cast<v4l2_format*>(argument));
      case VIDIOC_G_PARM:
      case VIDIOC_S_PARM: return describe(*static_cast<v4l2_streamparm*>(argument));
      case VIDIOC_QUERYBUF: return describe(*static_cast<v4l2_buffer*>(argument));
      case VIDIOC_REQBUFS: return allocate(*static_cast<v4l2_requestbuffers*>(argument));
      case VIDIOC_QBUF: return enqueue(*static_cast<v4l2_buffer*>(argument));
      case VIDIOC_DQBUF: return dequeue(*static_cast<v4l2_buffer*>(argument));
      case VIDIOC_G_INPUT: *static_cast<int*>(argument) = 0; return 0;
      case VIDIOC_STREAMON: return 0;
      case VIDIOC_STREAMOFF: queued_.clear(); return 0;
      case VIDIOC_QUERYCTRL: return EINVAL;
      default: return ENOTTY;
    }
  }

 private:
  unsigned pixel_format() const { return jpeg_.empty() ? V4L2_PIX_FMT_YUYV : V4L2_PIX_FMT_MJPEG; }

  static int describe(v4l2_capability& camera) {
    camera = {};
    set_name(camera.driver, "mock");
    set_name(camera.card, "Stand-in camera");
    camera.device_caps = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
    camera.capabilities = camera.device_caps | V4L2_CAP_DEVICE_CAPS;
    return 0;
  }

  static int describe(v4l2_input& input) {
    set_name(input.name, "Lens");
    input.type = V4L2_INPUT_TYPE_CAMERA;
    return input.index == 0 ? 0 : EINVAL;
  }

  int describe(v4l2_fmtdesc& format) const {
    format.pixelformat = pixel_format();
    format.flags = jpeg_.empty() ? 0 : V4L2_FMT_FLAG_COMPRESSED;
    return format.index == 0 && format.type == V4L2_BUF_TYPE_VIDEO_CAPTURE ? 0 : EINVAL;
  }

  static int describe(v4l2_frmsizeenum& size) {
    size.type = V4L2_FRMSIZE_TYPE_DISCRETE;
    size.discrete = {kWidth, kHeight};
    return size.index == 0 ? 0 : EINVAL;
  }

  static int describe(v4l2_frmivalenum& interval) {
    interval.type = V4L2_FRMIVAL_TYPE_DISCRETE;
    interval.discrete = kInterval;
    return interval.index == 0 ? 0 : EINVAL;
  }

  int describe(v4l2_format& format) const {
    v4l2_pix_format& picture = format.fmt.pix;
    picture = {};
    picture.width = kWidth;
    picture.height = kHeight;
    picture.pixelformat = pixel_format();
    picture.field = V4L2_FIELD_NONE;
    picture.bytesperline = jpeg_.empty() ? kWidth * 2 : 0;
    picture.sizeimage = kFrameBytes;
    picture.colorspace = V4L2_COLORSPACE_SRGB;
    return 0;
  }

  static int describe(v4l2_streamparm& stream) {
    stream.parm.capture.capability = V4L2_CAP_TIMEPERFRAME;
    stream.parm.capture.timeperframe = kInterval;
    return 0;
  }

  int describe(v4l2_buffer& buffer) const {
    buffer.length = kFrameBytes;
    buffer.m.offset = buffer.index * kFrameBytes;
    buffer.field = V4L2_FIELD_NONE;
    buffer.flags = V4L2_BUF_FLAG_MAPPED;
    return buffer.index < buffer_count_ ? 0 : EINVAL;
  }

  int allocate(v4l2_requestbuffers& request) {
    if (request.memory != V4L2_MEMORY_MMAP) return EINVAL;
    buffer_count_ = request.count = std::min(request.count, kMaxBuffers);
    queued_.clear();
    return 0;
  }

  int enqueue(v4l2_buffer& buffer) {
    if (const int error = describe(buffer)) return error;
    buffer.flags |= V4L2_BUF_FLAG_QUEUED;
    queued_.push_back(buffer.index);
    return fill(buffer, std::string(kFrameBytes, '\x5a'));
  }

  int dequeue(v4l2_buffer& buffer) {
    if (queued_.empty()) return EINVAL;
    buffer.index = queued_.front();
    queued_.pop_front();
    describe(buffer);
    const std::string picture = !jpeg_.empty() ? jpeg_ : !still_.empty() ? still_ : sliding_box(sequence_);
    const auto now = std::chrono::duration_cast<std::chrono::microseconds>(
        std::chrono::steady_clock::now().time_since_epoch());
    buffer.timestamp = {now.count() / 1'000'000, now.count() % 1'000'000};
    buffer.flags |= V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
    buffer.sequence = sequence_++;
    buffer.bytesused = picture.size();
    return fill(buffer, picture);
  }

  int fill(const v4l2_buffer& buffer, const std::string& bytes) const {
    if (bytes.size() > kFrameBytes) return EIO;
    return pwrite(file_, bytes.data(), bytes.size(), buffer.m.offset) < 0 ? EIO : 0;
  }

  const int file_ = memfd_create("mock-camera", MFD_CLOEXEC);
  const std::string jpeg_ = file_named_by("MOCK_CAMERA_JPEG");
  const std::string still_ = file_named_by("MOCK_CAMERA_YUY2");
  std::mutex mutex_;
  std::deque<unsigned> queued_;
  unsigned buffer_count_ = 0;
  unsigned sequence_ = 0;
};

// Never destroyed: other threads may call ioctl while the process exits.
Camera& camera() {
  static Camera* const instance = new Camera;
  return *instance;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int stat64(const char* file, struct stat64* buf) noexcept {
  if (std::strcmp(file, kPath) != 0) return real<int(const char*, struct stat64*)>("stat64")(file, buf);
  *buf = {};
  buf->st_mode = S_IFCHR | 0666;
  return 0;
}

int open64(const char* file, int oflag, ...) {
  if (std::strcmp(file, kPath) == 0) return camera().open();
  va_list rest;
  va_start(rest, oflag);
  const bool creates = (oflag & O_CREAT) != 0 || (oflag & O_TMPFILE) == O_TMPFILE;
  const mode_t mode = creates ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return real<int(const char*, int, ...)>("open64")(file, oflag, mode);
}

int ioctl(int descriptor, unsigned long request, ...) noexcept {
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  if (_IOC_TYPE(request) != 'V' || !camera().owns(descriptor)) {
    return real<int(int, unsigned long, ...)>("ioctl")(descriptor, request, argument);
  }
  const int error = camera().control(static_cast<unsigned>(request), argument);
  if (error != 0) errno = error;
  return error == 0 ? 0 : -1;
}

}  // extern "C"
#pragma GCC visibility pop
