#include "frontend/syntax/Blame.h"

#include "frontend/syntax/Builtin.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace rcc {
namespace {

const Node *findFirst(const Node *Code, llvm::function_ref<bool(const Node &)> Test) {
  if (!Code || Test(*Code))
    return Code;
  for (const Argument &Part : Code->Arguments)
    if (const Node *Found = findFirst(Part.Value.get(), Test))
      return Found;
  return nullptr;
}

const Node *findExitBelow(const Node &Code, bool MayBreak) {
  for (const Argument &Part : Code.Arguments) {
    const Node &N = *Part.Value;
    if (N.Is == Form::Return || (MayBreak && N.Is == Form::Break))
      return &N;
    if (N.Is != Form::Literal)
      if (const Node *Found = findExitBelow(N, MayBreak && !N.isLoop()))
        return Found;
  }
  return nullptr;
}

} // namespace

const Node *findAssignment(const Node *Code, std::string_view Variable) {
  return findFirst(Code, [&](const Node &N) {
    return N.isAssignment() && N.assignedVariable().Name == Variable;
  });
}

const Node *findSuperAssignment(const Node *Code) {
  return findFirst(Code, [](const Node &N) { return N.Is == Form::SuperAssign; });
}

const Node *findCall(const Node *Code, const Builtin &Row) {
  return findFirst(Code, [&](const Node &N) { return N.isCallOf(Row.Name); });
}

const Node *findDraw(const Node *Code) {
  return findFirst(Code, [](const Node &N) { return N.Row && N.Row->has(trait::Draws); });
}

const Node *findEarlyExit(const Node *Loop) { return Loop ? findExitBelow(*Loop, true) : nullptr; }

} // namespace rcc
