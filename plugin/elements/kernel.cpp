// gst-launch-1.0 v4l2src ! gpukernel location=examples/kernels/motion.cl p0=0.1 ! autovideosink
#include "filters/kernel.hpp"

#include "elements/base/filter_element.hpp"
#include "elements/kernel_file.hpp"
#include "filters/kernel/builder.hpp"

namespace gpufilters {
namespace {

/// The text is read when the element starts, and from then on whenever one of the two strings is set.
struct KernelSettings : UsersFilterSettings {
  void take_text_of(const KernelSettings& other) {
    source = other.source;
    location = other.location;
    text = other.text;
  }

  std::string source;
  std::string location;
  std::weak_ptr<ShaderBuilder> builder;  ///< While the element runs.
};

void read_new_text(KernelSettings& settings) {
  const std::shared_ptr<ShaderBuilder> builder = settings.builder.lock();
  if (!builder) return;
  try {
    settings.text = read_kernel_text(settings.source, settings.location);
  } catch (const TextError& error) {
    throw IgnoredValue(std::string(error.what()) + "\nThe old text stays.");
  }
  builder->foresee(settings.text);
}

bool is_flushing(GstPad* pad) {
  GST_OBJECT_LOCK(pad);
  const bool flushing = GST_PAD_IS_FLUSHING(pad);
  GST_OBJECT_UNLOCK(pad);
  return flushing;
}

class KernelElement final : public FilterElement<UsersFilter, KernelSettings> {
 public:
  explicit KernelElement(Host& running) try : FilterElement(running) {
    host.request([this](std::any& requested) {
      Settings& settings = typed(requested);
      settings.text = read_kernel_text(settings.source, settings.location);
      settings.builder = builder_;
      accepted_ = settings;
    });
    // The formats are not known yet, but the text's mistakes are the same for all.
    if (accepted_.text) static_cast<void>(Shader{accepted_.text}.load(host.engine()));
  } catch (const TextError& error) {
    throw SettingError(error.what());
  }

  static Properties properties() {
    const auto text = [](Label label, std::string Settings::*given, std::string Settings::*other) {
      return checked(setting(label, given), [other](Settings& settings) {
        (settings.*other).clear();
        read_new_text(settings);
      });
    };
    Properties all = {
        text({"source", "Source", "The text that defines float4 shade(Frame frame, int x, int y)"},
             &Settings::source, &Settings::location),
        text({"location", "Location", "A file with that text. Setting it again reads it again"},
             &Settings::location, &Settings::source)};
    static constexpr std::array<const char*, kernel::SHADING_PARAMETERS> kNames = {"p0", "p1", "p2", "p3",
                                                                                   "p4", "p5", "p6", "p7"};
    for (std::size_t i = 0; i < kNames.size(); ++i) {
      all.push_back(setting(
          {kNames[i], kNames[i], "One of the text's frame.p"},
          [i](auto& settings) -> auto& { return settings.parameters[i]; }, -G_MAXDOUBLE, G_MAXDOUBLE));
    }
    return all;
  }

 private:
  Ref<GstEvent> on_event(Ref<GstEvent> event) override {
    const GstEventType type = GST_EVENT_TYPE(event.get());
    if (type == GST_EVENT_FLUSH_STOP || type == GST_EVENT_CAPS) filter.forget();
    return event;
  }

  Plan plan(const Settings& settings, const Arrival& frame) override {
    if (frame.buffer == nullptr)
      return {.treatment = settings.text ? Treatment::Redrawn : Treatment::Untouched, .work = nullptr};
    // A frame that a stop or a flush has overtaken goes no further than the pad.
    if (!catch_up(settings, frame))
      return {.treatment = Treatment::Untouched, .work = [](auto&&...) { return nullptr; }};

    const GstClockTime time =
        frame.segment.format == GST_FORMAT_TIME
            ? gst_segment_to_stream_time(&frame.segment, GST_FORMAT_TIME, GST_BUFFER_PTS(frame.buffer))
            : GST_CLOCK_TIME_NONE;
    const UsersFilter::Turn turn{static_cast<int>(frames_ % G_MAXINT),
                                 GST_CLOCK_TIME_IS_VALID(time) ? static_cast<double>(time) / GST_SECOND : 0};
    return {.treatment = filter.shader().text ? Treatment::Redrawn : Treatment::Untouched,
            .work =
                [this, &settings, turn](const Frame& source, const Frame* target) {
                  filter.run(source, *target, settings, turn);
                  return nullptr;
                },
            .finish = [this](Ref<GstBuffer>&, const Moment&) { ++frames_; }};
  }

  /// Gives the filter the newest text that is built for this frame's formats. Only a frame that has none
  /// waits. False if the pad began to flush meanwhile.
  bool catch_up(const Settings& settings, const Arrival& frame) {
    Shader wanted{settings.text, &frame.format.frame.format->unpacked(),
                  &frame.output_format.frame.format->unpacked()};
    const bool has_shader = frames_ > 0 && filter.shader() == Shader{accepted_.text, wanted.from, wanted.to};
    if (settings.text != accepted_.text) {
      try {
        if (take(wanted, !has_shader)) accepted_ = settings;
        if (has_shader || accepted_.text == settings.text) return true;
      } catch (const std::runtime_error& error) {
        refuse(settings, error);
      }
    }
    wanted.text = accepted_.text;
    try {
      return has_shader || take(wanted, true);
    } catch (const TextError& error) {
      throw SettingError(error.what());
    }
  }

  /// False if it is not built yet.
  bool take(const Shader& shader, bool waits) {
    using namespace std::chrono_literals;
    const ShaderBuilder::Outcome built = builder_->request(shader);
    while (shader.text && built->wait_for(waits ? 10ms : 0ms) != std::future_status::ready) {
      if (!waits || is_flushing(host.source_pad())) return false;
    }
    if (shader.text) built->get();
    filter.take(shader);
    return true;
  }

  void refuse(const Settings& refused, const std::exception& reason) {
    host.request([&](std::any& requested) {
      if (typed(requested).text == refused.text) typed(requested).take_text_of(accepted_);
    });
    host.reporter().warn(std::string(reason.what()) + "\nThe old text stays.");
    host.reporter().settle();
  }

  std::shared_ptr<ShaderBuilder> builder_ = std::make_shared<ShaderBuilder>(host.engine().shared_device());
  Settings accepted_;  ///< The latest whose text compiled.
  std::uint64_t frames_ = 0;
};

}  // namespace

GType register_kernel() {
  return register_element<KernelElement>({"GstGpuKernel", "GPU kernel", "Filter/Effect/Video",
                                          "Runs your own function on each pixel, on CUDA or OpenCL"});
}

}  // namespace gpufilters
