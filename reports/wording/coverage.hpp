#pragma once

#include <string>
#include <vector>

#include "analyzer/model/report.hpp"
#include "gate/gate.hpp"

namespace dllscope::reports {

/// What a verdict rests on, and what it does not.
struct Coverage {
  /// The statements that were evaluated.
  std::vector<std::string> imports;
  /// Each is a kind of thing that was left out, with the names.
  struct Omission {
    std::string what;
    std::vector<std::string> names;
  };
  std::vector<Omission> omissions;

  /// Adds what another environment has besides.
  void merge(const Coverage& other);
};

Coverage coverage_of(const Analysis& analysis, const Gate& gate);
/// Of all environments together.
Coverage coverage_of(const Report& report, const Gate& gate);

/// "Tried: import a, import a._b." and "Not examined: ...", with at most so many names in each list.
std::vector<std::string> sentences_of(const Coverage& coverage, std::size_t most_names);

}  // namespace dllscope::reports
