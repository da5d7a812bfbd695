// Expressions.h: the C spelling of values: their names, and which are written out where used.
#pragma once

#include "frontend/ir/IR.h"

#include <set>

namespace rcc {

inline std::string_view typeInC(ir::Type Ty) { return infoOf(Ty).InC; }
/// `type name`, with a pointer's star against the name.
std::string declaration(ir::Type Ty, const std::string &Name);

class Expressions {
public:
  /// Counts the uses in `Body`. Every block must be surveyed before anything is spelt.
  void survey(ir::Block &Body);
  void surveyUse(const ir::Op &Value) { Uses[&Value].push_back(nullptr); }

  /// A name that nothing else has.
  std::string freshName(const std::string &Hint);
  const std::string &nameOf(const ir::Op &Value);
  void rename(const ir::Op &Value, std::string Name) { Names[&Value] = std::move(Name); }

  /// How to refer to `Value`, in parentheses if it binds less tightly than `Binding`.
  std::string use(const ir::Op &Value, int Binding = 0);
  std::string list(llvm::ArrayRef<ir::Op *> Values);
  /// The computation of `Value`.
  std::string definition(const ir::Op &Value);

  /// Decides to write `Value` out at its one use, if that keeps the order and reads well.
  bool tryInline(const ir::Op &Value);
  /// Whether a declaration at its definition would be in scope at every use.
  bool isLocal(const ir::Op &Value) const;

  /// Blocks that are printed without braces of their own.
  std::set<const ir::Block *> Unbraced;

private:
  struct Spelling {
    std::string Code;
    int Binding;
  };

  Spelling spell(const ir::Op &Value);

  std::map<const ir::Op *, std::vector<const ir::Op *>> Uses;
  /// How many ops that change state come before each op in its block.
  std::map<const ir::Op *, int> Epochs;
  std::map<const ir::Op *, std::string> Names;
  std::map<const ir::Op *, Spelling> Inlined;
  std::map<std::string, int> NameCounts;
};

} // namespace rcc
