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
  using enum ActionKind;
  return pick_name(kind, {{defer_import, "defer-import"},
                          {defer_load, "defer-load"},
                          {drop_preload, "drop-preload"},
                          {delay_load, "delay-load"}});
}

std::string_view name_of(ObstacleKind kind) {
  using enum ObstacleKind;
  return pick_name(kind, {{breaks_import, "breaks-import"},
                          {called_at_import, "called-at-import"},
                          {compiled_import, "compiled-import"},
                          {data_import, "data-import"},
                          {dll_folder, "dll-folder"},
                          {forwarder, "forwarder"},
                          {helper_cannot_find, "helper-cannot-find"},
                          {may_be_called, "may-be-called"},
                          {needed_later, "needed-later"},
                          {no_saving, "no-saving"},
                          {optional, "optional"},
                          {preload, "preload"},
                          {re_export, "re-export"},
                          {runtime, "runtime"},
                          {self_registration, "self-registration"},
                          {side_effects, "side-effects"},
                          {star_import, "star-import"},
                          {thread_locals, "thread-local"},
                          {used_at_import, "used-at-import"},
                          {with_block, "with-block"}});
}

}  // namespace dllscope
