#include "reports/csv/cell.hpp"

#include "analyzer/base/utf8.hpp"

namespace dllscope::reports {

std::string cell(std::string_view name) {
  std::string text = printable(name);
  if (text.find_first_of("=+-@: ") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of(",\"") == std::string::npos) return text + ',';
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + "\",";
}

}  // namespace dllscope::reports
