#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace dllscope::input {

struct RecordRow {
  /// As written: relative to site-packages or absolute, with either kind of slash.
  std::string path;
  /// In RECORD's base64. Empty if the row has no hash, or another kind.
  std::string sha256;
  std::optional<std::uint64_t> size;
};

/// Reads the CSV file in which a distribution lists its files. False if it stopped at the limit on files.
bool for_each_record_row(std::string_view text, const std::function<void(RecordRow)>& visit);

}  // namespace dllscope::input
