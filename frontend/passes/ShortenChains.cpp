// ShortenChains.cpp: lets the operand of an integer min() or max() that is ready last come last.
//
//   d[j + 1] <- min(up[j + 1] + 1L, d[j] + 1L, up[j])    # d[j] is what the last iteration stored
//
// The next iteration then waits for one comparison, and not for all of them. Among integers the
// order changes nothing, whether or not one is NA.
#include "frontend/passes/Rewrite.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

constexpr std::size_t MostOperands = 8;

bool picksExtreme(const Op &Each) {
  return llvm::is_contained({rt::IntegerMin, rt::IntegerMax, rt::PlainMax}, Each.Symbol);
}

bool continues(const Op &Whole, const Op &Part) {
  return Part.Symbol == Whole.Symbol && Part.Parent == Whole.Parent;
}

class Chains {
public:
  Chains(ir::Builder &B, ir::Block &Body) : B(B), Body(Body) {}

  void shorten() {
    std::vector<Op *> Roots;
    ir::walk(Body, [&](const Op &Each) {
      if (Each.is(Opcode::Store))
        Stores.push_back(&Each);
    });
    ir::walk(Body, [&](Op &Each) {
      if (comesRound(Each) ||
          llvm::any_of(Each.Operands, [&](const Op *Part) { return Late.contains(Part); }))
        Late.insert(&Each);
      if (picksExtreme(Each)) {
        llvm::erase_if(Roots, [&](const Op *Part) {
          return continues(Each, *Part) && llvm::is_contained(Each.Operands, Part);
        });
        Roots.push_back(&Each);
      }
    });
    for (Op *Root : Roots)
      reorder(*Root);
  }

private:
  /// Whether it reads what an earlier iteration wrote: a variable, or the same column of a vector.
  bool comesRound(const Op &Each) const {
    if (Each.is(Opcode::Read))
      return !Body.contains(*Each.Operands[0]);
    auto Coordinate = [&](const Op *Index) { // The one that stays the same.
      const bool IsCell = Index->is(Opcode::Cell);
      return IsCell ? Index->Operands[Body.contains(*Index->Operands[1]) ? 0 : 1] : nullptr;
    };
    return Each.is(Opcode::Load) && llvm::any_of(Stores, [&](const Op *Store) {
             return Store->Operands[0] == Each.Operands[0] &&
                    Coordinate(Store->Operands[1]) == Coordinate(Each.Operands[1]);
           });
  }

  void reorder(Op &Root) {
    std::vector<Op *> Leaves(Root.Operands.begin(), Root.Operands.end());
    for (std::size_t Index = 0; Index < Leaves.size() && Leaves.size() < MostOperands;)
      if (Op *Part = Leaves[Index]; continues(Root, *Part)) {
        Leaves[Index] = Part->Operands[0];
        Leaves.push_back(Part->Operands[1]);
      } else {
        ++Index;
      }
    llvm::sort(Leaves, [&](const Op *A, const Op *C) {
      return std::pair(Late.contains(A), A->Id) < std::pair(Late.contains(C), C->Id);
    });
    insertOps(B, *Root.Parent, positionOf(Root), [&] {
      ir::Val Early = anyValue(Leaves.front());
      for (Op *Next : llvm::drop_end(llvm::drop_begin(Leaves)))
        Early = B.call(Root.Symbol, {Early, anyValue(Next)});
      Root.Operands = {Early.Def, Leaves.back()};
    });
  }

  ir::Builder &B;
  ir::Block &Body;
  std::vector<const Op *> Stores;
  std::set<const Op *> Late; ///< They wait for an earlier iteration.
};

} // namespace

void shortenChains(RegionIR &IR) {
  std::vector<const Op *> Loops;
  ir::walk(*IR.Code.Body, [&](const Op &Each) {
    if (Each.Facts && isInnermost(*Each.Bodies[0]))
      Loops.push_back(&Each);
  });
  for (const Op *Loop : Loops)
    Chains(IR.B, *Loop->Bodies[0]).shorten();
}

} // namespace rcc
