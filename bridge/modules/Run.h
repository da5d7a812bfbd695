// Run.h: runs a module's code on R's thread.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

namespace rcc::modules {

/// An interrupt ends the launches that `Code` makes, and is passed on once `Code` has returned.
/// `Code` may raise an R error, so it must hold nothing that has a destructor.
void runCompiled(llvm::function_ref<void()> Code);

} // namespace rcc::modules
