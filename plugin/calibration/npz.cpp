// NumPy's archive: a zip file with one .npy for each key.
#include <archive.h>
#include <archive_entry.h>
#include <glib.h>

#include <algorithm>
#include <cstring>

#include "calibration/formats.hpp"

namespace gpufilters::calibration {
namespace {

/// Adds a little-endian array's numbers. `rows` is above 1 where they are stored column by column.
template <typename Number>
void add_numbers(std::string_view data, std::size_t rows, TreeBuilder& tree) {
  const std::size_t columns = data.size() / sizeof(Number) / rows;
  for (std::size_t i = 0; i < std::min(rows * columns, Node::kMostWords + 1); ++i) {
    Number number{};
    std::memcpy(&number, &data[(i % columns * rows + i / columns) * sizeof number], sizeof number);
    std::array<char, G_ASCII_DTOSTR_BUF_SIZE> text{};
    tree.add(g_ascii_dtostr(text.data(), text.size(), static_cast<double>(number)));
  }
}

void read_array(std::string bytes, TreeBuilder& tree) {
  tree.innermost().obstacle =
      bytes.starts_with('\x80') ? kPickle : "holds an unusual type. Save it as float64.";
  bytes.erase(0, bytes.find("{'descr'"));
  g_auto(GStrv) header =
      g_regex_split_simple(R"('descr': '[<|](\w+)', 'fortran_order': (\w+), 'shape': \((?:1, )*(\d*))",
                           shortened(bytes).c_str(), {}, {});
  if (g_strv_length(header) < 4) return;
  const std::string_view type = header[1];
  tree.innermost().obstacle = type == "O" ? kPickle : nullptr;
  tree.innermost().rows = std::max<guint64>(g_ascii_strtoull(header[3], nullptr, 10), 1);
  const std::size_t rows = g_str_equal(header[2], "True") ? tree.innermost().rows : 1;
  bytes.erase(0, bytes.find('\n') + 1);
  if (type == "f8") return add_numbers<double>(bytes, rows, tree);
  if (type == "f4") return add_numbers<float>(bytes, rows, tree);
  if (type == "i8") return add_numbers<gint64>(bytes, rows, tree);
  if (type == "i4") return add_numbers<gint32>(bytes, rows, tree);
  if (type == "b1") return add_numbers<guint8>(bytes, rows, tree);
  std::erase(bytes, '\0');  // The names that count are ASCII.
  tree.add(type.starts_with('U') || type.starts_with('S') ? bytes : "numbers of type " + std::string(type));
}

}  // namespace

void read_npz(std::string_view bytes, TreeBuilder& tree) {
  const std::unique_ptr<archive, int (*)(archive*)> zip(archive_read_new(), archive_read_free);
  const auto checked = [](la_ssize_t result) {
    return result >= 0 ? result
                       : throw CalibrationError("The archive is damaged or cut short. Save it again.");
  };
  archive_read_support_format_zip(zip.get());
  checked(archive_read_open_memory(zip.get(), bytes.data(), bytes.size()));
  std::size_t unpacked = 0;
  for (archive_entry* entry = nullptr;;) {
    const int status = archive_read_next_header(zip.get(), &entry);
    if (status == ARCHIVE_EOF) return;
    if (status != ARCHIVE_WARN) checked(status);  // A name that the locale cannot spell is a warning.
    std::string array;
    std::array<char, 4096> block{};
    while (const la_ssize_t size = checked(archive_read_data(zip.get(), block.data(), block.size()))) {
      if ((unpacked += size) > kLargestFile) throw CalibrationError(kTooLarge);
      array.append(block.data(), size);
    }
    const std::string_view name = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "?";
    tree.open(name.substr(0, name.rfind(".npy")), 0);
    read_array(std::move(array), tree);
    tree.close();
  }
}

}  // namespace gpufilters::calibration
