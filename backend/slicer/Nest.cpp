// Nest.cpp: the rules for the loops of a nest, as far as they concern variables.
//
//   for (i = 0; i < n; i++)
//     for (j = 0; j < m; j++) { t = a[i][j]; b[i][j] = t * t; }      `t` is a temporary
//
// No clause may mention a variable that the nest changes, other than its own counter. That the
// memory which a clause reads does not change either is proved later, like any other read.
#include "backend/slicer/Nest.h"

#include "backend/Handles.h"

#include "llvm/ADT/SetOperations.h"

using namespace clang;

namespace rcc::slicer {
namespace {

void checkClause(Nest &Loops, const Expr *Clause, bool IsRepeated) {
  if (!Clause)
    return;
  const Usage &InNest = Loops.Uses.usageIn(&Loops.outermost());
  if (Clause->HasSideEffects(Loops.context(), /*IncludePossibleEffects=*/false))
    Loops.refuse(diag::SliceClauseEffect, Clause->getExprLoc());
  const Usage &InClause = Loops.Uses.usageIn(Clause);
  for (const VarDecl *Variable : llvm::set_difference(InClause.Mentioned, InClause.Declared))
    if (InNest.Declared.contains(Variable) || (IsRepeated && InNest.Modified.contains(Variable)))
      Loops.refuse(diag::SliceBoundChanges, Clause->getExprLoc(), {Variable->getNameAsString()});
}

void checkLoop(Nest &Loops, const SlicedLoop &Loop) {
  const ForStmt &For = *Loop.Statement;
  std::string Name = Loop.Counter->getNameAsString();
  bool IsOutermost = &Loop == &Loops.Loops.front();
  bool Resumes = IsOutermost && !For.getInit();
  if (!Resumes && (!Loop.Start || isa<InitListExpr>(Loop.Start)))
    Loops.refuse(diag::SliceNoStart, For.getInit() ? For.getInit()->getBeginLoc() : For.getForLoc(),
                 {Name});
  if (!Loops.Uses.isPlain(*Loop.Counter))
    Loops.refuse(diag::SliceSharedCounter, Loop.Counter->getLocation(), {Name});
  if (Loops.Uses.usageIn(For.getBody()).Modified.contains(Loop.Counter))
    Loops.refuse(diag::SliceCounterChanges, For.getBody()->getBeginLoc(), {Name});
  checkClause(Loops, Loop.Start, /*IsRepeated=*/!IsOutermost);
  checkClause(Loops, Loop.Bound, /*IsRepeated=*/true);
  checkClause(Loops, Loop.Step, /*IsRepeated=*/true);
}

std::optional<std::int64_t> constantCount(const ASTContext &Context, const SlicedLoop &Loop) {
  std::optional<std::int64_t> Bound = constantOf(Context, *Loop.Bound);
  auto IsSmall = [](std::optional<std::int64_t> Value) { return Value && llvm::isInt<48>(*Value); };
  if (!IsSmall(Loop.First) || !IsSmall(Loop.Stride) || !IsSmall(Bound) ||
      !Loop.Limits.contains({*Bound, *Bound}))
    return std::nullopt;
  std::int64_t Distance = (*Bound - *Loop.First) * Loop.Direction + Loop.includesBound();
  return Distance > 0 ? (Distance - 1) / std::abs(*Loop.Stride) + 1 : 0;
}

void addLoop(Nest &Loops, const CountedLoop &Counted) {
  SlicedLoop Loop{Counted};
  std::string Name = Loop.Counter->getNameAsString();
  if (llvm::any_of(Loops.Loops,
                   [&](const SlicedLoop &Outer) { return Outer.Counter->getName() == Name; }))
    Loops.refuse(diag::SliceCounterChanges, Loop.Statement->getForLoc(), {Name});
  Loop.First = Loop.Start ? constantOf(Loops.context(), *Loop.Start) : std::nullopt;
  if (Loop.First && !Loop.Limits.contains({*Loop.First, *Loop.First}))
    Loop.First.reset();
  Loop.FirstText = Loop.First ? printInteger(*Loop.First) : Loops.File.unusedName(Name + "_first");
  Loop.StrideText =
      Loop.Stride ? printInteger(*Loop.Stride) : Loops.File.unusedName(Name + "_stride");
  Loop.CountText = Loops.File.unusedName(Name + "_count");
  Loop.Count = constantCount(Loops.context(), Loop);
  Polynomial Count = Loop.Count ? *Loop.Count : Loops.Terms.invariant(Loop.CountText);
  Loop.Iteration = *Loops.Terms.counter(0, Count - 1).symbols().begin();
  Loops.Loops.push_back(Loop);
}

void findTemporaries(Nest &Loops) {
  const Usage &InBody = Loops.Uses.usageIn(&Loops.body());
  for (const VarDecl *Variable : InBody.Modified)
    if (!InBody.Declared.contains(Variable) && Loops.Uses.isPlain(*Variable) &&
        !holdsHandles(Variable->getType()) &&
        !Variable->getType().getCanonicalType()->isVariablyModifiedType() &&
        !Loops.Uses.isLiveAt(*Variable, *Loops.Loops.back().Statement))
      Loops.Temporaries.insert(Variable);
}

} // namespace

const ForStmt *loopInside(const ForStmt &Loop) {
  const Stmt *Body = Loop.getBody();
  while (isa<CompoundStmt>(Body) && cast<CompoundStmt>(Body)->size() == 1)
    Body = cast<CompoundStmt>(Body)->body_front();
  return dyn_cast<ForStmt>(Body);
}

void findLoops(Nest &Loops, const ForStmt &Outermost, unsigned Depth) {
  for (const ForStmt *Loop = &Outermost; Loops.Loops.size() < Depth; Loop = loopInside(*Loop)) {
    std::variant<CountedLoop, Refusal> Found =
        recogniseLoop(Loops.context(), *Loop, Loop->getCond());
    if (const auto *Why = std::get_if<Refusal>(&Found))
      return Loops.refuse(Why->Reason, Why->Cause, Why->Arguments);
    addLoop(Loops, std::get<CountedLoop>(Found));
  }
  for (const SlicedLoop &Loop : Loops.Loops)
    checkLoop(Loops, Loop);
  if (!Loops.Refused)
    findTemporaries(Loops);
}

} // namespace rcc::slicer
