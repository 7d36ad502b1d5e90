// Each of these registers one element's type, and is called once.
#pragma once

#include <glib-object.h>

namespace gpufilters {

GType register_binarize();
GType register_canny();
GType register_flip();
GType register_gray();
GType register_histogram();
GType register_rotate();

}  // namespace gpufilters
