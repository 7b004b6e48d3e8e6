#pragma once

#include <string>
#include <vector>

#include "gate/diff.hpp"
#include "reports/text/page.hpp"

namespace dllscope::reports {

/// One part of a comparison, for the terminal and for Markdown alike.
struct ChangeTable {
  std::string title;
  std::vector<Column> columns;
  /// The most telling first. Empty if nothing changed.
  std::vector<Row> rows;
};

/// The runtimes, the DLLs from outside and the libraries, which lead the report since they change how the package
/// behaves.
std::vector<ChangeTable> behaviour_tables(const Comparison& comparison);
/// The totals, the import paths and the files.
std::vector<ChangeTable> size_tables(const Comparison& comparison);

}  // namespace dllscope::reports
