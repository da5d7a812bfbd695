// TagStatements.cpp: has serial code tell the profiler which statement it is at.
//
//   for (i in seq_len(n)) {        # the loop's tag, for all that is cheap
//     for (j in seq_len(m)) ...    # a tag of its own
//     s <- s + besselJ(x[i], 0)    # and one for R's routine
//   }
//
// A tag is one store. So it is spent only on what takes far longer than that: a loop, a kernel, a
// routine on arrays, or a call of the host. Nothing is stored in a kernel, or in a loop that could
// have SIMD lanes.
#include "frontend/passes/Rewrite.h"

#include "llvm/ADT/SetVector.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

constexpr std::int64_t FewIterations = 32;

bool isCostly(const Op &Each) {
  if (Each.is(Opcode::Loop))
    return Each.Facts->Repeats &&
           (Each.Operands.empty() || !Each.Operands[0]->is(Opcode::Constant) ||
            Each.Operands[0]->Integer >= FewIterations);
  if (Each.Symbol == rt::Draw)
    return !llvm::is_contained({rt::Runif, rt::Rnorm}, Each.Operands[1]->Symbol);
  const bool TakesArray =
      Each.has(ir::flag::Pinned) && llvm::any_of(Each.Operands, std::mem_fn(&Op::isPointer));
  return Each.is(Opcode::Launch) || Each.Symbol == rt::OperateAndDraw ||
         (Each.is(Opcode::Effect) &&
          (TakesArray || (Each.has(ir::flag::MainThread) && !Each.has(ir::flag::Journaled))));
}

class Tagger {
public:
  explicit Tagger(RegionIR &IR) : IR(IR) { numberOf({IR.Start.At, IR.Start.At}); }

  void run() {
    std::set<const ir::Subroutine *> InKernels;
    llvm::SetVector<ir::Subroutine *> Routines;
    ir::walk(*IR.Code.Body, [&](const Op &Each) {
      if (Each.Callee)
        Routines.insert(Each.Callee);
      if (Each.is(Opcode::Launch))
        ir::walk(*Each.Bodies[0], [&](const Op &Inner) { InKernels.insert(Inner.Callee); });
    });
    visit(*IR.Code.Body, 0);
    for (ir::Subroutine *Each : Routines)
      if (!InKernels.contains(Each) && ir::any(*Each->Body, isCostly))
        visit(*Each->Body, numberOf(originOf(*Each->Body->Ops.front(), 0)));
  }

private:
  int numberOf(const TaggedCode &Wanted) {
    std::vector<TaggedCode> &Known = IR.Result.Tags;
    const auto Number = static_cast<int>(llvm::find(Known, Wanted) - Known.begin());
    if (std::cmp_equal(Number, Known.size()))
      Known.push_back(Wanted);
    return Number;
  }

  TaggedCode originOf(const Op &Each, int Around) const {
    TaggedCode Origin = IR.Result.Tags[Around];
    if (Each.Origin.Statement)
      Origin = {Each.Origin.Statement, Each.Origin.Anchor};
    else if (Each.Facts && Each.Facts->Site >= 0)
      Origin = {IR.Result.Sites[Each.Facts->Site].Code, IR.Result.Sites[Each.Facts->Site].Anchor};
    Origin.Is = Each.Symbol == rt::Operate || Each.Symbol == rt::OperateAndDraw
                    ? TaggedCode::Operation
                : Each.Symbol == rt::CallBack ? TaggedCode::Callback
                                              : TaggedCode::Compiled;
    return Origin;
  }

  std::size_t store(ir::Block &Home, std::size_t Index, int Tag) {
    return insertOps(IR.B, Home, Index,
                     [&] { IR.B.effect(rt::Tag, {IR.B.name(rt::Task), IR.B.index(Tag)}); });
  }

  /// `Around` is the current tag before and after each op of `Body`, but for those that follow each
  /// other within a statement.
  void visit(ir::Block &Body, int Around) {
    int Current = Around;
    for (std::size_t Index = 0; Index < Body.Ops.size(); ++Index) {
      Op &Each = *Body.Ops[Index];
      const bool IsCostly = isCostly(Each) || Each.Callee;
      const bool Continues = Current != Around && !Each.is(Opcode::Goto) &&
                             originOf(Each, Around) == IR.Result.Tags[Current];
      const int Wanted = IsCostly                     ? numberOf(originOf(Each, Around))
                         : Continues || Each.isPure() ? Current
                                                      : Around;
      if (std::exchange(Current, Wanted) != Wanted)
        Index += store(Body, Index, Wanted);
      if (Each.Callee) // It may have left a tag of its own.
        Index += store(Body, Index + 1, Current = Around);
      if (!Each.is(Opcode::Launch))
        for (ir::Block *Inner : Each.Bodies)
          visit(*Inner, Current);
    }
    if (Current != Around)
      store(Body, Body.Ops.size(), Around);
  }

  RegionIR &IR;
};

} // namespace

void tagStatements(RegionIR &IR) {
  if (IR.Options.Prefix.empty())
    Tagger(IR).run();
}

} // namespace rcc
