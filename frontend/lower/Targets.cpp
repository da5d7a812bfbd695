// Targets.cpp: a polymorphic inline cache. The host says which target it is, and each is inlined.
#include "frontend/lower/Targets.h"

#include "frontend/lower/Boxes.h"
#include "frontend/lower/Callbacks.h"
#include "frontend/lower/Join.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Objects.h"
#include "frontend/syntax/Builtin.h"

namespace rcc {
namespace {

/// One that is known by its code, whatever its environment.
Value callByShape(Lowering &L, const Value &Callee, llvm::function_ref<Value(const Value &)> Call) {
  if (!L.Options.Prefix.empty())
    leaveToR(L, why::CallsOtherFunction);
  return forEachShape(
      L, Callee, TypeSite::Callee, ownOutcome, [&](const Value &Like, const ObjectShape &Shape) {
        const Function *Code =
            Shape.Row ? nullptr : L.Whole.admit(Shape.Code, Shape.Top, Shape.Functions);
        if (Shape.Row ? Shape.Row->has(trait::Generic | trait::Draws | trait::Internal) : !Code)
          leaveToR(L, why::CallsOtherFunction);
        Value Known{.Is = Value::Closure, .Code = Code, .Row = Shape.Row};
        if (Code) {
          L.Whole.noteCall(*L.Walk.Current, *Code);
          Known.Items = {boxedValue(L.B, L.B.call(rt::EnvironmentOf, objectOf(L, Callee)),
                                    contentsOf(L, Like))};
        }
        return Call(Known);
      });
}

Value callEach(Lowering &L, const Value &Callee, llvm::ArrayRef<CallTarget> Targets, Val Which,
               std::size_t Next, llvm::function_ref<Value(const Value &)> Call) {
  if (Next == Targets.size())
    return callByShape(L, Callee, Call);
  const CallTarget &Each = Targets[Next];
  const Value Known{.Is = Value::Closure,
                    .Code = Each.Code,
                    .Row = Each.Row,
                    .Frame = Each.Code && Each.Code->Parent ? 0 : -1};
  return branch(
      L, L.B.equal(Which, static_cast<std::int64_t>(Next)), [&] { return Call(Known); },
      [&] { return callEach(L, Callee, Targets, Which, Next + 1, Call); });
}

} // namespace

bool stopsSearch(Lowering &L, const Node &Use, const Value &Held) {
  if (Held.isBoxedInput()) {
    const InputType::Kind Is = L.Result.Inputs[Held.Input.value()].Expected.Is;
    return Is != InputType::List && Is != InputType::Object;
  }
  return !(Use.Row || Use.Callee) ||
         !L.speculate(L.B.invert(L.B.call(rt::IsFunction, objectOf(L, Held))),
                      why::CallsOtherFunction, Assumption::Unshadowed);
}

Value withTarget(Lowering &L, const Node &Written, const Value &Callee,
                 llvm::function_ref<Value(const Value &)> Call) {
  // Only variables and lists are searched for targets.
  const bool IsInEnvironment =
      objectOf(L, Callee).Def->Symbol == rt::CellObject || (Callee.Like && Callee.Like->IsVariable);
  const std::vector<CallTarget> Targets =
      IsInEnvironment ? std::vector<CallTarget>() : L.Whole.targetsOf(Written);
  if (Targets.empty())
    return callByShape(L, Callee, Call);
  L.Result.Targets.push_back(Targets);
  const Val Which = L.B.call(
      rt::FindTarget, {L.task(), L.B.index(std::ssize(L.Result.Targets) - 1), objectOf(L, Callee)},
      {-1, std::max<std::int64_t>(std::ssize(Targets) - 1, 0)});
  return callEach(L, Callee, Targets, Which, 0, Call);
}

} // namespace rcc
