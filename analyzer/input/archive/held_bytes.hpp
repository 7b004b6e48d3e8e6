#pragma once

#include <memory>
#include <string>

#include "analyzer/base/errors.hpp"
#include "analyzer/input/byte_source.hpp"

namespace dllscope::input {

/// Bytes in memory, which several readers may share.
class HeldBytes final : public ByteSource {
 public:
  explicit HeldBytes(std::shared_ptr<const std::string> bytes) : bytes_(std::move(bytes)) {}
  explicit HeldBytes(std::string bytes) : bytes_(std::make_shared<const std::string>(std::move(bytes))) {}

  [[nodiscard]] std::uint64_t size() const override { return bytes_->size(); }

  void read(std::uint64_t offset, std::span<char> out) override {
    if (offset > size() || out.size() > size() - offset) throw ReadError("the file ends too early");
    bytes_->copy(out.data(), out.size(), offset);
  }

 private:
  std::shared_ptr<const std::string> bytes_;
};

}  // namespace dllscope::input
