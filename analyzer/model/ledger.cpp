#include "analyzer/model/ledger.hpp"

#include <algorithm>

#include "analyzer/model/enum_names.hpp"

namespace dllscope {

std::vector<Reference> ReachMap::chain_to(FileId file) const {
  std::vector<Reference> chain;
  while (true) {
    const auto lead = std::ranges::lower_bound(leads, file, {}, &Reference::to);
    if (lead == leads.end() || lead->to != file) break;
    chain.push_back(*lead);
    file = lead->from;
  }
  std::ranges::reverse(chain);
  return chain;
}

std::vector<FileId> ReachMap::files_with(Reach reach) const {
  std::vector<FileId> found;
  for (FileId file = 0; file < files.size(); ++file) {
    if (files[file] == reach) found.push_back(file);
  }
  return found;
}

std::span<const Portion> Ledger::portions_of(FileId file) const {
  return std::ranges::equal_range(portions, file, {}, &Portion::file);
}

std::span<const Reference> Ledger::references_to(FileId binary) const {
  return std::ranges::equal_range(references, binary, {}, &Reference::to);
}

Reach Ledger::nearest_reach(FileId file) const {
  Reach nearest = Reach::no_reference;
  for (const ReachMap& map : reach) nearest = std::min(nearest, map.files[file]);
  return nearest;
}

std::string_view name_of(ContentKind kind) {
  return pick_name(kind,
                   {"code", "read-only-data", "writable-data", "gpu-code", "resources", "relocations", "debug-data",
                    "signature", "overlay", "headers", "static-library", "import-library", "pdb", "python", "other"});
}

std::string_view name_of(Reach reach) {
  return pick_name(reach, {"import-path", "first-use", "no-reference", "not-binary"});
}

std::string_view name_of(ReferenceKind kind) {
  return pick_name(kind, {"import-table", "delay-import", "runtime-load", "string", "python-import", "deferred-import",
                          "computed-import", "compiled-import", "mention", "possible", "interpreter"});
}

}  // namespace dllscope
