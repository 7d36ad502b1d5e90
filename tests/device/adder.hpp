// The smallest piece of device work, for tests of everything around it.
#pragma once

#include "device/device.hpp"

namespace gpufilters::test {

/// `add(target, source, amount)` sets each byte of `target` to that of `source` plus `amount`. The CUDA
/// driver compiles PTX, so this needs no nvcc. The fraction is for compilers that a locale could confuse.
inline constexpr Program kAdder = {"adder", R"(
kernel void add(global uchar* target, global const uchar* source, int amount) {
  target[get_global_id(0)] = source[get_global_id(0)] + (int)(amount * 0.5f * 2.0f);
})",
                                   R"(
.version 7.0
.target sm_75
.address_size 64
.visible .entry add(.param .u64 target, .param .u64 source, .param .u32 amount) {
  .reg .u32 index, group, size, value, step;
  .reg .u64 to, from;
  mov.u32 index, %tid.x;
  mov.u32 group, %ctaid.x;
  mov.u32 size, %ntid.x;
  mad.lo.u32 index, group, size, index;
  ld.param.u64 to, [target];
  ld.param.u64 from, [source];
  ld.param.u32 step, [amount];
  mad.wide.u32 to, index, 1, to;
  mad.wide.u32 from, index, 1, from;
  ld.u8 value, [from];
  add.u32 value, value, step;
  st.u8 [to], value;
  ret;
})"};

/// `size` is a multiple of 16.
inline void add(Queue& queue, Kernel& adder, const Buffer& target, const Buffer& source, std::size_t size,
                int amount) {
  queue.launch(adder, {.groups = {static_cast<int>(size / 16), 1}, .group_size = {16, 1}},
               {target, source, amount});
}

}  // namespace gpufilters::test
