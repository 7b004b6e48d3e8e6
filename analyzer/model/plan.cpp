#include "analyzer/model/plan.hpp"

#include "analyzer/model/enum_names.hpp"

namespace dllscope {

std::uint64_t Plan::total_saved() const {
  std::uint64_t total = 0;
  for (const Action& action : actions) {
    if (action.step) total = action.step->running_total;
  }
  return total;
}

std::string_view name_of(ActionKind kind) {
  return pick_name(kind, {"defer-import", "defer-load", "drop-preload", "delay-load"});
}

}  // namespace dllscope
