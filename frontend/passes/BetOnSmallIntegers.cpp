// BetOnSmallIntegers.cpp: tests integers where they come from, instead of wherever they are added.
//
//   d[i, j] <- min(d[i - 1, j] + 1L, d[i, j - 1] + 1L, d[i - 1, j - 1] + cost)
//
// If all that `d` holds is below 2^26 in size, none of these sums can overflow or be NA, and one
// test of what is stored keeps it so. The bet is made if it leaves fewer tests in the loops. When
// it is lost the region starts again, so the tests may stand anywhere.
#include "frontend/passes/Rewrite.h"

#include "llvm/ADT/EquivalenceClasses.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;

namespace {

/// `Small` is the bound of rcc_is_small(). Thirty such numbers can be added.
constexpr std::int64_t Small = std::int64_t{1} << 26U, Unknown = ir::IntMax + 1;

bool testsSum(const Op &Each) {
  return Each.is(Opcode::Guard) &&
         llvm::is_contained({rt::AddFits, rt::IncreaseFits}, Each.Operands[0]->Symbol);
}

/// Its size is that of one of its integer operands.
bool picksOperand(const Op &Each) {
  return Each.is(Opcode::Select) || Each.has(ir::flag::PicksOperand);
}

/// How often it runs, very roughly.
double weightOf(const Op &Each) {
  double Weight = 1;
  for (const ir::Block *Home = Each.Parent; Home; Home = Home->Parent)
    Weight *= Home->Repeats ? 8 : 1;
  return Weight;
}

/// The variables and buffers, each with all that is written to it. Pointers that may be equal are
/// one cell. A cell is open if the region does not see everything that gets into it.
class Cells {
public:
  explicit Cells(ir::Unit &Code) {
    std::vector<const Op *> Opened;
    std::vector<Op *> Writes;
    auto Survey = [&](Op &Each) {
      if (Each.is(Opcode::Write) || Each.is(Opcode::Store))
        Writes.push_back(&Each);
      classify(Each, Opened);
    };
    ir::walk(*Code.Prologue, Survey);
    ir::walk(*Code.Body, Survey);
    for (Op *Write : Writes) {
      const Op &Item = *Write->Operands.back();
      if (Item.Ty == Type::Int)
        Contents[cellOf(*Write)].push_back(Write);
      if (Item.Ty == Type::Int && Item.is(Opcode::Constant) && std::abs(Item.Integer) > Small)
        Opened.push_back(Write->Operands[0]);
    }
    for (const Op *Each : Opened)
      Open.insert(Classes.getOrInsertLeaderValue(Each));
  }

  bool readsClosedCell(const Op &Each) {
    return (Each.is(Opcode::Read) ||
            (Each.is(Opcode::Load) && Each.Operands[0]->Ty == Type::IntPointer)) &&
           !Open.contains(cellOf(Each));
  }

  /// Yields them only the first time.
  std::vector<Op *> takeWritesFor(const Op &Read) {
    return std::exchange(Contents[cellOf(Read)], {});
  }

private:
  const Op *cellOf(const Op &Access) { return Classes.getOrInsertLeaderValue(Access.Operands[0]); }

  void classify(const Op &Each, std::vector<const Op *> &Opened) {
    const bool Copies =
        llvm::is_contained({Opcode::Read, Opcode::Write, Opcode::Select, Opcode::Add}, Each.Code);
    const bool IsHarmless =
        llvm::is_contained({Opcode::Load, Opcode::Store, Opcode::Convert}, Each.Code) ||
        Each.Symbol == rt::RememberInt;
    if (Each.isPointer() && !Copies && !Each.is(Opcode::Variable) && Each.Symbol != rt::Reserve)
      Opened.push_back(&Each);
    for (const Op *Operand : Each.Operands)
      if (Operand->isPointer() && Copies)
        Classes.unionSets(Operand, Each.is(Opcode::Write) ? Each.Operands[0] : &Each);
      else if (Operand->isPointer() && !IsHarmless)
        Opened.push_back(Operand);
    if (Each.Callee)
      llvm::append_range(Opened, Each.Callee->Results);
  }

  llvm::EquivalenceClasses<const Op *> Classes;
  std::map<const Op *, std::vector<Op *>> Contents;
  std::set<const Op *> Open;
};

class Bet {
public:
  explicit Bet(RegionIR &IR) : IR(IR), Memory(IR.Code) {
    ir::walk(*IR.Code.Body, [&](const Op &Each) {
      if (testsSum(Each) && sumOf(*Each.Operands[0]) < Unknown)
        Needless.insert(&Each);
    });
    while (!Pending.empty())
      if (Op *Write = Pending.pop_back_val(); sizeOf(*Write->Operands.back()) > Small)
        Writes.push_back(Write);
  }

  bool pays() const {
    double Saved = 0;
    for (const Op *Test : Needless)
      Saved += weightOf(*Test);
    for (const Op *Tested : llvm::concat<Op *const>(Sources, Writes))
      Saved -= weightOf(*Tested);
    return Saved > 1;
  }

  void place(int Failure) {
    ir::Builder &B = IR.B;
    ir::Block &Body = *IR.Code.Body;
    auto Test = [&](Op *Value, ir::Block &Home, std::size_t Index) {
      insertOps(B, Home, Index, [&] { B.guard(B.call(rt::IsSmall, anyValue(Value)), Failure); });
    };
    for (Op *Source : Sources)
      if (Body.contains(*Source))
        Test(Source, *Source->Parent, positionOf(*Source) + 1);
      else
        Test(Source, Body, 0);
    for (Op *Write : Writes)
      Test(Write->Operands.back(), *Write->Parent, positionOf(*Write));
    ir::eraseIf(Body, [&](const Op &Each) { return Needless.contains(&Each); });
  }

private:
  std::int64_t sumOf(const Op &Call) {
    const std::int64_t First = sizeOf(*Call.Operands[0]);
    return std::min(First + sizeOf(*Call.Operands[1]), Unknown);
  }

  /// A bound on its absolute value while the bet holds. Notes the tests that this rests on.
  std::int64_t sizeOf(Op &Value) {
    if (auto Known = Sizes.find(&Value); Known != Sizes.end())
      return Known->second;
    const std::int64_t Size = measure(Value);
    return Sizes[&Value] = Size;
  }

  std::int64_t measure(Op &Value) {
    if (Value.is(Opcode::Constant))
      return std::abs(Value.Integer);
    if (Value.Magnitude && *Value.Magnitude <= Small)
      return *Value.Magnitude;
    if (Value.Symbol == rt::Add)
      return sumOf(Value);
    if (picksOperand(Value)) {
      std::int64_t Largest = 0;
      for (Op *Operand : Value.Operands)
        Largest = std::max(Largest, Operand->Ty == Type::Int ? sizeOf(*Operand) : 0);
      return Largest;
    }
    if (Memory.readsClosedCell(Value))
      llvm::append_range(Pending, Memory.takeWritesFor(Value));
    else
      Sources.push_back(&Value);
    return Small;
  }

  RegionIR &IR;
  Cells Memory;
  std::map<const Op *, std::int64_t> Sizes;
  std::set<const Op *> Needless;
  llvm::SmallVector<Op *> Pending;
  std::vector<Op *> Sources, Writes; ///< Each needs a test.
};

} // namespace

void betOnSmallIntegers(RegionIR &IR) {
  const Speculation Assumed{IR.Start.At, Assumption::Small};
  if (IR.Options.Blacklist.contains(Assumed) || !canRestart(IR))
    return;
  if (Bet Wager(IR); Wager.pays())
    Wager.place(addRestart(IR, Assumed));
}

} // namespace rcc
