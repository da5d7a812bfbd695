// SpreadSums.cpp: decides where the lanes of a compensated sum come from.
//
//   for (j in cols) s[j] <- sum(m[, j])      # four elements of the column at a time
//   for (i in rows) s[i] <- sum(m[i, ])      # one element of each of several rows at a time
//
// Lowering adds one term in each iteration. Usually that loop is unrolled here into the four lanes
// of rcc_sum.h. But if neighbouring iterations of an independent loop around it read neighbouring
// elements, the lanes are better spent on that loop, and the sum stays one chain.
// The choice depends on the code alone, so a sum is the same whichever iterations run in lanes.
#include "frontend/passes/Rewrite.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;
using ir::Val;

namespace {

constexpr std::int64_t Lanes = 4;

bool addsTerm(const Op *Each) {
  return Each->is(Opcode::Write) &&
         llvm::is_contained({rt::SumOne, rt::SumSize, rt::SumExtra}, Each->Operands[1]->Symbol);
}

Op *termOf(const Op &Write) { return Write.Operands[1]->Operands[1]; }

bool isIndependent(const Op &Loop) {
  return Loop.is(Opcode::Launch) ||
         (Loop.is(Opcode::Loop) && llvm::any_of(Loop.Bodies[0]->Ops, marksIndependence));
}

bool isInInnerLoop(const ir::Block &Part, const Op &Outer) {
  return &Part != Outer.Bodies[0] && (Part.Repeats || isInInnerLoop(*Part.Parent, Outer));
}

/// Whether the widening pass can take all of `Part`, with no gather in its loops.
bool suitsLanes(const ir::Block &Part, const Op &Outer) {
  return llvm::all_of(Part.Ops, [&](const Op *Each) {
    if (Each->isMarked(ir::mark::Rare))
      return !Each->isMarked(ir::mark::Recurring) || !isInInnerLoop(Part, Outer);
    if (Each->is(Opcode::Load) && &Part != Outer.Bodies[0])
      return std::abs(strideOf(*Each->Operands[1], Outer).value_or(ir::IntMax)) <= 1;
    if (Each->Facts && (Each->Operands.empty() || strideOf(*Each->Operands[0], Outer) != 0))
      return false;
    return !Each->Callee && !Each->is(Opcode::Array) && Each->Ty != Type::Extended &&
           Each->Ty != Type::Complex && (!Each->is(Opcode::Effect) || marksIndependence(Each)) &&
           llvm::all_of(Each->Bodies,
                        [&](const ir::Block *Inner) { return suitsLanes(*Inner, Outer); });
  });
}

class SumLoop {
public:
  SumLoop(ir::Builder &B, Op &Loop)
      : B(B), Loop(Loop), Body(*Loop.Bodies[0]), Home(*Loop.Parent),
        Writes(llvm::filter_to_vector(Body.Ops, addsTerm)) {}

  bool gainsFromLanesOf(const Op &Outer) const {
    auto Advances = [&](const Op *Each) {
      return Each->is(Opcode::Load) && strideOf(*Each->Operands[1], Outer) != 0;
    };
    return Outer.Bodies[0]->contains(Loop) && llvm::any_of(Body.Ops, Advances) &&
           !Outer.Facts->Reduces && suitsLanes(*Outer.Bodies[0], Outer);
  }

  /// Only now is it known what fusion has made of the terms.
  void noteSigns() {
    for (const Op *Write : Writes)
      if (Op &Step = *Write->Operands[1];
          Step.Symbol == rt::SumOne && ir::isNeverNegative(*termOf(*Write)))
        Step.Symbol = rt::SumSize;
  }

  /// Each of its sums starts empty.
  void unroll() {
    insertOps(B, Home, positionOf(Loop), [&] {
      for (const Op *Write : Writes)
        if (Op *&Wide = InLanes[Write->Operands[0]]; !Wide)
          B.write(Wide = B.variable(Type::Sums, "lanes"), B.name(rt::EmptySums));
      const Val Count = anyValue(Loop.Operands[0]), Bits = B.index(2);
      const Val Groups = B.call(rt::HighBits, {Count, Bits}, ir::Range::lengths());
      const Val Rest = B.call(rt::LowBits, {Count, Bits}, {0, Lanes - 1});
      const Val Done = B.multiply(Groups, B.index(Lanes));
      emitLoopLike(B, Loop, Groups,
                   [&](Val Group) { emitGroup(B.multiply(Group, B.index(Lanes)), Lanes); });
      for (auto [Chain, Wide] : InLanes)
        B.write(Chain, B.call(rt::SumAcross, B.read(Wide, {})));
      emitLoopLike(B, Loop, Rest, [&](Val Step) { emitGroup(B.add(Done, Step), 1); });
    });
    llvm::erase(Home.Ops, &Loop);
  }

private:
  /// All loads come before all stores, so that LLVM need not know the vectors to be apart.
  void emitGroup(Val First, std::int64_t Width) {
    std::vector<Copier> Copiers;
    Copiers.reserve(Width);
    for (std::int64_t Lane = 0; Lane < Width; ++Lane)
      Copiers.push_back({B, Body, {{Loop.Facts->Counter, B.add(First, Lane).Def}}});
    for (const Op *Each : Body.Ops)
      if (Each->is(Opcode::Poll))
        B.emit(Opcode::Poll, Type::Void)->GuardNumber = Each->GuardNumber;
    for (const Op *Write : Writes) {
      Op *Sum = Width == 1 ? Write->Operands[0] : InLanes.lookup(Write->Operands[0]);
      std::vector<Val> Arguments = {B.read(Sum, {})};
      for (Copier &Copy : Copiers)
        Arguments.push_back(Copy(termOf(*Write)));
      const rt::Symbol Step = Write->Operands[1]->Symbol;
      B.write(Sum, B.call(Width == 1 ? Step : ir::infoOf(Step).InLanes, Arguments));
    }
    std::vector<std::array<Val, 3>> Stores;
    for (const Op *Each : Body.Ops)
      if (Each->is(Opcode::Store))
        for (Copier &Copy : Copiers)
          Stores.push_back(
              {Copy(Each->Operands[0]), Copy(Each->Operands[1]), Copy(Each->Operands[2])});
    for (auto [Data, Index, Item] : Stores)
      B.store(Data, Index, Item);
  }

  ir::Builder &B;
  Op &Loop;
  ir::Block &Body, &Home;
  llvm::SmallVector<Op *> Writes;
  llvm::MapVector<Op *, Op *> InLanes; ///< The variable for each sum while it has four lanes.
};

} // namespace

void spreadSums(RegionIR &IR) {
  std::vector<Op *> Loops, Independent;
  ir::walk(*IR.Code.Body, [&](Op &Each) {
    if (Each.is(Opcode::Loop) && llvm::any_of(Each.Bodies[0]->Ops, addsTerm))
      Loops.push_back(&Each);
    else if (isIndependent(Each))
      Independent.push_back(&Each);
  });
  for (Op *Loop : Loops) {
    SumLoop Sum(IR.B, *Loop);
    const bool IsChain =
        llvm::any_of(Independent, [&](const Op *Outer) { return Sum.gainsFromLanesOf(*Outer); });
    IR.Result.Sites[Loop->Facts->Site].UsesLanes = !IsChain;
    Sum.noteSigns();
    if (!IsChain)
      Sum.unroll();
  }
}

} // namespace rcc
