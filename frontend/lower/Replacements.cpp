// Replacements.cpp: expands a nested assignment into getters and setters, as R defines it.
//
//   x[[i]]$a <- v      # x <- `[[<-`(x, i, value = `$<-`(x[[i]], a, value = v))
//
// A field of a record is changed where it is, like a variable. A part that any other getter gives
// is a copy, which its setter puts back.
#include "frontend/lower/Replacements.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Closures.h"
#include "frontend/lower/Dimensions.h"
#include "frontend/lower/Evaluate.h"
#include "frontend/lower/Filling.h"
#include "frontend/lower/Generic.h"
#include "frontend/lower/Items.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Objects.h"
#include "frontend/lower/Phi.h"
#include "frontend/lower/Records.h"
#include "frontend/lower/Stores.h"
#include "frontend/lower/Subscripts.h"
#include "frontend/lower/Variables.h"
#include "frontend/syntax/Builtin.h"
#include "rt_headers/rcc_list.h"

#include "llvm/ADT/StringExtras.h"

namespace rcc {
namespace {

/// From the variable outwards.
std::vector<Access> accessesOf(Lowering &L, const Node &Assignment) {
  const std::string &Variable = Assignment.assignedVariable().Name;
  std::vector<Access> Path;
  for (const Node *Each = &Assignment[0]; Each->Is == Form::Call; Each = &(*Each)[0]) {
    const Node &Name = Each->last();
    if (!Each->Arguments[0].Name.empty() ||
        (Each->Name == "$" &&
         (Each->size() != 2 || Name.needsCode() || Name.Name.empty() || !llvm::isASCII(Name.Name))))
      L.giveUp({why::ReplacesInWayOfR, Each->Name});
    for (const Argument &Part : llvm::drop_begin(Each->Arguments)) {
      const Effects &Does = Part.Value->Does;
      bool MayAssignTarget = Does.SuperAssigns && L.Whole.sharedNames().contains(Variable);
      forEachNode(*Part.Value, [&](const Node &N) {
        MayAssignTarget |= N.isAssignment() && N.assignedVariable().Name == Variable;
      });
      // R evaluates the arguments of all but the outermost call twice, and a closure's perhaps
      // never.
      const bool IsNested = Assignment[0][0].Is == Form::Call;
      const bool CallsClosure =
          !Each->Row && !Access{Each}.isSubscript() && (Each->Setter || !Path.empty());
      const bool Acts = (IsNested && Does.writes()) ||
                        (!Path.empty() && (Does.Draws || Does.Declares)) ||
                        (CallsClosure && !Does.isMovable());
      if (MayAssignTarget || Acts)
        L.giveUp({why::StoreSubscriptUnusual, Variable});
    }
    Path.insert(Path.begin(), {Each, {}});
  }
  return Path;
}

void evaluateArguments(Lowering &L, Access &Step) {
  const Node &Call = *Step.Code;
  if (Call.Name == "$") {
    Step.Arguments = {{.Known = {.Is = Value::String, .Text = Call[1].Name}}};
    return;
  }
  std::vector<const Node *> Nodes;
  for (const Argument &Part : llvm::drop_begin(Call.Arguments))
    Nodes.push_back(Part.Value.get());
  for (auto [Part, Given] : llvm::zip(llvm::drop_begin(Call.Arguments), evaluateAll(L, Nodes))) {
    if (Given.Is != Value::Dots)
      Step.Arguments.push_back({Part.Name, nullptr, Given});
    for (std::size_t Dot = 0; Given.Is == Value::Dots && Dot < Given.Items.size(); ++Dot) {
      const Value &Item = Given.Items[Dot];
      Step.Arguments.push_back(
          {Given.Names[Dot], nullptr, Item.Is == Value::Promise ? forced(L, Item) : Item});
    }
  }
}

} // namespace

Value Replacement::store(const Destination &Into, const Value &Old, Path Steps, const Value &New) {
  const Access &Step = Steps.front();
  if (Old.isBoxedInput() && !knownShape(L, Old))
    L.giveUp({why::ReplacesInWayOfR, Step.name()});
  if (!Step.isSubscript() || isMegamorphic(L, TypeSite::Target + Step.Code->Id))
    return storePlain(Into, Old, Steps, New);
  const bool IsDiscarded = pointAfter(Assignment) && !knownShape(L, Old);
  return forEachShape(L, Old, TypeSite::Target + Step.Code->Id, ownOutcome,
                      [&](const Value &Known, const ObjectShape &Shape) {
                        const Value Stored = Shape.isObject()
                                                 ? storeInObject(Into, Known, Shape, Steps, New)
                                                 : storePlain(Into, Known, Steps, New);
                        return IsDiscarded ? voidValue(L.B, RCC_NULL) : Stored;
                      });
}

bool Replacement::triesInPlace(llvm::function_ref<Value()> Store) {
  const std::size_t First = L.Result.Guards.size();
  if (!L.mayAssume(Assumption::InPlace) || !tentatively(L, Store))
    return false;
  L.attribute(First, Assumption::InPlace);
  return true;
}

Value Replacement::storePlain(const Destination &Into, const Value &Old, Path Steps,
                              const Value &New) {
  const Access &Step = Steps.front();
  auto StoreBy = [&](Path Rest) {
    return [&, Rest](const Destination &Own, const Value &Item) {
      return store(Own, Item, Rest, New);
    };
  };
  if (Old.Is == Value::Attributed && Step.isSubscript())
    return inField(Into, Old, 0, StoreBy(Steps));
  if (Steps.size() == 1)
    return set(Into, Old, Step, New);
  if (Into.Name.Is == Key::Variable && Into.Next && fillsInPlace(L, Assignment, Old) &&
      triesInPlace([&] { return storeInItem(Old, Steps, New); }))
    return New;
  const std::optional<Value> Record = Step.selectsItem() ? recordOf(Old) : std::nullopt;
  if (const auto Field = Record ? fieldAt(L, *Record, Step.subscript()) : std::nullopt;
      Record && Field && !Record->Items[*Field].isVoid())
    return inField(Into, *Record, *Field, StoreBy(Steps.drop_front()));
  return storeInCopy(Into, Old, Steps, New);
}

Value Replacement::changedCopy(const Access &Step, const Value &Part, Path Rest, const Value &New,
                               Value &Stored) {
  const Key Own{L.Active, "", Key::Sequence, Step.Code->Id};
  L.Now.Variables[Own] = Part;
  Stored = store({Own}, Part, Rest, New);
  return L.Now.Variables.extract(Own).mapped();
}

Value Replacement::storeInCopy(const Destination &Into, const Value &Old, Path Steps,
                               const Value &New) {
  const Access &Step = Steps.front();
  if (Steps.size() == 1)
    return set(Into, Old, Step, New);
  const Value Whole = completed(L, Old);
  // The whole is a reader of what the part is made of, which is therefore not written.
  const Key Reader{L.Active, "whole", Key::Sequence, Step.Code->Id};
  L.Now.Variables[Reader] = Whole;
  const Value Inner = get(Whole, Step);
  if (Step.selectsItem() && Steps[1].isSubscript())
    requireCheapCopy(Inner);
  Value Stored;
  const Value Changed = changedCopy(Step, Inner, Steps.drop_front(), New, Stored);
  L.Now.Variables.erase(Reader);
  // A store into an environment leaves the list that it is in as it is.
  const bool IsSame = Step.selectsItem() && Whole.Is == Value::Boxed && Inner.Is == Value::Boxed &&
                      !isFilled(L, Whole) && Into.Name.Is == Key::Variable &&
                      !mayBeObject(L, Whole) && L.Now.Variables.contains(Into.Name) &&
                      isSameValue(Inner, Changed);
  if (!IsSame)
    set(Into, Whole, Step, Changed);
  return Stored;
}

Value Replacement::inField(const Destination &Into, Value Whole, std::size_t Field, Work Store) {
  Value Stored;
  const bool HadLabels = Whole.Is != Value::Attributed || hasLabelsOrDimensions(Whole.Items[0]);
  Whole.Items[Field] =
      withFieldApart(L, Into.Name, Whole, Field, [&](const Key &Own, const Value &Item) {
        Stored = Store({Own, Into.Next}, Item);
      });
  assignVariable(L, Into.Name, HadLabels ? Whole : withLabelsLast(L, Whole));
  return Stored;
}

std::optional<Value> Replacement::recordOf(const Value &V) const {
  return isFilled(L, V) ? std::nullopt : asRecord(L, V);
}

Value Replacement::storeInItem(const Value &List, Path Steps, const Value &New) {
  Value Part = List;
  PathToItem Way;
  std::optional<Value> Positions;
  for (const Access &Step : Steps) {
    if (Part.Is != Value::Boxed && &Step == &Steps.back() && Step.isSubscript() &&
        Step.name() != "$") {
      Positions = positionsIn(Part, Step, New);
      Way.Elements = Part.has(Elements::Memory) ? Part.Data->Store->Data : Val();
      break;
    }
    if (Part.Is != Value::Boxed || !Step.selectsItem())
      L.giveUp(why::ListStoreUnusual);
    Part = requireShapes(
        L, Part,
        [&](const ObjectShape &Shape) { return !hasMethod(Step, Shape, &Step != &Steps.back()); },
        Assumption::InPlace);
    if (&Step == &Steps.back() && Step.subscript().Is == Value::String &&
        guessAtField(L, Part, Step.subscript().Text).Type.MayBeNull)
      L.giveUp(why::ListStoreUnusual);
    Way.Indices.push_back(indexOf(L, Part, Step.subscript(), Assumption::InPlace));
    Way.Objects.push_back(L.B.call(rt::Item, {objectOf(L, Part), Way.Indices.back()}));
    if (&Step != &Steps.back())
      Part = get(Part, Step);
  }
  storeNumbers(L, Assignment, List, Way, Positions, New);
  return New;
}

Value Replacement::positionsIn(const Value &Vector, const Access &Step, const Value &New) {
  ir::Builder &B = L.B;
  const Value Numbers = requireNumbers(L, Vector);
  L.guard(B.lessEqual(requireNumbers(L, New).Tag, Numbers.Tag), why::ListStoreInR,
          Assumption::InPlace);
  std::vector<Value> Subscripts;
  Subscripts.reserve(Step.Arguments.size());
  for (const Actual &Given : Step.Arguments)
    Subscripts.push_back(Given.Name.empty() ? Given.Known : Value{.Is = Value::Dots});
  if (llvm::any_of(Subscripts,
                   [](const Value &Each) { return Each.Is == Value::Dots || Each.isList(); }))
    L.giveUp(why::ListStoreUnusual);
  resolveNames(L, Numbers.Size, Subscripts);
  for (Value &Each : Subscripts)
    Each.Size.Names = {};
  if (Subscripts.empty() ||
      (Step.name() == "[[" && !(llvm::all_of(Subscripts, selectsOne) && New.Size.Length.is(1))))
    L.giveUp(why::ListStoreUnusual);
  Shape Size = Numbers.Size;
  Size.Names = {};
  const Value All =
      sequence(L, B.index(1), B.index(1), B.index(RCC_INTEGER), Size, {1, ir::IntMax});
  return Subscripts.size() == 1 ? subsetVector(L, All, Subscripts[0])
                                : subsetArray(L, All, Subscripts, /*Drop=*/false);
}

void Replacement::requireCheapCopy(const Value &Part) {
  ir::Builder &B = L.B;
  if (Part.Is == Value::Array || Part.Is == Value::Boxed)
    L.guard(
        B.lessEqual(Part.Is == Value::Array
                        ? Part.Size.Length
                        : Val{B.effect(rt::CountElements, objectOf(L, Part)).Def, {-1, ir::IntMax}},
                    B.index(RCC_CHEAP_TO_COPY)),
        why::LongInList);
}

const Node *Replacement::nodeFor(const Access &Step) const {
  return Assignment.Owner->IsPrelude ? L.Walk.Current : Step.Code;
}

Value Replacement::get(const Value &Whole, const Access &Step) {
  Scoped Current(L.Walk.Current, nodeFor(Step));
  if (Step.name() == "$")
    return selectField(L, Whole, Step.subscript().Text);
  const Value Getter = Step.isSubscript()
                           ? Value{.Is = Value::Closure, .Row = findBuiltin(Step.name())}
                           : findFunction(L, *Step.Code);
  if (Getter.Row && Getter.Row->has(trait::Syntactic))
    L.giveUp({why::CallsInWayOfR, Step.name()});
  return callFunction(L, *Step.Code, Getter, Step.after(Whole));
}

Value Replacement::set(const Destination &Into, const Value &Old, const Access &Step,
                       const Value &New) {
  // The getter has the node of an inner call.
  Scoped Current(L.Walk.Current, Step.Code == &Assignment[0] || Assignment.Owner->IsPrelude
                                     ? L.Walk.Current
                                     : &Step.Code->last());
  std::vector<Actual> Operands = Step.after(Old);
  Operands.push_back(
      {"value", nullptr, Step.isSubscript() && !Old.isList() ? New : completed(L, New)});
  Value Stored = Operands.back().Known;
  if (Step.selectsItem() && Into.Name.Is == Key::Variable && fillsInPlace(L, Assignment, Old)) {
    requireSilentGrowth(L);
    storeItem(L, Assignment, Old, Step.subscript(), Stored);
    return Stored;
  }
  const Value Setter =
      Step.Code->CallsSetterVariable
          ? readVariable(L, Step.name() + "<-")
          : Value{.Is = Value::Closure,
                  .Code = Step.Code->Setter,
                  .Row = Step.Code->Setter ? nullptr : findBuiltin(Step.name() + "<-")};
  if (const ObjectShape *Shape = knownShape(L, Old);
      !Step.isSubscript() || (Shape && Shape->isObject())) {
    if (Setter.Code && !Setter.Code->Parent) {
      L.Result.Callees.insert(Step.name() + "<-");
      if (!Into.Name.isOuter()) // It cannot see the variable, and may change the value in place.
        L.Now.Variables[Into.Name] = {.Is = Value::Missing};
      if (!pointAfter(Assignment))
        Stored = snapshotOf(L, Stored);
    }
    bind(Into, callFunction(L, *Step.Code, Setter, Operands));
    return Stored;
  }
  auto Natively = [&] {
    Stored = setNatively(Into, Old, Step, Stored);
    return L.Now.Variables.at(Into.Name);
  };
  const Value Changed = (arePlainNumbers(Operands) && L.mayAssume(Assumption::Native)) ||
                                (Old.Means == Output::Bared && !Old.isBoxedInput())
                            ? Natively()
                            : nativeOrGeneric(L, *Setter.Row, Operands, Natively);
  assignVariable(L, Into.Name, Changed);
  return Stored;
}

Value Replacement::setNatively(const Destination &Into, const Value &Old, const Access &Step,
                               const Value &New) {
  if (Step.Arguments.empty() ||
      llvm::any_of(Step.Arguments, [](const Actual &Each) { return !Each.Name.empty(); }))
    L.giveUp({why::ReplacesInWayOfR, Step.name()});
  if (!Old.isList()) {
    std::vector<Value> Subscripts;
    Subscripts.reserve(Step.Arguments.size());
    for (const Actual &Given : Step.Arguments)
      Subscripts.push_back(numberIfBoxed(L, Given.Known));
    return storeInArray(L, Into, *Step.Code, Old, Subscripts, numberIfBoxed(L, New));
  }
  const bool Removes = New.isVoid() && Step.Arguments.size() == 1 && selectsOne(Step.subscript()) &&
                       mayBeItems(L, Old);
  if (!Step.selectsItem() && !Removes)
    L.giveUp(why::ListStoreUnusual);
  requireSilentGrowth(L);
  const Value &Subscript = Step.subscript();
  const std::optional<Value> Record = recordOf(Old);
  const bool IsKnown = Record && fieldAt(L, *Record, Subscript);
  if (Removes)
    bind(Into, withoutItem(L, Old, Subscript));
  else if (selectsOne(Subscript) && !IsKnown && mayBeItems(L, Old))
    storeInItems(L, Into, Old, Subscript, New);
  else if (Record)
    bind(Into, withField(L, *Record, Subscript, New));
  else if (Old.Is == Value::Boxed)
    bind(Into, withItem(L, Old, Subscript, New));
  else
    L.giveUp(why::ListPlaceUnknown);
  return New;
}

void Replacement::bind(const Destination &Into, const Value &Changed) {
  const Value Kept = keepable(L, Changed, Into.Name.Frame);
  const Value Ready = Into.Name.Is == Key::Variable
                          ? readyToBind(L, Kept, *Assignment.Owner, Into.Name.Name)
                          : completed(L, Kept);
  assignVariable(L, Into.Name,
                 Into.Name.Frame > 0 ? Ready : withAssignedLabels(L, Ready, Assignment));
}

Value lowerReplacement(Lowering &L, const Node &Assignment) {
  std::vector<Access> Path = accessesOf(L, Assignment);

  // R evaluates the value, then the variable, then the subscripts.
  Value New = evaluate(L, Assignment[1]);
  if (Assignment[0].Does.writes())
    New = snapshotOf(L, New);
  const std::optional<Variable> Captured = capturedTarget(L, Assignment);
  const Key Name = Captured ? Key() : targetOf(L, Assignment);
  auto Fetch = [&] {
    return Assignment.Is == Form::Assign
               ? readVariable(L, Name.Name)
               : findVariable(L, Name.Name, L.Frames[L.Active].Parent, Assignment.Owner->Scope)
                     .second;
  };
  if (!Captured)
    Fetch();
  // R would evaluate a nested target again after a callback in it, and a closure its own arguments.
  const bool IsPlain = Path.size() == 1 && Path[0].isSubscript();
  Scoped Enclosing(L.Walk.Enclosing, IsPlain || L.Walk.Enclosing ? L.Walk.Enclosing : &Assignment);
  for (Access &Step : Path)
    evaluateArguments(L, Step);
  if (Captured)
    return Replacement(L, Assignment).storeInVariable(*Captured, Path, New);
  return Replacement(L, Assignment).store({Name, pointAfter(Assignment)}, Fetch(), Path, New);
}

} // namespace rcc
