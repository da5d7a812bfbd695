// FuseLoops.cpp: makes one loop of several that walk over vectors of the same length.
//
//   level <- cumsum(x); cummax(level) - level          # one pass, with no vector but the result
//   w <- m / sqrt(d); c(sum(w * x), sum(w * y))        # one pass, in which `w[k]` is a register
//
// Lowering fuses an expression into its one user. A vector with several users gets a loop of its
// own, and so does each sum. Here the earlier of two such loops sinks into the later, and whatever
// needs its result sinks below that. Both fill only memory that the earlier one's checkpoint cannot
// see. So all their guards can leave to that, and it does not matter which of them fails first.
#include "frontend/passes/Rewrite.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;

namespace {

/// More sums or more work than this would not fit in registers.
constexpr std::size_t MostSums = 4, LargestBody = 80, LightBody = 12;
constexpr std::size_t FarthestApart = 100;

/// The pairs of lengths that a guard has found to be equal.
using EqualLengths = std::set<std::pair<const Op *, const Op *>>;

bool areEqual(const Op *A, const Op *C, const EqualLengths &Equal) {
  if (A == C || Equal.contains({A, C}) || Equal.contains({C, A}))
    return true;
  return A->isPure() && !A->is(Opcode::Constant) && A->Code == C->Code && A->Symbol == C->Symbol &&
         llvm::equal(A->Operands, C->Operands,
                     [&](const Op *X, const Op *Y) { return areEqual(X, Y, Equal); });
}

std::size_t sumsIn(const Op &Loop) {
  return llvm::count_if(Loop.Bodies[0]->Ops, [](const Op *Each) {
    return Each->is(Opcode::Write) && Each->Operands[1]->Symbol != rt::SumExtra;
  });
}

bool isScan(const Op &Loop) { return Loop.Facts->WhySerial.Id == ReasonId::OrderMatters; }

/// Each of its iterations waits for the one before, and so it has no lanes.
bool isChain(const Op &Loop) {
  return isScan(Loop) ||
         ir::any(*Loop.Bodies[0], [](const Op &Each) { return Each.Ty == Type::Extended; });
}

/// Whether it can be done while a chain waits.
bool isLight(const Op &Loop) {
  return Loop.Bodies[0]->Ops.size() <= LightBody && !ir::any(*Loop.Bodies[0], [](const Op &Each) {
           return Each.has(ir::flag::Pinned) || Each.is(Opcode::Write) || Each.is(Opcode::Divide);
         });
}

/// Whether SpreadSums could put four copies of it side by side.
bool suitsSum(const Op &Each) {
  return !Each.isGuard() && (!Each.has(ir::flag::Pinned) || Each.Symbol == rt::Sqrt);
}

void concatenate(ir::Reduction &Whole, const ir::Reduction &Part) {
  for (auto Field : {&ir::Reduction::Variables, &ir::Reduction::Identity, &ir::Reduction::Left,
                     &ir::Reduction::Right, &ir::Reduction::Merged})
    llvm::append_range(Whole.*Field, Part.*Field);
  for (Op *Each : Part.Combiner->Ops)
    Whole.Combiner->Ops.emplace_back(Each)->Parent = Whole.Combiner;
}

class Pair {
public:
  Pair(RegionIR &IR, Op &Early, Op &Late)
      : IR(IR), Early(Early), Late(Late), Home(*Late.Parent), Body(*Late.Bodies[0]),
        Exit(IR.Result.Guards[Early.Facts->EntryGuard].Exit) {}

  bool canFuse() {
    return isPlain(Early) && isPlain(Late) && fitTogether() && findSunk() &&
           !ir::any(Body,
                    [&](const Op &Each) { return needsEarlyWhole(Each) || overwrites(Each); });
  }

  /// Adds to `Forwarded` the buffers that it no longer has to load.
  void fuse(std::set<const Op *> &Forwarded) {
    shareExit();
    mergeFacts();
    mergeBodies();
    llvm::erase_if(
        Home.Ops, [&](const Op *Each) { return Each == &Early || llvm::is_contained(Sunk, Each); });
    Home.Ops.insert(std::next(llvm::find(Home.Ops, &Late)), Sunk.begin(), Sunk.end());
    Forwarded.insert(Filled.begin(), Filled.end());
  }

private:
  bool mayLeaveEarlier(const Op &Test) const {
    const Guard &Way = IR.Result.Guards[Test.GuardNumber];
    return Way.Then == Guard::Deoptimise || Way.Then == Guard::Retry;
  }

  bool isUnseen(const Op &Data) const {
    return Data.Symbol == rt::Reserve &&
           (Data.Ty == Type::IntPointer || Data.Ty == Type::DoublePointer) &&
           !ir::any(*IR.Code.Exits[Exit],
                    [&](const Op &Each) { return llvm::is_contained(Each.Operands, &Data); });
  }

  /// It fills vectors element by element, or sums or scans them.
  bool isPlain(const Op &Loop) const {
    ir::Block &Own = *Loop.Bodies[0];
    auto IsObstacle = [&](const Op &Each) {
      if (Each.is(Opcode::Store))
        return !Own.contains(*Each.Operands[0]) &&
               (Each.Operands[1] != Loop.Facts->Counter || !isUnseen(*Each.Operands[0]));
      if (Each.is(Opcode::Read) || Each.is(Opcode::Write))
        return Each.Operands[0]->Ty != Type::Sum && !isChain(Loop);
      if (Each.is(Opcode::Variable))
        return Each.Ty != Type::Sum;
      if (Each.is(Opcode::Guard) || Each.is(Opcode::Poll))
        return !mayLeaveEarlier(Each);
      if (Each.is(Opcode::Loop)) // A long sum is a loop over blocks.
        return !Loop.Facts->Reduces;
      return Each.isPure()
                 ? isScalarCall(Each)
                 : !llvm::is_contained({Opcode::Counter, Opcode::Load, Opcode::Array}, Each.Code);
    };
    return Loop.Facts->IsElementwise && !ir::any(Own, IsObstacle);
  }

  bool fitTogether() const {
    const std::optional<ir::Reduction> &First = Early.Facts->Reduces, &Second = Late.Facts->Reduces;
    if (First || Second)
      return First && Second && First->Variables.size() + Second->Variables.size() <= MostSums;
    // Chains overlap with each other, but would keep any other loop out of lanes.
    if (isChain(Early) != isChain(Late) &&
        (IR.Options.ForDevice || !isLight(isChain(Early) ? Late : Early)))
      return false;
    auto Suits = [](const Op *Each) { return suitsSum(*Each); };
    const std::size_t Sums = sumsIn(Early) + sumsIn(Late);
    return Early.Bodies[0]->Ops.size() + Body.Ops.size() <= LargestBody && Sums <= MostSums &&
           (Sums == 0 ||
            (llvm::all_of(Early.Bodies[0]->Ops, Suits) && llvm::all_of(Body.Ops, Suits)));
  }

  void sink(Op &Top) {
    walkFrom(Top, [&](const Op &Each) {
      Results.insert(&Each);
      Used.insert(Each.Operands.begin(), Each.Operands.end());
      if (Each.is(Opcode::Write) || Each.is(Opcode::Store))
        Results.insert(Each.Operands[0]);
    });
  }

  bool needsResult(const Op &Each) const {
    return llvm::any_of(Each.Operands, [&](const Op *Part) { return Results.contains(Part); });
  }

  bool overwrites(const Op &Each) const {
    return (Each.is(Opcode::Write) || Each.is(Opcode::Store)) && Used.contains(Each.Operands[0]);
  }

  bool needsEarlyWhole(const Op &Each) const {
    const bool ReadsOwnElement = Each.is(Opcode::Load) && Filled.contains(Each.Operands[0]) &&
                                 Each.Operands[1] == Late.Facts->Counter;
    return needsResult(Each) && !ReadsOwnElement;
  }

  /// Whether it may change places with code that it shares no data with.
  bool isMobile(const Op &Each) const {
    if (Each.isGuard() || Each.is(Opcode::Poll))
      return mayLeaveEarlier(Each);
    if (Each.is(Opcode::Store))
      return Each.Operands[0]->is(Opcode::Array) || isUnseen(*Each.Operands[0]);
    if (Each.is(Opcode::Effect))
      return Each.Symbol == rt::Reserve;
    if (Each.is(Opcode::Loop))
      return Each.Facts->IsElementwise;
    return !Each.has(ir::flag::MainThread) && !Each.does(ir::effect::Jumps | ir::effect::Outlined);
  }

  bool findSunk() {
    sink(Early);
    for (Op *Each : Early.Bodies[0]->Ops)
      if (Each->is(Opcode::Store))
        Filled.insert(Each->Operands[0]);
    for (std::size_t Index = positionOf(Early) + 1; Home.Ops[Index] != &Late; ++Index) {
      Op &Top = *Home.Ops[Index];
      bool Sinks = false, Overwrites = false, IsMobile = true;
      walkFrom(Top, [&](const Op &Each) {
        Sinks |= needsResult(Each);
        Overwrites |= overwrites(Each);
        IsMobile &= isMobile(Each);
      });
      // What follows a guard may rely on it, and what sinks may not change what is forwarded.
      if (!IsMobile || Overwrites || (Sinks && Top.isGuard()))
        return false;
      if (Sinks)
        sink(*Sunk.emplace_back(&Top));
    }
    return true;
  }

  void shareExit() {
    std::vector<Guard> &Guards = IR.Result.Guards;
    for (std::size_t Index = positionOf(Early), Last = positionOf(Late); Index <= Last; ++Index)
      walkFrom(*Home.Ops[Index], [&](const Op &Each) {
        if (Each.canFail() || Each.Facts)
          Guards[Each.Facts ? Each.Facts->EntryGuard : Each.GuardNumber].Exit = Exit;
      });
  }

  void mergeFacts() {
    ir::LoopFacts &Facts = *Late.Facts;
    if (Facts.Reduces)
      concatenate(*Facts.Reduces, Early.Facts->Reduces.value());
    if (!Facts.WhySerial)
      Facts.WhySerial = Early.Facts->WhySerial;
    const int Old = Early.Facts->Site;
    if (Old == Facts.Site)
      return;
    auto Reassign = [&](const Op &Each) {
      if (Each.Facts && Each.Facts->Site == Old)
        Each.Facts->Site = Facts.Site;
    };
    walkFrom(Early, Reassign);
    for (Op *Each : Sunk)
      walkFrom(*Each, Reassign);
    std::vector<ReportedLoop> &Sites = IR.Result.Sites;
    for (ReportedLoop &Each : Sites)
      if (&Each == &Sites[Old] || Each.FusedInto == Old)
        Each.FusedInto = Facts.Site;
  }

  /// Each value is computed once, and a stored element is not loaded again.
  void mergeBodies() {
    std::vector<Op *> All = Early.Bodies[0]->Ops;
    llvm::append_range(All, Body.Ops);
    Body.Ops = {Late.Facts->Counter};
    Substitution Same = {{Early.Facts->Counter, Late.Facts->Counter}};
    std::map<std::tuple<Opcode, Type, std::vector<Op *>, rt::Symbol>, Op *> Known;
    for (Op *Each : All) {
      walkFrom(*Each, [&](Op &Part) { substitute(Part, Same); });
      std::vector<Op *> Operands(Each->Operands.begin(), Each->Operands.end());
      if (Each->is(Opcode::Store))
        Known[{Opcode::Load, Operands[2]->Ty, {Operands[0], Operands[1]}, rt::None}] = Operands[2];
      if (Each->isPure() || Each->is(Opcode::Load) || Each->is(Opcode::Poll))
        if (Op *&First = Known.try_emplace({Each->Code, Each->Ty, Operands, Each->Symbol}, Each)
                             .first->second;
            First != Each)
          Same[Each] = First;
      if (Same.contains(Each) || Each->is(Opcode::Counter) || alwaysHolds(*Each))
        continue;
      Body.Ops.emplace_back(Each)->Parent = &Body;
      for (ir::Block *Inner : Each->Bodies)
        Inner->Parent = &Body;
    }
  }

  /// `sqrt(r2)` needs no guard, once `r2` is seen to be a sum of squares.
  static bool alwaysHolds(const Op &Test) {
    return Test.is(Opcode::Guard) && Test.Operands[0]->Symbol == rt::NotNegative &&
           ir::isNeverNegative(*Test.Operands[0]->Operands[0]);
  }

  RegionIR &IR;
  Op &Early, &Late;
  ir::Block &Home, &Body;
  const int Exit;
  std::vector<Op *> Sunk;
  /// What `Early` and `Sunk` define or change, and what they use.
  std::set<const Op *> Results, Used;
  std::set<const Op *> Filled; ///< By `Early`.
};

class Fuser {
public:
  explicit Fuser(RegionIR &IR) : IR(IR) {}

  void fuseIn(ir::Block &Part, EqualLengths Equal) {
    for (Op *Each : std::vector(Part.Ops)) {
      if (Each->is(Opcode::Guard) && Each->Operands[0]->is(Opcode::Equal) &&
          Each->Operands[0]->Operands[0]->Ty == Type::Index)
        Equal.emplace(Each->Operands[0]->Operands[0], Each->Operands[0]->Operands[1]);
      if (Each->is(Opcode::Loop) && Each->Facts->IsElementwise)
        while (fuseWithEarlier(*Each, Equal))
          ;
      for (ir::Block *Inner : Each->Bodies)
        fuseIn(*Inner, Equal);
    }
  }

  /// Removes the buffers that are now only written.
  void dropUnread() {
    if (Forwarded.empty())
      return;
    removeDeadCode(IR); // The exits that nothing leaves to any more.
    auto OnlyFills = [](const Op &Each) {
      return Each.is(Opcode::Store) || Each.is(Opcode::Convert);
    };
    walkAll(IR.Code, [&](const Op &Each) {
      for (const Op *Operand : Each.Operands)
        if (!OnlyFills(Each))
          Forwarded.erase(Operand);
      if (Each.Callee)
        for (const Op *Result : Each.Callee->Results)
          Forwarded.erase(Result);
    });
    ir::eraseIf(*IR.Code.Body, [&](const Op &Each) {
      const Op &User = Each.is(Opcode::Guard) ? *Each.Operands[0] : Each;
      return Forwarded.contains(OnlyFills(User) ? User.Operands[0] : &User);
    });
  }

private:
  bool fuseWithEarlier(Op &Late, const EqualLengths &Equal) {
    for (Op *Early : llvm::reverse(llvm::ArrayRef(Late.Parent->Ops)
                                       .take_front(positionOf(Late))
                                       .take_back(FarthestApart))) {
      if (!Early->is(Opcode::Loop) || !Early->Facts->IsElementwise ||
          !areEqual(Early->Operands[0], Late.Operands[0], Equal))
        continue;
      if (Pair Loops(IR, *Early, Late); Loops.canFuse()) {
        Loops.fuse(Forwarded);
        return true;
      }
    }
    return false;
  }

  RegionIR &IR;
  std::set<const Op *> Forwarded;
};

} // namespace

void fuseLoops(RegionIR &IR) {
  Fuser Loops(IR);
  Loops.fuseIn(*IR.Code.Body, {});
  Loops.dropUnread();
}

} // namespace rcc
