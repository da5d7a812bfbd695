#include "frontend/syntax/NeedsR.h"

#include "frontend/syntax/Builtin.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {
namespace {

constexpr int DeepestCall = 4;

const Node *findSure(const Node &N, llvm::function_ref<bool(const Node &)> Test, int Depth) {
  if (Test(N))
    return &N;
  if (needsR(N) || N.Is == Form::Literal || N.Is == Form::Repeat || N.Is == Form::For)
    return nullptr;
  if (N.Is == Form::Call && N.Callee)
    return Depth < DeepestCall ? findSure(N.Callee->body(), Test, Depth + 1) : nullptr;
  bool EvaluatesAll = N.Is == Form::Block || N.isAssignment() || N.isCallOf("[") ||
                      (N.Is == Form::Call && N.Row && !N.Row->has(trait::Lazy));
  for (const Argument &Part : llvm::ArrayRef(N.Arguments).take_front(EvaluatesAll ? N.size() : 1)) {
    if (const Node *Found = findSure(*Part.Value, Test, Depth))
      return Found;
    if (Part.Value->Does.Jumps && !Part.Value->isLoop())
      break;
  }
  return nullptr;
}

/// With one argument that is not a constant, a closure of R's has no order of its own.
bool hasOneOperand(const Node &Call) {
  auto Varies = [](const Argument &Part) {
    return Part.Value->Is != Form::Constant && Part.Value->Is != Form::String;
  };
  return llvm::count_if(Call.Arguments, Varies) == 1 &&
         (!Call.Row->has(trait::Lazy) ||
          (Varies(Call.Arguments[0]) && Call.Arguments[0].Name.empty()));
}

} // namespace

bool needsR(const Node &N) {
  return N.Is == Form::Callback || (N.Is == Form::Call && N.Row && !N.Row->hasFastVersion());
}

Reason whyNeedsR(const Node &N) {
  return N.Is == Form::Callback ? N.WhyCallback : whyOnlyRCanCall(N.Name);
}

Reason whyOnlyRCanCall(std::string_view Name) {
  return {hasTrait(Name, trait::Prints) ? why::Prints : why::OnlyRCanCall, Name};
}

const Node *findSure(const Node &N, llvm::function_ref<bool(const Node &)> Test) {
  return findSure(N, Test, 0);
}

const Node *findInEachIteration(const Node &Loop, llvm::function_ref<bool(const Node &)> Test) {
  const Node *Found = Loop.Is == Form::While ? findSure(Loop[0], Test) : nullptr;
  return Found ? Found : findSure(Loop.last(), Test);
}

bool mayStop(const Node &N) {
  std::set<const Node *> Seen;
  bool Found = false;
  for (std::vector Pending = {&N}; !Pending.empty() && !Found;) {
    const Node &Next = *Pending.back();
    Pending.pop_back();
    forEachNode(Next, [&](const Node &Each) {
      Found |= Each.Is == Form::StopIfNot || needsR(Each);
      if (Each.Callee && Seen.insert(Each.Callee->Literal).second)
        Pending.push_back(Each.Callee->Literal);
    });
  }
  return Found;
}

bool isTransparent(const Node &N) {
  if (N.Is != Form::Call)
    return N.needsCode() && N.Is != Form::StopIfNot && N.Is != Form::Callback;
  return N.Row && !N.CallsVariable && !needsR(N) &&
         !N.Row->has(trait::Syntactic | trait::Deparses) &&
         (N.Row->has(trait::Primitive) || hasOneOperand(N));
}

bool hasOwnLoop(const Node &N) {
  return N.isLoop() ||
         (N.Is != Form::Literal && !N.IsDeclared && !(N.Row && N.Row->has(trait::Repeats)) &&
          llvm::any_of(N.Arguments, [](const Argument &Part) { return hasOwnLoop(*Part.Value); }));
}

const Node &expressionOf(const Node &Statement) {
  return Statement.Is == Form::For                                 ? Statement[1]
         : Statement.Is == Form::If || Statement.Is == Form::While ? Statement[0]
                                                                   : Statement;
}

} // namespace rcc
