// Copying coded tracks from file to file.
#pragma once

#include <optional>

#include "pipeline.hpp"

namespace gpufilters::python {

/// A track, from a pass over its file that decodes nothing.
struct TrackSummary {
  std::string caps;
  int packets = 0;  ///< That start inside its edit list.
  double start = 0;
  double end = 0;
};

/// Reads all tracks of the pipeline's parsebin, which is named `tracks`, to their end.
class TrackSurvey {
 public:
  /// Before the pipeline starts.
  explicit TrackSurvey(Pipeline& pipeline);

  /// Once it has ended. They are in the file's order.
  [[nodiscard]] std::vector<TrackSummary> tracks() const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

/// Before the pipeline starts: links the tracks of the parsebin `tracks`, by their places in a survey, to the
/// elements of these names. An empty name leaves one out. Only packets that start from `start` and before
/// `end` pass, and their times count from `start`.
void route_tracks(Pipeline& pipeline, std::vector<std::string> names, double start,
                  std::optional<double> end);

/// Whether that muxer takes sound of these caps as it is.
bool muxer_takes(const std::string& muxer, const std::string& caps);

}  // namespace gpufilters::python
