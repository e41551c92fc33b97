// A borrowed callable, for parameters. It must not outlive the call that it was passed to.
#pragma once

#include <type_traits>
#include <utility>

namespace godwit {

template <typename Signature>
class FunctionRef;

template <typename Result, typename... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <typename Callable>
    requires std::is_invocable_r_v<Result, const Callable&, Args...>
  FunctionRef(const Callable& callable)  // NOLINT(google-explicit-constructor): converts like std::function.
      : callable_(&callable), call_([](const void* erased, Args... arguments) -> Result {
          return (*static_cast<const Callable*>(erased))(std::forward<Args>(arguments)...);
        }) {}

  Result operator()(Args... arguments) const { return call_(callable_, std::forward<Args>(arguments)...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Args...);
};

}  // namespace godwit
