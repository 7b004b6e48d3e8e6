#include "analyzer/input/tree/record_check.hpp"

#include <utility>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/parallel.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/tree/digest.hpp"
#include "analyzer/input/tree/file_list.hpp"

namespace dllscope::input {
namespace {

/// Those that an installer wrote as RECORD says. conda rewrites files as it installs them, and Python its caches.
bool should_match_record(const File& file, const Inventory& inventory) {
  if (file.recorded_sha256.empty() || file.distribution == no_distribution) return false;
  const Distribution& owner = inventory.distributions[file.distribution];
  return (!owner.installed_by_conda || owner.conda_package) && !owner.supporting &&
         !ends_with_ignoring_case(file.path, ".pyc");
}

}  // namespace

RecordCheck::RecordCheck(const Environment& environment) : environment_(&environment) {
  const Inventory& inventory = environment.inventory();
  for (FileId file = 0; file < inventory.files.size(); ++file) {
    if (!should_match_record(inventory.files[file], inventory)) continue;
    (has_binary_suffix(inventory.files[file].path) ? binaries_ : plain_files_).try_emplace(file);
  }
  background_.offer([this] { hash_remaining(plain_files_); });
}

std::unique_ptr<ByteSource> RecordCheck::open(FileId file) {
  std::unique_ptr<ByteSource> source = environment_->open(file);
  const auto found = binaries_.find(file);
  return found == binaries_.end() ? std::move(source) : with_record_digest(std::move(source), found->second.digest);
}

std::vector<FileId> RecordCheck::finish(std::vector<Diagnostic>& diagnostics) {
  background_.wait();
  Outcomes all = std::move(binaries_);
  all.merge(plain_files_);
  hash_remaining(all);
  std::vector<FileId> altered;
  for (const auto& [id, outcome] : all) {
    const File& file = environment_->inventory().files[id];
    if (!outcome.error.empty()) {
      diagnostics.push_back({file.path, outcome.error});
    } else if (outcome.digest != file.recorded_sha256) {
      altered.push_back(id);
    }
  }
  return altered;
}

void RecordCheck::hash_remaining(Outcomes& outcomes) const {
  std::vector<Outcomes::value_type*> remaining;
  std::vector<std::uint64_t> sizes;
  for (auto& entry : outcomes) {
    if (!entry.second.digest.empty() || !entry.second.error.empty()) continue;
    remaining.push_back(&entry);
    sizes.push_back(environment_->inventory().files[entry.first].size);
  }
  for_each_largest_first(sizes, [&](std::size_t position) {
    auto& [file, outcome] = *remaining[position];
    try {
      outcome.digest = record_digest(*environment_->open(file));
    } catch (const ReadError& error) {
      outcome.error = error.what();
    }
  });
}

}  // namespace dllscope::input
