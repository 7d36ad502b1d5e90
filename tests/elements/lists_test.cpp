// Properties that are lists of numbers, however they are written.

#include "support/checks.hpp"

namespace support {
namespace {

/// Without the property's spec, so that each entry has the type that it is written as. GStreamer
/// writes to the text as it reads a type's name.
void set_as_typed(const Rig& rig, const char* property, std::string text) {
  g_auto(GValue) list = G_VALUE_INIT;
  ASSERT_TRUE(gst_value_deserialize(g_value_init(&list, GST_TYPE_ARRAY), text.data())) << text;
  g_object_set_property(G_OBJECT(rig.element()), property, &list);
}

TEST(AList, MayBeTypedInRows) {
  const std::array<const char*, 4> cases[] = {
      {"gpuwarp", "matrix", "<<1,0,2.5>,<0,1,3>,<0,0,1>>", "<1,0,2.5,0,1,3,0,0,1>"},
      {"gpuwarp", "corners", "<<<0,0>>,<<9,0>>,<<9,8>>,<<0,8>>>", "<0,0,9,0,9,8,0,8>"},
      {"gpuwarp", "distortion", "<<-0.25,0.5>>", "<-0.25,0.5>"},
      {"gpuwarp distortion=<1>", "distortion", "<<>>", "<>"},
      {"gpublur", "regions", "<<1,2,3,4>,<5,6,7,8>>", "<1,2,3,4,5,6,7,8>"}};
  for (const auto& [element, property, rows, flat] : cases) {
    const std::string start = std::string(element) + " " + property + "=";
    const std::string expected = Pipeline(start + flat + " ! fakesink").get(property);
    EXPECT_EQ(Pipeline(start + rows + " ! fakesink").get(property), expected);
    const Pipeline by_value(std::string(element) + " ! fakesink");
    EXPECT_NE(by_value.get(property), expected);
    set_as_typed(by_value, property, rows);
    EXPECT_EQ(by_value.get(property), expected);
  }
}

TEST(AList, TakesAnyTypeOfNumber) {
  const Pipeline warp("gpuwarp ! fakesink");
  set_as_typed(warp, "distortion", "<(int)-1,(uint)2,(float)0.5,(gint64)3000000000,1/4,(double)010>");
  // Read as ints, two of these would be -1294967296 and 8.
  EXPECT_EQ(warp.get("distortion"),
            Pipeline("gpuwarp distortion=<-1,2,0.5,3000000000,0.25,010> ! fakesink").get("distortion"));

  const Pipeline blur("gpublur ! fakesink");
  set_as_typed(blur, "regions", "<-1.0,(uint)2,(gint64)3,4>");
  EXPECT_EQ(blur.get("regions"), Pipeline("gpublur regions=<-1,2,3,4> ! fakesink").get("regions"));
}

TEST(AList, PassesThroughAGValueArray) {
  const Pipeline from("gpuwarp camera=<50,60,32.5,24> ! fakesink");
  const Pipeline to("gpuwarp ! fakesink");
  GValueArray* numbers = nullptr;
  ASSERT_TRUE(gst_util_get_object_array(G_OBJECT(from.element()), "camera", &numbers));
  EXPECT_TRUE(gst_util_set_object_array(G_OBJECT(to.element()), "camera", numbers));
  g_boxed_free(g_type_from_name("GValueArray"), numbers);
  EXPECT_EQ(to.get("camera"), from.get("camera"));
}

TEST(AList, DiffersFromOneOfTheSameLength) {
  const Pipeline warp("gpuwarp ! fakesink");
  GParamSpec* spec = g_object_class_find_property(G_OBJECT_GET_CLASS(warp.element()), "distortion");
  g_auto(GValue) one = G_VALUE_INIT;
  g_auto(GValue) other = G_VALUE_INIT;
  gst_value_deserialize(g_value_init(&one, GST_TYPE_ARRAY), "<0.5,1.5>");
  gst_value_deserialize(g_value_init(&other, GST_TYPE_ARRAY), "<0.5,2.5>");
  EXPECT_EQ(g_param_values_cmp(spec, &one, &one), 0);
  EXPECT_NE(g_param_values_cmp(spec, &one, &other), 0);
}

TEST(AList, IsIgnoredWithTheReason) {
  const std::pair<const char*, const char*> shapes[] = {
      {"<<1,2,3>,<4>>", "rows of different lengths"},
      {"<<1,2>,3,4>", "rows of different lengths"},
      {"<1,2,<3,4>>", "a GstValueArray in place of a number"},
      {"<{1,2,3,4}>", "a GstValueList in place of a number"},
      {"<1,2,3,[4,6]>", "Range in place of a number"}};
  // GStreamer's parser refuses these itself, unless they are of the property's type.
  const std::pair<const char*, const char*> entries[] = {
      {"<1,2,3,four>", "a gchararray in place of a number"},
      {"<1,2,3,true>", "a gboolean in place of a number"},
      {"<1,2,3,nan>", "a number that is not finite"},
      {"<<1,2,3,-inf>>", "a number that is not finite"}};
  for (const auto& [element, property] : {std::pair("gpuwarp", "camera"), {"gpublur", "regions"}}) {
    Pipeline pipeline(std::string(element) + " " + property + "=<5,6,7,8> ! fakesink");
    const std::string before = pipeline.get(property);
    for (const auto& [text, reason] : shapes) {
      pipeline.set(std::string(property) + "=" + text);
      EXPECT_TRUE(one_says(pipeline.take_warnings(), reason)) << text;
    }
    for (const auto& [text, reason] : entries) {
      set_as_typed(pipeline, property, text);
      EXPECT_TRUE(one_says(pipeline.take_warnings(), std::string(property) + " has " + reason)) << text;
    }
    EXPECT_EQ(pipeline.get(property), before);
  }
}

TEST(AList, OfWholeNumbersTakesNoOthers) {
  Pipeline blur("gpublur ! fakesink");
  for (const char* text : {"<1,2,3,4.5>", "<1,2,3,(gint64)2147483648>", "<-1e10,2,3,4>"}) {
    set_as_typed(blur, "regions", text);
    EXPECT_TRUE(one_says(blur.take_warnings(), "regions has a number that is not whole")) << text;
  }
}

}  // namespace
}  // namespace support
