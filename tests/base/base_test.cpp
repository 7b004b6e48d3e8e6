#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "analyzer/base/decode_text.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/table.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/base/utf8.hpp"

namespace dllscope {

TEST_CASE("names compare as on Windows") {
  CHECK(fold_case("KERNEL32.Dll") == "kernel32.dll");
  CHECK(fold_case("ÄÖ×ΩЖЁ中") == "äö×ωжё中");
  CHECK(fold_case("ŁÓDŹ ẠＡԱ") == "łódź ạａա");
  CHECK(fold_case("A\xC3") == "a\xC3");
  CHECK(equal_ignoring_case("lib/Łódź.DLL", "LIB/łÓDŹ.dll"));
  CHECK(std::is_lt(compare_ignoring_case("a/Ä", "A/ö")));
  // Unicode's full folding would join each of these pairs.
  CHECK_FALSE(equal_ignoring_case("ß", "SS"));
  CHECK_FALSE(equal_ignoring_case("ς", "σ"));
  CHECK(fold_case("İ\u212A\U00010400") == "İ\u212A\U00010400");
  CHECK(ends_with_ignoring_case("a.PYD", ".pyd"));
  CHECK_FALSE(ends_with_ignoring_case("d", ".pyd"));
}

TEST_CASE("wildcards match whole names") {
  CHECK(matches_wildcard("mkl_*.dll", "MKL_core.2.dll"));
  CHECK(matches_wildcard("qt?core.dll", "Qt5Core.dll"));
  CHECK(matches_wildcard("*a*a", "banana"));
  CHECK(matches_wildcard("*", ""));
  CHECK_FALSE(matches_wildcard("mkl_*.dll", "mkl_core.dll.bak"));
  CHECK_FALSE(matches_wildcard("", "a"));
}

TEST_CASE("a misspelling finds its word, and a stranger finds none") {
  const std::vector<std::string> names = {"scan", "check", "torch", "torchvision"};
  CHECK(nearest_name("sacn", names) == "scan");
  CHECK(nearest_name("Torhc", names) == "torch");
  CHECK_FALSE(nearest_name("pandas", names));
}

TEST_CASE("paths are normalised without leaving their root") {
  CHECK(normalize_path(R"(a\b/../.\c//d/)") == "a/c/d");
  CHECK_FALSE(normalize_path("a/../../b"));
  CHECK(file_suffix("a.b/c").empty());
  CHECK(parent_folder("a.dll").empty());
}

TEST_CASE("Windows paths lead into the environment only from its root") {
  CHECK(to_environment_path(to_windows_path("Lib/a.dll")) == "Lib/a.dll");
  CHECK(to_environment_path(R"(\\?\c:/ENV/Lib/../Library)") == "Library");
  CHECK(to_environment_path(R"(C:\env\)") == "");
  CHECK_FALSE(to_environment_path(R"(C:\envy\a.dll)"));
  CHECK_FALSE(to_environment_path("Lib/a.dll"));
}

TEST_CASE("a DLL's plain name loses hashes and keeps versions") {
  CHECK(plain_dll_name("a.libs/MSVCP140-8021418012832a07a8ca5105a33b1086.dll") == "msvcp140.dll");
  CHECK(plain_dll_name("zlib-0123abcd-4567ef01.dll") == "zlib.dll");
  CHECK(plain_dll_name("libhwloc-15.dll") == "libhwloc-15.dll");
}

TEST_CASE("sizes are rounded to a tenth") {
  CHECK(format_size(1023) == "1,023 B");
  CHECK(format_size(61056) == "59.6 KiB");
  CHECK(format_size(2688638196) == "2,564.1 MiB");
  CHECK(format_count(1, "file") == "1 file");
  CHECK(format_count(2, "binary", "binaries") == "2 binaries");
}

TEST_CASE("a table skips comments and refuses a short row") {
  CHECK(read_table("# a | b\r\n\r\nx y | \r\n", 2) == std::vector<TableRow>{{"x y", ""}});
  CHECK_THROWS(read_table("x\n", 2));
}

TEST_CASE("printable text cannot steer a terminal") {
  CHECK(printable("a\x1b[2J\nb") == R"(a\x1b[2J\x0ab)");
  CHECK(printable("\xC2\x9B \xFF \xC0\xAF \xED\xA0\x80") == R"(\x9b \xff \xc0\xaf \xed\xa0\x80)");
  CHECK(printable(std::string{'\xE2', '\x80', '\xAE'}) == "\\u202e");
  CHECK(printable("数据 é") == "数据 é");
  CHECK(display_width("数据 é") == 6);
  CHECK(display_width("e\u0301\u0E31\u231A") == 3);
}

TEST_CASE("a byte order mark tells a text's encoding") {
  using namespace std::string_literals;
  CHECK(decode_text("\xEF\xBB\xBFé") == "é");
  CHECK(decode_text("\xFF\xFE\xE9\0\x3D\xD8\0\xDE"s) == "é\U0001F600");
  CHECK(decode_text("\xFE\xFF\0\xE9"s) == "é");
  CHECK(decode_text("\xFF\xFE\0\xDCx\0y"s) == "\uFFFDx\uFFFD");
}

TEST_CASE("a byte that does not fit the encoding is replaced, and its place is told") {
  const Decoded decoded = to_utf8(std::string(5000, '\x80') + "\x81.", "cp1252").value_or(Decoded{});
  CHECK(decoded.text.ends_with("€\uFFFD."));
  CHECK(decoded.first_misfit == 15'000);
  CHECK_FALSE(to_utf8("a", "no such encoding"));
}

}  // namespace dllscope
