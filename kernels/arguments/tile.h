#pragma once

/// What a tile holds outside the frame. Reflection does not repeat the edge: `c b | a b c`.
enum { HALO_REFLECT, HALO_REPEAT, HALO_CONSTANT };
