#include "reports/json/diff.hpp"

#include <nlohmann/json.hpp>

#include "reports/json/findings.hpp"

namespace dllscope::reports {
namespace {

template <typename Item, typename Convert>
Json list_json(const std::vector<Item>& items, Convert convert) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(convert(item));
  return list;
}

/// `key` is what the name is called, and is left out if null.
Json size_json(const SizeChange& change, const char* key) {
  Json entry = Json::object();
  if (key != nullptr) entry[key] = change.name;
  if (!change.old_name.empty()) entry["old_name"] = change.old_name;
  entry["old_size"] = change.before ? Json(*change.before) : Json();
  entry["new_size"] = change.after ? Json(*change.after) : Json();
  return entry;
}

Json file_json(const FileChange& change) {
  Json entry = size_json(change.size, "path");
  entry["sections"] = list_json(change.sections, [](const SizeChange& section) { return size_json(section, "name"); });
  entry["parts"] = list_json(change.parts, [](const SizeChange& part) { return size_json(part, "name"); });
  entry["parts_estimated"] = change.parts_are_estimates;
  return entry;
}

Json load_json(const LoadChange& change) {
  Json entry = size_json(change.size, "statement");
  entry["old_fails"] = change.failed_before;
  entry["new_fails"] = change.fails_after;
  entry["images"] = list_json(change.images, [](const SizeChange& image) { return size_json(image, "path"); });
  return entry;
}

Json runtime_json(const RuntimeChange& change) {
  return {{"path", change.path}, {"kind", name_of(change.kind)}, {"old", change.before}, {"new", change.after}};
}

Json outside_json(const OutsideChange& change) {
  return {{"name", change.name},
          {"supplier", name_of(change.supplier)},
          {"gained", change.gained},
          {"importers", change.importers}};
}

Json library_change_json(const LibraryChange& change) {
  const auto version_json = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  return {{"name", change.name},
          {"old", list_json(change.before, version_json)},
          {"new", list_json(change.after, version_json)},
          {"paths", change.paths}};
}

Json comparison_json(const Comparison& comparison) {
  return {{"old_name", comparison.old_name},
          {"new_name", comparison.new_name},
          {"complete", comparison.diagnostics.empty()},
          {"runtimes", list_json(comparison.runtimes, runtime_json)},
          {"outside_dlls", list_json(comparison.outside, outside_json)},
          {"libraries", comparison.libraries ? list_json(*comparison.libraries, library_change_json) : Json()},
          {"new_findings", findings_json(comparison.new_findings)},
          {"fixed_findings", findings_json(comparison.fixed_findings)},
          {"installed", size_json(comparison.installed, nullptr)},
          {"download", size_json(comparison.download, nullptr)},
          {"loads", list_json(comparison.loads, load_json)},
          {"files", list_json(comparison.files, file_json)},
          {"diagnostics", list_json(comparison.diagnostics, [](const Diagnostic& diagnostic) {
             return Json{{"path", diagnostic.path}, {"message", diagnostic.message}};
           })}};
}

}  // namespace

Json diff_document(const Diff& diff) {
  Json document = start_document();
  document["kind"] = "diff";
  document["notes"] = diff.notes;
  document["comparisons"] = list_json(diff.environments, comparison_json);
  document["gate"] = gate_json(diff.gate);
  return document;
}

std::string render_diff_json(const Diff& diff) { return to_text(diff_document(diff)); }

}  // namespace dllscope::reports
