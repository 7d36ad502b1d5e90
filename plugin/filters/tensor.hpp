#pragma once

#include <deque>

#include "filters/scale/atlas.hpp"
#include "filters/scale/plain_source.hpp"
#include "filters/tensor/box_cutter.hpp"

namespace gpufilters {

/// Throws std::invalid_argument.
void check_tensor(const TensorSettings& settings);

/// Makes a model's dense batch of frames, or of boxes in them: an Atlas scales them, and one launch converts
/// and normalises them all. Only a batch of more than about 50 million pixels takes that twice or more.
/// Boxes go to a BoxCutter instead, if it takes them.
class TensorMaker {
 public:
  /// A part of a frame, within it and not empty.
  struct Item {
    bool operator==(const Item&) const = default;

    int frame;
    Rectangle part;
  };

  /// The settings have passed check_tensor.
  TensorMaker(Engine& engine, const TensorSettings& settings);

  /// For each batch, before any work is open.
  void stage(std::span<const Frame> frames, std::span<const Item> items);
  /// It has room for all items. Unless it starts on a multiple of 16 bytes, it starts on a value.
  void run(const Buffer& target, bool starts_on_16_bytes);
  /// For each item, from the target's pixel edges to those of its whole frame.
  [[nodiscard]] const std::vector<Affine>& ways_back() const { return ways_back_; }

 private:
  struct Round {
    explicit Round(Engine& engine) : workspace(engine), atlas(engine), items(engine) {}

    Workspace workspace;
    Atlas atlas;
    Table items;
    int first = 0;
    int count = 0;
  };

  void plan(std::span<const FrameInfo> frames, std::span<const Item> items);
  void plan_cuts(std::span<const FrameInfo> frames, std::span<const Item> items);

  Engine& engine_;
  TensorSettings settings_;
  Launcher<kernel::FillTensor> fill_tensor_;
  BoxCutter cutter_;
  bool cuts_ = false;
  std::deque<PlainSource> sources_;
  std::deque<Round> rounds_;
  std::size_t rounds_used_ = 0;
  std::optional<std::pair<std::vector<FrameInfo>, std::vector<Item>>> planned_;
  std::vector<Affine> ways_back_;
};

}  // namespace gpufilters
