#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <fmt/format.h>

#include "tests/pe/reading.hpp"

namespace dllscope::testing {
namespace {

using namespace std::string_literals;
using Names = std::vector<std::string>;

Markers markers_in(const PeSpec& spec) { return read_sound(build_pe(spec), {Fact::binary_strings}).markers.value(); }

/// "section architecture images size"
Names gpu_code_in(const PeSpec& spec) {
  const Binary binary = read_sound(build_pe(spec), {Fact::gpu_code});
  Names lines;
  for (const GpuCode& code : binary.gpu_code) {
    lines.push_back(
        fmt::format("{} {} {} {}", binary.sections.at(code.section).name, code.architecture, code.images, code.size));
  }
  return lines;
}

std::string cuda_entry(int kind, int architecture, std::size_t size, std::uint64_t flags = 0) {
  std::string entry = patched(std::string(64 + size, '\0'), 0, kind, 2);
  entry = patched(patched(entry, 4, 64), 8, size, 8);
  return patched(patched(entry, 28, architecture), 40, flags, 8);
}

std::string cuda_container(const std::string& entries) {
  return little_endian(0xBA55ED50) + little_endian(1, 2) + little_endian(16, 2) + little_endian(entries.size(), 8) +
         entries;
}

Names cuda_code_in(const std::string& section) { return gpu_code_in({.sections = {{".nv_fatb", section}}}); }

/// The target's name stands at the start of .rdata, and the images in the section after it.
std::string sycl_descriptor(int version, std::uint64_t start, std::uint64_t end) {
  const std::size_t bounds = version == 3 ? 32 : 48;
  std::string descriptor = patched(patched(std::string(96, '\0'), 0, version, 2), 2, 4, 1);
  descriptor = patched(descriptor, 8, pe_image_base + 2 * pe_page, 8);
  return patched(patched(descriptor, bounds, pe_image_base + 3 * pe_page + start, 8), bounds + 8,
                 pe_image_base + 3 * pe_page + end, 8);
}

Names sycl_code_in(const std::string& descriptors) {
  return gpu_code_in({.data = "spir64\0\0"s + descriptors, .sections = {{"__CLANG_", std::string(1000, 'x')}}});
}

TEST_CASE("DLL names are found in narrow and wide strings, folded and sorted") {
  const std::string data =
      "Zeta.DLL\0%s\\plugins\\beta-2.1.dll\0cudnn_%s64_9.dll\0zeta.dll\0cannot load gamma.dll.\0\0"s +
      utf16("alpha.dll");
  CHECK(markers_in({.data = data}).dll_names ==
        Names{"alpha.dll", "beta-2.1.dll", "cudnn_%s64_9.dll", "gamma.dll", "zeta.dll"});
}

TEST_CASE("a wide name does not take a letter from the narrow string before it") {
  CHECK(markers_in({.data = "key\0"s + utf16("kernel32.dll")}).dll_names == Names{"kernel32.dll"});
}

TEST_CASE("near misses are no DLL names") {
  CHECK(markers_in({.data = ".dll\0a.dllx\0a.dll.mui\0a.dl\0"s + std::string(300, 'n') + ".dll"}).dll_names.empty());
}

TEST_CASE("names in code and in the import and export tables are left out") {
  const Markers markers = markers_in({.imports = {{"linked.dll"}, {"both.dll"}, {"late.dll", {"f"}, true}},
                                      .exports = {{.name = "f", .forwarder = "other.dll.f"}},
                                      .code = "code.dll",
                                      .data = "both.dll"});
  CHECK(markers.dll_names == Names{"both.dll"});
}

TEST_CASE("a name is found wherever it crosses from one read to the next") {
  const std::size_t before_boundary = GENERATE(range(0, 20));
  const std::string filler(128 * 1024 - before_boundary, '\0');
  CHECK(markers_in({.data = filler + "cross.dll"}).dll_names == Names{"cross.dll"});
  CHECK(markers_in({.data = filler + utf16("cross.dll")}).dll_names == Names{"cross.dll"});
}

TEST_CASE("CUDA code adds up by architecture over padded containers") {
  const std::string section = cuda_container(cuda_entry(2, 86, 136) + cuda_entry(1, 90, 36)) +
                              std::string(20'004, '\0') +
                              cuda_container(cuda_entry(2, 86, 16) + cuda_entry(2, 90, 8, 0x100000));
  CHECK(cuda_code_in(section) == Names{".nv_fatb compute_90 1 100", ".nv_fatb sm_86 2 280", ".nv_fatb sm_90a 1 72"});
  CHECK(read_sound(build_pe({.sections = {{".nv_fatb", section}}})).gpu_code.empty());
}

TEST_CASE("CUDA sizes that pass their container or section are not counted") {
  const std::string sound = cuda_container(cuda_entry(2, 75, 16));
  const Names only_sound{".nv_fatb sm_75 1 80"};
  CHECK(cuda_code_in(sound + patched(sound, 8, ~std::uint64_t{0}, 8)) == only_sound);
  CHECK(cuda_code_in(patched(sound, 16 + 8, ~std::uint64_t{0} - 63, 8) + sound) == only_sound);
  CHECK(cuda_code_in(patched(sound, 16 + 4, 0) + sound) == only_sound);
  CHECK(cuda_code_in(sound + "something else, of some length") == only_sound);
}

TEST_CASE("SYCL images are found through descriptors of both versions") {
  CHECK(sycl_code_in(sycl_descriptor(2, 0, 100) + sycl_descriptor(3, 200, 450)) == Names{"__CLANG_ spir64 2 350"});
}

TEST_CASE("no byte of a SYCL section is counted twice, and none outside it") {
  CHECK(sycl_code_in(sycl_descriptor(2, 0, 600) + sycl_descriptor(2, 0, 600) + sycl_descriptor(2, 100, 1000) +
                     sycl_descriptor(2, 900, 3000) + sycl_descriptor(2, 800, 700)) == Names{"__CLANG_ spir64 1 600"});
}

}  // namespace
}  // namespace dllscope::testing
