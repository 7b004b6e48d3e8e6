#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace dllscope {

struct Export {
  std::uint32_t ordinal = 0;
  std::uint32_t address = 0;
  /// "module.symbol" or "module.#ordinal" if it forwards, else empty. The text belongs to the table.
  std::string_view forwarder;
};

/// A binary's exports. One DLL can have 60,000 long names that are only ever looked up, so it keeps their 64-bit
/// hashes.
class ExportTable {
 public:
  struct Forwarder {
    std::uint32_t ordinal = 0;
    std::string target;
  };
  /// A function through which Python starts an extension, such as `PyInit_core`.
  struct ModuleEntry {
    std::string name;
    std::uint32_t address = 0;
  };
  class Builder;

  /// An ordinal counts once for each of its names, and once if it has none.
  [[nodiscard]] std::size_t size() const { return name_hashes_.size() + unnamed_; }
  [[nodiscard]] std::optional<Export> find(std::string_view name) const;
  [[nodiscard]] std::optional<Export> find(std::uint32_t ordinal) const;
  [[nodiscard]] std::span<const Forwarder> forwarders() const { return forwarders_; }
  [[nodiscard]] bool only_forwards() const;
  [[nodiscard]] std::span<const ModuleEntry> module_entries() const { return module_entries_; }
  /// Equal for tables with the same ordinals under the same names.
  [[nodiscard]] std::uint64_t fingerprint() const;

 private:
  std::uint32_t first_ordinal_ = 0;
  /// One for each ordinal from the first on. 0 is a gap.
  std::vector<std::uint32_t> addresses_;
  /// Sorted, with their ordinals in the same order. Pairs would be a quarter padding.
  std::vector<std::uint64_t> name_hashes_;
  std::vector<std::uint32_t> name_ordinals_;
  std::size_t unnamed_ = 0;
  /// In the order of `addresses_`.
  std::vector<Forwarder> forwarders_;
  std::vector<ModuleEntry> module_entries_;
};

/// Takes the addresses in order, and then the names in any order.
class ExportTable::Builder {
 public:
  Builder(std::uint32_t first_ordinal, std::size_t address_count, std::size_t name_count);

  void add_address(std::uint32_t address, std::string forwarder);
  /// `position` counts the addresses from 0.
  void add_name(std::string_view name, std::uint32_t position);
  ExportTable finish() &&;

 private:
  ExportTable table_;
  /// Hashes and ordinals.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> names_;
  std::vector<bool> is_named_;
};

}  // namespace dllscope
