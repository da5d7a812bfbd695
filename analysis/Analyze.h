// Analyze.h: modules in, a report on their native routines out. The folder's entry point;
// docs/internals/tools.md describes the method, and docs/analysis.md what it assumes.
#pragma once

#include "analysis/Summary.h"

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace rcc::analysis {

/// How R calls a routine, in the order of R_registerRoutines()'s tables.
enum class Interface : std::uint8_t { C, Call, Fortran, External };

constexpr std::array<std::string_view, 4> InterfaceNames = {".C", ".Call", ".Fortran", ".External"};

inline std::string nameOf(Interface Through) {
  return std::string(InterfaceNames[static_cast<int>(Through)]);
}

/// A row of a table that is given to R_registerRoutines().
struct Registration {
  Interface Through;
  std::string Name;
  std::string Function;
  std::int64_t Arity = -1; ///< Or any.
  std::string File;
};

/// A native call in a package's R code.
struct CallSite {
  Interface Through;
  std::string Name; ///< Without the prefix that NAMESPACE asks for.
  std::string File;
  unsigned Line = 0;
  std::string Function; ///< The C function that it calls; empty if none of the files defines it.
};

/// A function with a body.
struct Node {
  std::string Name, File;
  unsigned Line = 0; ///< 0 if it is not known.
  std::vector<std::string> Calls, Callers;
  bool IsRecursive = false, CallsIndirectly = false;
};

/// A function that R can call.
struct Routine : Node {
  Interface Through = Interface::Call;
  std::vector<std::string> RegisteredAs;
  std::vector<std::string> ParameterNames; ///< One for each of `Found.Arguments`.
  Summary Found;
};

struct Report {
  std::vector<Routine> Routines;
  std::vector<Registration> Registrations;
  std::vector<CallSite> CallSites;
  std::vector<Node> Functions;
};

/// The modules share a context, and are named after their files. Their code is simplified a little.
Report analyze(llvm::ArrayRef<llvm::Module *> Modules, std::vector<CallSite> CallSites = {});

} // namespace rcc::analysis
