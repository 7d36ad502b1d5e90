#include "calibration/text.hpp"

#include <glib.h>

#include <algorithm>
#include <cstdint>

#include "calibration/calibration.hpp"
#include "os/read_file.hpp"

namespace gpufilters::calibration {
namespace {

constexpr std::uintmax_t kMostMebibytes = 16;
constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

void check_size(std::uintmax_t bytes) {
  if (bytes > kMostMebibytes << 20) {
    throw CalibrationError("The file is over " + std::to_string(kMostMebibytes) +
                           " MiB. Save the calibration without its image points.");
  }
}

std::string from_utf16(std::string_view bytes) {
  gsize size = 0;
  g_autofree char* text = g_convert(bytes.data(), bytes.size(), "UTF-8", "UTF-16", nullptr, &size, nullptr);
  if (!text) throw CalibrationError("The file is broken UTF-16. Save it as UTF-8.");
  return {text, size};
}

/// No parser takes a no-break space, which comes with text from a web page, for a space.
std::string with_plain_spaces(std::string_view text) {
  constexpr std::pair<std::string_view, char> kRespellings[] = {
      {"\r\n", '\n'}, {"\r", '\n'}, {"\u00a0", ' '}};
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const auto* found =
        std::ranges::find_if(kRespellings, [&](const auto& r) { return text.starts_with(r.first); });
    const bool is_respelled = found != std::end(kRespellings);
    result += is_respelled ? found->second : text[0];
    text.remove_prefix(is_respelled ? found->first.size() : 1);
  }
  return result;
}

std::string from_utf8(std::string_view bytes) {
  while (bytes.starts_with(kUtf8Mark)) bytes.remove_prefix(kUtf8Mark.size());
  if (bytes.find('\0') != bytes.npos)
    throw CalibrationError("The file is not text. Save the calibration as YAML, JSON or XML, in UTF-8.");
  // All that is read is ASCII, so a date or a name in an old code page does no harm.
  g_autofree char* valid = g_utf8_make_valid(bytes.empty() ? "" : bytes.data(), bytes.size());
  std::string text = with_plain_spaces(valid);
  if (text.find_first_not_of(" \t\n") == text.npos)
    throw CalibrationError("The file is empty. It needs a camera_matrix and distortion_coefficients.");
  return text;
}

}  // namespace

std::string bytes_of_file(const std::string& path) try {
  return os::read_file(path, (kMostMebibytes << 20) + 1);
} catch (const os::FileError& error) {
  throw CalibrationError(std::string("The file cannot be read: ") + error.what() +
                         ". Check its path and permissions.");
}

std::string decoded(std::string_view bytes) {
  check_size(bytes.size());
  if (bytes.starts_with("\x1f\x8b")) throw CalibrationError("The file is compressed. Unpack it with gunzip.");
  const bool is_utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  return is_utf16 ? from_utf8(from_utf16(bytes)) : from_utf8(bytes);
}

}  // namespace gpufilters::calibration
