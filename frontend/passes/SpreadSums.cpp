// SpreadSums.cpp: decides where the lanes of a compensated sum come from.
//
//   for (j in cols) s[j] <- sum(m[, j])      # four elements of the column at a time
//   for (i in rows) s[i] <- sum(m[i, ])      # one element of each of several rows at a time
//
// Lowering adds one term in each iteration. Usually that loop is unrolled here into the four lanes
// of rcc_sum.h. But if neighbouring iterations of an independent loop around it read neighbouring
// elements, the lanes are better spent on that loop, and the sum becomes one chain of two doubles.
// The choice depends on the code alone, so a sum is the same whichever iterations run in lanes.
#include "frontend/passes/Rewrite.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;
using ir::Val;

namespace {

constexpr std::int64_t Lanes = 4;

bool addsTerm(const Op *Each) {
  return Each->is(Opcode::Write) && Each->Operands[1]->Symbol == rt::SumOne;
}

Op *termOf(const Op &Write) { return Write.Operands[1]->Operands[1]; }

bool isIndependent(const Op &Loop) {
  return Loop.is(Opcode::Launch) ||
         (Loop.is(Opcode::Loop) && llvm::any_of(Loop.Bodies[0]->Ops, marksIndependence));
}

/// Whether the widening pass can take all of `Part`, with no gather in its loops.
bool suitsLanes(const ir::Block &Part, const Op &Outer) {
  return llvm::all_of(Part.Ops, [&](const Op *Each) {
    if (Each->isMarked(ir::mark::Rare))
      return true;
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
    auto IsWhole = [&](const Op *Write) { return Write->Operands[0]->Parent == &Home; };
    return Outer.Bodies[0]->contains(Loop) && llvm::any_of(Body.Ops, Advances) &&
           llvm::all_of(Writes, IsWhole) && suitsLanes(*Outer.Bodies[0], Outer);
  }

  void makeChains() {
    for (Op *Write : Writes)
      makeChain(*Write);
  }

  void unroll() {
    insertOps(B, Home, positionOf(Loop), [&] {
      const Val Count = anyValue(Loop.Operands[0]), Bits = B.index(2);
      const Val Groups = B.call(rt::HighBits, {Count, Bits}, ir::Range::lengths());
      const Val Rest = B.call(rt::LowBits, {Count, Bits}, {0, Lanes - 1});
      const Val Done = B.multiply(Groups, B.index(Lanes));
      emitLoopLike(B, Loop, Groups,
                   [&](Val Group) { emitGroup(B.multiply(Group, B.index(Lanes)), Lanes); });
      emitLoopLike(B, Loop, Rest, [&](Val Step) { emitGroup(B.add(Done, Step), 1); });
    });
    llvm::erase(Home.Ops, &Loop);
  }

private:
  void makeChain(Op &Write) {
    Op *Sum = Write.Operands[0], *Value = nullptr, *Error = nullptr;
    insertOps(B, Home, positionOf(Loop), [&] {
      B.write(Value = B.variable(Type::Double, "total"), B.real(0));
      B.write(Error = B.variable(Type::Double, "error"), B.real(0));
    });
    insertOps(B, Body, positionOf(Write), [&] {
      const Val Old = B.read(Value, {}), Term = anyValue(termOf(Write));
      const Val Lost =
          B.call(ir::isNeverNegative(*Term.Def) ? rt::LostInSizes : rt::LostInSum, {Old, Term});
      B.write(Error, B.add(B.read(Error, {}), Lost));
      B.write(Value, B.add(Old, Term));
    });
    llvm::erase(Body.Ops, &Write);
    for (Op *Each : std::vector(Home.Ops))
      if (Each->Symbol == rt::SumAcross && Each->Operands[0]->Operands[0] == Sum)
        insertOps(B, Home, positionOf(*Each), [&] {
          Each->Symbol = rt::SumOf;
          Each->Operands = {B.read(Value, {}).Def, B.read(Error, {}).Def};
        });
  }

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
      std::vector<Val> Arguments = {B.read(Write->Operands[0], {})};
      for (Copier &Copy : Copiers)
        Arguments.push_back(Copy(termOf(*Write)));
      const rt::Symbol Step = Width == 1                             ? rt::SumOne
                              : ir::isNeverNegative(*termOf(*Write)) ? rt::SumFourSizes
                                                                     : rt::SumFour;
      B.write(Write->Operands[0], B.call(Step, Arguments));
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
    IsChain ? Sum.makeChains() : Sum.unroll();
  }
}

} // namespace rcc
