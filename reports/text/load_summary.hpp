#pragma once

#include "analyzer/model/report.hpp"
#include "reports/text/page.hpp"

namespace dllscope::reports {

/// Whether the statement works, in a sentence.
Span verdict_on(const Load& load, const Analysis& analysis);

/// What one statement maps, whether it works, and its largest images with the reason for each.
void write_load_summary(Page& page, const Load& load, const Analysis& analysis);

/// One row for each load, largest first.
void write_load_overview(Page& page, const Analysis& analysis);

/// How the what-if edits change each import path, and what would break. Writes nothing without edits.
void write_what_if(Page& page, const Analysis& analysis);

}  // namespace dllscope::reports
