// Instrument.h: makes a piece of a function's byte code, with the hooks that its sites need.
#pragma once

#include "bridge/tiering/Body.h"

#include "llvm/ADT/DenseMap.h"

namespace rcc {

class Instrumenter {
public:
  /// Rewrites the code. `Frame` is that of a call, in which names are looked up.
  Instrumenter(Body &Owner, UnitKey Key, SEXP Frame);
  ~Instrumenter();
  Instrumenter(const Instrumenter &) = delete;
  Instrumenter &operator=(const Instrumenter &) = delete;

  void compileInto(Unit &Result);

  /// What a `Statement` unit gives if it has not returned, and is not the function's last.
  static SEXP fallThrough();

  /// Numbers under which values are handed over, besides those of operands.
  enum : std::int8_t { Sequence = -1, MayGoOn = -2 };

  std::vector<const Hook *> Hooks;
  bool HasMarkers = false;

private:
  // All of these run inside callR(), and hold on to what they make.
  SEXP hold(SEXP Object);
  SEXP call(SEXP Function, std::initializer_list<SEXP> Arguments);
  SEXP call(const char *Syntax, std::initializer_list<SEXP> Arguments);
  SEXP standIn(SEXP Object);
  SEXP shownAs(SEXP Rewritten, const Node &Original);
  SEXP take(int Number);
  SEXP hook(Hook &Caller, ExternalRoutine Routine, SEXP Argument, SEXP Otherwise);
  SEXP asWritten(const Node &N);

  bool isOutermost() const { return Key.Is == UnitKey::Whole || Key.Is == UnitKey::Statement; }
  bool hasOperand(const Node &N) const;
  SEXP rewrite();
  SEXP rewriteLoop(const Node &Loop, SEXP Test);
  SEXP markedBlock(const Node &First, bool EndsIteration);
  SEXP visit(const Node &N);
  SEXP visitParts(const Node &N);
  SEXP withOperands(const Node &N);
  SEXP loopHook(const Node &Loop);
  SEXP valueHook(const Node &N);
  bool mayBeClosure(const Node &N) const;
  SEXP passedHook(const Node &N);
  SEXP formulaHook(const Node &Formula);
  SEXP calleeHook(const Node &Call);
  SEXP methodHook(const Node &Call);
  bool isApplyStatement(const Node &N) const;
  bool isVectorStatement(const Node &N) const;
  bool isApplyOperand(const Node &N) const;
  SEXP leaving(const Node &N, SEXP Code);

  Body &Owner;
  const Outline &Tree;
  const UnitKey Key;
  const SEXP Frame;
  bool StaysUncompiled = false; ///< It is for R's plain interpreter.
  SEXP Held = nullptr, Rewritten = nullptr;
  llvm::DenseMap<SEXP, SEXP> StandIns, Originals;
};

} // namespace rcc
