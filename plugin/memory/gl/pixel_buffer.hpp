// A texture's bytes in a GL buffer, which CUDA can reach even where it cannot take the texture.
#pragma once

#include "memory/gl/gstgl.hpp"

namespace gpufilters {

struct Texels {
  explicit Texels(GstGLMemory* texture);

  /// CUDA's arrays have one, two or four whole channels.
  [[nodiscard]] bool suit_cuda() const;

  int width;
  int rows;
  GstGLFormat format{};
  guint type = 0;
  std::size_t row_bytes = 0;
};

/// Its rows are padded to words, whatever the memory's stride. It lives and dies on the thread of the
/// texture's context, which must outlast it.
class PixelBuffer {
 public:
  explicit PixelBuffer(GstGLMemory* texture);
  PixelBuffer(const PixelBuffer&) = delete;
  PixelBuffer& operator=(const PixelBuffer&) = delete;
  ~PixelBuffer();

  [[nodiscard]] unsigned name() const { return name_; }

  /// False if GL cannot read the texture in its own format.
  [[nodiscard]] bool read_texture() const;
  void write_texture() const;

 private:
  GstGLMemory* texture_;
  const GstGLFuncs& gl_;
  unsigned name_ = 0;
};

}  // namespace gpufilters
