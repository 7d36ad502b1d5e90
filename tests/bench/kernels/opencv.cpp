// OpenCV as a peer, on all cores.
#include <opencv2/imgproc.hpp>

#include "families.hpp"

namespace bench {
namespace {

using Calls = std::function<void(const cv::Mat& source, cv::Mat& target)>;

Calls perspective(const Job& job) {
  const std::vector<double> numbers = keystone_for(job.size).corners;
  std::vector<cv::Point2f> corners;
  for (std::size_t i = 0; i < numbers.size(); i += 2) corners.emplace_back(numbers[i], numbers[i + 1]);
  const cv::Point2f last(cv::Point(job.size.width - 1, job.size.height - 1));
  const cv::Mat matrix =
      cv::getPerspectiveTransform(corners, std::vector<cv::Point2f>{{0, 0}, {last.x, 0}, last, {0, last.y}});
  return [matrix](const cv::Mat& source, cv::Mat& target) {
    cv::warpPerspective(source, target, matrix, source.size(), cv::INTER_LINEAR, cv::BORDER_CONSTANT,
                        {0, 0, 0, 255});
  };
}

/// Its fastest way: maps in fixed point, made beforehand.
Calls lens(const Job& job) {
  return [size = job.size, whole = cv::Mat(), parts = cv::Mat()](const cv::Mat& source,
                                                                 cv::Mat& target) mutable {
    const auto places = [&](bool x) {
      return cv::Mat(places_of(size, lens_for(size), x), true).reshape(1, size.height);
    };
    if (whole.empty()) cv::convertMaps(places(true), places(false), whole, parts, CV_16SC2);
    cv::remap(source, target, whole, parts, cv::INTER_LINEAR, cv::BORDER_CONSTANT, {0, 0, 0, 255});
  };
}

Calls over_window(const Workload& workload) {
  const int side = workload.window;
  const auto is = [&](const char* kind) {
    return workload.name == std::string(kind) + "-" + std::to_string(side);
  };
  if (is("gaussian"))
    return [side](const cv::Mat& source, cv::Mat& target) {
      cv::GaussianBlur(source, target, {0, 0}, (side - 1) / 6.0);
    };
  if (is("box"))
    return [side](const cv::Mat& source, cv::Mat& target) { cv::blur(source, target, {side, side}); };
  if (is("median"))
    return [side](const cv::Mat& source, cv::Mat& target) { cv::medianBlur(source, target, side); };
  if (!is("dilate") && !is("disc")) return {};
  return [shape = cv::getStructuringElement(is("disc") ? cv::MORPH_ELLIPSE : cv::MORPH_RECT, {side, side})](
             const cv::Mat& source, cv::Mat& target) { cv::dilate(source, target, shape); };
}

Calls canny(double sigma) {
  return [sigma, blurred = cv::Mat()](const cv::Mat& source, cv::Mat& target) mutable {
    cv::GaussianBlur(source, blurred, {0, 0}, sigma);
    cv::Canny(blurred, target, 50, 150, 3, true);
  };
}

/// The thresholds come from the gradient's 90th percentile, as ours mostly do.
Calls automatic_canny() {
  return [planes = std::array<cv::Mat, 4>()](const cv::Mat& source, cv::Mat& target) mutable {
    auto& [blurred, gx, gy, magnitudes] = planes;
    cv::GaussianBlur(source, blurred, {0, 0}, 1);
    cv::spatialGradient(blurred, gx, gy, 3, cv::BORDER_REPLICATE);
    cv::magnitude(cv::Mat_<float>(gx), cv::Mat_<float>(gy), magnitudes);
    constexpr int kBins = 1500;
    cv::Mat_<float> bins;
    cv::calcHist(std::vector{magnitudes}, {0}, {}, bins, {kBins}, {0, kBins});
    int high = 0;
    for (double seen = bins(0); seen < 0.9 * static_cast<double>(source.total());) seen += bins(++high);
    cv::Canny(gx, gy, target, 0.4 * high, high, true);
  };
}

Calls calls_for(const Job& job) {
  const std::string& name = job.workload->name;
  if (job.input != "GRAY8" && job.input != "RGBA") return {};
  if (job.workload->window > 0) return over_window(*job.workload);
  if (name == "perspective") return perspective(job);
  if (name == "lens") return lens(job);
  if (name == "mirror") return [](const cv::Mat& source, cv::Mat& target) { cv::flip(source, target, 1); };
  if (name == "turn")
    return
        [](const cv::Mat& source, cv::Mat& target) { cv::rotate(source, target, cv::ROTATE_90_CLOCKWISE); };
  if (name == "rotate") {
    return [](const cv::Mat& source, cv::Mat& target) {
      const cv::Point2f centre = cv::Point2f(source.size() - cv::Size(1, 1)) / 2;
      cv::warpAffine(source, target, cv::getRotationMatrix2D(centre, -30, 1), source.size(), cv::INTER_LINEAR,
                     cv::BORDER_CONSTANT, {0, 0, 0, 255});
    };
  }
  if (name == "gray" && job.input != job.output) {
    return [](const cv::Mat& source, cv::Mat& target) { cv::cvtColor(source, target, cv::COLOR_RGBA2GRAY); };
  }
  if (job.input != "GRAY8") return {};
  if (name == "blobs") {
    return [planes = std::array<cv::Mat, 3>()](const cv::Mat& source, cv::Mat& target) mutable {
      cv::threshold(source, target, 127, 255, cv::THRESH_BINARY);
      cv::connectedComponentsWithStats(target, planes[0], planes[1], planes[2]);
    };
  }
  if (name == "canny") return canny(1);
  if (name == "canny-sigma-1.4") return canny(1.4);
  if (name == "canny-auto") return automatic_canny();
  if (name == "binarize" || name == "otsu") {
    return [type = name == "otsu" ? cv::THRESH_OTSU : cv::THRESH_BINARY](
               const cv::Mat& source, cv::Mat& target) { cv::threshold(source, target, 123, 255, type); };
  }
  if (name == "clahe")
    return [clahe = cv::createCLAHE(2)](const cv::Mat& source, cv::Mat& target) {
      clahe->apply(source, target);
    };
  if (name == "equalize")
    return [](const cv::Mat& source, cv::Mat& target) { cv::equalizeHist(source, target); };
  if (name != "adaptive") return {};
  return [](const cv::Mat& source, cv::Mat& target) {
    cv::adaptiveThreshold(source, target, 255, cv::ADAPTIVE_THRESH_MEAN_C, cv::THRESH_BINARY, 15, 5);
  };
}

/// OpenCV reads and writes Bytes in place.
cv::Mat view(Bytes& bytes, const gpufilters::FrameInfo& info) {
  return {info.height, info.width, info.format->is_gray() ? CV_8UC1 : CV_8UC4, bytes.data(),
          info.planes[0].stride};
}

}  // namespace

void add_opencv(Suite& suite, Checker& checker) {
  for (const Job& job : table_jobs(checker.pictures())) {
    const Calls calls = calls_for(job);
    if (!calls) continue;
    const auto prepare = [job, calls, &checker] {
      auto input = std::make_shared<Bytes>(checker.input(job));
      auto output = std::make_shared<Bytes>(job.output_bytes());
      Trial trial =
          host_trial([input, output, calls, source = view(*input, job.input_info()),
                      target = view(*output, job.output_info())]() mutable { calls(source, target); },
                     2);
      trial.note = checker.difference(job, *output);
      return trial;
    };
    suite.add({job.case_name("kernel", "opencv"), prepare, 5, checker.precompute(job)});
  }
}

}  // namespace bench
