// Environments.cpp: get(), assign() and their kind, new environments, and with().
#include "frontend/lower/Environments.h"
#include "frontend/lower/Filling.h"

#include "frontend/builtins/Objects.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Callbacks.h"
#include "frontend/lower/Closures.h"
#include "frontend/lower/Evaluate.h"
#include "frontend/lower/Join.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Methods.h"
#include "frontend/lower/Objects.h"
#include "frontend/lower/Records.h"
#include "frontend/lower/Strings.h"
#include "frontend/lower/Variables.h"
#include "rt_headers/rcc_object.h"

#include "llvm/ADT/StringExtras.h"

namespace rcc {
namespace {

Value environmentIn(const Invocation &Call) {
  for (const std::string_view Formal : {"envir", "pos", "where", "name"})
    if (Call.has(Formal))
      return requireEnvironment(Call.L, Call[Formal], Call.Row.Name);
  leaveToR(Call.L, {why::NotEnvironment, Call.Row.Name});
}

Variable variableIn(const Invocation &Call, std::string_view Formal = "x") {
  Call.forbid({"mode", "frame", "immediate"});
  const Val Inherits = requireFlag(Call.L, Call["inherits"]);
  if (!Inherits.constant() || (Inherits.is(1) && Call.Row.has(trait::Invisible)))
    leaveToR(Call.L, {why::PassesArgument, Call.Row.Name, "inherits"});
  return {environmentIn(Call), Call[Formal], Inherits.is(1)};
}

/// Binds, in the frame that comes next, the fields of a boxed list that `Code` may read.
void bindFields(Lowering &L, const Value &List, const Function &Code, int Frame) {
  ir::Builder &B = L.B;
  const ListProfile *Like = contentsOf(L, List);
  const Val Object = plainObjectOf(L, List);
  int Role = TypeSite::Target;
  Bindings Fields;
  for (const std::string &Name : Code.Free) {
    if (!llvm::isASCII(Name))
      L.giveUp(why::NameNotAscii);
    if (llvm::all_of(Name, llvm::isPunct) && Name != ".") // As in R's byte code.
      continue;
    const Val Index =
        B.call(rt::FindItem, {Object, referenceTo(L, {.Text = Name}), B.boolean(false)},
               {-2, ir::IntMax - 1});
    const bool IsThere = Like ? Like->Fields.contains(Name) : L.Seen.Stored.contains(Name);
    L.guard(IsThere ? B.lessEqual(B.index(0), Index) : B.equal(Index, -1), why::NamesVary,
            Assumption::Native);
    if (IsThere)
      Fields[{Frame, Name}] =
          specialised(L, B.call(rt::Item, {Object, Index}), ++Role, guessAtField(L, List, Name));
  }
  L.Now.Variables.merge(Fields);
}

void bindData(Lowering &L, const Value &Data, const Function &Code, int Frame) {
  if (Data.isBoxedInput() && !isFilled(L, Data))
    if (const auto Names = namesAt(L, placeOf(L, Data).below({Step::Names}))) {
      for (const std::string &Name : *Names)
        if (Code.Free.contains(Name))
          L.Now.Variables[{Frame, Name}] =
              inputOrBoxed(L, placeOf(L, Data).below({Step::Field, Name}));
      return;
    }
  if (Data.Is == Value::Boxed)
    return bindFields(L, Data, Code, Frame);
  if (Data.Is != Value::List)
    leaveToR(L, why::NamesVary);
  for (auto [Name, Item] : llvm::zip(Data.Names, Data.Items))
    if (Code.Free.contains(Name))
      L.Now.Variables.try_emplace({Frame, Name}, Item);
}

Value rowsWhere(const Invocation &Call, const Value &Frame, const Value &Condition) {
  Lowering &L = Call.L;
  const Value Tests = completed(L, requireNumbers(L, Condition));
  L.guard(L.B.equal(Tests.Tag, RCC_LOGICAL), why::FrameSubscripts, Assumption::Native);
  const Value Mask =
      callBuiltin(L, "&", {Tests, callBuiltin(L, "!", callBuiltin(L, "is.na", Tests))});
  return callFunction(L, Call.Call, {.Is = Value::Closure, .Row = findBuiltin("[")},
                      {{.Known = Frame},
                       {.Known = Mask},
                       {.Known = flag(L.B, true)},
                       {"drop", nullptr, flag(L.B, false)}});
}

} // namespace

// get() and get0().
Value lowerGet(Lowering &L, const Invocation &Call) {
  if (const Node &Written = Call.Call; Written.size() == 1 && Call["x"].Is == Value::String)
    return functionNamed(L, Call["x"].Text);
  const Variable Where = variableIn(Call);
  if (Call.Row.Name == "get")
    return readFrom(L, Where, WhenAbsent::Error);
  return branch(
      L, isBound(L, Where), [&] { return readFrom(L, Where, WhenAbsent::Error); },
      [&] { return Call["ifnotfound"]; });
}

Value lowerExists(Lowering &L, const Invocation &Call) {
  return scalar(L.B, isBound(L, variableIn(Call)), RCC_LOGICAL);
}

Value lowerAssign(Lowering &L, const Invocation &Call) {
  const Value New = completed(L, Call["value"]);
  writeTo(L, variableIn(Call), New);
  return New;
}

Value lowerRemove(Lowering &L, const Invocation &Call) {
  remove(L, variableIn(Call, "list"));
  return voidValue(L.B, RCC_NULL);
}

Value lowerListNames(Lowering &L, const Invocation &Call) {
  Call.forbid({"pos", "pattern"});
  return listVariables(L, environmentIn(Call), requireFlag(L, Call["all.names"]),
                       requireFlag(L, Call["sorted"]));
}

Value lowerNewEnvironment(Lowering &L, const Invocation &Call) {
  Call.forbid({"size"});
  const Value Parent = Call.has("parent") ? requireEnvironment(L, Call["parent"], Call.Row.Name)
                                          : environmentOfFrame(L, L.Active);
  requireRoom(L);
  const Val Object =
      L.B.effect(rt::NewEnvironment, {L.task(), objectOf(L, Parent), requireFlag(L, Call["hash"])});
  L.guard(L.B.convert(Object, ir::Type::Bool, {}), {why::NotEnvironment, Call.Row.Name});
  return boxedEnvironment(L, Object);
}

Value lowerFixedEnvironment(Lowering &L, const Invocation &Call) {
  const int Scope = Call.Row.Name == "emptyenv" ? RCC_EMPTY_SCOPE : RCC_GLOBAL_SCOPE;
  return boxedEnvironment(L, L.B.call(rt::Scope, {L.task(), L.B.index(Scope)}));
}

Value lowerOwnFrame(Lowering &L, const Invocation &) { return environmentOfFrame(L, L.Active); }

// with(), subset() and local().
Value lowerWith(Lowering &L, const Invocation &Call) {
  const Node &Written = Call.Call;
  const Function &Code = *Written.last().Callee;
  const Value Callee{.Is = Value::Closure,
                     .Code = &Code,
                     .Frame = L.Active,
                     .Applied = std::make_shared<Application>()};
  if (Written.size() == 1)
    return inlineBody(L, Written, Callee);
  if (!L.mayAssume(Assumption::Native))
    leaveToR(L, why::NamesVary);
  const Value Data = completed(L, evaluate(L, Written[0]));
  return forEachShape(L, Data, TypeSite::FirstOperand, ownOutcome,
                      [&](const Value &Known, const ObjectShape &Shape) {
                        const bool Selects = Call.Row.Name == "subset";
                        if (!takesOwnMethod(L, std::string(Call.Row.Name), Shape,
                                            Selects ? "data.frame" : "default"))
                          leaveToR(L, {why::PassesObject, Call.Row.Name});
                        bindData(L, bare(L, Known, Shape), Code, static_cast<int>(L.Frames.size()));
                        const Value Result = inlineBody(L, Written, Callee);
                        return Selects ? rowsWhere(Call, Known, Result) : Result;
                      });
}

} // namespace rcc
