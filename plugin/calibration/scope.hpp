// Where in a tree the cameras are, and which keys speak of each. Everything here throws CalibrationError.
#pragma once

#include <map>

#include "calibration/names.hpp"
#include "calibration/tree.hpp"

namespace gpufilters::calibration {

/// Each name, folded.
std::vector<std::string> each_of(Names names);
bool is_among(std::string_view text, Names names);

/// One camera's keys: those beside its matrix, and then those of the maps around it.
struct Scope {
  /// A map's keys and those of its parts, folded.
  struct Level {
    std::shared_ptr<const Level> outer;
    std::string name;
    std::multimap<std::string, const Node*> keys{};
  };

  /// `choice` is the camera's key, or its number from 0, or empty for the first.
  static Scope of_camera(const Node& root, const std::string& choice);
  /// The nearest key that has one of the names, or null. Throws if the file gives it two different values.
  [[nodiscard]] const Node* find(Names names) const;

  std::shared_ptr<const Level> level;
  std::string prefix;  ///< What its own keys start and end with, as in LEFT.K, mtx_l and M1.
  std::string suffix;
  const Node* mark;  ///< Its matrix or its fx.
  std::size_t rank;  ///< Of that key's name, among kMatrixKeys and then kFxKeys.
};

}  // namespace gpufilters::calibration
