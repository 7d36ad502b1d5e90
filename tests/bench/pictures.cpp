#include "pictures.hpp"

#include <gst/app/gstappsink.h>
#include <gst/video/video.h>
#include <cmath>

#include <filesystem>
#include <fstream>

#include "pipelines/pipeline.hpp"
#include "reference/reference.hpp"

namespace bench {
namespace {

reference::Picture decode(const std::string& path) {
  constexpr int kFirstByteOfPng = 0x89;
  const std::string decoder = std::ifstream(path).get() == kFirstByteOfPng ? "pngdec" : "jpegdec";
  Pipeline pipeline("filesrc name=file ! " + decoder +
                    " ! videoconvert ! video/x-raw,format=RGB ! appsink name=sink");
  g_object_set(pipeline.element("file"), "location", path.c_str(), nullptr);
  pipeline.play();
  pipeline.wait_for(GST_MESSAGE_ASYNC_DONE);

  g_autoptr(GstSample) sample = gst_app_sink_pull_preroll(GST_APP_SINK(pipeline.element("sink")));
  GstVideoInfo info;
  if (sample == nullptr || !gst_video_info_from_caps(&info, gst_sample_get_caps(sample))) {
    throw std::runtime_error("It holds no picture.");
  }
  Bytes bytes(info.size);
  gst_buffer_extract(gst_sample_get_buffer(sample), 0, bytes.data(), bytes.size());
  return reference::unpack(bytes, "RGB", info.width, info.height);
}

/// `tile`, cut or repeated to `size`.
reference::Picture tiled(const reference::Picture& tile, Size size) {
  reference::Picture picture(tile.encoding, size.width, size.height);
  for (std::size_t i = 0; i < tile.components.size(); ++i) {
    const reference::Plane& from = tile.components[i];
    reference::Plane& to = picture.components[i];
    to = reference::Plane::of(to.width, to.height,
                              [&](int x, int y) { return from(x % from.width, y % from.height); });
  }
  return picture;
}

}  // namespace

std::string name_of(Size size) {
  const std::string height = std::to_string(size.height);
  return size.width * 9 == size.height * 16 ? height + "p" : std::to_string(size.width) + "x" + height;
}

Pictures::Pictures(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    try {
      files_.push_back({std::filesystem::path(path).filename(), decode(path)});
    } catch (const std::exception& error) {
      throw std::runtime_error("Cannot read " + path + " as JPEG or PNG: " + error.what());
    }
  }
}

const Pictures::File* Pictures::photo(Size size) const {
  for (const File& file : files_) {
    if (file.picture.size() == size) return &file;
  }
  return files_.empty() ? nullptr : &files_.front();
}

const Bytes& Pictures::frame(const std::string& name, const std::string& format, Size size) {
  return frames_.get(name + "/" + format + "/" + name_of(size),
                     [&] { return reference::pack(draw(name, format, size)); });
}

// NOLINTNEXTLINE(misc-no-recursion)
reference::Picture Pictures::draw(const std::string& name, const std::string& format, Size size) const {
  const auto [width, height] = size;
  if (reference::Encoding(format).format->is_mosaic)
    return reference::mosaic_of(draw(name, "RGB", size), format);
  if (name == "noise") return reference::noise(format, width, height);
  if (name == "snake") return reference::snake(format, width, height);
  if (name == "checkerboard") return reference::checkerboard(format, width, height);
  if (name == "white") return reference::flat(format, width, height, 0xffffffff);
  if (name == "spiral") {
    const auto level = [size](int x, int y) {
      const double right = x - size.width / 2.0, down = y - size.height / 2.0;
      return std::sin(std::hypot(right, down) / 2 + std::atan2(down, right)) > 0 ? 255 : 0;
    };
    return from_levels(reference::Plane::of(width, height, level), format);
  }
  if (name == "flat") return reference::flat(format, width, height, 0xff336699);
  const File* file = name == "photo" ? photo(size) : &*std::ranges::find(files_, name, &File::name);
  const Size most = file == nullptr ? k2160p : file->picture.size();
  const Size part{std::min(width, most.width), std::min(height, most.height)};
  return tiled(file == nullptr ? reference::scene(format, part.width, part.height)
                               : reference::convert(tiled(file->picture, part), format),
               size);
}

}  // namespace bench
