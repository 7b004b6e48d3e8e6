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

std::vector<const Load*> all_loads(const Examination& analysis) {
  std::vector<const Load*> loads;
  for (const Load& load : analysis.loads) loads.push_back(&load);
  for (const Trial& trial : analysis.trials) loads.push_back(&trial.load);
  return loads;
}

std::unordered_map<FileId, std::vector<Mapping>> mappings_by_file(const Examination& analysis) {
  std::unordered_map<FileId, std::vector<Mapping>> mappings;
  for (const Load& load : analysis.loads) {
    for (const Image& image : load.images) mappings[image.file].push_back({&load, image.certainty});
  }
  for (auto& [file, own] : mappings) std::ranges::stable_sort(own, {}, &Mapping::certainty);
  return mappings;
}

bool is_weighed(const Examination& analysis, FileId file) {
  return !analysis.inventory->files[file].supporting && !std::ranges::binary_search(analysis.edits.removed, file);
}

}  // namespace dllscope
