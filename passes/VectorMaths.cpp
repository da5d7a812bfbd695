// VectorMaths.cpp: the forms are named by a rule, which runtime/maths/Symbols.cpp follows too.
//
//   rcc_simd_exp      rcc_simd_exp_x4 with AVX2 and FMA, rcc_simd_exp_x8 with AVX-512
#include "passes/VectorMaths.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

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

} // namespace

void offerVectorMaths(Module &Module, const TargetMachine &Machine,
                      TargetLibraryInfoImpl &Library) {
  const MCSubtargetInfo &CPU = *Machine.getMCSubtargetInfo();
  if (!Module.getTargetTriple().isX86() || !CPU.checkFeatures("+avx2,+fma") ||
      none_of(Module, hasVectorForms))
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
}

} // namespace rcc
