// Calls.cpp: decides whether compiled code takes a call or a region, and records why not.
#include "bridge/tiering/Calls.h"

#include "bridge/explain/Explain.h"
#include "frontend/syntax/Worth.h"

namespace rcc {
namespace {

const Node *statementAt(const Function &Code, llvm::ArrayRef<int> Path) {
  const Node *Found = &Code.body();
  for (int Subscript : Path) {
    // R counts from 1, and the function of a call comes first.
    if (Subscript < 2 || std::cmp_greater_equal(Subscript - 2, Found->size()))
      return nullptr;
    Found = &(*Found)[Subscript - 2];
  }
  return Found;
}

} // namespace

void refuse(Session &Owner, const Refusal &Why) {
  if (Owner.Options.IsStrict)
    signalUnsupported(Owner, Why);
}

SEXP runCall(Session &Owner, SEXP Code, SEXP Environment) {
  Scopes Around;
  Around[0] = parentOf(Environment);
  const bool IsOutermost = Owner.Depth == 0;
  const Session::Use Running(Owner);
  CompiledFunction &Function = Owner.resolve(Code, Program::Closed, Around, Environment);
  bool MayDecline = IsOutermost && !Owner.Options.IsStrict && !Function.function().Does.Declares;
  if (IsOutermost)
    Owner.Root = &Function;
  std::optional<Refusal> Why = Function.Whole.refusal();
  if (!Why && MayDecline)
    Why = Function.WhyNotWhole;
  if (!Why) {
    Activation Call(Function, Around, Environment);
    if (Call.run(nullptr, MayDecline) == Activation::Returned)
      return Call.Result;
    Why = std::move(Call.WhyDeclined);
  }
  refuse(Owner, *Why);
  if (IsOutermost)
    Owner.Interpreted = std::move(Why);
  return nullptr;
}

Activation::Outcome runRegion(Session &Owner, int Number, llvm::ArrayRef<int> Path,
                              SEXP Environment, SEXP &Result) {
  const Session::Use Running(Owner);
  RegionRecord &Record = Owner.region(Number);
  if (Owner.IsTurnedOff || Record.IsRefused || R_EnvironmentIsLocked(Environment) ||
      (Record.Entered && Record.Entered->Gains.declines()))
    return Activation::DeclinedAtStart;
  Scopes Around;
  Around[0] = parentOf(Environment);
  CompiledFunction &Function =
      Owner.resolve(Owner.codeOf(Owner.original()), Program::Open, Around, Environment);
  const Node *Statement = statementAt(Function.function(), Path);
  if (!Statement)
    return Activation::DeclinedAtStart;
  Record.WhyDeclined =
      Function.Whole.refusal() ? Function.Whole.refusal() : whyNotRegion(*Statement);
  Record.Statement = Statement;
  Record.IsRefused = Record.WhyDeclined.has_value();
  if (Record.IsRefused)
    return Activation::DeclinedAtStart;

  Activation Region(Function, Around, Environment);
  Activation::Outcome Ending = Region.run(Statement, /*MayDecline=*/true);
  Record.Entered = Region.Entered;
  Result = Region.Result;
  Record.WhyDeclined = std::move(Region.WhyDeclined);
  return Ending;
}

} // namespace rcc
