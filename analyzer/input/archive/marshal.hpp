#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "analyzer/model/target.hpp"

namespace dllscope::input {

/// A value in CPython's marshal format, with no more of it than is needed to follow imports.
struct Marshalled {
  enum class Kind : std::uint8_t { other, integer, text, bytes, collection, code };

  /// The items of a code object. Before Python 3.11 it has no handlers.
  enum CodeItem : std::uint8_t { instructions, constants, names, name, lines, handlers };

  Kind kind = Kind::other;
  /// Of a code object, its first line.
  std::int32_t integer = 0;
  /// Points into the bytes that were read.
  std::string_view text;
  /// Positions among the values, each before this one's. A dictionary has its keys and values in turn.
  std::vector<std::uint32_t> items;
};

/// All values, with the outermost last. `version` decides the layout of code objects. Throws ReadError.
std::vector<Marshalled> read_marshalled(std::string_view bytes, PythonVersion version);

}  // namespace dllscope::input
