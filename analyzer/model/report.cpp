#include "analyzer/model/report.hpp"

#include <algorithm>

namespace dllscope {

bool Analysis::complete() const { return std::ranges::none_of(diagnostics, &Diagnostic::incomplete); }

bool Report::complete() const { return std::ranges::all_of(environments, &Analysis::complete); }

std::unordered_set<FileId> mapped_by_any_load(const Examination& analysis, Certainty least) {
  std::unordered_set<FileId> files;
  for (const Load& load : analysis.loads) {
    for (const Image& image : load.images) {
      if (image.certainty <= least) files.insert(image.file);
    }
  }
  return files;
}

bool is_weighed(const Examination& analysis, FileId file) {
  return !analysis.inventory->files[file].supporting && !std::ranges::binary_search(analysis.edits.removed, file);
}

}  // namespace dllscope
