#include "families.hpp"
#include "kernels/filter.hpp"
#include "kernels/rig.hpp"

namespace bench {
namespace {

using namespace gpufilters;

std::string kernel_name(const Job& job, const std::string& who) { return job.case_name("kernel", who); }
std::string copy_name(const Job& job, const std::string& who) { return "copy/" + job.traffic() + "/" + who; }

std::vector<Column> columns_beside(const Job& job, const Contender& device) {
  const std::string element = job.case_name("element", device.name);
  const bool is_startup_job = job.input == "RGBA" && job.output == "RGBA" && job.size == k1080p;
  return {{"copy", copy_name(job, device.name)},
          {"NPP", device.is_cuda() ? kernel_name(job, "npp") : ""},
          {"OpenCV", kernel_name(job, "opencv")},
          {"plain C++", kernel_name(job, "reference")},
          {"transfer", "transfer/" + job.traffic() + "/" + device.name},
          {"element", element},
          {"stock", job.case_name("element", "stock")},
          {"device MB", element, "device_mb"},
          {"pinned MB", element, "pinned_mb"},
          {"program", is_startup_job ? "startup/" + job.workload->name + "/warm/" + device.name : ""}};
}

void add_cuda_targets(Suite& suite, const std::string& cuda) {
  const auto beside_npp = [&](const Job& job, double goal) {
    suite.targets.push_back({job.name() + ": speed / NPP's", kernel_name(job, cuda), kernel_name(job, "npp"),
                             Rule::Faster, goal});
  };
  beside_npp({"canny", "GRAY8", k2160p}, 4);
  beside_npp({"canny", "GRAY8", k1080p}, 2.3);
  for (const char* name : {"gray", "binarize"}) {
    for (const char* formats : {"RGBA", "RGBA-GRAY8"}) beside_npp({name, formats, k2160p}, 1);
  }
  beside_npp({"binarize", "GRAY8", k2160p}, 1);
  beside_npp({"mirror", "RGBA", k2160p}, 1);
  beside_npp({"turn", "RGBA", k2160p}, 1.7);
  beside_npp({"rotate", "RGBA", k2160p}, 2);
  beside_npp({"histogram", "RGBA", k2160p}, 1.3);
  for (const Goals& picked : picked_jobs()) {
    const Job& job = picked.job;
    if (picked.over_npp > 0) beside_npp(job, picked.over_npp);
    if (picked.of_copy > 0)
      suite.targets.push_back(
          {job.name() + ": time / a copy's", kernel_name(job, cuda),
           copy_name({"mirror", picked.copied != nullptr ? picked.copied : job.input, job.size}, cuda),
           Rule::Within, picked.of_copy});
  }
  for (const std::string method : {"bilinear", "lanczos"}) {
    const auto to = [&](const char* size) {
      return "kernel/" + method + "-to-" + size + "/RGBA/2160p/photo/" + cuda;
    };
    suite.targets.push_back(
        {method + ", shrinking by 100: time / by 2", to("39x22"), to("1080p"), Rule::Within, 1.3});
  }

  const Contender* opencl =
      suite.find([](const Contender& each) { return !each.is_cuda() && each.is_gpu(); });
  if (opencl == nullptr) return;
  const auto beside_cuda = [&](const Job& job) {
    const std::string& name = job.workload->name;
    const bool copies_to_an_image = name == "rotate" || name == "perspective" || name == "lens";
    const bool is_short =
        name == "gray" || name == "binarize" || name == "bilinear-to-2160p" || name.ends_with("-in-place");
    const double goal = copies_to_an_image ? 2.2 : is_short ? 1.8 : 1.5;
    suite.targets.push_back({job.name() + ": OpenCL's time / CUDA's", kernel_name(job, opencl->name),
                             kernel_name(job, cuda), Rule::Within, goal});
  };
  for (const Goals& picked : picked_jobs()) {
    if (picked.over_npp > 0 || picked.of_copy > 0) beside_cuda(picked.job);
  }
  for (const Workload& workload : workloads())
    beside_cuda({workload.name, workload.name == "canny" ? "GRAY8" : "RGBA", k2160p});
}

void add_picked_targets(Suite& suite, const Contender& device) {
  constexpr double kAboutAsLong = 2;
  for (const Goals& picked : picked_jobs()) {
    const auto within = [&](const std::string& what, const std::string& peer, double goal) {
      suite.targets.push_back({device.name + ", " + picked.job.name() + ": time / " + what,
                               kernel_name(picked.job, device.name), peer, Rule::Within, goal});
    };
    if (picked.like && (picked.of_like == 0 || device.is_cuda()))
      within(picked.like->workload->name + "'s", kernel_name(*picked.like, device.name),
             picked.of_like > 0 ? picked.of_like : kAboutAsLong);
    if (picked.of_opencv > 0 && !device.is_gpu())
      within("OpenCV's", kernel_name(picked.job, "opencv"), picked.of_opencv);
  }
}

void add_gpu_targets(Suite& suite, const std::string& gpu) {
  const auto within = [&](const Job& job, const std::string& what, const std::string& peer, double goal) {
    suite.targets.push_back(
        {job.name() + ": time / " + what, kernel_name(job, gpu), peer, Rule::Within, goal});
  };
  for (const char* worst : {"noise", "snake", "checkerboard"}) {
    within({"canny", "GRAY8", k2160p, worst}, "photo's", kernel_name({"canny", "GRAY8", k2160p}, gpu), 4);
  }
  within({"histogram", "RGBA", k2160p, "flat"}, "photo's", kernel_name({"histogram", "RGBA", k2160p}, gpu),
         1.5);
  const auto beside_copy = [&](const char* name, const char* formats, double goal) {
    const Job job(name, formats, k2160p);
    within(job, "copy's", copy_name(job, gpu), goal);
  };
  for (const char* name : {"gray", "binarize"}) {
    for (const char* formats : {"RGBA", "RGBA-GRAY8"}) beside_copy(name, formats, 1.15);
    for (const char* formats : {"GRAY8", "NV12", "YUY2"}) beside_copy(name, formats, 1.4);
  }
  for (const char* formats : {"RGBA", "GRAY8"}) beside_copy("mirror", formats, 1.15);
  beside_copy("otsu", "RGBA", 2.1);
  beside_copy("adaptive", "RGBA", 2.7);
  for (const Workload& workload : workloads()) {
    for (const char* format : {"NV12", "YUY2"}) {
      within({workload.name, format, k2160p}, "RGBA's", kernel_name({workload.name, "RGBA", k2160p}, gpu),
             1.25);
    }
  }
}

}  // namespace

Trial copy_trial(std::size_t size, const DeviceInfo& device) {
  auto engine = std::make_shared<Engine>(open_device(device), Timing::On);
  auto rig = std::make_shared<Rig>(engine->device(), engine->queue(), Bytes(size, 1), size,
                                   [engine, size](const Buffer& source, const Buffer& target) {
                                     engine->queue().copy(target, source, size);
                                   });
  return {[rig] { return rig->sample(); }};
}

Case kernel_case(const std::string& name, const Job& job, const Contender& device, const Options& options,
                 Checker& checker) {
  const auto prepare = [job, &device, &checker, launches = options.launches]() -> Trial {
    auto ours = std::make_shared<JobFilter>(device.info, job);
    auto rig = std::make_shared<Rig>(
        ours->engine.device(), ours->engine.queue(), checker.input(job), job.output_bytes(),
        [ours](const Buffer& source, const Buffer& target) { ours->launch(source, target); });
    const Bytes output = rig->output();
    checker.check(job, ours->filter.read_bins ? ours->filter.read_bins() : output);
    return {[ours, rig, job, launches] {
      Sample sample = launches > 0 ? rig->profile(launches) : rig->sample();
      sample.figures["pixels"] = 1.0 * job.size.width * job.size.height;
      sample.figures["bytes"] = static_cast<double>(job.bytes_moved());
      sample.figures["scratch_mb"] = static_cast<double>(ours->engine.usage().device_memory) / 1e6;
      sample.figures["scratch_per_pixel"] = sample.figures["scratch_mb"] * 1e6 / sample.figures["pixels"];
      return sample;
    }};
  };
  return {name, prepare, options.launches > 0 ? 1 : 9, checker.precompute(job)};
}

void add_kernels(Suite& suite, Checker& checker) {
  for (const Job& job : table_jobs(checker.pictures())) {
    for (const Contender& device : suite.devices) {
      suite.cases.push_back(kernel_case(kernel_name(job, device.name), job, device, suite.options, checker));
      suite.cases.back().columns = columns_beside(job, device);
      // Each byte of a copy is read and written, so it copies half of what the job moves.
      suite.add({copy_name(job, device.name),
                 [job, &device] { return copy_trial(job.bytes_moved() / 2, device.info); }});
    }
    if (suite.options.unchecked) continue;
    const auto timed_already = [job, &checker] { return Sample{checker.expected(job).microseconds}; };
    suite.cases.push_back(
        {kernel_name(job, "reference"), [=] { return Trial{timed_already}; }, 1, checker.precompute(job)});
  }
  for (const Contender& device : suite.devices) {
    add_picked_targets(suite, device);
    if (!device.is_gpu()) continue;
    for (const auto& [name, most] : {std::pair("canny", 1.5), {"binarize", 0.01}})
      suite.targets.push_back({device.name + ", " + name + ": working memory, in bytes a pixel",
                               kernel_name({name, "GRAY8", k2160p}, device.name), "", Rule::AtMost, most, 0,
                               "scratch_per_pixel"});
  }
  if (const Contender* cuda = suite.find(&Contender::is_cuda)) add_cuda_targets(suite, cuda->name);
  if (const Contender* gpu = suite.find(&Contender::is_gpu)) add_gpu_targets(suite, gpu->name);
}

void add_growth(Suite& suite, Checker& checker) {
  const Contender& device = suite.devices.front();
  for (const std::string name : {"canny", "adaptive", "turn", "rotate", "histogram"}) {
    std::vector<std::string> cases;
    for (const int side : {2048, 4096, 8192}) {
      const Job job(name, "GRAY8", {side, side});
      suite.add(kernel_case(cases.emplace_back(job.case_name("growth", device.name)), job, device,
                            suite.options, checker));
    }
    // The smallest frames would flatter: much of their time is the launch.
    const std::string label = name + ", 8192x8192 / 4096x4096: ";
    suite.targets.push_back({label + "time", cases[2], cases[1], Rule::Within, 4 * kInProportion});
    if (name == "turn") continue;  // It needs no memory of its own.
    suite.targets.push_back(
        {label + "memory", cases[2], cases[1], Rule::Within, 4 * kInProportion, 0, "scratch_mb"});
  }
}

}  // namespace bench
