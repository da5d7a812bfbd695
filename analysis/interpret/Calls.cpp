// Calls.cpp: a call is of R's API, of a function that has a body, or of unknown code.
#include "analysis/Annotations.h"
#include "analysis/interpret/CallApi.h"
#include "analysis/interpret/Describe.h"
#include "analysis/interpret/Interpreter.h"
#include "analysis/interpret/Memory.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace rcc::analysis {
namespace {

/// A helper that takes longer than this by itself is not followed.
constexpr std::int64_t CostliestHelper = 50000, CostliestArithmetic = 100;
constexpr unsigned HighestHelper = 6;

/// A value of the call's type of which nothing is known.
const Term *resultOf(State &Now, const CallBase &Site, const Term *Callee,
                     ArrayRef<const Term *> Arguments) {
  const Term *Like = Callee;
  for (const Term *Each : Arguments)
    Like = Now.make().alike("call", Like, Each);
  return Now.make().fresh({.IsPointer = Site.getType()->isPointerTy(),
                           .Bounds = Site.getType()->isIntegerTy(1) ? Ranges(0, 1) : Ranges::all(),
                           .Like = Arguments.empty() ? nullptr : Like});
}

void callUnknown(State &Now, const Function *Callee, ArrayRef<const Term *> Arguments) {
  Summary &Found = Now.Shared->Found;
  if (!Callee || !Callee->isIntrinsic())
    Found.Raises = std::max(Found.Raises, Raising::Indirectly);
  for (auto [Position, Value] : enumerate(Arguments)) {
    if (Callee && Callee->getAttributes().hasParamAttr(Position, ReadsAttribute))
      continue;
    lose(Now, Value);
    Found.WritesElsewhere |= Value->IsPointer;
  }
}

const Term *callIntrinsic(State &Now, const IntrinsicInst &Site, ArrayRef<const Term *> Arguments) {
  if (Site.getIntrinsicID() == Intrinsic::expect)
    return Arguments[0];
  if (isa<MemTransferInst>(Site))
    copyBytes(Now, Arguments[0], Arguments[1], Arguments[2]);
  else if (isa<MemSetInst>(Site))
    overwrite(Now, Arguments[0]);
  else if (!Site.isAssumeLikeIntrinsic() || Site.getType()->isPointerTy())
    callUnknown(Now, Site.getCalledFunction(), Arguments);
  return Now.make().Undefined;
}

/// False if the callee would raise an error.
bool passArgument(State &Now, const Use &Callee, const Term *Value) {
  if (Value->Is == Term::Parameter) {
    Use &Ours = *Now.useOf(Value);
    Ours.Accessed |= Callee.Accessed;
    Ours.Coerced |= Callee.Coerced;
    Ours.Classes.insert(Callee.Classes.begin(), Callee.Classes.end());
    Ours.IsObject |= Callee.IsObject;
    Ours.IsMemory |= Callee.IsMemory;
  }
  if (Callee.IsMemory)
    noteRead(Now, Value);
  if (Callee.IsWritten)
    overwrite(Now, Value);
  Now.MayHaveGrown |= Callee.IsWritten && Callee.IsObject && !Callee.Accessed;
  if (Callee.IsLost || Callee.IsExposed)
    lose(Now, Value);
  return Callee.Required == type::Any ||
         Now.assume(Now.typeOf(Value), Ranges::ofTypes(Callee.Required));
}

Outcomes applySummary(State Now, const CallBase &Site, const Summary &Callee,
                      ArrayRef<const Term *> Arguments) {
  Summary &Found = Now.Shared->Found;
  Found.Raises = std::max(Found.Raises, Callee.Raises);
  Found.HasOtherMessages |= Callee.HasOtherMessages;
  for (const std::string &Message : Callee.Messages)
    noteMessage(Found, Message);
  Found.WritesElsewhere |= Callee.WritesElsewhere;
  Found.Reshapes |= Callee.Reshapes;

  // The shapes speak of the arguments as they were.
  Outcomes All;
  for (const Shape &Each : Callee.Result) {
    Outcome &Next = All.emplace_back(Now);
    Next.Value = instantiate(Next.Now, Each, Arguments);
    if (Callee.HasSharedParts)
      lose(Next.Now, Next.Value);
    if (!Each.IsReached && !Now.Doubt)
      std::tie(Next.Now.Doubt, Next.Now.DoubtedSide) = std::pair(&Site, 0);
  }
  if (Callee.Returns && All.empty()) {
    const std::optional<std::int64_t> Fixed = Callee.Number.single();
    All.push_back({Now, Fixed ? Now.make().integer(*Fixed) : Now.make().number(Callee.Number)});
  }
  auto Passes = [&](State &In) {
    bool IsAccepted = true;
    for (auto [Position, Value] : enumerate(Arguments))
      if (Position >= Callee.Arguments.size())
        lose(In, Value);
      else if (Value->IsPointer)
        IsAccepted &= passArgument(In, Callee.Arguments[Position], Value);
    return IsAccepted;
  };
  if (All.empty())
    Passes(Now);
  Outcomes Accepted;
  for (Outcome &Each : All)
    if (Passes(Each.Now))
      Accepted.push_back(Each);
  return Accepted;
}

/// An old-style declaration need not agree with the definition.
bool fits(const CallBase &Site, const Function &Callee) {
  return Site.getType() == Callee.getReturnType() && Site.arg_size() >= Callee.arg_size() &&
         all_of(Callee.args(), [&](const Argument &Each) {
           return Each.getType() == Site.getArgOperand(Each.getArgNo())->getType();
         });
}

} // namespace

Outcomes Interpreter::callDefined(State Now, const CallBase &Site, const Definition &Callee,
                                  ArrayRef<const Term *> Arguments) {
  const Finding &Earlier = Known.at(&Callee);
  const Function &Code = *Callee.Code;
  const bool IsFollowed =
      isCareful() && Earlier.IsComplete && !Callee.IsRecursive && Earlier.Height < HighestHelper &&
      Earlier.Cost <= (Callee.ConcernsObjects ? CostliestHelper : CostliestArithmetic) &&
      !Code.isVarArg() && none_of(Code.args(), std::mem_fn(&Argument::hasByValAttr));
  if (!IsFollowed)
    return applySummary(Now, Site, Earlier.Found, Arguments);
  Height = std::max(Height, Earlier.Height + 1);
  ++Depth;
  Outcomes Returns = follow(*Earlier.Graph, Code, Now, Arguments);
  --Depth;
  return Returns;
}

Outcomes Interpreter::call(State Now, const CallBase &Site, const Term *Callee,
                           ArrayRef<const Term *> Arguments) {
  const Function *Named = calleeOf(Site);
  if (!Named && Callee->Is == Term::Constant)
    Named = dyn_cast<Function>(Callee->constant());
  const Definition *Body = Named ? Shared.Whole.definitionOf(*Named) : nullptr;
  // The call graph does not show a call through a pointer, so the callee may be yet to come.
  if (Body && fits(Site, *Body->Code) && Known.contains(Body) &&
      (calleeOf(Site) || (Body != &Root && !Body->IsRecursive && !Body->CallsIndirectly)))
    return callDefined(Now, Site, *Body, Arguments);

  const Term *Value = Shared.Make.Undefined;
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&Site)) {
    Value = callIntrinsic(Now, *Intrinsic, Arguments);
  } else if (const ApiFunction *Row = Named ? Shared.Whole.rowOf(*Named) : nullptr) {
    Value = callApi(Now, *Row, Named->getName(), Arguments);
    // What a setter returns may be the object.
    if (Value == Shared.Make.Undefined && Row->changesObjects() && !Site.use_empty())
      for (const Term *Each : Arguments)
        lose(Now, Each);
  } else {
    callUnknown(Now, Named, Arguments);
    Shared.Found.Reshapes |= Shared.Whole.MayReshape && (Body || !Named);
  }
  if (!Value)
    return {};
  if (!Site.use_empty() &&
      (Value->Is == Term::Undefined || Value->IsPointer != Site.getType()->isPointerTy())) {
    lose(Now, Value);
    Value = resultOf(Now, Site, Callee, Arguments);
  }
  return {{Now, Value}};
}

} // namespace rcc::analysis
