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

/// One of the two strings is empty. While the element is stopped, what is wrong with them waits for its
/// start.
Change read_text(const std::string& source, const std::string& location) {
  KernelSettings read{{}, source, location, {}};
  std::string mistake;
  try {
    read.text = read_kernel_text(source, location);
  } catch (const TextError& error) {
    mistake = error.what();
  }
  return [read, mistake](std::any& requested) {
    auto& settings = std::any_cast<KernelSettings&>(requested);
    const std::shared_ptr<ShaderBuilder> builder = settings.builder.lock();
    if (builder && !mistake.empty()) throw IgnoredValue(mistake + "\nThe old text stays.");
    settings.take_text_of(read);
    if (builder) builder->foresee(settings.text);
  };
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
      typed(requested).builder = builder_;
      accepted_ = typed(requested);
    });
    const auto text = read_kernel_text(accepted_.source, accepted_.location);
    // Another thread may have set a newer one meanwhile.
    host.request([&, stale = std::exchange(accepted_.text, text)](std::any& requested) {
      if (typed(requested).text == stale) typed(requested).take_text_of(accepted_);
    });
    // The formats are not known yet, but the text's mistakes are the same for all.
    if (accepted_.text) static_cast<void>(Shader{accepted_.text}.load(host.engine()));
  } catch (const TextError& error) {
    throw SettingError(error.what());
  }

  static Properties properties() {
    Properties all = {
        read_first(
            setting({"source", "Source", "The text that defines float4 shade(Frame frame, int x, int y)"},
                    &Settings::source),
            [](const std::string& source, bool) { return read_text(source, ""); }),
        read_first(setting({"location", "Location", "A file with that text. Setting it again reads it again"},
                           &Settings::location),
                   [](const std::string& location, bool) { return read_text("", location); })};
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
  /// Before the first frame, the filter has no text yet.
  [[nodiscard]] Needs needs(const Settings& settings, const FrameInfo& input,
                            const FrameInfo& output) const override {
    Needs wanted = filter.needs(input, output, settings);
    if (!has_taken_ && settings.text) wanted.treatment = Treatment::Redrawn;
    return wanted;
  }

  /// Gives the filter the newest text that is built for this frame's formats. Only a frame that has none
  /// waits.
  bool catch_up(const std::any& active, const Arrival& frame) override {
    const Settings& settings = typed(active);
    const Steps::Inner inner = Steps::inner_of(frame.input.frame, frame.output.frame,
                                               needs_for(active, frame.input.frame, frame.output.frame));
    Shader wanted{settings.text, inner.input.format, inner.output.format};
    const bool has_shader = has_taken_ && filter.shader() == Shader{accepted_.text, wanted.from, wanted.to};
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
    has_taken_ = true;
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
  bool has_taken_ = false;
};

}  // namespace

GType register_kernel() {
  return register_element<KernelElement>({"GstGpuKernel", "GPU kernel", "Filter/Effect/Video",
                                          "Runs your own function on each pixel, on CUDA or OpenCL"});
}

}  // namespace gpufilters
