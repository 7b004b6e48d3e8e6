#include "analyzer/pe/code/linked_code.hpp"

#include <algorithm>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/pe/code/limits.hpp"

namespace dllscope::pe {
namespace {

bool is_python(const Import& dll) {
  return matches_wildcard("python3*.dll", dll.name) || matches_wildcard("libpython3*.dll", dll.name);
}

}  // namespace

bool imports_python(const Binary& binary) { return std::ranges::any_of(binary.imports, is_python); }

PythonUsers find_python_users(const Inventory& inventory, const Binaries& binaries) {
  PythonUsers users;
  for (const Binary& binary : binaries) {
    if (!is_decodable(binary) || !imports_python(binary)) continue;
    users[fold_case(file_name(inventory.files[binary.file].path))].push_back(&binary);
  }
  return users;
}

Code& LinkedCode::open(const Binary& binary) {
  std::unique_ptr<Code>& code = open_[binary.file];
  if (!code) code = std::make_unique<Code>(*environment_, binary);
  return *code;
}

/// The loader's choice depends on what ran before. Of several files of one name, the nearest is nearly always it.
const Binary* LinkedCode::find_provider(const Binary& importer, const Import& dll) const {
  const auto candidates = python_users_->find(fold_case(dll.name));
  if (candidates == python_users_->end()) return nullptr;
  const std::vector<File>& files = environment_->inventory().files;
  const Binary* nearest = *std::ranges::max_element(candidates->second, {}, [&](const Binary* binary) {
    const std::string& path = files[binary->file].path;
    return std::pair(binary->machine == importer.machine,
                     std::ranges::mismatch(path, files[importer.file].path).in1 - path.begin());
  });
  return nearest->machine == importer.machine ? nearest : nullptr;
}

LinkedCode::Function LinkedCode::follow(const Binary& importer, const ImportedFunction& imported) {
  const auto [found, is_new] = providers_.try_emplace(imported.dll);
  if (is_new) found->second = find_provider(importer, *imported.dll);
  const Binary* provider = found->second;
  if (provider == nullptr || (open_.size() >= most_walked_binaries && !open_.contains(provider->file))) return {};
  const std::optional<Export> entry = provider->find_export(*imported.symbol);
  if (!entry) return {};
  Code& code = open(*provider);
  const std::uint32_t start = code.call_destination(entry->address);
  return start == 0 || code.imported_at(start) != nullptr ? Function{} : Function{&code, start};
}

}  // namespace dllscope::pe
