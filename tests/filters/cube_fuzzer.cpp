// A target of `./run fuzz`.
#include <cstdint>
#include <cstdlib>

#include "filters/cube_contract.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  if (!gpufilters::test::keeps_its_promise({reinterpret_cast<const char*>(bytes), size})) std::abort();
  return 0;
}
