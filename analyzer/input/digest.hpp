#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzer/input/environment.hpp"

namespace dllscope::input {

/// The SHA-256 of all the bytes, as RECORD writes it: URL-safe base64 without padding. Throws ReadError.
std::string record_digest(ByteSource& source);

struct FileDigest {
  /// Comparable with File::recorded_sha256. Empty if the file could not be read.
  std::string sha256;
  /// Why it could not.
  std::string error;
};

/// One result for each of `files`, in their order. Works in parallel, and checks an archive's checksums on the way.
std::vector<FileDigest> digest_files(const Environment& environment, std::span<const FileId> files);

}  // namespace dllscope::input
