// Precompiled for the layers that know GStreamer. Each source still includes what it uses.

#include <gst/gst.h>
#include <gst/video/video.h>

#include "standard_headers.hpp"
