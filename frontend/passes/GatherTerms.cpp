// GatherTerms.cpp: turns a filter that scatters its terms into one that gathers them.
//
//   for (i in 1:n) for (k in 1:m) out[i + k] <- out[i + k] + x[i] * w[k]      # n is far above m
//
// As written, neighbouring iterations update the same elements. Here a new loop goes over the
// elements, and gives each its terms in the order of `i`. That keeps the element in a register,
// and makes the loop independent, for lanes and threads. The few elements at the two ends get
// fewer terms, and a loop of their own.
#include "frontend/passes/Accumulation.h"

namespace rcc {

using ir::Op;
using ir::Val;

namespace {

/// The ends do not run in lanes, so they must be a small part of the whole.
constexpr std::int64_t LeastRatio = 48;

class Filter {
public:
  Filter(ir::Builder &B, const Accumulation &Nest)
      : B(B), Nest(Nest), Long{Nest.Outer->Operands[0], ir::Range::lengths()},
        Short{Nest.Inner->Operands[0], ir::Range::lengths()} {}

  void gather() {
    Op &Outer = *Nest.Outer;
    insertOps(B, *Outer.Parent, positionOf(Outer), [&] {
      const Val Pays = B.both(B.less(B.index(0), Short),
                              B.lessEqual(B.multiply(B.index(LeastRatio), Short), Long));
      B.when(Pays, [&] { emitMiddleAndEnds(); });
      B.when(B.invert(Pays), [&] { moveHere(B, Outer); });
    });
  }

private:
  void emitMiddleAndEnds() {
    const Val Last = B.add(Short, -1), Middle = B.subtract(Long, Last);
    emitLoopLike(B, *Nest.Outer, Middle, [&](Val First) { emitElement(First, Last, Short); });
    emitLoopLike(B, *Nest.Outer, B.add(Last, Last), [&](Val Number) {
      const Val Element = B.select(B.less(Number, Last), Number, B.add(Number, Middle));
      const Val First = B.max(B.subtract(Element, Last), B.index(0));
      emitElement(First, B.subtract(Element, First),
                  B.subtract(B.min(B.add(Element, 1), Long), First));
    });
  }

  /// The first of its `Count` terms comes from the iterations `Outer` and `Inner`.
  void emitElement(Val Outer, Val Inner, Val Count) {
    auto At = [&](Val Step) {
      return Copier{B,
                    *Nest.Outer->Bodies[0],
                    {{Nest.Outer->Facts->Counter, B.add(Outer, Step).Def},
                     {Nest.Inner->Facts->Counter, B.subtract(Inner, Step).Def}}};
    };
    const Val Data = anyValue(Nest.Store->Operands[0]),
              Index = At(B.index(0))(Nest.Old->Operands[1]);
    Op *Total = B.variable(Nest.Old->Ty, "element");
    B.write(Total, B.load(Data, Index));
    Op *Terms = emitLoopLike(B, *Nest.Inner, Count, [&](Val Step) {
      Copier Copy = At(Step);
      Copy.Copies[Nest.Old] = B.read(Total, {}).Def;
      B.write(Total, Copy(Nest.Store->Operands[2]));
    });
    Terms->Facts->EntryGuard = Nest.Outer->Facts->EntryGuard; // It is in no iteration of that.
    B.store(Data, Index, B.read(Total, {}));
  }

  ir::Builder &B;
  const Accumulation &Nest;
  const Val Long, Short;
};

} // namespace

// After an interrupt, an exposed frame would show elements that R had not reached.
void gatherTerms(RegionIR &IR) {
  if (!IR.Options.MakesKernels || IR.IsExposed)
    return;
  forEachSerialLoop(*IR.Code.Body, [&](Op &Loop) {
    if (std::optional<Accumulation> Nest = Accumulation::find(Loop); Nest && Nest->Skew == 1)
      Filter(IR.B, *Nest).gather();
  });
}

} // namespace rcc
