// ResolveCallbacks.cpp: the parts of a function that R evaluates.
//
// The user may declare one. In an open program, so is whatever else is refused, and the frame then
// counts as exposed. In a closed program a refusal stands for the whole function.
#include "frontend/syntax/Flow.h"
#include "frontend/syntax/Keywords.h"
#include "frontend/syntax/NeedsR.h"
#include "frontend/syntax/Resolver.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {
namespace {

/// Whether evaluating `N` may jump to a loop that is around it.
bool needsLoopOfR(const Node &N, bool IsInOwnLoop = false) {
  if (N.Is == Form::Literal)
    return false;
  const Form Written = N.needsCode() ? formOf(N.Name) : N.Is; // It may not be resolved yet.
  if (isCallWith(N, trait::Dispatches) ||
      (!IsInOwnLoop && (Written == Form::Break || Written == Form::Next)))
    return true;
  const bool IsLoop = isLoop(Written);
  return llvm::any_of(N.Arguments, [&](const Argument &Part) {
    return needsLoopOfR(*Part.Value, IsInOwnLoop || (IsLoop && Part.Value.get() == &N.last()));
  });
}

} // namespace

// ---- Callbacks that the user asks for

void Program::Resolver::declareCallback(Node &N) {
  if (needsLoopOfR(N))
    refuse(N, why::JumpsOutOfCallback);
  N.Is = Form::Callback;
  N.WhyCallback = why::DeclaredCallback;
  N.IsDeclared = Whole.IsExposed = true;
}

/// If the prototype is a constant, the call of call_r() itself can be saved.
void Program::Resolver::unwrapCallR(Node &Call) const {
  if (Call.size() != 2)
    return;
  const std::size_t First = Call.Arguments[0].Name == "returns" || Call.Arguments[1].Name == "expr";
  const auto &[ExpressionName, Expression] = Call.Arguments[First];
  const auto &[ReturnsName, Returns] = Call.Arguments[1 - First];
  bool IsConstant = (ExpressionName.empty() || ExpressionName == "expr") &&
                    (ReturnsName.empty() || ReturnsName == "returns") &&
                    Expression->Is != Form::Empty && !Expression->isDots();
  forEachNode(*Returns, [&](const Node &N) {
    IsConstant &= N.Is == Form::Constant || N.Is == Form::String ||
                  (isCallWith(N, trait::Prototype) && !ownerOf(N.Name) &&
                   Whole.R.findFunction(Code.Scope, N.Name).Package == "base");
  });
  Call.Prototype = IsConstant ? Whole.R.valueOf(*Returns) : nullptr;
  Call.Inner = Call.Prototype ? Expression->Source : nullptr;
}

bool Program::Resolver::resolveDeclared(Node &Call) {
  if (Code.IsPrelude)
    return false;
  Call.Prototype = Whole.R.declaration(Call.Name);
  bool IsCallR = Call.Name == "call_r" && !ownerOf(Call.Name) &&
                 (Call.Package.empty() ? Whole.R.findFunction(Code.Scope, Call.Name).Package
                                       : Call.Package) == "rccjit";
  if (IsCallR)
    unwrapCallR(Call);
  if (IsCallR || Call.Prototype)
    declareCallback(Call);
  return Call.IsDeclared;
}

bool Program::Resolver::resolveRoutine(Node &Call) {
  const Routine Found = &Code == &Whole.root() ? Whole.R.findRoutine(Call) : Routine();
  if (!Found)
    return false;
  if (Call.Is == Form::Foreign)
    for (Argument &Part : Call.Arguments)
      declareNode(*Part.Value);
  for (Argument &Part : Call.Arguments)
    resolveValue(*Part.Value, {});
  declareCallback(Call);
  Call.Direct = Found;
  Call.WhyCallback = why::CallsRoutine;
  return true;
}

// ---- What is refused

void Program::Resolver::resolveNode(Node &N, Context Place) {
  if (!isOpen() && !isFromR())
    return resolveForm(N, Place);
  const int Outside = std::exchange(Loops, Loops + N.isLoop());
  try {
    resolveForm(N, Place);
    Loops = Outside;
    // A loop in an arm of switch(), say, can only be a region if R evaluates what is around it.
    if (&Code == &Whole.root() && Loops == 0 && !N.isControl() && hasOwnLoop(N))
      leaveToR(N, why::LoopInExpression);
  } catch (Refusal &Refused) {
    Loops = Outside;
    bool CannotStandAlone = N.Is == Form::Empty || N.isDots() || (Loops > 0 && needsLoopOfR(N));
    if (CannotStandAlone)
      throw;
    Whole.IsExposed |= !isFromR();
    leaveToR(N, std::move(Refused.Why));
  }
}

void Program::Resolver::leaveToR(Node &N, Reason Why) {
  N.Is = Form::Callback;
  N.WhyCallback = std::move(Why);
  if (&Code == &Whole.root())
    findIslands(N);
}

/// Resolves the loops and apply calls below a callback. R evaluates their surroundings, but they
/// can be regions.
void Program::Resolver::findIslands(Node &N) {
  const int Outside = std::exchange(Loops, 0);
  for (Argument &Part : N.Arguments) {
    Node &Child = *Part.Value;
    const Builtin *Row = Child.Is == Form::Call ? findBuiltin(Child.Name) : nullptr;
    if (Child.isLoop() || (Row && Row->applies() && !needsLoopOfR(Child)))
      resolveNode(Child, {.MayReturn = true});
    else if (Child.Is != Form::Literal && Child.Is != Form::Callback)
      findIslands(Child);
  }
  Loops = Outside;
}

} // namespace rcc
