// VectorMaths.cpp: the forms are named by a rule, which runtime/maths/Symbols.cpp follows too.
//
//   rcc_simd_exp      rcc_simd_exp_x4 with AVX2 and FMA, rcc_simd_exp_x8 with AVX-512
//
// A routine is one long chain of dependent steps, and four lanes leave the CPU waiting on it. So
// two calls of a four-lane form become one of rcc_simd_exp_x4x2, which works on both vectors
// together. LLVM cannot be asked for eight lanes instead: it takes that as leave to reorder sums.
//
// A call that is left scalar, and asks for R's bits, goes straight to the routine that R calls.
#include "passes/VectorMaths.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace rcc {
namespace {

bool hasVectorForms(const Function &F) {
  auto IsDouble = [](const Type *Ty) { return Ty->isDoubleTy(); };
  return F.isDeclaration() && F.getName().starts_with("rcc_simd_") &&
         all_of(F.getFunctionType()->subtypes(), IsDouble);
}

VecDesc formOf(const Function &F, unsigned Lanes) {
  auto Keep = [&](const Twine &Text) {
    return MDString::get(F.getContext(), Text.str())->getString();
  };
  return {Keep(F.getName()),
          Keep(F.getName() + "_x" + Twine(Lanes)),
          ElementCount::getFixed(Lanes),
          /*Masked=*/false,
          Keep("_ZGV_LLVM_N" + Twine(Lanes) + std::string(F.arg_size(), 'v')),
          std::nullopt};
}

Function *calleeOf(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  return Call ? Call->getCalledFunction() : nullptr;
}

/// Asks the vectoriser for two vectors in each round of a loop that calls these functions.
struct InterleaveCalls : PassInfoMixin<InterleaveCalls> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    for (BasicBlock &Block : F)
      if (any_of(Block, [](Instruction &I) { return calleeOf(I) && hasVectorForms(*calleeOf(I)); }))
        if (Loop *Around = Analyses.getResult<LoopAnalysis>(F).getLoopFor(&Block))
          addStringMetadataToLoop(Around, "llvm.loop.interleave.count", 2);
    return PreservedAnalyses::all();
  }
};

/// The joint form takes a place for the second result, and then the arguments of both calls.
void joinCalls(CallInst &First, CallInst &Second) {
  Type *Lanes = First.getType();
  BasicBlock &Entry = First.getFunction()->getEntryBlock();
  Value *Place = IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Lanes);
  SmallVector<Value *> Arguments = {Place};
  append_range(Arguments, First.args());
  append_range(Arguments, Second.args());
  SmallVector<Type *> Types(Arguments.size(), Lanes);
  Types[0] = Place->getType();
  FunctionCallee Joint = First.getModule()->getOrInsertFunction(
      (First.getCalledFunction()->getName() + "x2").str(), FunctionType::get(Lanes, Types, false));

  IRBuilder<> B(&Second);
  First.replaceAllUsesWith(B.CreateCall(Joint, Arguments));
  Second.replaceAllUsesWith(B.CreateLoad(Lanes, Place));
  First.eraseFromParent();
  Second.eraseFromParent();
}

struct PairCalls : PassInfoMixin<PairCalls> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager & /*Analyses*/) {
    for (BasicBlock &Block : F) {
      CallInst *Waiting = nullptr; // Its result has not been used yet.
      for (Instruction &I : make_early_inc_range(Block)) {
        if (is_contained(I.operands(), Waiting))
          Waiting = nullptr;
        Function *Callee = calleeOf(I);
        if (!Callee || !Callee->isDeclaration() || !Callee->getName().starts_with("rcc_simd_") ||
            !Callee->getName().ends_with("_x4"))
          continue;
        if (Waiting && Waiting->getCalledFunction() == Callee)
          joinCalls(*std::exchange(Waiting, nullptr), cast<CallInst>(I));
        else
          Waiting = cast<CallInst>(&I);
      }
    }
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

/// What R calls with the same arguments, but for the last. It is empty if there is no such routine.
StringRef scalarRoutineOf(const Function &F) {
  return StringSwitch<StringRef>(F.getName())
      .Case("rcc_simd_exp", "exp")
      .Case("rcc_simd_log", "log")
      .Case("rcc_simd_sin", "sin")
      .Case("rcc_simd_cos", "cos")
      .Cases({"rcc_simd_power", "rcc_simd_raise"}, "R_pow")
      .Default({});
}

struct CallScalarRoutines : PassInfoMixin<CallScalarRoutines> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager & /*Analyses*/) {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      Function *Callee = calleeOf(I);
      if (!Callee || !hasVectorForms(*Callee) || scalarRoutineOf(*Callee).empty())
        continue;
      SmallVector<Value *> Arguments(cast<CallInst>(I).args());
      auto *IsExact = dyn_cast<ConstantFP>(Arguments.pop_back_val());
      if (!IsExact || IsExact->isZero())
        continue;
      FunctionCallee Routine = F.getParent()->getOrInsertFunction(
          scalarRoutineOf(*Callee),
          FunctionType::get(I.getType(), SmallVector<Type *>(Arguments.size(), I.getType()),
                            false));
      CallInst *Direct = IRBuilder<>(&I).CreateCall(Routine, Arguments);
      Direct->addFnAttr(Attribute::NoBuiltin); // LLVM might merge two calls into sincos().
      I.replaceAllUsesWith(Direct);
      I.eraseFromParent();
    }
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

template <typename Pass> void runLast(PassBuilder &Builder) {
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(createModuleToFunctionPassAdaptor(Pass()));
      });
}

} // namespace

void offerVectorMaths(Module &Module, const TargetMachine &Machine, TargetLibraryInfoImpl &Library,
                      PassBuilder &Builder) {
  if (none_of(Module, hasVectorForms))
    return;
  runLast<CallScalarRoutines>(Builder);
  const MCSubtargetInfo &CPU = *Machine.getMCSubtargetInfo();
  if (!Module.getTargetTriple().isX86() || !CPU.checkFeatures("+avx2,+fma"))
    return;
  const bool HasEight = CPU.checkFeatures("+avx512f,+avx512dq");
  for (Function &F : Module) {
    if (hasVectorForms(F))
      Library.addVectorizableFunctions(formOf(F, 4));
    if (hasVectorForms(F) && HasEight)
      Library.addVectorizableFunctions(formOf(F, 8));
    if (!F.isDeclaration() && HasEight) // For Intel's CPUs, LLVM would keep to four lanes.
      F.addFnAttr("prefer-vector-width", "512");
  }
  if (HasEight)
    return;
  Builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) { Passes.addPass(InterleaveCalls()); });
  runLast<PairCalls>(Builder);
}

} // namespace rcc
