#include "tests/support/memory_environment.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "analyzer/base/errors.hpp"

namespace dllscope::testing {
namespace {

class MemorySource : public input::ByteSource {
 public:
  explicit MemorySource(std::string contents) : contents_(std::move(contents)) {}

  [[nodiscard]] std::uint64_t size() const override { return contents_.size(); }

  void read(std::uint64_t offset, std::span<char> out) override {
    if (offset > size() || out.size() > size() - offset) throw ReadError("the file ends too early");
    contents_.copy(out.data(), out.size(), offset);
  }

 private:
  std::string contents_;
};

class MemoryStorage : public input::Storage {
 public:
  explicit MemoryStorage(std::vector<std::string> contents) : contents_(std::move(contents)) {}

  [[nodiscard]] std::unique_ptr<input::ByteSource> open(FileId file) const override {
    return memory_source(contents_[file]);
  }

 private:
  std::vector<std::string> contents_;
};

DistributionId owner_of(std::string_view path, const Inventory& inventory) {
  const auto found = std::ranges::find(inventory.distributions, path.substr(0, path.find('/')), &Distribution::name);
  if (found == inventory.distributions.end()) return no_distribution;
  return static_cast<DistributionId>(found - inventory.distributions.begin());
}

}  // namespace

std::unique_ptr<input::ByteSource> memory_source(std::string contents) {
  return std::make_unique<MemorySource>(std::move(contents));
}

input::Environment memory_environment(const FileContents& files, Inventory inventory) {
  if (inventory.site_folders.empty()) inventory.site_folders.emplace_back();
  for (const auto& [path, contents] : files) inventory.files.push_back({.path = path, .size = contents.size()});
  std::ranges::sort(inventory.files, {}, [](const File& file) { return fold_case(file.path); });
  std::vector<std::string> contents;
  for (FileId file = 0; file < inventory.files.size(); ++file) {
    inventory.files[file].distribution = owner_of(inventory.short_path(file), inventory);
    contents.push_back(files.at(inventory.files[file].path));
  }
  return {std::move(inventory), std::make_unique<MemoryStorage>(std::move(contents))};
}

}  // namespace dllscope::testing
