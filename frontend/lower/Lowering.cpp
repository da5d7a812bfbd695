#include "frontend/lower/Lowering.h"

#include "frontend/lower/Evaluate.h"
#include "frontend/lower/Phi.h"

namespace rcc {

Lowering::Lowering(Program &Whole, const Point &Start, Observer &Values,
                   const RegionOptions &Options, Region &Result, ir::Unit &Code)
    : Whole(Whole), Start(Start), Options(Options), Result(Result), B(Code),
      Walk{.Current = Start.At, .Expression = Start.At, .Statement = &Start},
      Inputs(Values, Result), Memory(B, Result) {
  Frames.push_back({.Code = &Whole.root()});
  Now.Latest = &Checkpoints.emplace_back(Checkpoint{.At = &Start});
  Now.Visible = B.boolean(true);
}

Lowering::~Lowering() = default;

const Node *Lowering::anchorOf(const Node &Code) const {
  const Function *Outermost = Code.Owner;
  while (Outermost->Parent)
    Outermost = Outermost->Parent;
  return Outermost == &Whole.root() || isAtRoot() ? &Code : Frames[1].CallSite;
}

void Lowering::takeStep() {
  // Nodes and calls, including those that are inlined and those of each try at a loop.
  constexpr int MostSteps = 150000, StepsPerCheck = 8;
  if (++Walk.Steps > MostSteps ||
      static_cast<const char *>(__builtin_frame_address(0)) < Options.StackLimit)
    throw TooLarge();
  if (Walk.Steps % StepsPerCheck == 0)
    Options.checkDeadline();
}

int Lowering::siteOf(const Node &Code) {
  const Node *Anchor = anchorOf(Code);
  auto Known = llvm::find_if(Result.Sites, [&](const ReportedLoop &Other) {
    return Other.Code == &Code && Other.Anchor == Anchor;
  });
  if (Known == Result.Sites.end())
    Known = Result.Sites.insert(Known, {.Code = &Code, .Anchor = Anchor});
  return static_cast<int>(Known - Result.Sites.begin());
}

} // namespace rcc
