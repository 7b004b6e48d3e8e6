#include "analyzer/input/digest.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>

#include <openssl/evp.h>
#include <openssl/sha.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/input/largest_first.hpp"

namespace dllscope::input {
namespace {

constexpr std::uint64_t chunk_size = 128 * kib;

using Sha256 = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("libcrypto cannot compute SHA-256");
}

Sha256 hash(ByteSource& source) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  require(context && EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr) == 1);
  std::string chunk;
  for (std::uint64_t offset = 0; offset < source.size(); offset += chunk.size()) {
    chunk.resize(std::min(chunk_size, source.size() - offset));
    source.read(offset, chunk);
    require(EVP_DigestUpdate(context.get(), chunk.data(), chunk.size()) == 1);
  }
  source.verify();
  Sha256 digest{};
  require(EVP_DigestFinal_ex(context.get(), digest.data(), nullptr) == 1);
  return digest;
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

}  // namespace

std::string record_digest(ByteSource& source) { return url_safe_base64(hash(source)); }

std::vector<FileDigest> digest_files(const Environment& environment, std::span<const FileId> files) {
  std::vector<std::uint64_t> sizes;
  for (const FileId file : files) sizes.push_back(environment.inventory().files[file].size);
  std::vector<FileDigest> digests(files.size());
  for_each_largest_first(sizes, [&](std::size_t position) {
    try {
      digests[position].sha256 = record_digest(*environment.open(files[position]));
    } catch (const ReadError& error) {
      digests[position].error = error.what();
    }
  });
  return digests;
}

}  // namespace dllscope::input
