// Each of these adds one family of cases, with its targets.
#pragma once

#include "jobs.hpp"

namespace bench {

/// kernel/JOB/WHO: our filters on frames that are on the device, beside a copy and the reference.
void add_kernels(Suite& suite, Checker& checker);
/// kernel/JOB/npp.
void add_npp(Suite& suite, Checker& checker);

/// Our filter on one device, checked.
Case kernel_case(const std::string& name, const Job& job, const Contender& device, const Options& options,
                 Checker& checker);

inline std::string kernel_name(const Job& job, const std::string& who) {
  return "kernel/" + job.name() + "/" + who;
}

}  // namespace bench
