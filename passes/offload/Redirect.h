// Redirect.h: turns a module for the CPU into one whose launches go to a device.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace rcc {

/// Symbols that such a module defines: its OpenCL C, and its `ModuleVariable`s.
constexpr llvm::StringLiteral ProgramSymbol = "rcc.device.program";
constexpr llvm::StringLiteral VariablesSymbol = "rcc.device.variables";

/// The list ends with one that has no name.
struct ModuleVariable {
  const char *Name;
  void *Address;
  std::int64_t Bytes, IsConstant;
};

/// `Module` must not have been optimised. It then calls the functions of runtime/offload/Hooks.cpp.
void redirectToDevice(llvm::Module &Module, llvm::StringRef Program);

} // namespace rcc
