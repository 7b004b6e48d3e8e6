#include "analyzer/platform/files.hpp"

#include <algorithm>
#include <system_error>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "analyzer/base/errors.hpp"
#include "analyzer/platform/host.hpp"
#include "tests/support/scratch_folder.hpp"

namespace dllscope::platform {
namespace {

using Catch::Matchers::ContainsSubstring;
using testing::ScratchFolder;
using Paths = std::vector<std::string>;

TEST_CASE("a file is read at any position, but not past its end") {
  ScratchFolder scratch;
  const InputFile file(scratch.write("文件 1.bin", "0123456789"));
  std::string bytes(3, ' ');
  file.read(7, bytes);
  CHECK(bytes == "789");
  file.read(0, bytes);
  CHECK(bytes == "012");
  CHECK_THROWS_AS(file.read(8, bytes), ReadError);
  CHECK_THROWS_AS(file.read(~std::uint64_t{0}, bytes), ReadError);
}

TEST_CASE("a file that shrinks while it is open is an error") {
  ScratchFolder scratch;
  const InputFile file(scratch.write("a", "0123456789"));
  scratch.write("a", "01");
  std::string bytes(5, ' ');
  CHECK_THROWS_WITH(file.read(0, bytes), ContainsSubstring("shrank"));
}

TEST_CASE("only a regular file can be opened") {
  const ScratchFolder scratch;
  CHECK_THROWS_AS(read_file(scratch.path()), ReadError);
  CHECK_THROWS_WITH(read_file(scratch.path("absent")), ContainsSubstring("cannot be opened"));
  CHECK_THROWS_WITH(list_folder(scratch.path("absent")), ContainsSubstring("cannot be listed"));
}

TEST_CASE("a listing says what each entry leads to") {
  ScratchFolder scratch({{"a", "123"}, {"b/inner", ""}});
  scratch.link("c", "a");
  scratch.link("d", "b");
  scratch.link("e", "nowhere");
  std::vector<Entry> entries = list_folder(scratch.path());
  std::ranges::sort(entries, {}, &Entry::name);
  REQUIRE(entries.size() == 5);
  CHECK((entries[0].kind == PathKind::file && !entries[0].is_link && entries[0].size == 3));
  CHECK((entries[1].kind == PathKind::folder && !entries[1].is_link));
  CHECK((entries[2].kind == PathKind::file && entries[2].is_link && entries[2].size == 3));
  CHECK((entries[3].kind == PathKind::folder && entries[3].is_link));
  CHECK((entries[4].kind == PathKind::absent && entries[4].is_link));
  CHECK(real_path(scratch.path("d/inner")) == scratch.path("b/inner"));
  CHECK(absolute_path(scratch.path("d/./x/../")) == scratch.path("d"));
}

TEST_CASE("wildcards match within one name, in any letter case") {
  const ScratchFolder scratch({{"dist/a.whl", ""},
                               {"dist/B.WHL", ""},
                               {"dist/.hidden.whl", ""},
                               {"dist/c.tar.gz", ""},
                               {"dist/old/d.whl", ""},
                               {"docs/a.whl", ""}});
  CHECK(expand_wildcards(scratch.path("dist/*.whl")) == Paths{scratch.path("dist/B.WHL"), scratch.path("dist/a.whl")});
  CHECK(expand_wildcards(scratch.path("d??*/a.whl")) == Paths{scratch.path("dist/a.whl"), scratch.path("docs/a.whl")});
  CHECK(expand_wildcards(scratch.path("*/old/*")) == Paths{scratch.path("dist/old/d.whl")});
  CHECK(expand_wildcards(scratch.path("absent/*")).empty());
}

TEST_CASE("replacing a file leaves the new bytes and nothing else") {
  const ScratchFolder scratch(testing::FileContents{{"report", "a longer, older report"}});
  replace_file(scratch.path("report"), "new\n");
  CHECK(read_file(scratch.path("report")) == "new\n");
  CHECK(list_folder(scratch.path()).size() == 1);
}

TEST_CASE("a replacement that fails leaves nothing behind") {
  const ScratchFolder scratch(testing::FileContents{{"folder/kept", "1"}});
  CHECK_THROWS_AS(replace_file(scratch.path("folder"), "x"), std::system_error);
  CHECK_THROWS_AS(replace_file(scratch.path("absent/report"), "x"), std::system_error);
  CHECK(list_folder(scratch.path()).size() == 1);
  CHECK(is_file(scratch.path("folder/kept")));
}

TEST_CASE("replacing a link writes to its target") {
  ScratchFolder scratch(testing::FileContents{{"target", "old"}});
  scratch.link("report", "target");
  replace_file(scratch.path("report"), "new");
  CHECK(read_file(scratch.path("target")) == "new");
}

}  // namespace
}  // namespace dllscope::platform
