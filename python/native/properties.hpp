#pragma once

#include <gst/gst.h>

#include <map>
#include <optional>
#include <string>
#include <variant>

namespace gpufilters::python {

/// Each value is in gst-launch's syntax; none gives the default. A string's is its text as it is.
using Settings = std::map<std::string, std::optional<std::string>>;

/// Sets all of them on the element of that name, or the only one of that kind. Or it sets none, and throws
/// std::invalid_argument.
void set_properties(GstBin* bin, const std::string& name, const Settings& settings);

/// Throws std::invalid_argument if that kind of element has the property, and the value is out of its range.
/// A description's parser only logs that.
void check_range(const std::string& kind, const std::string& property, const std::string& text);

/// Whatever is no number or truth value is in gst-launch's syntax.
using Reading = std::variant<std::monostate, bool, std::int64_t, double, std::string>;
Reading get_property(GstBin* bin, const std::string& name, const std::string& property);

}  // namespace gpufilters::python
