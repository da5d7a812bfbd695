// Lists.cpp: reaches into a list without taking it out of R.
//
//   p$rate            an input of its own, read before the region starts
//   x[[i]]$rate       asks the host, and bets on the type of what it gets
//   out[[i]] <- v     has the host put `v` into the list that the frame holds
//
// The last is seen by R at once. So it must be a statement, with a checkpoint after it. A list that
// is an item of an input has the first such item as its `Input`: a sample, which makes the first
// bet.
#include "frontend/lower/Lists.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Generic.h"
#include "frontend/lower/Items.h"
#include "frontend/lower/Labels.h"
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

Place placeOf(const Lowering &L, const Value &List) {
  return L.Result.Inputs[List.Input.value()].Where;
}

void requirePlain(Lowering &L, const Value &List) {
  if (!List.isBoxedInput())
    return;
  const InputType &Seen = L.Result.Inputs[List.Input.value()].Expected;
  if (Seen.Is == InputType::DataFrame)
    L.giveUp({why::UsesDataFrame, placeOf(L, List).Name});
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
  const Val Length = {L.B.effect(rt::CountItems, objectOf(L, List)).Def, {-1, ir::IntMax}};
  requireAnswer(L, L.B.lessEqual(L.B.index(0), Length));
  return L.B.narrow(Length, Range::lengths());
}

TypeProfile sampleAt(Lowering &L, const Place &Where) {
  const InputType Seen = observed(L, Where);
  return {Seen.Is == InputType::Sample ? Seen.Type : RCC_UNBOUND, Seen.Length == 1, Seen.Rank == 2,
          Seen.Labels != 0};
}

/// `Object`, which is bet to be like the sample at `Where`, or else like `Guess`.
Value likeSample(Lowering &L, Val Object, const std::optional<Place> &Where, TypeProfile Guess) {
  const bool HasProfile = L.Options.Types.contains({L.Walk.Current, TypeSite::Item});
  const TypeProfile Sample = Where && !HasProfile ? sampleAt(L, *Where) : TypeProfile();
  if (Where && Sample.Type == RCC_LIST) {
    Value Item = boxedValue(L.B, Object);
    Item.Input = L.Inputs.at(*Where);
    return Item;
  }
  if (Sample.isAtomic())
    Guess = Guess.MayBeNull ? Sample.commonTo({RCC_NULL}) : Sample;
  return specialised(L, Object, TypeSite::Item, Guess);
}

std::optional<Place> firstItemOf(const Lowering &L, const Value &List) {
  return List.Input ? std::optional(placeOf(L, List).below(Place::FirstItem)) : std::nullopt;
}

Val nameIn(Lowering &L, const Value &Subscript) {
  return requireElement(L, requireKind(L, Subscript, RCC_STRING));
}

Val objectNamed(Lowering &L, const Value &List, const Value &Name, bool Partly) {
  const Val Object = L.B.call(rt::Field, {objectOf(L, List), nameIn(L, Name), L.B.boolean(Partly)});
  L.guard(L.B.convert(Object, ir::Type::Bool, {}), why::NameInexact, Assumption::Native);
  return Object;
}

Value itemAt(Lowering &L, const Value &List, Val Index) {
  const Val Object = requireObject(L, L.B.call(rt::Item, {objectOf(L, List), Index}));
  return likeSample(L, Object, firstItemOf(L, List), List.Like);
}

Value itemOf(Lowering &L, const Value &List, const Value &Subscript) {
  if (Subscript.Is == Value::String && L.mayAssume(Assumption::Native))
    return fieldOf(L, List, Subscript.Text);
  if (selectsOne(Subscript))
    return itemAt(L, List, positionOf(L, Subscript));
  TypeProfile Guess = List.Like;
  Guess.MayBeNull = true;
  return likeSample(L, objectNamed(L, List, Subscript, false), firstItemOf(L, List), Guess);
}

bool holdsArguments(const Builtin &Row) {
  return Row.has(trait::Holds) || (Row.takesFunction() && Row.Lower);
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
  if (V.isBoxedInput() && Types->contains(RCC_LIST) &&
      L.Result.Inputs[V.Input.value()].Expected.Is == InputType::DataFrame)
    return L.B.boolean(true);
  requirePlain(L, V);
  const Val Type = L.B.call(rt::TypeOf, objectOf(L, V), {-1, RCC_LIST});
  requireAnswer(L, L.B.less(L.B.index(-1), Type));
  return isWithin(L.B, Type, *Types);
}

/// Whether it may refer to a part of a list, which R's count of references would not show.
bool mayHoldItem(const Value &V) {
  if (V.Is == Value::Array)
    return V.isList() || readsObject(V);
  return llvm::any_of(V.Items, mayHoldItem);
}

bool fills(const Node &N, const std::string &Name) {
  if (N.Is != Form::Assign || !N.Before || !N.Before->Loop || N.assignedVariable().Name != Name)
    return false;
  if (N[1].Is == Form::Constant && N[1].Type == RCC_NULL && N[0].isCallOf("[[") &&
      N[0][0].Is == Form::Symbol)
    return false;
  if (const Node *Access = N.firstAccess())
    return Access->isCallOf("[[") || Access->isCallOf("$");
  const Node &New = N[1];
  return (New.isCallOf("c") || New.isCallOf("append")) && New.size() == 2 &&
         New[0].Is == Form::Symbol && New[0].Name == Name && New[1].isCallOf("list");
}

} // namespace

Val objectOf(Lowering &L, const Value &Boxed) {
  if (!Boxed.isBoxedInput())
    return Boxed.Items[0].Data->Items[0];
  const Val Arguments[] = {L.task(), L.B.index(Boxed.Input.value())};
  return isFilled(L, Boxed) ? L.B.effect(rt::InputList, Arguments)
                            : L.B.call(rt::InputList, Arguments);
}

Val indexOf(Lowering &L, const Value &List, const Value &Subscript, Assumption Assumed) {
  if (selectsOne(Subscript))
    return positionOf(L, Subscript);
  const Val Index =
      L.B.call(rt::FindItem, {objectOf(L, List), nameIn(L, Subscript), L.B.boolean(false)},
               {-2, ir::IntMax - 1});
  L.guard(L.B.less(L.B.index(-2), Index), why::NameInexact, Assumed);
  return Index;
}

// A variable that a loop of the region also gives another list has to be the region's own.
bool isFilled(const Lowering &L, const Value &List) {
  if (!List.isBoxedInput() || L.Result.Inputs[List.Input.value()].Expected.Is != InputType::List)
    return false;
  const Place Where = placeOf(L, List);
  if (Where.Scope != Place::Frame || L.Inputs.isRecord({.Name = Where.Name}))
    return false;
  bool IsFilled = false, IsReplaced = false;
  forEachNode(L.Options.Stop ? *L.Start.At : L.Whole.root().body(), [&](const Node &N) {
    const bool Fills = N.Owner == &L.Whole.root() && fills(N, Where.Name);
    IsFilled |= Fills;
    IsReplaced |= !Fills && N.Is == Form::Assign && N.Before && N.Before->Loop &&
                  N.assignedVariable().Name == Where.Name;
  });
  return IsFilled && !IsReplaced;
}

bool fillsInPlace(const Lowering &L, const Node &Assignment, const Value &List) {
  const std::string &Name = Assignment.assignedVariable().Name;
  return isFilled(L, List) && L.isAtRoot() && placeOf(L, List) == Place{.Name = Name} &&
         !L.Now.Variables.contains({0, Name}) && fills(Assignment, Name);
}

Value fieldOf(Lowering &L, const Value &List, const std::string &Name) {
  if (Name.empty() || Name.find_first_of("\n\r\t\f") != std::string::npos)
    L.giveUp(why::NameUnusual);
  if (List.isBoxedInput() &&
      L.Result.Inputs[List.Input.value()].Expected.Is != InputType::DataFrame)
    requirePlain(L, List);
  if (List.isBoxedInput() && !isFilled(L, List))
    return requireInput(L, placeOf(L, List).below(Name));
  if (!llvm::isASCII(Name))
    L.giveUp(why::NameNotAscii);
  const Val Object = objectNamed(L, List, {.Is = Value::String, .Text = Name}, true);
  const TypeProfile Guess = L.Seen.FieldTypes[Name];
  std::optional<Place> Sample;
  if (List.Input)
    Sample = placeOf(L, List).below(Name).below(Place::AsSample);
  for (const Place &Other : L.Seen.Samples)
    if (const Place Part = Other.below(Name); !Sample && sampleAt(L, Part).Type > RCC_NULL)
      Sample = Part;
  return likeSample(L, Object, Sample, Guess);
}

TypeProfile guessAtItems(Lowering &L, const Value &List) {
  const std::optional<Place> First = firstItemOf(L, List);
  const TypeProfile Guess = First ? sampleAt(L, *First) : List.Like;
  if (First && Guess.Type == RCC_LIST)
    L.Seen.Samples.insert(*First);
  return Guess;
}

void specialiseOperands(Lowering &L, const Builtin &Row, llvm::MutableArrayRef<Actual> Actuals) {
  if (typesTestedBy(Row) || holdsArguments(Row) || !mayOperate(L, Row) ||
      L.Frames[L.Active].Code->IsPrelude)
    return;
  for (auto [Position, Given] : llvm::enumerate(Actuals))
    if (Value &V = Given.Known;
        V.Is == Value::Boxed && !V.isBoxedInput() && (Position > 0 || !Row.has(trait::ReadsBoxed)))
      if (const Value Typed =
              specialised(L, objectOf(L, V), TypeSite::FirstOperand + static_cast<int>(Position));
          Typed.Is != Value::Boxed)
        V = Typed;
}

std::optional<Value> callOnBoxed(Lowering &L, const Builtin &Row, llvm::ArrayRef<Actual> Actuals) {
  const Actual *Found =
      llvm::find_if(Actuals, [](const Actual &Each) { return Each.Known.Is == Value::Boxed; });
  if (Found == Actuals.end())
    return std::nullopt;
  const Value &List = Found->Known;
  if (const std::optional<Val> Answer = testType(L, Row, List))
    return scalar(L.B, *Answer, RCC_LOGICAL);
  if (holdsArguments(Row) &&
      llvm::none_of(Actuals, [&](const Actual &Each) { return isFilled(L, Each.Known); }))
    return std::nullopt;
  requirePlain(L, List);
  if (Row.Name == "length" || Row.Name == "seq_along") {
    Value Length = scalar(L.B, lengthOfList(L, List), RCC_INTEGER);
    return Row.Name == "length" ? Length : callBuiltin(L, "seq_len", Length);
  }
  if (Row.Name == "names" && !isFilled(L, List))
    return labelsAlong(L, {.Length = lengthOfList(L, List), .Names = namesOfList(L, List)}, 0);
  if (Row.Name == "[" && Actuals.size() == 2 && Found == Actuals.data() &&
      Actuals[1].Name.empty() && Actuals[1].Known.Is == Value::Array && mayBeItems(L, List))
    return callBuiltin(L, "[", {asItems(L, List), Actuals[1].Known});
  if (Row.Name == "[[" && Actuals.size() == 2 && Found == Actuals.data() && Actuals[1].Name.empty())
    return itemOf(L, List, Actuals[1].Known);
  if (List.isBoxedInput())
    L.giveUp({why::PassesList, placeOf(L, List).Name, Row.Name});
  L.giveUp({why::PassesBoxed, Row.Name});
}

Value withItem(Lowering &L, const Value &List, const Value &Subscript, const Value &New) {
  requirePlain(L, List);
  requireKeepable(L, List, 0);
  if (!L.mayAssume(Assumption::Native))
    L.giveUp(why::ListStoreInR);
  if (Subscript.Is == Value::String)
    L.Seen.FieldTypes[Subscript.Text] = L.Seen.FieldTypes[Subscript.Text].commonTo(profileOf(New));
  const Val Index = indexOf(L, List, Subscript), Item = boxed(L, New);
  requireRoom(L);
  const Val Copy = L.B.effect(rt::WithItem, {L.task(), objectOf(L, List), Index, Item});
  L.guard(L.B.convert(Copy, ir::Type::Bool, {}), why::ListStoreInR, Assumption::Native);
  Value Changed = boxedValue(L.B, Copy);
  std::tie(Changed.Input, Changed.Like) = std::tie(List.Input, List.Like);
  return Changed;
}

void storeItem(Lowering &L, const Node &Assignment, const Value &List,
               const std::optional<Value> &Subscript, const Value &New) {
  Builder &B = L.B;
  requirePlain(L, List);
  // c() would drop any attribute but the names.
  Val Index = Subscript ? indexOf(L, List, *Subscript)
                        : lengthIf(L, objectOf(L, List), {.Type = RCC_LIST, .HasLabels = true});
  Index = L.check(Index, B.index(ir::IntMax), why::ListStoreNotPositive);
  const Val Object = boxed(L, requireNotNull(L, New));
  L.prune(*Assignment.Before->Next);
  completeLazyValues(L);
  L.guard(B.effect(rt::PutItem, {L.task(), B.index(List.Input.value()), Index, Object}),
          why::OutOfMemory);
  L.Storing.MustCheckpoint = true;
}

Value storeNumber(Lowering &L, const Node &Assignment, const Value &List, std::vector<Val> Path,
                  Val Position, const Value &New) {
  Builder &B = L.B;
  const Value Given = requireNumbers(L, New);
  if (Path.size() > RCC_DEEPEST_ITEM || !Given.isScalar() || Given.Size.Names)
    L.giveUp(why::ListStoreUnusual);
  const Val Number = asDouble(B, requireScalar(L, Given));
  L.prune(*Assignment.Before->Next);
  completeLazyValues(L);
  if (llvm::any_of(llvm::make_second_range(L.Now.Variables), mayHoldItem))
    L.giveUp(why::KeepsFilledList);
  for (Val &Index : Path)
    Index = L.check(Index, B.index(ir::IntMax), why::ListStoreNotPositive, Assumption::InPlace);
  Path.resize(RCC_DEEPEST_ITEM, B.index(-1));
  L.guard(
      B.effect(rt::StoreNumber, {L.task(), B.index(List.Input.value()), Path[0], Path[1], Path[2],
                                 Position ? Position : B.subtract(B.index(0), Given.Tag), Number}),
      why::ListStoreInR, Assumption::InPlace);
  L.Storing.MustCheckpoint = true;
  return New;
}

Value requireSequence(Lowering &L, const Value &V) {
  if (!V.isList())
    return asVector(L, V);
  if (V.Is == Value::Array)
    return requireNotNull(L, V);
  requirePlain(L, V);
  requireKeepable(L, V, 0);
  return V.Is == Value::Boxed ? V : asBoxed(L, V);
}

Val lengthOfSequence(Lowering &L, const Value &Sequence) {
  return Sequence.Is == Value::Boxed ? lengthOfList(L, Sequence) : Sequence.Size.Length;
}

Value itemOfSequence(Lowering &L, const Value &Sequence, Val Index) {
  if (Sequence.Is == Value::Boxed)
    return itemAt(L, Sequence, Index);
  Val Item = elementAt(L.B, Sequence, linear(Index));
  if (Sequence.widestType() != RCC_LIST)
    return registers(L.B, {Item}, Sequence.Tag, {L.B.index(1)});
  return specialised(L, Item, TypeSite::Item, Sequence.Like);
}

Labels namesOfList(Lowering &L, const Value &List) {
  const InputType Seen = List.Input ? L.Result.Inputs[*List.Input].Expected : InputType();
  if (List.isBoxedInput())
    return Seen.Labels == 0 ? Labels() : labelsOfInput(L.B, List.Input.value(), Seen);
  const Labels Names = labelsOfObject(L, objectOf(L, List), false);
  const bool HasNone =
      Seen.Labels == 0 && L.bet(L.B.equal(Names.First, 0), {L.Walk.Current, Assumption::BareList});
  return HasNone ? Labels() : Names;
}

} // namespace rcc
