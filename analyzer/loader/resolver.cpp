// One load is a depth-first walk of import tables. Each name is looked up as an API set, in private assemblies, among
// the loaded modules, as a known DLL and at last in the folders of the search order. Each imported symbol is then
// looked up in the DLL that was found, and a forwarder leads on to another. The walk goes on past a failure, so that
// one run shows every fault.
#include "analyzer/loader/resolver.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "analyzer/base/paths.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "analyzer/loader/conda_dependencies.hpp"
#include "analyzer/loader/cpython.hpp"
#include "analyzer/loader/suppliers.hpp"

namespace dllscope::loader {
namespace {

/// Real chains have two or three. A longer one is a cycle.
constexpr int most_forwarders = 32;
constexpr std::uint32_t without_imports = load_flags::dont_resolve_dll_references | load_flags::as_datafile |
                                          load_flags::as_image_resource | load_flags::as_datafile_exclusive;

/// Windows appends ".dll" only to a name without a dot, and a final dot asks it not to.
std::string with_default_suffix(std::string_view name) {
  if (name.ends_with('.')) return std::string(name.substr(0, name.size() - 1));
  return file_suffix(name).empty() ? std::string(name).append(".dll") : std::string(name);
}

ImportedSymbol forwarded_symbol(std::string_view text) {
  if (!text.starts_with('#')) return {.name = std::string(text)};
  ImportedSymbol symbol;
  std::from_chars(text.data() + 1, text.data() + text.size(), symbol.ordinal);
  return symbol;
}

}  // namespace

Resolver::Resolver(const Process& process, std::uint32_t flags, std::string_view load_folder)
    : process_(&process), catalog_(process.catalog_), load_folder_(load_folder), order_(process, flags, load_folder) {}

Attempt Resolver::resolve(const Process& process, Link call, std::uint32_t flags, const Import* needs) {
  Resolver resolver(process, flags, is_absolute(call.name) ? parent_folder(call.name) : std::string_view{});
  const std::size_t link = resolver.follow(std::move(call), resolver.order_);
  const bool is_program = !resolver.pending_.empty() && !resolver.pending_.back().binary->is_dll;
  if (is_program || (flags & without_imports) != 0) resolver.pending_.clear();
  if (needs != nullptr) resolver.bind_symbols(link, *needs);
  return resolver.finish();
}

Attempt Resolver::resolve_program(const Process& process, FileId program) {
  const std::string path = to_windows_path(process.catalog_->path(program));
  Resolver resolver(process, load_flags::with_altered_search_path, parent_folder(path));
  resolver.follow({.name = path}, resolver.order_);
  return resolver.finish();
}

void Resolver::bind_imports() {
  while (!pending_.empty()) {
    const Binary& binary = *pending_.back().binary;
    if (pending_.back().next_import == binary.imports.size()) {
      pending_.pop_back();
      continue;
    }
    const Import& import = binary.imports[pending_.back().next_import++];
    if (import.symbols.empty() || process_->is_delayed(binary.file, import)) continue;
    Link link{.importer = binary.file, .name = import.name};
    const std::size_t position =
        binary.dependent_load_flags == 0
            ? follow(std::move(link), order_)
            : follow(std::move(link), SearchOrder(*process_, binary.dependent_load_flags, load_folder_));
    bind_symbols(position, import);
  }
}

std::size_t Resolver::follow(Link link, const SearchOrder& order) {
  const std::string name = fold_case(with_default_suffix(link.name));
  SearchResult result = locate(name, order);
  link.resolution = std::move(result.resolution);
  if (link.resolution.supplier == Supplier::missing) credit_to_unscanned_binaries(link);
  const std::size_t position = attempt_.links.size();
  const Resolution& resolution = attempt_.links.emplace_back(std::move(link)).resolution;

  if (!resolution.found()) {
    fail(position, result.wrong_machine ? LoadError::bad_image : LoadError::module_not_found);
    return position;
  }
  if (resolution.supplier != Supplier::unscanned) loaded_modules_.try_emplace(std::string(file_name(name)), resolution);
  const FileId file = resolution.file;
  if (file != no_file && reached_by_.try_emplace(file, position).second && !process_->is_mapped(file)) {
    attempt_.mapped.push_back(file);
    pending_.push_back({catalog_->binaries().find(file)});
    activate_assemblies(*pending_.back().binary);
  }
  return position;
}

void Resolver::credit_to_unscanned_binaries(Link& link) const {
  if (link.importer == no_file || is_absolute(link.name) || !catalog_->named(link.name).empty()) return;
  const DistributionId owner = catalog_->inventory().files[link.importer].distribution;
  if (owner != no_distribution && catalog_->inventory().distributions[owner].conda_package) {
    if (auto source = conda_source_of(link.name, *catalog_, owner)) {
      link.resolution = {.supplier = Supplier::unscanned, .requirement = std::move(*source)};
    }
  } else if (auto package =
                 binary_package_of(catalog_->inventory().owner_name(link.importer), catalog_->absent_requirements())) {
    link.resolution = {.supplier = Supplier::unscanned, .requirement = std::move(*package)};
  }
}

SearchResult Resolver::locate(std::string_view name, const SearchOrder& order) const {
  if (is_absolute(name)) return order.find_at(name);
  if (is_api_set(name)) return {{.supplier = Supplier::windows, .route = Route::api_set}};
  if (const FileId file = find_in_assemblies(name); file != no_file) {
    return {{.supplier = Supplier::environment, .route = Route::private_assembly, .file = file}};
  }
  if (std::ranges::count(process_->folders_.standard_dlls, name) != 0) {
    return {{.supplier = Supplier::python, .route = Route::already_loaded}};
  }
  for (const StringMap<Resolution>* loaded : {&process_->loaded_modules_, &loaded_modules_}) {
    if (const auto found = loaded->find(name); found != loaded->end()) {
      return {{.supplier = found->second.supplier, .route = Route::already_loaded, .file = found->second.file}};
    }
  }
  if (is_known_dll(name)) return {{.supplier = Supplier::windows, .route = Route::known_dll}};
  return order.find(name);
}

void Resolver::activate_assemblies(const Binary& binary) {
  // Microsoft, "Assembly searching sequence".
  const std::string_view beside = parent_folder(catalog_->path(binary.file));
  for (const std::string& assembly : binary.assemblies) {
    for (const std::string& folder : {std::string(beside), join_path(beside, assembly)}) {
      const auto holds = [&](const char* suffix) {
        return input::find_file(catalog_->inventory(), join_path(folder, assembly + suffix)) != no_file;
      };
      if (holds(".manifest") || holds(".dll")) assembly_folders_.insert(folder);
    }
  }
}

FileId Resolver::find_in_assemblies(std::string_view name) const {
  for (const std::string& folder : assembly_folders_) {
    const FileId file = catalog_->at(join_path(folder, name));
    if (file == no_file || process_->is_removed(file)) continue;
    if (fits_machine(*catalog_->binaries().find(file), catalog_->inventory().target.machine)) return file;
  }
  return no_file;
}

const Binary* Resolver::readable_target(std::size_t link) const {
  const Binary* binary = catalog_->binaries().find(attempt_.links[link].resolution.file);
  return binary != nullptr && binary->damage.empty() ? binary : nullptr;
}

void Resolver::bind_symbols(std::size_t link, const Import& import) {
  const Binary* provider = readable_target(link);
  if (provider == nullptr) return bind_stable_abi(link, import);
  for (const ImportedSymbol& symbol : import.symbols) {
    const std::optional<Export> entry = provider->find_export(symbol);
    if (!entry || !entry->forwarder.empty()) bind_symbol(link, symbol);
  }
}

void Resolver::bind_stable_abi(std::size_t link, const Import& import) {
  const Target& target = catalog_->inventory().target;
  if (attempt_.links[link].resolution.supplier != Supplier::python) return;
  if (!target.python_known || !is_stable_abi_dll(import.name)) return;
  for (const ImportedSymbol& symbol : import.symbols) {
    if (first_python_with(symbol.name).value_or(target.python) <= target.python) continue;
    attempt_.links[link].missing_symbols.push_back(symbol.name);
    fail(link, LoadError::symbol_not_found);
  }
}

void Resolver::bind_symbol(std::size_t link, ImportedSymbol symbol) {
  for (int hops = 0; const Binary* provider = readable_target(link); ++hops) {
    const std::optional<Export> entry = provider->find_export(symbol);
    if (entry && entry->forwarder.empty()) return;
    const std::string_view forwarder = entry ? entry->forwarder : "";
    // The module's name may hold dots, as in "mkl_rt.2.dll.caxpy_".
    const std::size_t dot = forwarder.rfind('.');
    if (dot == std::string_view::npos || hops == most_forwarders) {
      attempt_.links[link].missing_symbols.push_back(name_of(symbol));
      fail(link, LoadError::symbol_not_found);
      return;
    }
    link = follow_forwarder(link, forwarder.substr(0, dot));
    symbol = forwarded_symbol(forwarder.substr(dot + 1));
  }
}

std::size_t Resolver::follow_forwarder(std::size_t link, std::string_view module) {
  const FileId provider = attempt_.links[link].resolution.file;
  const auto [known, is_new] = forwarders_[provider].try_emplace(std::string(module), attempt_.links.size());
  if (is_new) follow({.importer = provider, .name = with_default_suffix(module), .kind = EdgeKind::forwarder}, order_);
  return known->second;
}

void Resolver::fail(std::size_t link, LoadError error) {
  if (broken_link_) return;
  broken_link_ = link;
  error_ = error;
}

Attempt Resolver::finish() {
  bind_imports();
  if (broken_link_) {
    std::vector<Link>& chain = attempt_.failure.emplace(LoadFailure{.error = error_}).chain;
    for (std::size_t link = *broken_link_; link != 0; link = reached_by_.at(chain.back().importer)) {
      chain.push_back(attempt_.links[link]);
    }
    chain.push_back(attempt_.links.front());
    std::ranges::reverse(chain);
  }
  return std::move(attempt_);
}

}  // namespace dllscope::loader
