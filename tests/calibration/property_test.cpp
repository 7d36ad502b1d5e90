// Seeded random files: sound ones read back exactly, and damaged ones keep the reader's promises.
#include <map>
#include <random>

#include "contract.hpp"
#include "support.hpp"

namespace gpufilters::test {
namespace {

class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}

  int below(std::size_t limit) { return static_cast<int>(engine_() % limit); }
  bool flip() { return below(2) == 0; }
  double between(double low, double high) { return std::uniform_real_distribution(low, high)(engine_); }
  std::string one_of(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }
  void shuffle(std::vector<std::string>& items) { std::ranges::shuffle(items, engine_); }

 private:
  std::mt19937 engine_;
};

Calibration random_calibration(Dice& dice) {
  Calibration c;
  const bool is_fisheye = dice.flip();
  c.camera = {dice.between(1, 9000), dice.between(1, 9000), dice.between(-99, 4000), dice.between(-99, 4000)};
  if (dice.flip()) c.skew = dice.between(-1, 1);
  c.distortion.resize(1 + dice.below(is_fisheye ? 4 : 14));
  c.model = is_fisheye ? Model::Fisheye : Model::Pinhole;
  for (double& term : c.distortion)
    if (dice.below(4) != 0) term = dice.between(-9, 9) * std::pow(10, -dice.below(20));
  if (dice.flip()) {
    c.width = 2000 + dice.below(14384);
    c.height = 2000 + dice.below(14384);
  }
  return c;
}

std::string joined(const std::vector<std::string>& items, const std::string& separator) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : separator) + item;
  return text;
}

/// Writes a calibration in a random format, with random keys, order, layout and encoding.
class Writer {
 public:
  explicit Writer(Dice& dice) : dice_(dice), format_(static_cast<Format>(dice.below(3))) {}

  std::string file_of(const Calibration& c) {
    const auto [fx, fy, cx, cy] = c.camera;
    const std::string tag = dice_.one_of({"", "1", "_left"});
    add(dice_.one_of({"camera_matrix", "K", "mtx"}) + tag, matrix({fx, c.skew, cx, 0, fy, cy, 0, 0, 1}, 3));
    add(dice_.one_of({"distortion_coefficients", "dist_coeffs", "dist_coeff", "D", "dist"}) + tag,
        matrix(c.distortion, dice_.flip() ? 1 : c.distortion.size()));
    add("other_matrix", matrix({1, 2, 3, 4}, 2));
    add_model(c.model == Model::Fisheye);
    if (c.width != 0) add_size(std::to_string(c.width), std::to_string(c.height));
    dice_.shuffle(entries_);

    const std::string text = replaced(document(), "\n", dice_.one_of({"\n", "\r\n", "\r"}));
    return dice_.flip() ? text : encoded(text, dice_.one_of({"UTF-8", "UTF-16LE", "UTF-16BE"}).c_str());
  }

 private:
  enum class Format { Yaml, Json, Xml };

  void add_model(bool is_fisheye) {
    if (dice_.flip())
      add("fisheye_model", is_fisheye ? "1" : "0");
    else
      add(dice_.one_of({"distortion_model", "camera_model"}),
          is_fisheye ? "\"equidistant\"" : "\"plumb_bob\"");
  }

  void add_size(const std::string& width, const std::string& height) {
    if (dice_.flip()) return add("camera_resolution", list({width, height}));
    const std::string prefix = dice_.one_of({"", "image_"});
    add(prefix + "width", width);
    add(prefix + "height", height);
  }

  void add(std::string key, const std::string& value) {
    if (dice_.flip()) std::erase(key, '_');
    for (char& letter : key)
      if (dice_.below(4) == 0) letter = g_ascii_toupper(letter);
    entries_.push_back(entry(key, value));
  }

  std::string entry(const std::string& key, const std::string& value) {
    if (format_ == Format::Xml) return "<" + key + ">" + value + "</" + key + ">";
    return format_ == Format::Yaml ? key + ": " + value : '"' + key + dice_.one_of({"\":", "\": "}) + value;
  }

  std::string list(const std::vector<std::string>& items) {
    if (format_ == Format::Xml) return joined(items, dice_.one_of({" ", "\n\t"}));
    return "[" + joined(items, dice_.one_of({", ", ",", " ,\n      "})) + "]";
  }

  std::string map(const std::vector<std::string>& entries) {
    if (format_ == Format::Json) return "{" + joined(entries, ", ") + "}";
    return (format_ == Format::Yaml ? dice_.one_of({"", "!!opencv-matrix"}) : "") + "\n  " +
           joined(entries, "\n  ");
  }

  std::string number(double value) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_formatd(text, sizeof text, dice_.one_of({"%.17g", "%.16e", "%.16E"}).c_str(), value);
  }

  std::string matrix(const std::vector<double>& numbers, std::size_t columns) {
    std::vector<std::string> words;
    for (const double value : numbers) words.push_back(number(value));
    std::vector<std::string> rows;
    for (auto start = words.begin(); start != words.end(); start += columns) {
      const std::string row = list({start, start + columns});
      rows.push_back(format_ == Format::Xml ? entry("_", row) : row);
    }
    if (dice_.flip()) return list(dice_.flip() ? words : rows);
    return map({entry("rows", std::to_string(rows.size())), entry("cols", std::to_string(columns)),
                entry("dt", "\"d\""), entry("data", list(words))});
  }

  std::string document() {
    if (format_ == Format::Json)
      return "{" + joined(entries_, dice_.one_of({",", ",\n\t", " // a\n,"})) + "}";
    if (format_ == Format::Xml) {
      const std::string root = entry("opencv_storage", joined(entries_, dice_.one_of({"", "\n<!-- a -->"})));
      return dice_.one_of({"", "<?xml version=\"1.0\"?>\n"}) + root;
    }
    const std::string body = joined(entries_, dice_.one_of({"\n", " # a\n", "\n...\n---\n"}));
    return dice_.one_of({"", "%YAML:1.0\n", "%YAML:1.0\n---\n", "%YAML 1.2\n---\n"}) + body;
  }

  Dice& dice_;
  Format format_;
  std::vector<std::string> entries_;
};

void damage(std::string& text, Dice& dice) {
  const std::size_t place = dice.below(text.size() + 1);
  switch (dice.below(5)) {
    case 0: text.erase(place, 1 + dice.below(12)); break;
    case 1: text.replace(place, 1, 1, static_cast<char>(dice.below(256))); break;
    case 2: text.insert(place, text.substr(dice.below(text.size() + 1), 40)); break;
    case 3: text.resize(place); break;
    default:
      text.insert(place,
                  dice.one_of({"-", ",", "e999", "0", "[", "}", "\"", "\n", "&a ", "*a", "<_>", "//"}));
  }
}

TEST(Property, ACalibrationReadsBackExactly) {
  for (int seed = 0; seed < 3000; ++seed) {
    Dice dice(seed);
    const Calibration written = random_calibration(dice);
    const std::string file = Writer(dice).file_of(written);
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + testing::PrintToString(file));
    ASSERT_EQ(parsed(file), written);
  }
}

TEST(Property, ADamagedFileIsRefusedOrSound) {
  std::vector<std::string> samples;
  for (const std::string& name : sample_names()) samples.push_back(sample(name));
  std::map<Outcome, int> counts;
  for (int seed = 0; seed < 10'000; ++seed) {
    Dice dice(seed);
    const Calibration written = random_calibration(dice);
    std::string file = dice.flip() ? dice.one_of(samples) : Writer(dice).file_of(written);
    for (int count = 1 + dice.below(3); count > 0; --count) damage(file, dice);
    const Outcome outcome = outcome_of(file);
    ASSERT_NE(outcome, Outcome::BrokenPromise) << "seed " << seed << ": " << testing::PrintToString(file);
    ++counts[outcome];
  }
  EXPECT_GT(counts[Outcome::Read], 500);
  EXPECT_GT(counts[Outcome::Refused], 500);
}

TEST(Property, ADecimalCommaIsNeverMisread) {
  for (const std::string& name : sample_names()) {
    const std::string text = sample(name);
    for (auto point = text.find('.'); point != text.npos; point = text.find('.', point + 1)) {
      if (g_ascii_isalpha(text[point + 1])) continue;  // It is in a key.
      const std::string file = std::string(text).replace(point, 1, ",");
      if (outcome_of(file) == Outcome::Refused) continue;
      EXPECT_EQ(parse_calibration(file), kSample) << file;
    }
  }
}

}  // namespace
}  // namespace gpufilters::test
