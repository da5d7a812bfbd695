// Program.h: the modules of several files, seen as one program. They are not linked, so files that
// define the same name can still be analysed: such a name is unknown to all the others.
#pragma once

#include "analysis/Api.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

#include <deque>

namespace rcc::analysis {

/// A function with a body, and its place in the call graph.
struct Definition {
  llvm::Function *Code = nullptr;
  llvm::SetVector<const llvm::Function *> Mentions; ///< All that it calls by name.
  llvm::SetVector<Definition *> Callees;
  bool CallsIndirectly = false;
  bool IsRecursive = false;
  bool ConcernsObjects = false; ///< It or a callee handles R objects.
};

class Program {
public:
  /// Puts the modules' local variables into registers.
  explicit Program(llvm::ArrayRef<llvm::Module *> Modules);

  /// The definition that a name refers to; null if there is no one such.
  const llvm::GlobalObject *resolve(const llvm::GlobalObject &Name) const;
  /// The row that describes `Callee`. One of R's own inline functions has a body as well.
  const ApiFunction *rowOf(const llvm::Function &Callee) const;
  /// Null if no file, or more than one other file, defines it.
  const Definition *definitionOf(const llvm::Function &Callee) const;

  /// The contents of a variable that nothing writes; null for any other.
  llvm::Constant *contentsOf(const llvm::GlobalVariable &Variable) const;
  /// The name in `Variable = install("name")`, if that is all that it is ever given.
  std::optional<llvm::StringRef> symbolIn(const llvm::GlobalVariable &Variable) const;

  const std::vector<llvm::Module *> Modules;
  std::deque<Definition> Definitions;
  /// The functions that call each other, with callees before their callers.
  std::vector<std::vector<Definition *>> Groups;
  /// Some file calls SETLENGTH() or SET_TYPEOF().
  bool MayReshape = false;

private:
  void findCallees(Definition &Caller);
  void findGroups();
  void findSymbol(const llvm::GlobalVariable &Variable);
  bool isOnlyRead(const llvm::GlobalVariable &Variable) const;

  llvm::StringMap<const llvm::GlobalObject *> Exported; ///< Null for a name that is defined twice.
  llvm::DenseMap<const llvm::GlobalObject *, Definition *> Bodies;
  /// Empty for a variable that is given anything else.
  llvm::DenseMap<const llvm::GlobalObject *, llvm::StringRef> Symbols;
  llvm::DenseSet<const llvm::GlobalObject *> Unwritten;
};

/// The function that `Call` names, even if its type is another.
const llvm::Function *calleeOf(const llvm::CallBase &Call);

} // namespace rcc::analysis
