// What new corners on every frame cost gpuwarp, with the frames on the device.
#include "families.hpp"
#include "pipelines/replay.hpp"

namespace bench {
namespace {

class Stabiliser {
 public:
  Stabiliser(const Job& job, const Contender& device, const Bytes& picture)
      : corners_(keystone_for(job.size).corners), replay_(job, device, picture, "gpuwarp", 1) {
    move_corners();
  }

  void send(bool moves) {
    if (moves) move_corners();
    replay_.send();
  }

 private:
  void move_corners() {
    shake_ = -shake_;
    g_auto(GValue) list = G_VALUE_INIT;
    gst_value_array_init(&list, corners_.size());
    for (const double corner : corners_) {
      GValue number = G_VALUE_INIT;
      g_value_set_double(g_value_init(&number, G_TYPE_DOUBLE), corner + shake_);
      gst_value_array_append_and_take_value(&list, &number);
    }
    g_object_set_property(G_OBJECT(replay_.first()), "corners", &list);
  }

  std::vector<double> corners_;
  double shake_ = 1.5;
  Replay replay_;
};

}  // namespace

void add_stabiliser(Suite& suite, Checker& checker) {
  for (const Contender& device : suite.devices) {
    for (const Size size : {k1080p, k2160p}) {
      const Job job("mirror", "RGBA", size);
      const auto name = [&](bool moves) {
        return std::string("stabiliser/") + (moves ? "moving/" : "still/") + name_of(size) + "/" +
               device.name;
      };
      for (const bool moves : {false, true}) {
        suite.add({name(moves), [=, &device, &checker] {
                     auto stabiliser = std::make_shared<Stabiliser>(job, device, checker.input(job));
                     return host_trial([=] { stabiliser->send(moves); }, device.is_gpu() ? 500 : 10);
                   }});
      }
      suite.targets.push_back(
          {device.name + ", gpuwarp at " + name_of(size) + ": time with new corners on every frame / without",
           name(true), name(false), Rule::Within, 1.4});
    }
  }
}

}  // namespace bench
