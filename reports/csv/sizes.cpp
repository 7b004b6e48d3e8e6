#include "reports/csv/sizes.hpp"

#include <fmt/format.h>

#include "reports/csv/cell.hpp"

namespace dllscope::reports {
namespace {

void write_rows(std::string& text, const SizeGroup& group, const std::string& start, std::size_t levels_left,
                bool has_download) {
  for (const SizeGroup& part : group.parts) {
    if (!part.parts.empty()) {
      write_rows(text, part, start + cell(part.name), levels_left - 1, has_download);
      continue;
    }
    text += fmt::format("{}{}{}{},{},{},{}\n", start, cell(part.name), std::string(levels_left - 1, ','), part.files,
                        part.disk_size, part.mapped_size, has_download ? std::to_string(part.download_size) : "");
  }
}

}  // namespace

std::string render_size_csv(const Report& report, std::span<const SizeTable> tables) {
  if (tables.empty()) return {};
  const bool several = tables.size() > 1;
  std::string text = several ? "environment," : "";
  for (const Grouping grouping : tables.front().by) text += cell(name_of(grouping));
  text += "files,size,mapped_size,download_size\n";
  for (std::size_t at = 0; at < tables.size(); ++at) {
    const SizeTable& table = tables[at];
    const std::string start = several ? cell(report.environments[at].inventory->name) : "";
    write_rows(text, table.total, start, table.by.size(), table.has_download);
    if (report.environments[at].complete()) continue;
    // A row of no size, so that the sums stay.
    const SizeGroup mark{.parts = {{.name = "(incomplete: not everything could be read)"}}};
    write_rows(text, mark, start, table.by.size(), table.has_download);
  }
  return text;
}

}  // namespace dllscope::reports
