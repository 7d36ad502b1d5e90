#include "filters/gray.hpp"

#include "filters/common/layout.hpp"

namespace gpufilters {

Gray::Gray(Engine& engine) : gray_(engine) { rehearse(engine, *this, {Settings{}}); }

void Gray::run(const Frame& source, const Frame& target, const Settings& settings) {
  const LevelSource levels = levels_of(source.info, settings.weights);
  gray_.over_patches(target.info, {.source = source.buffer,
                                   .from = levels.layout,
                                   .weighing = levels.weighing,
                                   .target = target.buffer,
                                   .to = layout_of(target.info)});
}

}  // namespace gpufilters
