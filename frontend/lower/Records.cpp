// Records.cpp: the fields of a record are in registers and buffers, and it is built only for R.
//
//   s$speed[i] <- 0.9 * s$speed[i - 1]    # a store into the buffer of one field
//   par[[name]] <- par[[name]] + step     # a choice among the fields, by name
#include "frontend/lower/Records.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Filling.h"
#include "frontend/lower/Generic.h"
#include "frontend/lower/Join.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Methods.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Strings.h"
#include "frontend/lower/Subscripts.h"
#include "frontend/lower/Variables.h"
#include "frontend/syntax/Builtin.h"

#include "llvm/ADT/StringExtras.h"

namespace rcc {
namespace {

bool isUnnamed(const Value &Record) {
  return llvm::all_of(Record.Names, std::mem_fn(&std::string::empty));
}

} // namespace

Value chooseField(Lowering &L, const Value &Record, const Value &Subscript,
                  llvm::function_ref<Value(std::size_t)> Arm, std::size_t First) {
  const bool IsName = Subscript.Is == Value::Array && Subscript.widestType() == RCC_STRING;
  auto IsPlain = [](llvm::StringRef Name) { return !Name.empty() && llvm::isASCII(Name); };
  if (Record.Items.empty() || Record.Items.size() > RCC_SHORT_LENGTH ||
      !(IsName ? llvm::all_of(Record.Names, IsPlain) : selectsOne(Subscript)))
    L.giveUp(why::ItemNotKnown);
  const Val IsIt = IsName ? isSameString(L, requireElement(L, Subscript),
                                         referenceTo(L, {.Text = Record.Names[First]}))
                          : L.B.equal(positionOf(L, Subscript), static_cast<std::int64_t>(First));
  if (First + 1 < Record.Items.size())
    return branch(
        L, IsIt, [&] { return Arm(First); },
        [&] { return chooseField(L, Record, Subscript, Arm, First + 1); });
  L.guard(IsIt, why::ItemNotKnown, Assumption::Native);
  return Arm(First);
}

std::optional<Value> asRecord(Lowering &L, const Value &V) {
  if (!V.isBoxedInput())
    return V.Is == Value::List ? std::optional(V) : std::nullopt;
  const Place Where = placeOf(L, V);
  const bool IsList = L.Result.Inputs[V.Input.value()].Expected.Is == InputType::List;
  const std::optional<std::vector<std::string>> Names =
      IsList ? namesAt(L, Where.below({Step::Names})) : std::nullopt;
  if (!Names)
    return std::nullopt;
  Value Record{.Is = Value::List, .Names = *Names};
  for (const std::string &Name : *Names)
    Record.Items.push_back(inputOrBoxed(L, Where.below({Step::Field, Name})));
  return Record;
}

bool storesFields(const Lowering &L, const Place &Where, bool IsDataFrame) {
  if (!Where.Path.empty() || Where.Scope < Place::Frame)
    return false;
  if (L.Whole.sharedNames().contains(Where.Name))
    return true;
  bool ByName = false, ByOther = false;
  for (const Node *N : L.Whole.root().Nodes) {
    const Node *Access =
        N->Is == Form::Assign && Where.Scope == Place::Frame ? N->firstAccess() : nullptr;
    if (!Access || N->assignedVariable().Name != Where.Name)
      continue;
    const bool IsByName = IsDataFrame || Access->Name == "$" ||
                          (Access->Name == "[[" && Access->last().Is == Form::String);
    ByName |= IsByName;
    ByOther |= !IsByName;
  }
  return ByName && !ByOther;
}

std::optional<std::size_t> fieldAt(Lowering &L, const Value &Record, const Value &Subscript) {
  const std::int64_t Index = Subscript.Is == Value::String && !Subscript.Text.empty()
                                 ? llvm::find(Record.Names, Subscript.Text) - Record.Names.begin()
                             : selectsOne(Subscript)
                                 ? positionOf(L, Subscript).constant().value_or(-1)
                                 : -1;
  if (Index < 0 || Index >= std::ssize(Record.Items))
    return std::nullopt;
  return Index;
}

Value readField(Lowering &L, const Value &Record, const Value &Subscript, bool Partly) {
  if (const std::optional<std::size_t> Field = fieldAt(L, Record, Subscript))
    return Record.Items[*Field];
  if (Subscript.Is != Value::String)
    return chooseField(L, Record, Subscript,
                       [&](std::size_t Field) { return Record.Items[Field]; });
  auto MayMatch = [&](llvm::StringRef Name) {
    return !llvm::isASCII(Name) || (Partly && Name.starts_with(Subscript.Text));
  };
  if (Subscript.Text.empty() || llvm::any_of(Record.Names, MayMatch))
    L.giveUp(why::NameInexact);
  return voidValue(L.B, RCC_NULL);
}

Value selectField(Lowering &L, const Value &Whole, const std::string &Name) {
  const Builtin &Row = *findBuiltin("$");
  auto Plain = [&](const std::vector<Actual> &Operands) {
    const Value &V = Operands[0].Known;
    auto Natively = [&] {
      if (V.Is == Value::Boxed)
        return fieldOf(L, V, Name);
      if (V.Is != Value::List && !V.isVoid())
        L.giveUp(why::ItemNotKnown);
      return V.isVoid() ? V : readField(L, V, Operands[1].Known, true);
    };
    return V.isBoxedInput() && !isFilled(L, V) ? Natively()
                                               : nativeOrGeneric(L, Row, Operands, Natively);
  };
  if (!llvm::isASCII(Name) && Whole.Is == Value::List)
    return readField(L, Whole, {.Is = Value::String, .Text = Name}, true);
  if (!llvm::isASCII(Name))
    L.giveUp(why::NameNotAscii);
  return callOnObjects(L, *L.Walk.Current, Row,
                       {{.Known = Whole}, {.Known = {.Is = Value::String, .Text = Name}}}, Plain);
}

Value withField(Lowering &L, Value Record, const Value &Subscript, const Value &New) {
  const std::optional<std::size_t> Known = fieldAt(L, Record, Subscript);
  const bool IsName = Subscript.Is == Value::String && !Subscript.Text.empty();
  // What is left of the names may be none, and still be an attribute.
  if (New.isVoid() && (IsName || Known) && Record.Items.size() > 1 &&
      !llvm::is_contained(Record.Names, "")) {
    if (Known) {
      Record.Items.erase(Record.Items.begin() + static_cast<std::ptrdiff_t>(*Known));
      Record.Names.erase(Record.Names.begin() + static_cast<std::ptrdiff_t>(*Known));
    }
    return Record;
  }
  const Value Item = requireNotNull(L, New);
  auto Replace = [&](std::size_t Field) {
    Value Changed = Record;
    Changed.Items[Field] = Item;
    return Changed;
  };
  if (Known || !IsName)
    return Known ? Replace(*Known) : chooseField(L, Record, Subscript, Replace);
  Record.Names.push_back(Subscript.Text);
  Record.Items.push_back(Item);
  return Record;
}

Value namesOfRecord(Lowering &L, const Value &Record) {
  if (isUnnamed(Record))
    return voidValue(L.B, RCC_NULL);
  return labelsAlong(
      L, {.Length = L.B.index(std::ssize(Record.Items)), .Names = constantNames(L, Record.Names)},
      0);
}

Value withFieldApart(Lowering &L, const Key &Name, Value Record, std::size_t Field,
                     llvm::function_ref<void(const Key &, const Value &)> Work) {
  Bindings &Variables = L.Now.Variables;
  const std::string &Label = Record.Names[Field];
  const Step Way = Record.Is == Value::List
                       ? Step{Step::Field, Label, Label.empty() ? static_cast<int>(Field) : 0}
                       : Step{Field == 0 ? Step::Bare : Step::Attribute, Label};
  const Key Own{Name.Frame, Name.Name, Key::Field, 0, Name.place().below(Way).Path};
  const Key Others{Name.Frame, Name.Name, Key::OtherFields, 0, Name.Path};
  const Value Item = std::exchange(Record.Items[Field], voidValue(L.B, RCC_NULL));
  Bindings::node_type Whole = Variables.extract(Name);
  Variables[Name] = {.Is = Value::Missing}; // So that an interrupt does not show it.
  Variables[Others] = std::move(Record);
  Variables[Own] = Item;
  Work(Own, Item);
  Value Changed = Variables.at(Own);
  for (const Key &Each : {Name, Own, Others})
    Variables.erase(Each);
  Variables.insert(std::move(Whole));
  return Changed;
}

} // namespace rcc
