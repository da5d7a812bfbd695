// Lists.cpp: reaches into a list without taking it out of R.
//
//   p$rate            an input of its own, read before the region starts
//   x[[i]]            asks the host, and bets that the item is like the list's first
//   out[[i]] <- v     has the host copy `v` into the list that the frame holds
//
// The last is seen by R at once. So it must be a statement, with a checkpoint after it.
#include "frontend/lower/Lists.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Subscripts.h"
#include "frontend/lower/Variables.h"
#include "frontend/syntax/Builtin.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

Val callHost(Lowering &L, std::string_view Function, Type Result, const Value &List,
             llvm::ArrayRef<Val> More = {}) {
  llvm::SmallVector<Val> Arguments = {L.task(), L.B.index(List.Input.value())};
  llvm::append_range(Arguments, More);
  return L.B.effect(Function, Result, Arguments, ir::flag::MainThread);
}

Place placeOf(const Lowering &L, const Value &List) {
  return L.Result.Inputs[List.Input.value()].Where;
}

void requirePlain(Lowering &L, const Value &List) {
  if (L.Result.Inputs[List.Input.value()].Expected.Is == Observed::DataFrame)
    L.giveUp("uses the data frame `" + placeOf(L, List).Name + "` other than with `$`");
}

Val lengthOfList(Lowering &L, const Value &List) {
  Val Length = callHost(L, "rcc_list_length", Type::Index, List);
  return requireLength(L, {Length.Def, Range::wholes()});
}

Value itemOf(Lowering &L, const Value &List, const Value &Subscript) {
  Builder &B = L.B;
  if (!selectsOne(Subscript))
    L.giveUp("takes an item from a list by something other than one number");
  Place First = placeOf(L, List);
  First.Field = Place::FirstItem;
  const Observed Sample = observed(L, First);
  if (Sample.Is != Observed::Sample)
    L.giveUp("reads `" + First.Name + "`, whose items are not plain numbers");

  Val Index = positionOf(L, Subscript);
  Val Length = {
      callHost(L, "rcc_item_length", Type::Index, List, {Index, typeName(B, Sample.Type)}).Def,
      Range::wholes()};
  L.guard(B.both(B.lessEqual(B.index(0), Length), B.lessEqual(Length, B.index(ir::IntMax))),
          "reads an item that is unlike the first of its list");
  Length = B.narrow(Length, Range::lengths());
  if (Sample.Length == 1 && L.speculate(B.equal(Length, 1), "reads an item that is not one number",
                                        Assumption::SameLength))
    Length = B.index(1);
  Val Data = callHost(L, "rcc_item_data", pointerTo(Sample.Type), List, Index);
  requireAllocated(L, Data);
  Val Tag = B.index(Sample.Type);
  if (Length.is(1))
    return registers(B, {B.load(Data, B.index(0))}, Tag, {Length});
  Value Item = inMemory(B, L.newStorage({.Data = Data, .IsLent = true}), Tag, {Length});
  return isFilled(L, List) ? copyOf(L, Item, Sample.Type) : Item;
}

} // namespace

bool isFilled(const Lowering &L, const Value &List) {
  Place Where = placeOf(L, List);
  return Where.Scope == Place::Frame && llvm::any_of(L.Whole.root().Nodes, [&](const Node *N) {
           return N->Is == Form::Assign && N->Before && N->Before->Loop && (*N)[0].isCallOf("[[") &&
                  N->assignedVariable().Name == Where.Name;
         });
}

Value fieldOf(Lowering &L, const Value &List, const std::string &Name) {
  Place Part = placeOf(L, List);
  if (isFilled(L, List) || Name.empty() || Name == Place::FirstItem)
    L.giveUp("reads a list by name while it fills it");
  Part.Field = Name;
  return requireInput(L, Part);
}

std::optional<Value> callOnStoredList(Lowering &L, const Builtin &Row,
                                      llvm::ArrayRef<Actual> Actuals) {
  const Actual *Found =
      llvm::find_if(Actuals, [](const Actual &Each) { return Each.Known.Is == Value::StoredList; });
  if (Found == Actuals.end())
    return std::nullopt;
  const Value &List = Found->Known;
  if (Row.Name == "is.null")
    return scalar(L.B, L.B.boolean(false), RCC_LOGICAL);
  if (Row.Name == "list" && llvm::none_of(Actuals, [&](const Actual &Each) {
        return Each.Known.Is == Value::StoredList && isFilled(L, Each.Known);
      }))
    return std::nullopt;
  requirePlain(L, List);
  if (Row.Name == "length" || Row.Name == "seq_along") {
    Value Length = scalar(L.B, lengthOfList(L, List), RCC_INTEGER);
    return Row.Name == "length" ? Length : callBuiltin(L, "seq_len", Length);
  }
  if (Row.Name != "[[" || Actuals.size() != 2 || Found != Actuals.data() ||
      !Actuals[1].Name.empty())
    L.giveUp("passes the list `" + placeOf(L, List).Name + "` to `" + std::string(Row.Name) + "`");
  const Value &Subscript = Actuals[1].Known;
  return Subscript.Is == Value::String ? fieldOf(L, List, Subscript.Text)
                                       : itemOf(L, List, Subscript);
}

void storeItem(Lowering &L, const Node &Assignment, const Value &List, const Value &Subscript,
               const Value &New) {
  Builder &B = L.B;
  requirePlain(L, List);
  bool IsOwnVariable = Assignment.Is == Form::Assign && L.isAtRoot() &&
                       placeOf(L, List) == Place{.Name = Assignment.assignedVariable().Name} &&
                       !L.Now.Variables.contains({0, placeOf(L, List).Name});
  if (!IsOwnVariable || !Assignment.Before || !Assignment.Before->Loop || !selectsOne(Subscript) ||
      New.Size.Names || !New.Size.Extents.empty())
    L.giveUp("stores into a list in a way that R itself runs");
  Val Index = L.check(positionOf(L, Subscript), B.index(ir::IntMax),
                      "assigns at a subscript that is zero, negative or NA");
  Value Item = requireType(L, New);
  Item = materialized(L, Item, Item.widestType());
  if (Item.Size.isMatrix())
    L.guard(B.less(B.index(0), Item.Size.Rows), "stores an empty matrix into a list");
  L.prune(*Assignment.Before->Next);
  completeLazyValues(L);
  L.guard(callHost(L, "rcc_set_item", Type::Bool, List,
                   {Index, typeName(B, Item.widestType()), dataOf(B, Item), Item.Size.Length,
                    Item.Size.isMatrix() ? Item.Size.Rows : B.index(-1)}),
          "ran out of memory");
  L.MustCheckpoint = true;
}

} // namespace rcc
