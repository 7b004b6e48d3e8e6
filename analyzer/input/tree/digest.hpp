#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "analyzer/input/byte_source.hpp"

namespace dllscope::input {

/// The SHA-256 of all the bytes, as RECORD writes it: URL-safe base64 without padding. Throws ReadError.
std::string record_digest(ByteSource& source);

/// A SHA-256 in hexadecimal, rewritten as RECORD would have it. Empty if the text is no such hash.
std::string record_digest_from_hex(std::string_view hex);

/// The same bytes, hashed as the reads move forwards. `verify` hashes the rest, and sets `digest`.
std::unique_ptr<ByteSource> with_record_digest(std::unique_ptr<ByteSource> source, std::string& digest);

}  // namespace dllscope::input
