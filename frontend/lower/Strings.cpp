// Strings.cpp: a string is a reference to R's own object, so a character vector is read in place.
//
//   if (x[i] == "a")      one comparison of references, since "a" is ASCII
//   if (x[i] == y[j])     the same if they are equal; otherwise the host looks at their encodings
#include "frontend/lower/Strings.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Variables.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

bool isAscii(Val Text) { return Text.Def->Symbol == rt::Ascii; }

} // namespace

Val referenceTo(Lowering &L, const Value &Known) {
  if (!Known.Input && !Known.Source && Known.Text.empty()) // No symbol has that name.
    return L.B.call(rt::Ascii, emptyString(L.B));
  Place Where = Known.Input    ? L.Result.Inputs[*Known.Input].Where
                : Known.Source ? Place{.Scope = Place::Constant, .Literal = Known.Source->Source}
                               : Place{.Scope = Place::Constant, .Name = Known.Text};
  return L.B.call(rt::Ascii, stringAt(L, Where));
}

Val isSameString(Lowering &L, Val A, Val C) {
  if (isAscii(A) || isAscii(C))
    return L.B.equal(A, C);
  return L.B.equal(askOfStrings(L, rt::SameString, {A, C}, 1), 1);
}

Val askOfStrings(Lowering &L, rt::Symbol Routine, llvm::ArrayRef<Val> Arguments,
                 std::int64_t Largest) {
  Builder &B = L.B;
  Val Answer = B.call(Routine, Arguments, {-1, Largest});
  L.guard(B.lessEqual(B.index(0), Answer), why::TextNeedsR);
  return B.narrow(Answer, {0, Largest});
}

Val makeString(Lowering &L, rt::Symbol Routine, llvm::ArrayRef<Val> Arguments) {
  requireRoom(L);
  Val Text = L.B.effect(Routine, Arguments);
  L.guard(L.B.convert(Text, Type::Bool, {}), why::TextNeedsR);
  return Text;
}

Val buildString(Lowering &L, llvm::function_ref<void()> Append) {
  L.B.effect(rt::BeginText, L.task());
  Append();
  return makeString(L, rt::FinishText, L.task());
}

void appendItem(Lowering &L, Val Item, Val Tag) {
  Builder &B = L.B;
  if (Item.type() == Type::Reference)
    B.effect(rt::AppendString, {L.task(), Item, B.boolean(true)});
  else
    B.effect(rt::AppendNumber, {L.task(), asDouble(B, Item), Tag});
}

void leaveManyToR(Lowering &L, Val Count, Val Excused) {
  constexpr std::int64_t Many = 64;
  L.guard(L.B.either(Excused, L.B.lessEqual(Count, L.B.index(Many))), why::TextFasterInR);
}

Value asStrings(Lowering &L, const Value &V) {
  Builder &B = L.B;
  Value Numbers = requireNumbers(L, V);
  leaveManyToR(L, Numbers.Size.Length, B.less(Numbers.Tag, B.index(RCC_DOUBLE)));
  Value Strings = computed(L, RCC_STRING, Numbers.Size, [&](Position Where) {
    Val Item = elementAt(B, Numbers, Where), IsNA = isMissing(B, Item);
    if (Item.constant() && Numbers.Tag.is(RCC_INTEGER))
      return referenceTo(L, {.Text = std::to_string(*Item.constant())});
    if (Item.type() == Type::Double && !IsNA.is(0))
      IsNA = B.call(rt::IsNAReal, Item);
    return B.choose(
        IsNA, [&] { return missingOf(B, RCC_STRING); },
        [&] { return buildString(L, [&] { appendItem(L, Item, Numbers.Tag); }); });
  });
  markComputed(L, Numbers);
  return Strings;
}

} // namespace rcc
