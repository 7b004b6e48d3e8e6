#include "gate/policy.hpp"

#include <catch2/catch_test_macros.hpp>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/path_pattern.hpp"
#include "analyzer/model/stable_name.hpp"
#include "gate/judge.hpp"

namespace dllscope::gate {
namespace {

Finding missing(const std::string& path, const std::string& dll, Severity severity = Severity::error) {
  return {.rule = "missing-dll", .severity = severity, .path = path, .subject = dll};
}

Tally changes(Finding before, Finding after, const Policy& policy = {}) {
  const std::vector<Snapshot> earlier{{.findings = {std::move(before)}}};
  const std::vector<Snapshot> later{{.findings = {std::move(after)}}};
  return judge_changes(earlier, later, policy).gate.tally;
}

}  // namespace

TEST_CASE("Sizes are read as people type them") {
  CHECK(parse_size("4096") == 4096);
  CHECK(parse_size("100MB") == 100'000'000);
  CHECK(parse_size(" 1.5 GiB ") == 1'610'612'736);
  CHECK(parse_size("2k") == 2000);
  for (const char* text : {"", "MB", "-1", "1.2.3", "1e9", "10 miles", "10%", "99999999999 TB"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(parse_size(text), UsageError);
  }
  CHECK(parse_growth("2.5 %", {}).is_percentage);
  CHECK(parse_growth("1KiB", {}).amount == 1024);
}

TEST_CASE("A path pattern may start at any folder") {
  const std::string_view path = "Lib/site-packages/torch/lib/c10.dll";
  for (const char* pattern :
       {"*", "c10.dll", "torch/", "TORCH\\lib\\*.dll", "**/lib/*", "Lib/site-packages/torch/*", "./torch/lib", "lib"}) {
    CAPTURE(pattern);
    CHECK(PathPattern(pattern).covers(path));
  }
  CHECK_FALSE(PathPattern("10.dll").covers(path));
  CHECK_FALSE(PathPattern("torch").names(path));
  CHECK(PathPattern("torch/lib").names(path));
  CHECK_FALSE(PathPattern("torch/bin/*").covers(path));
}

TEST_CASE("A name stays the same across versions, Python tags and hashes") {
  CHECK(stable_name("Lib/site-packages/a/_core.cp38-win_amd64.pyd") == stable_name("a/_core.cp313t-win_amd64.pyd"));
  CHECK(stable_name("a/_core.cp312-win32.pyd") == stable_name("a/_core.pyd"));
  CHECK(stable_name("a.libs/MSVCP140-8021418012832a07.dll") == stable_name("a.libs/msvcp140-d64049c6e3865410.dll"));
  CHECK(stable_name("pywintypes38.dll") == stable_name("pywintypes311.dll"));
  CHECK(stable_name("libopenblas_v0.3.23-293-gc2f4bdbb.dll") == stable_name("libopenblas_v0.3.27.dll"));
  CHECK(stable_name("a-1.0.dist-info/x") == stable_name("a-1.10.2.dist-info/x"));
  CHECK(stable_name("a-1.0-cp38-cp38-win32.whl") == stable_name("a-2.0rc1-cp312-abi3-win_amd64.whl"));
  CHECK(stable_name("Qt5Core.dll") != stable_name("Qt6Core.dll"));
  CHECK(stable_name("a/lib/b.dll") != stable_name("a/bin/b.dll"));
}

TEST_CASE("A finding is new if its cause is, if it got worse, or if it spread") {
  const Finding known = missing("a/_core.cp38-win_amd64.pyd", "avcodec-58.dll");
  CHECK(changes(known, missing("a/_core.cp312-win_amd64.pyd", "avcodec-60.dll")).in_baseline == 1);
  CHECK(changes(known, missing(known.path, "zlib.dll")).errors == 1);
  CHECK(changes(missing(known.path, known.subject, Severity::note), known).errors == 1);
  Finding spread = known;
  spread.other_paths = {"a/_other.pyd"};
  CHECK(changes(known, spread).errors == 1);
  CHECK(changes(spread, known).errors == 0);
}

TEST_CASE("A finding on several files is waived only if each of them is") {
  Finding finding = missing("a/plugins/b.dll", "libpq.dll");
  finding.other_paths = {"a/c.dll"};
  const Finding other = missing("x.dll", "y.dll");
  CHECK(changes(other, finding, {.waivers = {{.rule = "missing-dll", .path = "plugins/*", .reason = "optional"}}})
            .errors == 1);
  CHECK(changes(other, finding, {.waivers = {{.rule = "missing-dll", .path = "a/*", .reason = "optional"}}}).waived ==
        1);
  CHECK(changes(other, finding, {.waivers = {{.rule = "missing-symbol", .path = "*", .reason = "optional"}}}).errors ==
        1);
}

}  // namespace dllscope::gate
