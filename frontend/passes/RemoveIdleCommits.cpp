// RemoveIdleCommits.cpp: a checkpoint costs nothing unless there is a journal to clear.
//
// A loop that makes no journal entry starts just after a commit, so those inside it can go.
#include "frontend/passes/Passes.h"

namespace rcc {

void removeIdleCommits(PassContext &Context) {
  auto Clean = [](ir::Block &Body) {
    if (!ir::any(Body, [](const ir::Op &Each) { return Each.has(ir::flag::Journaled); }))
      ir::eraseIf(Body, [](const ir::Op &Each) { return Each.has(ir::flag::Commit); });
  };
  Clean(*Context.Code.Body);
  ir::walk(*Context.Code.Body, [&](ir::Op &Each) {
    if (Each.Facts)
      Clean(*Each.Bodies[0]);
  });
}

} // namespace rcc
