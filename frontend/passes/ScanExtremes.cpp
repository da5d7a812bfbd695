// ScanExtremes.cpp: takes a running minimum or maximum of integers out of a loop.
//
//   for (j in 1:m) d[j + 1] <- min(up[j + 1] + 1L, up[j] + cost, d[j] + 1L)
//
// This is the inner loop of many a dynamic programme, and only its last operand is serial. Without
// that operand the loop runs in lanes, and rcc_scan_extremes() then brings it in, in lanes too.
// Half-done rows must not be seen, so a guard that fails starts the region again.
#include "frontend/passes/Rewrite.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;
using ir::Val;

namespace {

constexpr std::int64_t FewIterations = 16;

/// `A - C` for two positions in one column or one vector, if that is a constant.
std::optional<std::int64_t> gapBetween(const Op &A, const Op &C) {
  if (A.is(Opcode::Cell) && C.is(Opcode::Cell))
    return A.Operands[1] == C.Operands[1] && A.Operands[2] == C.Operands[2]
               ? gapBetween(*A.Operands[0], *C.Operands[0])
               : std::nullopt;
  const std::optional<Affine> Gap = ir::linearForm(A).plus(ir::linearForm(C), -1);
  return Gap && Gap->Terms.empty() ? std::optional(Gap->Offset) : std::nullopt;
}

bool areInOtherColumns(const Op &A, const Op &C) {
  return A.is(Opcode::Cell) && C.is(Opcode::Cell) && A.Operands[2] == C.Operands[2] &&
         gapBetween(*A.Operands[1], *C.Operands[1]).value_or(0) != 0;
}

class Recurrence {
public:
  Recurrence(RegionIR &IR, Op &Loop) : IR(IR), B(IR.B), Loop(Loop), Body(*Loop.Bodies[0]) {}

  bool matches() {
    return Loop.Facts->Counter && Loop.Facts->Repeats &&
           (!Loop.Operands[0]->is(Opcode::Constant) ||
            Loop.Operands[0]->Integer >= FewIterations) &&
           !ir::any(Body, [&](const Op &Each) { return isObstacle(Each); }) && findParts() &&
           !ir::any(Body, [&](const Op &Each) { return needsMore(Each); });
  }

  void split(int Failure) {
    ir::walk(Body, [&](Op &Each) {
      substitute(Each, {{Extreme, Extreme->Operands[0]}});
      if (Each.canFail())
        Each.GuardNumber = Failure;
    });
    Loop.Facts->IsElementwise = true;
    const Val Count{Loop.Operands[0], ir::Range::lengths()};
    insertOps(B, *Loop.Parent, positionOf(Loop) + 1, [&] {
      B.when(B.less(B.index(0), Count), [&] {
        Copier AtFirst{B, Body, {{Loop.Facts->Counter, B.index(0).Def}}};
        const Val Done =
            B.effect(rt::ScanExtremes,
                     {B.offset(anyValue(Store->Operands[0]), AtFirst(Previous->Operands[1])), Count,
                      Step ? anyValue(Step) : B.constant(Type::Int, 0),
                      B.boolean(Extreme->Symbol != rt::IntegerMin)});
        B.guard(Done, Failure);
      });
    });
  }

private:
  bool isObstacle(const Op &Each) {
    if (Each.is(Opcode::Store))
      return std::exchange(Store, &Each) || Each.Parent != &Body;
    if (Each.is(Opcode::Write))
      return !Body.contains(*Each.Operands[0]);
    if (Each.is(Opcode::Guard))
      return !llvm::is_contained({Guard::Deoptimise, Guard::Retry},
                                 IR.Result.Guards[Each.GuardNumber].Then);
    if (Each.is(Opcode::Poll) || Each.is(Opcode::If))
      return false;
    using namespace ir::effect;
    return isScalarCall(Each) || Each.does(Writes | Exports | Fails | Controls);
  }

  /// ShortenChains has put the serial operand last.
  bool findParts() {
    if (!Store || Body.contains(*Store->Operands[0]) || strideOf(*Store->Operands[1], Loop) != 1)
      return false;
    Extreme = Store->Operands[2];
    if (!llvm::is_contained({rt::IntegerMin, rt::PlainMax}, Extreme->Symbol))
      return false;
    Previous = Serial = Extreme->Operands[1];
    if (Serial->Symbol == rt::PlainAdd) {
      const bool StepIsFirst = !Body.contains(*Serial->Operands[0]);
      Previous = Serial->Operands[StepIsFirst ? 1 : 0];
      Step = Serial->Operands[StepIsFirst ? 0 : 1];
    }
    return (!Step || !Body.contains(*Step)) && Previous->is(Opcode::Load) &&
           Previous->Operands[0] == Store->Operands[0] && Extreme->Operands[0] != Serial &&
           strideOf(*Previous->Operands[1], Loop) == 1 &&
           gapBetween(*Store->Operands[1], *Previous->Operands[1]) == 1;
  }

  /// Whether it uses the running value for anything else, which a test for overflow would.
  bool needsMore(const Op &Each) const {
    if (Each.is(Opcode::Load))
      return !strideOf(*Each.Operands[1], Loop) ||
             (Each.Operands[0] == Store->Operands[0] && &Each != Previous &&
              !areInOtherColumns(*Each.Operands[1], *Store->Operands[1]));
    auto Uses = [&](const Op *Value) { return llvm::is_contained(Each.Operands, Value); };
    if (Uses(Extreme))
      return &Each != Store && Each.Symbol != rt::IsSmall;
    return &Each != Extreme && (Uses(Serial) || (&Each != Serial && Uses(Previous)));
  }

  RegionIR &IR;
  ir::Builder &B;
  Op &Loop;
  ir::Block &Body;
  const Op *Store = nullptr;
  /// What is stored is the `Extreme` of something and `Serial`, which is `Previous` plus any
  /// `Step`.
  Op *Extreme = nullptr, *Serial = nullptr, *Previous = nullptr, *Step = nullptr;
};

} // namespace

void scanExtremes(RegionIR &IR) {
  const Speculation Assumed{IR.Start.At, Assumption::Scanned};
  if (IR.Options.Blacklist.contains(Assumed) || !canRestart(IR))
    return;
  forEachSerialLoop(*IR.Code.Body, [&](Op &Loop) {
    if (Recurrence Found(IR, Loop); Found.matches())
      Found.split(addRestart(IR, Assumed));
  });
}

} // namespace rcc
