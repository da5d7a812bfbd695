// Bets.cpp: the guards that passes add. A bet is cheapest to hold if losing it can simply run the
// region again from its start.
#include "frontend/passes/Passes.h"

namespace rcc {

int deriveGuard(Region &Result, int Number, Guard::Action Then, Speculation Assumed) {
  Guard Copy = Result.Guards[Number];
  Copy.Then = Then;
  Copy.Assumed = Assumed;
  Result.Guards.push_back(std::move(Copy));
  return static_cast<int>(Result.Guards.size()) - 1;
}

bool usesR(const ir::Op &Each) { return Each.has(ir::flag::MainThread) && !remembers(Each); }

// After an interrupt, a frame or an outer variable is expected to show the work done so far.
bool canRestart(const RegionIR &IR) {
  if (IR.Options.IsPortable)
    return true;
  auto SetsOuter = [](const Exit &Way) {
    return llvm::any_of(Way.Variables, [](const auto &Set) { return Set.first.Scope >= 0; });
  };
  return !IR.IsExposed && IR.Result.Progress.empty() && llvm::none_of(IR.Result.Exits, SetsOuter) &&
         llvm::none_of(IR.Result.Inputs, std::mem_fn(&Input::MayBeOverwritten)) &&
         !ir::any(*IR.Code.Body, usesR);
}

int addRestart(RegionIR &IR, Speculation Assumed) {
  Region &Result = IR.Result;
  Result.Guards.push_back({.Then = Guard::Retry,
                           .Exit = static_cast<int>(Result.Exits.size()),
                           .Statement = &IR.Start,
                           .Assumed = Assumed,
                           .At = IR.Start.At,
                           .Why = why::Unexpected});
  Result.Exits.push_back({.Resume = &IR.Start});
  IR.Code.Exits.push_back(&IR.Code.Blocks.emplace_back());
  return static_cast<int>(Result.Guards.size()) - 1;
}

} // namespace rcc
