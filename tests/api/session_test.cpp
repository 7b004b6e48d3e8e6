#include "analyzer/api/session.hpp"

#include <thread>

#include <catch2/catch_test_macros.hpp>

#include "analyzer/api/api.hpp"
#include "tests/support/memory_environment.hpp"
#include "tests/support/pe_builder.hpp"

namespace dllscope::api {
namespace {

input::Environment two_packages() {
  const auto extension = [](const std::string& dll) {
    return testing::build_pe({.imports = {{dll}}, .exports = {{"PyInit__core"}}});
  };
  return testing::memory_environment({{"a/__init__.py", "from . import _core\n"},
                                      {"a/_core.pyd", extension("kernel32.dll")},
                                      {"b/__init__.py", "import a\nfrom . import _core\n"},
                                      {"b/_core.pyd", extension("gone.dll")}});
}

}  // namespace

TEST_CASE("a session answers further questions, and keeps its files open") {
  const Session session(two_packages(), {.imports = {"a"}});
  CHECK(session.analyze().loads.at(0).images.size() == 1);
  CHECK(session.load(python::import_statement("b")).fatal_failure() != nullptr);

  const FileId source = session.environment().find("a/__init__.py");
  CHECK(session.load(python::import_statement("a"), {.deferred = {{source, 1}}}).images.empty());
  CHECK(session.environment().read(source) == "from . import _core\n");
}

TEST_CASE("several threads get the same analysis from one session") {
  const Session session(two_packages(), {.facts = Facts::all()});
  Analysis other;
  std::thread thread([&] { other = session.analyze(); });
  const Analysis own = session.analyze();
  thread.join();
  REQUIRE(own.findings.size() == 1);
  REQUIRE(other.findings.size() == 1);
  CHECK(own.findings[0].message == other.findings[0].message);
}

TEST_CASE("a rule is skipped unless its facts were asked for") {
  const auto skipped = [](Facts facts) { return Session(two_packages(), {.facts = facts}).analyze().skipped_rules; };
  CHECK(std::ranges::count(skipped({Fact::findings}), "record-mismatch") == 1);
  CHECK(std::ranges::count(skipped({Fact::findings, Fact::hashes}), "record-mismatch") == 0);
  CHECK(skipped(facts_for_all_rules()).empty());
}

}  // namespace dllscope::api
