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

typedef enum { GST_GPUFILTERS_FIT_PAD, GST_GPUFILTERS_FIT_STRETCH, GST_GPUFILTERS_FIT_CROP } GstGpuFiltersFit;
typedef enum {
  GST_GPUFILTERS_METHOD_BILINEAR,
  GST_GPUFILTERS_METHOD_NEAREST,
  GST_GPUFILTERS_METHOD_AREA,
  GST_GPUFILTERS_METHOD_BICUBIC,
  GST_GPUFILTERS_METHOD_LANCZOS
} GstGpuFiltersMethod;
typedef enum { GST_GPUFILTERS_RGB, GST_GPUFILTERS_BGR, GST_GPUFILTERS_GRAY } GstGpuFiltersChannels;
/* Each is the size of a value in bytes. */
typedef enum {
  GST_GPUFILTERS_UINT8 = 1,
  GST_GPUFILTERS_FLOAT16 = 2,
  GST_GPUFILTERS_FLOAT32 = 4
} GstGpuFiltersType;

/* A model's input. Fill it with gst_gpufilters_tensor_init, and then change what differs. A float's value is
 * (level / 255 - mean) / std, and arrays are in the order of the channels. */
typedef struct {
  gint width;
  gint height;
  GstGpuFiltersFit fit; /* STRETCH */
  gint resize;          /* 0. With CROP: the shorter side before the middle is cut out, as in torchvision. */
  GstGpuFiltersMethod method;     /* BILINEAR */
  gboolean antialias;             /* TRUE */
  gdouble mean[3];                /* 0 */
  gdouble std[3];                 /* 1 */
  gint fill[3];                   /* 114: the level of PAD's bars. */
  GstGpuFiltersChannels channels; /* RGB */
  gboolean channels_last;         /* FALSE, which is NCHW. TRUE is NHWC. */
  GstGpuFiltersType type;         /* FLOAT32 */
} GstGpuFiltersTensor;

void gst_gpufilters_tensor_init(GstGpuFiltersTensor* tensor, gint width, gint height);

/* One item of a batch: a frame from a marked sink, or a box in it. */
typedef struct {
  GstBuffer* buffer;
  GstCaps* caps;
  GstVideoRectangle box; /* All 0 for the whole frame. It is clipped to the frame. */

  /* gst_gpufilters_preprocess sets these. The item's point (x, y) is the frame's (left + x * scale_x, top + y
   * * scale_y). */
  gdouble left;
  gdouble top;
  gdouble scale_x;
  gdouble scale_y;
} GstGpuFiltersItem;

/* It keeps its kernels and its working memory from batch to batch. Threads that share one take turns. */
typedef struct GstGpuFiltersPreprocessor GstGpuFiltersPreprocessor;

GstGpuFiltersPreprocessor* gst_gpufilters_preprocessor_new(const GstGpuFiltersTensor* tensor, GError** error);
void gst_gpufilters_preprocessor_free(GstGpuFiltersPreprocessor* preprocessor);

/* Scales, converts and normalises the items into one dense batch, without waiting for the device. Their
 * frames may have any sizes and formats, but are all on one device. Put a frame's boxes next to each other.
 *
 * `memory` has `size` bytes on that device. With CUDA it is a device pointer, and the work takes its place in
 * `stream`. With OpenCL it is a cl_mem of the frames' context, the work takes its place in their queue, and
 * `stream` is NULL. The buffers may be let go as soon as this returns. */
gboolean gst_gpufilters_preprocess(GstGpuFiltersPreprocessor* preprocessor, GstGpuFiltersItem* items,
                                   guint n_items, gpointer memory, gsize size, gpointer stream,
                                   GError** error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstGpuFiltersPreprocessor, gst_gpufilters_preprocessor_free)

G_END_DECLS
