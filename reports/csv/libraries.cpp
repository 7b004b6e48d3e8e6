#include "reports/csv/libraries.hpp"

#include "analyzer/base/text.hpp"
#include "reports/csv/cell.hpp"

namespace dllscope::reports {

std::string render_libraries_csv(const Report& report) {
  const bool several = report.environments.size() > 1;
  std::string text = several ? "environment," : "";
  text += "name,version,ecosystem,linkage,path,distribution,loaded,purl,cpe,evidence\n";
  for (const Analysis& analysis : report.environments) {
    const Inventory& inventory = *analysis.inventory;
    const auto mappings = mappings_by_file(analysis);
    for (const Library& library : analysis.libraries) {
      const auto mapped = mappings.find(library.file);
      if (several) text += cell(inventory.name);
      text += cell(library.name) + cell(library.version) + cell(library.ecosystem) + cell(name_of(library.linkage));
      text += cell(inventory.files[library.file].path) + cell(inventory.owner_name(library.file));
      text += cell(mapped == mappings.end() ? std::string_view() : name_of(mapped->second.front().certainty));
      text += cell(library.purl) + cell(library.cpe) + cell(join(library.evidence, "; "));
      text.back() = '\n';
    }
  }
  return text;
}

}  // namespace dllscope::reports
