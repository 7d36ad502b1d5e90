// The frames that are filtered.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/memo.hpp"
#include "reference/picture.hpp"

namespace bench {

using Bytes = std::vector<std::uint8_t>;
using reference::Size;

inline constexpr Size k720p{1280, 720};
inline constexpr Size k1080p{1920, 1080};
inline constexpr Size k2160p{3840, 2160};

/// "1080p", or "512x512".
std::string name_of(Size size);

class Pictures {
 public:
  struct File {
    std::string name;
    reference::Picture picture;
  };

  /// Decodes JPEG and PNG files.
  explicit Pictures(const std::vector<std::string>& paths);

  [[nodiscard]] const std::vector<File>& files() const { return files_; }
  /// The first file of this size, else the first file, which is then cut or repeated. Null without files.
  [[nodiscard]] const File* photo(Size size) const;

  /// In GStreamer's default layout. `name` is "photo", a file's name, "noise", "snake", "checkerboard",
  /// "spiral", "white" or "flat". Thread-safe.
  const Bytes& frame(const std::string& name, const std::string& format, Size size);

 private:
  [[nodiscard]] reference::Picture draw(const std::string& name, const std::string& format, Size size) const;

  std::vector<File> files_;
  Memo<Bytes> frames_;
};

}  // namespace bench
