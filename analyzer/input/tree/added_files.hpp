#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

/// A file that lies in no folder of the host.
struct AddedFile {
  File file;
  /// Called from any thread. Throws ReadError.
  std::function<std::unique_ptr<ByteSource>()> open;
};

/// The entry for a file that only shows what another holds.
File view_at(std::string path, std::uint64_t size);

/// Where a member of an archive belongs, below `folder`. Throws ReadError for a name that leads out, or is past a
/// limit.
std::string member_path_in(std::string_view folder, std::string_view name);

/// Throws ReadError if the members of one archive pass a limit together.
void refuse_excess_members(std::span<const AddedFile> members);

/// Of several files at one path, the part's own stays, and else the first. Files change their ids.
void add_files(Part& part, std::vector<AddedFile> added);

}  // namespace dllscope::input
