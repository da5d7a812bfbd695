// Watch.cpp: nearly every vector here has one element, so loops beat calls of memcmp().
#include "bridge/Watch.h"

#include "bridge/Reader.h"
#include "rt_headers/rcc_scalar.h"

#include <cstring>

namespace rcc {
namespace {

template <typename Item> Item itemAt(const void *Items, int Position) {
  Item Found;
  std::memcpy(&Found, static_cast<const Item *>(Items) + Position, sizeof Found);
  return Found;
}

} // namespace

void Watch::reset(Origin From) {
  Bound = binding();
  IsLazy = TYPEOF(Bound) == PROMSXP && !isForced(Bound);
  Value = IsLazy || Bound == R_UnboundValue ? nullptr
          : TYPEOF(Bound) == PROMSXP        ? valueOf(Bound)
                                            : Bound;
  SETCAR(Holder, From == Lent ? R_NilValue : Bound);
  IsMade = From == Made && Value == Bound;
  Type = Value ? typeOf(Value) : RCC_UNBOUND;
  bool IsShort =
      From != Lent && Type > RCC_NULL && !ALTREP(Value) && XLENGTH(Value) <= RCC_SHORT_LENGTH;
  Length = IsShort ? LENGTH(Value) : 0;
  Words = Type == RCC_DOUBLE ? 2 * Length : Length;
  IsPlain = Length > 0 && attributesOf(Value) == R_NilValue;
  Data = Length > 0 ? const_cast<void *>(DATAPTR_RO(Value)) : nullptr;
  for (int I = 0; I < Words; ++I)
    Copy[I] = itemAt<std::uint32_t>(Data, I);
}

void Watch::clear() {
  (IsLocal ? Rf_defineVar : Rf_setVar)(Symbol, R_NilValue, Environment);
  reset(FromR);
}

bool Watch::isUnchanged() const {
  bool IsSame = binding() == Bound && !(IsLazy && isForced(Bound));
  for (int I = 0; IsSame && I < Words; ++I)
    IsSame = Copy[I] == itemAt<std::uint32_t>(Data, I);
  return IsSame;
}

/// `Item` is an integer of the size of an element.
template <typename Item> bool Watch::updateAs(const rcc_slot &Slot) {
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

bool Watch::update(const rcc_slot &Slot) {
  return IsPlain && Slot.type == Type && Slot.length == Length &&
         (Type == RCC_DOUBLE ? updateAs<std::int64_t>(Slot) : updateAs<int>(Slot));
}

} // namespace rcc
