// DropJournal.cpp: does without the undo journal, in a region that can simply be run again.
//
//   find <- function(v) { while (parent[v] != v) { parent[v] <<- parent[parent[v]]; ... } }
//
// The journal lets a guard fall back on the latest checkpoint. But a region that writes only memory
// of its own, and does nothing else that R could see, can as well fall back on its start. So it
// bets that no guard that needs the journal will fail. If one does, the next version has a journal.
#include "frontend/passes/Passes.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

bool remembers(const Op &Each) {
  return Each.has(ir::flag::Journaled) && !Each.has(ir::flag::Draws);
}

bool asksForRoom(const Op &Each) { return Each.Symbol == "rcc_can_remember"; }

bool checksRoom(const Op &Each) { return Each.is(Opcode::Guard) && asksForRoom(*Each.Operands[0]); }

/// After an interrupt, a frame or an outer variable is expected to show the work done so far.
bool canRestart(const PassContext &Context) {
  auto SetsOuter = [](const Exit &Way) {
    return llvm::any_of(Way.Variables, [](const auto &Set) { return Set.first.Scope >= 0; });
  };
  auto UsesR = [](const Op &Each) { return Each.has(ir::flag::MainThread) && !remembers(Each); };
  return !Context.IsExposed && llvm::none_of(Context.Result.Exits, SetsOuter) &&
         llvm::none_of(Context.Result.Inputs, std::mem_fn(&Input::MayBeOverwritten)) &&
         !ir::any(*Context.Code.Body, UsesR);
}

} // namespace

void dropJournal(PassContext &Context) {
  Region &Result = Context.Result;
  const Speculation Bet{Context.Start.At, Assumption::Unjournaled};
  std::set<int> Undoing; // The exits that need the journal.
  ir::walk(*Context.Code.Body, [&](const Op &Each) {
    if (checksRoom(Each))
      Undoing.insert(Result.Guards[Each.Integer].Exit);
  });
  auto Forces = [&](const Guard &Way) {
    return Way.Then == Guard::Force && Undoing.contains(Way.Exit);
  };
  if (Undoing.empty() || Context.Options.Refuted.contains(Bet) || !canRestart(Context) ||
      llvm::any_of(Result.Guards, Forces))
    return;

  for (Guard &Way : Result.Guards)
    if (Undoing.contains(Way.Exit))
      std::tie(Way.Then, Way.Exit, Way.Assumed) =
          std::tuple(Guard::Retry, Result.Exits.size(), Bet);
  Result.Exits.push_back({.Resume = &Context.Start});
  Context.Code.Exits.push_back(&Context.Code.Blocks.emplace_back());
  ir::eraseIf(*Context.Code.Body, [](const Op &Each) {
    return remembers(Each) || asksForRoom(Each) || checksRoom(Each);
  });
}

} // namespace rcc
