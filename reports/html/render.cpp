// The document travels compressed and in base64. That keeps the page small, and no name from the input can end the
// element that holds it.
#include "reports/html/render.hpp"

#include <array>
#include <new>
#include <span>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <zlib.h>

#include "embedded/page_script.hpp"
#include "embedded/page_shell.hpp"
#include "embedded/page_style.hpp"
#include "reports/json/diff.hpp"
#include "reports/json/document.hpp"
#include "reports/json/findings.hpp"

namespace dllscope::reports {
namespace {

const unsigned char* bytes_of(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }

std::string base64(std::span<const unsigned char> bytes) {
  std::vector<unsigned char> text(((bytes.size() + 2) / 3 * 4) + 1);
  const int length = EVP_EncodeBlock(text.data(), bytes.data(), static_cast<int>(bytes.size()));
  return {text.begin(), text.begin() + length};
}

/// By zlib, because ISA-L's output depends on the processor.
std::vector<unsigned char> compressed(std::string_view text) {
  const auto text_size = static_cast<uLong>(text.size());
  uLongf size = compressBound(text_size);
  std::vector<unsigned char> bytes(size);
  if (compress(bytes.data(), &size, bytes_of(text), text_size) != Z_OK) throw std::bad_alloc();
  bytes.resize(size);
  return bytes;
}

std::string hash_source(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(bytes_of(text), text.size(), digest.data());
  return fmt::format("'sha256-{}'", base64(digest));
}

/// Allows the page's own script and style, and nothing else: no request, and no markup made from a string.
std::string security_policy() {
  return fmt::format(
      "default-src 'none'; script-src {}; style-src {}; img-src data:; base-uri 'none'; form-action 'none'; "
      "require-trusted-types-for 'script'",
      hash_source(embedded::page_script()), hash_source(embedded::page_style()));
}

std::string page_of(const Json& document) {
  const std::string text = document.dump(-1, ' ', false, Json::error_handler_t::replace);
  return fmt::format(fmt::runtime(embedded::page_shell()), fmt::arg("policy", security_policy()),
                     fmt::arg("style", embedded::page_style()), fmt::arg("script", embedded::page_script()),
                     fmt::arg("document", base64(compressed(text))));
}

}  // namespace

std::string render_html(const Report& report) { return page_of(report_document(report)); }

std::string render_check_html(const Report& report, const Gate& gate) { return page_of(check_document(report, gate)); }

std::string render_diff_html(const Diff& diff) { return page_of(diff_document(diff)); }

}  // namespace dllscope::reports
