// From a file's bytes to its tree. Everything here throws CalibrationError.
#pragma once

#include "calibration/tree.hpp"

namespace gpufilters::calibration {

constexpr std::size_t kLargestFile = 16 << 20;
constexpr const char* kTooLarge =
    "The file holds over 16 MiB. Save the calibration without its image points.";
constexpr const char* kBase64 =
    "holds base64 data. Leave out OpenCV's BASE64 flag, or call NumPy's tolist().";
constexpr const char* kPickle =
    "holds a pickle, which could run code. Save numpy.savez(path, mtx=mtx, dist=dist).";

Node tree_of(std::string_view bytes);

void read_yaml(const std::string& text, TreeBuilder& tree);  ///< Also reads JSON.
void read_xml(const std::string& text, TreeBuilder& tree);
void read_npz(std::string_view bytes, TreeBuilder& tree);

}  // namespace gpufilters::calibration
