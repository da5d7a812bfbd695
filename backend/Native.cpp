#include "backend/Native.h"

#include "backend/CallThunks.h"
#include "metadata/DeviceProgram.h"
#include "metadata/ModuleReader.h"
#include "passes/Pipeline.h"
#include "passes/VectorLines.h"
#include "passes/offload/Redirect.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace rcc {
namespace {

Error checkTarget(const Module &Module) {
  const Triple &Wanted = Module.getTargetTriple();
  const Triple Here(sys::getProcessTriple());
  if (Wanted.getArch() == Here.getArch() && Wanted.getOS() == Here.getOS())
    return Error::success();
  return createStringError("the module is for another architecture: it was compiled for '" +
                           Wanted.str() + "', and this is '" + Here.str() + "'");
}

/// Where each symbol that the module lacks is first mentioned, outside what was inlined there.
StringMap<std::string> findFirstUses(const Module &Module) {
  StringMap<std::string> Places;
  for (const Function &F : Module)
    for (const Instruction &I : instructions(F))
      for (const Value *Operand : I.operand_values()) {
        const auto *Symbol = dyn_cast<GlobalValue>(Operand);
        const DILocation *At = I.getDebugLoc();
        if (!Symbol || !Symbol->isDeclaration() || !At)
          continue;
        while (At->getInlinedAt())
          At = At->getInlinedAt();
        Places.try_emplace(GlobalValue::dropLLVMManglingEscape(Symbol->getName()),
                           (At->getFilename() + ":" + Twine(At->getLine())).str());
      }
  return Places;
}

/// A module that has been read and optimised for this CPU.
struct Prepared {
  ParsedModule Parsed;
  HostTarget Host;
  std::set<unsigned> VectorLines;
  StringMap<std::string> FirstUses;
};

Expected<Prepared> prepare(StringRef Bitcode, std::optional<unsigned> Level, LLVMContext &Context,
                           bool ForDevice = false) {
  Expected<ParsedModule> Parsed = readModule({Bitcode, "module"}, Context);
  if (!Parsed)
    return Parsed.takeError();
  if (Error Failure = checkTarget(*Parsed->Module))
    return Failure;
  if (ForDevice)
    redirectToDevice(*Parsed->Module, readDeviceProgram(*Parsed->Module));
  addCallThunks(*Parsed->Module, Parsed->Records);
  Expected<HostTarget> Host = HostTarget::create(Level.value_or(Parsed->OptimizationLevel));
  if (!Host)
    return Host.takeError();
  StringMap<std::string> FirstUses = findFirstUses(*Parsed->Module);
  Host->optimize(*Parsed->Module);
  std::set<unsigned> VectorLines = findVectorLines(*Parsed->Module);
  StripDebugInfo(*Parsed->Module);
  return Prepared{std::move(*Parsed), std::move(*Host), std::move(VectorLines),
                  std::move(FirstUses)};
}

} // namespace

Expected<MachineCode> compileBitcode(StringRef Bitcode, std::optional<unsigned> Level,
                                     bool ForDevice) {
  LLVMContext Context;
  Context.setDiscardValueNames(true);
  Expected<Prepared> Ready = prepare(Bitcode, Level, Context, ForDevice);
  if (!Ready)
    return Ready.takeError();
  MachineCode Code{.Records = std::move(Ready->Parsed.Records),
                   .VectorLines = std::move(Ready->VectorLines)};
  if (Error Failure = Ready->Host.generateCode(*Ready->Parsed.Module, false).moveInto(Code.Object))
    return Failure;
  for (const GlobalValue &Symbol : Ready->Parsed.Module->global_values()) {
    StringRef Name = GlobalValue::dropLLVMManglingEscape(Symbol.getName());
    if (!Symbol.hasLocalLinkage() && !Symbol.isThreadLocal() && !Name.starts_with("llvm."))
      (Symbol.isDeclarationForLinker() ? Code.Imports : Code.Defined).push_back(Name.str());
  }
  for (const std::string &Name : Code.Imports)
    Code.ImportedAt.push_back(Ready->FirstUses.lookup(Name));
  return Code;
}

Expected<std::string> showBitcode(StringRef Bitcode, unsigned Level, bool AsAssembly) {
  LLVMContext Context;
  Expected<Prepared> Ready = prepare(Bitcode, Level, Context);
  if (!Ready)
    return Ready.takeError();
  if (AsAssembly)
    return Ready->Host.generateCode(*Ready->Parsed.Module, true);
  std::string Text;
  raw_string_ostream(Text) << *Ready->Parsed.Module;
  return Text;
}

} // namespace rcc
