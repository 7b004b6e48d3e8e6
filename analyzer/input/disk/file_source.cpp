#include "analyzer/input/disk/file_source.hpp"

#include "analyzer/base/errors.hpp"
#include "analyzer/platform/files.hpp"

namespace dllscope::input {
namespace {

class FileSource : public ByteSource {
 public:
  explicit FileSource(const std::string& path) : file_(path) {}

  [[nodiscard]] std::uint64_t size() const override { return file_.size(); }
  void read(std::uint64_t offset, std::span<char> out) override { file_.read(offset, out); }

 private:
  platform::InputFile file_;
};

}  // namespace

std::unique_ptr<ByteSource> open_file(const std::string& path, std::optional<std::uint64_t> listed_size) {
  std::unique_ptr<ByteSource> source = std::make_unique<FileSource>(path);
  if (listed_size && source->size() != *listed_size) throw ReadError("its size changed during the scan");
  return source;
}

}  // namespace dllscope::input
