#include "analyzer/python/sources/read_ahead.hpp"

#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/python/survey/written_imports.hpp"

namespace dllscope::python {

namespace {

/// A guess that proves wrong must stay cheap.
constexpr std::uint64_t largest_source = mib;

}  // namespace

ReadAhead::ReadAhead(const input::Environment& environment, const SourceCache& sources)
    : inventory_(&environment.inventory()),
      sources_(&sources),
      is_offered_(inventory_->files.size()),
      resolver_(environment, inventory_->site_folders) {}

void ReadAhead::offer(FileId source) {
  const File& file = inventory_->files[source];
  if (is_offered_[source].exchange(true) || file.size > largest_source || !ends_with_ignoring_case(file.path, ".py"))
    return;
  tasks_.offer([this, source] { follow_imports(source); });
}

void ReadAhead::follow_imports(FileId source) {
  if (sources_->is_full()) return;
  const std::shared_ptr<const Source> parsed = sources_->get(source);
  if (parsed->module == nullptr) return;
  const std::vector<WrittenImport> imports = find_unguarded_imports(*parsed->module);
  const std::scoped_lock lock(resolver_mutex_);
  for (const WrittenImport& import : imports) {
    for (const FileId imported : resolver_.resolve(source, import)) offer(imported);
  }
}

}  // namespace dllscope::python
