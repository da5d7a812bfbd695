// Pipeline.h: the LLVM pass stages.
//
// simplify() leaves a module that suits any CPU, and is what bitcode files hold. A HostTarget
// takes it from there to machine code.
#pragma once

#include "llvm/Support/Error.h"

#include <memory>
#include <string>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace rcc {

/// The per-function and the per-module stage. Loops stay as they were written.
void simplify(llvm::Module &Module, unsigned Level);

/// Departures from what suits this CPU best.
struct TargetChoices {
  std::string CPU;    ///< Another one of this architecture, as Clang's `-march` names it.
  unsigned Lanes = 0; ///< For every loop that can be widened, whatever the cost.
};

/// The CPU that this process runs on.
class HostTarget {
public:
  static llvm::Expected<HostTarget> create(unsigned Level, const TargetChoices &Choices = {});

  /// Widens, optimises and vectorises `Module`.
  void optimize(llvm::Module &Module) const;

  /// An object file, or assembly text. Changes `Module`.
  llvm::Expected<std::string> generateCode(llvm::Module &Module, bool AsAssembly) const;

private:
  HostTarget(std::shared_ptr<llvm::TargetMachine> Machine, unsigned Level, unsigned Lanes)
      : Machine(std::move(Machine)), Level(Level), Lanes(Lanes) {}

  std::shared_ptr<llvm::TargetMachine> Machine;
  unsigned Level;
  unsigned Lanes;
};

} // namespace rcc
