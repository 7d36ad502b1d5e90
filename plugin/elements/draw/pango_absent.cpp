#include "elements/draw/typesetter.hpp"

namespace gpufilters {

std::unique_ptr<Typesetter> Typesetter::make() { return nullptr; }

}  // namespace gpufilters
