// The arguments of a diagnostic command. It takes those that it knows, and then refuses the rest.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace godwit::classlib {

/// Spaces separate them unless they are quoted. Mistakes are thrown as vm::CommandError.
class Arguments {
 public:
  explicit Arguments(std::string_view text);

  /// "-l", "-l=true" or "-l=false".
  bool take_switch(std::string_view name);
  /// The first of those that are left. `what` names it if there is none.
  std::string take_next(std::string_view what);
  /// The same for text of any form, which may be absent.
  std::optional<std::string> take_optional();
  std::vector<std::string> take_rest() { return std::move(words_); }

  void finish() const;

 private:
  std::vector<std::string> words_;
};

template <std::string (*kRun)()>
std::string without_arguments(std::string_view text) {
  Arguments(text).finish();
  return kRun();
}

}  // namespace godwit::classlib
