#include "gate/saved_report.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/formats/wheel.hpp"
#include "gate/nesting.hpp"

namespace dllscope::gate {
namespace {

// The ordered kind would take quadratic time over an object with many keys.
using Saved = nlohmann::json;

const Saved& list_at(const Saved& object, const char* key) {
  static const Saved none = Saved::array();
  const auto found = object.find(key);
  if (found == object.end()) return none;
  if (!found->is_array()) throw ReadError(fmt::format("'{}' is no list", key));
  return *found;
}

std::string text_at(const Saved& object, const char* key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? "" : found->get<std::string>();
}

std::uint64_t size_at(const Saved& object, const char* key) {
  constexpr std::uint64_t largest = std::uint64_t{1} << 56U;
  const Saved& value = object.at(key);
  if (!value.is_number_unsigned() || value > largest) throw ReadError(fmt::format("'{}' is no whole number", key));
  return value.get<std::uint64_t>();
}

Finding read_finding(const Saved& entry) {
  const std::optional<Severity> severity = severity_named(text_at(entry, "severity"));
  if (!severity) throw ReadError("a finding has no severity");
  return {.rule = entry.at("rule").get<std::string>(),
          .severity = *severity,
          .path = text_at(entry, "path"),
          .message = text_at(entry, "message"),
          .subject = text_at(entry, "subject"),
          .symptom = text_at(entry, "symptom"),
          .chain = list_at(entry, "chain").get<std::vector<std::string>>(),
          .fix = text_at(entry, "fix"),
          .other_paths = list_at(entry, "other_paths").get<std::vector<std::string>>(),
          .distribution = text_at(entry, "distribution"),
          .explains_failure = entry.value("explains_failure", false)};
}

Snapshot::BinaryFacts read_binary(const Saved& entry) {
  Snapshot::BinaryFacts binary{.basis = text_at(entry, "parts_basis")};
  for (const Saved& part : list_at(entry, "parts")) binary.parts[text_at(part, "library")] += size_at(part, "size");
  for (const Saved& section : list_at(entry, "sections"))
    binary.sections[text_at(section, "name")] += size_at(section, "file_size");
  for (const Saved& import : list_at(entry, "imports")) binary.imports.insert(fold_case(text_at(import, "name")));
  for (const Saved& runtime : list_at(entry, "runtimes")) {
    if (const std::optional<RuntimeKind> kind = runtime_kind_named(text_at(runtime, "kind"))) {
      binary.runtimes[*kind].push_back(text_at(runtime, "name"));
    }
  }
  return binary;
}

Snapshot::LoadFacts read_load(const Saved& entry, const Sizes& binaries) {
  Snapshot::LoadFacts load{
      .statement = text_at(entry, "statement"), .size = size_at(entry, "size"), .fails = entry.value("fails", false)};
  for (const Saved& image : list_at(entry, "images")) {
    const auto binary = binaries.find(text_at(image, "path"));
    if (binary != binaries.end() && text_at(image, "certainty") != "possible") load.images.insert(*binary);
  }
  return load;
}

/// Returns the names of those that only resolve imports.
StringSet read_distributions(const Saved& environment, Snapshot& snapshot) {
  StringSet supporting;
  for (const Saved& distribution : list_at(environment, "distributions")) {
    if (distribution.value("supporting", false)) {
      supporting.insert(text_at(distribution, "name"));
      continue;
    }
    snapshot.distributions[normalize_distribution_name(text_at(distribution, "name"))] =
        text_at(distribution, "version");
    if (distribution.contains("download_size")) {
      snapshot.download_size = snapshot.download_size.value_or(0) + size_at(distribution, "download_size");
    }
  }
  return supporting;
}

/// The `import-fails` that a report from before that rule would have had. DLLs had their own rules then.
void add_recorded_failure(const Saved& load, Snapshot& snapshot) {
  const Saved& failures = list_at(load, "failures");
  const auto fatal = std::find_if(failures.begin(), failures.end(), [](const Saved& failure) {
    return !failure.value("caught", false) && text_at(failure, "certainty") != "possible";
  });
  if (fatal == failures.end()) return;
  const bool is_answer = fatal != failures.begin() && !text_at(*fatal, "message").starts_with("ModuleNotFoundError");
  for (auto failure = is_answer ? std::prev(fatal) : fatal; failure != std::next(fatal); ++failure) {
    if (failure->contains("winerror")) return;
    const std::string place = text_at(*failure, "at");
    snapshot.recorded_failures.push_back({.rule = std::string(import_fails_id),
                                          .severity = Severity::error,
                                          .path = place.substr(0, place.rfind(':')),
                                          .subject = abridged(text_at(*failure, "message"))});
  }
}

/// Reports of version 0.1 have neither tags nor `import-fails`. The name starts with that of their largest wheel.
void migrate_first_release(const Saved& environment, Snapshot& snapshot) {
  const std::string wheel = snapshot.name.substr(0, snapshot.name.find(".whl")) + ".whl";
  for (const WheelTag& tag : input::parse_wheel_name(wheel).value_or(Distribution{}).tags) {
    snapshot.tags.push_back(tag.text());
  }
  for (const Saved& load : list_at(environment, "loads")) add_recorded_failure(load, snapshot);
}

void read_libraries(const Saved& environment, Snapshot& snapshot) {
  if (environment.contains("libraries")) snapshot.libraries.emplace();
  for (const Saved& entry : list_at(environment, "libraries")) {
    if (text_at(entry, "linkage") == name_of(Linkage::declared)) continue;
    snapshot.add_library({.name = text_at(entry, "name"),
                          .version = text_at(entry, "version"),
                          .ecosystem = text_at(entry, "ecosystem")},
                         text_at(entry, "path"));
  }
}

Snapshot read_environment(const Saved& environment) {
  if (!environment.contains("findings") || !environment.contains("binaries")) throw ReadError("it lists no findings");
  Snapshot snapshot{.name = text_at(environment, "name"),
                    .python = text_at(environment.at("target"), "python"),
                    .machine = text_at(environment.at("target"), "machine"),
                    .free_threaded = environment.at("target").value("free_threaded", false),
                    .tags = list_at(environment, "tags").get<std::vector<std::string>>(),
                    .size = size_at(environment, "size"),
                    .skipped_rules = list_at(environment, "skipped_rules").get<std::vector<std::string>>()};
  const StringSet supporting = read_distributions(environment, snapshot);
  const auto add_file = [&](const Saved& entry) {
    return !entry.value("supporting", false) && !supporting.contains(text_at(entry, "distribution")) &&
           snapshot.files.emplace(text_at(entry, "path"), size_at(entry, "size")).second;
  };
  Sizes binaries;
  for (const Saved& entry : list_at(environment, "binaries")) {
    binaries.emplace(text_at(entry, "path"), size_at(entry, "size"));
    if (add_file(entry)) snapshot.binaries.emplace(text_at(entry, "path"), read_binary(entry));
  }
  for (const Saved& entry : list_at(environment, "other_files")) {
    // Small files are listed in groups, which have no path.
    if (!text_at(entry, "path").empty()) add_file(entry);
  }
  for (const Saved& entry : list_at(environment, "loads")) snapshot.loads.push_back(read_load(entry, binaries));
  for (const Saved& entry : list_at(environment, "findings")) snapshot.findings.push_back(read_finding(entry));
  for (const Saved& entry : list_at(environment, "diagnostics")) {
    if (entry.value("incomplete", true))
      snapshot.diagnostics.push_back({text_at(entry, "path"), text_at(entry, "message")});
  }
  read_libraries(environment, snapshot);
  if (!environment.contains("tags")) migrate_first_release(environment, snapshot);
  return snapshot;
}

}  // namespace

std::vector<Snapshot> read_snapshots(std::string_view json) {
  try {
    refuse_deep_nesting(json);
    const Saved document = Saved::parse(json);
    if (!document.contains("schema") || list_at(document, "environments").empty())
      throw ReadError("it lists no environments");
    if (const std::uint64_t schema = size_at(document, "schema"); schema != schema_version) {
      throw ReadError(fmt::format("it has schema {}, and this version reads {}", schema, schema_version));
    }
    std::vector<Snapshot> snapshots;
    for (const Saved& environment : document.at("environments")) snapshots.push_back(read_environment(environment));
    return snapshots;
  } catch (const Saved::exception& error) {
    // The message starts with the exception's code in brackets, and may quote much of the input.
    constexpr std::size_t longest = 200;
    const std::string_view message = error.what();
    throw ReadError(std::string(trim(message.substr(message.find(']') + 1, longest))));
  }
}

}  // namespace dllscope::gate
