// NVIDIA's Performance Primitives as a peer, on the primary context.
#include <nppi.h>

#include <array>
#include <cmath>
#include <numbers>

#include "device/cuda/resources.hpp"
#include "device/registry.hpp"
#include "families.hpp"
#include "harness/cuda_call.hpp"
#include "kernels/rig.hpp"
#include "reference/light.hpp"

namespace bench {
namespace {

using namespace gpufilters;

constexpr int kBins = 256;
constexpr Npp8u kThreshold = 123;

void check(NppStatus status) {
  if (status < 0) throw std::runtime_error("NPP gave error " + std::to_string(status) + ".");
}

template <typename T = Npp8u>
T* address(const Buffer& buffer) {
  return reinterpret_cast<T*>(cuda::address_of(buffer));  // NOLINT(performance-no-int-to-ptr)
}

NppStreamContext stream_context(const Device& device, CUstream stream) {
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    cuda::check(cuda::driver().cuDeviceGetAttribute(&value, which, device.info().index), "describe a device");
    return value;
  };
  NppStreamContext context{};
  context.hStream = stream;
  context.nCudaDeviceId = device.info().index;
  context.nMultiProcessorCount = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  context.nMaxThreadsPerMultiProcessor = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
  context.nMaxThreadsPerBlock = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  context.nSharedMemPerBlock = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
  context.nCudaDevAttrComputeCapabilityMajor = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  context.nCudaDevAttrComputeCapabilityMinor = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  context.nStreamFlags = CU_STREAM_NON_BLOCKING;
  return context;
}

std::shared_ptr<CUstream_st> make_stream(const Device& device) {
  make_current(device);
  CUstream stream = nullptr;
  cuda::check(cuda::driver().cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING), "create a stream");
  return {stream, cuda::driver().cuStreamDestroy};
}

/// The calls that come nearest to one job.
class Npp {
 public:
  using Calls = void (Npp::*)(const Npp8u* source, Npp8u* target);

  Npp(const DeviceInfo& device, const Job& job, const Bytes& frame, Calls calls)
      : device_(open_device(device)),
        stream_(make_stream(*device_)),
        queue_(cuda::borrow_stream(*device_, stream_.get())),
        context_(stream_context(*device_, stream_.get())),
        size_{job.size.width, job.size.height},
        scaled_{job.output_size().width, job.output_size().height},
        window_(job.workload->window),
        from_(static_cast<int>(job.input_info().planes[0].stride)),
        to_(static_cast<int>(job.output_info().planes[0].stride)),
        gray_(device_->allocate(job.output_bytes())),
        rig_(*device_, *queue_, frame,
             job.workload->counts() ? 3 * kBins * sizeof(Npp32s) : job.output_bytes(),
             [this, calls](const Buffer& source, const Buffer& target) {
               (this->*calls)(address(source), address(target));
             }) {}

  Rig& rig() { return rig_; }

  /// NPP's 5x5 Gaussian is its nearest to a sigma of 1. Its Canny does not trace edges to their end.
  void canny(const Npp8u* source, Npp8u* target) {
    if (!scratch_) {
      int bytes = 0;
      check(nppiFilterCannyBorderGetBufferSize(size_, &bytes));
      scratch_ = device_->allocate(bytes);
    }
    check(nppiFilterGaussBorder_8u_C1R_Ctx(source, from_, size_, {0, 0}, address(*gray_), to_, size_,
                                           NPP_MASK_SIZE_5_X_5, NPP_BORDER_REPLICATE, context_));
    check(nppiFilterCannyBorder_8u_C1R_Ctx(address(*gray_), to_, size_, {0, 0}, target, to_, size_,
                                           NPP_FILTER_SOBEL, NPP_MASK_SIZE_3_X_3, 50, 150, nppiNormL2,
                                           NPP_BORDER_REPLICATE, address(*scratch_), context_));
  }

  void gray(const Npp8u* source, Npp8u* target) {
    constexpr Npp32f kTwist[3][4] = {
        {.299F, .587F, .114F, 0}, {.299F, .587F, .114F, 0}, {.299F, .587F, .114F, 0}};
    check(nppiColorTwist32f_8u_AC4R_Ctx(source, from_, target, to_, size_, kTwist, context_));
  }

  /// Trilinear, with 8 bits for each value.
  void look_up(const Npp8u* source, Npp8u* target) {
    constexpr int kPoints = 33;
    if (!scratch_) {
      std::vector<Npp8u> cube;
      for (const auto& [r, g, b] : reference::Lut::sample(kPoints).cube) {
        for (const double value : {r, g, b, 1.0})
          cube.push_back(static_cast<Npp8u>(255 * std::clamp(value, 0.0, 1.0)));
      }
      scratch_ = device_->allocate(cube.size());
      queue_->upload(*scratch_, std::as_bytes(std::span(cube)).data(), cube.size());
      queue_->finish();
    }
    std::array<Npp8u, kPoints> steps{};
    for (int i = 0; i < kPoints; ++i) steps[i] = std::min(8 * i, 255);
    std::array levels = {steps.data(), steps.data(), steps.data()};
    std::array counts = {kPoints, kPoints, kPoints};
    check(nppiLUT_Trilinear_8u_C4R_Ctx(source, from_, target, to_, size_, address<Npp32u>(*scratch_),
                                       levels.data(), counts.data(), context_));
  }

  void to_gray(const Npp8u* source, Npp8u* target) {
    check(nppiRGBToGray_8u_AC4C1R_Ctx(source, from_, target, to_, size_, context_));
  }

  void binarize_gray(const Npp8u* source, Npp8u* target) {
    check(nppiCompareC_8u_C1R_Ctx(source, to_, kThreshold, target, to_, size_, NPP_CMP_GREATER, context_));
  }

  void binarize_to_gray(const Npp8u* source, Npp8u* target) {
    to_gray(source, address(*gray_));
    binarize_gray(address(*gray_), target);
  }

  /// Each channel by itself, which is less work than ours.
  void binarize(const Npp8u* source, Npp8u* target) {
    const auto all = [](Npp8u value) { return std::array{value, value, value}; };
    check(nppiThreshold_LTValGTVal_8u_AC4R_Ctx(source, from_, target, to_, size_, all(kThreshold).data(),
                                               all(0).data(), all(kThreshold).data(), all(255).data(),
                                               context_));
  }

  void mirror(const Npp8u* source, Npp8u* target) {
    const auto function = is_gray() ? nppiMirror_8u_C1R_Ctx : nppiMirror_8u_C4R_Ctx;
    check(function(source, from_, target, to_, size_, NPP_VERTICAL_AXIS, context_));
  }

  void transpose(const Npp8u* source, Npp8u* target) {
    const auto function = is_gray() ? nppiTranspose_8u_C1R_Ctx : nppiTranspose_8u_C4R_Ctx;
    check(function(source, from_, target, to_, size_, context_));
  }

  /// NPP turns counter-clockwise about the origin, and leaves the corners as they were.
  void rotate(const Npp8u* source, Npp8u* target) {
    fill(target);
    const double cos = std::cos(std::numbers::pi / 6);
    const double sin = std::sin(std::numbers::pi / 6);
    const double x = (size_.width - 1) / 2.0;
    const double y = (size_.height - 1) / 2.0;
    const auto function = is_gray() ? nppiRotate_8u_C1R_Ctx : nppiRotate_8u_C4R_Ctx;
    check(function(source, size_, from_, whole(size_), target, to_, whole(size_), -30, x - cos * x + sin * y,
                   y - sin * x - cos * y, NPPI_INTER_LINEAR, context_));
  }

  void histogram(const Npp8u* source, Npp8u* target) {
    std::array levels = {kBins + 1, kBins + 1, kBins + 1};
    std::array lowest = {0, 0, 0};
    std::array beyond = {kBins, kBins, kBins};
    if (!scratch_) {
      std::size_t bytes = 0;
      check(nppiHistogramEvenGetBufferSize_8u_AC4R_Ctx(size_, levels.data(), &bytes, context_));
      scratch_ = device_->allocate(bytes);
    }
    auto* const first = reinterpret_cast<Npp32s*>(target);
    std::array bins = {first, first + kBins, first + kBins + kBins};
    check(nppiHistogramEven_8u_AC4R_Ctx(source, from_, size_, bins.data(), levels.data(), lowest.data(),
                                        beyond.data(), address(*scratch_), context_));
  }

  template <int kInterpolation>
  void resize(const Npp8u* source, Npp8u* target) {
    check(nppiResize_8u_C4R_Ctx(source, from_, size_, whole(size_), target, to_, scaled_, whole(scaled_),
                                kInterpolation, context_));
  }

  /// Sixteen frames that follow one another into one, by area.
  void mosaic(const Npp8u* source, Npp8u* target) {
    const NppiSize cell{size_.width / 4, size_.height / 4};
    std::unique_ptr<Buffer>& list = lists_[source];
    if (!list) {
      std::vector<NppiResizeBatchCXR> tiles;
      for (std::ptrdiff_t i = 0; i < 16; ++i)
        tiles.push_back({source + i * from_ * size_.height, from_,
                         target + i / 4 * cell.height * to_ + i % 4 * to_ / 4, to_});
      hold(tiles);
      list = std::move(scratch_);
    }
    check(nppiResizeBatch_8u_C4R_Ctx(size_, whole(size_), cell, whole(cell), NPPI_INTER_SUPER,
                                     address<NppiResizeBatchCXR>(*list), 16, context_));
  }

  /// For limited-range video. Its matrix is BT.709's, and so its bytes differ.
  void nv12_to_rgb(const Npp8u* source, Npp8u* target) {
    const std::array planes = {source, source + std::ptrdiff_t{from_} * size_.height};
    check(nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx(planes.data(), from_, target, 3 * size_.width, size_, context_));
  }

  /// Converts, fills, resizes without antialiasing, and splits.
  void letterbox(const Npp8u* source, Npp8u* target) {
    const std::ptrdiff_t plane = std::ptrdiff_t{scaled_.width} * scaled_.height;
    if (!scratch_) scratch_ = device_->allocate(std::size_t{3} * size_.width * size_.height);
    nv12_to_rgb(source, address(*scratch_));
    constexpr std::array<Npp8u, 3> kBlack{};
    check(nppiSet_8u_C3R_Ctx(kBlack.data(), address(*gray_), 3 * to_, scaled_, context_));
    const NppiSize picture{scaled_.width, scaled_.width * size_.height / size_.width};
    Npp8u* const first = address(*gray_) + std::ptrdiff_t{3} * to_ * ((scaled_.height - picture.height) / 2);
    check(nppiResize_8u_C3R_Ctx(address(*scratch_), 3 * size_.width, size_, whole(size_), first, 3 * to_,
                                picture, whole(picture), NPPI_INTER_LINEAR, context_));
    std::array planes = {target, target + plane, target + 2 * plane};
    check(nppiCopy_8u_C3P3R_Ctx(address(*gray_), 3 * to_, planes.data(), to_, scaled_, context_));
  }

  void demosaic(const Npp8u* source, Npp8u* target) {
    check(nppiCFAToRGBA_8u_C1AC4R_Ctx(source, from_, size_, whole(size_), target, to_, NPPI_BAYER_RGGB,
                                      NPPI_INTER_UNDEFINED, 255, context_));
  }

  void perspective(const Npp8u* source, Npp8u* target) {
    fill(target);
    const std::vector<double> corners = keystone_for({size_.width, size_.height}).corners;
    const double right = size_.width - 1;
    const double bottom = size_.height - 1;
    const double from[4][2] = {{corners[0], corners[1]},
                               {corners[2], corners[3]},
                               {corners[4], corners[5]},
                               {corners[6], corners[7]}};
    const double to[4][2] = {{0, 0}, {right, 0}, {right, bottom}, {0, bottom}};
    check(nppiWarpPerspectiveQuad_8u_C4R_Ctx(source, size_, from_, whole(size_), from, target, to_,
                                             whole(size_), to, NPPI_INTER_LINEAR, context_));
  }

  /// From maps that are made beforehand. This lens leaves nothing to fill.
  void lens(const Npp8u* source, Npp8u* target) {
    const std::ptrdiff_t pixels = std::ptrdiff_t{size_.width} * size_.height;
    if (!scratch_) {
      const Size size{size_.width, size_.height};
      std::vector<float> places = places_of(size, lens_for(size), true);
      std::ranges::copy(places_of(size, lens_for(size), false), std::back_inserter(places));
      hold(places);
    }
    const int stride = size_.width * static_cast<int>(sizeof(float));
    const auto* const maps = address<Npp32f>(*scratch_);
    check(nppiRemap_8u_C4R_Ctx(source, size_, from_, whole(size_), maps, stride, maps + pixels, stride,
                               target, to_, size_, NPPI_INTER_LINEAR, context_));
  }

  /// Its own weights, and a repeated border.
  void gaussian(const Npp8u* source, Npp8u* target) {
    const auto function = is_gray() ? nppiFilterGaussBorder_8u_C1R_Ctx : nppiFilterGaussBorder_8u_C4R_Ctx;
    check(function(source, from_, size_, {0, 0}, target, to_, size_,
                   window_ == 7 ? NPP_MASK_SIZE_7_X_7 : NPP_MASK_SIZE_15_X_15, NPP_BORDER_REPLICATE,
                   context_));
  }

  /// Its border repeats.
  void box(const Npp8u* source, Npp8u* target) {
    check((is_gray() ? nppiFilterBoxBorder_8u_C1R_Ctx : nppiFilterBoxBorder_8u_C4R_Ctx)(
        source, from_, size_, {0, 0}, target, to_, size_, {window_, window_}, {window_ / 2, window_ / 2},
        NPP_BORDER_REPLICATE, context_));
  }

  /// It has no border, so it makes only the pixels whose window is inside.
  void median(const Npp8u* source, Npp8u* target) {
    const int radius = window_ / 2;
    const NppiSize inside{size_.width - 2 * radius, size_.height - 2 * radius};
    if (!scratch_) {
      Npp32u bytes = 0;
      check(nppiFilterMedianGetBufferSize_8u_C1R_Ctx(inside, {window_, window_}, &bytes, context_));
      scratch_ = device_->allocate(bytes + 1);
    }
    const std::ptrdiff_t first = std::ptrdiff_t{radius} * (from_ + 1);
    check(nppiFilterMedian_8u_C1R_Ctx(source + first, from_, target + first, to_, inside, {window_, window_},
                                      {radius, radius}, address(*scratch_), context_));
  }

  /// For a larger rectangle, its maximum filter is faster than its dilation by a mask.
  void dilate(const Npp8u* source, Npp8u* target) {
    if (window_ == 3)
      return check(nppiDilate3x3Border_8u_C1R_Ctx(source, from_, size_, {0, 0}, target, to_, size_,
                                                  NPP_BORDER_REPLICATE, context_));
    check(nppiFilterMaxBorder_8u_C1R_Ctx(source, from_, size_, {0, 0}, target, to_, size_, {window_, window_},
                                         {window_ / 2, window_ / 2}, NPP_BORDER_REPLICATE, context_));
  }

 private:
  void fill(Npp8u* target) {
    constexpr std::array<Npp8u, 4> kBlack = {0, 0, 0, 255};
    check(is_gray() ? nppiSet_8u_C1R_Ctx(0, target, to_, size_, context_)
                    : nppiSet_8u_C4R_Ctx(kBlack.data(), target, to_, size_, context_));
  }

  /// Puts the values in `scratch_`.
  void hold(const auto& values) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
    scratch_ = device_->allocate(bytes.size());
    queue_->upload(*scratch_, bytes.data(), bytes.size());
    queue_->finish();
  }

  static NppiRect whole(NppiSize size) { return {0, 0, size.width, size.height}; }
  [[nodiscard]] bool is_gray() const { return from_ < 4 * size_.width; }

  std::shared_ptr<Device> device_;
  std::shared_ptr<CUstream_st> stream_;
  std::unique_ptr<Queue> queue_;
  NppStreamContext context_;
  NppiSize size_;
  NppiSize scaled_;
  int window_;
  int from_;  ///< The source's stride.
  int to_;    ///< The target's.
  std::unique_ptr<Buffer> gray_;
  std::unique_ptr<Buffer> scratch_;
  std::map<const Npp8u*, std::unique_ptr<Buffer>> lists_;  ///< For each of the rig's sources.
  Rig rig_;
};

Npp::Calls calls_for(const Job& job) {
  static const std::map<std::string, Npp::Calls> all = {
      {"canny/GRAY8/", &Npp::canny},
      {"gray/RGBA/", &Npp::gray},
      {"gray/RGBA-GRAY8/", &Npp::to_gray},
      {"binarize/GRAY8/", &Npp::binarize_gray},
      {"binarize/RGBA/", &Npp::binarize},
      {"binarize/RGBA-GRAY8/", &Npp::binarize_to_gray},
      {"mirror/GRAY8/", &Npp::mirror},
      {"mirror/RGBA/", &Npp::mirror},
      {"turn/GRAY8/", &Npp::transpose},
      {"turn/RGBA/", &Npp::transpose},
      {"rotate/GRAY8/", &Npp::rotate},
      {"rotate/RGBA/", &Npp::rotate},
      {"histogram/RGBA/", &Npp::histogram},
      {"area-to-1080p/RGBA/", &Npp::resize<NPPI_INTER_SUPER>},
      {"nearest-to-1080p/RGBA/", &Npp::resize<NPPI_INTER_NN>},
      {"bilinear-aliased-to-1080p/RGBA/", &Npp::resize<NPPI_INTER_LINEAR>},
      {"bicubic-aliased-to-1080p/RGBA/", &Npp::resize<NPPI_INTER_CUBIC>},
      {"bicubic-to-1080p/RGBA/", &Npp::resize<NPPI_INTER_CUBIC>},
      {"bicubic-to-2160p/RGBA/", &Npp::resize<NPPI_INTER_CUBIC>},
      {"lanczos-to-1080p/RGBA/", &Npp::resize<NPPI_INTER_LANCZOS>},
      {"bilinear-to-2160p/NV12-RGB/", &Npp::nv12_to_rgb},
      {"bilinear-to-640x640/NV12-RGBP/", &Npp::letterbox},
      {"lut-33/RGBA/", &Npp::look_up},
      {"perspective/RGBA/", &Npp::perspective},
      {"lens/RGBA/", &Npp::lens},
      {"gaussian-7/GRAY8/", &Npp::gaussian},
      {"gaussian-7/RGBA/", &Npp::gaussian},
      {"gaussian-15/GRAY8/", &Npp::gaussian},
      {"gaussian-15/RGBA/", &Npp::gaussian},
      {"box-3/", &Npp::box},
      {"box-5/", &Npp::box},
      {"median-", &Npp::median},
      {"dilate-3/GRAY8/", &Npp::dilate},
      {"dilate-15/GRAY8/", &Npp::dilate},
      {"debayer-bilinear/rggb-RGBA/", &Npp::demosaic},
      {"debayer-malvar/rggb-RGBA/", &Npp::demosaic},
  };
  for (const auto& [prefix, calls] : all) {
    if (job.name().starts_with(prefix)) return calls;
  }
  return nullptr;
}

}  // namespace

void add_npp(Suite& suite, Checker& checker) {
  const Contender* cuda = suite.find(&Contender::is_cuda);
  if (cuda == nullptr) return;
  const std::string wall = "mix/wall-16/RGBA/";
  suite.add({wall + "npp", [cuda, &checker]() -> Trial {
               const Job job("mirror", "RGBA", k1080p);
               Bytes frames;
               for (int i = 0; i < 16; ++i) std::ranges::copy(checker.input(job), std::back_inserter(frames));
               auto npp = std::make_shared<Npp>(cuda->info, job, frames, &Npp::mosaic);
               return {[npp] { return npp->rig().sample(); }, "by area"};
             }});
  suite.targets.push_back({wall + ": speed / NPP's", wall + cuda->name, wall + "npp", Rule::Faster, 0.85});
  for (const Job& job : table_jobs(checker.pictures())) {
    const Npp::Calls calls = calls_for(job);
    if (calls == nullptr) continue;
    const auto prepare = [job, cuda, calls, &checker]() -> Trial {
      auto npp = std::make_shared<Npp>(cuda->info, job, checker.input(job), calls);
      return {[npp] { return npp->rig().sample(); }, checker.difference(job, npp->rig().output())};
    };
    suite.cases.push_back(
        {.name = job.case_name("kernel", "npp"), .prepare = prepare, .precompute = checker.precompute(job)});
  }
}

}  // namespace bench
