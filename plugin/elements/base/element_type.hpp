// The GObject types: thin GstBaseTransforms that hand everything to an Element.
#pragma once

#include <gst/base/gstbasetransform.h>

#include "elements/base/properties.hpp"

namespace gpufilters {

struct ElementDescription {
  const char* type_name;
  const char* long_name;
  const char* classification;
  const char* summary;
  Properties (*properties)();
  Element* (*create)(GstBaseTransform*);
};

template <typename T>
Element* create(GstBaseTransform* transform) {
  return new T(transform);
}

/// `description` lives for ever.
GType register_element_type(const ElementDescription& description);

}  // namespace gpufilters
