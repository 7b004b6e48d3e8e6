// LLVM's demanglers do the parsing, and this file takes the name out of their trees. They trust their input: they
// recurse once for each level of nesting, and a back-reference repeats earlier text, so that each one can double the
// result. What they are given is therefore bounded.
#include "analyzer/base/symbols.hpp"

#include <cstdlib>
#include <optional>
#include <span>
#include <utility>

#include <llvm/Demangle/Demangle.h>
#include <llvm/Demangle/ItaniumDemangle.h>
#include <llvm/Demangle/MicrosoftDemangle.h>

namespace dllscope {
namespace {

/// Visual C++ replaces a longer symbol by its hash.
constexpr std::size_t longest_symbol = 4096;
constexpr int most_back_references = 12;
constexpr std::string_view elided_arguments = "<...>";

/// The start of a symbol of Visual C++ that has no more back-references than we allow. They are single digits, and
/// never follow a small letter, as the digits of "c10" do.
std::string_view bounded_start(std::string_view symbol) {
  int references = 0;
  bool in_word = false;
  for (std::size_t at = 0; at < symbol.size(); ++at) {
    if (symbol[at] < '0' || symbol[at] > '9') {
      in_word = symbol[at] >= 'a' && symbol[at] <= 'z';
    } else if (!in_word && ++references > most_back_references) {
      return symbol.substr(0, at);
    }
  }
  return symbol;
}

/// Where there are too many back-references, they are nearly always in the signature. "9" stands for none.
std::string without_costly_signature(std::string_view symbol) {
  const std::string_view start = bounded_start(symbol);
  if (start.size() == symbol.size()) return std::string(symbol);
  const std::size_t end_of_name = llvm::getArm64ECInsertionPointInMangledName(start).value_or(0);
  return std::string(start.substr(0, end_of_name)) + '9';
}

std::optional<std::string> microsoft_name(std::string_view symbol) {
  namespace microsoft = llvm::ms_demangle;
  const std::string bounded = without_costly_signature(symbol);
  std::string_view unread = bounded;
  microsoft::Demangler demangler;
  const microsoft::SymbolNode* const parsed = demangler.parse(unread);
  if (demangler.Error || parsed == nullptr || parsed->Name == nullptr) return std::nullopt;

  std::string name;
  for (microsoft::Node* const node : std::span(parsed->Name->Components->Nodes, parsed->Name->Components->Count)) {
    auto* const part = static_cast<microsoft::IdentifierNode*>(node);
    const bool is_template = std::exchange(part->TemplateParams, nullptr) != nullptr;
    name += (name.empty() ? "" : "::") + part->toString();
    if (is_template) name += elided_arguments;
  }
  return name;
}

/// Prints a tree without signatures and template arguments, and gives up on one that grows too long.
class ItaniumNamePrinter final : public llvm::itanium_demangle::OutputBuffer {
 public:
  using Node = llvm::itanium_demangle::Node;

  ItaniumNamePrinter() = default;
  ItaniumNamePrinter(const ItaniumNamePrinter&) = delete;
  ItaniumNamePrinter& operator=(const ItaniumNamePrinter&) = delete;
  ~ItaniumNamePrinter() override { std::free(getBuffer()); }  // NOLINT: LLVM allocates it with realloc.

  [[nodiscard]] bool gave_up() const { return nodes_ > longest_symbol; }

  void printLeft(const Node& node) override {
    if (++nodes_ > longest_symbol) return;
    if (node.getKind() == Node::KTemplateArgs) {
      *this += elided_arguments;
    } else if (node.getKind() == Node::KFunctionEncoding) {
      printLeft(*static_cast<const llvm::itanium_demangle::FunctionEncoding&>(node).getName());
    } else {
      OutputBuffer::printLeft(node);
    }
  }
  void printRight(const Node& node) override {
    if (!gave_up() && node.getKind() != Node::KFunctionEncoding) OutputBuffer::printRight(node);
  }

 private:
  std::size_t nodes_ = 0;
};

std::optional<std::string> itanium_name(const std::string& symbol) {
  llvm::ItaniumPartialDemangler demangler;
  const bool failed = demangler.partialDemangle(symbol.c_str());
  if (failed) return std::nullopt;
  ItaniumNamePrinter printer;
  const char* const name = demangler.finishDemangle(static_cast<llvm::itanium_demangle::OutputBuffer*>(&printer));
  return printer.gave_up() ? std::nullopt : std::optional<std::string>(name);
}

}  // namespace

std::string readable_symbol(std::string_view symbol) {
  std::string mangled(symbol);
  if (symbol.size() > longest_symbol) return mangled;
  if (symbol.starts_with('?')) return microsoft_name(symbol).value_or(mangled);
  if (symbol.starts_with("_Z")) return itanium_name(mangled).value_or(mangled);
  return mangled;
}

}  // namespace dllscope
