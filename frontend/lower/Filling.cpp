// Filling.cpp: the host stores into a list that the frame holds, as R would.
//
//   out[[i]] <- v
//   layers[[k]]$weights[i, ] <- w    # in place at each level that nothing else refers to
//
// R sees that at once. So it must be a statement, with a checkpoint after it. R does not count the
// references that are in registers and buffers, so those are compared with each level first.
#include "frontend/lower/Filling.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Objects.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Variables.h"
#include "rt_headers/rcc_list.h"

namespace rcc {

using ir::Builder;

namespace {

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

/// Whether it stores into a vector inside the list, which may be too long to copy.
bool fillsVector(const Node &N, const std::string &Name) {
  return fills(N, Name) && N[0].isCallOf("[") && N.firstAccess() != &N[0];
}

// A list that a loop also replaces is quicker as the region's own, unless vectors in it change.
Findings::Filling fillingOf(Lowering &L, const std::string &Name) {
  const auto [Known, IsNew] = L.Seen.Fillings.try_emplace(Name);
  if (!IsNew)
    return Known->second;
  bool IsFilled = false, IsDeep = false, IsReplaced = false, IsByStatements = true;
  forEachNode(L.Options.Stop ? *L.Start.At : L.Whole.root().body(), [&](const Node &N) {
    if ((N.Is != Form::Assign && N.Is != Form::For) || N.Owner != &L.Whole.root() ||
        N.assignedVariable().Name != Name)
      return;
    IsFilled |= fills(N, Name);
    IsDeep |= fillsVector(N, Name);
    IsReplaced |= !fills(N, Name) && (!N.Before || N.Before->Loop || N.Is == Form::For);
    IsByStatements &= N.Is == Form::Assign && N.Before;
  });
  return Known->second = IsDeep && IsByStatements  ? Findings::Always
                         : IsFilled && !IsReplaced ? Findings::UntilReplaced
                                                   : Findings::Never;
}

/// Whether `V` may refer to one of `Objects`, or read `Elements`.
Val refersTo(Lowering &L, const Value &V, llvm::ArrayRef<Val> Objects, Val Elements) {
  constexpr int MostCompared = 16;
  Builder &B = L.B;
  Val Found = B.boolean(false);
  for (const Value &Item : V.Items)
    Found = B.either(Found, refersTo(L, Item, Objects, Elements));
  if (V.Is != Value::Array || V.isVoid())
    return Found;
  auto IsOneOfThem = [&](Val Item) {
    Val Any = B.boolean(false);
    for (const Val Object : Objects)
      Any = B.either(Any, B.equal(Item, Object));
    return Any;
  };
  if (V.has(Elements::Registers)) {
    for (const Val Item : V.isList() ? V.Data->Items : std::vector<Val>())
      Found = B.either(Found, IsOneOfThem(Item));
    return Found;
  }
  if (V.isList()) {
    const Val Length = lengthOf(B, V), IsLong = B.less(B.index(MostCompared), Length);
    ir::Op *Any = B.variable(ir::Type::Bool, "refers");
    B.write(Any, IsLong);
    forEachIndex(
        L, B.select(IsLong, B.index(0), Length),
        [&](Val Index) {
          B.write(Any, B.either(B.read(Any, {0, 1}), IsOneOfThem(elementAt(B, V, linear(Index)))));
        },
        false);
    // It may also be a view of one of them.
    return B.either(B.read(Any, {0, 1}), B.boolean(readsObject(V)));
  }
  const bool MayRead = V.has(Elements::Memory) && readsObject(V);
  return MayRead && Elements && V.Data->Store->Data.type() == Elements.type()
             ? B.equal(V.Data->Store->Data, Elements)
             : Found;
}

void prepareStore(Lowering &L, const Node &Assignment) {
  L.prune(*Assignment.Before->Next);
  completeLazyValues(L);
  L.Storing.MustCheckpoint = true;
}

} // namespace

bool isFilled(Lowering &L, const Value &List) {
  if (!List.isBoxedInput())
    return false;
  const Input &Given = L.Result.Inputs[List.Input.value()];
  return Given.Expected.Is == InputType::List && Given.Where.Scope == Place::Frame &&
         (Given.Where.Path.empty() || Given.Where.Path[0].Is != Step::Bare) &&
         !L.Inputs.isRecord({.Name = Given.Where.Name}) &&
         fillingOf(L, Given.Where.Name) != Findings::Never;
}

Value sharedList(Lowering &L, const Value &Filled) {
  requireRoom(L);
  const Val Object = L.B.effect(rt::ShareList, {L.task(), L.B.index(Filled.Input.value())});
  requireAllocated(L, Object);
  return boxedValue(L.B, Object, contentsOf(L, Filled));
}

bool fillsInPlace(Lowering &L, const Node &Assignment, const Value &List) {
  const std::string &Name = Assignment.assignedVariable().Name;
  return isFilled(L, List) && L.isAtRoot() &&
         L.Result.Inputs[List.Input.value()].Where == Place{.Name = Name} &&
         !L.Now.Variables.contains({0, Name}) && fills(Assignment, Name);
}

void storeItem(Lowering &L, const Node &Assignment, const Value &List,
               const std::optional<Value> &Subscript, const Value &New) {
  Builder &B = L.B;
  if (Subscript && Subscript->Is == Value::String)
    noteField(L, Subscript->Text, New);
  // c() would drop any attribute but the names.
  Val Index = Subscript ? indexOf(L, List, *Subscript)
                        : lengthIf(L, objectOf(L, List), {.Type = RCC_LIST, .HasLabels = true});
  Index = L.check(Index, B.index(ir::IntMax), why::ListStoreNotPositive);
  const Val Object = boxed(L, requireNotNull(L, New));
  prepareStore(L, Assignment);
  L.guard(B.effect(rt::PutItem, {L.task(), B.index(List.Input.value()), Index, Object}),
          why::OutOfMemory);
}

void storeNumbers(Lowering &L, const Node &Assignment, const Value &List, const PathToItem &Path,
                  const std::optional<Value> &Positions, const Value &New) {
  Builder &B = L.B;
  const Value Given = requireNumbers(L, New);
  if (Path.Indices.size() > RCC_DEEPEST_ITEM ||
      (!Positions && (!Given.isScalar() || Given.Size.Names)))
    L.giveUp(why::ListStoreUnusual);
  const bool IsOne = !Positions || (Positions->Size.Length.is(1) && Given.Size.Length.is(1));
  std::vector<Val> Operands = {L.task(), B.index(List.Input.value())};
  for (const Val Index : Path.Indices)
    Operands.push_back(
        L.check(Index, B.index(ir::IntMax), why::ListStoreNotPositive, Assumption::InPlace));
  Operands.resize(2 + RCC_DEEPEST_ITEM, B.index(-1));
  std::vector<Val> Stored;
  if (IsOne)
    Stored = {Positions ? asDouble(B, elementAt(B, *Positions, linear(B.index(0))))
                        : asDouble(B, B.subtract(B.index(0), Given.Tag)),
              asDouble(B, elementAt(B, Given, linear(B.index(0))))};
  else // What is stored may have been read from the vector itself.
    Stored = {dataOf(B, copyOf(L, *Positions, RCC_DOUBLE)), Positions->Size.Length,
              dataOf(B, copyOf(L, Given, RCC_DOUBLE)), Given.Size.Length};
  prepareStore(L, Assignment);
  Val IsHeld = B.boolean(false);
  for (const Value &Held : llvm::make_second_range(L.Now.Variables))
    IsHeld = B.either(IsHeld, refersTo(L, Held, Path.Objects, Path.Elements));
  Operands.push_back(IsHeld);
  llvm::append_range(Operands, Stored);
  L.guard(B.effect(IsOne ? rt::StoreNumber : rt::StoreNumbers, Operands), why::ListStoreInR,
          Assumption::InPlace);
}

void keepFilled(Lowering &L, const Node &Assignment) {
  const Key Name{0, Assignment.assignedVariable().Name};
  const auto Own = L.Now.Variables.find(Name);
  if (!L.isAtRoot() || Assignment.Is != Form::Assign || Own == L.Now.Variables.end() ||
      fillingOf(L, Name.Name) != Findings::Always)
    return;
  const Value New = Own->second;
  const std::optional<Value> Old = inputAt(L, Name.place());
  if (!Old || !isFilled(L, *Old))
    return;
  const Val Object = boxed(L, New);
  L.Now.Variables.erase(Name);
  prepareStore(L, Assignment);
  L.guard(L.B.effect(rt::PutList, {L.task(), L.B.index(Old->Input.value()), Object}),
          why::NotPlainList);
}

void leaveToFill(Lowering &L, const Node &Loop) {
  if (!L.isAtRoot() || !Loop.Before || Loop.Before == &L.Start || !L.Options.Prefix.empty() ||
      !L.Loop.HasCheckpoints)
    return;
  bool IsBetterInFrame = false;
  forEachNode(Loop, [&](const Node &N) {
    const auto Own = N.Is == Form::Assign && N.Owner == Loop.Owner
                         ? L.Now.Variables.find({0, N.assignedVariable().Name})
                         : L.Now.Variables.end();
    IsBetterInFrame |= Own != L.Now.Variables.end() && Own->second.isList() &&
                       Own->second.Is != Value::List && fillsVector(N, Own->first.Name) &&
                       !mayBeObject(L, Own->second);
  });
  if (!IsBetterInFrame)
    return;
  L.checkpoint(*Loop.Before);
  L.giveUp(why::FillsOwnList);
}

} // namespace rcc
