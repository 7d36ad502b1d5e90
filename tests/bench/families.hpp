// Each of these adds a family of cases, with its targets.
#pragma once

#include <array>

#include "jobs.hpp"

namespace bench {

/// kernel/, copy/: filters on frames that are on the device, beside a copy and the reference.
void add_kernels(Suite& suite, Checker& checker);
void add_npp(Suite& suite, Checker& checker);
void add_opencv(Suite& suite, Checker& checker);
/// sweep/: all settings, formats and placements, each beside its neighbours. Only with --sweep.
void add_sweep(Suite& suite, Checker& checker);
/// growth/: the same on very large frames.
void add_growth(Suite& suite, Checker& checker);

/// element/: a producer, one element and a consumer on one thread, beside the stock elements.
void add_elements(Suite& suite, Checker& checker);
/// queued/, ordinary/, and their floors at-once/, in-turn/ and transfer/.
void add_bus(Suite& suite, Checker& checker);
/// live-1/, live-32/, live-256/, soak/.
void add_endurance(Suite& suite, Checker& checker);
/// one-more/.
void add_overhead(Suite& suite, Checker& checker);
/// in-element/.
void add_region_elements(Suite& suite);
/// mix/, mix-pipeline/.
void add_mosaics(Suite& suite, Checker& checker);
/// stabiliser/.
void add_stabiliser(Suite& suite, Checker& checker);
/// new-text/, and gpukernel's targets.
void add_new_text(Suite& suite);
/// decoder/.
void add_decoder(Suite& suite);
/// into-gl/, from-gl/.
void add_gl(Suite& suite, Checker& checker);
/// startup/: whole programs.
void add_startup(Suite& suite);

/// way-in/.
void add_ways_in(Suite& suite);
/// design/.
void add_access(Suite& suite, Checker& checker);
void add_choices(Suite& suite, Checker& checker);

/// A cost grows in proportion if it is at most this much above it.
inline constexpr double kInProportion = 1.25;

}  // namespace bench
