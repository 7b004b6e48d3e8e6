#include "analyzer/input/archive/zip.hpp"

#include <random>

#include <catch2/catch_get_random_seed.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/input/archive/inflater.hpp"
#include "tests/input/zip_writer.hpp"
#include "tests/support/memory_environment.hpp"

namespace dllscope::input {
namespace {

using Catch::Matchers::ContainsSubstring;
using testing::build_zip;
using testing::memory_source;

std::vector<ZipEntry> entries_of(const std::string& archive) { return read_zip_directory(*memory_source(archive)); }

std::unique_ptr<ByteSource> open_member(const std::string& archive, std::size_t position = 0) {
  return open_zip_member(memory_source(archive), entries_of(archive).at(position).member);
}

std::string read(ByteSource& source, std::uint64_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  source.read(offset, bytes);
  return bytes;
}

std::string unpack(const std::string& archive, std::size_t position = 0) {
  const std::unique_ptr<ByteSource> source = open_member(archive, position);
  std::string bytes = read(*source, 0, source->size());
  source->verify();
  return bytes;
}

/// Repeats itself enough for back references to cross every block's edge.
std::string numbered_text(std::size_t size) {
  std::string text;
  for (std::size_t line = 0; text.size() < size; ++line) text += "this is line number " + std::to_string(line) + '\n';
  return text.substr(0, size);
}

TEST_CASE("stored, deflated and empty members unpack, with and without Zip64") {
  const std::string text = numbered_text(300'000);
  const std::string archive = build_zip({{"deflated", text}, {"stored", text, 0}, {"empty", ""}, {"void", "", 0}},
                                        {.zip64 = GENERATE(false, true), .comment = "made by a test"});
  const std::vector<ZipEntry> entries = entries_of(archive);
  REQUIRE(entries.size() == 4);
  CHECK(entries[1].name == "stored");
  CHECK(entries[0].member.compressed_size < text.size() / 2);
  CHECK((unpack(archive, 0) == text && unpack(archive, 1) == text));
  CHECK((unpack(archive, 2).empty() && unpack(archive, 3).empty()));
}

TEST_CASE("a member larger than the cache is read in any order") {
  const std::string text = numbered_text(9 * mib + 17);
  const std::unique_ptr<ByteSource> source = open_member(build_zip({{"a", text, GENERATE(as<std::uint16_t>{}, 0, 8)}}));
  CHECK(read(*source, text.size() - 10, 10) == text.substr(text.size() - 10));
  std::mt19937 random(Catch::getSeed());
  for (int turn = 0; turn < 200; ++turn) {
    const std::size_t size = random() % 200'000;
    const std::size_t offset = random() % (text.size() - size);
    REQUIRE((read(*source, offset, size) == text.substr(offset, size)));
  }
  CHECK_NOTHROW(source->verify());
  CHECK_THROWS_AS(read(*source, text.size() - 1, 2), ReadError);
}

TEST_CASE("the checksum also covers the bytes that nobody read") {
  const auto method = GENERATE(as<std::uint16_t>{}, 0, 8);
  const auto source =
      open_member(build_zip({{.name = "a", .contents = numbered_text(mib), .method = method, .crc32 = 1}}));
  CHECK(read(*source, 0, 4) == "this");
  CHECK_THROWS_WITH(source->verify(), ContainsSubstring("checksum"));
}

TEST_CASE("a member must unpack to exactly the size that it claims") {
  const auto claiming = [](std::uint64_t size) {
    return build_zip({{.name = "a", .contents = numbered_text(1000), .size = size}});
  };
  CHECK_THROWS_WITH(unpack(claiming(999)), ContainsSubstring("more bytes"));
  CHECK_THROWS_WITH(unpack(claiming(1001)), ContainsSubstring("fewer bytes"));
  CHECK_THROWS_WITH(unpack(claiming(gib)), ContainsSubstring("cannot be true"));
}

TEST_CASE("a member that failed once gives no bytes later") {
  const auto source = open_member(build_zip({{.name = "a", .contents = "short", .size = 100}}));
  CHECK_THROWS_AS(read(*source, 0, 100), ReadError);
  CHECK_THROWS_AS(read(*source, 0, 100), ReadError);
}

TEST_CASE("encrypted members and other methods are named as such") {
  CHECK_THROWS_WITH(unpack(build_zip({{.name = "a", .contents = "x", .flags = 1}})), ContainsSubstring("encrypted"));
  CHECK_THROWS_WITH(unpack(build_zip({{.name = "a", .contents = "x", .method = 14}})), ContainsSubstring("method 14"));
}

TEST_CASE("zip bombs are refused before anything is unpacked") {
  CHECK_THROWS_WITH(entries_of(build_zip({{"a", "same"}, {.name = "b", .contents = "same", .offset = 0}})),
                    ContainsSubstring("overlaps"));
  CHECK_THROWS_WITH(entries_of(build_zip({{.name = "a", .size = 3 * gib}, {.name = "b", .size = 3 * gib}})),
                    ContainsSubstring("zip bomb"));
  const std::uint64_t half = std::uint64_t{1} << 63;
  CHECK_THROWS_WITH(entries_of(build_zip({{.name = "a", .size = half}, {.name = "b", .size = half}}, {.zip64 = true})),
                    ContainsSubstring("zip bomb"));
}

TEST_CASE("an archive that is cut short anywhere is refused") {
  // The end record of the inner archive must not be taken for that of the outer one.
  const std::string archive =
      build_zip({{"inner.zip", build_zip({{"a", "1"}}), 0}, {"b", "2"}}, {.zip64 = GENERATE(false, true)});
  for (std::size_t size = 0; size < archive.size(); ++size)
    REQUIRE_THROWS_AS(entries_of(archive.substr(0, size)), ReadError);
}

TEST_CASE("with any one byte changed, a member is right or refused") {
  const std::string text = numbered_text(500);
  const std::string archive = build_zip({{"a", text}}, {.zip64 = GENERATE(false, true)});
  std::size_t refused = 0;
  for (std::size_t at = 0; at < archive.size(); ++at) {
    std::string damaged = archive;
    damaged[at] = static_cast<char>(~damaged[at]);
    try {
      const std::string unpacked = unpack(damaged);
      REQUIRE(unpacked == text);
    } catch (const ReadError&) {
      ++refused;
    }
  }
  CHECK(refused > archive.size() / 2);
}

TEST_CASE("the inflater never consumes more than it is given, though bytes follow the stream") {
  using namespace std::string_view_literals;
  std::string_view rest = "\x4b\x4c\xc4\x04\x00trailing"sv;
  std::string unpacked;
  for (Inflater inflater; !inflater.finished() && unpacked.size() <= 20;) {
    char byte = 0;
    const Inflater::Step step = inflater.inflate(rest, {&byte, 1});
    REQUIRE(step.consumed <= rest.size());
    rest.remove_prefix(step.consumed);
    unpacked.append(step.produced, byte);
  }
  CHECK(unpacked == std::string(20, 'a'));
}

}  // namespace
}  // namespace dllscope::input
