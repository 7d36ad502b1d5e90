// NumPy's .npz, as numpy.savez and numpy.savez_compressed lay it out.
#include <archive.h>
#include <archive_entry.h>

#include "contract.hpp"
#include "support.hpp"

namespace gpufilters::test {
namespace {

using Arrays = std::vector<std::pair<std::string, std::string>>;
using testing::HasSubstr;

template <typename Number>
std::string npy(const std::string& type, const std::string& shape, const std::vector<Number>& numbers,
                bool by_columns = false) {
  std::string header = "{'descr': '" + type + "', 'fortran_order': " + (by_columns ? "True" : "False") +
                       ", 'shape': " + shape + ", }";
  header.resize(117, ' ');
  return std::string("\x93NUMPY\1\0v\0", 10) + header + '\n' +
         std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number));
}

std::string npz(const Arrays& arrays, const char* compression = "deflate") {
  std::string bytes(1 << 20, '\0');
  std::size_t size = 0;
  archive* zip = archive_write_new();
  archive_write_set_format_zip(zip);
  archive_write_set_format_option(zip, "zip", "compression", compression);
  archive_write_open_memory(zip, bytes.data(), bytes.size(), &size);
  for (const auto& [key, array] : arrays) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, (key + ".npy").c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, std::ssize(array));
    archive_write_header(zip, entry);
    archive_write_data(zip, array.data(), array.size());
    archive_entry_free(entry);
  }
  archive_write_free(zip);
  return bytes.substr(0, size);
}

const std::string kMatrix = npy<double>("<f8", "(3, 3)", {530, 0, 330.5, 0, 528, 236.25, 0, 0, 1});
const std::string kTerms = npy("<f8", "(1, 5)", kSample.distortion);
const std::string kObject = npy<char>("|O", "()", {'\x80', 4, '.'});
const Arrays kArrays = {{"rvecs", kObject},
                        {"mtx", kMatrix},
                        {"dist", kTerms},
                        {"DIM", npy<std::int64_t>("<i8", "(2,)", {640, 480})}};

TEST(Archive, IsReadStoredOrCompressed) {
  for (const char* compression : {"store", "deflate"}) EXPECT_EQ(parsed(npz(kArrays, compression)), kSample);
}

TEST(Archive, HoldsFloatsColumnsAndText) {
  const Calibration read =
      parsed(npz({{"K", npy<float>("<f4", "(3, 3)", {530, 0, 0, 0, 528, 0, 330.5, 236.25, 1}, true)},
                  {"D", npy<float>("<f4", "(4, 1)", {0.5, 0, 1, 0.25})},
                  {"model", npy<char32_t>("<U4", "()", {'e', 'q', 'u', 'i'})}}));
  EXPECT_EQ(read, (Calibration{
                      .model = Model::Fisheye, .camera = kSample.camera, .distortion = {0.5, 0, 1, 0.25}}));
}

TEST(Archive, NamesWhatItCannotRead) {
  EXPECT_THAT(refusal_of(npz({{"mtx", kObject}, {"dist", kTerms}})), HasSubstr("mtx holds a pickle"));
  EXPECT_THAT(refusal_of(npz({{"arr_0", kObject}})), HasSubstr("pickle"));
  EXPECT_THAT(refusal_of(npz({{"arr_0", kMatrix}, {"arr_1", kTerms}})), HasSubstr("no camera_matrix"));
  EXPECT_THAT(refusal_of(npz({{"mtx", replaced(kMatrix, "<f8", ">f8")}})), HasSubstr("float64"));
  EXPECT_THAT(refusal_of(npz({{"mtx", kMatrix}, {"dist", replaced(kTerms, "<f8", "<f2")}})),
              HasSubstr("type f2"));
  EXPECT_THAT(refusal_of(npz({{"mtx", kMatrix}, {"a", std::string(16 << 20, '\0')}})),
              HasSubstr("over 16 MiB"));
}

TEST(Archive, DamageNeverChangesTheCamera) {
  const std::string bytes = npz(kArrays, "store");
  int refusals = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    for (const std::string& damaged :
         {bytes.substr(0, i), std::string(bytes).replace(i, 1, 1, static_cast<char>(bytes[i] ^ 16))}) {
      const Outcome outcome = outcome_of(damaged);
      ASSERT_NE(outcome, Outcome::BrokenPromise) << i;
      if (outcome == Outcome::Refused) {
        ++refusals;
      } else {
        EXPECT_EQ(std::pair(parsed(damaged).camera, parsed(damaged).distortion),
                  std::pair(kSample.camera, kSample.distortion))
            << i;
      }
    }
  }
  EXPECT_GT(refusals, 500);
}

}  // namespace
}  // namespace gpufilters::test
