// VectorLines.cpp: finds the lines in LLVM's vector loops, and adds those that were widened.
#include "passes/VectorLines.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace rcc {
namespace {

constexpr StringLiteral WidenedName = "rcc.widened";

/// The line of the source file itself, outside its headers, that `I` comes from; or 0.
unsigned sourceLine(const Instruction &I) {
  const DILocation *Place = I.getDebugLoc();
  while (Place && Place->getFilename().ends_with(".h"))
    Place = Place->getInlinedAt();
  return Place ? Place->getLine() : 0;
}

bool endsVectorLoop(const BasicBlock &Block) {
  MDNode *Loop = Block.getTerminator()->getMetadata(LLVMContext::MD_loop);
  return Loop && findOptionMDForLoopID(Loop, "llvm.loop.isvectorized");
}

} // namespace

void noteVectorLines(Module &Module, ArrayRef<const Instruction *> Widened) {
  LLVMContext &Context = Module.getContext();
  SmallVector<Metadata *> Lines;
  for (const Instruction *I : Widened)
    if (unsigned Line = sourceLine(*I))
      Lines.push_back(ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(Context), Line)));
  if (!Lines.empty())
    Module.getOrInsertNamedMetadata(WidenedName)->addOperand(MDTuple::get(Context, Lines));
}

std::set<unsigned> findVectorLines(const Module &Module) {
  std::set<unsigned> Lines;
  for (const Function &F : Module)
    for (const BasicBlock &Block : make_filter_range(F, endsVectorLoop))
      for (const Instruction &I : Block)
        if ((isa<StoreInst>(I) ? I.getOperand(0) : &I)->getType()->isVectorTy())
          Lines.insert(sourceLine(I));
  if (const NamedMDNode *Loops = Module.getNamedMetadata(WidenedName))
    for (const MDNode *Loop : Loops->operands())
      for (const MDOperand &Line : Loop->operands())
        if (auto *Number = mdconst::dyn_extract_or_null<ConstantInt>(Line))
          Lines.insert(Number->getLimitedValue());
  Lines.erase(0);
  return Lines;
}

} // namespace rcc
