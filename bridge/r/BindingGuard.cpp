#include "bridge/r/BindingGuard.h"

#include "bridge/r/Reader.h"

#include <bit>

namespace rcc {

void BindingGuard::reset(const Binding &Now, Origin From) {
  Bound = Now;
  SEXP Value = Bound.Value;
  SETCAR(Holder, From == Lent ? R_NilValue : Bound.Object);
  IsMade = From == Made && Bound.Is == Binding::Plain;
  Type = Value ? typeOf(Value) : RCC_UNBOUND;
  bool IsShort =
      From != Lent && Type > RCC_NULL && !ALTREP(Value) && XLENGTH(Value) <= RCC_SHORT_LENGTH;
  Length = IsShort ? LENGTH(Value) : 0;
  Words = Type == RCC_DOUBLE ? 2 * Length : Length;
  IsPlain = Length > 0 && !hasAttributes(Value);
  Data = Length > 0 ? const_cast<void *>(DATAPTR_RO(Value)) : nullptr;
  for (int I = 0; I < Words; ++I)
    Copy[I] = itemAt<std::uint32_t>(Data, I);
}

void BindingGuard::clear() {
  (IsLocal ? Rf_defineVar : Rf_setVar)(Symbol, R_NilValue, Environment);
  reset(now(), FromR);
}

bool BindingGuard::updateString(const rcc_slot &Slot) {
  SEXP Value = Bound.Value;
  if (!IsMade || Slot.length != 1 || TYPEOF(Value) != STRSXP || XLENGTH(Value) != 1 ||
      hasAttributes(Value))
    return false;
  SEXP New = std::bit_cast<SEXP>(Slot.values[0]);
  if (New == STRING_ELT(Value, 0))
    return true;
  if (isSharedBesides(Holder))
    return false;
  SET_STRING_ELT(Value, 0, New);
  return true;
}

} // namespace rcc
