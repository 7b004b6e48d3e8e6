#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "tests/identify/finding.hpp"

namespace dllscope::testing {
namespace {

using namespace std::string_literals;

const std::string zlib_banner = " inflate 1.3.1 Copyright 1995-2024 Mark Adler ";
const std::string zstd_text = "Frame requires too much memory for decoding";
const std::string lz4_text = "ERROR_headerChecksum_invalid";

/// A DLL that exports the function at the start of its code.
PeSpec exporting(const std::string& symbol, std::string code = "\xC3", std::string data = "") {
  return {.exports = {{.name = symbol}}, .code = std::move(code), .data = std::move(data)};
}

std::string returning(std::uint32_t number) { return "\xB8" + little_endian(number) + "\xC3"; }

TEST_CASE("a banner gives a static library with its version, identifiers and evidence") {
  const auto found = libraries_of(memory_environment({{"a.pyd", build_pe({.data = c_strings({zlib_banner})})}}));
  REQUIRE(found.size() == 1);
  CHECK(found[0].name == "zlib");
  CHECK(found[0].version == "1.3.1");
  CHECK(found[0].linkage == Linkage::static_copy);
  CHECK(found[0].purl == "pkg:github/madler/zlib@1.3.1");
  CHECK(found[0].cpe == "cpe:2.3:a:zlib:zlib:1.3.1:*:*:*:*:*:*:*");
  CHECK(found[0].evidence == Lines{"holds \"inflate 1.3.1 Copyright 1995\""});
}

TEST_CASE("a file that only names libraries holds none") {
  CHECK(found_in({.data = c_strings({"zlib", "1.3.1", "libpng16.dll", "OpenSSL 3.3.2 3 Sep 2024"})}).empty());
}

TEST_CASE("a file that imports a library does not hold it, whatever text it took from the headers") {
  CHECK(found_in({.imports = {{"ZLIB1-0123456789abcdef0123456789abcdef.dll"}}, .data = zlib_banner}).empty());
}

TEST_CASE("a banner may follow a table with no NUL between them") {
  CHECK(found_in({.data = c_strings({"\xFF\xFFlibopus 1.5.2"})}) == Lines{"opus 1.5.2 static"});
  CHECK(found_in({.data = c_strings({"needs libopus 1.5.2"})}).empty());
}

TEST_CASE("two copies in one file keep their versions") {
  CHECK(found_in({.data = c_strings({zlib_banner, " deflate 1.2.11 Copyright 1995-2017", zlib_banner})}) ==
        Lines{"zlib 1.2.11 static", "zlib 1.3.1 static"});
}

TEST_CASE("a fork hides the library whose banner it carries") {
  CHECK(found_in({.data = c_strings({zlib_banner, "1.3.1.zlib-ng", " zlib-ng 2.3.3"})}) ==
        Lines{"zlib-ng 2.3.3 static"});
}

TEST_CASE("a port to Rust is not the library whose messages it copied") {
  const std::string message = "invalid literal/lengths set";
  const std::string port = "/registry/src/index/zlib-rs-0.5.1/src/inflate.rs";
  CHECK(found_in({.data = c_strings({message})}) == Lines{"zlib ? static"});
  CHECK(found_in({.data = c_strings({message, port})}) == Lines{"cargo:zlib-rs 0.5.1 static"});
  CHECK(found_in({.data = c_strings({zlib_banner, port})}) == Lines{"zlib 1.3.1 static", "cargo:zlib-rs 0.5.1 static"});
}

TEST_CASE("a DLL is a library by its name only if its contents agree") {
  CHECK(found_in(exporting("zlibVersion"), "pkg.libs/Zlib1-0123456789abcdef.dll") == Lines{"zlib ? dll"});
  CHECK(found_in(exporting("other"), "zlib1.dll").empty());
  CHECK(found_in({.exports = {{.name = "zlibVersion"}}, .export_name = "zlib1.dll"}, "renamed.dll") ==
        Lines{"zlib ? dll"});
  CHECK(found_in(exporting("zlibVersion"), "engine.dll") == Lines{"zlib ? static"});
}

TEST_CASE("a DLL that a repair tool copied in is a library even without a row") {
  CHECK(found_in({.file_version = "2.0.0.0"}, "p.libs/libfoo-2-0123456789abcdef0123456789abcdef.dll") ==
        Lines{"libfoo ? dll"});
  CHECK(found_in({}, "p/libfoo-2.dll").empty());
}

TEST_CASE("a DLL that only forwards is no library") {
  CHECK(found_in({.exports = {{.name = "zlibVersion", .forwarder = "other.zlibVersion"}}}, "zlib.dll").empty());
  CHECK(found_in({.exports = {{.name = "f", .forwarder = "libomp.f"}}}, "libiomp5md.dll").empty());
}

TEST_CASE("the version resource speaks for the DLL, and not for what is linked into it") {
  CHECK(found_in({.data = zstd_text, .file_version = "14.40.33810.0"}, "msvcp140.dll") ==
        Lines{"msvc-runtime 14.40.33810 dll", "zstd ? static"});
}

TEST_CASE("an export gives the version as a string, a packed number or through its arguments") {
  // The code starts one page before the data.
  const std::string lea_of_data = "\x48\x8D\x05" + little_endian(pe_page - 7) + "\xC3";
  CHECK(found_in(exporting("zlibVersion", lea_of_data, "1.2.13\0"s)) == Lines{"zlib 1.2.13 static"});
  CHECK(found_in(exporting("ZSTD_versionNumber", returning(10506))) == Lines{"zstd 1.5.6 static"});
  CHECK(found_in(exporting("WebPGetDecoderVersion", "\xEB\x01\xCC" + returning(0x10400))) ==
        Lines{"libwebp 1.4.0 static"});
  CHECK(found_in(exporting("cmsGetEncodedCMMversion", returning(2160))) == Lines{"lcms2 2.16 static"});
  const std::string stores =
      "\xC7\x01" + little_endian(4) + "\xC7\x02" + little_endian(3) + "\x41\xC7\x00"s + little_endian(5) + "\xC3";
  CHECK(found_in(exporting("zmq_version", stores)) == Lines{"libzmq 4.3.5 static"});
}

TEST_CASE("an export gives the version that it copies as numbers, or that it holds as a variable") {
  CHECK(found_in(exporting("openblas_get_config", "\x48\xB8OpenBLAS\x48\xBA 0.3.27 \xC3")) ==
        Lines{"openblas 0.3.27 static"});
  CHECK(found_in({.exports = {{.name = "__gmp_version", .data = true}},
                  .data = little_endian(pe_image_base + 2 * pe_page + 8, 8) + "6.3.0\0"s}) ==
        Lines{"gmp 6.3.0 static"});
}

TEST_CASE("a 32-bit export gives its string by an absolute address") {
  PeSpec spec = exporting("zlibVersion", returning(pe_image_base + 2 * pe_page), "1.2.8\0"s);
  spec.machine = Machine::x86;
  CHECK(found_in(spec) == Lines{"zlib 1.2.8 static"});
}

TEST_CASE("an ARM64 export gives its string by page and offset, and its number in one move") {
  const std::string ret = little_endian(0xD65F03C0);
  // adrp x8, the next page; add x0, x8, #4
  PeSpec text = exporting("zlibVersion", little_endian(0xB0000008) + little_endian(0x91001100) + ret,
                          "0.0\0"
                          "1.3.1\0"s);
  // mov w0, #10506
  PeSpec number = exporting("ZSTD_versionNumber", little_endian(0x52800000 + (10506U << 5U)) + ret);
  text.machine = number.machine = Machine::arm64;
  CHECK(found_in(text) == Lines{"zlib 1.3.1 static"});
  CHECK(found_in(number) == Lines{"zstd 1.5.6 static"});
}

TEST_CASE("an export that computes its result gives no version") {
  const std::string loaded = "\xB8" + little_endian(10506);
  CHECK(found_in(exporting("ZSTD_versionNumber", loaded + "\x01\xC8\xC3")) == Lines{"zstd ? static"});
  CHECK(found_in(exporting("ZSTD_versionNumber", loaded + "\xFF\xD1\xC3")) == Lines{"zstd ? static"});
  CHECK(found_in(exporting("ZSTD_versionNumber", "\x74\x06" + loaded + "\xC3")) == Lines{"zstd ? static"});
  CHECK(found_in(exporting("ZSTD_versionNumber", "\xEB\xFE")) == Lines{"zstd ? static"});
}

TEST_CASE("a bare version counts if it has the library's shape and lies near its text") {
  const std::string gap(500, '\0');
  CHECK(found_in({.data = c_strings({zstd_text, "1.5.6"})}) == Lines{"zstd 1.5.6 static"});
  CHECK(found_in({.data = c_strings({zstd_text, "@@@@1.5.6"})}) == Lines{"zstd 1.5.6 static"});
  CHECK(found_in({.data = c_strings({zstd_text, "0.23.0"})}) == Lines{"zstd ? static"});
  CHECK(found_in({.data = c_strings({zstd_text, "needs 1.5.6"})}) == Lines{"zstd ? static"});
  CHECK(found_in({.data = c_strings({zstd_text, std::string(9000, '\0'), "1.5.6"})}) == Lines{"zstd ? static"});
  CHECK(found_in({.data = c_strings({zstd_text, "1.5.6", gap, "1.4.0"})}) == Lines{"zstd 1.5.6 static"});
}

TEST_CASE("a bare version in doubt is left out") {
  CHECK(found_in({.data = c_strings({zstd_text, "1.5.6", "1.4.0"})}) == Lines{"zstd ? static"});
  CHECK(found_in({.data = c_strings({zstd_text, "1.3.1", zlib_banner})}) ==
        Lines{"zlib 1.3.1 static", "zstd ? static"});
  CHECK(found_in({.data = c_strings({zstd_text, std::string(500, '\0'), lz4_text, "1.9.4"})}) ==
        Lines{"lz4 1.9.4 static", "zstd ? static"});
}

TEST_CASE("the distribution's own version is not taken for that of a distant library") {
  const auto version_with = [](const std::string& own) {
    const std::string data = c_strings({"Box[ipma] for item ID", std::string(20'000, '\0'), "1.4.6"});
    const Inventory inventory{.distributions = {{.name = "p", .version = own}}};
    return libraries_of(memory_environment({{"p/a.pyd", build_pe({.data = data})}}, inventory)).at(0).version;
  };
  CHECK(version_with("2.0") == "1.4.6");
  CHECK(version_with("1.4.6").empty());
}

TEST_CASE("digits without dots are parted as the row says") {
  CHECK(found_in({.data = c_strings({"Opening and ending tag mismatch: %s line %d and %s", "21107"})}) ==
        Lines{"libxml2 2.11.7 static"});
}

TEST_CASE("a banner is found once wherever it crosses from one read to the next") {
  const std::size_t before_boundary = GENERATE(0, 1, 12, 30, 60);
  CHECK(found_in({.data = std::string(128 * 1024 - before_boundary, '\0') + zlib_banner}) ==
        Lines{"zlib 1.3.1 static"});
}

TEST_CASE("MKL's threading layer is the name that follows the processor's speed") {
  const auto variant_in = [](const std::string& data) {
    const Binaries binaries =
        inspected(memory_environment({{"a.dll", build_pe({.data = data})}}), {Fact::binary_strings});
    const auto variants = binaries.begin()->markers.value().variants;
    return variants.empty() ? "no library" : variants.at("mkl");
  };
  const std::string speed = "%s %.2fGHz %s\0\0\0Win\0"s;
  CHECK(variant_in(speed + "sequential\0"s) == "sequential");
  CHECK(variant_in("sequential\0"s + speed + "intel_thread\0tbb_thread\0"s) == "intel_thread");
  CHECK(variant_in(c_strings({"sequential"})) == "no library");
  CHECK(variant_in(speed + std::string(400, '\0') + "sequential\0"s) == "no library");
}

TEST_CASE("Rust crates come from the paths in Cargo's registry") {
  const std::string windows = R"(C:\Users\a\.cargo\registry\src\index.crates.io-1949cf8c6b5b557f\)";
  const std::string data = windows + R"(pyo3-ffi-0.30.1\src\lib.rs)" + windows + R"(sha-1-0.9.8\src\a.rs)" + windows +
                           R"(pyo3-ffi-0.30.1\src\b.rs)" +
                           "/root/.cargo/registry/src/github.com-1ecc6299db9ec823/zstd-sys-2.0.9+zstd.1.5.5/src/a.rs"
                           "/rust/deps/hashbrown-0.15.2/src/raw.rs";
  CHECK(found_in({.data = data}) ==
        Lines{"cargo:pyo3-ffi 0.30.1 static", "cargo:sha-1 0.9.8 static", "cargo:zstd-sys 2.0.9+zstd.1.5.5 static"});
  CHECK(libraries_of(memory_environment({{"a.pyd", build_pe({.data = data})}})).back().purl ==
        "pkg:cargo/zstd-sys@2.0.9%2Bzstd.1.5.5");
}

TEST_CASE("Go modules come from the build information, with their replacements") {
  const std::string data = "\xFF Go buildinf:\x08\x02"s + std::string(16, '\0') + "\x08go1.22.5\x80\x01" +
                           "path\texample.org/tool\nmod\texample.org/tool\t(devel)\t\n"
                           "dep\tgolang.org/x/net\tv0.25.0\th1:abc=\n"
                           "dep\texample.org/old\tv1.0.0\n=>\texample.org/fork\tv1.0.1\th1:def=\n\n"
                           "dep\texample.org/local\tv0.0.0\n=>\t../local\t(devel)\t\n";
  CHECK(found_in({.data = data}) == Lines{"golang:example.org/fork v1.0.1 static", "golang:example.org/local ? static",
                                          "golang:golang.org/x/net v0.25.0 static", "golang:stdlib 1.22.5 static"});
}

TEST_CASE("a damaged binary gives no library") {
  const std::string sound = build_pe({.data = zlib_banner});
  CHECK(libraries_of(memory_environment({{"a.dll", sound.substr(0, sound.size() - 100)}})).empty());
}

}  // namespace
}  // namespace dllscope::testing
