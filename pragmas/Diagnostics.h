// Diagnostics.h: reports the entries of Diagnostics.def through Clang.
#pragma once

#include "clang/Basic/Diagnostic.h"

namespace rcc::diag {

enum class Level : std::uint8_t {
  Error,
  /// A warning, since such programs have always compiled; an error when R bindings are wanted.
  Strict,
  Warning,
  Note,
  Passed, ///< A remark of -Rpass=slice.
  Missed, ///< A remark of -Rpass-missed=slice.
};

enum ID : std::uint8_t {
#define RCC_DIAGNOSTIC(Name, Level, Group, Text) Name,
#include "pragmas/Diagnostics.def"
};

/// Whether a -W or -R flag concerns these diagnostics alone, so that Clang would not know it.
bool isOwnFlag(llvm::StringRef Flag);

/// Makes report() obey those of `Flags` that are its own.
void configure(clang::DiagnosticsEngine &Engine, llvm::ArrayRef<std::string> Flags,
               bool WantsBindings);

clang::DiagnosticBuilder report(clang::DiagnosticsEngine &Engine, clang::SourceLocation Location,
                                ID Which);

} // namespace rcc::diag
