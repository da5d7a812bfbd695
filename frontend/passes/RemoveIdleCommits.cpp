// RemoveIdleCommits.cpp: a checkpoint costs nothing unless there is a journal to clear.
//
// A loop that makes no journal entry starts just after a commit, so those inside it can go.
#include "frontend/passes/Passes.h"

namespace rcc {

void removeIdleCommits(RegionIR &IR) {
  auto Clean = [](ir::Block &Body) {
    for (bool Draws : {false, true}) {
      auto IsAbout = [&](const ir::Op &Each) { return Each.has(ir::flag::Draws) == Draws; };
      if (!ir::any(Body, [&](const ir::Op &Each) {
            return Each.has(ir::flag::Journaled) && IsAbout(Each);
          }))
        ir::eraseIf(
            Body, [&](const ir::Op &Each) { return Each.has(ir::flag::Commit) && IsAbout(Each); });
    }
  };
  Clean(*IR.Code.Body);
  ir::walk(*IR.Code.Body, [&](ir::Op &Each) {
    if (Each.Facts)
      Clean(*Each.Bodies[0]);
  });
}

} // namespace rcc
