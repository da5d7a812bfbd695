// Diagnostics.h: reports the entries of Diagnostics.def through Clang.
#pragma once

#include "clang/Basic/Diagnostic.h"

namespace rcc::diag {

enum ID : std::uint8_t {
#define RCC_DIAGNOSTIC(Name, Level, Text) Name,
#include "pragmas/Diagnostics.def"
};

inline clang::DiagnosticBuilder report(clang::DiagnosticsEngine &Engine,
                                       clang::SourceLocation Location, ID Which) {
  switch (Which) {
#define RCC_DIAGNOSTIC(Name, Level, Text)                                                          \
  case Name:                                                                                       \
    return Engine.Report(Location, Engine.getCustomDiagID(clang::DiagnosticsEngine::Level, Text));
#include "pragmas/Diagnostics.def"
  }
  llvm_unreachable("every diagnostic has a case");
}

} // namespace rcc::diag
