// Only the name at the start of a symbol is decoded. Template arguments stand inside that name, so their types must be
// parsed, but only to be skipped. Whatever is not understood leaves the symbol as it was.
#include "analyzer/base/symbols.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

#include "analyzer/base/table.hpp"
#include "analyzer/base/text.hpp"

namespace dllscope {
namespace {

constexpr int deepest_template = 32;
constexpr std::string_view arguments = "<...>";
constexpr std::string_view constructor = "(constructor)";
constexpr std::string_view destructor = "(destructor)";

struct NotUnderstood {};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  [[nodiscard]] char peek() const { return rest_.empty() ? '\0' : rest_.front(); }
  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw NotUnderstood{};
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  char next() { return take(1).front(); }
  bool eat(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }
  bool eat_one_of(std::string_view letters) { return letters.find(peek()) != std::string_view::npos && next() != '\0'; }
  /// Consumes the end mark too.
  std::string_view until(char end) {
    const std::string_view taken = take(rest_.find(end));
    next();
    return taken;
  }
  std::size_t number() {
    std::size_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc{}) throw NotUnderstood{};
    take(end - rest_.data());
    return value;
  }

 private:
  std::string_view rest_;
};

/// `table` holds pairs of words: a code, and the operator's sign.
std::string operator_name(std::string_view table, std::string_view code) {
  const std::vector<std::string_view> pairs = words(table);
  for (std::size_t at = 0; at < pairs.size(); at += 2) {
    if (pairs[at] == code) return std::string("operator").append(pairs[at + 1]);
  }
  throw NotUnderstood{};
}

/// `parts` run from the outermost scope inwards.
std::string qualified(std::vector<std::string> parts) {
  if (parts.size() > 1 && (parts.back().starts_with(constructor) || parts.back().starts_with(destructor))) {
    const std::string& type = parts[parts.size() - 2];
    parts.back() = (parts.back().starts_with(destructor) ? "~" : "") + type.substr(0, type.find('<'));
  }
  return join(parts, "::");
}

/// "?name@inner@outer@@", where a digit repeats an earlier part and "?$name@...@" is a template.
class MicrosoftName {
 public:
  explicit MicrosoftName(std::string_view symbol) : in_(symbol.substr(1)) {}

  std::string read() {
    std::vector<std::string> parts{in_.eat("?$") ? template_name(0) : simple_name(true)};
    while (!in_.eat("@")) parts.push_back(scope(0));
    std::ranges::reverse(parts);
    return qualified(std::move(parts));
  }

 private:
  std::string special_name() {
    const std::string code(in_.take(1));
    if (code == "0" || code == "1") return std::string(code == "0" ? constructor : destructor);
    if (code == "_" && in_.eat("7")) return "vftable";
    if (code == "_" && in_.eat("F")) return std::string(constructor);
    if (code == "B") return "operator (conversion)";
    return operator_name(
        "4 = 5 >> 6 << 7 ! 8 == 9 != A [] C -> D * E ++ F -- G - H + K / M < N <= O > P >= R () X *= Y += Z -=", code);
  }

  std::string simple_name(bool remember) {
    if (in_.eat("?")) return special_name();
    std::string name(in_.until('@'));
    if (remember) remember_part(name);
    return name;
  }

  void remember_part(const std::string& part) {
    constexpr std::size_t most = 10;
    if (earlier_.size() < most && std::ranges::find(earlier_, part) == earlier_.end()) earlier_.push_back(part);
  }

  std::string template_name(int depth) {
    const std::string name = simple_name(false);
    while (!in_.eat("@")) skip_type(depth + 1);
    return name + std::string(arguments);
  }

  /// Template arguments count their repeats apart, so nothing in them is remembered or looked up.
  std::string scope(int depth) {
    if (is_digit(in_.peek())) {
      const std::size_t position = in_.next() - '0';
      if (depth == 0 && position >= earlier_.size()) throw NotUnderstood{};
      return depth == 0 ? earlier_[position] : "";
    }
    if (in_.eat("?$")) {
      std::string name = template_name(depth);
      if (depth == 0) remember_part(name);
      return name;
    }
    if (in_.peek() == '?') throw NotUnderstood{};
    return simple_name(depth == 0);
  }

  void skip_function(int depth) {
    in_.next();  // The calling convention.
    if (in_.eat("?")) in_.next();
    skip_type(depth);
    if (!in_.eat("X")) {
      while (!in_.eat_one_of("@Z")) skip_type(depth);
    }
    if (!in_.eat("_E")) in_.next();
  }

  void skip_type(int depth) {
    if (depth > deepest_template) throw NotUnderstood{};
    if (in_.eat("$$V") || in_.eat("$$Z") || in_.eat("$$T") || in_.eat("$S") ||
        in_.eat_one_of("0123456789CDEFGHIJKMNOX"))
      return;
    if (in_.eat("_")) {
      in_.next();
    } else if (in_.eat("$0")) {
      in_.eat("?");
      if (!in_.eat_one_of("0123456789")) in_.until('@');
    } else if (in_.eat("$$A6") || in_.eat("P6")) {
      skip_function(depth + 1);
    } else if (in_.eat("$$Q") || in_.eat("$$C") || in_.eat_one_of("APQRS")) {
      in_.eat("E");
      in_.next();  // Whether the target is const or volatile.
      skip_type(depth + 1);
    } else if (in_.eat("W4") || in_.eat_one_of("TUV")) {
      while (!in_.eat("@")) scope(depth + 1);
    } else {
      throw NotUnderstood{};
    }
  }

  Cursor in_;
  std::vector<std::string> earlier_;
};

/// "_ZN5outer5inner4nameE", where "I...E" holds template arguments.
class ItaniumName {
 public:
  explicit ItaniumName(std::string_view symbol) : in_(symbol.substr(2)) {}

  std::string read() {
    const std::string_view table = in_.eat("TV") ? "vtable" : in_.eat("TI") || in_.eat("TS") ? "typeinfo" : "";
    const bool is_nested = in_.eat("N");
    while (is_nested && in_.eat_one_of("KVRO")) continue;
    std::vector<std::string> parts;
    if (in_.eat("St")) parts.emplace_back("std");
    do {
      parts.push_back(part());
    } while (is_nested && !in_.eat("E"));
    if (!table.empty()) parts.emplace_back(table);
    return qualified(std::move(parts));
  }

 private:
  std::string part() {
    std::string name;
    if (is_digit(in_.peek())) {
      name = in_.take(in_.number());
    } else if (const std::string_view code = in_.take(2); is_digit(code[1]) && (code[0] == 'C' || code[0] == 'D')) {
      name = code[0] == 'C' ? constructor : destructor;
    } else {
      name = operator_name(
          "aS = rs >> ls << nt ! eq == ne != ix [] pt -> ml * pp ++ mm -- mi - pl + dv / lt < le <= gt > ge >= cl () "
          "mL *= pL += mI -=",
          code);
    }
    while (in_.eat("B")) in_.take(in_.number());  // An ABI tag.
    if (!in_.eat("I")) return name;
    skip_arguments();
    return name + std::string(arguments);
  }

  void skip_arguments() {
    for (std::size_t open = 1; open > 0;) {
      if (is_digit(in_.peek())) {
        in_.take(in_.number());
      } else if (in_.eat_one_of("STA")) {
        // A repeat, a template parameter or an array's length ends in an underscore. "St" and its kin do not.
        if (!in_.eat_one_of("tabsiod")) in_.until('_');
      } else if (in_.eat("L")) {
        if (in_.peek() < 'a' || in_.peek() > 'z') throw NotUnderstood{};
        in_.until('E');
      } else if (in_.eat_one_of("INFJX")) {
        ++open;
      } else if (in_.next() == 'E') {
        --open;
      }
    }
  }

  Cursor in_;
};

}  // namespace

std::string readable_symbol(std::string_view symbol) {
  try {
    if (symbol.starts_with('?')) return MicrosoftName(symbol).read();
    if (symbol.starts_with("_Z")) return ItaniumName(symbol).read();
    return std::string(symbol);
  } catch (const NotUnderstood&) {
    return std::string(symbol);
  }
}

}  // namespace dllscope
