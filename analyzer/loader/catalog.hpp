#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/base/text.hpp"
#include "analyzer/model/binary.hpp"
#include "analyzer/model/inventory.hpp"
#include "analyzer/model/startup.hpp"

namespace dllscope::loader {

/// The binaries of one environment, indexed for the loader. It never changes, so all processes share it.
class Catalog {
 public:
  /// The arguments must outlive it.
  Catalog(const Inventory& inventory, const Binaries& binaries, const StartupFacts& startup);

  [[nodiscard]] const Inventory& inventory() const { return *inventory_; }
  [[nodiscard]] const Binaries& binaries() const { return *binaries_; }
  [[nodiscard]] const StartupFacts& startup() const { return *startup_; }

  /// The binary at an environment path, in any letter case, or `no_file`.
  [[nodiscard]] FileId at(std::string_view path) const;
  /// Every binary of this file name, in any folder and letter case.
  [[nodiscard]] std::span<const FileId> named(std::string_view name) const;
  /// The binaries whose environment path fits a wildcard pattern, in order. `*` also crosses folders.
  [[nodiscard]] std::vector<FileId> matching(std::string_view pattern) const;
  [[nodiscard]] const std::string& path(FileId file) const { return inventory_->files[file].path; }
  [[nodiscard]] std::span<const std::string> absent_requirements() const { return absent_requirements_; }

 private:
  const Inventory* inventory_;
  const Binaries* binaries_;
  const StartupFacts* startup_;
  std::vector<std::string> absent_requirements_;
  std::map<std::string, FileId, std::less<>> by_path_;
  StringMap<std::vector<FileId>> by_name_;
};

}  // namespace dllscope::loader
