// Program.h: a function together with every closure that it can call.
#pragma once

#include "frontend/syntax/Host.h"

#include <optional>

namespace rcc {

/// Why a function has to stay with the interpreter.
struct Refusal {
  const Node *At = nullptr;
  const Node *Anchor = nullptr; ///< `At`, or the call in the root function that leads to it.
  Reason Why;
};

class Program {
public:
  enum Kind : std::uint8_t {
    /// All of it is compiled, or it is refused.
    Closed,
    /// The same with an exposed frame, since the methods of an argument might look at that.
    ClosedExposed,
    /// R runs the root's body, and its loops are regions. What is not understood is a callback.
    Open,
  };

  /// Reads and analyses the closure `Code`, whose environment is scope 0.
  Program(Host &R, Handle Code, Kind Mode, bool IsBlock = false);

  Host &host() const { return R; }
  Kind kind() const { return Mode; }
  bool isOpen() const { return Mode == Open; }

  /// Whether the root has no frame of its own, but is evaluated in scope 0. Only the variables that
  /// it assigns count as its frame's.
  bool isBlock() const { return IsBlock; }
  /// Those of them that a function from outside the block may mean.
  const NameSet &borrowedNames() const { return Borrowed; }

  /// Whether R code that has not been seen may use the root's frame.
  bool isExposed() const { return IsExposed; }

  /// Whether R may run such code at any time, and so has to be the one to evaluate arguments.
  bool runsUnknownCode() const { return isOpen() || root().Does.Declares; }

  /// A node whose `Callee` or `Row` is the function in a variable, if that is known.
  const Node *functionIn(int Scope, const std::string &Name) const;

  /// The functions that are likely to be the value of this code, when it is called.
  std::vector<CallTarget> targetsOf(const Node &Callee) const;

  /// Whether `missing()` or `substitute()` is asked about this variable of the root.
  bool isWatched(const std::string &Name) const { return Watched.contains(Name); }

  const Function &root() const { return Functions.front(); }
  const std::deque<Function> &functions() const { return Functions; }

  /// If set, only the root's tree may be used.
  const std::optional<Refusal> &refusal() const { return Refused; }

  /// The names that some `<<-` assigns.
  const NameSet &sharedNames() const { return Shared; }

  /// Those, and the variables of the root that a region may assign before it ends.
  NameSet changingNames() const;

  /// A `<<-` that may assign outside the root function, or null.
  const Node *outsideWrite() const { return OutsideWrite; }

  /// A row's formals, with its prelude body if it has one; or R's own code for a derived row.
  const Function &definitionOf(const Builtin &Row);

  /// R's own code for one of its closures; null if it has none, or if that is too large to inline.
  const Function *definitionFromR(const std::string &Package, const std::string &Name);

  // ---- What only lowering finds out. Growth.cpp has these.

  /// The function that the host has found, as part of the program; null if it is not understood.
  const Function *admit(const FoundFunction &Found, const std::string &Name);
  /// The same for closures of any environment that leads to `Top`, or if that is null to scope 0,
  /// and that has the functions `Captured` on the way.
  const Function *admit(Handle Code, Handle Top, const NameSet &Captured);
  /// Says that evaluating `N` may call `Callee`.
  void noteCall(const Node &N, const Function &Callee);
  void noteRead(const Node &N);
  void noteWrite(const Node &N);
  /// Says that the frame of a call of `Code` is needed as an environment.
  void keepFrame(const Function &Code);
  /// Brings the effects up to date. True if what has been lowered since the last time may be wrong.
  bool settle();

private:
  class Resolver;

  const Function *admit(Handle Code, const std::string &Name, int Scope, const NameSet *Captured);
  Function &addDefinition(std::unique_ptr<Node> Tree, const std::string &Name,
                          const std::string &Package);

  Function &add(std::unique_ptr<Node> Tree, std::string Name, int Scope);
  void resolvePassed();
  void findTargets();
  void addOwnTargets();
  std::vector<const Function *> calleesOf(const Node &N, bool ThroughVariables) const;
  bool isRecursive(const Function &Start, bool ThroughVariables) const;
  void updateEffects(Node &N) const;
  /// For the functions from the `First` on.
  void findRecursions(std::size_t First = 0);
  void findEffects(std::size_t First = 0);

  /// A variable that is an argument of a closure, or that is assigned to another.
  struct PassedSymbol {
    Node *Symbol;
    const Node *Caller;
    int Depth;
  };

  Host &R;
  const Kind Mode;
  const bool IsBlock;
  std::vector<std::unique_ptr<Node>> Trees;
  std::deque<Function> Functions;
  std::map<std::pair<Handle, int>, const Function *> Closures;
  std::map<std::tuple<Handle, Handle, NameSet>, const Function *> Detached;
  std::map<const Builtin *, const Function *> Definitions;
  std::map<std::pair<std::string, std::string>, const Function *> FromR;
  std::map<std::pair<int, std::string>, const Node *> Named;
  std::deque<PassedSymbol> Passed;
  std::vector<const Node *> Values; ///< The functions that a call of a variable may reach.
  std::vector<CallTarget> Targets;
  std::set<std::pair<int, std::string>> Searched; ///< The variables looked into for those.
  NameSet Shared, Watched, Borrowed;
  const Node *OutsideWrite = nullptr;
  bool CallsVariables = false, IsExposed = false;
  bool IsResolved = false; ///< What is added now cannot be refused, only left to R.
  bool HasGrown = false;
  std::optional<Refusal> Refused;
  std::optional<Refusal> FirstComputed; ///< It stands if a closed program has no targets.
};

/// The inner functions that `Name` may mean where `Use` stands.
std::vector<const Function *> innerFunctionsNamed(const Node &Use, const std::string &Name);

} // namespace rcc
