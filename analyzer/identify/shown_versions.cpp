// A wrong version is worse than none, since it hides or invents vulnerabilities. So each row says where its library's
// version stands, and the first place that answers is taken.
//
// Many libraries hold only a bare string such as "2.5.2". The linker keeps a library's data together, so that string
// lies close to the library's marks. It counts if it has the shape that the row gives, if no other library has a better
// claim to it, and if no other string of that shape is about as close.
#include "analyzer/identify/shown_versions.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/pe/contents/exported_constants.hpp"

namespace dllscope::identify {
namespace {

using Place = VersionSource::Kind;
using Versions = std::vector<ShownVersion>;

constexpr std::uint64_t out_of_reach = std::numeric_limits<std::uint64_t>::max();
/// How many times further away the second closest bare version must be.
constexpr std::uint64_t least_lead = 3;
/// Further from a library's text, the distribution's version is taken for the extension's `__version__`.
constexpr std::uint64_t reach_of_own_version = 16 * kib;

/// "2", "11" and "07" give "2.11.7".
std::string joined_parts(std::vector<std::string> parts) {
  for (std::string& part : parts) {
    while (parts.size() > 1 && part.size() > 1 && part.starts_with('0')) part.erase(0, 1);
  }
  return join(parts, ".");
}

std::optional<std::string> version_in(std::string_view regex, std::string_view text) {
  auto groups = search_groups(regex, text);
  return groups ? std::optional(joined_parts(std::move(*groups))) : std::nullopt;
}

Versions from_matches(const std::vector<const Match*>& matches) {
  Versions versions;
  for (const Match* match : matches) {
    std::string version = joined_parts(match->groups);
    if (std::ranges::count(versions, version, &ShownVersion::version) > 0) continue;
    versions.push_back({std::move(version), "holds " + describe(*match)});
  }
  return versions;
}

/// The product's version comes first, because the file's is often that of an ABI.
Versions from_resource(const VersionSource& source, const Binary& binary) {
  std::string text = source.kind == Place::product_name ? binary.product_name : binary.product_version;
  if (text.empty() && source.kind == Place::resource) text = binary.file_version;
  std::string dotted = text;
  if (source.kind == Place::resource && text.find(',') != std::string::npos) {
    std::erase(dotted, ' ');
    std::ranges::replace(dotted, ',', '.');
  }
  std::optional<std::string> version = version_in(source.regex, dotted);
  if (!version) return {};
  const std::vector<std::string_view> parts = split(*version, '.');
  version = joined_parts({parts.begin(), parts.end()});
  // Resources have room for four parts, and few projects use the fourth.
  if (std::ranges::count(*version, '.') == 3 && version->ends_with(".0")) version->resize(version->size() - 2);
  return {{std::move(*version), fmt::format("its version resource says \"{}\"", text)}};
}

std::string unpacked(std::uint32_t number, const std::vector<std::string_view>& radixes) {
  std::string version;
  for (const std::string_view text : radixes | std::views::reverse) {
    const bool left_out = text.starts_with('/');
    const auto radix = static_cast<std::uint32_t>(std::stoul(std::string(text.substr(left_out ? 1 : 0))));
    if (!left_out) version.insert(0, fmt::format(".{}", number % radix));
    number /= radix;
  }
  return std::to_string(number) + version;
}

Versions from_constants(const VersionSource& source, std::string_view symbol, const pe::ExportedConstants& constants) {
  if (source.kind == Place::exported_number && constants.number.value_or(0) != 0) {
    const std::uint32_t number = constants.number.value_or(0);
    return {{unpacked(number, source.radixes), fmt::format("{} gives {}", symbol, number)}};
  }
  if (const auto& parts = constants.stored_in_arguments; source.kind == Place::exported_arguments && !parts.empty()) {
    return {{fmt::format("{}", fmt::join(parts, ".")), fmt::format("{} gives {}", symbol, fmt::join(parts, ", "))}};
  }
  if (source.kind != Place::exported_text) return {};
  for (const std::string& text : constants.texts) {
    if (auto version = version_in(source.regex, text))
      return {{*version, fmt::format("{} gives {}", symbol, *version)}};
  }
  return {};
}

Versions from_export(const VersionSource& source, const KnownLibrary& library, const pe::Image& image) {
  std::vector<std::string_view> symbols{source.symbol};
  for (const std::string_view symbol : library.exports) {
    if (symbol != source.symbol && matches_wildcard(source.symbol, symbol)) symbols.push_back(symbol);
  }
  for (const std::string_view symbol : symbols) {
    const std::optional<Export> found = image.binary().exports.find(symbol);
    if (!found || !found->forwarder.empty()) continue;
    return from_constants(source, symbol, pe::read_exported_constants(image, found->address));
  }
  return {};
}

/// From every place that ties the version to the library by more than closeness.
Versions named_versions(const Presence& presence, const Sightings& sightings, const pe::Image& image) {
  const KnownLibrary& library = *presence.library;
  Versions versions = from_matches(sightings.of(Sign::Kind::banner, &library));
  for (const VersionSource& source : library.versions) {
    if (!versions.empty()) break;
    if (source.kind == Place::text) {
      versions = from_matches(sightings.of(Sign::Kind::version_text, &library, &source));
    } else if (source.kind == Place::resource || source.kind == Place::product_name) {
      // The resource describes the file, not what is linked into it.
      if (presence.linkage == Linkage::dll) versions = from_resource(source, image.binary());
    } else if (source.kind != Place::nearby) {
      versions = from_export(source, library, image);
    }
  }
  return versions;
}

struct Claim {
  std::uint64_t distance = out_of_reach;
  std::string version;
};

/// How close the bare version is to the library's marks, if the library could have it.
Claim claim_on(const Match& bare, const KnownLibrary& library, const std::vector<const Match*>& marks) {
  std::uint64_t distance = out_of_reach;
  for (const Match* mark : marks) {
    distance = std::min(distance, std::max(mark->address, bare.address) - std::min(mark->address, bare.address));
  }
  for (const VersionSource& source : library.versions) {
    if (source.kind != Place::nearby || distance > source.reach) continue;
    if (auto version = version_in(fmt::format("^(?:{})$", source.regex), bare.groups[0])) return {distance, *version};
  }
  return {};
}

Versions clearly_closest(std::vector<Claim> claims) {
  if (claims.empty()) return {};
  std::ranges::stable_sort(claims, {}, &Claim::distance);
  const Claim& best = claims.front();
  const bool is_doubtful = std::ranges::any_of(claims, [&](const Claim& other) {
    return other.version != best.version && other.distance < least_lead * best.distance;
  });
  if (is_doubtful) return {};
  return {
      {best.version, fmt::format("the version stands alone, {} from its text", format_count(best.distance, "byte"))}};
}

void find_bare_versions(std::vector<Presence>& present, const Sightings& sightings, std::string_view own_version) {
  StringSet taken;
  std::map<std::size_t, std::vector<const Match*>> marks;
  for (std::size_t at = 0; at < present.size(); ++at) {
    for (const ShownVersion& shown : present[at].versions) taken.insert(shown.version);
    if (present[at].versions.empty()) marks[at] = sightings.marks_of(*present[at].library);
  }
  std::map<std::size_t, std::vector<Claim>> claims;
  for (const Match* bare : sightings.of(Sign::Kind::bare_version)) {
    if (taken.contains(bare->groups[0])) continue;
    std::size_t owner = 0;
    Claim best;
    for (const auto& [at, own_marks] : marks) {
      if (Claim claim = claim_on(*bare, *present[at].library, own_marks); claim.distance < best.distance) {
        owner = at;
        best = std::move(claim);
      }
    }
    if (best.distance < (bare->groups[0] == own_version ? reach_of_own_version : out_of_reach))
      claims[owner].push_back(std::move(best));
  }
  for (auto& [at, own] : claims) present[at].versions = clearly_closest(std::move(own));
}

}  // namespace

void find_versions(std::vector<Presence>& present, const Sightings& sightings, const pe::Image& image,
                   std::string_view own_version) {
  for (Presence& presence : present) presence.versions = named_versions(presence, sightings, image);
  find_bare_versions(present, sightings, own_version);
}

std::string describe(const Match& match) {
  std::string_view text = match.text;
  const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~'; };
  // Many patterns start with the byte before their string, which may be the last of a table.
  if (!text.empty() && !is_plain(text.front())) text.remove_prefix(1);
  while (text.ends_with('\0')) text.remove_suffix(1);
  return std::ranges::all_of(text, is_plain) ? fmt::format("\"{}\"", trim(text)) : "a table of its own";
}

}  // namespace dllscope::identify
