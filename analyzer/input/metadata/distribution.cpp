#include "analyzer/input/metadata/distribution.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/limits.hpp"
#include "analyzer/input/metadata/fields.hpp"
#include "analyzer/input/tree/file_list.hpp"

namespace dllscope::input {
namespace {

constexpr std::size_t most_tags = 256;
constexpr std::size_t most_requirements = 10'000;

void add_requirement(Distribution& distribution, std::string_view line) {
  if (distribution.requirements.size() == most_requirements) return;
  if (std::optional<Requirement> requirement = parse_requirement(line)) {
    distribution.requirements.push_back(*std::move(requirement));
  }
}

/// setuptools' requires.txt puts conditions in headings: "[extra]", "[:marker]" or "[extra:marker]".
void add_egg_requirements(Distribution& distribution, std::string_view text) {
  constexpr std::size_t longest_heading = 1024;
  std::string marker;
  while (!text.empty()) {
    const std::string_view line = trim(take_line(text));
    if (line.starts_with("[:")) {
      marker = line.substr(2, std::min(line.size() - 3, longest_heading));
    } else if (line.starts_with('[')) {
      const std::string_view heading = line.substr(1, std::min(line.size() - 2, longest_heading));
      marker = fmt::format("extra == '{}'", heading.substr(0, heading.find(':')));
    } else if (!line.empty()) {
      add_requirement(distribution, fmt::format("{};{}", line, marker));
    }
  }
}

/// For metadata that is lost, "name-version.dist-info" still says the most important.
void name_after_folder(Distribution& distribution, std::string_view folder) {
  const std::string_view name = file_name(folder);
  const std::vector<std::string_view> pieces = split(name.substr(0, name.rfind('.')), '-');
  if (distribution.name.empty()) distribution.name = pieces[0];
  if (distribution.version.empty() && pieces.size() > 1) distribution.version = pieces[1];
}

}  // namespace

void Manifest::for_each_row(std::string_view text, const std::function<void(RecordRow)>& visit) {
  if (for_each_record_row(text, visit)) return;
  diagnostics.push_back({path, fmt::format("lists more than the limit of {}", format_count(limits::files, "file"))});
}

void Manifest::claim(const Inventory& inventory, const std::string& file_path, RecordRow row) {
  if (const FileId file = find_file(inventory, file_path); file != no_file) {
    claims.push_back({.file = file, .sha256 = std::move(row.sha256), .size = row.size});
  } else if (!file_path.ends_with(".pyc") && !row.path.ends_with('/')) {
    ++absent_count;
    if (absent_count <= limits::absent_files) distribution.absent_files.push_back(file_path);
    if (absent_count != limits::absent_files + 1) return;
    diagnostics.push_back(
        {path, fmt::format("lists more than the limit of {}", format_count(limits::absent_files, "absent file"))});
  }
}

void Manifest::drop_overlong_names() {
  for (std::string* text : {&distribution.name, &distribution.version}) {
    if (text->size() <= limits::name_length) continue;
    *text = std::string();
    diagnostics.push_back({path, fmt::format("its name or version is longer than the limit of {}",
                                             format_count(limits::name_length, "byte"))});
  }
}

std::vector<std::string> metadata_folders(const Inventory& inventory, std::string_view site) {
  std::vector<std::string> folders;
  for (auto [file, end] = files_under(inventory, site); file < end;) {
    const std::string_view below = path_below(inventory.files[file].path, site);
    const std::string_view name = below.substr(0, below.find('/'));
    const std::string path = join_path(site, name);
    if (ends_with_ignoring_case(name, ".dist-info") || ends_with_ignoring_case(name, ".egg-info"))
      folders.push_back(path);
    file = name.size() == below.size() ? file + 1 : std::max(file + 1, files_under(inventory, path).second);
  }
  return folders;
}

Manifest read_description(const Part& part, const std::string& folder) {
  Manifest manifest{.path = folder};
  const auto read = [&](std::string_view name) {
    return read_metadata(part, join_path(folder, name), manifest.diagnostics);
  };
  const bool is_egg = ends_with_ignoring_case(folder, ".egg-info");
  // distutils wrote an egg-info as one file.
  const Fields fields = parse_headers(is_egg ? read("PKG-INFO") + read("") : read("METADATA"));
  Distribution& distribution = manifest.distribution;
  distribution = {.name = fields.first("Name"),
                  .version = fields.first("Version"),
                  .requires_python = fields.first("Requires-Python")};
  manifest.drop_overlong_names();
  name_after_folder(distribution, folder);
  for (const std::string& line : fields.all("Requires-Dist")) add_requirement(distribution, line);
  if (is_egg && distribution.requirements.empty()) add_egg_requirements(distribution, read("requires.txt"));
  for (const std::string& line : parse_headers(read("WHEEL")).all("Tag")) {
    if (distribution.tags.size() >= most_tags) break;
    for (WheelTag& tag : expand_tag(line)) distribution.tags.push_back(std::move(tag));
  }
  return manifest;
}

std::optional<Requirement> parse_requirement(std::string_view line) {
  line = trim(line);
  const std::string_view name = line.substr(0, line.find_first_of(" \t[(<>=!~;@#"));
  if (name.empty() || name.size() > limits::name_length) return std::nullopt;
  Requirement requirement{.name = normalize_distribution_name(name)};
  if (const std::string_view rest = trim(line.substr(name.size())); rest.starts_with('[')) {
    for (const std::string_view extra : split(rest.substr(1, rest.find(']') - 1), ',')) {
      requirement.extras.push_back(normalize_distribution_name(trim(extra)));
    }
  }
  // A URL may hold semicolons, so the one that ends it follows a space.
  const bool has_url = line.find('@') < line.find(';');
  const std::size_t end = line.find(has_url ? " ;" : ";");
  if (end != std::string_view::npos) requirement.marker = trim(line.substr(line.find(';', end) + 1));
  requirement.text = trim(line.substr(0, end));
  return requirement;
}

std::vector<WheelTag> expand_tag(std::string_view tag) {
  constexpr std::size_t longest = 256;
  if (tag.size() > longest) return {};
  const std::string folded = fold_case(tag);
  const std::vector<std::string_view> sets = split(folded, '-');
  if (sets.size() != 3) return {};
  std::vector<WheelTag> tags;
  for (const std::string_view python : split(sets[0], '.')) {
    for (const std::string_view abi : split(sets[1], '.')) {
      for (const std::string_view platform : split(sets[2], '.')) {
        if (tags.size() == most_tags) return tags;
        tags.push_back({std::string(python), std::string(abi), std::string(platform)});
      }
    }
  }
  return tags;
}

}  // namespace dllscope::input
