// BindingGuard.h: one variable that a fast version relies on while R code runs.
#pragma once

#include "bridge/r/RApi.h"
#include "rt_headers/rcc_region.h"
#include "rt_headers/rcc_scalar.h"

#include <cstdint>
#include <cstring>

namespace rcc {

/// R changes a vector in place only if nothing else refers to it. So while a second reference is
/// held, a variable is unchanged if it is still bound to the same object. The elements of a short
/// vector are compared too, because compiled code has them in registers, and C code that R calls
/// may write into its arguments.
///
/// For use inside callR().
class BindingGuard {
public:
  enum Origin : std::uint8_t {
    FromR,
    Made, ///< Compiled code made it for this variable.
    Lent, ///< It is one of the run's buffers, which have a reference of their own.
  };

  /// `IsLocal` says not to search beyond `Environment`.
  BindingGuard(SEXP Symbol, SEXP Environment, bool IsLocal)
      : Symbol(Symbol), Environment(Environment), IsLocal(IsLocal) {}

  /// A protected cell for the reference. It must be set first.
  SEXP Holder = nullptr;

  Binding now() const {
    return IsLocal ? Binding::in(Environment, Symbol, /*MayBeActive=*/false)
                   : Binding::from(Environment, Symbol);
  }
  /// Takes what is bound now as what is expected.
  void reset(const Binding &Now, Origin From);
  /// Makes the variable NULL.
  void clear();
  /// Makes the variable hold the plain numbers, or the one string, in `Slot` without allocating.
  /// False if it cannot.
  bool update(const rcc_slot &Slot) {
    if (Slot.type == RCC_STRING)
      return updateString(Slot);
    return IsPlain && Slot.type == Type && Slot.length == Length &&
           (Type == RCC_DOUBLE ? updateAs<std::int64_t>(Slot) : updateAs<int>(Slot));
  }

  bool isUnchanged() const {
    bool IsSame = Bound.stillHolds(Environment, /*Searches=*/!IsLocal);
    for (int I = 0; IsSame && I < Words; ++I)
      IsSame = Copy[I] == itemAt<std::uint32_t>(Data, I);
    return IsSame;
  }
  /// Null if there is none, or if the promise has not been forced.
  SEXP value() const { return Bound.Value; }

private:
  bool updateString(const rcc_slot &Slot);

  // Nearly every vector here has one element, so loops beat calls of memcmp().
  template <typename Item> static Item itemAt(const void *Items, int Position) {
    Item Found;
    std::memcpy(&Found, static_cast<const Item *>(Items) + Position, sizeof Found);
    return Found;
  }

  /// `Item` is an integer of the size of an element.
  template <typename Item> bool updateAs(const rcc_slot &Slot) {
    bool MayWrite = false;
    for (int I = 0; I < Length; ++I) {
      const auto New = sizeof(Item) == sizeof(double) ? itemAt<Item>(Slot.values, I)
                                                      : Item{rcc_as_integer(Slot.values[I])};
      if (New == itemAt<Item>(Copy, I))
        continue;
      MayWrite = MayWrite || (IsMade && !isSharedBesides(Holder));
      if (!MayWrite)
        return false;
      std::memcpy(static_cast<Item *>(Data) + I, &New, sizeof New);
      std::memcpy(&Copy[I * sizeof New / sizeof Copy[0]], &New, sizeof New);
    }
    return true;
  }

  SEXP Symbol, Environment;
  Binding Bound;
  bool IsLocal, IsMade = false, IsPlain = false;
  rcc_type Type = RCC_NULL;
  // Of a short vector of real numbers.
  int Length = 0, Words = 0;
  void *Data = nullptr;
  std::uint32_t Copy[2 * RCC_SHORT_LENGTH] = {};
};

} // namespace rcc
