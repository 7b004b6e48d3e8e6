#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "analyzer/model/binary.hpp"
#include "analyzer/model/diagnostic.hpp"
#include "analyzer/model/duplicate.hpp"
#include "analyzer/model/edits.hpp"
#include "analyzer/model/finding.hpp"
#include "analyzer/model/inventory.hpp"
#include "analyzer/model/ledger.hpp"
#include "analyzer/model/load.hpp"
#include "analyzer/model/plan.hpp"
#include "analyzer/model/runtime.hpp"
#include "analyzer/model/survey.hpp"

namespace dllscope {

/// All that is known of one environment. Parts that the verb did not ask for are empty.
struct Analysis {
  std::shared_ptr<const Inventory> inventory;
  std::shared_ptr<const Binaries> binaries;
  /// The what-if changes that the user asked for.
  Edits edits;
  /// One for each statement, with any what-if edits made.
  std::vector<Load> loads;
  /// Whether the user chose the statements. Otherwise there is one for each top-level package.
  bool statements_given = false;
  /// With what-if edits: the same loads without them.
  std::vector<Load> unedited_loads;
  /// One for each load.
  std::vector<Plan> plans;
  std::optional<Survey> survey;
  Ledger ledger;
  std::vector<Duplicate> duplicates;
  /// Files whose bytes differ from what RECORD claims. Unset if nothing was hashed.
  std::optional<std::vector<FileId>> altered_files;
  std::vector<Runtime> runtimes;
  std::vector<Finding> findings;
  /// IDs of the rules that needed facts which were not read.
  std::vector<std::string> skipped_rules;
  /// Of all stages, sorted, each once.
  std::vector<Diagnostic> diagnostics;

  [[nodiscard]] bool complete() const;
};

struct Report {
  std::vector<Analysis> environments;
  /// Remarks on the input as a whole, such as files that were skipped.
  std::vector<std::string> notes;

  [[nodiscard]] bool complete() const;
};

/// The images that any of the analysis' loads maps, with at least this certainty.
std::unordered_set<FileId> mapped_by_any_load(const Analysis& analysis, Certainty least);

/// Whether a file counts in totals and lists: it is no supporting file, and no what-if removed it.
bool is_weighed(const Analysis& analysis, FileId file);

}  // namespace dllscope
