#pragma once

#include <compare>
#include <cstdint>
#include <string>

#include "analyzer/model/inventory.hpp"

namespace dllscope {

/// The first line of a Python statement.
struct Place {
  FileId file = no_file;
  std::uint32_t line = 0;

  friend auto operator<=>(const Place&, const Place&) = default;
};

/// "Lib/site-packages/a/b.py:12"
std::string full_place(Place place, const Inventory& inventory);
/// "a/b.py:12"
std::string short_place(Place place, const Inventory& inventory);

}  // namespace dllscope
