#include "elements/compositor/settings.hpp"

namespace gpufilters {

// Classes live for ever, and so do these.

const Properties& MixerSettings::properties() {
  using Own = Declarations<MixerSettings>;
  static const auto* const all = new Properties{
      Own::setting({"background", "Background", "What shows where there is no picture"},
                   &MixerSettings::background,
                   enum_type<Background>(
                       "GstGpuCompositorBackground",
                       {{Background::Checker, "checker", "Gray squares"},
                        {Background::Black, "black", "Black"},
                        {Background::White, "white", "White"},
                        {Background::Transparent, "transparent", "Clear, where the output has alpha"}})),
      Own::setting(
          {"layout", "Layout", "How the pictures are placed"}, &MixerSettings::layout,
          enum_type<Layout>("GstGpuCompositorLayout",
                            {{Layout::Free, "free", "Where their pads say"},
                             {Layout::Grid, "grid", "Each in a cell, in the order of the pads' numbers"}})),
      Own::setting({"columns", "Columns", "Of the grid; 0 makes it square"}, &MixerSettings::columns, 0, 64),
      Own::setting({"zero-size-is-unscaled", "Zero size is unscaled",
                    "A pad's width or height of 0 is the picture's own, and does not hide it"},
                   &MixerSettings::zero_size_is_unscaled),
      Own::setting({"ignore-inactive-pads", "Ignore inactive pads",
                    "In a live pipeline, do not wait for pads that have had no frame yet"},
                   &MixerSettings::ignores_inactive_pads),
  };
  return *all;
}

const Properties& PadSettings::properties() {
  using Own = Declarations<PadSettings>;
  static const auto* const all = new Properties{
      Own::setting({"xpos", "X position", "The picture's left edge"}, &PadSettings::x, G_MININT, G_MAXINT),
      Own::setting({"ypos", "Y position", "The picture's top edge"}, &PadSettings::y, G_MININT, G_MAXINT),
      Own::setting({"width", "Width", "The picture's width; -1 is its own"}, &PadSettings::width, G_MININT,
                   G_MAXINT),
      Own::setting({"height", "Height", "The picture's height; -1 is its own"}, &PadSettings::height,
                   G_MININT, G_MAXINT),
      Own::setting({"alpha", "Alpha", "Multiplies the picture's alpha"}, &PadSettings::alpha, 0.0, 1.0),
      Own::setting({"operator", "Operator", "How the picture lies on those below it"}, &PadSettings::blending,
                   enum_type<Blending>("GstGpuCompositorOperator",
                                       {{Blending::Source, "source", "It replaces them"},
                                        {Blending::Over, "over", "They show through it"},
                                        {Blending::Add, "add", "As over, but the alphas are added"}})),
      Own::setting({"sizing-policy", "Sizing policy", "How the picture fills its width and height"},
                   &PadSettings::sizing,
                   enum_type<SizingPolicy>("GstGpuCompositorSizingPolicy",
                                           {{SizingPolicy::None, "none", "It is stretched"},
                                            {SizingPolicy::KeepAspectRatio, "keep-aspect-ratio",
                                             "It keeps its shape, in the middle"}})),
      Own::setting(
          {"mask-for", "Mask for",
           "Another pad's name. This pad is then not drawn, and its luma multiplies that one's alpha"},
          &PadSettings::mask_for),
  };
  return *all;
}

}  // namespace gpufilters
