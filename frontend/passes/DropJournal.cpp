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

bool asksForRoom(const Op &Each) { return Each.Symbol == rt::CanRemember; }

bool checksRoom(const Op &Each) { return Each.is(Opcode::Guard) && asksForRoom(*Each.Operands[0]); }

bool servesJournal(const Op &Each) {
  return remembers(Each) || asksForRoom(Each) || checksRoom(Each);
}

} // namespace

void dropJournal(RegionIR &IR) {
  if (IR.Options.IsPortable) // No exit of it needs one.
    return ir::eraseIf(*IR.Code.Body, servesJournal);
  Region &Result = IR.Result;
  const Speculation Bet{IR.Start.At, Assumption::Unjournaled};
  std::set<int> Undoing; // The exits that need the journal.
  ir::walk(*IR.Code.Body, [&](const Op &Each) {
    if (checksRoom(Each))
      Undoing.insert(Result.Guards[Each.GuardNumber].Exit);
  });
  auto Forces = [&](const Guard &Way) {
    return Way.Then == Guard::Force && Undoing.contains(Way.Exit);
  };
  if (Undoing.empty() || IR.Options.Blacklist.contains(Bet) || !canRestart(IR) ||
      llvm::any_of(Result.Guards, Forces))
    return;

  const int Restart = Result.Guards[addRestart(IR, Bet)].Exit;
  for (Guard &Way : Result.Guards)
    if (Undoing.contains(Way.Exit))
      std::tie(Way.Then, Way.Exit, Way.Assumed) = std::tuple(Guard::Retry, Restart, Bet);
  ir::eraseIf(*IR.Code.Body, servesJournal);
}

} // namespace rcc
