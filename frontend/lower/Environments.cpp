// Environments.cpp: each access asks the host for the variable's cell, and then works on that.
//
//   sim$now <- sim$now + dt       # no number is boxed until R has to see it
//   self$time[i] <- time          # in place, unless the vector has been handed out
//   memo[[key]]                   # the same, with a name that is computed
//
// Cells are found by identity, so it does not matter which values are one environment. Their
// changes are journaled, and can stand anywhere.
#include "frontend/lower/Environments.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Callbacks.h"
#include "frontend/lower/Calls.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Objects.h"
#include "frontend/lower/Scalars.h"
#include "rt_headers/rcc_object.h"

namespace rcc {

using ir::Builder;

namespace {

void require(Lowering &L, Val Holds) {
  L.guard(L.B.convert(Holds, ir::Type::Bool, {}), why::VariableNeedsR, Assumption::PlainVariable);
}

/// The key under which guesses about it are kept.
std::string knownName(const Variable &Where) {
  return Where.Name.Is == Value::String ? Where.Name.Text : "";
}

Val cellOf(Lowering &L, const Variable &Where) {
  if (!L.mayAssume(Assumption::PlainVariable) || L.Options.ForDevice)
    leaveToR(L, why::VariableNeedsR);
  const Value Name = Where.Name.Is == Value::Boxed && !Where.Name.isBoxedInput()
                         ? specialised(L, objectOf(L, Where.Name), TypeSite::FirstOperand + 1,
                                       {{.Type = RCC_STRING, .IsScalar = true}})
                         : Where.Name;
  const Val Cell = L.B.effect(rt::Cell, {L.task(), objectOf(L, Where.Environment),
                                         requireElement(L, requireKind(L, Name, RCC_STRING)),
                                         L.B.boolean(Where.Inherits)});
  require(L, Cell);
  return Cell;
}

Val typeIn(Builder &B, Val Cell) {
  return {B.effect(rt::CellType, Cell).Def, {RCC_UNBOUND, RCC_PROMISED}};
}

/// R evaluates a promise only once, so that exit is no reason to do without cells.
Val typeOfValue(Lowering &L, Val Cell) {
  if (!L.Lazy.EagerCall) // Otherwise R might not read it yet.
    L.B.when(L.B.equal(typeIn(L.B, Cell), RCC_PROMISED),
             [&] { L.B.effect(rt::ForceCell, {L.task(), Cell}); });
  const Val Type = typeIn(L.B, Cell);
  L.guard(L.B.less(Type, L.B.index(RCC_PROMISED)), why::ReadsPromise);
  return Type;
}

Val objectIn(Lowering &L, Val Cell, bool IsBorrowed) {
  const Val Object = L.B.effect(rt::CellObject, {L.task(), Cell, L.B.boolean(IsBorrowed)});
  requireAllocated(L, Object);
  return Object;
}

Guess guessAt(Lowering &L, const Variable &Where) {
  return guessAtVariable(L, Where.Environment, knownName(Where), Where.Inherits);
}

bool isActive(const Guess &Likely) { return Likely.Inside && Likely.Inside->IsActive; }

Value callActive(Lowering &L, const Variable &Where, const Guess &Likely,
                 std::vector<Actual> Actuals) {
  const Val Cell = cellOf(L, Where);
  require(L, L.B.equal(typeIn(L.B, Cell), RCC_ACTIVE));
  return callFunction(L, *L.Walk.Current, boxedValue(L.B, objectIn(L, Cell, false), Likely.Inside),
                      std::move(Actuals));
}

enum class Hold : std::uint8_t { Kept, UnlessAtomic, Borrowed };

Value read(Lowering &L, const Variable &Where, WhenAbsent Absent, Hold How) {
  Builder &B = L.B;
  L.Whole.noteRead(*L.Walk.Current);
  Guess Likely = guessAt(L, Where);
  if (Absent == WhenAbsent::Null && knownName(Where).empty())
    Likely.absorb({{RCC_NULL}});
  const Val Cell = cellOf(L, Where), Type = typeOfValue(L, Cell);
  require(L, isWithin(B, Type, {Absent == WhenAbsent::Null ? RCC_UNBOUND : RCC_NULL, RCC_LIST}));
  TypeProfile Form = expectedAt(L, TypeSite::Item, Likely);
  if (How != Hold::Kept) { // Its length is of no account, and likely to change.
    Form.Length = 0;
    Form.IsScalar &= Form.MayBeNarrower;
  }
  if (Form.isBareNumber()) {
    const Val Tag = B.max(Type, B.index(RCC_NULL));
    return unboxedNumber(
        L, Tag, [&] { return B.effect(rt::CellNumber, Cell); }, Form,
        [&](Val Holds) {
          requireForm(L, TypeSite::Item, Form, Holds, [&] { return objectIn(L, Cell, false); });
        });
  }
  const bool IsBorrowed = How == Hold::Borrowed || (How == Hold::UnlessAtomic && Form.isAtomic());
  const Value Held =
      specialisedAs(L, objectIn(L, Cell, IsBorrowed), TypeSite::Item, Form, Likely.Inside);
  if (IsBorrowed && Held.has(Elements::Memory))
    L.Lazy.Borrowed.insert(Held.Data->Store);
  return Held;
}

void noteWrite(Lowering &L) {
  L.Whole.noteWrite(*L.Walk.Current);
  L.Now.HasActed = true;
}

} // namespace

Value requireEnvironment(Lowering &L, const Value &V, std::string_view Callee) {
  if (V.Is != Value::Boxed)
    leaveToR(L, {why::NotEnvironment, Callee});
  return V; // The host finds no cell in anything else.
}

Value readFrom(Lowering &L, const Variable &Where, WhenAbsent Absent) {
  if (const Guess Likely = guessAt(L, Where); isActive(Likely))
    return callActive(L, Where, Likely, {});
  const Node *Consumer = L.Lazy.Glanced;
  const bool IsGlanced = Consumer && Consumer->size() > 0 && &(*Consumer)[0] == L.Walk.Current &&
                         !L.Frames[L.Active].Code->IsPrelude;
  return read(L, Where, Absent,
              !IsGlanced              ? Hold::Kept
              : Consumer->Name == "[" ? Hold::UnlessAtomic // It may give the very list.
                                      : Hold::Borrowed);
}

Value borrowFrom(Lowering &L, const Variable &Where) {
  if (isActive(guessAt(L, Where)))
    L.giveUp(why::VariableNeedsR);
  return read(L, Where, WhenAbsent::Error, Hold::Borrowed);
}

Value functionIn(Lowering &L, const Variable &Where) {
  const Val Cell = cellOf(L, Where);
  require(L, L.B.equal(typeOfValue(L, Cell), RCC_LIST));
  return boxedValue(L.B, objectIn(L, Cell, false), guessAt(L, Where).Inside);
}

Val isBound(Lowering &L, const Variable &Where) {
  L.Whole.noteRead(*L.Walk.Current);
  return L.B.less(L.B.index(RCC_UNBOUND), typeIn(L.B, cellOf(L, Where)));
}

void writeTo(Lowering &L, const Variable &Where, const Value &New) {
  Builder &B = L.B;
  if (const Guess Likely = guessAt(L, Where); isActive(Likely)) {
    callActive(L, Where, Likely, {{.Known = completed(L, New)}});
    return;
  }
  noteField(L, knownName(Where), New);
  noteWrite(L);
  if (New.isScalar() && !New.Size.Names && New.widestType() <= RCC_DOUBLE) {
    const Val Number = asDouble(B, elementAt(B, New, linear(B.index(0))));
    return require(L, B.effect(rt::SetNumber, {L.task(), cellOf(L, Where), Number, New.Tag}));
  }
  const Val Object = boxed(L, New);
  require(L, B.effect(rt::SetObject, {L.task(), cellOf(L, Where), Object}));
}

void writeElement(Lowering &L, const Variable &Where, Val Index, Val Item, Val Tag) {
  Builder &B = L.B;
  noteWrite(L);
  const Val Bits =
      Item.type() == ir::Type::Reference ? B.call(rt::BitsOf, Item) : asDouble(B, Item);
  L.guard(B.effect(rt::SetElement, {L.task(), cellOf(L, Where), Index, Bits, Tag}),
          why::ListStoreInR, Assumption::InPlace);
}

void remove(Lowering &L, const Variable &Where) {
  noteWrite(L);
  require(L, L.B.effect(rt::SetObject, {L.task(), cellOf(L, Where), noObject(L.B)}));
}

Value countVariables(Lowering &L, const Value &Environment) {
  L.Whole.noteRead(*L.Walk.Current);
  const Val Count{L.B.effect(rt::CountVariables, {L.task(), objectOf(L, Environment)}).Def,
                  {-1, ir::IntMax}};
  require(L, L.B.lessEqual(L.B.index(0), Count));
  return scalar(L.B, L.B.narrow(Count, Range::lengths()), RCC_INTEGER);
}

Value listVariables(Lowering &L, const Value &Environment, Val TakesAll, Val Sorts) {
  if (!L.mayAssume(Assumption::PlainVariable))
    leaveToR(L, why::VariableNeedsR);
  L.Whole.noteRead(*L.Walk.Current);
  requireRoom(L);
  const Val Names =
      L.B.effect(rt::ListVariables, {L.task(), objectOf(L, Environment), TakesAll, Sorts});
  require(L, Names);
  return unboxed(L, Names, {RCC_STRING}, [&](Val Holds) { require(L, Holds); });
}

} // namespace rcc
