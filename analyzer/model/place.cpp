#include "analyzer/model/place.hpp"

#include <fmt/format.h>

namespace dllscope {

std::string full_place(Place place, const Inventory& inventory) {
  return fmt::format("{}:{}", inventory.files[place.file].path, place.line);
}

std::string short_place(Place place, const Inventory& inventory) {
  return fmt::format("{}:{}", inventory.short_path(place.file), place.line);
}

}  // namespace dllscope
