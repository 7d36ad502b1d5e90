// A user's text means the same to every compiler, and runs in every format.
#include "filters/kernel.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <list>
#include <sstream>

#include "device/cuda/backend.hpp"
#include "filters/kernel_texts.hpp"
#include "filters/prepared.hpp"
#include "filters/rig.hpp"

namespace gpufilters::test {
namespace {

using namespace reference;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

std::shared_ptr<const KernelText> text_of(const std::string& written) {
  return std::make_shared<KernelText>("mine.cl", written);
}

auto names(const BadText& bad) {
  const std::string place = bad.line == 0 ? "mine.cl: " : "mine.cl:" + std::to_string(bad.line) + ": ";
  return ThrowsMessage<TextError>(AllOf(StartsWith(place), HasSubstr(bad.words),
                                        Not(testing::ContainsRegex("(user|known|inner|own[0-9]*)_"))));
}

std::string example(const std::string& name) {
  return (std::ostringstream() << std::ifstream(EXAMPLE_KERNELS "/" + name + ".cl").rdbuf()).str();
}

class Shading : public TargetTest {
 protected:
  /// The output for the last of the inputs.
  Picture run(const std::string& text, const std::vector<Picture>& inputs, const Encoding& to,
              const std::array<double, 8>& parameters = kParameters, const Placement& placement = {}) {
    Prepared<UsersFilter> shading(*engine);
    const UsersFilterSettings settings{text_of(text), parameters};
    const DeviceFrame target(*engine, to, inputs[0].size(), placement);
    std::list<DeviceFrame> sources;
    for (const Picture& input : inputs) {
      const std::optional<Frame> previous =
          sources.empty() ? std::nullopt : std::optional(sources.back().frame());
      const DeviceFrame& source = sources.emplace_back(*engine, input, placement);
      const FrameInfo from = source.frame().info, into = target.frame().info;
      shading.filter.take({settings.text, &from.format->unpacked(), &into.format->unpacked()});
      shading.prepare(from, into, settings);
      shading.run({.source = source.frame(),
                   .target = target.frame(),
                   .previous = settings.text->uses_previous() ? previous : std::nullopt,
                   .index = 3,
                   .seconds = 1.5},
                  settings);
      EXPECT_EQ(source.read(kSourceFillers), input);
    }
    return target.read();
  }

  /// Each text and pair of formats takes a compiler a second or more.
  bool is_slow() const { return device().info().type == DeviceType::Cpu; }
};
RUN_ON_EACH_TARGET(Shading);

class UsersTexts : public Shading {};
INSTANTIATE_TEST_SUITE_P(EachKernel, UsersTexts, testing::ValuesIn(kTargets),
                         testing::PrintToStringParamName());

TEST_P(UsersTexts, GiveTheSameEverywhere) {
  const Picture input = noise("RGBA", 21, 7);
  for (const GoodText& good : good_texts()) {
    const Picture want = shade("RGBA", input.size(), std::bind_front(good.color_at, input));
    testing::internal::CaptureStderr();
    EXPECT_NO_THROW(Shader{text_of(good.text)}.build(*engine));
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "") << good.name;
    EXPECT_EQ(difference(run(good.text, {input}, "RGBA"), want, 1), "") << good.name;
  }
}

TEST_P(UsersTexts, HaveTheirMistakesNamed) {
  for (const BadText& bad : texts_that_compilers_refuse())
    EXPECT_THAT([&] { Shader{text_of(bad.text)}.build(*engine); }, names(bad)) << bad.text;
}

class Nvrtc : public testing::Test {
 protected:
  void SetUp() override {
    try {
      cuda::require_nvrtc();
    } catch (const DeviceError& error) {
      GTEST_SKIP() << error.what();
    }
  }

  static std::string compile(const Shader& shader, int architecture = 75) {
    try {
      return cuda::compile({"gpukernel", shader.source(), {}, true}, architecture);
    } catch (const CompileError& error) {
      shader.blame_text(error);
      throw;
    }
  }
};

TEST_F(Nvrtc, TakesTheTextsThatOpenClTakes) {
  for (const GoodText& good : good_texts())
    EXPECT_THAT(compile({text_of(good.text)}), StartsWith("\177ELF")) << good.name;
  const auto motion = text_of(example("motion"));
  for (const auto& [from, to] : {std::pair("NV12", "GRAY16_BE"), {"Y210", "YUY2"}})
    EXPECT_THAT(compile({motion, &format_named(from), &format_named(to)}, 90), StartsWith("\177ELF"));
}

TEST_F(Nvrtc, RefusesTheOthersAtTheSameLine) {
  for (const BadText& bad : texts_that_compilers_refuse())
    EXPECT_THAT([&] { compile({text_of(bad.text)}); }, names(bad)) << bad.text;
}

TEST_F(Nvrtc, LeavesAGpuThatItDoesNotKnowToTheDriver) {
  EXPECT_THAT(compile({text_of(example("zebras"))}, 990), HasSubstr(".entry shade_frame"));
}

TEST(KernelText, NamesTheMistakesThatNeedNoCompiler) {
  const std::string shade = "\n" + shade_with("");
  for (const BadText& bad : std::initializer_list<BadText>{
           {"", 0, "no shade"},
           {"// float4 shade(Frame frame, int x, int y) {}\nfloat4 shade(Frame frame, int x, int y);", 0,
            "no shade"},
           {shade_with("float half = 0.5;"), 2, "half is a word of OpenCL's"},
           {"__constant float k = 1;" + shade, 1, "__constant is a word"},
           {"#include \"/dev/zero\"" + shade, 1, "no #include"},
           {"#if 1\n#error no\n#endif" + shade, 2, "#error no"},
           {"\n#ifdef A" + shade, 2, "no #endif"},
           {"#else" + shade, 1, "no #if"},
           {"#if 1.5\n#endif" + shade, 1, "whole numbers"},
           {"#define F(a, b) a\n" + shade_with("F(1);"), 3, "F takes 2 arguments"},
           {"#define A(v) v v v v v v v v\n" + shade_with("A(A(A(A(A(A(A(A(1))))))))"), 3, "too large"},
           {"#define AGAIN f(n)\nint f(int n) { return AGAIN; }" + shade, 2, "f calls itself"},
           {"#line 7" + shade, 1, "no #line"},
           {shade_with("printf(\"%d\", x);"), 2, "strings"},
           {shade_with("x = y \xe2\x88\x92 1;"), 2, "only in comments"},
           {shade_with("/* open"), 2, "never closed"},
           {shade_with("x = 'a;"), 2, "never closed"},
           {shade_with("if (x > y {}"), 2, "this ( is never closed"},
           {shade_with("if (x > y) {"), 1, "this { is never closed"},
           {shade_with("x = y);"), 2, "closes nothing"},
           {shade_with("x = " + std::string(9999, '(') + "1" + std::string(9999, ')') + ";"), 2, "100 deep"},
           {shade_with("static int count = 0;"), 2, "leave out static"},
           {"float total;" + shade, 1, "needs a value"},
           {"void set(float& v) { v = 1; }" + shade, 1, "no references"},
           {"float f(float v = 1) { return v; }" + shade, 1, "no defaults"},
           {"int f(int n) { return n ? f(n - 1) : 0; }" + shade, 1, "f calls itself"},
           {"int g(int n); int a(int n) { return g(n); }\nint f(int n) { return g(n); } int g(int n) { "
            "return f(n); }" +
                shade,
            2, "calls itself"}})
    EXPECT_THAT([&] { text_of(bad.text); }, names(bad)) << bad.text.substr(0, 99);
  EXPECT_THAT([] { text_of(shade_with("float half;")); },
              ThrowsMessage<TextError>(testing::EndsWith("\n  float half;")));
}

TEST(KernelText, GivesATranslationOrAnErrorWhereverItIsCut) {
  int refused = 0;
  for (const GoodText& good : good_texts()) {
    for (std::size_t at = 0; at < good.text.size(); at += 7) {
      for (const std::string& part : {good.text.substr(0, at), std::string(good.text).erase(at, 4)}) {
        try {
          EXPECT_THAT(text_of(part)->translation(), HasSubstr("own_shade"));
        } catch (const TextError&) {
          ++refused;
        }
      }
    }
  }
  EXPECT_GT(refused, 700);
}

TEST(KernelText, UsesPreviousOnlyIfItMayCallIt) {
  EXPECT_FALSE(text_of(shade_with("int previous = 0; // previous(frame, x, y)"))->uses_previous());
  EXPECT_TRUE(text_of(shade_with("previous(frame, x, y);"))->uses_previous());
  EXPECT_TRUE(text_of("#define LAST previous\n" + shade_with("LAST(frame, x, y);"))->uses_previous());
}

TEST(KernelText, UsesFeedbackUnlessTheUserHasAFunctionOfThatName) {
  const std::string calling = shade_with("feedback(frame, x, y);");
  EXPECT_TRUE(text_of(calling)->uses_feedback());
  EXPECT_FALSE(text_of(shade_with("float feedback = 0;"))->uses_feedback());
  EXPECT_FALSE(text_of("int feedback(Frame frame, int x, int y) { return x; }" + calling)->uses_feedback());
  EXPECT_FALSE(text_of("#define feedback(frame, x, y) x\n" + calling)->uses_feedback());
}

TEST(KernelText, UnrollsOnlyLightLoopsOverAFewPixels) {
  const std::string three = "for (int i = -1; i <= 1; ++i) ", five = "for (int j = 0; j < 5; j++) ";
  const std::string read = "x += luma(pixel(frame, x, y));";
  for (const auto& [loops, unrolled] : std::initializer_list<std::pair<std::string, int>>{
           {three + three + read, 2},
           {five + "{ " + five + "{ " + read + " } } " + five + read, 3},
           {five + three + three + read, 2},
           {five + five + "{" + read + read + "}", 1},
           {three + "++x;", 0},
           {three + "x += sin(pixel(frame, x, y).x);", 0},
           {three + "x += mix(pixel(frame, x, y).x);", 0},
           {three + "{ while (x < y) " + read + " }", 0},
           {"for (int i = 0; i <= 25; ++i) " + read, 0},
           {"for (int i = -99999999999; i < 3; ++i) " + read, 0},
           {"for (int i = 0; i < 3 * x; ++i) " + three + read, 1},
           {"for (int i = 0; i < 3; ++x) " + read, 0}}) {
    const std::string translation = text_of("float mix(float own);" + shade_with(loops))->translation();
    int count = 0;
    for (std::size_t at = 0; (at = translation.find("UNROLL", at + 1)) != std::string::npos;) ++count;
    EXPECT_EQ(count, unrolled) << loops;
  }
}

TEST_P(Shading, ReadsAndWritesEveryFormatAtItsDepth) {
  const char* text = R"(float4 shade(Frame frame, int x, int y) {
                          return mix(pixel(frame, x + 1, y - 1), previous(frame, x, y), 0.25);
                        })";
  const auto& all = formats();
  const bool tries_all = !is_slow() || std::getenv("GST_GPUFILTERS_TEST_LONG") != nullptr;
  const std::size_t step = tries_all ? 1 : GetParam() == Target::OpenClCpuShape ? 5 : 19;
  for (std::size_t i = step / 2; i < all.size(); i += step) {
    const Encoding from(all[i].name, i % 3 == 0 ? Range::full : Range::limited, Matrix::bt709);
    const Encoding to(all[(i + all.size() / 2 + 2) % all.size()].name,
                      i % 2 == 0 ? Range::full : Range::limited);
    for (const auto& [size, placement] : {std::pair(Size{37, 7}, kTight),
                                          {{32, 4}, kUnaligned},
                                          {{1, 1}, {}},
                                          {{36, 6}, kPlacements.back()}}) {
      std::vector<Picture> inputs;
      for (const unsigned seed : {0, 1, 2}) inputs.push_back(noise(from, size.width, size.height, seed));
      const Picture want = shade(to, size, [&](int x, int y) {
        Rgba color = rgba_at(inputs[2], x + 1, y - 1);
        for (int c = 0; c < 4; ++c) color[c] = std::lerp(color[c], rgba_at(inputs[1], x, y)[c], 0.25);
        return color;
      });
      const int tolerance = to.format->fields.empty() ? 1 : tolerance_for(*to.format, 1);
      ASSERT_EQ(difference(run(text, inputs, to, {}, placement), want, tolerance), "")
          << inputs[0] << " to " << to_string(to) << ", " << placement;
    }
  }
}

TEST_P(Shading, SeesAPixelAsTheSameNumbersFromNearAndFar) {
  if (is_slow() && GetParam() != Target::OpenClCpuShape)
    GTEST_SKIP() << "The other shape has two ways to read";
  const char* text = R"(float4 shade(Frame frame, int x, int y) {
                          int differs = 0;
                          for (int j = -2; j <= 2; ++j) {
                            for (int i = -2; i < 2 + frame.p[0]; ++i) {
                              float4 a = pixel(frame, x + i, y + j), b = previous(frame, x + i, y + j);
                              differs |= a.x != b.x || a.y != b.y || a.z != b.z || a.w != b.w;
                            }
                          }
                          return rgba(differs, 0, 0, 1);
                        })";
  for (const char* format : {"ARGB", "NV12", "Y210", "GRAY8"}) {
    for (const int width : {128, 275}) {
      const Picture still = noise({format, Range::limited}, width, 5);
      EXPECT_EQ(difference(run(text, {still, still}, "RGBA", {1}), flat("RGBA", width, 5, 0xff000000)), "")
          << still;
    }
  }
}

TEST_P(UsersTexts, FeedBackWhatTheyReturnedWith16Bits) {
  const char* text = R"(float4 shade(Frame frame, int x, int y) {
                          return mix(feedback(frame, x - 1, y + 1), pixel(frame, x, y), 0.25);
                        })";
  for (const Size size : {Size{37, 7}, {32, 4}, {1, 1}}) {
    std::vector<Picture> inputs = {noise("RGBA", size.width, size.height, 0)};
    Picture want = convert(inputs[0], "RGBA64_LE");
    for (const unsigned seed : {0, 1, 2}) {
      if (seed > 0) inputs.push_back(noise("RGBA", size.width, size.height, seed));
      want = shade("RGBA64_LE", size, [&](int x, int y) {
        Rgba color = rgba_at(want, x - 1, y + 1);
        for (int c = 0; c < 4; ++c) color[c] = std::lerp(color[c], rgba_at(inputs.back(), x, y)[c], 0.25);
        return color;
      });
    }
    EXPECT_EQ(difference(run(text, inputs, "RGBA64_LE"), want, 2), "") << inputs[0];
  }
}

TEST_P(Shading, TheDenoiserCalmsAStillPictureAndLeavesNoTrail) {
  if (is_slow() && GetParam() != Target::OpenClCpuShape) GTEST_SKIP() << "The other shape runs them";
  const auto grainy = [](int level, unsigned seed) {
    Picture picture = noise("GRAY8", 32, 32, seed);
    for (auto& value : picture.components[0].values) value = level + value % 17 - 8;
    return picture;
  };
  const auto spread = [](const Picture& picture, int level) {
    double sum = 0;
    for (const int value : picture.components[0].values) sum += (value - level) * (value - level);
    return std::sqrt(sum / (32 * 32));
  };
  std::vector<Picture> inputs;
  for (unsigned seed = 0; seed < 30; ++seed) inputs.push_back(grainy(100, seed));
  EXPECT_LT(spread(run(example("denoise"), inputs, "GRAY8", {0.06}), 100), 0.35 * spread(inputs.back(), 100));
  inputs.push_back(grainy(160, 30));
  EXPECT_EQ(difference(run(example("denoise"), inputs, "GRAY8", {0.06}), inputs.back()), "");
}

TEST_P(Shading, SeesWhiteAsExactlyOneAndGrayAsNeutral) {
  if (is_slow() && GetParam() != Target::OpenClCpuShape)
    GTEST_SKIP() << "The other shape has the same arithmetic";
  const char* text = R"(float4 shade(Frame frame, int x, int y) {
                          float4 c = pixel(frame, x, y);
                          return rgba(luma(c) == 1, c.x == c.y && c.y == c.z, c.w == 1, 1);
                        })";
  for (const char* format : {"RGBA", "I420", "I420_10LE", "RGBA64_LE"}) {
    for (const Range range : {Range::full, Range::limited}) {
      EXPECT_EQ(run(text, {flat({format, range}, 4, 2, 0xffffffff)}, "RGBA"), flat("RGBA", 4, 2, 0xffffffff))
          << format;
      EXPECT_EQ(run(text, {flat({format, range}, 4, 2, 0xff555555)}, "RGBA"), flat("RGBA", 4, 2, 0xff00ffff))
          << format;
    }
  }
}

TEST_P(Shading, EachExampleGivesWhatItSays) {
  if (is_slow() && GetParam() != Target::OpenClCpuShape) GTEST_SKIP() << "The other shape runs them";
  const Picture before = noise("RGBA", 40, 12, 1), now = noise("RGBA", 40, 12, 2);
  const auto level = [&](int x, int y) { return luma_of(rgba_at(now, x, y)); };
  const auto check = [&](const char* name, double p0, const std::function<Rgba(int, int, Rgba)>& color_at) {
    const Picture want =
        shade("RGBA", now.size(), [&](int x, int y) { return color_at(x, y, rgba_at(now, x, y)); });
    EXPECT_EQ(difference(run(example(name), {before, now}, "RGBA", {p0}), want, 1), "") << name;
    EXPECT_NE(want, now) << name;
  };
  check("motion", 0.1, [&](int x, int y, Rgba c) {
    return std::abs(level(x, y) - luma_of(rgba_at(before, x, y))) > 0.1 ? Rgba{1, 0, 0, 1} : c;
  });
  check("zebras", 0.7, [&](int x, int y, Rgba c) {
    return level(x, y) >= 0.7 && ((x + y + 3) & 8) == 0 ? Rgba{0, 0, 0, c[3]} : c;
  });
  check("false_color", 0, [&](int x, int y, Rgba) {
    const double place = 4 * level(x, y);
    return Rgba{place - 1, place - 2, place < 2 ? 1 - std::abs(place - 1) : place - 3, 1};
  });
  check("focus_peaking", 0.9, [&](int x, int y, Rgba) {
    double curvature = 0;
    for (const int side : {-1, 1}) curvature += level(x + side, y) + level(x, y + side) - 2 * level(x, y);
    return std::abs(curvature) > 0.9 ? Rgba{0, 1, 0, 1} : Rgba{level(x, y), level(x, y), level(x, y), 1};
  });
  check("chroma_key", 0.3, [&](int, int, Rgba c) {
    const double excess = std::min(c[1] - c[0], c[1] - c[2]);
    return Rgba{c[0], c[1] - std::max(excess, 0.0), c[2], excess < 0.2 ? c[3] : c[3] * (0.3 - excess) / 0.1};
  });
  check("sobel", 0, [&](int x, int y, Rgba) {
    const auto column = [&](int at) { return level(at, y - 1) + 2 * level(at, y) + level(at, y + 1); };
    const auto row = [&](int at) { return level(x - 1, at) + 2 * level(x, at) + level(x + 1, at); };
    const double slope = std::hypot(column(x + 1) - column(x - 1), row(y + 1) - row(y - 1));
    return Rgba{slope, slope, slope, 1};
  });
  check("vignette", 0.8, [&](int x, int y, Rgba c) {
    const double light = 1 - 0.4 * std::pow(std::hypot((x - 19.5) / 20, (y - 5.5) / 6), 2);
    return Rgba{c[0] * light, c[1] * light, c[2] * light, c[3]};
  });
}

}  // namespace
}  // namespace gpufilters::test
