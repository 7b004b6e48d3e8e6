#include "analyzer/input/metadata/conda.hpp"

#include <utility>

#include <nlohmann/json.hpp>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/metadata/fields.hpp"
#include "analyzer/input/tree/digest.hpp"
#include "analyzer/input/tree/file_list.hpp"

namespace dllscope::input {
namespace {

/// Picks the few fields that matter as they stream by. A record lists every file twice, and is not worth a tree.
class RecordReader : public nlohmann::json::json_sax_t {
 public:
  RecordReader(const Inventory& inventory, CondaRecord& record) : inventory_(&inventory), record_(&record) {}

  bool key(string_t& name) override {
    if (depth_ == 1) field_ = name;
    if (depth_ == path_depth) path_field_ = name;
    return true;
  }
  bool string(string_t& value) override {
    if (depth_ == 1) read_value(value);
    if (depth_ == 2) read_item(value);
    if (is_in_path() && path_field_ == "_path") path_ = value;
    if (is_in_path() && path_field_ == "sha256") hash_ = value;
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return ++depth_ <= deepest; }
  bool start_array(std::size_t /*size*/) override { return ++depth_ <= deepest; }
  bool end_object() override {
    if (is_in_path()) hashes_.emplace(std::exchange(path_, {}), std::exchange(hash_, {}));
    return --depth_ >= 0;
  }
  bool end_array() override { return --depth_ >= 0; }
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

  /// Call it once the record has been read, as the files and their hashes come in either order.
  void claim_files() {
    for (const std::string& path : files_) {
      const FileId file = find_file(*inventory_, normalize_path(path).value_or(""));
      if (file == no_file) continue;
      const auto hash = hashes_.find(path);
      record_->manifest.claims.push_back({file, hash == hashes_.end() ? "" : record_digest_from_hex(hash->second)});
    }
  }

 private:
  static constexpr int deepest = 64;
  /// That of the fields in {"paths_data": {"paths": [{"_path": ...}]}}.
  static constexpr int path_depth = 4;

  [[nodiscard]] bool is_in_path() const { return depth_ == path_depth && field_ == "paths_data"; }

  void read_value(const std::string& value) {
    if (field_ == "name") record_->manifest.distribution.name = value;
    if (field_ == "version") record_->manifest.distribution.version = value;
    if (field_ != "subdir") return;
    if (value == "win-64") record_->machine = Machine::x64;
    if (value == "win-32") record_->machine = Machine::x86;
    if (value == "win-arm64") record_->machine = Machine::arm64;
  }

  void read_item(const std::string& value) {
    if (field_ == "files") {
      files_.push_back(value);
    } else if (field_ == "depends" && !value.starts_with("__")) {  // "__win" and its kin stand for the machine.
      if (std::optional<Requirement> requirement = parse_requirement(value)) {
        record_->manifest.distribution.requirements.push_back(*std::move(requirement));
      }
    }
  }

  const Inventory* inventory_;
  CondaRecord* record_;
  int depth_ = 0;
  std::string field_;
  std::string path_field_;
  std::string path_;
  std::string hash_;
  std::vector<std::string> files_;
  StringMap<std::string> hashes_;
};

}  // namespace

CondaRecord read_conda_record(const Part& part, const std::string& path) {
  CondaRecord record{.manifest = {.path = path, .distribution = {.installed_by_conda = true}}};
  Manifest& manifest = record.manifest;
  const std::string text = read_metadata(part, path, manifest.diagnostics);
  RecordReader reader(part.inventory, record);
  if (manifest.diagnostics.empty() && !nlohmann::json::sax_parse(text, &reader)) {
    manifest.diagnostics.push_back(
        {.path = path, .message = "not valid JSON, so its files may lack an owner", .incomplete = false});
  }
  reader.claim_files();
  manifest.drop_overlong_names();
  if (manifest.distribution.name.empty()) {
    const std::string_view without_build = file_name(path).substr(0, file_name(path).rfind('-'));
    manifest.distribution.name = without_build.substr(0, without_build.rfind('-'));
  }
  return record;
}

}  // namespace dllscope::input
