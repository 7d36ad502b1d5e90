#include "memory/gl/pixel_buffer.hpp"

#include <gst/gl/gstglfuncs.h>

namespace gpufilters {
namespace {

// The headers of GLES 2 lack these.
constexpr GLenum kPackBuffer = 0x88eb;
constexpr GLenum kUnpackBuffer = 0x88ec;
constexpr GLenum kPackRowLength = 0x0d02;
constexpr GLenum kUnpackRowLength = 0x0cf2;
constexpr GLenum kStreamCopy = 0x88e2;

constexpr int kRowAlignment = 4;

/// Whether there were any. GL has a flag for each kind, and a lost context may never run out of them.
bool take_errors(const GstGLFuncs& gl) {
  constexpr int kMostFlags = 8;
  int taken = 0;
  while (taken < kMostFlags && gl.GetError() != GL_NO_ERROR) ++taken;
  return taken > 0;
}

}  // namespace

Texels::Texels(GstGLMemory* texture)
    : width(static_cast<int>(texture->tex_width)), rows(gstgl().gst_gl_memory_get_texture_height(texture)) {
  gstgl().gst_gl_format_type_from_sized_gl_format(texture->tex_format, &format, &type);
  row_bytes = std::size_t{gstgl().gst_gl_format_type_n_bytes(format, type)} * width;
}

bool Texels::suit_cuda() const {
  return format != GST_GL_RGB && (type == GL_UNSIGNED_BYTE || type == GL_UNSIGNED_SHORT);
}

PixelBuffer::PixelBuffer(GstGLMemory* texture) : texture_(texture), gl_(*texture->mem.context->gl_vtable) {
  const Texels texels(texture);
  const std::size_t size = GST_ROUND_UP_N(texels.row_bytes, std::size_t{kRowAlignment}) * texels.rows;
  gl_.GenBuffers(1, &name_);
  gl_.BindBuffer(kUnpackBuffer, name_);
  gl_.BufferData(kUnpackBuffer, static_cast<GLsizeiptr>(size), nullptr, kStreamCopy);
  gl_.BindBuffer(kUnpackBuffer, 0);
}

PixelBuffer::~PixelBuffer() { gl_.DeleteBuffers(1, &name_); }

// gst_gl_memory_read_pixels will not do. It overlooks GL's errors, and from 1.26 on it reads at the memory's
// stride, and leaves that set in the context.
bool PixelBuffer::read_texture() const {
  const Texels texels(texture_);
  take_errors(gl_);
  GLuint framebuffer = 0;
  gl_.GenFramebuffers(1, &framebuffer);
  gl_.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  gl_.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_->tex_id, 0);
  gl_.BindBuffer(kPackBuffer, name_);
  gl_.PixelStorei(kPackRowLength, 0);
  gl_.PixelStorei(GL_PACK_ALIGNMENT, kRowAlignment);
  gl_.ReadPixels(0, 0, texels.width, texels.rows, texels.format, texels.type, nullptr);
  gl_.BindBuffer(kPackBuffer, 0);
  gl_.BindFramebuffer(GL_FRAMEBUFFER, 0);
  gl_.DeleteFramebuffers(1, &framebuffer);
  return !take_errors(gl_);
}

void PixelBuffer::write_texture() const {
  const Texels texels(texture_);
  gl_.BindBuffer(kUnpackBuffer, name_);
  gl_.BindTexture(GL_TEXTURE_2D, texture_->tex_id);
  gl_.PixelStorei(kUnpackRowLength, 0);
  gl_.PixelStorei(GL_UNPACK_ALIGNMENT, kRowAlignment);
  gl_.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, texels.width, texels.rows, texels.format, texels.type, nullptr);
  gl_.BindTexture(GL_TEXTURE_2D, 0);
  gl_.BindBuffer(kUnpackBuffer, 0);
}

}  // namespace gpufilters
