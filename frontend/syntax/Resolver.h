// Resolver.h: finds what the syntax and the calls of one function mean. Private to this folder.
#pragma once

#include "frontend/syntax/Program.h"

namespace rcc {

class Program::Resolver {
public:
  /// `Caller` is the call in the root function that leads here, `Depth` calls ago.
  Resolver(Program &Whole, Function &Code, const Node *Caller, int Depth)
      : Whole(Whole), Code(Code), Caller(Caller), Depth(Depth) {}

  /// Numbers the nodes, and finds the keywords, the variables and the inner functions.
  void declare(Node &Literal);
  /// Throws a Refusal, unless the program is open.
  void resolve();
  /// Looks for a function in a variable that is only passed on.
  void resolvePassed(Node &Symbol);
  void findTargetsIn(const std::string &Variable);

private:
  /// What may stand at a place in the tree.
  struct Context {
    bool MayReturn = false;
    bool MayBreak = false;
    bool IsDiscarded = false;

    Context operand() const { return {MayReturn, MayBreak, false}; }
  };

  static bool isDots(const std::string &Name) { return Name.starts_with(".."); }

  [[noreturn]] void refuse(const Node &At, Reason Why) const;
  bool isOpen() const { return (Whole.isOpen() || Whole.IsResolved) && !Code.IsPrelude; }
  bool isInBlock() const { return Whole.IsBlock && &Code == &Whole.root(); }
  bool isFromR() const { return !Code.Package.empty(); }
  bool meansBase(const Node &Call) const;
  void declareNode(Node &N);
  const Function *ownerOf(const std::string &Name) const;
  void requireBase(const Node &At, const std::string &Name) const;

  void resolveFunction(Node &N);
  bool resolveInFrame(Node &N);
  void adopt(Node &N, const FoundFunction &Found);
  const Function *resolveClosure(const Node &Use, const FoundFunction &Found);
  void resolveLiteral(const Node &N);
  void resolveValue(Node &N, Context Place);
  void markAppliedFunction(Node &Call);
  bool resolveAboutFrame(Node &Call);
  bool resolveAboutFormal(Node &Call, const Builtin &Row);
  bool resolveMatchArg(Node &Call);
  bool resolveCatching(Node &Call);
  bool resolveDispatch(Node &Call);
  bool resolveInEnvironment(Node &Call, const Builtin &Row);
  bool resolveNewFrame(Node &Call);
  bool resolveGeneric(Node &Call, const std::string &Package, const std::string &Name);
  bool resolveDoCall(Node &Call);
  bool resolveComputed(Node &Call);
  void resolveAppliedItem(Node &Call, Node &Item);
  bool resolveInternal(Node &Call);
  bool resolveDeclared(Node &Call);
  bool resolveRoutine(Node &Call);
  void unwrapCallR(Node &Call) const;
  void declareCallback(Node &N);
  void resolveCall(Node &Call);
  void resolveArguments(Node &Call, std::size_t First);
  void resolveTarget(Node &Target, bool IsOutermost);
  void resolveAssignment(Node &N, Context Place);
  static Context contextOf(const Node &N, std::size_t Child, Context Place);
  void checkKeyword(const Node &N, Context Place) const;
  void resolveForm(Node &N, Context Place);
  void resolveNode(Node &N, Context Place);
  void leaveToR(Node &N, Reason Why);
  void findIslands(Node &N);

  Program &Whole;
  Function &Code;
  const Node *Caller;
  int Depth;
  int Loops = 0; ///< Around the node in hand. An apply call counts as one.
};

} // namespace rcc
