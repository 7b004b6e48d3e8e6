#pragma once

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "rules/evidence/evidence.hpp"

namespace dllscope::rules {

/// Groups the builds of one module for several Pythons, which differ only in their tags, folders and digits.
class ModuleBuilds {
 public:
  /// The evidence must outlive it.
  explicit ModuleBuilds(const Evidence& evidence);

  /// All builds of the binary's module, itself included.
  [[nodiscard]] std::span<const Binary* const> beside(FileId file) const { return builds_.at(module_of(file)).all; }
  /// How many of them the target's Python can use, and how many it cannot.
  [[nodiscard]] std::size_t fitting(FileId file) const { return builds_.at(module_of(file)).fitting; }
  [[nodiscard]] std::size_t unfitting(FileId file) const { return beside(file).size() - fitting(file); }

 private:
  using Module = std::pair<DistributionId, std::string>;
  struct Builds {
    std::vector<const Binary*> all;
    std::size_t fitting = 0;
  };

  [[nodiscard]] Module module_of(FileId file) const;

  const Evidence* evidence_;
  std::map<Module, Builds> builds_;
};

}  // namespace dllscope::rules
