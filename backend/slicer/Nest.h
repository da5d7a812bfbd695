// Nest.h: the loops that are to become one kernel, and what every stage needs to know of them.
#pragma once

#include "backend/slicer/CountedLoop.h"
#include "backend/slicer/Source.h"
#include "backend/slicer/Variables.h"

namespace rcc::slicer {

struct SlicedLoop : CountedLoop {
  /// What the code ahead of the nest calls the counter's first value, its stride and the number of
  /// iterations. The first two are literals if they are constants.
  std::string FirstText, StrideText, CountText;
  std::optional<std::int64_t> First, Count;
  /// The number of the iteration, from 0.
  SymbolID Iteration = 0;
};

struct Nest {
  Source &File;
  Variables &Uses;
  const clang::FunctionDecl &Function;
  /// From the outermost. The body of each is the next and nothing else.
  llvm::SmallVector<SlicedLoop, 3> Loops;
  /// Declared outside, but no iteration sees the value that another left, nor does later code.
  VariableSet Temporaries;
  Symbols Terms;
  /// The first reason that was found.
  std::optional<Refusal> Refused;

  clang::ASTContext &context() const { return File.Context; }
  const clang::ForStmt &outermost() const { return *Loops.front().Statement; }
  const clang::Stmt &body() const { return *Loops.back().Statement->getBody(); }

  bool isCounter(const clang::VarDecl *Variable) const {
    return llvm::any_of(Loops, [&](const SlicedLoop &Loop) { return Loop.Counter == Variable; });
  }
  bool isIteration(SymbolID Symbol) const {
    return llvm::any_of(Loops, [&](const SlicedLoop &Loop) { return Loop.Iteration == Symbol; });
  }

  void refuse(diag::ID Reason, clang::SourceLocation Cause,
              std::vector<std::string> Arguments = {}) {
    if (!Refused)
      Refused = Refusal{Reason, Cause, std::move(Arguments)};
  }
};

/// Fills in a nest that has no loops yet with `Outermost` and the loops inside it, `Depth` in all.
/// It is refused unless each loop's iterations can be counted before the nest starts.
void findLoops(Nest &Loops, const clang::ForStmt &Outermost, unsigned Depth);

/// The loop that is the whole body of another, if there is one.
const clang::ForStmt *loopInside(const clang::ForStmt &Loop);

} // namespace rcc::slicer
