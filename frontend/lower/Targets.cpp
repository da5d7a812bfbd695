// Targets.cpp: a polymorphic inline cache. The host says which target it is, and each is inlined.
#include "frontend/lower/Targets.h"

#include "frontend/lower/Callbacks.h"
#include "frontend/lower/Join.h"
#include "frontend/lower/Lists.h"

namespace rcc {
namespace {

Value callEach(Lowering &L, llvm::ArrayRef<CallTarget> Targets, Val Which, std::size_t Next,
               llvm::function_ref<Value(const Value &)> Call) {
  if (Next == Targets.size())
    leaveToR(L, why::CallsOtherFunction);
  const CallTarget &Each = Targets[Next];
  const Value Known{.Is = Value::Closure,
                    .Code = Each.Code,
                    .Row = Each.Row,
                    .Frame = Each.Code && Each.Code->Parent ? 0 : -1};
  return branch(
      L, L.B.equal(Which, static_cast<std::int64_t>(Next)), [&] { return Call(Known); },
      [&] { return callEach(L, Targets, Which, Next + 1, Call); });
}

} // namespace

bool stopsSearch(Lowering &L, const Node &Use, const Value &Held) {
  if (Held.isBoxedInput()) {
    const InputType::Kind Is = L.Result.Inputs[Held.Input.value()].Expected.Is;
    return Is != InputType::List && Is != InputType::DataFrame;
  }
  return !(Use.Row || Use.Callee) ||
         !L.speculate(L.B.invert(L.B.call(rt::IsFunction, objectOf(L, Held))),
                      why::CallsOtherFunction, Assumption::Unshadowed);
}

Value withTarget(Lowering &L, const Node &Written, const Value &Callee,
                 llvm::function_ref<Value(const Value &)> Call) {
  const std::vector<CallTarget> Targets = L.Whole.targetsOf(Written);
  L.Result.Targets.push_back(Targets);
  const Val Which = L.B.call(
      rt::FindTarget, {L.task(), L.B.index(std::ssize(L.Result.Targets) - 1), objectOf(L, Callee)},
      {-1, std::max<std::int64_t>(std::ssize(Targets) - 1, 0)});
  return callEach(L, Targets, Which, 0, Call);
}

} // namespace rcc
