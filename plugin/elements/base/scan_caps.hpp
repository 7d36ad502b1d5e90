// How an element's motion changes what caps say of fields, and of the frame rate.
#pragma once

#include <string_view>
#include <vector>

#include "memory/gst_ref.hpp"
#include "video/motion.hpp"

namespace gpufilters {

inline bool has_value(const GstStructure* structure, const char* field, std::string_view value) {
  const char* text = gst_structure_get_string(structure, field);
  return text != nullptr && text == value;
}

/// What the other pad can have when the pad of `direction` has `structure`. In fixed caps, silence means
/// progressive.
std::vector<Ref<GstStructure>> transform_scan(const GstStructure* structure, bool is_fixed,
                                              GstPadDirection direction, const Motion& motion);

/// Takes the mode off frames that may have any, within `filter`. A caps filter that follows a file needs one
/// answer.
void join_scans(GstCaps* caps, GstCaps* filter);

bool has_alternate_feature(const GstCapsFeatures* features);
/// Appends each structure of system memory that may be interleaved, as single fields.
void add_alternate_twins(GstCaps* caps);

}  // namespace gpufilters
