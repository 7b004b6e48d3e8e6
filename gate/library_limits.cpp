#include "gate/library_limits.hpp"

#include <algorithm>
#include <string>
#include <tuple>

#include "analyzer/base/text.hpp"
#include "analyzer/identify/rows.hpp"

namespace dllscope::gate {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

std::string_view without_v(std::string_view version) { return version.substr(version.starts_with('v') ? 1 : 0); }

/// Digits are ordered by their count first, so that no number can overflow.
auto order_of_version(std::string_view version) {
  using Part = std::tuple<std::size_t, std::string_view, std::size_t, std::string_view>;
  version = without_v(version.substr(0, version.find('+')));
  const std::size_t dash = std::min(version.find('-'), version.size());
  std::vector<Part> parts;
  for (std::string_view part : split(version.substr(0, dash), '.')) {
    part.remove_prefix(std::min(part.find_first_not_of('0'), part.size()));
    const std::size_t digits = std::min(part.find_first_not_of(decimal_digits), part.size());
    parts.emplace_back(digits, part.substr(0, digits), part.size(), part.substr(digits));
  }
  while (!parts.empty() && parts.back() == Part{}) parts.pop_back();
  return std::tuple(parts, dash == version.size(), version.substr(dash));
}

}  // namespace

std::vector<const Library*> copies_under(const LibraryLimit& limit, const Analysis& analysis) {
  const identify::KnownLibrary* known = identify::find_known_library(limit.name);
  const std::string_view pattern = known == nullptr ? std::string_view(limit.name) : known->name;
  std::vector<const Library*> copies;
  for (const Library& library : analysis.libraries) {
    if (library.linkage != Linkage::declared && matches_wildcard(pattern, qualified_name(library))) {
      copies.push_back(&library);
    }
  }
  return copies;
}

bool is_findable(const LibraryLimit& limit) {
  const auto fits = [&](const identify::KnownLibrary& known) { return matches_wildcard(limit.name, known.name); };
  return starts_with_ignoring_case(limit.name, "cargo:") || starts_with_ignoring_case(limit.name, "golang:") ||
         identify::find_known_library(limit.name) != nullptr || std::ranges::any_of(identify::known_libraries(), fits);
}

bool is_version(std::string_view text) {
  return without_v(text).find_first_of(decimal_digits) == 0 && text.find_first_of(" ,*") == std::string_view::npos;
}

bool is_older(std::string_view version, std::string_view than) {
  return order_of_version(version) < order_of_version(than);
}

}  // namespace dllscope::gate
