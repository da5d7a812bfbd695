// Native.h: from a bitcode module to machine code for this CPU.
#pragma once

#include "metadata/MachineCode.h"

namespace rcc {

/// Optimises at `Level`, or else at the level that the module was compiled with. Code that is
/// `ForDevice` is run through runtime/offload/.
llvm::Expected<MachineCode>
compileBitcode(llvm::StringRef Bitcode, std::optional<unsigned> Level = {}, bool ForDevice = false);

/// The IR, or the assembly, that compileBitcode() makes of a module.
llvm::Expected<std::string> showBitcode(llvm::StringRef Bitcode, unsigned Level, bool AsAssembly);

} // namespace rcc
