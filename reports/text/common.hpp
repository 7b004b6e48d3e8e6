#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>

#include "analyzer/model/link.hpp"
#include "analyzer/model/report.hpp"
#include "reports/text/page.hpp"

// What every verb's text has in common.
namespace dllscope::reports {

using EnvironmentWriter = std::function<void(Page&, const Analysis&)>;

/// For each environment: its name, target and notes; then what `body` writes; then what could not be read.
std::string render_environments(const Report& report, TextStyle style, const EnvironmentWriter& body);

/// What could not be read, or with `incomplete` unset, what was not followed to its end.
void write_diagnostics(Page& page, const Analysis& analysis, bool incomplete);

/// "venv, CPython 3.10, x64"
std::string describe(const Target& target);
Tone tone_of(Severity severity);

/// `limit`, or all if the page is verbose or a row that folds the rest would save nothing.
std::size_t rows_to_show(const Page& page, std::size_t count, std::size_t limit);
/// The line below a list of which `hidden` items are not shown. Writes nothing for 0.
void write_fold(Page& page, std::size_t hidden);

/// What stands in place of the loads if there is none.
void write_no_loads(Page& page, const Analysis& analysis);

/// "a, b, c and 12 more"
std::string first_in_a_line(const Page& page, std::span<const std::string> names, std::size_t limit);
/// "mkl 602.3 MiB, torch 14.0 MiB, ..."
std::string largest_in_a_line(const std::map<std::string, std::uint64_t>& sizes, std::size_t limit);

/// How Windows finds a DLL, or who else supplies it: "in an added folder", "from Windows", "NOT FOUND".
Span describe(const Resolution& resolution);

}  // namespace dllscope::reports
