// Texts as users write them, each with the same in C++, and texts with a mistake.
#pragma once

#include <cmath>

#include "reference/shade.hpp"

namespace gpufilters::test {

struct GoodText {
  const char* name;
  std::string text;
  std::function<reference::Rgba(const reference::Picture& input, int x, int y)> color_at;
};

/// They are run with these parameters, as frame 3, at 1.5 seconds.
inline constexpr std::array<double, 8> kParameters = {0, 0.25, -2, 3, 0.5, 1e300, 6, 0.125};

inline const std::vector<GoodText>& good_texts() {
  using namespace reference;
  static const std::vector<GoodText> texts = {
      {"Sloppy",
       "\xef\xbb\xbf// From Notepad, with an umlaut: \xc3\xbc. It's \"quoted\" \\\r\n"
       "#define HALF(v) \\\r\n  ((v) / 2.)\r\n#pragma once\r\n"
       "#ifdef __CUDACC__\r\n  no vendor is ever known\r\n#endif\r\n"
       "/* A helper that takes the name\r\n   of one of the driver's own. */\r\n"
       "static inline double step(double edge, double v) { return v < edge ? 0 : 1; }\r\n"
       "float min(float a, float b, float c) { return fmin(a, fmin(b, c)); }\r\n"
       "float4 shade(Frame frame, int x, int y) {\r\n"
       "  float4 pixel = pixel(frame, x + 1.0, y);\r\n"
       "  float\xc2\xa0luma = luma(pixel), length = sqrt(4), class = 1e-1, new = .5L;\r\n"
       "  float4 sum = 0;\r\n"
       "  #pragma unroll\r\n"
       "  for (unsigned i = 0; i < 3; i++) sum += pixel * 0.25;\r\n"
       "  sum = mix(sum, (float4)(1, 0, x, 1), 0) / length * 2;\r\n"
       "  sum.y = clamp(HALF(luma) + class, 0, 1) * step(2, frame.p[3]);\r\n"
       "  sum[2] = min(pow(2, -1), fmax(0, new), float(frame.index) / frame.width) + floor(frame.time) / "
       "8;\r\n"
       "  return clamp(-(-sum), 0, float4(1, 1, 1, 0.5));\r\n"
       "}",
       [](const Picture& input, int x, int y) {
         const Rgba c = rgba_at(input, x + 1, y);
         return Rgba{0.75 * c[0], luma_of(c) / 2 + 0.1, 3.0 / input.width + 0.125,
                     std::min(0.75 * c[3], 0.5)};
       }},
      {"Tables", R"(
         const int N = 3;
         static const float weights[N] = {1 / 4., 0.5, .25}, unused[] = {1, 2};
         const float4 tints[2][1] = {{{1, 1, 0.5, 1}}, {rgba(0.5, 1, 1, 1)}};
         float gain = 2;
         enum Side { LEFT = -1, RIGHT = 1 };
         struct Tap { int offset; float weight; };
         typedef struct { float4 color; } Total;
         void add(Total* total, Frame frame, int x, int y, Tap tap);
         float weight_in(const float* table, int i) { return table[i]; }
         float twice(float v) { return gain * v; }
         float4 twice(float4 v) { return rgba(twice(v.x), twice(v.y), twice(v.z), twice(v.w)); }
         float4 shade(Frame frame, int x, int y) {
           float own[N * 2 / N + 1] = {0, x, y};
           Total total = {{0, 0, 0, 0}};
           for (int i = LEFT; i <= RIGHT; ++i) {
             Tap tap = {i, i < 0 ? weights[0] : weight_in(weights, i + 1) + weight_in(own, 0)};
             add(&total, frame, x, y, tap);
           }
           switch (y % 2) { case 0: break; default: total.color.w = frame.p[x % 2 * 3 + 1]; }
           return twice(total.color) * tints[x & 1][0] / gain;
         }
         void add(Total* total, Frame frame, int x, int y, Tap tap) {
           total->color += tap.weight * pixel(frame, x, y + tap.offset);
         })",
       [](const Picture& input, int x, int y) {
         Rgba c{};
         for (int i = 0; i < 4; ++i)
           c[i] =
               (rgba_at(input, x, y - 1)[i] + 2 * rgba_at(input, x, y)[i] + rgba_at(input, x, y + 1)[i]) / 4;
         c[x % 2 == 0 ? 2 : 0] /= 2;
         if (y % 2 != 0) c[3] = x % 2 == 0 ? 0.25 : 0.5;
         return c;
       }},
      {"Functions", R"(
         float4 shade(Frame frame, int x, int y) {
           float wave = sin(x * 0.3) * cos(y) / 4 + atan2(y - 3, x + 1) / 8 + 0.5;
           float curve = exp(-fabs(x - 9) / 7) * log(y + 1) / 3 + max(abs(x - y) % 5, 1) * 0.01 + min(x, 0.05);
           return rgba(wave, curve, sample(frame, x * 0.75 - 1, y + 0.5).z, floor(x * 7.0 / 7) == x);
         })",
       [](const Picture& input, int x, int y) {
         const double across = std::max(x * 0.75 - 1, 0.0);
         const int left = static_cast<int>(across);
         const auto column = [&](int at) {
           return (rgba_at(input, at, y)[2] + rgba_at(input, at, y + 1)[2]) / 2;
         };
         return Rgba{std::sin(x * 0.3) * std::cos(y) / 4 + std::atan2(y - 3, x + 1) / 8 + 0.5,
                     std::exp(-std::abs(x - 9) / 7.0) * std::log(y + 1) / 3 +
                         std::max(std::abs(x - y) % 5, 1) * 0.01 + std::min(1.0 * x, 0.05),
                     std::lerp(column(left), column(left + 1), across - left), 1};
       }},
      {"Wild", R"(
         float4 shade(Frame frame, int x, int y) {
           int zero = frame.p[0], quotient = x;
           float nan = sqrt(frame.p[2]), infinity = frame.p[5] * frame.p[5];
           quotient /= zero * y;
           quotient += y % (int)frame.p[0] + x / -zero;
           float4 anywhere = pixel(frame, x + 2147483647, y * 100000 * 100000) + pixel(frame, (int)nan, (int)infinity);
           float4 corner = pixel(frame, nan, -infinity) + previous(frame, 0.0 / 0.0, -1e30) + sample(frame, nan, nan);
           float4 opposite = previous(frame, infinity, 4000000000u) + sample(frame, 1e30, infinity);
           return rgba(corner.x / 3, opposite.y / 2, quotient / 128.0 + anywhere.z * frame.p[0], x % 2 ? nan : infinity);
         })",
       [](const Picture& input, int x, int) {
         return Rgba{rgba_at(input, 0, 0)[0], rgba_at(input, 999, 999)[1], x / 64.0, x % 2 == 0 ? 1.0 : 0.0};
       }}};
  return texts;
}

struct BadText {
  std::string text;
  int line;
  const char* words;
};

inline std::string shade_with(const std::string& statement) {
  return "float4 shade(Frame frame, int x, int y) {\n  " + statement + "\n  return pixel(frame, x, y);\n}";
}

/// But for the first two, each is a text that one compiler alone would take, or misread.
inline std::vector<BadText> texts_that_compilers_refuse() {
  return {{"/*\r\n*/\r#define A \\\n 1\n" + shade_with("x = misspelt;"), 6, "misspelt"},
          {shade_with("float a = sqrt(pixel(frame, x, y));"), 2, "float"},
          {shade_with("float a = dot(1.0, 2.0);"), 2, "dot"},
          {shade_with("x = threadIdx.x;"), 2, "threadIdx"},
          {shade_with("float a = pixel(frame, x, y).r;"), 2, ""},
          {"\nfloat4 shade(Frame frame) { return 0; }", 2, ""},
          {"float4 shade(Frame frame, int x, int y) {\n  if (x > y) return 0;\n}", 3, "non-void"}};
}

}  // namespace gpufilters::test
