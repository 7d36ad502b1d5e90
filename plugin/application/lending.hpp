#pragma once

#include "application/service.hpp"
#include "device/mirrored_buffer.hpp"

namespace gpufilters {

/// As storage_of, but it throws for anyone else's buffer.
MirroredBuffer& require_storage(GstBuffer* buffer);

std::unique_ptr<Loan> make_loan(GstBuffer* buffer, const LoanTerms& terms);

}  // namespace gpufilters
