// OpenCV as a peer, on all cores.
#include <opencv2/imgproc.hpp>

#include "families.hpp"

namespace bench {
namespace {

using Calls = std::function<void(const cv::Mat& source, cv::Mat& target)>;

Calls calls_for(const Job& job) {
  const std::string& name = job.workload->name;
  if (job.input != "GRAY8" && job.input != "RGBA") return {};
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
  if (name == "canny") {
    return [blurred = cv::Mat()](const cv::Mat& source, cv::Mat& target) mutable {
      cv::GaussianBlur(source, blurred, {0, 0}, 1);
      cv::Canny(blurred, target, 50, 150, 3, true);
    };
  }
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
