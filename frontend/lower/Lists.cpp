// Lists.cpp: reaches into a list without taking it out of R.
//
//   p$rate            an input of its own, read before the region starts
//   x[[i]]$rate       asks the host, and bets on the type of what it gets
#include "frontend/lower/Lists.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Filling.h"
#include "frontend/lower/Generic.h"
#include "frontend/lower/Items.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Objects.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Strings.h"
#include "frontend/lower/Subscripts.h"
#include "frontend/lower/Variables.h"
#include "frontend/syntax/Builtin.h"
#include "rt_headers/rcc_list.h"

#include "llvm/ADT/StringExtras.h"

namespace rcc {

using ir::Builder;

namespace {

void requirePlain(Lowering &L, const Value &List) {
  if (!List.isBoxedInput())
    return;
  const InputType &Seen = L.Result.Inputs[List.Input.value()].Expected;
  if (Seen.Is != InputType::List)
    L.giveUp({why::ReadsInput, placeOf(L, List).Name, Seen.Obstacle});
}

/// For a routine that leaves to R all but plain lists.
void requireAnswer(Lowering &L, Val IsAnswer) {
  L.guard(IsAnswer, why::NotPlainList, Assumption::Native);
}

Val requireObject(Lowering &L, Val Object) {
  requireAnswer(L, L.B.convert(Object, ir::Type::Bool, {}));
  return Object;
}

Val lengthOfList(Lowering &L, const Value &List) {
  const Val Length = {L.B.effect(rt::CountElements, plainObjectOf(L, List)).Def, {-1, ir::IntMax}};
  requireAnswer(L, L.B.lessEqual(L.B.index(0), Length));
  return L.B.narrow(Length, Range::lengths());
}

Val nameIn(Lowering &L, const Value &Subscript) {
  return requireElement(L, requireKind(L, Subscript, RCC_STRING));
}

Val objectNamed(Lowering &L, const Value &List, const Value &Name, bool Partly) {
  const Val Object =
      L.B.call(rt::Field, {plainObjectOf(L, List), nameIn(L, Name), L.B.boolean(Partly)});
  L.guard(L.B.convert(Object, ir::Type::Bool, {}), why::NameInexact, Assumption::Native);
  return Object;
}

Value itemAt(Lowering &L, const Value &List, Val Index) {
  const Val Object = requireObject(L, L.B.call(rt::Item, {plainObjectOf(L, List), Index}));
  return specialised(L, Object, TypeSite::Item, guessAtItems(L, List));
}

Value itemOf(Lowering &L, const Value &List, const Value &Subscript) {
  if (Subscript.Is == Value::String && L.mayAssume(Assumption::Native))
    return fieldOf(L, List, Subscript.Text);
  if (selectsOne(Subscript))
    return itemAt(L, List, positionOf(L, Subscript));
  Guess Likely = guessAtItems(L, List);
  Likely.absorb({{RCC_NULL}});
  return specialised(L, objectNamed(L, List, Subscript, false), TypeSite::Item, Likely);
}

bool holdsArguments(const Builtin &Row) {
  return Row.has(trait::Holds | trait::SeesClass) || (Row.takesFunction() && Row.Lower);
}

/// The answer of `is.list()` and its kind; absent for any other row.
std::optional<Val> testType(Lowering &L, const Builtin &Row, const Value &V) {
  const std::optional<Range> Types = typesTestedBy(Row);
  if (!Types)
    return std::nullopt;
  if (V.isBoxedInput() && L.Result.Inputs[V.Input.value()].Expected.Is == InputType::List)
    return L.B.boolean(Types->contains(RCC_LIST));
  if (Types->contains(RCC_NULL))
    return V.isBoxedInput() ? L.B.boolean(false) : L.B.equal(objectOf(L, V), nullObject(L.B));
  const Val Object = Row.has(trait::IgnoresClass) ? objectOf(L, V) : plainObjectOf(L, V);
  const Val Type = L.B.call(rt::TypeOf, Object, {-1, RCC_LIST});
  if (Types->contains(RCC_LIST)) // A pairlist is one too.
    requireAnswer(L, L.B.less(L.B.index(-1), Type));
  return isWithin(L.B, Type, *Types);
}

} // namespace

Val objectOf(Lowering &L, const Value &Boxed) {
  if (!Boxed.isBoxedInput())
    return Boxed.Items[0].Data->Items[0];
  const Val Arguments[] = {L.task(), L.B.index(Boxed.Input.value())};
  return isFilled(L, Boxed) ? L.B.effect(rt::InputList, Arguments)
                            : L.B.call(rt::InputList, Arguments);
}

Val plainObjectOf(Lowering &L, const Value &Boxed, Assumption Assumed) {
  const Val Object = objectOf(L, Boxed);
  const ObjectShape *Known = knownShape(L, Boxed);
  L.guard(Known ? L.B.boolean(!Known->isObject()) : L.B.call(rt::IsPlain, Object),
          why::NotPlainList, Assumed);
  return Object;
}

Place placeOf(const Lowering &L, const Value &BoxedInput) {
  return L.Result.Inputs[BoxedInput.Input.value()].Where;
}

Val indexOf(Lowering &L, const Value &List, const Value &Subscript, Assumption Assumed) {
  if (selectsOne(Subscript))
    return positionOf(L, Subscript);
  const Val Index = L.B.call(
      rt::FindItem, {plainObjectOf(L, List, Assumed), nameIn(L, Subscript), L.B.boolean(false)},
      {-2, ir::IntMax - 1});
  L.guard(L.B.less(L.B.index(-2), Index), why::NameInexact, Assumed);
  return Index;
}

Value fieldOf(Lowering &L, const Value &List, const std::string &Name) {
  if (Name.empty() || Name.find('\n') != std::string::npos)
    L.giveUp(why::NameUnusual);
  requirePlain(L, List);
  if (List.isBoxedInput() && !isFilled(L, List))
    return requireInput(L, placeOf(L, List).below({Step::Field, Name}));
  if (!llvm::isASCII(Name))
    L.giveUp(why::NameNotAscii);
  const Val Object = objectNamed(L, List, {.Is = Value::String, .Text = Name}, true);
  return specialised(L, Object, TypeSite::Item, guessAtField(L, List, Name));
}

void specialiseOperands(Lowering &L, const Builtin &Row, llvm::MutableArrayRef<Actual> Actuals) {
  if (typesTestedBy(Row) || holdsArguments(Row) || !mayOperate(L, Row) ||
      L.Frames[L.Active].Code->IsPrelude)
    return;
  for (auto [Position, Given] : llvm::enumerate(Actuals))
    if (Value &V = Given.Known; V.Is == Value::Boxed && !V.isBoxedInput() &&
                                V.Means != Output::Bared &&
                                (Position > 0 || !Row.has(trait::ReadsBoxed)))
      if (const Value Typed =
              specialised(L, objectOf(L, V), TypeSite::FirstOperand + static_cast<int>(Position));
          Typed.Is != Value::Boxed)
        V = Typed;
}

std::optional<Value> lengthOfBoxed(Lowering &L, const Value &List, const Value *) {
  return scalar(L.B, lengthOfList(L, List), RCC_INTEGER);
}

std::optional<Value> positionsOfBoxed(Lowering &L, const Value &List, const Value *) {
  return callBuiltin(L, "seq_len", scalar(L.B, lengthOfList(L, List), RCC_INTEGER));
}

std::optional<Value> namesOfBoxed(Lowering &L, const Value &List, const Value *) {
  if (isFilled(L, List))
    return std::nullopt;
  return labelsAlong(L,
                     {.Length = lengthOfList(L, List),
                      .Names = List.isBoxedInput() ? namesOfList(L, List)
                                                   : labelsOfObject(L, objectOf(L, List), false)},
                     0);
}

std::optional<Value> subsetOfBoxed(Lowering &L, const Value &List, const Value *Subscript) {
  if (!Subscript || Subscript->Is != Value::Array || !mayBeItems(L, List) ||
      (!contentsOf(L, List) && mayOperate(L, *findBuiltin("["))))
    return std::nullopt;
  return callBuiltin(L, "[", {asItems(L, List), *Subscript});
}

std::optional<Value> itemOfBoxed(Lowering &L, const Value &List, const Value *Subscript) {
  return Subscript ? std::optional(itemOf(L, List, *Subscript)) : std::nullopt;
}

std::optional<Value> callOnBoxed(Lowering &L, const Builtin &Row, llvm::ArrayRef<Actual> Actuals) {
  const Actual *Found =
      llvm::find_if(Actuals, [](const Actual &Each) { return Each.Known.Is == Value::Boxed; });
  if (Found == Actuals.end())
    return std::nullopt;
  const Value &List = Found->Known;
  if (const std::optional<Val> Answer = testType(L, Row, List))
    return scalar(L.B, *Answer, RCC_LOGICAL);
  if (holdsArguments(Row))
    return std::nullopt;
  requirePlain(L, List);
  const bool HasSubscript = Actuals.size() == 2 && Actuals[1].Name.empty();
  if (Row.OnBoxed && Found == Actuals.data() && (HasSubscript || Actuals.size() == 1))
    if (std::optional<Value> Result =
            Row.OnBoxed(L, List, HasSubscript ? &Actuals[1].Known : nullptr))
      return Result;
  if (List.isBoxedInput())
    L.giveUp({why::PassesList, placeOf(L, List).Name, Row.Name});
  L.giveUp({why::PassesBoxed, Row.Name});
}

Value withItem(Lowering &L, const Value &List, const Value &Subscript, const Value &New) {
  Builder &B = L.B;
  requirePlain(L, List);
  if (!L.mayAssume(Assumption::Native))
    L.giveUp(why::ListStoreInR);
  if (Subscript.Is == Value::String)
    noteField(L, Subscript.Text, New);
  const Val Index = indexOf(L, List, Subscript), Item = boxed(L, New);
  const Val Name = selectsOne(Subscript) ? noObject(B) : nameIn(L, Subscript);
  const bool IsBared = List.Means == Output::Bared;
  if (!IsBared)
    plainObjectOf(L, List);
  const Val Old = IsBared ? objectOf(L, List) : boxed(L, List);
  requireRoom(L);
  const Val Copy = B.effect(rt::WithItem, {L.task(), Old, Index, Name, Item});
  L.guard(B.convert(Copy, ir::Type::Bool, {}), why::ListStoreInR, Assumption::Native);
  Value Changed = boxedValue(B, Copy, listOf(L, guessFrom(L, New), contentsOf(L, List)));
  Changed.Means = List.Means;
  return Changed;
}

Value requireSequence(Lowering &L, const Value &V) {
  if (V.Is == Value::Attributed && !V.Class)
    return requireSequence(L, V.Items[0]);
  if (!V.isList())
    return asVector(L, V);
  if (V.Is == Value::Array)
    return requireNotNull(L, V);
  requirePlain(L, V);
  if (isFilled(L, V)) // Only a statement of the root function can store into it.
    return boxedValue(L.B, objectOf(L, V), contentsOf(L, V));
  return V.Is == Value::Boxed ? V : asBoxed(L, V);
}

Val lengthOfSequence(Lowering &L, const Value &Sequence) {
  if (Sequence.Is != Value::Boxed)
    return Sequence.Size.Length;
  const Val Type = L.B.call(rt::TypeOf, objectOf(L, Sequence), {-1, RCC_LIST});
  requireAnswer(L, L.B.either(L.B.equal(Type, RCC_LIST), L.B.equal(Type, RCC_NULL)));
  return lengthOfList(L, Sequence);
}

Value itemOfSequence(Lowering &L, const Value &Sequence, Val Index) {
  if (Sequence.Is == Value::Boxed)
    return itemAt(L, Sequence, Index);
  Val Item = elementAt(L.B, Sequence, linear(Index));
  if (Sequence.widestType() != RCC_LIST)
    return registers(L.B, {Item}, Sequence.Tag, {L.B.index(1)});
  return specialised(L, Item, TypeSite::Item, guessAtItems(L, Sequence));
}

Labels namesOfList(Lowering &L, const Value &List) {
  if (List.isBoxedInput()) {
    const InputType Seen = L.Result.Inputs[List.Input.value()].Expected;
    return Seen.Labels == 0 ? Labels() : labelsOfInput(L.B, List.Input.value(), Seen);
  }
  const Labels Names = labelsOfObject(L, objectOf(L, List), false);
  const bool HasNone = (!List.Like || List.Like->Fields.empty()) &&
                       L.bet(L.B.equal(Names.First, 0), {L.Walk.Current, Assumption::BareList});
  return HasNone ? Labels() : Names;
}

} // namespace rcc
