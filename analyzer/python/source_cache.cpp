#include "analyzer/python/source_cache.hpp"

#include "analyzer/base/errors.hpp"

namespace dllscope::python {
namespace {

Source read_source(const input::Environment& environment, FileId file) {
  try {
    return {.module = syntax::Module::from_file(environment.read(file))};
  } catch (const ReadError& error) {
    return {.read_error = error.what()};
  }
}

}  // namespace

SourceCache::SourceCache(const input::Environment& environment)
    : environment_(&environment), slots_(environment.inventory().files.size()) {}

const Source& SourceCache::get(FileId file) const {
  Slot& slot = slots_[file];
  const std::scoped_lock lock(slot.mutex);
  if (!slot.source) slot.source = std::make_unique<const Source>(read_source(*environment_, file));
  return *slot.source;
}

}  // namespace dllscope::python
