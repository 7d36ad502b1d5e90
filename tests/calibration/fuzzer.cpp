// The target of `./run fuzz`.
#include <cstdint>
#include <cstdlib>

#include "contract.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace gpufilters::test;
  if (outcome_of({reinterpret_cast<const char*>(bytes), size}) == Outcome::BrokenPromise) std::abort();
  return 0;
}
