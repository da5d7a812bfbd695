// Command.h: what a command line asks for.
#pragma once

#include "backend/Compile.h"

#include "llvm/ADT/ArrayRef.h"

namespace rcc {

/// The rule for `make` that -M and its relatives ask for.
struct DependencyOptions {
  bool IsWanted = false;
  bool IsAllThereIs = false; ///< Nothing else is written.
  bool ListsSystemHeaders = false;
  bool HasPhonyTargets = false;
  std::string File;
  std::vector<std::string> Targets;
};

struct Command {
  std::vector<std::string> Inputs;
  std::string Output;
  /// Of the default output. Empty if that is standard output.
  std::string Extension = ".bc";
  std::string StubFolder;
  bool EmbedsModule = false;
  bool WantsHelp = false;
  bool WantsVersion = false;
  DependencyOptions Dependencies;
  std::vector<std::string> LLVMFlags;
  CompileOptions Options;
};

llvm::Expected<Command> parseCommand(llvm::ArrayRef<llvm::StringRef> Arguments);

void printHelp(llvm::raw_ostream &Out);

} // namespace rcc
