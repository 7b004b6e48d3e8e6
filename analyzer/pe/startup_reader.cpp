#include "analyzer/pe/startup_reader.hpp"

#include <map>
#include <mutex>

#include "analyzer/pe/startup/untraced_names.hpp"

namespace dllscope::pe {
namespace {

class StartupReader : public StartupFacts {
 public:
  StartupReader(const input::Environment& environment, const Binaries& binaries)
      : environment_(&environment), binaries_(&binaries) {}

  [[nodiscard]] const std::vector<CompiledImport>& imports(FileId extension, std::string_view) const override {
    const std::scoped_lock lock(mutex_);
    const auto [found, is_new] = imports_.try_emplace(extension);
    const Binary* binary = binaries_->find(extension);
    if (is_new && binary != nullptr && binary->machine != Machine::x64 && binary->damage.empty()) {
      const auto source = environment_->open(extension);
      PagedFile file(*source);
      found->second = find_untraced_names(Image(file, *binary));
    }
    return found->second;
  }

  [[nodiscard]] const std::vector<StartupLoad>& loads(FileId) const override { return loads_; }

 private:
  const input::Environment* environment_;
  const Binaries* binaries_;
  mutable std::mutex mutex_;
  mutable std::map<FileId, std::vector<CompiledImport>> imports_;
  std::vector<StartupLoad> loads_;
};

}  // namespace

std::unique_ptr<StartupFacts> make_startup_reader(const input::Environment& environment, const Binaries& binaries) {
  return std::make_unique<StartupReader>(environment, binaries);
}

}  // namespace dllscope::pe
