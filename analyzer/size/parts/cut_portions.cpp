#include "analyzer/size/parts/cut_portions.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "analyzer/size/ledger.hpp"

namespace dllscope::size {
namespace {

struct Bytes {
  std::uint64_t disk = 0;
  std::uint64_t mapped = 0;
};

/// A section's position, the kind of a table within it if any, and the contributor.
using Cell = std::tuple<std::size_t, std::optional<ContentKind>, std::uint32_t>;

std::uint64_t overlap(Extent one, Extent other) {
  const std::uint64_t start = std::max(one.start, other.start);
  return std::max(std::min(one.start + one.size, other.start + other.size), start) - start;
}

std::map<Cell, Bytes> sum_by_cell(std::vector<Contributions::Range> ranges, const Binary& binary,
                                  std::uint64_t file_size) {
  const std::vector<std::pair<Extent, ContentKind>> tables = table_ranges(binary, file_size);
  std::ranges::stable_sort(ranges, {}, &Contributions::Range::address);
  std::map<Cell, Bytes> cells;
  std::uint64_t taken = 0;
  for (const Contributions::Range& range : ranges) {
    const auto next = std::ranges::upper_bound(binary.sections, range.address, {}, &Section::virtual_address);
    const std::uint64_t start = std::max<std::uint64_t>(range.address, taken);
    const std::uint64_t end = std::uint64_t{range.address} + range.size;
    if (next == binary.sections.begin() || end <= start) continue;
    taken = end;
    const Section& section = *(next - 1);
    const auto position = static_cast<std::size_t>(&section - binary.sections.data());
    const Extent in_file{section.file_offset + (start - section.virtual_address),
                         overlap({start, end - start}, {section.virtual_address, section.file_size})};
    Bytes rest{in_file.size, end - start};
    for (const auto& [table, kind] : tables) {
      const std::uint64_t shared = overlap(in_file, table);
      if (shared == 0) continue;
      Bytes& cell = cells[{position, kind, range.contributor}];
      cell = {cell.disk + shared, cell.mapped + shared};
      rest = {rest.disk - shared, rest.mapped - shared};
    }
    Bytes& cell = cells[{position, std::nullopt, range.contributor}];
    cell = {cell.disk + rest.disk, cell.mapped + rest.mapped};
  }
  return cells;
}

/// Moves as many of the wanted bytes as `rest` has left into a portion of their own.
void carve(Portion& rest, Bytes& wanted, const Contributor& contributor, std::vector<Portion>& pieces) {
  Portion piece = rest;
  piece.disk_size = std::min(wanted.disk, rest.disk_size);
  piece.mapped_size = std::min(wanted.mapped, rest.mapped_size);
  if (piece.disk_size == 0 && piece.mapped_size == 0) return;
  piece.library = contributor.library;
  piece.object = contributor.object;
  rest.disk_size -= piece.disk_size;
  rest.mapped_size -= piece.mapped_size;
  wanted = {wanted.disk - piece.disk_size, wanted.mapped - piece.mapped_size};
  pieces.push_back(std::move(piece));
}

}  // namespace

std::vector<Portion> cut_portions(std::span<const Portion> portions, Contributions contributions, const Binary& binary,
                                  const File& file) {
  std::vector<Portion> rests(portions.begin(), portions.end());
  std::multimap<std::string_view, Portion*> by_section;
  for (Portion& rest : rests) by_section.emplace(rest.section, &rest);

  std::vector<Portion> pieces;
  for (auto& [cell, bytes] : sum_by_cell(std::move(contributions.ranges), binary, file.size)) {
    const auto& [section, kind, contributor] = cell;
    // GPU code has sizes and no ranges, so bytes outside the tables go to the section's portions in their order.
    for (auto [rest, end] = by_section.equal_range(binary.sections[section].name); rest != end; ++rest) {
      if (!kind || rest->second->kind == *kind)
        carve(*rest->second, bytes, contributions.contributors[contributor], pieces);
    }
  }
  std::erase_if(rests, [](const Portion& rest) { return rest.disk_size == 0 && rest.mapped_size == 0; });
  pieces.insert(pieces.end(), rests.begin(), rests.end());
  share_download(file, pieces);
  return pieces;
}

}  // namespace dllscope::size
