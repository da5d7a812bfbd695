// Stubs.h: an R file with one documented function for each export of a module.
#pragma once

#include "metadata/Exports.h"

#include <string_view>

namespace rcc {

struct StubOptions {
  std::string Name;
  std::string ModulePath;    ///< From the folder of the stubs.
  std::string_view Embedded; ///< The module, if it goes into the stubs.
  std::string SourceName;
  std::string Bitcode; ///< The module, from which the results of its routines are inferred.
};

/// Pragmas of a module that was made from an R file.
constexpr llvm::StringLiteral RSourcePragma = "r_source";
constexpr llvm::StringLiteral RFunctionPragma = "r_function";
constexpr llvm::StringLiteral RCommentPragma = "r_comment";

std::string writeStubs(const Exports &Records, const StubOptions &Options);

} // namespace rcc
