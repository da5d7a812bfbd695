// Program.h: a function together with every closure that it can call, all known to be compilable.
#pragma once

#include "frontend/syntax/Host.h"

#include <optional>

namespace rcc {

/// Why a function has to stay with the interpreter.
struct Refusal {
  const Node *At = nullptr;
  const Node *Anchor = nullptr; ///< `At`, or the call in the root function that leads to it.
  std::string Reason;
};

class Program {
public:
  /// Reads and analyses the closure `Code`, whose environment is scope 0.
  Program(Host &R, Handle Code);

  const Function &root() const { return Functions.front(); }

  /// If set, only the root's tree may be used.
  const std::optional<Refusal> &refusal() const { return Refused; }

  /// The names that some `<<-` assigns.
  const NameSet &sharedNames() const { return Shared; }

  /// Whether some `<<-` may assign outside the root function.
  bool writesOutside() const { return WritesOutside; }

  /// A row's formals, with its prelude body if it has one.
  const Function &definitionOf(const Builtin &Row);

private:
  class Resolver;

  Function &add(std::unique_ptr<Node> Tree, std::string Name, int Scope);
  void findEffects();

  Host &R;
  std::vector<std::unique_ptr<Node>> Trees;
  std::deque<Function> Functions;
  std::map<std::pair<Handle, int>, const Function *> Closures;
  std::map<const Builtin *, const Function *> Definitions;
  NameSet Shared;
  bool WritesOutside = false;
  std::optional<Refusal> Refused;
};

/// The inner functions that `Name` may mean where `Use` stands.
std::vector<const Function *> innerFunctionsNamed(const Node &Use, const std::string &Name);

} // namespace rcc
