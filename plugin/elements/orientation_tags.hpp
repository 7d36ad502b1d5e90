#pragma once

#include <array>
#include <string>

#include "memory/gst_ref.hpp"
#include "video/direction.hpp"

namespace gpufilters {

/// Follows a stream's image-orientation. Its own tags beat the global ones, each list replaces the one before
/// it, and a new stream starts upright.
class OrientationTags {
 public:
  /// True if the event can have changed the direction.
  bool note(GstEvent* event);
  [[nodiscard]] Direction direction() const;

  /// A tag event as downstream should see it: upright if the orientation is `applied` here.
  Ref<GstEvent> forward(Ref<GstEvent> event, bool applied);
  /// Sends again each list whose orientation is no longer true downstream.
  void correct(GstPad* source_pad, bool applied);

 private:
  struct Scope {
    Ref<GstEvent> event;  ///< The latest, if it has an orientation.
    Direction direction = Direction::Identity;
    bool rewritten = false;
  };

  Scope& scope_of(GstEvent* event);

  std::array<Scope, 2> scopes_;  ///< The stream's, then the global one.
  std::string stream_id_;
};

}  // namespace gpufilters
