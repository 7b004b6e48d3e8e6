#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "analyzer/model/edits.hpp"
#include "analyzer/python/runtime/dict.hpp"
#include "analyzer/python/runtime/value.hpp"
#include "analyzer/python/syntax/ast.hpp"

// What values point at. All of it lives in the Heap and is never destroyed, so nothing here owns other memory.
namespace dllscope::python {

class Call;

struct Sequence {
  HeapVector<Value> items;
  Serial serial = 0;
  /// It may hold further items.
  bool is_partial = false;
  Guise guise = Guise::none;
};

/// A body of source code.
struct CodeUnit {
  /// `no_file` for a model of the standard library, and for the text of an `exec`.
  FileId file = no_file;
  bool is_model = false;
  bool evaluates_annotations = true;
};

/// The variables of one call, or of one comprehension.
struct Scope {
  Dict names;
  Scope* parent = nullptr;
  /// A closure or a generator refers to it, so it outlives its call.
  bool captured = false;
};

/// Where code finds the names that it does not bind itself.
struct Enclosure {
  CodeUnit* unit = nullptr;
  Dict* globals = nullptr;
  Scope* scope = nullptr;
};

struct Function {
  /// One of these two is set.
  const syntax::Function* definition = nullptr;
  const syntax::Expression* lambda = nullptr;
  Enclosure enclosure;
  /// One for each parameter, unbound where it has none. Empty if none has one.
  std::span<Value> defaults;
  /// Null until one is set.
  Dict* attributes = nullptr;

  [[nodiscard]] syntax::Expressions parameters() const {
    return definition != nullptr ? definition->parameters : lambda->operands().subspan(1);
  }
};

/// A function that C++ implements. Tables of them model the builtins.
struct BuiltinFunction {
  std::string_view name;
  Value (*run)(Call& call);
};

struct Method {
  Value function;
  Value receiver;
};

struct Descriptor {
  enum class Role : std::uint8_t { property, static_method, class_method };

  Role role = Role::property;
  Value function;
  Value setter = Value::unbound();
};

struct Class {
  std::string_view name;
  Class* metaclass = nullptr;
  Dict* attributes = nullptr;
  Value bases;
  /// Itself, then its ancestors in the order in which attributes are looked up.
  std::span<Class*> order;
  /// The kind of builtin value that it stands for or derives from, if any.
  Kind builtin = Kind::unbound;
  bool is_builtin = false;
  /// It has an ancestor that is unknown.
  bool is_partial = false;
  /// Scanned code gave it `__getattribute__`, or `__setattr__`.
  bool intercepts_reads = false;
  bool intercepts_writes = false;
  /// A list of the classes that name it as a base. Unbound until there is one.
  Value subclasses = Value::unbound();

  /// Unbound if no ancestor has it.
  [[nodiscard]] Value lookup(Name attribute) const {
    for (const Class* ancestor : order) {
      if (const Value found = ancestor->attributes->get(attribute); found.bound()) return found;
    }
    return Value::unbound();
  }
  [[nodiscard]] bool derives_from(const Class* ancestor) const {
    return std::ranges::find(order, ancestor) != order.end();
  }
};

/// An object of a class. Modules and exceptions are instances too.
struct Instance {
  static constexpr std::uint32_t no_failure = UINT32_MAX;

  Class* type = nullptr;
  Dict* attributes = nullptr;
  /// See `plain`.
  Value payload = Value::unbound();
  /// For an exception: the recorded import failure that led to it.
  std::uint32_t failure = no_failure;
};

/// A generator or an iterator.
struct Generator {
  /// What gives the items: a function with its arguments in the scope, a generator expression with its first
  /// iterable as the source, or the source alone.
  Function* function = nullptr;
  const syntax::Expression* expression = nullptr;
  Enclosure enclosure;
  Value source;
  Value first_argument;
  /// The items that were taken already.
  std::size_t position = 0;
  bool is_running = false;
};

/// Something that surely exists but cannot be looked into: a name in compiled code, or in a part of the standard
/// library that has no model.
struct Opaque {
  std::string_view name;
  FileId image = no_file;
};

/// What a name holds while the statement that binds it has not run.
struct LazyBinding {
  Place place;
  /// For `lazy import`: what to import at first use. Null if an edit defers the statement.
  const syntax::Import* statement = nullptr;
  const syntax::ImportedName* imported = nullptr;
  Enclosure enclosure;
  Value result = Value::unbound();
};

}  // namespace dllscope::python
