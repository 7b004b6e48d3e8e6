#include "analyzer/pe/read_binaries.hpp"

#include <atomic>
#include <new>
#include <optional>
#include <utility>
#include <vector>

#include "analyzer/base/parallel.hpp"
#include "analyzer/pe/contents/contents.hpp"
#include "analyzer/pe/file_kind.hpp"
#include "analyzer/pe/table_budget.hpp"
#include "analyzer/pe/tables/tables.hpp"

namespace dllscope::pe {
namespace {

/// The steps follow the usual order of the file, so that a member of an archive is inflated about once.
Binary read_binary(input::ByteSource& source, Facts facts, Inspection* inspection) {
  PagedFile file(source);
  const Headers headers = read_headers(file);
  Binary binary = decode_headers(file, headers);
  const Image image(file, binary);

  Contents contents = search_contents(image, facts, inspection);
  ImportTables tables = read_imports(image, headers);
  binary.imports = std::move(tables.imports);
  binary.exports = read_exports(image, headers[Directory::exports]);
  binary.export_name = read_export_name(image, headers[Directory::exports]);
  read_small_tables(image, headers, binary);
  read_coff_tables(file, headers, binary);
  source.verify();

  binary.gpu_code = std::move(contents.gpu_code);
  if (facts.has(Fact::binary_strings))
    binary.markers = contents.markers.finish(tables.name_addresses, headers[Directory::exports]);
  if (inspection != nullptr) inspection->finish(image, binary);
  return binary;
}

std::optional<Binary> read_if_binary(const input::Environment& environment, FileId file, Facts facts,
                                     input::RecordCheck* record_check, const StartInspection& start_inspection,
                                     TableBudget& budget) {
  try {
    const std::unique_ptr<input::ByteSource> source =
        record_check != nullptr ? record_check->open(file) : environment.open(file);
    if (!is_windows_binary(*source, expectation_of(environment.inventory().files[file], environment.inventory().kind)))
      return std::nullopt;
    const std::unique_ptr<Inspection> inspection = start_inspection ? start_inspection(file) : nullptr;
    Binary binary = budget.is_spent() ? Binary{} : read_binary(*source, facts, inspection.get());
    budget.charge(binary);
    binary.file = file;
    return binary;
  } catch (const ReadError& error) {
    return Binary{.file = file, .damage = error.what()};
  } catch (const std::bad_alloc&) {
    return Binary{.file = file, .damage = "there is not enough memory to read it"};
  }
}

}  // namespace

Binaries read_binaries(const input::Environment& environment, Facts facts, input::RecordCheck* record_check,
                       const OnBinaryRead& progress, const StartInspection& start_inspection) {
  const std::vector<File>& files = environment.inventory().files;
  std::vector<FileId> candidates;
  std::vector<std::uint64_t> sizes;
  for (FileId file = 0; file < files.size(); ++file) {
    if (expectation_of(files[file], environment.inventory().kind) == Expectation::no_binary) continue;
    candidates.push_back(file);
    sizes.push_back(files[file].size);
  }

  std::vector<std::unique_ptr<Binary>> results(candidates.size());
  std::atomic<std::size_t> done = 0;
  TableBudget budget;
  for_each_largest_first(sizes, [&](std::size_t position) {
    if (auto binary =
            read_if_binary(environment, candidates[position], facts, record_check, start_inspection, budget)) {
      results[position] = std::make_unique<Binary>(std::move(*binary));
    }
    if (progress) progress(++done, candidates.size());
  });

  std::vector<Binary> binaries;
  for (const std::unique_ptr<Binary>& result : results) {
    if (!result) continue;
    if (budget.is_spent()) *result = {.file = result->file, .damage = TableBudget::refusal()};
    binaries.push_back(std::move(*result));
  }
  return Binaries(std::move(binaries));
}

}  // namespace dllscope::pe
