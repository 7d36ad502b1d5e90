#include "filters/gray.hpp"

#include "filters/common/layout.hpp"

namespace gpufilters {

Gray::Gray(Engine& engine) : gray_(engine, "gray", "gray") { rehearse(engine, *this, {Settings{}}); }

void Gray::run(const Frame& source, const Frame& target, const Settings& settings) {
  const LevelSource levels = levels_of(source.info, settings.weights);
  gray_.over_patches(target.info,
                     {source.buffer, levels.layout, levels.weighing, target.buffer, layout_of(target.info)});
}

}  // namespace gpufilters
