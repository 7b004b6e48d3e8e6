#include "analyzer/input/tree/added_files.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "analyzer/input/tree/members.hpp"

namespace dllscope::input {
namespace {

class ExtendedStorage : public Storage {
 public:
  using Opener = decltype(AddedFile::open);

  /// An origin is an id in `base`, or `base_count` more than a position in `openers`.
  ExtendedStorage(std::shared_ptr<const Storage> base, std::size_t base_count, std::vector<Opener> openers,
                  std::vector<std::size_t> origins)
      : base_(std::move(base)), base_count_(base_count), openers_(std::move(openers)), origins_(std::move(origins)) {}

  [[nodiscard]] std::unique_ptr<ByteSource> open(FileId file) const override {
    const std::size_t origin = origins_[file];
    return origin < base_count_ ? base_->open(static_cast<FileId>(origin)) : openers_[origin - base_count_]();
  }

 private:
  std::shared_ptr<const Storage> base_;
  std::size_t base_count_;
  std::vector<Opener> openers_;
  std::vector<std::size_t> origins_;
};

}  // namespace

File view_at(std::string path, std::uint64_t size) {
  return {.path = std::move(path), .size = size, .supporting = true, .is_view = true};
}

std::string member_path_in(std::string_view folder, std::string_view name) {
  try {
    return join_path(folder, member_path(name));
  } catch (const ReadError& error) {
    throw ReadError(fmt::format("member {}: {}", name.substr(0, 200), error.what()));
  }
}

void refuse_excess_members(std::span<const AddedFile> members) {
  std::vector<File> files;
  for (const AddedFile& member : members) files.push_back(member.file);
  sort_files(files);
  refuse_excess(files);
}

void add_files(Part& part, std::vector<AddedFile> added) {
  if (added.empty()) return;
  Inventory& inventory = part.inventory;
  const std::size_t base_count = inventory.files.size();
  std::vector<ExtendedStorage::Opener> openers;
  for (AddedFile& each : added) {
    inventory.files.push_back(std::move(each.file));
    openers.push_back(std::move(each.open));
  }
  std::vector<std::size_t> origins = sort_files(inventory.files);
  std::vector<FileId> new_ids(base_count);
  for (FileId file = 0; file < origins.size(); ++file) {
    if (origins[file] < base_count) new_ids[origins[file]] = file;
  }
  for (Alias& alias : inventory.aliases) alias.file = new_ids[alias.file];
  for (FileConflict& conflict : inventory.conflicts) conflict.file = new_ids[conflict.file];
  part.storage = std::make_shared<ExtendedStorage>(part.storage, base_count, std::move(openers), std::move(origins));
}

}  // namespace dllscope::input
