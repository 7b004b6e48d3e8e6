#include <fmt/format.h>

#include "gate/gate_rules.hpp"
#include "rules/table.hpp"

namespace dllscope::gate {

Finding unused(const SettingPlace& source, std::string_view what, std::string_view why) {
  return filed_under(unused_setting,
                     {.path = source.name,
                      .message = fmt::format("The {} ({}) matches nothing: {}", what, source.describe(), why),
                      .subject = std::string(what)});
}

const Rule unused_setting{
    .info = {.id = "unused-setting",
             .severity = Severity::warning,
             .summary = "A waiver or a budget matches nothing.",
             .details = "Either its cause is gone, or it is misspelled and guards nothing. With several environments, "
                        "a match in one is enough.",
             .symptom = "None yet, but a stale waiver may hide a later fault, and such a budget never fails.",
             .fix = "Correct the setting or delete it."}};

}  // namespace dllscope::gate
