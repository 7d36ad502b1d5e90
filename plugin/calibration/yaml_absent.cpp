#include "calibration/calibration.hpp"
#include "calibration/formats.hpp"

namespace gpufilters::calibration {

void read_yaml(std::string_view, Document&) {
  throw CalibrationError(
      "The plugin was built without libyaml, so it reads no YAML or JSON. Install libyaml-dev and build it "
      "again with -Dyaml=enabled, or save the calibration as XML.");
}

}  // namespace gpufilters::calibration
