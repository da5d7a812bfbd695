// Route.cpp: partial linearisation, after Moll and Hack (2018).
//
//   if (x[i] > 0) A; else if (flag) B; else C;     A, then one of B and C, then what follows
//
// Where lanes part, control visits every arm, and masks say which lanes count. A branch that all
// lanes take alike stays a branch. Both follow from one rule: control always goes to the earliest
// node that a lane may be waiting for. An inner loop's exits come after all its nodes, so lanes
// that leave it wait there, and the loop goes round for as long as any lane wants it to.
#include "passes/widening/Route.h"

using namespace llvm;

namespace rcc::widening {

Route::Route(const Body &Loop)
    : Loop(Loop), Diverges(Loop.Nodes.size()), Deferred(Diverges),
      Waiting(Loop.Nodes.size(), Diverges) {}

BitVector Route::ahead(unsigned From, ArrayRef<unsigned> Targets) const {
  BitVector Wanted = Waiting[From];
  for (unsigned Target : Targets)
    if (Target > From)
      Wanted.set(Target);
  return Wanted;
}

unsigned Route::next(unsigned From, ArrayRef<unsigned> Targets) const {
  return ahead(From, Targets).find_first();
}

bool Route::passOn(unsigned From, ArrayRef<unsigned> Targets) {
  BitVector Wanted = ahead(From, Targets);
  bool Changed = false;
  auto Arrive = [&](unsigned At) {
    Changed |= Wanted.test(Waiting[At]);
    Waiting[At] |= Wanted;
    Deferred |= Wanted;
  };
  for (unsigned Target : Targets)
    if (Target <= From)
      Arrive(Target);
  if (int First = Wanted.find_first(); First >= 0) {
    Wanted.reset(First);
    Arrive(First);
  }
  return Changed;
}

bool Route::update() {
  bool Changed = false;
  for (auto [Position, Each] : enumerate(Loop.Nodes)) {
    Changed |= passOn(Position, {}); // A node without lanes is skipped.
    if (Diverges[Position])
      Changed |= passOn(Position, Each.Successors);
    else
      for (unsigned Successor : Each.Successors)
        Changed |= passOn(Position, Successor);
  }
  return Changed;
}

std::optional<unsigned> Route::twinOf(unsigned Position) const {
  // The nodes from the twin to this one must have one way in, and one way out.
  unsigned FirstSource = Position, FirstTarget = Position;
  for (unsigned Twin = Position; Twin-- > 0;) {
    for (const BasicBlock *From : predecessors(Loop.Nodes[Twin + 1].Block))
      if (Loop.hasEdge(From, Loop.Nodes[Twin + 1].Block))
        FirstSource = std::min(FirstSource, Loop.Positions.at(From));
    for (unsigned Target : Loop.Nodes[Twin].Successors) {
      if (Target > Position)
        return std::nullopt;
      FirstTarget = std::min(FirstTarget, Target);
    }
    if (FirstSource >= Twin && FirstTarget > Twin && Loop.loopAt(Twin) == Loop.loopAt(Position))
      return Twin;
  }
  return std::nullopt;
}

} // namespace rcc::widening
