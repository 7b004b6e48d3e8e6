// A binary is divided twice. First its sections cut it into regions, with headers before and an overlay after. Then
// tables claim bytes from the region that they lie in: debug data from .rdata, say, or the signature from the overlay.
#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <utility>

#include "analyzer/size/ledger.hpp"

namespace dllscope::size {
namespace {

ContentKind section_kind(const Section& section, const Binary& binary) {
  const std::string_view name = section.name;
  // MinGW's DWARF sections have long names, which the header gives as "/4".
  if (name.starts_with(".debug") || (name.starts_with('/') && section.discardable)) return ContentKind::debug_data;
  if (name == ".rsrc") return ContentKind::resources;
  if (name == ".reloc") return ContentKind::relocations;
  if (binary.gpu_code.empty() && (name == ".nv_fatb" || name.starts_with("__CLANG_"))) return ContentKind::gpu_code;
  if (section.executable) return ContentKind::code;
  return section.writable ? ContentKind::writable_data : ContentKind::read_only_data;
}

/// The extents in order of their starts, each cut to what no earlier one holds and to `limit`. Keeps their positions.
std::vector<Extent> without_overlap(std::vector<Extent> extents, std::uint64_t limit) {
  std::vector<std::size_t> order(extents.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::stable_sort(order, {}, [&](std::size_t position) { return extents[position].start; });
  std::uint64_t taken = 0;
  for (const std::size_t position : order) {
    Extent& extent = extents[position];
    const std::uint64_t start = std::clamp(extent.start, taken, limit);
    const std::uint64_t end = std::clamp(extent.start + extent.size, start, limit);
    extent = {start, end - start};
    if (extent.size > 0) taken = end;
  }
  return extents;
}

class Division {
 public:
  Division(const Binary& binary, std::uint64_t file_size) : binary_(&binary), file_size_(file_size) {
    add_regions();
    claim_tables();
    for (const GpuCode& code : binary.gpu_code) {
      if (code.section < binary.sections.size())
        claim(code.section + 1, ContentKind::gpu_code, code.size, code.architecture);
    }
  }

  [[nodiscard]] std::vector<Portion> portions() const {
    std::vector<Portion> all;
    for (const std::vector<Portion>& region : regions_) {
      for (const Portion& portion : region) {
        if (portion.disk_size > 0 || portion.mapped_size > 0) all.push_back(portion);
      }
    }
    return all;
  }

 private:
  void add_regions() {
    constexpr std::uint64_t page_size = 4096;
    std::vector<Extent> stored;
    std::vector<Extent> mapped;
    for (const Section& section : binary_->sections) {
      const std::uint64_t size = section.virtual_size > 0 ? section.virtual_size : section.file_size;
      stored.push_back({section.file_offset, section.file_size});
      mapped.push_back({section.virtual_address, (size + page_size - 1) / page_size * page_size});
    }
    stored = without_overlap(std::move(stored), file_size_);
    mapped = without_overlap(std::move(mapped), binary_->mapped_size);

    std::uint64_t end = std::min<std::uint64_t>(binary_->headers_size, file_size_);
    for (const Extent& extent : stored) end = std::max(end, extent.size > 0 ? extent.start + extent.size : 0);
    add_region({}, ContentKind::headers, {0, end}, binary_->mapped_size);
    for (std::size_t position = 0; position < stored.size(); ++position) {
      const Section& section = binary_->sections[position];
      add_region(section.name, section_kind(section, *binary_), stored[position], mapped[position].size);
      regions_.front().front().disk_size -= stored[position].size;
      regions_.front().front().mapped_size -= mapped[position].size;
    }
    add_region({}, ContentKind::overlay, {end, file_size_ - end}, 0);
  }

  void add_region(std::string section, ContentKind kind, Extent stored, std::uint64_t mapped_size) {
    if (stored.size > 0) region_at_[stored.start] = regions_.size();
    regions_.push_back({{.file = binary_->file,
                         .section = std::move(section),
                         .kind = kind,
                         .disk_size = stored.size,
                         .mapped_size = mapped_size}});
  }

  void claim_tables() {
    for (const auto& [range, kind] : table_ranges(*binary_, file_size_)) {
      auto after = region_at_.upper_bound(range.start);
      if (after != region_at_.begin()) claim((--after)->second, kind, range.size);
    }
  }

  /// Moves up to `size` bytes out of what is left of a region.
  void claim(std::size_t region, ContentKind kind, std::uint64_t size, const std::string& architecture = {}) {
    std::vector<Portion>& portions = regions_[region];
    auto taker = std::ranges::find_if(
        portions, [&](const Portion& portion) { return portion.kind == kind && portion.architecture == architecture; });
    if (taker == portions.end()) {
      const Portion empty{
          .file = binary_->file, .section = portions.front().section, .kind = kind, .architecture = architecture};
      taker = portions.insert(portions.end(), empty);
    }
    Portion& rest = portions.front();
    const std::uint64_t stored = std::min(size, rest.disk_size);
    const std::uint64_t mapped = std::min(stored, rest.mapped_size);
    rest.disk_size -= stored;
    rest.mapped_size -= mapped;
    taker->disk_size += stored;
    taker->mapped_size += mapped;
  }

  const Binary* binary_;
  std::uint64_t file_size_;
  /// The headers, each section, and the overlay. A region's first portion holds what nothing has claimed.
  std::vector<std::vector<Portion>> regions_;
  /// By file offset.
  std::map<std::uint64_t, std::size_t> region_at_;
};

}  // namespace

std::vector<std::pair<Extent, ContentKind>> table_ranges(const Binary& binary, std::uint64_t file_size) {
  std::vector<Extent> tables{binary.certificate, binary.resources, binary.relocations, binary.coff_symbols};
  tables.insert(tables.end(), binary.debug_data.begin(), binary.debug_data.end());
  std::vector<ContentKind> kinds{ContentKind::signature, ContentKind::resources, ContentKind::relocations};
  kinds.resize(tables.size(), ContentKind::debug_data);
  std::vector<std::pair<Extent, ContentKind>> ranges;
  for (const Extent& range : without_overlap(std::move(tables), file_size))
    ranges.emplace_back(range, kinds[ranges.size()]);
  return ranges;
}

std::vector<Portion> binary_portions(const Binary& binary, std::uint64_t file_size) {
  return Division(binary, file_size).portions();
}

}  // namespace dllscope::size
