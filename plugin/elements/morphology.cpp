// gst-launch-1.0 videotestsrc ! gpucanny ! gpumorphology operation=close size=5 ! autovideosink
#include "filters/morphology.hpp"

#include "elements/base/filter_element.hpp"

namespace gpufilters {
namespace {

GType operation_type() {
  using enum Operation;
  return enum_type<Operation>("GstGpuMorphologyOperation",
                              {{Dilate, "dilate", "The brightest pixel under the shape"},
                               {Erode, "erode", "The darkest pixel under the shape"},
                               {Open, "open", "Erode, then dilate: removes bright specks"},
                               {Close, "close", "Dilate, then erode: fills dark gaps"},
                               {Gradient, "gradient", "Dilated less eroded: outlines"},
                               {TopHat, "top-hat", "The source less its opening: small bright things"},
                               {BlackHat, "black-hat", "The closing less the source: small dark things"}});
}

GType shape_type() {
  return enum_type<WindowShape>("GstGpuMorphologyShape",
                                {{WindowShape::Rectangle, "rectangle", "A square"},
                                 {WindowShape::Ellipse, "ellipse", "A disc"},
                                 {WindowShape::Cross, "cross", "One row and one column"}});
}

class MorphologyElement final : public FilterElement<Morphology> {
 public:
  using FilterElement::FilterElement;

  static Properties properties() {
    return {
        setting({"operation", "Operation", "What is done with the pixels under the shape"},
                &Settings::operation, operation_type()),
        setting({"shape", "Shape", "The structuring element"}, &Settings::shape, shape_type()),
        setting({"size", "Size", "The shape's width and height; an even one counts as the next odd"},
                &Settings::size, 1, 63),
    };
  }
};

}  // namespace

GType register_morphology() {
  return register_element<MorphologyElement>(
      {"GstGpuMorphology", "GPU morphology", "Filter/Effect/Video",
       "Dilates, erodes, opens and closes gray levels, on CUDA or OpenCL"});
}

}  // namespace gpufilters
