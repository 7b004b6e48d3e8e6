#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dllscope {

/// A binary's exports. One DLL can have 100,000 long names, so all text lies in one buffer.
class ExportTable {
 public:
  struct Text {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
  };
  /// One name of one ordinal. An ordinal with several names has several entries, and one with none has one.
  struct Entry {
    Text name;
    /// "module.symbol" or "module.#ordinal" if the export forwards, else empty.
    Text forwarder;
    std::uint32_t ordinal = 0;
    std::uint32_t address = 0;
  };

  ExportTable() = default;
  /// The entries point into `text`, and may come in any order.
  ExportTable(std::string text, std::vector<Entry> entries);

  /// Sorted by name.
  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  [[nodiscard]] std::string_view text(Text piece) const { return {text_.data() + piece.offset, piece.size}; }
  [[nodiscard]] const Entry* find(std::string_view name) const;
  [[nodiscard]] const Entry* find(std::uint32_t ordinal) const;
  [[nodiscard]] bool has_forwarders() const { return has_forwarders_; }

 private:
  std::string text_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> by_ordinal_;
  bool has_forwarders_ = false;
};

}  // namespace dllscope
