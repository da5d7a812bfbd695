#pragma once

#include "backend/Compile.h"

#include "llvm/ADT/StringRef.h"

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace rcc {

struct Product {
  std::string Output;
  Exports Records;
  /// If this is set, there is no output yet: compile this text next, into the same product.
  std::optional<std::string> Sliced;
};

/// The consumer that turns a parsed file into `Made`, unless it reports an error.
std::unique_ptr<clang::ASTConsumer> createBackend(clang::CompilerInstance &Compiler,
                                                  llvm::StringRef ModuleName,
                                                  const CompileOptions &Options, Product &Made);

} // namespace rcc
