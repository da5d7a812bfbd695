// Lists.cpp: reaches into a list without taking it out of R.
//
//   p$rate            an input of its own, read before the region starts
//   x[[i]]$rate       asks the host, and bets that the item is like the list's first
//   out[[i]] <- v     has the host put `v` into the list that the frame holds
//
// The last is seen by R at once. So it must be a statement, with a checkpoint after it. A list that
// is an item of another has a reference as its one `Items`, and the first such item as its `Input`.
#include "frontend/lower/Lists.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Items.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Strings.h"
#include "frontend/lower/Subscripts.h"
#include "frontend/lower/Variables.h"
#include "frontend/syntax/Builtin.h"

#include "llvm/ADT/StringExtras.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

Place placeOf(const Lowering &L, const Value &List) {
  return L.Result.Inputs[List.Input.value()].Where;
}

bool isItem(const Value &List) { return !List.Items.empty(); }

Val objectOf(Lowering &L, const Value &List) {
  if (isItem(List))
    return List.Items[0].Data->Items[0];
  const Val Arguments[] = {L.task(), L.B.index(List.Input.value())};
  return isFilled(L, List) ? L.B.effect(rt::InputList, Arguments)
                           : L.B.call(rt::InputList, Arguments);
}

void requirePlain(Lowering &L, const Value &List) {
  if (L.Result.Inputs[List.Input.value()].Expected.Is == InputType::DataFrame)
    L.giveUp({why::UsesDataFrame, placeOf(L, List).Name});
}

Val lengthOfList(Lowering &L, const Value &List) {
  Val Length = L.B.effect(rt::CountItems, objectOf(L, List));
  return requireLength(L, {Length.Def, Range::wholes()});
}

Place below(Place Whole, std::string_view Step) {
  Whole.Field += (Whole.Field.empty() ? "" : std::string(1, Place::Separator)) + std::string(Step);
  return Whole;
}

/// `Object`, which is bet to be like what is at `Where` now.
Value likeSample(Lowering &L, Val Object, const Place &Where, bool MayBeNull) {
  const InputType Seen = observed(L, Where);
  const ItemForm Form{Seen.Is == InputType::Sample ? Seen.Type : RCC_UNBOUND, Seen.Length == 1,
                      Seen.Rank == 2, Seen.Labels != 0};
  if (Form.Type == RCC_NULL) {
    L.guard(L.B.equal(Object, nullObject(L.B)), why::ItemLacking);
    return voidValue(L.B, RCC_NULL);
  }
  if (Form.Type != RCC_LIST)
    return unboxed(L, Object, Form, MayBeNull || !L.mayAssume(Assumption::InBounds));
  requireForm(L, Object, Form);
  const int Input = L.InputNumbers.at(Where);
  return {.Is = Value::StoredList,
          .Items = {scalar(L.B, Object, RCC_LIST)},
          .Text = std::to_string(Input),
          .Input = Input};
}

Value itemAt(Lowering &L, const Value &List, Val Index) {
  Val Object = L.B.call(rt::Item, {objectOf(L, List), Index});
  return likeSample(L, Object, below(placeOf(L, List), Place::FirstItem), false);
}

/// -1 if no item has the name.
Val indexOfName(Lowering &L, Val List, const Value &Name, bool Partly) {
  Val Text = requireElement(L, requireKind(L, Name, RCC_STRING));
  Val Index = L.B.call(rt::FindItem, {List, Text, L.B.boolean(Partly)}, {-2, ir::IntMax - 1});
  L.guard(L.B.less(L.B.index(-2), Index), why::NameInexact);
  return Index;
}

Val objectNamed(Lowering &L, const Value &List, const Value &Name, bool Partly) {
  Builder &B = L.B;
  Val Whole = objectOf(L, List), Index = indexOfName(L, Whole, Name, Partly);
  Val Object = L.B.call(rt::Item, {Whole, Index});
  return B.select(B.less(Index, B.index(0)), nullObject(B), Object);
}

Value itemOf(Lowering &L, const Value &List, const Value &Subscript) {
  if (Subscript.Is == Value::String)
    return fieldOf(L, List, Subscript.Text);
  if (selectsOne(Subscript))
    return itemAt(L, List, positionOf(L, Subscript));
  return likeSample(L, objectNamed(L, List, Subscript, false),
                    below(placeOf(L, List), Place::FirstItem), true);
}

Val indexToStoreAt(Lowering &L, const Value &List, const std::optional<Value> &Subscript) {
  if (!Subscript) // c() would drop any attribute but the names.
    return requireForm(L, objectOf(L, List), {.Type = RCC_LIST, .HasLabels = true});
  Val Index = selectsOne(*Subscript) ? positionOf(L, *Subscript)
                                     : indexOfName(L, objectOf(L, List), *Subscript, false);
  return L.check(Index, L.B.index(ir::IntMax), why::ListStoreNotPositive);
}

bool fills(const Node &N, const std::string &Name) {
  if (N.Is != Form::Assign || !N.Before || !N.Before->Loop || N.assignedVariable().Name != Name)
    return false;
  const Node &New = N[1];
  bool Appends = (New.isCallOf("c") || New.isCallOf("append")) && New.size() == 2 &&
                 New[0].Is == Form::Symbol && New[0].Name == Name && New[1].isCallOf("list");
  return N[0].isCallOf("[[") || N[0].isCallOf("$") || Appends;
}

} // namespace

bool isFilled(const Lowering &L, const Value &List) {
  Place Where = placeOf(L, List);
  return Where.Scope == Place::Frame && !isItem(List) &&
         llvm::any_of(L.Whole.root().Nodes, [&](const Node *N) { return fills(*N, Where.Name); });
}

Value fieldOf(Lowering &L, const Value &List, const std::string &Name) {
  if (Name.empty() || Name.find_first_of("\n\r\t") != std::string::npos)
    L.giveUp(why::NameUnusual);
  Place Part = below(placeOf(L, List), Name);
  if (!isItem(List) && !isFilled(L, List))
    return requireInput(L, Part);
  if (!llvm::isASCII(Name))
    L.giveUp(why::NameNotAscii);
  Val Object = objectNamed(L, List, {.Is = Value::String, .Text = Name}, true);
  return likeSample(L, Object, below(Part, Place::AsSample), false);
}

std::optional<Value> callOnStoredList(Lowering &L, const Builtin &Row,
                                      llvm::ArrayRef<Actual> Actuals) {
  const Actual *Found =
      llvm::find_if(Actuals, [](const Actual &Each) { return Each.Known.Is == Value::StoredList; });
  if (Found == Actuals.end())
    return std::nullopt;
  const Value &List = Found->Known;
  if (Row.Name == "is.null" || Row.Name == "is.list")
    return scalar(L.B, L.B.boolean(Row.Name == "is.list"), RCC_LOGICAL);
  if ((Row.Name == "list" || (Row.takesFunction() && Row.Lower)) &&
      llvm::none_of(Actuals, [&](const Actual &Each) {
        return Each.Known.Is == Value::StoredList && isFilled(L, Each.Known);
      }))
    return std::nullopt;
  requirePlain(L, List);
  if (Row.Name == "length" || Row.Name == "seq_along") {
    Value Length = scalar(L.B, lengthOfList(L, List), RCC_INTEGER);
    return Row.Name == "length" ? Length : callBuiltin(L, "seq_len", Length);
  }
  if (Row.Name == "names" && !isFilled(L, List))
    return labelsAlong(L, {.Length = lengthOfList(L, List), .Names = namesOfList(L, List)}, 0);
  if (Row.Name != "[[" || Actuals.size() != 2 || Found != Actuals.data() ||
      !Actuals[1].Name.empty())
    L.giveUp({why::PassesList, placeOf(L, List).Name, Row.Name});
  return itemOf(L, List, Actuals[1].Known);
}

void storeItem(Lowering &L, const Node &Assignment, const Value &List,
               const std::optional<Value> &Subscript, const Value &New) {
  requirePlain(L, List);
  bool IsOwnVariable = Assignment.Is == Form::Assign && L.isAtRoot() &&
                       placeOf(L, List) == Place{.Name = Assignment.assignedVariable().Name} &&
                       !L.Now.Variables.contains({0, placeOf(L, List).Name});
  if (!IsOwnVariable || !fills(Assignment, placeOf(L, List).Name))
    L.giveUp(why::ListStoreInR);
  Val Index = indexToStoreAt(L, List, Subscript);
  Val Object = boxed(L, requireNotNull(L, New));
  L.prune(*Assignment.Before->Next);
  completeLazyValues(L);
  L.guard(L.B.effect(rt::PutItem, {L.task(), L.B.index(List.Input.value()), Index, Object}),
          why::OutOfMemory);
  L.MustCheckpoint = true;
}

Value requireSequence(Lowering &L, const Value &V) {
  if (V.Is == Value::Array && V.widestType() == RCC_LIST)
    return requireNotNull(L, V);
  if (V.Is != Value::StoredList)
    return asVector(L, V);
  requirePlain(L, V);
  requireKeepable(L, V, 0);
  return V;
}

Val lengthOfSequence(Lowering &L, const Value &Sequence) {
  return Sequence.Is == Value::StoredList ? lengthOfList(L, Sequence) : Sequence.Size.Length;
}

Value itemOfSequence(Lowering &L, const Value &Sequence, Val Index) {
  if (Sequence.Is == Value::StoredList)
    return itemAt(L, Sequence, Index);
  Val Item = elementAt(L.B, Sequence, linear(Index));
  if (Sequence.widestType() == RCC_LIST)
    return unboxed(L, Item, Sequence.Like, !L.mayAssume(Assumption::InBounds));
  return registers(L.B, {Item}, Sequence.Tag, {L.B.index(1)});
}

Labels namesOfList(Lowering &L, const Value &List) {
  const InputType &Seen = L.Result.Inputs[List.Input.value()].Expected;
  if (Seen.Labels == 0)
    return {};
  return isItem(List) ? Labels{Labels::Unknown} : labelsOfInput(L.B, *List.Input, Seen);
}

} // namespace rcc
