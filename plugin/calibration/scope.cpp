#include "calibration/scope.hpp"

#include <glib.h>

#include <algorithm>

namespace gpufilters::calibration {
namespace {

bool is_tag(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("0123456789") + 1);
  return text.empty() || is_among(text, kTags);
}

/// Whether it has keys, and is not a matrix. An array that PyYAML has dumped has a state.
bool is_group(const Node& node) {
  const auto holds_numbers = [](const Node& child) { return child.key == "data" || child.key == "state"; };
  return !node.children.empty() && std::ranges::none_of(node.children, holds_numbers);
}

void list_members(const Node& map, std::vector<const Node*>& members) {
  for (const Node& child : map.children) {
    if (is_group(child) && is_among(child.key, kParts))
      list_members(child, members);
    else
      members.push_back(&child);
  }
}

/// The camera that `node` is the matrix or the fx of, if any.
std::optional<Scope> camera_at(const Node& node, const std::shared_ptr<const Scope::Level>& level) {
  static const std::vector kMatrices = each_of(kMatrixKeys);
  static const std::vector kFocalLengths = each_of(kFxKeys);
  // So k1 is a term, and K1 a matrix.
  const bool is_single =
      node.words.size() == 1 && !node.obstacle && node.words[0].find(' ') == std::string::npos;
  const std::string key = folded(node.key);
  const std::size_t start = key.rfind('.') + 1;
  std::size_t rank = is_single ? kMatrices.size() : 0;
  for (const std::string& name : is_single ? kFocalLengths : kMatrices) {
    if (const std::size_t at = key.rfind(name); at != key.npos && at >= start &&
                                                is_tag(key.substr(start, at - start)) &&
                                                is_tag(key.substr(at + name.size()))) {
      const Scope camera{level, key.substr(0, at), key.substr(at + name.size()), &node, rank};
      if (!is_among(name, kVagueKeys) || camera.find(kDistortionKeys) || camera.find("k2")) return camera;
    }
    ++rank;
  }
  return std::nullopt;
}

/// A map's own cameras come before those further in, and one without a tag before the rest.
void list_cameras(const Node& map, const std::shared_ptr<const Scope::Level>& outer,
                  std::vector<Scope>& cameras) {
  const auto level = std::make_shared<Scope::Level>(Scope::Level{outer, map.key});
  std::vector<const Node*> members;
  list_members(map, members);
  for (const Node* member : members) level->keys.emplace(folded(member->key), member);
  const auto first = std::ssize(cameras);
  for (const Node* member : members) {
    const std::optional camera =
        is_group(*member) || cameras.size() >= 1000 ? std::nullopt : camera_at(*member, level);
    if (!camera) continue;
    const auto same = std::find_if(cameras.begin() + first, cameras.end(), [&](const Scope& other) {
      return other.prefix == camera->prefix && other.suffix == camera->suffix;
    });
    if (same == cameras.end())
      cameras.insert((camera->prefix + camera->suffix).empty() ? cameras.begin() + first : same, *camera);
    else if (camera->rank < same->rank)
      *same = *camera;
    else if (camera->rank == same->rank)
      one_of(same->mark, *member);
  }
  for (const Node* member : members)
    if (is_group(*member)) list_cameras(*member, level, cameras);
}

/// The keys of the maps around it, its tag unless that is a number, and its own key.
std::vector<std::string> names_of(const Scope& camera) {
  std::vector<std::string> names;
  const std::string tag = camera.prefix.substr(0, camera.prefix.rfind('.')) + camera.suffix;
  if (g_ascii_isalpha(tag[0])) names.push_back(tag);
  for (const Scope::Level* level = camera.level.get(); level; level = level->outer.get())
    if (!level->name.empty()) names.push_back(level->name);
  names.push_back(camera.mark->key);
  return names;
}

}  // namespace

std::vector<std::string> each_of(Names names) {
  g_auto(GStrv) each = g_strsplit(std::string(names).c_str(), " ", -1);
  std::vector<std::string> result;
  std::transform(each, each + g_strv_length(each), std::back_inserter(result), folded);
  return result;
}

bool is_among(std::string_view text, Names names) {
  return std::ranges::count(each_of(names), folded(text)) > 0;
}

Scope Scope::of_camera(const Node& root, const std::string& choice) {
  std::vector<Scope> cameras;
  list_cameras(root, nullptr, cameras);
  if (cameras.empty() && root.obstacle) throw CalibrationError(std::string("The file ") + root.obstacle);
  if (cameras.empty())
    throw CalibrationError(
        "There is no camera_matrix. Give one under that key, K or mtx, or give fx, fy, cx and cy.");
  std::string listing;
  for (const Scope& camera : cameras) {
    if (choice.empty() || std::ranges::count(names_of(camera), folded(choice), folded) > 0) return camera;
    listing += (listing.empty() ? "" : ", ") + names_of(camera)[0];
  }
  guint64 number = 0;
  if (g_ascii_string_to_unsigned(choice.c_str(), 10, 0, cameras.size() - 1, &number, nullptr))
    return cameras[number];
  throw CalibrationError(
      "There is no camera \"" + shortened(choice) +
      "\". Set calibration-camera to one of these, or to its number from 0: " + shortened(listing) + ".");
}

const Node* Scope::find(Names names) const {
  const std::vector each = each_of(names);
  // ORB-SLAM's Camera1. and Camera2. share what starts with Camera.
  const std::pair<std::string, std::string> tags[] = {
      {prefix, suffix}, {prefix.empty() ? "" : "camera.", ""}, {}};
  const Node* found = nullptr;
  for (const Level* around = level.get(); around; around = around->outer.get())
    for (const auto& [before, after] : tags)
      for (const std::string& name : each) {
        for (auto [at, end] = around->keys.equal_range(before + name + after); at != end; ++at)
          found = one_of(found, *at->second);
        if (found) return found;
      }
  return nullptr;
}

}  // namespace gpufilters::calibration
