#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "analyzer/base/decode_text.hpp"
#include "analyzer/input/metadata/distribution.hpp"
#include "analyzer/input/metadata/fields.hpp"
#include "analyzer/input/metadata/markers.hpp"
#include "analyzer/input/metadata/record.hpp"
#include "analyzer/input/metadata/versions.hpp"
#include "analyzer/input/tree/digest.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "tests/support/memory_environment.hpp"

namespace dllscope::input {
namespace {

using namespace std::string_literals;

TEST_CASE("text is decoded from the encodings that Windows tools write") {
  const std::string plain = "a\xC3\xA9\xE4\xB8\xAD\xF0\x9F\x98\x80";
  CHECK(decode_text(plain) == plain);
  CHECK(decode_text("\xEF\xBB\xBF" + plain) == plain);
  CHECK(decode_text("\xFF\xFE\x61\0\xE9\0\x2D\x4E\x3D\xD8\0\xDE"s) == plain);
  CHECK(decode_text("\xFE\xFF\0\x61\0\xE9\x4E\x2D\xD8\x3D\xDE\0"s) == plain);
  CHECK(decode_text("\xFF\xFE\x3D\xD8\x61"s) == "\xEF\xBF\xBD\xEF\xBF\xBD");
}

TEST_CASE("digests are written as in RECORD") {
  const Environment environment =
      testing::memory_environment({{"abc", "abc"}, {"empty", ""}, {"long", std::string(1'000'000, 'a')}});
  CHECK(record_digest(*environment.open(1)) == "47DEQpj8HBSa-_TImW-5JCeuQeRkm5NMpJWZG3hSuFU");
  CHECK(record_digest(*environment.open(0)) == "ungWv48Bz-pBQUDeXa4iI7ADYaOWF3qctBD_YfIAFa0");
  CHECK(record_digest(*environment.open(2)) == "zcduXJkU-5KBocfihNc-Z_GAmkiklyAOBG05zMcRLNA");
}

TEST_CASE("a digest taken on the way does not depend on the order of the reads") {
  std::string bytes;
  for (int number = 0; bytes.size() < 500'000; ++number) bytes += std::to_string(number);
  const Environment environment = testing::memory_environment({{"file", bytes}});
  std::string digest;
  const auto source = with_record_digest(environment.open(0), digest);
  for (const std::size_t offset : {0, 50, 300'000, 10, 299'950, 300'050, 400'000}) {
    std::string piece(100, '\0');
    source->read(offset, piece);
    CHECK(piece == bytes.substr(offset, 100));
  }
  source->verify();
  source->verify();
  CHECK(digest == record_digest(*environment.open(0)));
}

TEST_CASE("paths compare as their folded spellings do") {
  const std::vector<std::string> paths = {"",  "a", "A/b", "a.b", "a_b", "B", "long/folder/Ärger", "LONG/FOLDER/ärger",
                                          "Р", "р", "я",   "\xD0"};
  for (const std::string& left : paths) {
    for (const std::string& right : paths)
      CHECK((compare_paths(left, right) == (fold_case(left) <=> fold_case(right))));
  }
}

TEST_CASE("a folder lists its children in any letter case") {
  const Environment environment = testing::memory_environment({{"Pkg/a.b", ""}, {"Pkg/a/x.py", ""}, {"pkg/Z.dll", ""}});
  std::vector<std::string_view> names;
  for (const FolderEntry& entry : environment.list("PKG")) names.push_back(entry.name);
  CHECK(names == std::vector<std::string_view>{"a", "a.b", "Z.dll"});
  CHECK(environment.find("PKG/z.DLL") == 2);
  CHECK(environment.find("pkg/a") == no_file);
  CHECK(environment.is_folder("pkg/A"));
}

TEST_CASE("RECORD is read as CSV") {
  std::vector<RecordRow> rows;
  for_each_record_row("a.py,sha256=AB+/=,12\r\n\r\n\"b,\"\"c\"\".py\",md5=00,\rRECORD,,\nbare",
                      [&](RecordRow row) { rows.push_back(std::move(row)); });
  REQUIRE(rows.size() == 4);
  CHECK((rows[0].path == "a.py" && rows[0].sha256 == "AB-_" && rows[0].size == 12U));
  CHECK((rows[1].path == "b,\"c\".py" && rows[1].sha256.empty() && !rows[1].size));
  CHECK(rows[3].path == "bare");
}

TEST_CASE("a RECORD past the limit on files is reported") {
  std::string text;
  for (int row = 0; row <= 1'000'000; ++row) text += "a\n";
  Manifest manifest{.path = "a.dist-info"};
  manifest.for_each_row(text, [](const RecordRow&) {});
  CHECK(manifest.diagnostics ==
        std::vector<Diagnostic>{{"a.dist-info", "lists more than the limit of 1,000,000 files"}});
}

TEST_CASE("headers end where the description starts") {
  const Fields fields =
      parse_headers("name: a\r\nLicense: one\r\n  Name: two\r\nRequires-Dist: b\r\n\r\nRequires-Dist: c\r\n");
  CHECK(fields.all("Name") == std::vector<std::string>{"a"});
  CHECK(fields.all("Requires-Dist") == std::vector<std::string>{"b"});
}

TEST_CASE("a requirement gives its name and its marker") {
  CHECK(parse_requirement("Intel_OpenMP[x] (==2021.*)")->name == "intel-openmp");
  CHECK(parse_requirement("mkl<=2021;os_name=='nt'")->marker == "os_name=='nt'");
  CHECK(parse_requirement("a @ file:///a;b.whl ; extra == 'x'")->marker == "extra == 'x'");
  CHECK_FALSE(parse_requirement("  "));
}

TEST_CASE("markers are evaluated for the target") {
  const auto [marker, holds] = GENERATE(table<std::string, bool>({
      {"sys_platform == 'win32'", true},
      {"platform_system == \"Linux\" and platform_machine == \"x86_64\"", false},
      {"platform_machine in 'AMD64 x86_64'", true},
      {"'linux' not in sys.platform", true},
      {"python_version < '3.9'", false},
      {"python_version>='3.10'", true},
      {"python_full_version == '3.10.*'", true},
      {"python_version ~= '3.8'", true},
      {"extra == 'cuda'", false},
      {"os_name == 'nt' or os_name == 'posix' and extra == 'x'", true},
      {"(os_name == 'nt' or os_name == 'posix') and extra == 'x'", false},
      {"unknown_variable == '1'", true},
      {"(os_name == 'posix'", true},
      {"os_name == '", true},
  }));
  CAPTURE(marker);
  CHECK(marker_holds(marker, {.python = {3, 10}}) == holds);
}

TEST_CASE("Requires-Python allows a version if it allows one of its releases") {
  CHECK(allows_python(">=3.9.2", {3, 9}));
  CHECK(allows_python("", {3, 9}));
  CHECK_FALSE(allows_python(">= 3.10", {3, 9}));
  CHECK_FALSE(allows_python(">=3.8, !=3.9.*", {3, 9}));
  CHECK_FALSE(allows_python("<3.12", {3, 12}));
}

}  // namespace
}  // namespace dllscope::input
