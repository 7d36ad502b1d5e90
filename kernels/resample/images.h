// Images, in which CUDA and OpenCL differ. Kernels that use one stand under `#ifdef HAS_IMAGES`.
//
//   read_linear   a bilinear sample as four floats of 0..1, clamped to the edge; texel centres are at halves
//   write_column  stores lanes of plain values down a column of a WRITABLE_IMAGE whose grid is `to`
#pragma once

#include "arguments/frame.h"
#include "common/grid.h"

#if defined(__CUDACC__)

#define HAS_IMAGES
#define IMAGE cudaTextureObject_t
#define WRITABLE_IMAGE uchar*  // The buffer that the image lies over.

FUNCTION float4 read_linear(IMAGE image, float x, float y) { return tex2D<float4>(image, x, y); }

FUNCTION void write_column(WRITABLE_IMAGE image, SampleGrid to, int column, int top, Lanes values,
                           int sample_type) {
  store_column(image, to, to.access, column, top, values);
}

#elif defined(__IMAGE_SUPPORT__)

#define HAS_IMAGES
#define IMAGE __read_only image2d_t
#define WRITABLE_IMAGE __write_only image2d_t

// PoCL 7 has these, but declares them only for OpenCL C 3.0.
#if defined(POCL_DEVICE_ADDRESS_BITS) && !defined(__opencl_c_images)
float4 __attribute__((overloadable)) read_imagef(IMAGE image, sampler_t sampler, float2 position);
void __attribute__((overloadable)) write_imagef(WRITABLE_IMAGE image, int2 position, float4 texel);
#endif

__constant sampler_t kLinear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
#define read_linear(image, x, y) read_imagef(image, kLinear, (float2)(x, y))

FUNCTION void write_column(WRITABLE_IMAGE image, SampleGrid to, int column, int top, Lanes values,
                           int sample_type) {
  int elements[SPAN];
  from_lanes(values, elements);
  UNROLL_ON_GPU for (int i = 0; i < SPAN; ++i) {
    const float4 texel = sample_type == SAMPLE_8 ? convert_float4(as_uchar4(elements[i])) * (1 / 255.0f)
                                                 : elements[i] * (1 / 65535.0f);
    if (top + i < to.height) write_imagef(image, (int2)(column, top + i), texel);
  }
}

#endif
