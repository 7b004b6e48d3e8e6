#include "analyzer/python/evaluator/imports/library_facts.hpp"

#include <span>
#include <vector>

#include "analyzer/base/table.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/models/execution.hpp"
#include "analyzer/python/evaluator/models/library.hpp"
#include "embedded/library_facts.hpp"

namespace dllscope::python {

void apply_library_facts(State& state, Instance& module, std::string_view name) {
  static const std::vector<TableRow> rows = read_table(embedded::library_facts(), 4);
  for (const TableRow& row : rows) {
    if (!matches_wildcard(row[0], name)) continue;
    const std::vector<std::string_view> path = split(row[1], '.');
    Value owner = &module;
    for (const std::string_view part : std::span(path).first(path.size() - 1))
      owner = get_attribute(state, owner, part);
    Dict* names = model_module(state, "stand_ins")->attributes;
    set_own_attribute(state, owner, path.back(), evaluate_text(state, row[2], names, names));
  }
}

}  // namespace dllscope::python
