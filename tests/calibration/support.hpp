// What the tests of the calibration reader share.
#pragma once

#include <glib.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "calibration/calibration.hpp"

namespace gpufilters {

inline void PrintTo(const Calibration& c, std::ostream* out) {
  *out << "model " << static_cast<int>(c.model) << " skew " << c.skew << " " << c.width << "x" << c.height
       << " " << testing::PrintToString(c.camera) << " " << testing::PrintToString(c.distortion);
}

namespace test {

using Model = Calibration::Model;

inline Calibration parsed(std::string_view bytes, const std::string& choice = "") {
  return CalibrationFile("test", bytes).camera(choice);
}

/// Without the difference between a pinhole that is named and one that is implied.
inline Calibration plain(Calibration c) {
  if (c.model == Model::Pinhole) c.model = Model::Unstated;
  return c;
}

inline Calibration parse_calibration(std::string_view bytes) { return plain(parsed(bytes)); }
inline Calibration read_calibration(const std::string& path) {
  return plain(CalibrationFile(path).camera(""));
}

/// What every file in samples/ holds.
inline const Calibration kSample{.camera = {530, 528, 330.5, 236.25},
                                 .distortion = {-0.27, -0.04, 0.002, -0.0003, 0.24},
                                 .width = 640,
                                 .height = 480};

/// One line of YAML each.
inline const std::string kCamera = "K: [530, 0, 330.5, 0, 528, 236.25, 0, 0, 1]\n";
inline const std::string kDistortion = "D: [-0.27, 0.1, 0, 0, 0]\n";
inline const std::string kLens = kCamera + kDistortion;

inline std::set<std::string> sample_names() {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(CALIBRATION_SAMPLES))
    names.insert(entry.path().filename());
  return names;
}

inline std::string sample(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(CALIBRATION_SAMPLES "/" + name).rdbuf();
  return text.str();
}

/// The message of the CalibrationError that `read` throws.
inline std::string refusal_by(const auto& read) {
  try {
    ADD_FAILURE() << "It was read as " << testing::PrintToString(read());
  } catch (const CalibrationError& error) {
    return error.what();
  }
  return "";
}

inline std::string refusal_of(const std::string& text) {
  const std::string message = refusal_by([&] { return parse_calibration(text); });
  return message.substr(message.find("\": ") + 3);
}

inline std::string repeated(const std::string& text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

inline std::string replaced(std::string text, const std::string& old_part, const std::string& new_part) {
  for (auto i = text.find(old_part); i != text.npos; i = text.find(old_part, i + new_part.size()))
    text.replace(i, old_part.size(), new_part);
  return text;
}

/// With a byte-order mark.
inline std::string encoded(const std::string& text, const char* encoding) {
  gsize size = 0;
  g_autofree char* bytes =
      g_convert(("\ufeff" + text).c_str(), -1, encoding, "UTF-8", nullptr, &size, nullptr);
  return {bytes, size};
}

}  // namespace test
}  // namespace gpufilters
