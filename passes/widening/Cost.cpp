// Cost.cpp: compares a loop in lanes with what LLVM would make of it.
//
//   for (j) for (i) for (k) s += a[i, k] * b[j, k];     `i` gets the lanes: no access is scattered
//
// The unit is one simple instruction, about a third of a cycle. A round of a loop takes as long as
// its instructions, or as the chain that leads to the next round, whichever is longer. Where the
// chain is longer, more vectors fit in the same time, and the loop gets two or four.
#include "passes/widening/Cost.h"

#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

#include <cmath>

using namespace llvm;

namespace rcc::widening {
namespace {

constexpr double DivisionCost = 14, CallCost = 50, RoutineCost = 60, LaneMoveCost = 3,
                 SpillCost = 8;
constexpr double LaneAccessCost = 7; ///< To take out an address, and move an element through it.
constexpr double GroupCost = 12;     ///< To choose between the copies, and make the first mask.
constexpr double EntryCost = 25;     ///< To start an inner loop, and to wait for its last round.
/// A CPU has more units for integers than for vectors of them.
constexpr double IntegerHandicap = 1.5;
constexpr double UsualRounds = 12;
constexpr double IntegerLatency = 3, RealLatency = 10, DivisionLatency = 45;
/// A loop that lanes leave one by one runs this much longer than their average.
constexpr double Straggling = 1.7;
/// The end of such a loop is mispredicted, once for each iteration or once for the whole group.
constexpr double SurpriseCost = 45;
/// The model is rough, and the second copy takes time to compile.
constexpr double LeastGain = 1.25;
/// The runtime's chunks are multiples of this.
constexpr unsigned MostLanes = 16;

bool divides(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return I.getOpcode() == Instruction::FDiv ||
         (Call && Call->getIntrinsicID() == Intrinsic::sqrt) ||
         (I.isIntDivRem() && !isa<Constant>(I.getOperand(1)));
}

bool callsOut(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return I.getOpcode() == Instruction::FRem ||
         (Call && !isHint(I) && !isExactOnVectors(Call->getIntrinsicID()));
}

double scalarCost(const Instruction &I) {
  if (isa<PHINode, GetElementPtrInst, TruncInst, ZExtInst, SExtInst, BitCastInst, FreezeInst>(I) ||
      isHint(I) || I.isTerminator())
    return 0;
  return callsOut(I) ? CallCost : divides(I) ? DivisionCost : I.isIntDivRem() ? 4 : 1;
}

double latencyOf(const Instruction &I) {
  if (scalarCost(I) == 0)
    return 0;
  if (divides(I) || callsOut(I))
    return DivisionLatency;
  return I.getType()->isFPOrFPVectorTy() || isa<LoadInst>(I) ? RealLatency : IntegerLatency;
}

/// The doubles in the widest register, even on a CPU for which LLVM prefers a narrower one.
unsigned registerLanes(const TargetTransformInfo &Target, LLVMContext &Context) {
  unsigned Lanes = 8;
  while (Lanes > 1 && !Target.isTypeLegal(FixedVectorType::get(Type::getDoubleTy(Context), Lanes)))
    Lanes /= 2;
  return Lanes;
}

class Model {
public:
  Model(const Plan &Made, FunctionAnalysisManager &Analyses)
      : Made(Made), Loop(Made.Loop), F(*Loop.Whole->getHeader()->getParent()), Analyses(Analyses),
        Frequencies(Analyses.getResult<BlockFrequencyAnalysis>(F)),
        Evolution(Analyses.getResult<ScalarEvolutionAnalysis>(F)),
        RegisterLanes(registerLanes(Made.Target, F.getContext())) {}

  Estimate best() const {
    if (RegisterLanes < 2)
      return {};
    const double Scalar = scalarRound(*Loop.Whole);
    unsigned Lanes = RegisterLanes;
    double Group = groupCost(Lanes);
    if (double Double = groupCost(2 * Lanes); Double < 1.95 * Group)
      Lanes *= 2, Group = Double;
    if (Lanes == 2 * RegisterLanes && 2 * Lanes <= MostLanes && !mayDiverge())
      if (double Double = groupCost(2 * Lanes); Double < 1.6 * Group)
        Lanes *= 2, Group = Double;
    const double Each = Group / (Lanes * occupancy(Lanes));
    if (Each * LeastGain > Scalar)
      return {};
    return {Lanes, static_cast<unsigned>(std::ceil(Group / Scalar)),
            (Scalar - Each) * totalRounds(*Loop.Whole)};
  }

private:
  double frequency(const BasicBlock *Block) const {
    return static_cast<double>(Frequencies.getBlockFreq(Block).getFrequency()) + 1e-9;
  }

  /// How often a node runs in one round of the innermost loop around it.
  double share(unsigned Position) const {
    return frequency(Loop.Nodes[Position].Block) / frequency(Loop.loopAt(Position)->getHeader());
  }

  double roundsOf(const llvm::Loop &Inner) const {
    // A loop on one part of its short vectors takes the few elements that another loop left over.
    auto ChangesOnePart = [](const PHINode &Phi) {
      return Phi.getType()->isVectorTy() && any_of(Phi.users(), [&](const User *Use) {
               return isa<InsertElementInst>(Use) && Use->getOperand(0) == &Phi;
             });
    };
    if (any_of(Inner.getHeader()->phis(), ChangesOnePart))
      return 2;
    unsigned Most = Evolution.getSmallConstantMaxTripCount(&Inner);
    return Most > 0 && Most <= 1024 ? Most : UsualRounds;
  }

  /// Masks for four vectors would cost more than they gain.
  bool mayDiverge() const {
    return any_of(seq<unsigned>(Loop.Nodes.size()),
                  [&](unsigned Position) { return Made.Path.diverges(Position); });
  }

  bool straggles(const llvm::Loop &Inner) const {
    const unsigned Entry = Loop.Positions.at(Inner.getLoopPreheader());
    return Made.Path.waitingAt(Entry + 1) != Made.Path.waitingAt(Entry);
  }

  double entryCost(const llvm::Loop &Inner) const {
    return EntryCost + (straggles(Inner) ? SurpriseCost : 0);
  }

  double totalRounds(const llvm::Loop &Inner) const {
    const llvm::Loop *Outer = Inner.getParentLoop();
    if (!Outer || !Inner.getLoopPreheader())
      return roundsOf(Inner);
    return roundsOf(Inner) * totalRounds(*Outer) * frequency(Inner.getLoopPreheader()) /
           frequency(Outer->getHeader());
  }

  /// The share of the lanes that have an iteration to run.
  double occupancy(unsigned Lanes) const {
    unsigned Count = Evolution.getSmallConstantMaxTripCount(Loop.Whole);
    return Count > 1 ? (Count - 1.0) / static_cast<double>(alignTo(Count - 1, Lanes)) : 1;
  }

  auto positionsIn(const llvm::Loop &Around) const {
    return make_filter_range(seq<unsigned>(Loop.Nodes.size()),
                             [&](unsigned Position) { return Loop.loopAt(Position) == &Around; });
  }

  auto loopsIn(const llvm::Loop &Around) const {
    return make_filter_range(Around.getSubLoops(), [&](const llvm::Loop *Inner) {
      return Loop.Positions.contains(Inner->getHeader());
    });
  }

  /// What lanes add to the time from an instruction's operands to its result.
  double delayInLanes(const Instruction &I) const {
    const Method How = Made.methodOf(I);
    if (How == Method::Scattered || (How == Method::Elementwise && I.isIntDivRem()))
      return DivisionLatency;
    return How == Method::Elementwise && isa<CmpInst, SelectInst>(I) ? IntegerLatency : 0;
  }

  /// The longest chain of instructions from one round of a loop to the next.
  double recurrenceOf(const llvm::Loop &Around, bool InLanes) const {
    double Longest = 0;
    for (const PHINode &Phi : Around.getHeader()->phis()) {
      DenseMap<const Value *, double> Depths = {{&Phi, 0}};
      for (unsigned Position : positionsIn(Around))
        for (const Instruction &I : *Loop.Nodes[Position].Block)
          for (const Value *Used : I.operands())
            if (auto Known = Depths.find(Used); Known != Depths.end() && &I != &Phi) {
              double Depth = Known->second + latencyOf(I) + (InLanes ? delayInLanes(I) : 0);
              Depths[&I] = std::max(Depths.lookup(&I), Depth);
            }
      Longest =
          std::max(Longest, Depths.lookup(Phi.getIncomingValueForBlock(Around.getLoopLatch())));
    }
    return Longest;
  }

  bool walksMemory(const Instruction &I, const llvm::Loop &Around) const {
    constexpr unsigned FourDoubles = 32;
    const SCEV *Address = Evolution.getSCEV(const_cast<Value *>(getLoadStorePointerOperand(&I)));
    if (Evolution.isLoopInvariant(Address, &Around))
      return !I.isVolatile();
    const auto *Run = dyn_cast<SCEVAddRecExpr>(Address);
    const auto *Step = Run ? dyn_cast<SCEVConstant>(Run->getStepRecurrence(Evolution)) : nullptr;
    return Step && Step->getAPInt().abs().ule(FourDoubles);
  }

  /// Whether LLVM's own vectorisers are likely to put the loop in lanes.
  bool isLeftToLLVM(const llvm::Loop &Around) const {
    auto IsInOrder = [&](const PHINode &Phi) {
      const auto *Next = dyn_cast<Instruction>(Phi.getIncomingValueForBlock(Around.getLoopLatch()));
      return Phi.getType()->isFloatingPointTy()
                 ? !(Next && isa<FPMathOperator>(Next) && Next->hasAllowReassoc())
                 : !Phi.getType()->isVectorTy() && Next && Next->getOpcode() != Instruction::Add &&
                       Next->getOpcode() != Instruction::Or &&
                       Next->getOpcode() != Instruction::And;
    };
    auto IsObstacle = [&](const Instruction &I) {
      if (isa<LoadInst, StoreInst>(I))
        return !walksMemory(I, Around);
      return isa<ExtractElementInst>(I) ||
             (callsOut(I) && !(isa<CallInst>(I) && Made.routineLanes(cast<CallInst>(I), 4)));
    };
    return Around.isInnermost() && Around.getExitingBlock() &&
           Evolution.hasLoopInvariantBackedgeTakenCount(&Around) &&
           none_of(Around.getHeader()->phis(), IsInOrder) && !callsRoutineInArm(Around, Analyses) &&
           none_of(Around.blocks(),
                   [&](const BasicBlock *Block) { return any_of(*Block, IsObstacle); });
  }

  double scalarRound(const llvm::Loop &Around) const {
    const bool IsVectorized = isLeftToLLVM(Around);
    double Own = 0, Inner = 0;
    for (unsigned Position : positionsIn(Around))
      for (const Instruction &I : *Loop.Nodes[Position].Block) {
        bool IsShared = IsVectorized && (!I.getType()->isVectorTy() || isa<InsertElementInst>(I));
        Own += share(Position) * scalarCost(I) / (IsShared ? RegisterLanes : 1);
      }
    for (const llvm::Loop *Each : loopsIn(Around))
      Inner += share(Loop.Positions.at(Each->getLoopPreheader())) *
               (entryCost(*Each) + roundsOf(*Each) * scalarRound(*Each));
    return std::max(Own, IsVectorized ? 0 : recurrenceOf(Around, false)) + Inner;
  }

  /// Many operations on 64-bit integers take several instructions before AVX-512.
  double targetCost(const Instruction &I, unsigned Lanes) const {
    auto Wide = [&](const Value *V) {
      return FixedVectorType::get(V->getType()->getScalarType(), Lanes);
    };
    constexpr auto Kind = TargetTransformInfo::TCK_RecipThroughput;
    InstructionCost Cost = 0;
    if (isa<CastInst>(I))
      Cost = Made.Target.getCastInstrCost(I.getOpcode(), Wide(&I), Wide(I.getOperand(0)),
                                          TargetTransformInfo::CastContextHint::None, Kind);
    else if (isa<BinaryOperator>(I) && I.getType()->isIntOrIntVectorTy())
      Cost = Made.Target.getArithmeticInstrCost(
          I.getOpcode(), Wide(&I), Kind, {}, TargetTransformInfo::getOperandInfo(I.getOperand(1)));
    const double LaneByLane = Lanes * (scalarCost(I) + LaneMoveCost);
    return Cost.isValid() ? std::min(static_cast<double>(Cost.getValue()), LaneByLane) : LaneByLane;
  }

  bool hasGathers(const Instruction &I, unsigned Lanes) const {
    return Made.Target.isLegalMaskedGather(
        FixedVectorType::get(dataTypeOf(I)->getScalarType(), Lanes), Align(1));
  }

  double wideCost(const Instruction &I, unsigned Lanes) const {
    const double Registers = static_cast<double>(Lanes) / RegisterLanes;
    const unsigned Parts = partsOf(dataTypeOf(I));
    switch (Made.methodOf(I)) {
    case Method::Once:
      return scalarCost(I);
    case Method::Carried:
      return Lanes * (scalarCost(I) + 1);
    case Method::Merged:
      return Made.Path.isDeferred(Loop.Positions.at(I.getParent())) ? Parts * Registers : 0;
    case Method::Elementwise:
      if (callsOut(I))
        return Lanes * CallCost;
      if (I.isIntDivRem()) // No CPU has it on vectors.
        return Parts * Lanes * (divides(I) ? DivisionLatency : scalarCost(I) + 4 * LaneMoveCost);
      return Parts * std::max(Registers * std::max(scalarCost(I), 1.0), targetCost(I, Lanes)) *
             (I.getType()->isFPOrFPVectorTy() ? 1 : IntegerHandicap);
    case Method::Consecutive:
      return Made.Target.isLegalMaskedLoad(FixedVectorType::get(dataTypeOf(I), Lanes), Align(1), 0)
                 ? Registers + isa<StoreInst>(I)
                 : Lanes * LaneMoveCost;
    case Method::Scattered:
      return Parts * Lanes * (hasGathers(I, Lanes) ? LaneMoveCost : LaneAccessCost);
    case Method::Routine:
      return Registers * RoutineCost;
    case Method::EachLane:
      return Lanes * (CallCost + 3 * LaneMoveCost);
    case Method::Dropped:
    case Method::Rearranged:
    case Method::Impossible:
      return 0;
    }
    llvm_unreachable("every method has a case");
  }

  /// An arm that lanes may disagree about runs if any of them wants it.
  double wideShare(unsigned Position, unsigned Lanes) const {
    int Waited = Made.Path.waitingAt(Position).find_first();
    bool IsArm = Made.Path.isDeferred(Position) ||
                 (Waited >= 0 && Loop.loopAt(Position)->contains(Loop.Nodes[Waited].Block));
    return std::min(1.0, share(Position) * (IsArm ? Lanes : 1));
  }

  double wideRound(const llvm::Loop &Around, unsigned Lanes) const {
    const double MaskCost = 1 + 2.0 * Lanes / RegisterLanes;
    double Own = 0, Inner = 0;
    for (unsigned Position : positionsIn(Around)) {
      const Node &Here = Loop.Nodes[Position];
      Value *Condition = conditionOf(*Here.Block);
      double Cost = Condition && !Made.Shapes[Condition].isUniform() ? MaskCost : 0;
      for (const Instruction &I : *Here.Block)
        Cost += wideCost(I, Lanes);
      Own += wideShare(Position, Lanes) * Cost;
    }
    for (const llvm::Loop *Each : loopsIn(Around))
      Inner += wideShare(Loop.Positions.at(Each->getLoopPreheader()), Lanes) *
               (entryCost(*Each) +
                roundsOf(*Each) * (straggles(*Each) ? Straggling : 1) * wideRound(*Each, Lanes));
    return std::max(Own + spillCost(Around, Lanes),
                    recurrenceOf(Around, true) * (&Around == Loop.Whole ? Lanes : 1)) +
           Inner;
  }

  /// What a loop keeps from round to round must leave a third of the registers for its work.
  double spillCost(const llvm::Loop &Around, unsigned Lanes) const {
    double Kept = 0;
    for (const PHINode &Phi : Around.getHeader()->phis())
      if (Made.Shapes[&Phi].isVarying())
        Kept += static_cast<double>(partsOf(Phi.getType()) * Lanes) / RegisterLanes;
    const double Registers =
        Made.Target.getNumberOfRegisters(Made.Target.getRegisterClassForType(true));
    return SpillCost * std::max(0.0, Kept - Registers * 2 / 3);
  }

  double groupCost(unsigned Lanes) const { return GroupCost + wideRound(*Loop.Whole, Lanes); }

  const Plan &Made;
  const Body &Loop;
  Function &F;
  FunctionAnalysisManager &Analyses;
  const BlockFrequencyInfo &Frequencies;
  ScalarEvolution &Evolution;
  const unsigned RegisterLanes;
};

} // namespace

bool callsRoutineInArm(const Loop &Around, FunctionAnalysisManager &Analyses) {
  Function &F = *Around.getHeader()->getParent();
  auto CallsRoutine = [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallInst>(&I);
    return Call && Call->getCalledFunction() && !Around.hasLoopInvariantOperands(Call) &&
           Analyses.getResult<TargetLibraryAnalysis>(F).isFunctionVectorizable(
               Call->getCalledFunction()->getName());
  };
  const BasicBlock *Latch = Around.getLoopLatch();
  return Latch && any_of(Around.blocks(), [&](const BasicBlock *Block) {
           return any_of(*Block, CallsRoutine) &&
                  !Analyses.getResult<DominatorTreeAnalysis>(F).dominates(Block, Latch);
         });
}

Estimate estimate(const Plan &Made, FunctionAnalysisManager &Analyses) {
  return Model(Made, Analyses).best();
}

} // namespace rcc::widening
