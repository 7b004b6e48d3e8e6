#include "analyzer/model/load.hpp"

#include <algorithm>

namespace dllscope {

const ImportFailure* Load::fatal_failure() const {
  const auto found = std::ranges::find_if(failures, [](const ImportFailure& failure) {
    return !failure.caught && failure.certainty != Certainty::possible;
  });
  return found == failures.end() ? nullptr : &*found;
}

std::vector<const Edge*> Load::chain_to(NodeId node) const {
  std::vector<const Edge*> chain;
  for (; node != statement_node; node = chain.back()->from) chain.push_back(&edges[nodes[node].reached_by]);
  std::ranges::reverse(chain);
  return chain;
}

}  // namespace dllscope
