// Restart.cpp: bets that are cheap to hold, because losing one runs the region again from its
// start.
#include "frontend/passes/Passes.h"

namespace rcc {

// After an interrupt, a frame or an outer variable is expected to show the work done so far.
bool canRestart(const PassContext &Context) {
  auto SetsOuter = [](const Exit &Way) {
    return llvm::any_of(Way.Variables, [](const auto &Set) { return Set.first.Scope >= 0; });
  };
  auto UsesR = [](const ir::Op &Each) {
    return Each.has(ir::flag::MainThread) && !remembers(Each);
  };
  return !Context.IsExposed && llvm::none_of(Context.Result.Exits, SetsOuter) &&
         llvm::none_of(Context.Result.Inputs, std::mem_fn(&Input::MayBeOverwritten)) &&
         !ir::any(*Context.Code.Body, UsesR);
}

int addRestart(PassContext &Context, Speculation Assumed) {
  Region &Result = Context.Result;
  Result.Guards.push_back({.Then = Guard::Retry,
                           .Exit = static_cast<int>(Result.Exits.size()),
                           .Statement = &Context.Start,
                           .Assumed = Assumed,
                           .At = Context.Start.At,
                           .Reason = "has a value that was not expected"});
  Result.Exits.push_back({.Resume = &Context.Start});
  Context.Code.Exits.push_back(&Context.Code.Blocks.emplace_back());
  return static_cast<int>(Result.Guards.size()) - 1;
}

} // namespace rcc
