// Tone mapping, deinterlacing and grading.
#include <deque>

#include "filters/color.hpp"
#include "filters/deinterlace.hpp"
#include "filters/scale.hpp"
#include "making.hpp"

namespace bench {
namespace {

using namespace gpufilters;
using reference::Encoding;
using reference::Picture;

/// The picture's samples are taken for HDR. Its darkest colours are then where no tolerance is promised.
const Workload& tone_mapping(const std::string& name, reference::Transfer transfer, Size size) {
  const auto as_hdr = [transfer](FrameInfo frame) {
    frame.color.light = {static_cast<Transfer>(transfer), {0.708, 0.292, 0.170, 0.797, 0.131, 0.046}};
    return frame;
  };
  return kept(
      {.name = name + "-to-" + name_of(size),
       .make = [as_hdr](Engine& engine, const FrameInfo& input, const FrameInfo& output) -> Launchable {
         return {[as_hdr, launch = filter<Scale>()(engine, as_hdr(input), output).launch](
                     const Frame& source, const Frame& target) {
           launch({source.buffer, as_hdr(source.info)}, target);
         }};
       },
       .expect =
           [=](const Picture& picture, const Encoding& to) {
             Encoding fine = picture.encoding;  // We keep the scaling's fractions too.
             fine.format = Encoding("P016_LE").format;
             Picture hdr = reference::scale(convert(picture, fine), fine, {size});
             hdr.encoding.light = {transfer, true};
             return reference::pack(relight(hdr, to));
           },
       .element = "",
       .tolerance = 8,
       .output = size});
}

/// The last two frames stand for the neighbours, so that all three come from memory. They have the same
/// picture.
Launchable deinterlacing(Engine& engine, const FrameInfo& input, const FrameInfo& output) {
  const DeinterlaceSettings always{DeinterlaceMode::Interlaced};
  return {[made = prepared<Deinterlace>(engine, input, output, always), always,
           seen = std::deque<const Buffer*>()](const Frame& source, const Frame& target) mutable {
    seen.push_back(&source.buffer);
    if (seen.size() > 3) seen.pop_front();
    made->run({.source = {*seen[seen.size() / 2], source.info},
               .target = target,
               .previous = Frame{*seen.front(), source.info},
               .next = source,
               .field = 0},
              always);
  }};
}

}  // namespace

void add_colors(std::vector<Goals>& all) {
  for (const auto& [name, transfer] :
       {std::pair("pq", reference::Transfer::pq), {"hlg", reference::Transfer::hlg}}) {
    const Job whole(tone_mapping(name, transfer, k2160p), "P010_10LE-NV12", k2160p);
    all.insert(all.end(), {{.job = whole, .of_copy = 4.6, .copied = "NV12"},
                           {.job = {tone_mapping(name, transfer, k1080p), "P010_10LE-NV12", k2160p},
                            .like = whole,
                            .of_like = 1},
                           {{*whole.workload, "I420_10LE-I420", k2160p}},
                           {{*whole.workload, "P010_10LE-BGRx", k2160p}}});
  }

  const Workload& field =
      kept({"deinterlace", deinterlacing,
            [](const Picture& still, const Encoding&) { return reference::pack(still); }, ""});
  all.insert(all.end(), {{.job = {field, "NV12", k2160p}, .of_copy = 3.8},
                         {{field, "P010_10LE", k2160p}},
                         {{field, "NV12", k1080p}}});

  static const reference::Lut lut = reference::Lut::sample(33);
  const auto grading = [](const char* name, const GradeSettings& settings,
                          const reference::GradeSettings& plan, const char* element,
                          const char* stock) -> const Workload& {
    return kept({name, filter<Grade>(settings), plain(reference::grade, plan), element, stock, 1});
  };
  const Workload& cube = grading(
      "lut-33", {.cube = std::make_shared<Cube>(Cube::parse(lut.text(), "sample"))}, {.lut = &lut}, "", "");
  const Workload& balance =
      grading("balance", {{.contrast = 1.1, .saturation = 1.2}}, {.contrast = 1.1, .saturation = 1.2},
              "gpucolor contrast=1.1 saturation=1.2", "videobalance contrast=1.1 saturation=1.2");
  all.insert(all.end(), {{.job = {cube, "RGBA", k2160p}, .over_npp = 1.5},
                         {{cube, "NV12", k2160p}},
                         {{cube, "P010_10LE", k2160p}},
                         {.job = {balance, "NV12", k2160p}, .of_copy = 1.2},
                         {.job = {balance, "NV12", k1080p}, .over_stock = 1}});
}

}  // namespace bench
