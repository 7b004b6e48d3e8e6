#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "analyzer/base/text.hpp"
#include "analyzer/model/inventory.hpp"

namespace dllscope::input {

/// The names that are taken in one environment. conda does not normalise them: typing-extensions and
/// typing_extensions are two packages, which are installed together.
class DistributionNames {
 public:
  [[nodiscard]] bool has_rival_of(const Distribution& distribution) const {
    const auto found = spellings_.find(normalize_distribution_name(distribution.name));
    if (found == spellings_.end()) return false;
    const auto is_rival = [&](const std::string& spelling) {
      return spelling.empty() || spelling == distribution.name;
    };
    return !distribution.installed_by_conda || std::ranges::any_of(found->second, is_rival);
  }

  /// False if the name was taken.
  bool insert(const Distribution& distribution) {
    if (has_rival_of(distribution)) return false;
    spellings_[normalize_distribution_name(distribution.name)].push_back(
        distribution.installed_by_conda ? distribution.name : "");
    return true;
  }

 private:
  /// By normalised name. An empty one stands for all.
  StringMap<std::vector<std::string>> spellings_;
};

}  // namespace dllscope::input
