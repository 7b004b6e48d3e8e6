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

/// Reads the CSV file in which a distribution lists its files. Rows past the limit on files are left out.
void for_each_record_row(std::string_view text, const std::function<void(RecordRow)>& visit);

/// Whether the path starts at a root or a drive.
bool is_absolute(std::string_view path);

}  // namespace dllscope::input
