#pragma once

#include "application/service.hpp"
#include "device/mirrored_buffer.hpp"

namespace gpufilters {

/// As storage_of, but it throws for anyone else's buffer.
MirroredBuffer& require_storage(GstBuffer* buffer);

/// Takes a buffer, and gives one of the same memory that is the application's alone.
GstBuffer* hand_over(GstBuffer* owned);

/// That of the application's own work on the device.
std::shared_ptr<Timeline> timeline_for(Device& device, const LoanTerms& terms);

std::unique_ptr<Loan> make_loan(GstBuffer* buffer, const LoanTerms& terms);

}  // namespace gpufilters
