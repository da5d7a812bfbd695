#include "frontend/syntax/Blame.h"

#include "frontend/syntax/Builtin.h"

#include "llvm/ADT/STLExtras.h"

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

bool isVariable(const Node &N, std::string_view Name) {
  return N.Is == Form::Symbol && N.Name == Name;
}

bool mentions(const Node &Code, std::string_view Name) {
  return findFirst(&Code, [&](const Node &N) { return isVariable(N, Name); });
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

bool onlyAddsTo(const Node &Code, std::string_view Variable) {
  int Sums = 0, Mentions = 0;
  forEachNode(Code, [&](const Node &N) {
    Mentions += isVariable(N, Variable);
    Sums += N.Is == Form::Assign && isVariable(N[0], Variable) && N[1].isCallOf("+") &&
            N[1].size() == 2 && isVariable(N[1][0], Variable);
  });
  return Sums == 1 && Mentions == 2;
}

bool assignsFirst(const Node &Code, std::string_view Variable) {
  const Node *First = findFirst(&Code, [&](const Node &N) {
    return N.Is == Form::Assign || N.Is == Form::For ? isVariable(N[0], Variable)
                                                     : isVariable(N, Variable);
  });
  const bool IsAlways =
      First && Code.isLoop() &&
      (First->Is == Form::For || llvm::any_of(Code.last().Arguments, [&](const Argument &Part) {
         return Part.Value.get() == First;
       }));
  return IsAlways && First->needsCode() && !mentions((*First)[1], Variable);
}

} // namespace rcc
