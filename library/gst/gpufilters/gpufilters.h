/* Keeps frames on the device on both sides of a pipeline of gpufilters elements.
 *
 * pkg-config: gstreamer-gpufilters-1.0. Call gst_init first. Every function is thread-safe. One that fails
 * returns FALSE or NULL, and sets `error` to a text that says what to do. The header needs neither CUDA's nor
 * OpenCL's: their handles are plain pointers here. */
#pragma once

#include <gst/video/video.h>

G_BEGIN_DECLS

/* A mapped frame. The library allocates it, and later versions may add fields at its end. */
typedef struct {
  gint width;
  gint height;
  guint n_planes;
  /* With CUDA, the device address of each plane's first row. NULL with OpenCL. */
  gpointer data[GST_VIDEO_MAX_PLANES];
  /* The bytes from one row to the next. */
  gint stride[GST_VIDEO_MAX_PLANES];
  /* Where each plane starts in `memory`, in bytes. */
  gsize offset[GST_VIDEO_MAX_PLANES];

  gpointer memory;   /* The CUdeviceptr or the cl_mem that holds all planes. */
  gpointer queue;    /* The CUstream or the cl_command_queue to give your work to. */
  gpointer context;  /* The CUcontext or the cl_context. */
  gpointer device;   /* The cl_device_id. NULL with CUDA. */
  gint device_index; /* As `device-index`. With CUDA, the number for cudaSetDevice. */
} GstGpuFiltersFrame;

/* Marks the appsink or the appsrc where your code takes or gives frames. Call it once the element is in its
 * pipeline, and before that starts.
 *
 * A marked sink gets frames that are on the device, have GStreamer's default layout and are nobody else's.
 * Nothing is downloaded unless you map them for the host. A gpufilters element must come last before it,
 * except for queues and plain caps.
 *
 * Unless you give the pipeline a CUDA context, NVIDIA's elements in it then work in their device's primary
 * context, as the CUDA runtime does. */
gboolean gst_gpufilters_keep_on_device(GstElement* element, GError** error);

/* A buffer for the appsrc's caps, on the device of the first gpufilters element after it. The pipeline must
 * have been set to PAUSED or PLAYING. Its contents are unspecified: map it for writing, fill it, unmap it and
 * push it. The caller owns the result. */
GstBuffer* gst_gpufilters_acquire_buffer(GstElement* appsrc, GError** error);

/* Maps a frame of elements whose back end is CUDA, without waiting for the device. It is ready for the work
 * that you now give to `stream`, a CUstream or cudaStream_t of the frame's context; NULL is the default
 * stream.
 *
 * `flags` is GST_MAP_READ, GST_MAP_WRITE or both. Write only to a buffer from gst_gpufilters_acquire_buffer
 * or a marked sink; without GST_MAP_READ, write all of its frame. The result keeps the buffer until
 * gst_gpufilters_unmap. */
GstGpuFiltersFrame* gst_gpufilters_map_cuda(GstBuffer* buffer, GstCaps* caps, GstMapFlags flags,
                                            gpointer stream, GError** error);

/* The same for OpenCL. The frame is ready for the commands that you now give to its `queue`, which is in
 * order. All frames of one device have the same queue, context and device: do not release them. */
GstGpuFiltersFrame* gst_gpufilters_map_opencl(GstBuffer* buffer, GstCaps* caps, GstMapFlags flags,
                                              GError** error);

/* Frees `frame`, which may be NULL, without waiting for the device. Whoever uses the buffer next comes after
 * the work that you have given to the stream or queue so far. */
void gst_gpufilters_unmap(GstGpuFiltersFrame* frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstGpuFiltersFrame, gst_gpufilters_unmap)

G_END_DECLS
