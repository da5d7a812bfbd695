// SourceModule.h: a module that was made from an R file holds that file's text, and no code.
//
// Code from R works only with the release that made it, and is compiled again when it is called.
#pragma once

#include "metadata/Exports.h"

#include <memory>

namespace rcc {

/// If the module has R source, replaces it by one with nothing but its pragmas.
void keepOnlySource(std::unique_ptr<llvm::Module> &Module, Exports &Records);

} // namespace rcc
