// JamLoops.cpp: register blocking for the nests of Accumulation.h.
//
//   for (j in 1:n) for (i in 1:m) y[i] <- y[i] + a[i, j] * x[j]
//
// Such a nest spends its time loading and storing the vector. Here one outer iteration in four does
// the work of all four, element by element, so that each element is loaded and stored once. Every
// element still receives its terms in the order written, so no rounding changes.
#include "frontend/passes/Accumulation.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Val;

namespace {

constexpr std::int64_t FactorBits = 2, Factor = 1 << FactorBits;
constexpr std::int64_t ShortestInner = 16;

class Nest : Accumulation {
public:
  Nest(ir::Builder &B, const Accumulation &Found)
      : Accumulation(Found), B(B), Body(*Outer->Bodies[0]) {}

  void jam() {
    const Val Counter{Outer->Facts->Counter, ir::Range::lengths()};
    insertOps(B, Body, positionOf(*Inner), [&] {
      Val LeftOver = lowBits(anyValue(Outer->Operands[0]));
      Val IsJammed = B.both(B.less(Counter, B.subtract(anyValue(Outer->Operands[0]), LeftOver)),
                            B.lessEqual(B.index(ShortestInner), length()));
      B.when(B.both(IsJammed, B.equal(lowBits(Counter), 0)), [&] { emitGroup(Counter); });
      B.when(B.invert(IsJammed), [&] { moveHere(B, *Inner); });
    });
  }

private:
  Val length() const { return {Inner->Operands[0], ir::Range::lengths()}; }

  Val lowBits(Val Number) {
    return B.call(rt::LowBits, {Number, B.index(FactorBits)}, {0, Factor - 1});
  }

  /// What the outer iteration `Counter` can work out before its inner loop.
  Copier invariantsAt(Val Counter) {
    Copier Copy{B, Body, {{Outer->Facts->Counter, Counter.Def}}};
    std::set<const Op *> Varying = {Inner->Facts->Counter, Old};
    ir::walk(Body, [&](Op &Each) {
      if (llvm::any_of(Each.Operands, [&](const Op *Part) { return Varying.contains(Part); }))
        Varying.insert(&Each);
      else if (Each.isPure() || Each.is(Opcode::Load))
        Copy(&Each);
    });
    return Copy;
  }

  /// Gives one element its terms from these outer iterations. The first meets it at `Step`.
  void update(llvm::ArrayRef<Copier> Iterations, Val Step, Val Lag) {
    Val Total, Index;
    for (Copier Copy : Iterations) {
      Copy.Copies[Inner->Facts->Counter] = std::exchange(Step, B.subtract(Step, Lag)).Def;
      if (Total)
        Copy.Copies[Old] = Total.Def;
      else
        Index = Copy(Store->Operands[1]);
      Total = Copy(Store->Operands[2]);
    }
    B.store(anyValue(Store->Operands[0]), Index, Total);
  }

  void emitGroup(Val Counter) {
    std::vector<Copier> Copiers;
    Copiers.reserve(Factor);
    for (std::int64_t Next = 0; Next < Factor; ++Next)
      Copiers.push_back(invariantsAt(B.add(Counter, Next)));
    const llvm::ArrayRef All(Copiers);
    const std::int64_t Edge = (Factor - 1) * Skew; // So many at each end get fewer terms.
    // If LLVM saw that one step loads what the last did, it would shuffle lanes to save the load.
    const Val Lag = B.index(Skew), Hidden = Skew == 0 ? Lag : B.call(rt::Conceal, Lag, {0, 1});
    emitLoopLike(B, *Inner, B.add(length(), -Edge),
                 [&](Val Step) { update(All, B.add(Step, Edge), Hidden); });
    for (std::int64_t Step = 0; Step < Edge; ++Step) {
      update(All.take_front(Step + 1), B.index(Step), Lag);
      update(All.drop_front(Step + 1), B.add(length(), -1), Lag);
    }
  }

  ir::Builder &B;
  ir::Block &Body;
};

} // namespace

void jamLoops(RegionIR &IR) {
  forEachSerialLoop(*IR.Code.Body, [&](Op &Loop) {
    if (std::optional<Accumulation> Found = Accumulation::find(Loop))
      Nest(IR.B, *Found).jam();
  });
}

} // namespace rcc
