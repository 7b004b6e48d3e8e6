#include "analyzer/input/tree/digest.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>
#include <utility>

#include <openssl/evp.h>
#include <openssl/sha.h>

#include "analyzer/base/units.hpp"

namespace dllscope::input {
namespace {

constexpr std::uint64_t chunk_size = 128 * kib;

using Sha256 = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("libcrypto cannot compute SHA-256");
}

std::string url_safe_base64(const Sha256& digest) {
  std::array<unsigned char, 2 * sizeof(Sha256)> encoded{};
  const int length = EVP_EncodeBlock(encoded.data(), digest.data(), sizeof(Sha256));
  std::string text(encoded.begin(), encoded.begin() + length);
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

/// Hashes one source from its start.
class Hasher {
 public:
  explicit Hasher(ByteSource& source) : source_(&source) {
    require(context_ && EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) == 1);
  }

  /// Reads and hashes what is still missing before `end`.
  void catch_up(std::uint64_t end) {
    while (hashed_ < end) {
      chunk_.resize(std::min(chunk_size, end - hashed_));
      source_->read(hashed_, chunk_);
      take(hashed_, chunk_);
    }
  }

  /// All before `offset` must be hashed.
  void take(std::uint64_t offset, std::span<const char> bytes) {
    const std::span<const char> fresh = bytes.subspan(std::min<std::uint64_t>(hashed_ - offset, bytes.size()));
    require(EVP_DigestUpdate(context_.get(), fresh.data(), fresh.size()) == 1);
    hashed_ += fresh.size();
  }

  std::string finish() {
    catch_up(source_->size());
    source_->verify();
    Sha256 digest{};
    require(EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr) == 1);
    return url_safe_base64(digest);
  }

 private:
  ByteSource* source_;
  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  std::uint64_t hashed_ = 0;
  std::string chunk_;
};

class HashingSource final : public ByteSource {
 public:
  HashingSource(std::unique_ptr<ByteSource> source, std::string& digest)
      : source_(std::move(source)), hasher_(*source_), digest_(&digest) {}

  [[nodiscard]] std::uint64_t size() const override { return source_->size(); }

  void read(std::uint64_t offset, std::span<char> out) override {
    if (digest_ != nullptr) hasher_.catch_up(offset);
    source_->read(offset, out);
    if (digest_ != nullptr) hasher_.take(offset, out);
  }

  void verify() override {
    if (digest_ != nullptr) *digest_ = hasher_.finish();
    digest_ = nullptr;
  }

 private:
  std::unique_ptr<ByteSource> source_;
  Hasher hasher_;
  /// Null once it is set.
  std::string* digest_;
};

}  // namespace

std::string record_digest(ByteSource& source) { return Hasher(source).finish(); }

std::string record_digest_from_hex(std::string_view hex) {
  Sha256 digest{};
  if (hex.size() != 2 * digest.size()) return {};
  for (std::size_t at = 0; at < digest.size(); ++at) {
    const char* pair = hex.data() + (2 * at);
    if (std::from_chars(pair, pair + 2, digest[at], 16).ptr != pair + 2) return {};
  }
  return url_safe_base64(digest);
}

std::unique_ptr<ByteSource> with_record_digest(std::unique_ptr<ByteSource> source, std::string& digest) {
  return std::make_unique<HashingSource>(std::move(source), digest);
}

}  // namespace dllscope::input
