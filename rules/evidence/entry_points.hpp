#pragma once

#include <string_view>
#include <vector>

#include "rules/evidence/usage.hpp"

namespace dllscope::rules {

/// A binary that something outside the import tables may load.
struct EntryPoint {
  FileId file = no_file;
  Need need = Need::idle;
  /// The unguarded import that makes it required, if there is one.
  Place imported_at;
};

/// Whether it is readable, is for the target's machine, and has no other Python's suffix.
bool fits_target(const Binary& binary, std::string_view path, const Target& target);

/// Every readable binary that fits the target, most needed first. Among the idle, those that nothing imports lead.
std::vector<EntryPoint> entry_points(const Examination& analysis);

/// How much it matters that this load fails.
Need need_of(const ImportFailure& failure, const Load& load);

}  // namespace dllscope::rules
