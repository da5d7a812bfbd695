#pragma once

#include "backend/Compile.h"

#include "llvm/ADT/StringRef.h"

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace rcc {

/// The consumer that turns a parsed file into `Output`, unless it reports an error.
std::unique_ptr<clang::ASTConsumer> createBackend(clang::CompilerInstance &Compiler,
                                                  llvm::StringRef ModuleName,
                                                  const CompileOptions &Options,
                                                  std::string &Output);

} // namespace rcc
