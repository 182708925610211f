#pragma once

#include <cstdint>

namespace numlane {

// The boolean options of `_genfromtxt`.
enum ReadFlags : std::uint16_t {
  Names = 1,
  Autostrip = 2,
  Loose = 4,
  DropsRagged = 8,
  InFull = 16,
  FillsAnything = 32,
  HeaderOnly = 64,
  HasConverters = 128,
  KeepsEmptyColumns = 256
};

}  // namespace numlane
