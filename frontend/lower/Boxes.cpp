// Boxes.cpp: a boxed value is a reference to any R object.
//
//   out[[i]] <- list(id = i, at = c(x, y))    # the host builds the object, as it would at an exit
//   node$key < key                            # the field is bet to be of the type that it has had
//
// An object never changes once it is made, so its elements are read where they are. Items that
// hold one vector share it: the host remembers what it last made of each buffer, and compares the
// elements only if a store may have changed them.
#include "frontend/lower/Boxes.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Closures.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Phi.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Slots.h"
#include "frontend/lower/Variables.h"
#include "rt_headers/rcc_list.h"

namespace rcc {

using ir::Builder;

namespace {

/// Whether the host would make a new vector of `V` each time, and that may be long.
bool isBuiltAnew(const Value &V) {
  if (V.has(Elements::Sequence))
    return !V.Tag.is(RCC_INTEGER) || V.Data->By.is(0) || V.Size.rank() > 0;
  return V.has(Elements::Memory) && (V.IsCopy || !V.Data->isWholeStorage() ||
                                     !(V.Data->Store->Buffer || V.Data->Store->Input));
}

/// Gives such a part of `V` a buffer, if a variable has held it since before this iteration. The
/// loop then makes that copy in front of itself, and all its items share one vector.
Value withSharedParts(Lowering &L, Value V) {
  for (Value &Item : V.Items)
    Item = withSharedParts(L, Item);
  if (!L.Loop.Head || !isBuiltAnew(V))
    return V;
  for (auto &[Name, Held] : L.Now.Variables) {
    auto Before = L.Loop.Head->find(Name);
    if (Before == L.Loop.Head->end() || !isSameValue(Before->second, Held) || !isSameValue(Held, V))
      continue;
    Held = copyOf(L, V, V.widestType());
    Held.Like = V.Like;
    return Held;
  }
  return V;
}

void noteFields(Lowering &L, const Value &V) {
  for (auto [Name, Item] : llvm::zip(V.Names, V.Items)) {
    noteField(L, Name, Item);
    noteFields(L, Item);
  }
}

Val built(Lowering &L, const Value &V) {
  Builder &B = L.B;
  if (V.isScalar() && !V.Size.Names && V.widestType() <= RCC_DOUBLE) {
    const Val Number = asDouble(B, elementAt(B, V, linear(B.index(0))));
    const bool IsConstant = Number.Def->is(ir::Opcode::Constant) && V.Tag.constant();
    return B.effect(IsConstant ? rt::BoxConstant : rt::BoxNumber, {L.task(), Number, V.Tag});
  }
  SlotWriter Slots(L);
  L.Result.Boxes.push_back(Slots.write(V));
  if (L.Loop.Head && L.Recursions.empty())
    L.Memory.noteBoxed(L.Result.Boxes.size() - 1, Slots.Buffers);
  return B.effect(rt::Box,
                  {L.task(), B.index(std::ssize(L.Result.Boxes) - 1), B.name(rt::OutputSlots)});
}

} // namespace

Value unboxedNumber(Lowering &L, Val Tag, llvm::function_ref<Val()> Read, const TypeProfile &Form,
                    llvm::function_ref<void(Val)> Require) {
  Builder &B = L.B;
  const Range Numbers{Form.MayBeNarrower ? RCC_LOGICAL : Form.Type, Form.Type};
  Require(B.either(isWithin(B, Tag, Numbers),
                   B.both(B.boolean(Form.MayBeNull), B.equal(Tag, RCC_NULL))));
  return registers(B, {represent(B, Read(), storedAs(Form.Type))},
                   B.narrow(Tag, {Form.MayBeNull ? RCC_NULL : Numbers.Low, Numbers.High}),
                   {B.index(1)});
}

bool isBoxable(const Value &V) {
  return V.hasFields() ? llvm::all_of(V.Items, isBoxable)
                       : V.Is == Value::Array || V.Is == Value::String || V.Is == Value::Boxed;
}

void requireRoom(Lowering &L) {
  L.guard(L.B.effect(rt::MayKeep, {L.task(), L.B.boolean(L.Loop.HasCheckpoints)}),
          why::TooManyObjects);
}

Val boxed(Lowering &L, const Value &Any) {
  const Value Given = withBoxedClosures(L, Any, -1);
  if (!isBoxable(Given))
    L.giveUp(why::ItemUnusable);
  requireKnownLabels(L, Given, why::ItemUnusable);
  const Value V = keepable(L, Given, 0);
  if ((V.Is == Value::Boxed && V.Means != Output::Bared) || V.isVoid())
    return V.isVoid() ? nullObject(L.B) : objectOf(L, V);
  noteFields(L, V);
  const Value Complete = completed(L, V);
  const Value Shared = L.Recursions.empty() ? withSharedParts(L, Complete) : Complete;
  requireRoom(L);
  const Val Object = built(L, Shared);
  requireAllocated(L, Object);
  return Object;
}

Value boxedValue(Builder &B, Val Object, const ListProfile *Like) {
  return {.Is = Value::Boxed, .Like = Like, .Items = {scalar(B, Object, RCC_LIST)}};
}

Value asBoxed(Lowering &L, const Value &V) {
  Builder &B = L.B;
  const Val Object = boxed(L, V);
  const Val IsUnbound = V.Is == Value::Array ? B.equal(V.Tag, RCC_UNBOUND) : B.boolean(false);
  return boxedValue(B, B.select(IsUnbound, noObject(B), Object), contentsOf(L, V));
}

Val lengthIf(Lowering &L, Val Object, const TypeProfile &Form) {
  int Allowed = (Form.IsMatrix ? RCC_AS_MATRIX : 0) + (Form.HasLabels ? RCC_WITH_LABELS : 0) +
                (Form.HasOthers ? RCC_WITH_OTHERS : 0);
  return L.B.call(rt::LengthIf, {Object, typeName(L.B, Form.Type), L.B.index(Allowed)},
                  {-1, ir::IntMax});
}

Value unboxed(Lowering &L, Val Object, const TypeProfile &Form,
              llvm::function_ref<void(Val)> Require) {
  Builder &B = L.B;
  if (Form.isBareNumber())
    return unboxedNumber(
        L, B.call(rt::NumberType, Object, {-1, RCC_DOUBLE}),
        [&] { return B.call(rt::NumberOf, Object); }, Form, Require);
  const Val IsNull = Form.MayBeNull ? B.equal(Object, nullObject(B)) : B.boolean(false);
  const Val Length = lengthIf(L, Object, Form);
  const int Few = Form.IsScalar ? 1 : Form.Length;
  Require(B.either(IsNull, Few > 0 ? B.equal(Length, Few) : B.lessEqual(B.index(0), Length)));
  Shape Size{Few > 0 ? B.index(Few) : B.max(Length, B.index(0))};
  if (Form.IsMatrix) {
    Size.Rows = B.call(rt::RowsOf, Object, Range::lengths());
    Size.Columns = B.call(rt::ColumnsOf, Object, Range::lengths());
  }
  if (Form.HasLabels)
    Size.Names = labelsOfObject(L, Object, Form.IsMatrix);
  const Val Data = B.effect(rt::ElementsOf, {L.task(), Object}, pointerTo(Form.Type));
  requireAllocated(L, Data);
  const Val Tag = B.select(IsNull, B.index(RCC_NULL), B.index(Form.Type));
  std::vector<Val> Items(Few);
  for (auto [Position, Item] : llvm::enumerate(Items))
    Item = B.load(Data, B.index(static_cast<std::int64_t>(Position)));
  return Few > 0 ? registers(B, std::move(Items), Tag, Size)
                 : inMemory(B, L.Memory.newStorage({.Data = Data, .IsLent = true}), Tag, Size);
}

TypeProfile expectedAt(const Lowering &L, int Role, const Guess &Likely) {
  const Node &Here = *L.Walk.Current;
  // What a variable has held at one place, it is likely to hold at the others.
  std::optional<TypeProfile> Known;
  if (const auto Own = L.Options.Types.find({&Here, Role}); Own != L.Options.Types.end())
    Known = Own->second;
  if (Here.Is == Form::Symbol)
    for (const auto &[Site, Seen] : L.Options.Types)
      if (Site.Is == Role && Site.At->Is == Form::Symbol && Site.At->Name == Here.Name &&
          Site.At->Owner == Here.Owner)
        Known = Known.value_or(Seen).commonTo(Seen);
  const auto Earlier = L.Options.Guessed.find({&Here, Role});
  return Known                                     ? *Known
         : Likely.Type.isAtomic() || Likely.Inside ? Likely.Type
         : Earlier != L.Options.Guessed.end()      ? Earlier->second
                                                   : TypeProfile();
}

void requireForm(Lowering &L, int Role, const TypeProfile &Form, Val Holds,
                 llvm::function_ref<Val()> Object) {
  Builder &B = L.B;
  L.Result.TypeBets.push_back({{L.Walk.Current, Role}, Form});
  const Val Bet = B.index(std::ssize(L.Result.TypeBets) - 1);
  if (Form.Type == RCC_UNBOUND)
    return L.guard(B.effect(rt::Profile, {L.task(), Bet, Object()}), {});
  if (!B.isKnown(Holds))
    B.when(B.invert(Holds), [&] { B.effect(rt::Profile, {L.task(), Bet, Object()}); });
  L.guard(Holds, why::ItemUnlike);
}

Value specialisedAs(Lowering &L, Val Object, int Role, const TypeProfile &Form,
                    const ListProfile *Like) {
  auto Require = [&](Val Holds) { requireForm(L, Role, Form, Holds, [&] { return Object; }); };
  if (Form.Type == RCC_UNBOUND)
    Require({});
  return Form.Type == RCC_LIST || Form.Type == RCC_UNBOUND ? boxedValue(L.B, Object, Like)
                                                           : unboxed(L, Object, Form, Require);
}

Value specialised(Lowering &L, Val Object, int Role, const Guess &Likely) {
  return specialisedAs(L, Object, Role, expectedAt(L, Role, Likely), Likely.Inside);
}

Value numberIfBoxed(Lowering &L, const Value &V) {
  if (V.Is != Value::Boxed || V.isBoxedInput())
    return V;
  return unboxed(L, objectOf(L, V), {.Type = RCC_DOUBLE, .IsScalar = true, .MayBeNarrower = true},
                 [&](Val Holds) { L.guard(Holds, why::NeedsOneValue); });
}

} // namespace rcc
