// Items.cpp: a list of any length is a vector of references to R objects.
//
//   out[[i]] <- list(id = i, at = c(x, y))    # the host builds the object, as it would at an exit
//   out[[i - 1]]                              # is bet to have the form of an earlier item
//
// An object never changes once it is made, so its elements are read where they are. Items that
// hold one vector share it: the host remembers what it last made of each buffer, and compares the
// elements only if a store may have changed them.
#include "frontend/lower/Items.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Phi.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Slots.h"
#include "frontend/lower/Variables.h"
#include "rt_headers/rcc_list.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

bool isData(const Value &V) {
  return V.Is == Value::List
             ? llvm::all_of(V.Items, isData)
             : V.Is == Value::Array || V.Is == Value::String || V.Is == Value::StoredList;
}

Val lengthIf(Lowering &L, Val Object, const ItemForm &Form) {
  int Allowed = (Form.IsMatrix ? RCC_AS_MATRIX : 0) + (Form.HasLabels ? RCC_WITH_LABELS : 0);
  return L.B.call(rt::LengthIf, {Object, typeName(L.B, Form.Type), L.B.index(Allowed)},
                  {-1, ir::IntMax});
}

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
  if (!L.IterationStart || !isBuiltAnew(V))
    return V;
  for (auto &[Name, Held] : L.Now.Variables) {
    auto Before = L.IterationStart->find(Name);
    if (Before == L.IterationStart->end() || !isSameValue(Before->second, Held) ||
        !isSameValue(Held, V))
      continue;
    Held = copyOf(L, V, V.widestType());
    Held.Like = V.Like;
    return Held;
  }
  return V;
}

void markSteady(Output &Layout, int Nest, llvm::function_ref<bool(int Slot)> IsWritten) {
  if (Layout.Is == Output::Memory && !IsWritten(Layout.Slot))
    Layout.SteadyIn = Nest;
  for (Output &Item : Layout.Items)
    markSteady(Item, Nest, IsWritten);
}

} // namespace

ItemForm formOf(const Value &V) {
  if (V.Is == Value::String)
    return {.Type = RCC_STRING, .IsScalar = true};
  if (V.Is != Value::Array || V.isVoid() || !V.Size.Extents.empty() || V.widestType() == RCC_LIST)
    return {};
  return {V.widestType(), V.isScalar(), V.Size.isMatrix(), static_cast<bool>(V.Size.Names)};
}

void requireRoom(Lowering &L) {
  L.guard(L.B.effect(rt::MayKeep, {L.task(), L.B.boolean(L.HasCheckpoints)}), why::TooManyObjects);
}

Val boxed(Lowering &L, const Value &V) {
  if (!isData(V) || unknownLabelsIn(V) || !L.Recursions.empty())
    L.giveUp(why::ItemUnusable);
  requireKeepable(L, V, 0);
  Value Complete = withSharedParts(L, completed(L, V));
  requireRoom(L);
  SlotWriter Slots(L);
  L.Result.Boxes.push_back(Slots.write(Complete));
  if (L.IterationStart)
    L.Nests.back().Boxed[L.Result.Boxes.size() - 1] = Slots.Buffers;
  Val Object = L.B.effect(
      rt::Box, {L.task(), L.B.index(std::ssize(L.Result.Boxes) - 1), L.B.name(rt::OutputSlots)});
  requireAllocated(L, Object);
  return Object;
}

void markSteadyItems(Lowering &L) {
  for (auto [Number, Loops] : llvm::enumerate(L.Nests)) {
    std::set<unsigned> Written;
    for (int Buffer : Loops.Written)
      Written.insert(L.BufferClasses.findLeader(Buffer));
    for (const auto &[Box, Buffers] : Loops.Boxed)
      markSteady(L.Result.Boxes[Box], static_cast<int>(Number) + 1, [&](int Slot) {
        return llvm::any_of(llvm::make_range(Buffers.equal_range(Slot)), [&](const auto &Shown) {
          return Written.contains(L.BufferClasses.findLeader(Shown.second));
        });
      });
  }
}

Val requireForm(Lowering &L, Val Object, const ItemForm &Form) {
  Val Length = lengthIf(L, Object, Form);
  L.guard(L.B.lessEqual(L.B.index(0), Length), why::ItemUnlike);
  return L.B.narrow(Length, Range::lengths());
}

Value unboxed(Lowering &L, Val Object, const ItemForm &Form, bool MayBeNull) {
  Builder &B = L.B;
  if (Form.Type <= RCC_NULL)
    L.giveUp(why::ItemsUnknown);
  Val IsNull = MayBeNull ? B.equal(Object, nullObject(B)) : B.boolean(false);
  Val Length = lengthIf(L, Object, Form);
  L.guard(B.either(IsNull, B.lessEqual(B.index(0), Length)), why::ItemUnlike, Assumption::InBounds);
  Shape Size{B.max(Length, B.index(0))};
  if (Form.IsScalar &&
      L.speculate(B.either(IsNull, B.equal(Length, 1)), why::ItemNotSingle, Assumption::SameLength))
    Size.Length = B.index(1);
  if (Form.IsMatrix) {
    Size.Rows = L.B.call(rt::RowsOf, Object, Range::lengths());
    Size.Columns = L.B.call(rt::ColumnsOf, Object, Range::lengths());
  }
  if (Form.HasLabels)
    Size.Names = {Labels::Unknown};
  Val Data = L.B.effect(rt::ElementsOf, {L.task(), Object}, pointerTo(Form.Type));
  requireAllocated(L, Data);
  Val Tag = B.select(IsNull, B.index(RCC_NULL), B.index(Form.Type));
  return Size.Length.is(1) ? registers(B, {B.load(Data, B.index(0))}, Tag, Size)
                           : inMemory(B, L.newStorage({.Data = Data, .IsLent = true}), Tag, Size);
}

Value asItems(Lowering &L, const Value &V) {
  if (V.Is == Value::Array && (V.isVoid() || V.widestType() == RCC_LIST))
    return V;
  bool IsList = V.Is == Value::List && V.Items.size() <= RCC_SHORT_LENGTH &&
                llvm::all_of(V.Names, [](const std::string &Name) { return Name.empty(); });
  if (!IsList && (!V.isScalar() || V.Size.Names))
    L.giveUp(why::CombinesList);
  const std::vector<Value> Items = IsList ? V.Items : std::vector{requireAtomic(L, V)};
  std::vector<Val> Objects;
  Objects.reserve(Items.size());
  for (const Value &Item : Items)
    Objects.push_back(boxed(L, Item));
  Value List = registers(L.B, Objects, L.B.index(RCC_LIST), {L.B.index(std::ssize(Objects))});
  List.Like = Items.empty() ? ItemForm() : formOf(Items.back());
  return List;
}

// An item that is NULL adds nothing, but if all are, so is the result.
Value flattened(Lowering &L, const Value &List) {
  Builder &B = L.B;
  const ItemForm Form{.Type = List.Like.Type, .IsMatrix = List.Like.IsMatrix};
  auto ForEachItem = [&](ir::Op *Total, llvm::function_ref<void(const Value &, Val)> Visit) {
    B.write(Total, B.index(0));
    forEachIndex(L, lengthOf(B, List), [&](Val Index) {
      Value Item = unboxed(L, elementAt(B, List, linear(Index)), Form, true);
      Val Before = B.read(Total, Range::lengths());
      Visit(Item, Before);
      B.write(Total, requireLength(L, B.add(Before, Item.Size.Length)));
    });
    return B.read(Total, Range::lengths());
  };
  Val Length = ForEachItem(B.variable(Type::Index, "length"), [](const Value &, Val) {});
  L.guard(B.less(B.index(0), Length), why::FlattensEmptyList);
  Storage *Whole = allocate(L, Form.Type, Length);
  ForEachItem(B.variable(Type::Index, "filled"), [&](const Value &Item, Val Before) {
    forEachIndex(
        L, Item.Size.Length,
        [&](Val Index) {
          storeElement(B, *Whole, B.add(Before, Index), elementAt(B, Item, linear(Index)));
        },
        false);
  });
  return inMemory(B, Whole, B.index(Form.Type), {Length});
}

} // namespace rcc
