#include "analyzer/model/place.hpp"

#include <fmt/format.h>

namespace dllscope {

std::string full_place(Place place, const Inventory& inventory) {
  return fmt::format("{}:{}", inventory.files[place.file].path, place.line);
}

std::vector<std::string> full_places(std::span<const Place> places, const Inventory& inventory) {
  std::vector<std::string> labels;
  for (const Place place : places) {
    labels.push_back(place.line == 0 ? inventory.files[place.file].path : full_place(place, inventory));
  }
  return labels;
}

std::string short_place(Place place, const Inventory& inventory) {
  return fmt::format("{}:{}", inventory.short_path(place.file), place.line);
}

}  // namespace dllscope
