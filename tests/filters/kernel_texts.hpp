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
      {"Macros", R"(
         #if 0
         this doesn't work yet: "@" (
         #include <nothing>
         #elif defined(TWO) || !defined TWO && (1 << 3) / 2 - 'a' % 2 == 3 ? -1 < 0 : 0
         #define TWO 2
         #else
         #error not this one
         #endif
         #define CAT(a, b) a##b
         #define WIDE(type) CAT(type, 4)
         #define SUM(first, ...) (first + add(0, ##__VA_ARGS__))
         #define RATIO(a, b) a / b
         #define HELPER(name, factor) float name(float v) { return v * factor; }
         #define y (y + 0)
         #undef y
         #define EMPTY()
         #define OPEN (
         HELPER(CAT(dou, bled), TWO)
         float add(float a) { return a; }
         float add(float a, float b, float c) { return a + b + c; }
         WIDE(float) shade(Frame frame, int x, int y) {
           #define x (x + 1)
           float CAT(part, 1) = CAT(1., 5f) EMPTY(), CAT(, lone) = RATIO(TWO, y * 0);
           return rgba(doubled OPEN part1) / 12, SUM(0.1, 0.2, 0.3) + SUM(0.1), x / 64.0, lone + .5);
         })",
       [](const Picture&, int x, int) {
         return Rgba{0.25, 0.7, (x + 1) / 64.0, 0.5};
       }},
      {"PlainC", R"(
         enum { N = 8, STEP = 2 };
         typedef enum { OFF, ON } Switch;
         enum side { LEFT, RIGHT };
         typedef int Count;
         const int n = 3, table[] = {1, 2, 3, 4};
         int share(int n) { return 255 / n; }
         float4 pow(float4 c, float e) { return rgba(pow(c.x, e), pow(c.y, e), pow(c.z, e), c.w); }
         float round(float v) { return 0.25; }
         float depth(float v);
         float depth(int v) { return depth(v * 0.5f); }
         float depth(float v) { return v; }
         float4 shade(Frame frame, int x, int y) {
           const int rows = N / STEP;
           float a[N / STEP] = {1}, b[sizeof table / sizeof(table[0])] = {0}, c[rows / n] = {0};
           enum side side = x & 1;
           Switch is_on = OFF;
           register long long wide = 1LL << 40;
           ++is_on;
           switch (x) { case N / STEP: a[1] = 1; }
           float4 squared = pow(pixel(frame, x, y), 2);
           float sizes = sizeof a + sizeof(b) + sizeof c + (Count)-wide / wide;
           return rgba(squared.x, share(x) / 255.0, (sizes + side + is_on + a[1]) / 72, round(7) + depth(1) / min(2u, 3));
         })",
       [](const Picture& input, int x, int y) {
         const int share = 255 / std::max(x, 1);
         return Rgba{std::pow(rgba_at(input, x, y)[0], 2), share / 255.0,
                     (37 + x % 2 + (x == 4 ? 1 : 0)) / 72.0, 0.5};
       }},
      {"Divisions", R"(
         struct Pair { int x; };
         float4 shade(Frame frame, int x, int y) {
           int zero = frame.p[0], minus = zero - 1, least = -2147483647 + minus, i = 0, each[2] = {least, 7};
           long lowest = -9223372036854775807 + minus, longs[1] = {lowest};
           struct Pair pairs[1] = {{least}};
           float4 colors[1] = {rgba(1, 1, 1, 1)};
           each[i++] /= minus;
           if (i) each[i] %= zero;
           longs[--i] /= minus;
           pairs[i++].x %= minus;
           colors[--i].y /= 2 + zero;
           colors[0][2] /= (4 / zero) + zero / 0[each];
           int right = least / minus == least && least % minus == 0 && lowest / minus == lowest && each[0] == least &&
                       each[1] == 0 && longs[0] == lowest && pairs[0].x == 0 && i == 0 && 7 / 0 == 7 &&
                       4000000000u / minus == 0 && 1 + 6 * -3 / (minus - 1) * 2 == 19 && 1 / frame.p[0] > 1e30;
           return rgba(right, colors[0].y, colors[0].z, 1);
         })",
       [](const Picture&, int, int) {
         return Rgba{1, 0.5, 0.25, 1};
       }},
      {"Shaping", R"(
         float4 shade(Frame frame, int x, int y) {
           float4 c = pixel(frame, x, y);
           return rgba((round(x * 0.5 - 3) + 3) / 16 + fract(-1e-9) / 8, fract(x * -0.375) / 2 + step(3, y) / 4,
                       smoothstep(2, 18, x), dot(c, rgba(0.1, 0.2, 0.3, 0.1)) + dot(0.5, 0.5));
         })",
       [](const Picture& input, int x, int y) {
         const Rgba c = rgba_at(input, x, y);
         const double share = std::clamp((x - 2) / 16.0, 0.0, 1.0);
         return Rgba{(std::round(x * 0.5 - 3) + 5) / 16,
                     (x * -0.375 - std::floor(x * -0.375)) / 2 + (y < 3 ? 0 : 0.25),
                     share * share * (3 - 2 * share),
                     0.1 * c[0] + 0.2 * c[1] + 0.3 * c[2] + 0.1 * c[3] + 0.25};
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
          {shade_with("float a = hypot(1.0, 2.0);"), 2, "hypot"},
          {shade_with("float a = mix(1, 2);"), 2, "mix"},
          {"float f(float v) { return v; }\nint f(int n) { return n < 2 ? 1 : f(n - 1); }\n" +
               shade_with("f(x);"),
           2, "calls itself"},
          {shade_with("x = threadIdx.x;"), 2, "threadIdx"},
          {shade_with("float a = pixel(frame, x, y).r;"), 2, ""},
          {"\nfloat4 shade(Frame frame) { return 0; }", 2, ""},
          {"float4 shade(Frame frame, int x, int y) {\n  if (x > y) return 0;\n}", 3, "non-void"}};
}

}  // namespace gpufilters::test
