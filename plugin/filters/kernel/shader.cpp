#include "filters/kernel/shader.hpp"

#include <algorithm>

#include "device/driver_guard.hpp"
#include "filters/common/layout.hpp"

namespace gpufilters {
namespace {

/// The arguments of with_traits.
std::string traits_of(const Format& format) {
  const kernel::FrameLayout layout = layout_of(FrameInfo::packed(format, 16, 16));
  std::string traits = std::to_string(layout.access);
  for (const int trait :
       {layout.sample_type, layout.model, layout.alpha_kind, layout.chroma_shift_x, layout.chroma_shift_y})
    traits += ", " + std::to_string(trait);
  // Planes need no selectors, so those that differ only in their order share a program.
  const bool has_selectors = format.arrangement != Arrangement::Planar;
  for (const unsigned selector : {layout.load_selector, layout.store_selector})
    traits += ", " + std::to_string(has_selectors ? selector : 0);
  return traits + ", " + std::to_string(layout.first.step) + ", " + std::to_string(layout.second.step);
}

/// All that comes before the user's text.
std::string preamble_of(const Shader& shader) {
  std::string preamble = "#define SOURCE_TRAITS " + traits_of(*shader.from) + "\n#define TARGET_TRAITS " +
                         traits_of(*shader.to) + "\n#define HAS_PREVIOUS " +
                         (shader.text->uses_previous() ? "1" : "0") + "\n#define HAS_FEEDBACK " +
                         (shader.text->uses_feedback() ? "1\n" : "0\n") +
                         std::string(kernel::kKernelProgram.source);
  // The true number, since some compilers heed such marks and some do not.
  return preamble + "#line " + std::to_string(std::ranges::count(preamble, '\n') + 2) + " \"text\"\n";
}

}  // namespace

std::string Shader::source() const { return preamble_of(*this) + text->translation(); }

void Shader::blame_text(const CompileError& error) const {
  const int lines_before = static_cast<int>(std::ranges::count(preamble_of(*this), '\n'));
  if (const std::optional<TextError> mistake = text->mistake_in(error.log, lines_before))
    throw TextError(*mistake);
}

Launcher<kernel::ShadeFrame> Shader::load(Engine& engine) const {
  try {
    const std::string whole = source();
    return Launcher<kernel::ShadeFrame>(engine, {"gpukernel", whole, {}, true});
  } catch (const CompileError& error) {
    blame_text(error);
    throw;
  }
}

void Shader::build(Engine& engine) const {
  const DriverGuard guard;
  Launcher<kernel::ShadeFrame> launcher = load(engine);
  const kernel::FrameLayout empty{};
  const kernel::RealMatrix matrix{};
  engine.compute([&] {
    launcher.over_deep_spans(FrameInfo::packed(*to, 1, 1), {.source = nullptr,
                                                            .source_layout = empty,
                                                            .to_rgb = matrix,
                                                            .target = nullptr,
                                                            .target_layout = empty,
                                                            .from_rgb = matrix,
                                                            .before = nullptr,
                                                            .before_layout = empty,
                                                            .feedback = nullptr,
                                                            .next_feedback = nullptr,
                                                            .shading = kernel::Shading{}});
    engine.queue().finish();
  });
}

}  // namespace gpufilters
