#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include <catch2/catch_test_macros.hpp>

#include "analyzer/pe/paged_file.hpp"
#include "analyzer/pe/read_binaries.hpp"
#include "tests/support/memory_environment.hpp"
#include "tests/support/pe_builder.hpp"

namespace dllscope::testing {

/// What the reader makes of these bytes under the name of a DLL.
inline Binary read_dll(std::string bytes, Facts facts = {}) {
  const Binaries binaries = pe::read_binaries(memory_environment({{"a.dll", std::move(bytes)}}), facts);
  REQUIRE(binaries.size() == 1);
  return *binaries.begin();
}

inline Binary read_sound(std::string bytes, Facts facts = {}) {
  Binary binary = read_dll(std::move(bytes), facts);
  REQUIRE(binary.damage.empty());
  return binary;
}

inline std::string patched(std::string bytes, std::size_t offset, std::uint64_t value, std::size_t size = 4) {
  return bytes.replace(offset, size, little_endian(value, size));
}

inline std::uint32_t field_at(const std::string& bytes, std::size_t offset) {
  return pe::number_at<std::uint32_t>(bytes, offset);
}

/// The ASCII text in UTF-16, with its NUL.
inline std::string utf16(const std::string& text) {
  std::string bytes;
  for (const char letter : text + '\0') bytes += little_endian(letter, 2);
  return bytes;
}

// File offsets in a 64-bit file from `build_pe` with at most a page of code.
constexpr std::size_t directory_field(std::size_t directory) { return pe_optional_header + 112 + 8 * directory; }
constexpr std::size_t section_header(std::size_t section) { return directory_field(16) + 40 * section; }
inline std::size_t data_offset(const std::string& file, std::uint32_t address) {
  return field_at(file, section_header(1) + 20) + address - 2 * pe_page;
}
inline std::size_t table_offset(const std::string& file, std::size_t directory) {
  return data_offset(file, field_at(file, directory_field(directory)));
}

}  // namespace dllscope::testing
