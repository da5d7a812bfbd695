#include "frontend/syntax/Strictness.h"

#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/Flow.h"
#include "frontend/syntax/NeedsR.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {

bool surelyReads(const Node &N, const std::string &Name) {
  auto Reads = [&](const Argument &Part) { return surelyReads(*Part.Value, Name); };
  switch (N.Is) {
  case Form::Symbol:
    return N.Name == Name;
  case Form::If:
    return surelyReads(N[0], Name) ||
           (N.size() == 3 && llvm::all_of(llvm::drop_begin(N.Arguments), Reads));
  case Form::Block:
    for (const Argument &Part : N.Arguments) {
      const Node &Step = *Part.Value;
      bool ReadsIfItLeaves = Step.Is == Form::If && Step.size() == 2 && !Step[0].Does.Jumps &&
                             surelyReads(Step[1], Name);
      if (Reads(Part) || ((Step.Does.Jumps || mayStop(Step)) && !ReadsIfItLeaves))
        return Reads(Part);
    }
    return false;
  case Form::Assign:
  case Form::For:
    return surelyReads(N[1], Name);
  case Form::Call:
    return N.Row && N.Row->has(trait::Primitive) && llvm::any_of(N.Arguments, Reads);
  case Form::Literal:
  case Form::Repeat:
    return false;
  default:
    return N.size() > 0 && surelyReads(N[0], Name);
  }
}

bool readsBeforeWriting(const Node &N, const std::string &Name) {
  if (!N.Does.SuperAssigns || !namesRead(N).contains(Name))
    return true;
  auto Settles = [&](const Node &First) {
    return !First.Does.SuperAssigns && surelyReads(First, Name);
  };
  auto Holds = [&](const Argument &Part) { return readsBeforeWriting(*Part.Value, Name); };
  if (N.Is == Form::If)
    return !N[0].Does.SuperAssigns &&
           (Settles(N[0]) || llvm::all_of(llvm::drop_begin(N.Arguments), Holds));
  if (N.isAssignment() || N.Is == Form::For)
    return Settles(N[1]) ||
           (N.Is == Form::Assign && N[0].Is == Form::Symbol && Holds(N.Arguments[1]));
  if (N.Is != Form::Block)
    return N.Is == Form::Return ? Holds(N.Arguments[0]) : N.Is == Form::While && Settles(N[0]);
  bool HasWritten = false;
  for (const Argument &Part : N.Arguments) {
    const Node &Step = *Part.Value;
    if (namesRead(Step).contains(Name) && (HasWritten || !Holds(Part)))
      return false;
    if (!HasWritten && surelyReads(Step, Name))
      return true;
    const bool Leaves =
        Step.Is == Form::If && Step.size() == 2 && !Step[0].Does.SuperAssigns &&
        (Step[1].Is == Form::Block && Step[1].size() > 0 ? Step[1].last() : Step[1]).Is ==
            Form::Return;
    HasWritten |= Step.Does.SuperAssigns && !Leaves;
  }
  return true;
}

bool readsFirst(const Node &N, const std::string &Name) {
  if (N.Is == Form::Symbol)
    return N.Name == Name;
  if (N.Is == Form::Assign || N.Is == Form::For)
    return readsFirst(N[1], Name);
  const bool IsInOrder =
      N.Is == Form::Block || (N.Is == Form::Call && N.Row && N.Row->has(trait::Primitive));
  if (!IsInOrder)
    return N.Is > Form::Block && N.Is != Form::SuperAssign && N.size() > 0 &&
           readsFirst(N[0], Name);
  for (const Argument &Part : N.Arguments) {
    const Node &Step = *Part.Value;
    if (readsFirst(Step, Name))
      return true;
    if (!Step.Does.isMovable() || mayStop(Step) || namesRead(Step).contains(Name))
      break;
  }
  return false;
}

} // namespace rcc
