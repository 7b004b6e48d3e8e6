#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/base/text.hpp"
#include "analyzer/input/byte_source.hpp"
#include "analyzer/model/inventory.hpp"

namespace dllscope::input {

/// The one seam in front of the disk: folders, archives and tests each supply one. Safe to call from several threads.
class Storage {
 public:
  Storage() = default;
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  virtual ~Storage() = default;

  /// Throws ReadError.
  [[nodiscard]] virtual std::unique_ptr<ByteSource> open(FileId file) const = 0;
  /// The whole file. Meant for sources and metadata: it refuses very large files. Throws ReadError.
  [[nodiscard]] std::string read(FileId file) const;
};

struct FolderEntry {
  /// As spelled on disk.
  std::string_view name;
  /// `no_file` for a folder.
  FileId file = no_file;
};

/// One case-insensitive tree of files. It never changes, so threads share it.
class Environment {
 public:
  Environment(Inventory inventory, std::shared_ptr<const Storage> storage);

  [[nodiscard]] const Inventory& inventory() const { return *inventory_; }
  [[nodiscard]] const std::shared_ptr<const Inventory>& shared_inventory() const { return inventory_; }

  // These take normalised environment paths, in any letter case.
  /// `no_file` if there is none.
  [[nodiscard]] FileId find(std::string_view path) const;
  [[nodiscard]] bool is_folder(std::string_view path) const;
  /// Sorted by case-folded name. Empty if there is no such folder.
  [[nodiscard]] std::span<const FolderEntry> list(std::string_view folder) const;

  // These throw ReadError.
  [[nodiscard]] std::unique_ptr<ByteSource> open(FileId file) const { return storage_->open(file); }
  [[nodiscard]] std::string read(FileId file) const { return storage_->read(file); }

 private:
  void add_to_folders(std::string_view path, FileId file);

  std::shared_ptr<const Inventory> inventory_;
  std::shared_ptr<const Storage> storage_;
  StringMap<std::vector<FolderEntry>> folders_;
};

}  // namespace dllscope::input
