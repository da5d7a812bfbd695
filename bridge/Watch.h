// Watch.h: one variable that a fast version relies on while R code runs.
#pragma once

#include "bridge/RApi.h"
#include "rt_headers/rcc_region.h"

#include <cstdint>

namespace rcc {

/// R changes a vector in place only if nothing else refers to it. So while a second reference is
/// held, a variable is unchanged if it is still bound to the same object. The elements of a short
/// vector are compared too, because compiled code has them in registers, and C code that R calls
/// may write into its arguments.
///
/// For use inside callR().
class Watch {
public:
  enum Origin : std::uint8_t {
    FromR,
    Made, ///< Compiled code made it for this variable.
    Lent, ///< It is one of the run's buffers, which have a reference of their own.
  };

  /// `IsLocal` says not to search beyond `Environment`.
  Watch(SEXP Symbol, SEXP Environment, bool IsLocal)
      : Symbol(Symbol), Environment(Environment), IsLocal(IsLocal) {}

  /// A protected cell for the reference. It must be set first.
  SEXP Holder = nullptr;

  SEXP binding() const {
    return IsLocal ? bindingIn(Environment, Symbol) : bindingFrom(Environment, Symbol);
  }
  /// Takes what is bound now as what is expected.
  void reset(Origin From);
  /// Makes the variable NULL.
  void clear();
  /// Makes the variable hold the plain numbers in `Slot` without allocating. False if it cannot.
  bool update(const rcc_slot &Slot);

  bool isUnchanged() const;
  /// Null if there is none, or if the promise has not been forced.
  SEXP value() const { return Value; }

private:
  template <typename Item> bool updateAs(const rcc_slot &Slot);

  SEXP Symbol, Environment;
  SEXP Bound = nullptr, Value = nullptr;
  bool IsLocal, IsMade = false, IsPlain = false, IsLazy = false;
  rcc_type Type = RCC_NULL;
  // Of a short vector of real numbers.
  int Length = 0, Words = 0;
  void *Data = nullptr;
  std::uint32_t Copy[2 * RCC_SHORT_LENGTH] = {};
};

} // namespace rcc
