#include "rules/evidence/module_builds.hpp"

#include "analyzer/loader/builds.hpp"
#include "analyzer/model/stable_name.hpp"

namespace dllscope::rules {

ModuleBuilds::ModuleBuilds(const Evidence& evidence) : evidence_(&evidence) {
  for (const Binary& binary : evidence.binaries) {
    Builds& builds = builds_[module_of(binary.file)];
    builds.all.push_back(&binary);
    if (loader::python_mismatch(binary, evidence.path(binary.file), evidence.inventory.target).empty())
      ++builds.fitting;
  }
}

ModuleBuilds::Module ModuleBuilds::module_of(FileId file) const {
  const std::string_view name = evidence_->name(file);
  return {evidence_->owner(file), stable_name(name.substr(0, name.find('.')))};
}

}  // namespace dllscope::rules
