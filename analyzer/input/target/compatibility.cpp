#include "analyzer/input/target/compatibility.hpp"

#include <charconv>

namespace dllscope::input {
namespace {

constexpr PythonVersion first_free_threaded = {3, 13};

bool fits(const WheelTag& tag, Interpreter interpreter) {
  if (interpreter.free_threaded && interpreter.version < first_free_threaded) return false;
  const std::string_view python = tag.python;
  if (python == "py2" || python == "py3") return python.back() - '0' == interpreter.version.major;
  if (!python.starts_with("py") && !python.starts_with("cp") && !python.starts_with("pp")) return false;
  const std::optional<Interpreter> named = parse_interpreter(python.substr(2));
  if (!named || named->version.major != interpreter.version.major) return false;
  if (python.starts_with("py")) return interpreter.version >= named->version;
  if (tag.abi == "none") return interpreter.version == named->version;
  if (interpreter.free_threaded != tag.abi.ends_with('t')) return false;
  return tag.abi.starts_with("abi3") ? interpreter.version >= named->version : interpreter.version == named->version;
}

}  // namespace

Interpreter Compatibility::interpreter_at(std::size_t position) {
  const int slot = static_cast<int>(position % versions);
  return {.version = slot == 0 ? PythonVersion{2, 7} : PythonVersion{3, slot - 1},
          .free_threaded = position >= versions};
}

Compatibility Compatibility::of_tags(std::span<const WheelTag> tags) {
  Compatibility allowed;
  if (tags.empty()) return allowed;
  allowed.machines_.reset();
  allowed.interpreters_.reset();
  for (const WheelTag& tag : tags) {
    const std::optional<Machine> machine = parse_platform_tag(tag.platform);
    if (!machine && tag.platform != "any") continue;
    allowed.machines_ |= (machine ? of(*machine) : Compatibility{}).machines_;
    for (std::size_t position = 0; position < allowed.interpreters_.size(); ++position) {
      if (fits(tag, interpreter_at(position))) allowed.interpreters_.set(position);
    }
  }
  return allowed;
}

Compatibility Compatibility::of(Machine machine) {
  Compatibility allowed;
  allowed.machines_ = 1U << static_cast<unsigned>(machine);
  return allowed;
}

Compatibility Compatibility::of(Interpreter interpreter) {
  Compatibility allowed;
  for (std::size_t position = 0; position < allowed.interpreters_.size(); ++position) {
    const Interpreter other = interpreter_at(position);
    allowed.interpreters_[position] =
        other.version == interpreter.version && other.free_threaded == interpreter.free_threaded;
  }
  return allowed;
}

Compatibility Compatibility::of(const Target& target) {
  return of(target.machine) & of(Interpreter{target.python, target.free_threaded});
}

Compatibility Compatibility::operator&(const Compatibility& other) const {
  Compatibility common = *this;
  common.machines_ &= other.machines_;
  common.interpreters_ &= other.interpreters_;
  return common;
}

bool Compatibility::narrow_to(const Compatibility& other) {
  const Compatibility common = *this & other;
  if (!common.is_empty()) *this = common;
  return !common.is_empty();
}

Machine Compatibility::preferred_machine() const {
  for (const Machine machine : {Machine::x64, Machine::arm64, Machine::x86, Machine::arm}) {
    if (machines_[static_cast<std::size_t>(machine)]) return machine;
  }
  return Machine::x64;
}

std::vector<Interpreter> Compatibility::interpreters() const {
  std::vector<Interpreter> allowed;
  for (std::size_t position = 0; position < interpreters_.size(); ++position) {
    if (interpreters_[position]) allowed.push_back(interpreter_at(position));
  }
  return allowed;
}

std::optional<Interpreter> parse_interpreter(std::string_view digits) {
  Interpreter interpreter{.free_threaded = digits.ends_with('t')};
  if (interpreter.free_threaded) digits.remove_suffix(1);
  if (digits.size() < 2 || digits.size() > 3 || (digits[0] != '2' && digits[0] != '3')) return std::nullopt;
  interpreter.version.major = digits[0] - '0';
  const char* end = digits.data() + digits.size();
  if (std::from_chars(digits.data() + 1, end, interpreter.version.minor).ptr != end) return std::nullopt;
  return interpreter;
}

std::optional<Machine> parse_platform_tag(std::string_view platform) {
  for (const Machine machine : {Machine::x86, Machine::x64, Machine::arm64, Machine::arm}) {
    if (platform == platform_tag(machine)) return machine;
  }
  return std::nullopt;
}

}  // namespace dllscope::input
