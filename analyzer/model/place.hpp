#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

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
/// The same for each. A place whose line is 0 is a whole file, and goes by its path.
std::vector<std::string> full_places(std::span<const Place> places, const Inventory& inventory);
/// "a/b.py:12"
std::string short_place(Place place, const Inventory& inventory);

}  // namespace dllscope
