#include "reports/text/page.hpp"

#include <catch2/catch_test_macros.hpp>

namespace dllscope::reports {

TEST_CASE("a table aligns by terminal columns") {
  Page page({});
  page.table({{"size", true}, {"file"}, {"why"}}, {{{"7"}, {"数据.dll"}, {"a"}}, {{"12345"}, {"b.dll"}}});
  CHECK(page.text() ==
        "   size  file      why\n"
        "      7  数据.dll  a\n"
        "  12345  b.dll\n");
}

TEST_CASE("a wide table shortens or wraps the columns that allow it") {
  Page page({.width = 52});
  page.table({{"", false, Column::Fit::shorten}, {"", false, Column::Fit::wrap}},
             {{{"numpy.libs/libopenblas64-0123456789.dll"}, {"numpy calls it while it is being imported"}}});
  CHECK(page.text() ==
        "  numpy.libs/lib...789.dll  numpy calls it while it\n"
        "                            is being imported\n");
}

TEST_CASE("the later lines of an indented paragraph hang") {
  Page page({.width = 26});
  page.paragraph("a.pyd needs b.dll, which is not found by Windows 11", 2);
  CHECK(page.text() ==
        "  a.pyd needs b.dll, which\n"
        "    is not found by\n"
        "    Windows 11\n");
}

TEST_CASE("escapes come from tones and never from the text") {
  Page page({.color = true});
  page.line("a\x1b[0m", Tone::good);
  page.paragraph("b\nc");
  page.table({{}}, {{{"d\r"}}});
  CHECK(page.text() == "\x1b[32ma\\x1b[0m\x1b[0m\nb\\x0ac\n  d\\x0d\n");
}

}  // namespace dllscope::reports
