#pragma once

// A value is known, doubtful or unknown. A doubtful one is the value to expect, such as a variable that only the
// likelier arm of a condition has set. A container can be partial: it holds the items that were seen, and perhaps
// others.

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "analyzer/model/inventory.hpp"

namespace dllscope::python {

class Dict;
struct Class;
struct Descriptor;
struct Function;
struct Generator;
struct Instance;
struct Method;
struct BuiltinFunction;
struct Opaque;
struct LazyBinding;
struct Sequence;

enum class Kind : std::uint8_t {
  /// Any value at all.
  unknown,
  /// No value: a name that is not bound, or a key that is absent.
  unbound,
  none,
  ellipsis,
  not_implemented,
  boolean,
  integer,
  floating,
  str,
  bytes,
  tuple,
  list,
  slice,
  dict,
  set,
  function,
  builtin_function,
  method,
  descriptor,
  type,
  instance,
  super_proxy,
  generator,
  opaque,
  lazy_binding,
};

/// The class that a container has in Python, where the evaluator keeps it as a tuple, a list or a set.
enum class Guise : std::uint8_t { none, range, dict_view, frozenset };

/// What is known of a condition. The order makes `and` the minimum and `or` the maximum.
enum class Truth : std::uint8_t { no, probably_not, unknown, probably, yes };

constexpr Truth truth_if(bool holds) { return holds ? Truth::yes : Truth::no; }
constexpr Truth operator!(Truth truth) {
  return static_cast<Truth>(static_cast<int>(Truth::yes) - static_cast<int>(truth));
}
constexpr Truth doubted(Truth truth) { return std::clamp(truth, Truth::probably_not, Truth::probably); }

/// A Python value, as far as it is known. It owns nothing: texts and objects live as long as the evaluation.
class Value {
 public:
  constexpr Value() = default;
  Value(Kind kind, const void* object) : kind_(kind), pointer_(object) {}
  Value(Class* type) : Value(Kind::type, type) {}
  Value(Instance* instance) : Value(Kind::instance, instance) {}
  Value(Dict* dict) : Value(Kind::dict, dict) {}
  explicit Value(Truth truth)
      : kind_(truth == Truth::unknown ? Kind::unknown : Kind::boolean),
        doubtful_(truth == Truth::probably || truth == Truth::probably_not),
        integer_(truth > Truth::unknown ? 1 : 0) {}

  static Value unbound() { return {Kind::unbound, nullptr}; }
  static Value none() { return {Kind::none, nullptr}; }
  static Value of_bool(bool holds) { return Value(truth_if(holds)); }
  static Value of_integer(std::int64_t number) {
    Value value(Kind::integer, nullptr);
    value.integer_ = number;
    return value;
  }
  static Value of_float(double number) {
    Value value(Kind::floating, nullptr);
    value.float_ = number;
    return value;
  }
  /// The text must outlive the evaluation. For any other, see Heap::text.
  static Value of_str(std::string_view text, Kind kind = Kind::str) {
    Value value(kind, text.data());
    value.size_ = static_cast<std::uint32_t>(text.size());
    return value;
  }
  /// An unknown value that the code of an image returned.
  static Value made_by(FileId image) {
    Value value;
    value.size_ = image + 1;
    return value;
  }

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool is(Kind kind) const { return kind_ == kind; }
  [[nodiscard]] bool bound() const { return kind_ != Kind::unbound; }
  [[nodiscard]] bool known() const { return kind_ != Kind::unknown && kind_ != Kind::opaque; }
  [[nodiscard]] bool is_integral() const { return is(Kind::integer) || is(Kind::boolean); }
  [[nodiscard]] bool is_number() const { return is_integral() || is(Kind::floating); }
  [[nodiscard]] bool is_string() const { return is(Kind::str) || is(Kind::bytes); }
  /// Itself if it is bound.
  [[nodiscard]] Value otherwise(Value fallback) const { return bound() ? *this : fallback; }

  /// A doubtful value is the one to expect, but it rests on a guess.
  [[nodiscard]] bool doubtful() const { return doubtful_; }
  [[nodiscard]] Value doubted(bool doubt = true) const {
    Value copy = *this;
    copy.doubtful_ = doubtful_ || doubt;
    return copy;
  }

  // These need a value of their kind.
  [[nodiscard]] std::int64_t integer() const { return integer_; }
  [[nodiscard]] double as_float() const { return is(Kind::floating) ? float_ : static_cast<double>(integer_); }
  [[nodiscard]] std::string_view text() const { return {static_cast<const char*>(pointer_), size_}; }
  [[nodiscard]] const void* address() const { return pointer_; }
  [[nodiscard]] FileId maker() const { return size_ - 1; }

  // These are null for a value of another kind.
  [[nodiscard]] Sequence* sequence() const { return object<Sequence>(is(Kind::tuple) || is(Kind::list)); }
  /// Its lower bound, upper bound and step.
  [[nodiscard]] Sequence* slice() const { return object<Sequence>(is(Kind::slice)); }
  [[nodiscard]] Dict* dict() const { return object<Dict>(is(Kind::dict)); }
  [[nodiscard]] Dict* dict_or_set() const { return object<Dict>(is(Kind::dict) || is(Kind::set)); }
  [[nodiscard]] Function* function() const { return object<Function>(is(Kind::function)); }
  [[nodiscard]] const BuiltinFunction* builtin_function() const {
    return object<BuiltinFunction>(is(Kind::builtin_function));
  }
  [[nodiscard]] Method* method() const { return object<Method>(is(Kind::method)); }
  /// Its class and its object, as the function and the receiver.
  [[nodiscard]] Method* super_proxy() const { return object<Method>(is(Kind::super_proxy)); }
  [[nodiscard]] Descriptor* descriptor() const { return object<Descriptor>(is(Kind::descriptor)); }
  [[nodiscard]] Class* type() const { return object<Class>(is(Kind::type)); }
  [[nodiscard]] Instance* instance() const { return object<Instance>(is(Kind::instance)); }
  [[nodiscard]] Generator* generator() const { return object<Generator>(is(Kind::generator)); }
  [[nodiscard]] Opaque* opaque() const { return object<Opaque>(is(Kind::opaque)); }
  [[nodiscard]] LazyBinding* lazy_binding() const { return object<LazyBinding>(is(Kind::lazy_binding)); }

 private:
  template <typename Object>
  [[nodiscard]] Object* object(bool fits) const {
    return fits ? static_cast<Object*>(const_cast<void*>(pointer_)) : nullptr;
  }

  Kind kind_ = Kind::unknown;
  bool doubtful_ = false;
  std::uint32_t size_ = 0;
  union {
    const void* pointer_ = nullptr;
    std::int64_t integer_;
    double float_;
  };
};

/// The builtin value inside an instance of a class such as `class Name(str)`. Any other value is its own.
Value unwrapped(Value value);

Guise guise_of(Value value);
/// Marks a container that was just made. Any other value is left as it is.
Value in_guise(Value container, Guise guise);

/// Whether two values are surely equal, without running any code. Dictionaries compare keys by it.
bool same_value(Value left, Value right);
std::uint32_t hash_of(Value key);
/// False if the value, or an item of a tuple, is unknown.
bool is_definite(Value key);

/// What is known of a variable that holds either value.
Value either(Value first, Value second);

}  // namespace dllscope::python
