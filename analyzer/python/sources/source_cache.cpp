#include "analyzer/python/sources/source_cache.hpp"

#include "analyzer/base/errors.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/python/syntax/module.hpp"

namespace dllscope::python {
namespace {

constexpr std::size_t most_bytes_kept = 192 * mib;

Source read_source(const input::Environment& environment, FileId file) {
  try {
    if (is_bytecode_module(environment.inventory().files[file].path)) {
      const bool is_script = is_application_script(environment.inventory(), file);
      return {.bytecode = std::make_unique<Bytecode>(read_bytecode(environment.read(file), is_script))};
    }
    return {.module = syntax::Module::from_module_file(environment.read(file))};
  } catch (const ReadError& error) {
    return {.read_error = error.what()};
  }
}

}  // namespace

SourceCache::SourceCache(const input::Environment& environment)
    : environment_(&environment), slots_(environment.inventory().files.size()) {}

std::shared_ptr<const Source> SourceCache::get(FileId file) const {
  Slot& slot = slots_[file];
  const std::scoped_lock lock(slot.mutex);
  if (slot.source) return slot.source;
  auto source = std::make_shared<const Source>(read_source(*environment_, file));
  const std::size_t bytes_with_it = bytes_kept_ += source->bytes();
  if (bytes_with_it <= most_bytes_kept) slot.source = source;
  return source;
}

bool SourceCache::is_full() const { return bytes_kept_ > most_bytes_kept; }

}  // namespace dllscope::python
