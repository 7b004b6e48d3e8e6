#include <optional>

#include "analyzer/python/syntax/lexer.hpp"
#include "analyzer/python/syntax/module.hpp"
#include "analyzer/python/syntax/skimmer.hpp"

namespace dllscope::python::syntax {
namespace {

/// If the statement at `start` is a plain string and nothing else: the start of the next line. Otherwise null.
const char* skip_docstring(const char* start, const char* end) {
  const char* const quote = *start == 'r' ? start + 1 : start;
  if (*quote != '"' && *quote != '\'') return nullptr;
  Skimmer skimmer(quote, end);
  const std::optional<StringForm> form = string_form({start, quote}, quote);
  return form && skimmer.skip_string(*form) && *skimmer.position() == '\n' ? skimmer.position() + 1 : nullptr;
}

}  // namespace

std::string condense(std::string_view text) {
  const char* const end = text.data() + text.size();
  std::string condensed;
  condensed.reserve(text.size());
  for (const char* position = text.data(); position < end;) {
    Skimmer skimmer(position, end);
    const int indent = skimmer.skip_to_code();
    const char* const start = skimmer.position();
    condensed.append(count_lines(position, start), '\n');
    if (indent == no_indent) break;
    condensed.append(indent / tab_width, '\t').append(indent % tab_width, ' ');
    position = skip_docstring(start, end);
    if (position != nullptr) {
      condensed.append("''").append(count_lines(start, position), '\n');
    } else {
      skimmer.skip_logical_line(indent);
      position = skimmer.position();
      condensed.append(start, position);
    }
  }
  condensed.shrink_to_fit();
  return condensed;
}

}  // namespace dllscope::python::syntax
