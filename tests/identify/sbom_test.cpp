#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "analyzer/identify/compare_sboms.hpp"
#include "analyzer/identify/read_sbom.hpp"
#include "tests/identify/finding.hpp"

namespace dllscope::testing {
namespace {

std::string cyclonedx(const std::string& components) {
  return R"({"bomFormat": "CycloneDX", "specVersion": "1.6", "components": [)" + components + "]}";
}

/// Against a distribution whose extension holds zlib 1.3.1, libjpeg-turbo 3.0.4 and the crate pyo3 0.30.1.
identify::ShippedSboms compared_with(const FileContents& sboms) {
  FileContents files{{"demo/a.pyd", build_pe({.data = c_strings({" inflate 1.3.1 Copyright 1995",
                                                                 "libjpeg-turbo version 3.0.4 (build)",
                                                                 "/registry/src/index/pyo3-0.30.1/src/a.rs"})})}};
  for (const auto& [name, text] : sboms) files["demo/demo-1.dist-info/sboms/" + name] = text;
  const input::Environment environment = memory_environment(files, {.distributions = {{.name = "demo"}}});
  return identify::compare_sboms(environment, libraries_of(environment));
}

TEST_CASE("an SBOM is compared with the binaries of its distribution") {
  const auto result = compared_with({{"a.json", cyclonedx(R"(
      {"name": "libjpeg / libjpeg-turbo", "version": "3.0.4"},
      {"name": "ZLib", "version": "1.2.13", "components": [{"name": "FriBiDi", "version": "1.0.17"}]},
      {"name": "pyo3", "version": "0.30.1"},
      {"name": "cc", "scope": "excluded"},
      {"name": "demo._core", "purl": "pkg:pypi/Demo@1#core"},
      {"name": "demo-rust", "purl": "pkg:cargo/demo-rust@1?download_url=file://."})")}});
  REQUIRE(result.comparisons.size() == 1);
  const SbomComparison& comparison = result.comparisons[0];
  CHECK(comparison.confirmed == Lines{"libjpeg-turbo 3.0.4"});
  CHECK(comparison.omitted == Lines{"cargo:pyo3 0.30.1"});
  CHECK(comparison.without_evidence == Lines{"fribidi 1.0.17", "pyo3 0.30.1"});
  REQUIRE(comparison.other_versions.size() == 1);
  CHECK(comparison.other_versions[0].declared == "1.2.13");
  CHECK(comparison.other_versions[0].found == "1.3.1");
  REQUIRE(result.declared.size() == 2);
  CHECK(result.declared[0].linkage == Linkage::declared);
  CHECK(result.diagnostics.empty());
}

TEST_CASE("SBOMs of both standards are taken together, with or without a byte order mark") {
  const std::string spdx = R"({"spdxVersion": "SPDX-2.3", "documentDescribes": ["SPDXRef-demo"], "packages": [
      {"SPDXID": "SPDXRef-demo", "name": "demo"},
      {"SPDXID": "SPDXRef-1", "name": "pyo3", "versionInfo": "0.30.1",
       "externalRefs": [{"referenceType": "purl", "referenceLocator": "pkg:cargo/pyo3@0.30.1"}]}]})";
  const std::string marked = "\xEF\xBB\xBF" + cyclonedx(R"({"name": "zlib", "version": "v1.3.1-2"})") + "\r\n";
  const auto result = compared_with({{"a.spdx.json", spdx}, {"B.CDX.JSON", marked}});
  REQUIRE(result.comparisons.size() == 1);
  CHECK(result.comparisons[0].confirmed == Lines{"cargo:pyo3 0.30.1", "zlib 1.3.1"});
  CHECK(result.comparisons[0].omitted == Lines{"libjpeg-turbo 3.0.4"});
  CHECK(result.declared.empty());
}

TEST_CASE("a damaged SBOM is named with the cause, and the others are still compared") {
  std::string many = R"({"name": "a"})";
  for (std::size_t count = 0; count < identify::most_sbom_components; ++count) many += R"(,{"name": "a"})";
  const std::vector<std::pair<std::string, std::string>> faults{
      {"", "not valid JSON"},
      {cyclonedx("{").substr(0, 70), "not valid JSON"},
      {"[]", "neither CycloneDX nor SPDX"},
      {cyclonedx("1"), "no object"},
      {cyclonedx("{}"), "without a name"},
      {cyclonedx(R"({"name": "a", "version": 1})"), "'version' in the SBOM is no string"},
      {cyclonedx(R"({"name": "a", "components": {}})"), "no list"},
      {cyclonedx(R"({"name": ")" + std::string(3000, 'a') + "\"}"), "limit of 2.0 KiB"},
      {std::string(100'000, '['), "limit of 64 levels"},
      {cyclonedx(many), "limit of 20,000 components"},
      {std::string(identify::largest_sbom + 1, ' '), "limit of 16.0 MiB"}};
  for (const auto& [text, cause] : faults) {
    CAPTURE(cause);
    const auto result = compared_with({{"bad.json", text}, {"good.json", cyclonedx(R"({"name": "zlib"})")}});
    REQUIRE(result.diagnostics.size() == 1);
    CHECK(result.diagnostics[0].path.ends_with("bad.json"));
    CHECK(result.diagnostics[0].incomplete);
    CHECK_THAT(result.diagnostics[0].message, Catch::Matchers::ContainsSubstring(cause));
    REQUIRE(result.comparisons.size() == 1);
    CHECK(result.comparisons[0].confirmed == Lines{"zlib 1.3.1"});
    CHECK(result.comparisons[0].omitted.empty());
  }
}

TEST_CASE("an SBOM in another format is mentioned, and is no damage") {
  const auto result = compared_with({{"bom.xml", "<bom/>"}});
  CHECK(result.comparisons.empty());
  REQUIRE(result.diagnostics.size() == 1);
  CHECK_FALSE(result.diagnostics[0].incomplete);
}

}  // namespace
}  // namespace dllscope::testing
