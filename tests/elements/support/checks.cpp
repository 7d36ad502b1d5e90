#include "support/checks.hpp"

#include <cmath>
#include <cstdlib>

#include "device/registry.hpp"

namespace support {
namespace {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

void set_variable(const char* name, const char* value) {
  if (value != nullptr) {
    setenv(name, value, 1);
  } else {
    unsetenv(name);
  }
}

AssertionResult holds_count(const GstStructure* message, const std::string& field, unsigned want) {
  guint got = 0;
  if (gst_structure_get_uint(message, field.c_str(), &got) && got == want) return AssertionSuccess();
  return AssertionFailure() << field << " is '" << field_of(message, field.c_str()) << "', not " << want;
}

AssertionResult holds_figure(const GstStructure* message, const std::string& field, double want) {
  double got = 0;
  if (gst_structure_get_double(message, field.c_str(), &got) && std::abs(got - want) < 1e-9) {
    return AssertionSuccess();
  }
  return AssertionFailure() << field << " is '" << field_of(message, field.c_str()) << "', not " << want;
}

AssertionResult holds_bins(const GstStructure* message, const reference::Channel& want) {
  const GValue* bins = gst_structure_get_value(message, want.name.c_str());
  if (bins == nullptr || !GST_VALUE_HOLDS_ARRAY(bins) || gst_value_array_get_size(bins) != want.bins.size()) {
    return AssertionFailure() << want.name << " is not an array of 256";
  }
  for (guint level = 0; level < want.bins.size(); ++level) {
    const guint got = g_value_get_uint(gst_value_array_get_value(bins, level));
    if (got != want.bins[level]) {
      return AssertionFailure() << want.name << "[" << level << "] is " << got << ", not "
                                << want.bins[level];
    }
  }
  return AssertionSuccess();
}

}  // namespace

const std::vector<Filter>& filters() {
  using namespace reference;
  static const std::vector<Filter> all = {
      {"gpucanny", "", [](const Picture& input, const Encoding& to) { return canny(input, to); }},
      {"gpugray", "", [](const Picture& input, const Encoding& to) { return gray(input, to); }},
      {"gpubinarize", "method=otsu",
       [](const Picture& input, const Encoding& to) {
         return binarize(input, to, {.method = Method::otsu});
       }},
      {"gpuflip", "", [](const Picture& input, const Encoding& to) { return flip(input, to); }},
      {"gpurotate", "angle=30",
       [](const Picture& input, const Encoding& to) { return rotate_exactly(input, to, {.angle = 30}); }, 2},
      {"gpulevels", "clip=5",
       [](const Picture& input, const Encoding& to) { return levels(input, to, {.clip = 5}); }},
      {"gpuwarp", "zoom=1.3",
       [](const Picture& input, const Encoding& to) { return warp(input, to, {.zoom = 1.3}); }, 2},
      {"gpublur", "sigma=2 where=inside regions=<5,3,41,30>",
       [](const Picture& input, const Encoding& to) {
         return blur(input, to, {.where = Where::inside, .regions = {{5, 3, 41, 30}}});
       }},
      {"gpumorphology", "operation=close",
       [](const Picture& input, const Encoding& to) { return morphology(input, to, {Operation::close}); }},
      {"gpucolor", "saturation=0.8",
       [](const Picture& input, const Encoding& to) { return grade(input, to, {.saturation = 0.8}); }, 1},
      {"gpuhistogram", "", convert}};
  return all;
}

std::ostream& operator<<(std::ostream& out, const Filter& filter) { return out << filter.description(); }

AssertionResult ElementTest::filtered(Rig& rig, const Picture& input, const Picture& output) {
  if (filter().counts()) {
    AssertionResult counted = reports(rig.next_message("gpuhistogram").get(), reference::histogram(input));
    if (!counted) return counted << " for " << input;
  }
  return is_output_of(filter(), input, output);
}

AssertionResult ElementTest::filters(Harness& harness, const Picture& input) {
  return filtered(harness, input, harness.process(input));
}

AssertionResult ElementTest::filters(Harness& harness, Owned<GstBuffer> buffer, const Picture& content) {
  const auto output = harness.process(std::move(buffer));
  return filtered(harness, content, read_picture(output.get(), harness.output_caps().get()));
}

AssertionResult same(const Picture& got, const Picture& want, int tolerance) {
  const std::string difference = reference::difference(got, want, tolerance);
  return difference.empty() ? AssertionSuccess() : AssertionFailure() << got << ": " << difference;
}

AssertionResult is_output_of(const Filter& filter, const Picture& input, const Picture& output) {
  // From YUV, an error in luma and one in chroma add up to as much as 3.3 times either.
  const int gain = input.encoding == output.encoding ? 1 : 4;
  return same(output, filter.apply(input, output.encoding),
              tolerance_for(output.format(), filter.tolerance * gain))
         << " from " << input;
}

AssertionResult reports(const GstStructure* message, const reference::Histogram& want) {
  for (const reference::Channel& channel : want.channels) {
    const std::string& name = channel.name;
    for (const AssertionResult& result :
         {holds_bins(message, channel), holds_figure(message, name + "-mean", channel.mean),
          holds_figure(message, name + "-clipped-low", channel.clipped_low),
          holds_figure(message, name + "-clipped-high", channel.clipped_high),
          holds_count(message, name + "-median", channel.median),
          holds_count(message, name + "-min", channel.min),
          holds_count(message, name + "-max", channel.max)}) {
      if (!result) return result;
    }
  }
  return holds_count(message, "pixels", want.pixels);
}

AssertionResult one_says(const std::vector<std::string>& texts, const std::string& words) {
  std::vector<std::string> ours = texts;
  std::erase_if(ours, [](const std::string& text) { return !text.starts_with("gpu"); });
  if (ours.size() == 1 && ours[0].find(words) != std::string::npos) return AssertionSuccess();
  AssertionResult failure = AssertionFailure()
                            << "wanted one message with '" << words << "', got " << texts.size();
  for (const std::string& text : texts) failure << "\n" << text;
  return failure;
}

bool gives_frame_or_one_error(Harness&& harness, const Picture& input, const Picture& want) {
  const bool is_right =
      harness.started() && harness.push(input) == GST_FLOW_OK && same(harness.pull_picture(), want);
  if (harness.started()) gst_harness_push_event(harness.raw(), gst_event_new_eos());
  harness.take_warnings();
  return harness.take_errors().size() == 1 || is_right;
}

TestDevice test_device() {
  const gpufilters::DeviceInfo info = gpufilters::choose_device({});
  return {.backend = name_of(info.backend),
          .is_cpu = info.type == gpufilters::DeviceType::Cpu,
          .has_own_memory = !info.shares_host_memory};
}

bool has_backend(const char* name) {
  using gpufilters::Backend;
  return !gpufilters::survey(name == std::string("cuda") ? Backend::Cuda : Backend::OpenCl).devices.empty();
}

ScopedVariable::ScopedVariable(const char* name, const char* value) : name_(name) {
  if (const char* before = std::getenv(name)) before_ = before;
  set_variable(name, value);
}

ScopedVariable::~ScopedVariable() { set_variable(name_, before_ ? before_->c_str() : nullptr); }

}  // namespace support
