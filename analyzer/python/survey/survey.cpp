#include "analyzer/python/survey.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/parallel.hpp"
#include "analyzer/python/survey/binary_names.hpp"
#include "analyzer/python/survey/bytecode_references.hpp"
#include "analyzer/python/survey/import_resolver.hpp"
#include "analyzer/python/survey/library_loaders.hpp"
#include "analyzer/python/survey/site_setup.hpp"
#include "analyzer/python/survey/written_imports.hpp"

namespace dllscope::python {
namespace {

struct SourceFacts {
  FileId file = no_file;
  WrittenImports written;
  std::vector<SourceMention> mentions;
  std::vector<LibraryLoader> loaders;
  std::string read_error;
};

/// Leaves the source cache alone: keeping every tree would cost several times the memory of a scan.
std::vector<SourceFacts> read_sources(const input::Environment& environment, const Binaries& binaries) {
  const Inventory& inventory = environment.inventory();
  std::vector<SourceFacts> sources;
  std::vector<std::uint64_t> sizes;
  for (FileId file = 0; file < inventory.files.size(); ++file) {
    const std::string& path = inventory.files[file].path;
    const bool is_bare_bytecode =
        is_bytecode_module(path) && environment.find(path.substr(0, path.size() - 1)) == no_file;
    if (!ends_with_ignoring_case(path, ".py") && !ends_with_ignoring_case(path, ".pyw") && !is_bare_bytecode) continue;
    sources.push_back({.file = file});
    sizes.push_back(inventory.files[file].size);
  }
  const BinaryNames names(inventory, binaries);
  for_each_largest_first(sizes, [&](std::size_t index) {
    SourceFacts& source = sources[index];
    try {
      if (is_bytecode_module(inventory.files[source.file].path)) {
        const Bytecode bytecode = read_bytecode(environment.read(source.file), false);
        source.written = imports_in_bytecode(bytecode);
        source.mentions = mentions_in_bytecode(bytecode, source.file, names);
        return;
      }
      const auto module = syntax::Module::from_file(environment.read(source.file));
      source.written = find_written_imports(*module);
      source.mentions = names.mentions_in(source.file, module->text());
      source.loaders = find_library_loaders(source.file, *module);
    } catch (const ReadError& error) {
      source.read_error = error.what();
    }
  });
  return sources;
}

/// `site` reports a line's failure and goes on, so its imports are guarded.
SourceFacts read_startup_line(const StartupLine& line) {
  SourceFacts facts{.file = line.where.file, .written = find_written_imports(*syntax::Module::from_text(line.code))};
  facts.written.first_computed.reset();
  for (WrittenImport& import : facts.written.imports) {
    import.line = line.where.line;
    import.context = ImportContext::guarded;
  }
  return facts;
}

void sort_without_repeats(std::vector<SourceImport>& imports) {
  const auto key = [](const SourceImport& import) { return std::tuple(import.where, import.module, import.context); };
  std::ranges::sort(imports, {}, key);
  imports.erase(std::ranges::unique(imports, {}, key).begin(), imports.end());
}

}  // namespace

Survey survey(const input::Environment& environment, const Binaries& binaries) {
  SiteSetup site = read_site_setup(environment);
  std::vector<SourceFacts> sources = read_sources(environment, binaries);
  for (const StartupLine& line : site.imports) sources.push_back(read_startup_line(line));

  Survey result{.diagnostics = std::move(site.diagnostics)};
  ImportResolver resolver(environment, std::move(site.folders));
  for (const SourceFacts& source : sources) {
    for (const WrittenImport& import : source.written.imports) {
      for (const FileId module : resolver.resolve(source.file, import)) {
        result.imports.push_back({{source.file, import.line}, module, import.context});
      }
    }
    result.mentions.insert(result.mentions.end(), source.mentions.begin(), source.mentions.end());
    result.library_loaders.insert(result.library_loaders.end(), source.loaders.begin(), source.loaders.end());
    if (source.written.first_computed) result.computed_imports.push_back({source.file, *source.written.first_computed});
    if (!source.read_error.empty()) {
      result.diagnostics.push_back({environment.inventory().files[source.file].path, source.read_error});
    }
  }
  sort_without_repeats(result.imports);
  return result;
}

}  // namespace dllscope::python
