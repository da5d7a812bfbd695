#include "passes/Pipeline.h"

#include "passes/BalanceSums.h"
#include "passes/UnrollTinyLoops.h"
#include "passes/VectorMaths.h"
#include "passes/widening/LowerMasks.h"
#include "passes/widening/Widen.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/X86TargetParser.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/LowerExpectIntrinsic.h"
#include "llvm/Transforms/Scalar/LowerMatrixIntrinsics.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;

namespace rcc {
namespace {

/// Runs the pipeline that `Build` makes, with every analysis registered.
void runPasses(Module &Module, TargetMachine *Machine,
               function_ref<ModulePassManager(PassBuilder &)> Build) {
  TargetLibraryInfoImpl Library(Module.getTargetTriple());

  PipelineTuningOptions Tuning;
  Tuning.SLPVectorization = true;
  Tuning.LoopUnrolling = false; // It nearly doubles the time to compile.
  PassInstrumentationCallbacks Callbacks;
  PrintIRInstrumentation Printer; // Obeys -print-before and -print-after.
  Printer.registerCallbacks(Callbacks);
  Callbacks.addClassToPassName(WidenPass::name(), "widen");
  Callbacks.addClassToPassName(LowerMasksPass::name(), "lower-masks");
  PassBuilder Builder(Machine, Tuning, std::nullopt, &Callbacks);
  if (Machine)
    offerVectorMaths(Module, *Machine, Library, Builder);

  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager CallGraph;
  ModuleAnalysisManager Modules;
  Functions.registerPass([&] { return TargetLibraryAnalysis(Library); });
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(CallGraph);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, CallGraph, Modules);
  Build(Builder).run(Module, Modules);
}

FunctionPassManager perFunctionStage() {
  FunctionPassManager Passes;
  Passes.addPass(LowerExpectIntrinsicPass()); // Before SimplifyCFG reshapes the branches.
  Passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  Passes.addPass(EarlyCSEPass());
  Passes.addPass(SimplifyCFGPass());
  return Passes;
}

bool usesMatrices(const Module &Module) {
  return any_of(Module, [](const Function &F) { return F.getName().starts_with("llvm.matrix."); });
}

ModulePassManager perModuleStage() {
  ModulePassManager Passes;
  Passes.addPass(AlwaysInlinerPass()); // Puts each kernel into its loop.
  Passes.addPass(GlobalDCEPass());
  return Passes;
}

Error chooseCPU(orc::JITTargetMachineBuilder &Builder, const std::string &CPU) {
  Expected<std::unique_ptr<TargetMachine>> Host = Builder.createTargetMachine();
  if (!Host)
    return Host.takeError();
  const Triple &Here = Builder.getTargetTriple();
  if (!(*Host)->getMCSubtargetInfo()->isCPUStringValid(CPU) ||
      (Here.isX86() && X86::parseArchX86(CPU, /*Only64Bit=*/true) == X86::CK_None))
    return createStringError("'" + CPU + "' is not a CPU of " + Here.getArchName());
  Builder.setCPU(CPU).setFeatures("");
  return Error::success();
}

} // namespace

void simplify(Module &Module, unsigned Level) {
  runPasses(Module, nullptr, [&](PassBuilder &) {
    ModulePassManager Passes;
    if (Level > 0)
      Passes.addPass(createModuleToFunctionPassAdaptor(perFunctionStage()));
    if (usesMatrices(Module)) // No code generator knows these intrinsics.
      Passes.addPass(
          createModuleToFunctionPassAdaptor(LowerMatrixIntrinsicsPass(/*Minimal=*/true)));
    Passes.addPass(perModuleStage());
    return Passes;
  });
}

Expected<HostTarget> HostTarget::create(unsigned Level, const TargetChoices &Choices) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  Expected<orc::JITTargetMachineBuilder> Builder = orc::JITTargetMachineBuilder::detectHost();
  if (!Builder)
    return Builder.takeError();
  if (!Choices.CPU.empty())
    if (Error Failure = chooseCPU(*Builder, Choices.CPU))
      return Failure;
  Builder->setRelocationModel(Reloc::PIC_).setCodeModel(CodeModel::Small);
  Builder->setCodeGenOptLevel(Level == 0 ? CodeGenOptLevel::None : CodeGenOptLevel::Default);
  Builder->getOptions().AllowFPOpFusion = FPOpFusion::Strict;
  Expected<std::unique_ptr<TargetMachine>> Machine = Builder->createTargetMachine();
  if (!Machine)
    return Machine.takeError();
  return HostTarget(std::move(*Machine), Level, Choices.Lanes);
}

void HostTarget::optimize(Module &Module) const {
  // Without these attributes, functions take the target machine's CPU and features.
  for (Function &F : Module)
    for (StringRef Name : {"target-cpu", "target-features", "tune-cpu", "min-legal-vector-width"})
      F.removeFnAttr(Name);
  if (Level == 0)
    return removeMarks(Module);
  const OptimizationLevel Levels[] = {OptimizationLevel::O1, OptimizationLevel::O2,
                                      OptimizationLevel::O3};
  runPasses(Module, Machine.get(), [&](PassBuilder &Builder) {
    ModulePassManager Passes;
    Passes.addPass(createModuleToFunctionPassAdaptor(WidenPass(Lanes)));
    Passes.addPass(Builder.buildPerModuleDefaultPipeline(Levels[Level - 1]));
    Passes.addPass(createModuleToFunctionPassAdaptor(UnrollTinyLoopsPass()));
    Passes.addPass(createModuleToFunctionPassAdaptor(LowerMasksPass()));
    if (Module.getTargetTriple().isX86() && Machine->getMCSubtargetInfo()->checkFeatures("+fma"))
      Passes.addPass(createModuleToFunctionPassAdaptor(BalanceSumsPass()));
    return Passes;
  });
}

Expected<std::string> HostTarget::generateCode(Module &Module, bool AsAssembly) const {
  SmallString<0> Code;
  {
    raw_svector_ostream Out(Code);
    legacy::PassManager Passes;
    if (Machine->addPassesToEmitFile(Passes, Out, nullptr,
                                     AsAssembly ? CodeGenFileType::AssemblyFile
                                                : CodeGenFileType::ObjectFile))
      return createStringError("LLVM cannot generate code for this CPU");
    Passes.run(Module);
  }
  return std::string(Code);
}

} // namespace rcc
