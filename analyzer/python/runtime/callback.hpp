#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

namespace dllscope::python {

template <typename Signature>
class Callback;

/// A reference to a callable that outlives it. Unlike std::function it never allocates.
template <typename Result, typename... Parameters>
class Callback<Result(Parameters...)> {
 public:
  template <std::invocable<Parameters...> Callable>
    requires(!std::same_as<Callable, Callback>)
  Callback(const Callable& callable)
      : callable_(&callable), invoke_([](const void* target, Parameters... arguments) -> Result {
          return (*static_cast<const Callable*>(target))(arguments...);
        }) {}

  Result operator()(Parameters... arguments) const { return invoke_(callable_, arguments...); }

 private:
  const void* callable_;
  Result (*invoke_)(const void*, Parameters...);
};

/// Gives a variable another value until the end of the block.
template <typename Type>
class Override {
 public:
  Override(Type& variable, std::type_identity_t<Type> value)
      : variable_(&variable), saved_(std::exchange(variable, std::move(value))) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { *variable_ = std::move(saved_); }

 private:
  Type* variable_;
  Type saved_;
};

}  // namespace dllscope::python
