// The functions of java.lang.Math for which the C library is both faster than StrictMath and within the one ulp that
// Java allows. Each is a builtin as well as a routine, so that both tiers give the same result.

#include <cmath>

#include "classlib/routines/routines.h"
#include "vm/code/builtins.h"
#include "vm/code/routines.h"

namespace godwit::classlib {
namespace {

double sine(double x) { return std::sin(x); }
double cosine(double x) { return std::cos(x); }
double tangent(double x) { return std::tan(x); }
double logarithm(double x) { return std::log(x); }
double exponential(double x) { return std::exp(x); }

double power(double base, double exponent) {
  if (exponent == 2) return base * base;
  // C gives 1 for these.
  if (std::abs(base) == 1 && !std::isfinite(exponent)) return NAN;
  return std::pow(base, exponent);
}

template <auto kFunction>
void replace(std::string_view name) {
  vm::register_builtin("java/lang/Math", name, {}, vm::kBuiltin<kFunction>);
  vm::register_routine("java/lang/Math", name, {}, vm::kRoutine<kFunction>);
}

}  // namespace

void register_math() {
  replace<sine>("sin");
  replace<cosine>("cos");
  replace<tangent>("tan");
  replace<logarithm>("log");
  replace<exponential>("exp");
  replace<power>("pow");
}

}  // namespace godwit::classlib
