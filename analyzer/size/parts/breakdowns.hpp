#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzer/input/environment.hpp"
#include "analyzer/model/binary.hpp"
#include "analyzer/model/diagnostic.hpp"
#include "analyzer/model/ledger.hpp"

namespace dllscope::size {

/// Says whose the bytes of these binaries are: by a PDB or a linker map where one fits, and else by estimate. `files`
/// are sorted, and `symbol_paths` are of the host. Throws UsageError if one of those does not exist.
std::vector<Breakdown> break_down(const input::Environment& environment, const Binaries& binaries, const Ledger& ledger,
                                  std::span<const FileId> files, std::span<const std::string> symbol_paths,
                                  std::vector<Diagnostic>& diagnostics);

}  // namespace dllscope::size
