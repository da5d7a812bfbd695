// Defaults.cpp: the row works on what is inside its operands, and attributes are put back by rule.
#include "frontend/lower/Defaults.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Callbacks.h"
#include "frontend/lower/Environments.h"
#include "frontend/lower/Objects.h"
#include "frontend/lower/Records.h"
#include "frontend/syntax/Builtin.h"

namespace rcc {
namespace {

Value callPlain(Lowering &L, const Node &Call, const Builtin &Row, std::vector<Actual> Actuals) {
  if (Row.Name == "$")
    return selectField(L, Actuals[0].Known, Actuals[1].Known.Text);
  if (Row.has(trait::StoresInPlace)) {
    const bool IsOfItem = Row.Name != "[<-";
    if (Row.Name == "$<-" && !Actuals[0].Known.isList())
      L.giveUp(why::ListStoreUnusual);
    Actuals.back().Name = "value";
    const Builtin &Store = *findBuiltin(IsOfItem ? ".store.item" : ".store");
    return callFunction(L, Call, {.Is = Value::Closure, .Code = &L.Whole.definitionOf(Store)},
                        Actuals);
  }
  return callFunction(L, Call, {.Is = Value::Closure, .Row = &Row}, std::move(Actuals));
}

Value onEnvironment(Lowering &L, const Builtin &Row, llvm::ArrayRef<Actual> Actuals) {
  const Value &Environment = Actuals[0].Known;
  const bool IsByName = Actuals.size() > 1 && Actuals[1].Name.empty();
  if (IsByName && Actuals.size() == 2 && (Row.Name == "$" || Row.Name == "[["))
    return readFrom(L, {Environment, Actuals[1].Known}, WhenAbsent::Null);
  if (IsByName && Actuals.size() == 3 && (Row.Name == "$<-" || Row.Name == "[[<-")) {
    writeTo(L, {Environment, Actuals[1].Known}, Actuals[2].Known);
    return Environment;
  }
  if (Row.Name == "length")
    return countVariables(L, Environment);
  if (Row.Name == "names")
    return listVariables(L, Environment, L.B.boolean(true), L.B.boolean(false));
  leaveToR(L, {why::PassesEnvironment, Row.Name});
}

/// An operand's attributes are kept if it is as long as the result. The first has the last word.
Value withKept(Lowering &L, const Builtin &Row, Value Result, llvm::ArrayRef<Value> Operands) {
  const Value Bare = Result;
  for (const Value &Source : llvm::reverse(Operands)) {
    if (Source.Is != Value::Attributed)
      continue;
    const Value &Inside = Source.Items[0];
    if (attributeOf(Source, "tsp") || Inside.Is != Bare.Is ||
        (Inside.Is == Value::Array && Operands.size() == 1 && Inside.Tag.Bounds.Low <= RCC_LOGICAL))
      L.giveUp({why::PassesAttributes, Row.Name});
    if (Inside.Is == Value::Array)
      L.guard(L.B.equal(Inside.Size.Length, Bare.Size.Length), why::Recycles, Assumption::Native);
    Result = withAttributesOf(L, Result, Source);
  }
  return Operands.size() == 2 ? withLabelsLast(L, Result) : Result;
}

} // namespace

Value callDefault(Lowering &L, const Node &Call, const Builtin &Row, llvm::ArrayRef<Actual> Actuals,
                  llvm::ArrayRef<const ObjectShape *> Shapes) {
  const InternalGeneric &Generic = *findInternalGeneric(Row.Name);
  if (Shapes[0]->Is == ObjectShape::Environment) {
    const Value Result = onEnvironment(L, Row, Actuals);
    L.Now.Visible = L.B.boolean(true);
    return Result;
  }
  const bool IsFactor = Shapes[0]->inherits("factor");
  auto Selects = [](const Actual &Each) {
    return Each.Name.empty() && Each.Known.Is != Value::Missing;
  };
  if (Generic.Others == InternalGeneric::Unknown ||
      (Row.Name == "[" && llvm::none_of(Actuals.drop_front(), Selects)))
    leaveToR(L, {why::PassesObject, Row.Name});
  if (IsFactor && Row.Name == "is.numeric")
    return flag(L.B, false);

  const bool Stores = Generic.Others == InternalGeneric::Stores;
  const std::size_t Sources = Generic.Others == InternalGeneric::Drops ? IsFactor && Row.Name == "["
                              : Generic.Group == "Ops"                 ? Actuals.size()
                                                                       : 1;
  std::vector<Actual> Inside = Actuals.vec();
  std::vector<Value> Wholes;
  for (auto [Position, Given, Shape] : llvm::enumerate(Inside, Shapes)) {
    if (Position < Sources)
      Given.Known = Wholes.emplace_back(opened(L, Given.Known, *Shape));
    else if (Generic.Others == InternalGeneric::Keeps && Generic.Group == "Math" &&
             (Shape->isObject() || Given.Known.Is == Value::Attributed))
      L.giveUp({why::PassesAttributes, Row.Name});
    const bool IsNew = Stores && Position + 1 == Inside.size();
    if (IsNew && !Row.has(trait::StoresInPlace) && Shape->isObject()) // R may ask its methods.
      leaveToR(L, {why::PassesObject, Row.Name});
    const bool IsItem =
        IsNew && Row.has(trait::StoresInPlace) && Row.Name != "[<-" && Inside[0].Known.isList();
    if (!IsItem)
      Given.Known = bare(L, Given.Known, *Shape);
  }
  Value Result = callPlain(L, Call, Row, std::move(Inside));
  if (Result.Is == Value::Boxed && Result.Means != Output::Bared && !Wholes.empty() &&
      Wholes[0].Is == Value::Attributed && !Wholes[0].Items[0].isList())
    L.giveUp({why::PassesBoxed, Row.Name});
  if (Generic.Others == InternalGeneric::Keeps)
    return withKept(L, Row, Result, Wholes);
  if (Stores) {
    Result = withAttributesOf(L, Result, Wholes[0]);
    return Wholes[0].hasFields() && hasLabelsOrDimensions(Wholes[0].Items[0])
               ? Result
               : withLabelsLast(L, Result);
  }
  if (Wholes.empty())
    return Result;
  if (const Value *Levels = attributeOf(Wholes[0], "levels"))
    Result = withAttribute(L, Result, "levels", *Levels);
  return withClasses(L, Result, Shapes[0]->Classes);
}

} // namespace rcc
