#include "families.hpp"
#include "pipelines/stream.hpp"

namespace bench {
namespace {

void add_cpu_targets(Suite& suite, const std::string& cpu) {
  const auto beside = [&](const Job& job, const std::string& peer, const std::string& peer_case,
                          double goal) {
    suite.targets.push_back({"no GPU, " + job.name() + ": speed / " + peer, job.case_name("element", cpu),
                             peer_case, Rule::Faster, goal});
  };
  const auto beside_stock = [&](const Job& job, const std::string& peer, double goal) {
    beside(job, peer, job.case_name("element", "stock"), goal);
  };
  beside_stock({"canny", "YUY2-BGRx", k1080p}, "edgedetect's", 3);
  const Job gray_canny("canny", "GRAY8", k1080p);
  beside(gray_canny, "OpenCV's", gray_canny.case_name("kernel", "opencv"), 1);
  beside_stock({"mirror", "RGBA", k1080p}, "videoflip's", 1.5);
  beside_stock({"turn", "RGBA", k1080p}, "videoflip's", 1.5);
  beside_stock({"rotate", "RGBA", k1080p}, "rotate's", 1);
  beside_stock({"gray", "RGBA-GRAY8", k1080p}, "videoconvert's", 2);
  for (const Goals& picked : picked_jobs()) {
    if (picked.over_stock > 0) beside_stock(picked.job, "the stock element's", picked.over_stock);
    if (picked.over_opencv > 0)
      beside(picked.job, "OpenCV's", picked.job.case_name("kernel", "opencv"), picked.over_opencv);
  }

  const Job camera("canny", "YUY2-BGRx", k720p);
  suite.targets.push_back({"no GPU, " + camera.name() + ": time, for 30 frames a second",
                           camera.case_name("element", cpu), "", Rule::AtMost, 1e6 / 30});
}

}  // namespace

void add_elements(Suite& suite, Checker& checker) {
  for (const Job& job : table_jobs(checker.pictures())) {
    if (job.workload->element.empty() || !Stamps::show_in(job.input_info(), job.output_info())) continue;
    for (const Contender& device : suite.devices) {
      suite.cases.push_back(stream_case(job.case_name("element", device.name), job, {&device}, checker));
    }
    if (job.workload->stock.empty() || job.picture != "photo") continue;
    suite.cases.push_back(
        stream_case(job.case_name("element", "stock"), job, {.peer = job.workload->stock}, checker));
  }
  if (const Contender* cpu = suite.find(std::not_fn(&Contender::is_gpu))) add_cpu_targets(suite, cpu->name);
}

}  // namespace bench
