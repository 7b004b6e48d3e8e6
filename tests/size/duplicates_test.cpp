#include "analyzer/size/duplicates.hpp"

#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "analyzer/pe/read_binaries.hpp"
#include "tests/support/memory_environment.hpp"
#include "tests/support/pe_builder.hpp"

namespace dllscope::size {
namespace {

using testing::build_pe;
using Lines = std::vector<std::string>;

struct Search {
  explicit Search(const testing::FileContents& files) : environment(testing::memory_environment(files)) {
    std::vector<Diagnostic> diagnostics;
    duplicates = find_duplicates(environment, pe::read_binaries(environment), diagnostics);
    for (const Duplicate& duplicate : duplicates) {
      groups.emplace_back(name_of(duplicate.kind));
      for (const FileId file : duplicate.files) groups.back() += ' ' + environment.inventory().files[file].path;
    }
  }

  input::Environment environment;
  std::vector<Duplicate> duplicates;
  Lines groups;
};

TEST_CASE("equal bytes are identical under any names") {
  const std::string library = build_pe({.code = "abc"});
  const Search search(
      {{"a/x.dll", library}, {"b/x.dll", library}, {"y.dll", library}, {"z.dll", build_pe({.code = "abd"})}});
  CHECK(search.groups == Lines{"identical a/x.dll b/x.dll y.dll"});
  CHECK(search.duplicates[0].wasted == 2 * library.size());
}

TEST_CASE("a copy whose imports were given hashes is renamed") {
  const Search search({{"blas.dll", build_pe({.imports = {{"omp.dll"}}})},
                       {"blas-0123456789abcdef.dll", build_pe({.imports = {{"omp-fedcba9876543210.dll"}}})}});
  CHECK(search.groups == Lines{"renamed blas-0123456789abcdef.dll blas.dll"});
}

TEST_CASE("equal code alone makes no duplicate") {
  CHECK(Search({{"a.dll", build_pe({.export_name = "lp64.dll"})}, {"b.dll", build_pe({.export_name = "ilp64.dll"})}})
            .groups.empty());
  CHECK(Search({{"a.dll", build_pe({.imports = {{"impi.dll"}}})}, {"b.dll", build_pe({.imports = {{"msmpi.dll"}}})}})
            .groups.empty());
  CHECK(Search({{"a.dll", build_pe({.exports = {{"f"}}})}, {"b.dll", build_pe({.exports = {{"g"}}})}}).groups.empty());
  CHECK(Search({{"a.dll", build_pe({.exports = {}, .data = "a"})}, {"b.dll", build_pe({.exports = {}, .data = "b"})}})
            .groups.empty());
  CHECK(Search({{"a.exe", build_pe({.is_dll = false, .overlay = "a"})},
                {"b.exe", build_pe({.is_dll = false, .overlay = "b"})}})
            .groups.empty());
}

TEST_CASE("one name with other code counts for DLLs of one machine, and not for extensions") {
  const std::string small = build_pe({.code = "a"});
  const std::string large = build_pe({.code = std::string(2000, 'b')});
  const Search search({{"a/OMP.dll", small}, {"b/omp.dll", large}, {"c/omp.dll", build_pe({.machine = Machine::x86})}});
  CHECK(search.groups == Lines{"same-name a/OMP.dll b/omp.dll"});
  CHECK(search.duplicates[0].wasted == small.size());
  CHECK(Search({{"a/_C.pyd", small}, {"b/_C.pyd", large}}).groups.empty());
}

TEST_CASE("a file in two groups is wasted once") {
  const std::string small = build_pe({.code = "a"});
  const Search search(
      {{"a/x.dll", small}, {"b/x.dll", small}, {"c/x.dll", build_pe({.code = std::string(2000, 'b')})}});
  CHECK(search.groups == Lines{"same-name a/x.dll b/x.dll c/x.dll", "identical a/x.dll b/x.dll"});
  CHECK(total_wasted(search.duplicates, search.environment.inventory()) == 2 * small.size());
}

}  // namespace
}  // namespace dllscope::size
