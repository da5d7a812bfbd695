// Callees.h: what the slicer knows about a function that a loop calls.
#pragma once

#include "clang/AST/Decl.h"

namespace rcc::slicer {

enum class Callee : std::uint8_t {
  /// Its result depends on its arguments alone, and any thread may call it.
  Pure,
  /// It touches only what its pointer arguments point to, like memcpy().
  Copies,
  /// Its body is the one that runs.
  Defined,
  Launch,
  /// One of R's routines, which may raise a warning.
  NeedsR,
  Unknown
};

Callee classify(const clang::FunctionDecl &Function);

} // namespace rcc::slicer
