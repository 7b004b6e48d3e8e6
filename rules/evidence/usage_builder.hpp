#pragma once

#include <set>
#include <string>
#include <tuple>
#include <unordered_set>

#include "analyzer/loader/process.hpp"
#include "rules/evidence/usage.hpp"

namespace dllscope::rules {

/// How a set of links was obtained.
struct Occasion {
  Need need = Need::idle;
  /// The folders searched are those that the real load would search. Otherwise a DLL that exists is taken as found.
  bool exact = true;
  /// Set if one of the statements makes the links.
  const Load* load = nullptr;
  /// A load call that fails is a fault, though no import ends with it.
  bool blames_call = false;
};

/// Collects a Usage. The first word on a file stands, so callers start with what is needed most.
class UsageBuilder {
 public:
  explicit UsageBuilder(const loader::Catalog& catalog) : catalog_(&catalog) {}

  /// The images that a load maps, and the imports that it binds.
  void add_load(const Load& load, Occasion occasion);
  /// The way down to the link that breaks.
  void add_failure(const ImportFailure& failure, Occasion occasion);
  /// The links of each image whose imports are not bound yet.
  void add_attempt(const loader::Attempt& attempt, Occasion occasion);
  void add_link(const Link& link, FileId file, Occasion occasion);
  void add_use(FileId file, Need need, LoadCause origin);

  [[nodiscard]] bool is_bound(FileId binary) const { return bound_.contains(binary); }
  /// Whether the link fails though the environment has the DLL.
  [[nodiscard]] bool overlooks_provider(const Link& link) const;
  Usage finish();

 private:
  /// The copy that the importer most probably means.
  [[nodiscard]] FileId intended_provider(const Link& link, FileId importer, bool fitting) const;
  void classify(Binding& binding, bool exact) const;
  [[nodiscard]] Need need_within(FileId file, Need need) const;

  const loader::Catalog* catalog_;
  Usage usage_;
  std::unordered_set<FileId> bound_;
  std::set<std::tuple<FileId, std::string, FileId, bool>> seen_;
};

}  // namespace dllscope::rules
