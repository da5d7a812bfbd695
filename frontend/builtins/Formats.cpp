// Formats.cpp: the calls that put numbers into text, and read them from it.
#include "frontend/builtins/Strings.h"
#include "frontend/lower/Strings.h"
#include "frontend/lower/Subscripts.h"

namespace rcc {

using ir::Builder;

namespace {

/// The number that a routine reads. It yields NaN where R must take over.
Val readNumber(Lowering &L, rt::Symbol Routine, llvm::ArrayRef<Val> Arguments) {
  const Val Number = L.B.call(Routine, Arguments);
  L.guard(L.B.invert(L.B.call(rt::IsPlainNaN, Number)), why::TextIsNoNumber);
  return Number;
}

} // namespace

// The result has the attributes of the format, and of no other argument.
Value lowerFormat(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const Value Given = Call["fmt"];
  if (Given.Size.Names || Given.Size.rank() > 0)
    L.giveUp({why::ArgumentsForR, Call.Row.Name});
  const Val Format = requireText(L, Given);
  const bool MaySpell = Given.Is != Value::String || llvm::is_contained(Given.Text, 's');
  std::vector<Value> Fields;
  Val Count = B.index(1);
  for (const Actual &Each : Call.Dots) {
    const Value X = asVector(L, Each.Known);
    Fields.push_back(completed(L, X.widestType() == RCC_STRING ? X : requireNumbers(L, X)));
    requireSome(L, X);
    if (MaySpell)
      leaveManyToR(L, X.Size.Length, B.invert(B.equal(X.Tag, RCC_DOUBLE)));
    Count = Count.is(1) ? X.Size.Length : X.isScalar() ? Count : B.max(Count, X.Size.Length);
  }
  leaveLongToR(L, Count);
  for (const Value &X : Fields)
    L.guard(B.either(B.equal(X.Size.Length, 1), B.equal(X.Size.Length, Count)), why::Recycles);
  return computed(L, RCC_STRING, {Count}, [&](Position Where) {
    B.effect(rt::BeginFormat, {L.task(), Format});
    for (const Value &X : Fields)
      if (const Val Item = recycled(B, X, Where.Linear, Count); X.widestType() == RCC_STRING)
        B.effect(rt::FormatString, {L.task(), Item});
      else
        B.effect(rt::FormatNumber, {L.task(), asDouble(B, Item), X.Tag});
    return makeString(L, rt::FinishFormat, L.task());
  });
}

// Text that is no number gives NA with a warning, which only suppressWarnings() is sure to drop.
Value lowerParseNumber(Lowering &L, const Invocation &Call) {
  const Node *Muffler = consumerOf(Call, "suppressWarnings", 0);
  const Val IsLenient = L.B.boolean(Muffler && Muffler->size() == 1);
  const rcc_type Type = Call.Row.Name == "as.integer" ? RCC_INTEGER : RCC_DOUBLE;
  auto Read = [&L, IsLenient, Type](llvm::ArrayRef<Val> Items) {
    const Val Number = readNumber(L, rt::ParseNumber, {Items[0], IsLenient});
    return Type == RCC_INTEGER ? toInteger(L, Number) : Number;
  };
  return completed(L, mapElements(L, {asVector(L, stringsOf(Call, "x"))}, L.B.index(Type), Read));
}

Value lowerParseInteger(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  const Value X = asVector(L, stringsOf(Call, "x"));
  if (!Call.has("base") && !L.Whole.host().isTrueInR("identical(formals(strtoi)$base, 0L)"))
    L.giveUp({why::OmitsArgument, "base"});
  const Val Base = truncate(B, requireScalar(L, Call["base"]));
  requireSome(L, X);
  return completed(L,
                   mapElements(L, {X}, B.index(RCC_INTEGER), [&L, Base](llvm::ArrayRef<Val> Items) {
                     return asInt(L.B, readNumber(L, rt::ParseInteger, {Items[0], Base}));
                   }));
}

} // namespace rcc
