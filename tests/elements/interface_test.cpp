// What programs depend on: types, properties, the choice of device, and the statistics.

#include <gst/base/gstbasetransform.h>

#include <cmath>
#include <map>
#include <set>
#include <sstream>

#include "support/checks.hpp"

namespace support {
namespace {

struct Property {
  const char* name;
  const char* type;  ///< A fundamental GType's name.
  const char* initial;
  const char* values;  ///< "LOW..HIGH", the nicks of an enum, or "" for the type's whole range.
};

const std::map<std::string, std::vector<Property>> kFilterProperties = {
    {"gpucanny",
     {{"low-threshold", "gdouble", "50", "0..100000"},
      {"high-threshold", "gdouble", "150", "0..100000"},
      {"sigma", "gdouble", "1", "0..8"},
      {"norm", "GEnum", "l2", "l1 l2"},
      {"aperture", "GEnum", "3", "3 5 7"},
      {"normalize", "gboolean", "false", ""},
      {"auto-threshold", "gboolean", "false", ""},
      {"mode", "GEnum", "edges", "edges mask overlay"},
      {"edge-color", "guint", "4278255360", "0..4294967295"}}},
    {"gpublobs",
     {{"threshold", "gint", "127", "0..255"},
      {"invert", "gboolean", "false", ""},
      {"connectivity", "GEnum", "8", "4 8"},
      {"min-area", "gint", "16", ""},
      {"max-area", "gint", "0", ""},
      {"max-regions", "gint", "256", "1..65536"},
      {"post-messages", "gboolean", "false", ""}}},
    {"gpumotion",
     {{"sensitivity", "gdouble", "0.5", "0..1"},
      {"min-size", "gdouble", "0.02", "0..1"},
      {"learning-time", "gdouble", "10", "0.1..3600"},
      {"output", "GEnum", "video", "mask video"},
      {"post-messages", "gboolean", "true", ""},
      {"gap", "gdouble", "2", ""}}},
    {"gpudraw",
     {{"color", "guint", "0", ""}, {"thickness", "gint", "0", "0..64"}, {"labels", "gboolean", "true", ""}}},
    {"gpucolor",
     {{"brightness", "gdouble", "0", "-1..1"},
      {"contrast", "gdouble", "1", "0..2"},
      {"saturation", "gdouble", "1", "0..2"},
      {"hue", "gdouble", "0", "-1..1"},
      {"strength", "gdouble", "1", "0..1"}}},
    {"gpudeinterlace",
     {{"fields", "GEnum", "all", "all first"},
      {"mode", "GEnum", "auto", "auto disabled interlaced"},
      {"field-order", "GEnum", "auto", "auto bottom-field-first top-field-first"}}},
    {"gpugray", {{"weights", "GEnum", "luma", "average bt601 bt709 luma"}}},
    {"gpubinarize",
     {{"threshold", "gint", "123", "0..255"},
      {"weights", "GEnum", "average", "average bt601 bt709 luma"},
      {"invert", "gboolean", "false", ""},
      {"method", "GEnum", "fixed", "adaptive fixed otsu triangle"},
      {"block-size", "gint", "15", "3..255"},
      {"offset", "gint", "5", "-255..255"},
      {"skip-transparent", "gboolean", "false", ""}}},
    {"gpuflip",
     {{"video-direction", "GEnum", "horiz", "180 90l 90r auto custom horiz identity ul-lr ur-ll vert"},
      {"method", "GEnum", "horizontal-flip",
       "automatic clockwise counterclockwise horizontal-flip none rotate-180 upper-left-diagonal "
       "upper-right-diagonal vertical-flip"}}},
    {"gpurotate",
     {{"angle", "gdouble", "0", ""},
      {"interpolation", "GEnum", "bilinear", "bicubic bilinear nearest"},
      {"canvas", "GEnum", "keep", "crop expand keep zoom"},
      {"border", "GEnum", "fill", "clamp fill mirror wrap"},
      {"fill-color", "guint", "4278190080", "0..4294967295"},
      {"center-x", "gdouble", "0.5", "0..1"},
      {"center-y", "gdouble", "0.5", "0..1"},
      {"sampling", "GEnum", "auto", "auto buffer image"}}},
    {"gpuscale",
     {{"method", "GEnum", "bilinear", "area bicubic bilinear lanczos nearest"},
      {"antialias", "gboolean", "true", ""},
      {"fit", "GEnum", "pad", "crop pad stretch"},
      {"fill-color", "guint", "4278190080", "0..4294967295"}}},
    {"gpulevels",
     {{"method", "GEnum", "stretch", "clahe equalize manual stretch"},
      {"black", "gint", "-1", "-1..65535"},
      {"white", "gint", "-1", "-1..65535"},
      {"clip", "gdouble", "0.5", "0..49"},
      {"gamma", "gdouble", "1", "0.1..10"},
      {"smoothing", "gdouble", "0", "0..0.99"},
      {"clip-limit", "gdouble", "2", "0..256"},
      {"tiles", "gint", "8", "1..32"}}},
    {"gpudebayer",
     {{"method", "GEnum", "malvar", "bilinear malvar"},
      {"black-level", "gint", "0", "0..65535"},
      {"red-gain", "gdouble", "1", "0..16"},
      {"blue-gain", "gdouble", "1", "0..16"}}},
    {"gpuwarp",
     {{"width", "gint", "0", "0..16384"},
      {"height", "gint", "0", "0..16384"},
      {"lens", "GEnum", "auto", "auto fisheye pinhole"},
      {"zoom", "gdouble", "1", "0.1..10"},
      {"interpolation", "GEnum", "bilinear", "bicubic bilinear nearest"},
      {"border", "GEnum", "fill", "clamp fill mirror wrap"},
      {"fill-color", "guint", "4278190080", "0..4294967295"},
      {"sampling", "GEnum", "auto", "auto buffer image"}}},
    {"gpublur",
     {{"method", "GEnum", "gaussian", "box fill gaussian median pixelate sharpen"},
      {"sigma", "gdouble", "-1", "-1..32"},
      {"size", "gint", "-1", "-1..255"},
      {"margin", "gdouble", "-1", "-1..1"},
      {"hold", "gdouble", "-1", "-1..10"},
      {"fill-color", "guint", "4278190080", ""},
      {"amount", "gdouble", "1", "0..8"},
      {"where", "GEnum", "everywhere", "everywhere inside outside"}}},
    {"gpukernel", {{"p0", "gdouble", "0", ""}, {"p7", "gdouble", "0", ""}}},
    {"gpumorphology",
     {{"operation", "GEnum", "dilate", "black-hat close dilate erode gradient open top-hat"},
      {"shape", "GEnum", "rectangle", "cross ellipse rectangle"},
      {"size", "gint", "3", "1..63"}}},
    {"gpuhistogram",
     {{"channels", "GEnum", "rgb", "luma rgb yuv"},
      {"post-messages", "gboolean", "true", ""},
      {"interval", "guint64", "0", ""},
      {"region-x", "gint", "0", ""},
      {"region-y", "gint", "0", ""},
      {"region-width", "gint", "0", ""},
      {"region-height", "gint", "0", ""},
      {"skip-transparent", "gboolean", "false", ""},
      {"attach-meta", "gboolean", "false", ""},
      {"chart", "GEnum", "none", "corner full none"},
      {"scale", "GEnum", "linear", "linear log"}}}};

const std::vector<Property> kDeviceProperties = {{"backend", "GEnum", "auto", "auto cuda opencl"},
                                                 {"device-type", "GEnum", "any", "accelerator any cpu gpu"},
                                                 {"device-index", "gint", "-1", "-1..2147483647"}};

const GParamSpec* spec_of(const Rig& rig, const char* name) {
  const GParamSpec* spec = g_object_class_find_property(G_OBJECT_GET_CLASS(rig.element()), name);
  if (spec == nullptr) throw std::runtime_error(std::string("no property is named ") + name);
  return spec;
}

template <typename Spec>
std::string range_of(const Spec* spec) {
  std::ostringstream text;
  text.precision(12);
  text << spec->minimum << ".." << spec->maximum;
  return text.str();
}

std::string values_of(const GParamSpec* spec) {
  if (G_IS_PARAM_SPEC_DOUBLE(spec)) return range_of(G_PARAM_SPEC_DOUBLE(spec));
  if (G_IS_PARAM_SPEC_INT(spec)) return range_of(G_PARAM_SPEC_INT(spec));
  if (G_IS_PARAM_SPEC_UINT(spec)) return range_of(G_PARAM_SPEC_UINT(spec));
  std::set<std::string> nicks;
  for (const GEnumValue* value = G_PARAM_SPEC_ENUM(spec)->enum_class->values; value->value_nick; ++value) {
    nicks.insert(value->value_nick);
  }
  std::string list;
  for (const std::string& nick : nicks) list += (list.empty() ? "" : " ") + nick;
  return list;
}

void expect_property(const Rig& rig, const Property& want, int flags) {
  SCOPED_TRACE(want.name);
  const GParamSpec* spec = spec_of(rig, want.name);
  EXPECT_STREQ(g_type_name(G_TYPE_FUNDAMENTAL(spec->value_type)), want.type);
  EXPECT_EQ(spec->flags & (flags | G_PARAM_READWRITE), flags | G_PARAM_READWRITE);
  EXPECT_EQ(rig.get(want.name), want.initial);
  if (*want.values != '\0') {
    EXPECT_EQ(values_of(spec), want.values);
  }
  GValue value{};
  g_object_get_property(G_OBJECT(rig.element()), want.name, &value);
  EXPECT_TRUE(g_param_value_defaults(const_cast<GParamSpec*>(spec), &value)) << "gst-inspect would mislead";
}

/// The parameter is an element's name.
using Declaration = testing::TestWithParam<std::string>;

std::vector<std::string> element_names() {
  std::vector<std::string> names(kFilterProperties.size());
  std::ranges::transform(kFilterProperties, names.begin(), [](const auto& each) { return each.first; });
  return names;
}
INSTANTIATE_TEST_SUITE_P(, Declaration, testing::ValuesIn(element_names()),
                         [](const auto& test) { return test.param; });

TEST_P(Declaration, IsABaseTransformWithQualityOfService) {
  const Harness harness(GetParam());
  std::string type = "GstGpu" + GetParam().substr(3);
  type[6] = g_ascii_toupper(type[6]);
  EXPECT_EQ(G_OBJECT_TYPE_NAME(harness.element()), type);
  EXPECT_TRUE(GST_IS_BASE_TRANSFORM(harness.element()));
  EXPECT_EQ(harness.get("qos"), "true");
}

TEST_P(Declaration, HasItsPropertiesWithTheirDefaultsAndRanges) {
  const Pipeline pipeline(GetParam() + " ! fakesink");
  for (const Property& property : kFilterProperties.at(GetParam())) {
    expect_property(pipeline, property, GST_PARAM_CONTROLLABLE | GST_PARAM_MUTABLE_PLAYING);
  }
  for (const Property& property : kDeviceProperties)
    expect_property(pipeline, property, GST_PARAM_MUTABLE_READY);
  expect_property(pipeline, {"profile", "gboolean", "false", ""}, 0);
  for (const char* name : {"active-backend", "device-name", "stats"}) {
    EXPECT_EQ(spec_of(pipeline, name)->flags & G_PARAM_READWRITE, G_PARAM_READABLE) << name;
  }
  EXPECT_EQ(pipeline.total("frames"), 0);
}

TEST(ListsAndStrings, ChangeWhilePlayingButAreNotControllable) {
  const std::map<std::string, std::vector<const char*>> all = {
      {"gpuwarp", {"corners", "matrix", "camera", "distortion", "calibration-file", "calibration-camera"}},
      {"gpublur", {"regions", "region-label"}}};
  for (const auto& [element, names] : all) {
    const Pipeline pipeline(element + " ! fakesink");
    for (const char* name : names) {
      const GParamSpec* spec = spec_of(pipeline, name);
      EXPECT_EQ(spec->flags & (GST_PARAM_CONTROLLABLE | GST_PARAM_MUTABLE_PLAYING), GST_PARAM_MUTABLE_PLAYING)
          << name;
      EXPECT_EQ(spec->value_type,
                std::string_view(name).find('-') != std::string_view::npos ? G_TYPE_STRING : GST_TYPE_ARRAY)
          << name;
    }
  }
}

TEST_P(Declaration, RefusesAValueOutOfRange) {
  const Harness harness(GetParam());
  std::vector<Property> properties = kFilterProperties.at(GetParam());
  properties.push_back(kDeviceProperties.back());
  for (const Property& property : properties) {
    const std::string type = property.name == std::string("angle") ? "unbounded" : property.type;
    const auto log = logged_during([&] {
      if (type == "gint" || type == "GEnum") g_object_set(harness.element(), property.name, -1000, nullptr);
      if (type == "gdouble") g_object_set(harness.element(), property.name, -HUGE_VAL, nullptr);
    });
    EXPECT_EQ(log.size(), type == "gint" || type == "GEnum" || type == "gdouble" ? 1 : 0) << property.name;
    EXPECT_EQ(harness.get(property.name), property.initial) << property.name;
  }
}

class Interface : public ElementTest {
 protected:
  // Starting must fail with one error that contains `words`, and leave an element that can start later.
  static void expect_refusal(const std::string& settings, const std::string& words) {
    Pipeline pipeline(between_app_elements(filter().description() + " " + settings));
    EXPECT_TRUE(pipeline.run({sample_picture()}).empty());
    EXPECT_TRUE(one_says(pipeline.take_errors(), words));

    ASSERT_TRUE(pipeline.set_state(GST_STATE_NULL));
    pipeline.set(std::string("device-type=any device-index=-1 backend=") +
                 (has_backend("cuda") ? "cuda" : "opencl"));
    EXPECT_TRUE(filtered(pipeline, sample_picture(), pipeline.run({sample_picture()}).at(0)));
  }
};
FOR_EVERY_ELEMENT(Interface);

TEST_P(Interface, SaysWhichDeviceItTook) {
  Harness harness(filter().description());
  EXPECT_TRUE(filters(harness, sample_picture()));
  EXPECT_EQ(harness.get("active-backend"), test_device().backend);
  EXPECT_NE(harness.get("device-name"), "");
}

TEST_P(Interface, TakesTheDeviceThatItsPropertiesName) {
  const TestDevice device = test_device();
  const ScopedVariable overruled("GST_GPUFILTERS_BACKEND", device.backend == "cuda" ? "opencl" : "cuda");
  Harness harness(filter().description() + " device-index=0 backend=" + device.backend);
  EXPECT_TRUE(filters(harness, sample_picture()));
  EXPECT_EQ(harness.get("active-backend"), device.backend);
}

TEST_P(Interface, KeepsItsDeviceWhilePlaying) {
  Harness harness(filter().description());
  EXPECT_TRUE(filters(harness, sample_picture()));
  harness.set("device-index=99");
  EXPECT_TRUE(filters(harness, sample_picture("RGBA")));
  harness.take_warnings();
}

TEST_P(Interface, RefusesADeviceIndexThatDoesNotExist) { expect_refusal("device-index=99", "device-index"); }

TEST_P(Interface, RefusesADeviceTypeThatDoesNotExist) {
  expect_refusal("backend=" + test_device().backend + " device-type=accelerator", "accelerator");
}

TEST_P(Interface, NeverFallsBackFromAForcedBackEnd) {
  // CUDA never has a device of the type cpu, so this holds with or without a GPU.
  expect_refusal("backend=cuda device-type=cpu", "CUDA");
  const ScopedVariable forced("GST_GPUFILTERS_BACKEND", "cuda");
  expect_refusal("device-type=cpu", "CUDA");
}

TEST_P(Interface, RefusesAnUnknownBackEndInTheEnvironment) {
  const ScopedVariable misspelt("GST_GPUFILTERS_BACKEND", "vulkan");
  expect_refusal("", "GST_GPUFILTERS_BACKEND");
}

TEST_P(Interface, PostsItsStatisticsBeforeTheEndWhenProfiling) {
  Harness harness(filter().description() + " profile=true");
  for (int frame = 0; frame < 3; ++frame) harness.process(sample_picture());
  EXPECT_TRUE(harness.take_messages("gpufilters-stats").empty());
  harness.finish();

  const auto messages = harness.take_messages("gpufilters-stats");
  ASSERT_EQ(messages.size(), 1);
  const GstStructure* stats = messages[0].get();
  EXPECT_EQ(field_of(stats, "frames"), "3");
  EXPECT_EQ(field_of(stats, "backend"), harness.get("active-backend"));
  EXPECT_EQ(field_of(stats, "device"), harness.get("device-name"));
  for (const char* field : {"uploads", "downloads", "bytes-uploaded", "bytes-downloaded", "device-memory",
                            "pinned-memory", "kernel-time", "upload-time", "download-time"}) {
    EXPECT_EQ(field_of(stats, field), std::to_string(harness.total(field))) << field;
  }
  EXPECT_GT(harness.total("kernel-time"), 0);
  EXPECT_GT(harness.total("device-memory"), 0);
}

TEST_P(Interface, KeepsItsStatisticsAfterItStopsAndPostsNoneUnasked) {
  Pipeline pipeline(between_app_elements(filter().description()));
  EXPECT_EQ(pipeline.run({sample_picture(), sample_picture()}).size(), 2);
  ASSERT_TRUE(pipeline.set_state(GST_STATE_NULL));
  EXPECT_EQ(pipeline.total("frames"), 2);
  EXPECT_TRUE(pipeline.take_messages("gpufilters-stats").empty());
}

TEST_P(Interface, AddsNoLatency) {
  Harness harness(filter().description());
  gst_harness_set_upstream_latency(harness.raw(), 7 * GST_MSECOND);
  ASSERT_EQ(harness.push(sample_picture()), GST_FLOW_OK);
  EXPECT_EQ(gst_harness_buffers_in_queue(harness.raw()), 1);
  EXPECT_EQ(gst_harness_query_latency(harness.raw()), 7 * GST_MSECOND);
}

TEST(Canny, ApertureIsAnEnumOfTheSizesThemselves) {
  const Harness harness("gpucanny");
  g_object_set(harness.element(), "aperture", 7, nullptr);
  EXPECT_EQ(harness.get("aperture"), "7");
}

TEST(Flip, DirectionAndMethodAreOneSettingWithVideoflipsNumbers) {
  const Harness harness("gpuflip method=clockwise");
  EXPECT_TRUE(GST_IS_VIDEO_DIRECTION(harness.element()));
  EXPECT_EQ(harness.get("video-direction"), "90r");
  for (int number = GST_VIDEO_ORIENTATION_IDENTITY; number <= GST_VIDEO_ORIENTATION_AUTO; ++number) {
    int method = -1;
    g_object_set(harness.element(), "video-direction", number, nullptr);
    g_object_get(harness.element(), "method", &method, nullptr);
    EXPECT_EQ(method, number);
  }
}

}  // namespace
}  // namespace support
