// Slicer.cpp: chooses the loops to try. analyse() is the order of work for one nest.
//
//   for (t = 0; t < steps; t++)        depends on the step before, so look inside it
//     for (i = 0; i < n; i++)          try i and j together, then i alone
//       for (j = 0; j < m; j++) ...
//
// Functions are visited from the exported ones down, and not through a loop that has been sliced.
// So a helper that only ever runs inside a kernel keeps its loops.
#include "backend/slicer/Slicer.h"

#include "backend/Types.h"
#include "backend/Walk.h"
#include "backend/slicer/Modes.h"
#include "backend/slicer/Rewrite.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace rcc {
namespace slicer {
namespace {

constexpr unsigned DeepestNest = 3, ShortRow = 8;

void checkWork(Nest &Loops, const Plan &Slice) {
  double Total = Slice.Iteration.Constant;
  for (const SlicedLoop &Loop : Loops.Loops)
    Total *= Loop.Count ? static_cast<double>(*Loop.Count) : LeastWork;
  // A short row, such as a point's coordinates, is better unrolled inside the kernel.
  bool HasShortRows =
      !Loops.Loops.front().Count && Loops.Loops.back().Count.value_or(INT64_MAX) <= ShortRow;
  bool IsShort = Slice.Iteration.Variable.empty() && (Total < LeastWork || HasShortRows);
  if (IsShort && !Slice.IsForced)
    Loops.refuse(diag::SliceTooShort, Loops.outermost().getForLoc());
}

/// Each stage relies on those before it, and may refuse the nest.
std::optional<Plan> analyse(Nest &Loops, Places &Memory, Mode Asked) {
  Plan Slice{.IsForced = Asked.IsForced};
  Effects Found;
  const std::function<void()> Stages[] = {
      [&] { Found = findEffects(Loops, Memory); }, [&] { dropUntestable(Loops, Found); },
      [&] { Slice.Reductions = findReductions(Loops, Memory, Found); },
      [&] { Slice.Conditions = proveIndependent(Loops, Memory, Found); },
      [&] { Slice.Iteration = estimate(Found.Iteration, Loops.Terms); },
      [&] { checkWork(Loops, Slice); }, [&] { Slice.Parts = checkMovable(Loops); },
      [&] { Slice.Moved = findCaptures(Loops, Slice.Reductions); },
      // Last, so that the pragma is only suggested if it is all that is missing.
      [&] { checkReassociation(Loops, Slice.Reductions, Asked.Reassociates); }};
  for (const std::function<void()> &Stage : Stages)
    if (!Loops.Refused)
      Stage();
  return Loops.Refused ? std::nullopt : std::optional(std::move(Slice));
}

/// 'a', 'b' and 'c'
std::string listed(std::vector<std::string> Names) {
  std::string Last = Names.empty() ? "" : "'" + Names.back() + "'";
  return Names.size() < 2 ? Last
                          : "'" + llvm::join(llvm::drop_end(Names), "', '") + "' and " + Last;
}

struct Remark {
  SourceLocation Loop;
  diag::ID Says;
  std::vector<std::string> Arguments;
  SourceLocation Cause;
};

class Slicer {
public:
  Slicer(ASTContext &Context, ArrayRef<const FunctionDecl *> Functions, const Pragmas &Found,
         const SliceOptions &Options)
      : File(Context), Uses(Context), Asked(Context, Functions, Found), Options(Options),
        IsRestricted(Found.IsRestricted) {}

  std::optional<std::string> run(ArrayRef<Decl *> Declarations,
                                 ArrayRef<const FunctionDecl *> Functions,
                                 ArrayRef<CheckedKernel> Kernels) {
    for (const CheckedKernel &Kernel : Kernels)
      InKernels.insert_range(Kernel.Functions);
    for (const FunctionDecl *Function : Functions)
      if (Function->isExternallyVisible() || !Function->isReferenced())
        reach(*Function);
    for (const Decl *Declaration : Declarations)
      if (const auto *Variable = dyn_cast<VarDecl>(Declaration))
        visit(Variable->getInit(), {.IsOn = false});
    for (std::size_t Next = 0; Next < Reached.size(); ++Next) {
      Function = Reached[Next];
      visit(Function->getBody(), Asked.of(*Function));
    }
    for (const FunctionDecl *Each : Functions)
      if (!Reached.contains(Each) && isUsers(*Each))
        explainInKernel(Each->getBody(), Asked.of(*Each));
    report();
    return Edits.empty() ? std::nullopt : std::optional(File.edited(File.all(), Edits));
  }

private:
  bool isUsers(const FunctionDecl &Defined) const {
    return !isFromRuntime(Defined) && !File.Sources.isInSystemHeader(Defined.getLocation());
  }

  void reach(const FunctionDecl &Called) {
    const FunctionDecl *Defined = Called.getDefinition();
    if (Defined && Defined->hasBody() && isUsers(*Defined) && !InKernels.contains(Defined))
      Reached.insert(Defined);
  }

  /// `do ... while (0)` is only a block.
  bool isRealLoop(const Stmt &Code) const {
    const auto *Do = dyn_cast<DoStmt>(&Code);
    return isLoop(Code) && !(Do && constantOf(File.Context, *Do->getCond()) == 0);
  }

  void visit(const Stmt *Code, Mode Around, bool HasHint = false) {
    if (!Code)
      return;
    if (const auto *Mention = dyn_cast<DeclRefExpr>(Code))
      if (const auto *Called = dyn_cast<FunctionDecl>(Mention->getDecl()))
        reach(*Called);
    if (isLoop(*Code))
      Around = Asked.of(*Code, Around);
    if (Function && Around.IsOn && isRealLoop(*Code) && slice(*Code, Around, HasHint))
      return;
    for (const Stmt *Child : Code->children())
      visit(Child, Around, isa<AttributedStmt>(Code));
  }

  void explainInKernel(const Stmt *Code, Mode Around) {
    if (Code && isRealLoop(*Code)) {
      if (Asked.of(*Code, Around).IsOn)
        Remarks.push_back({Code->getBeginLoc(), diag::SliceInKernel});
    } else if (Code) {
      for (const Stmt *Child : Code->children())
        explainInKernel(Child, Around);
    }
  }

  /// The reason, if there is one, not even to look at a loop.
  std::optional<diag::ID> obstacle(const Stmt &Loop, bool HasHint) const {
    if (IsRestricted)
      return diag::SliceRestricted;
    if (!isa<ForStmt>(Loop))
      return diag::SliceNotFor;
    if (!Loop.getBeginLoc().isFileID() || !File.Sources.isWrittenInMainFile(Loop.getBeginLoc()))
      return diag::SliceInMacro;
    return HasHint ? std::optional(diag::SliceLoopHint) : std::nullopt;
  }

  unsigned depthOf(const ForStmt &Outermost, Mode Around) const {
    unsigned Depth = 1;
    for (const ForStmt *Inner = loopInside(Outermost);
         Inner && Depth < DeepestNest && Asked.of(*Inner, Around).IsOn; Inner = loopInside(*Inner))
      ++Depth;
    return Depth;
  }

  bool slice(const Stmt &Loop, Mode Wanted, bool HasHint) {
    if (std::optional<diag::ID> Reason = obstacle(Loop, HasHint)) {
      Remarks.push_back({Loop.getBeginLoc(), *Reason});
      return false;
    }
    for (unsigned Depth = depthOf(cast<ForStmt>(Loop), Wanted); Depth > 0; --Depth) {
      Nest Loops{File, Uses, *Function};
      Places Memory(Loops);
      findLoops(Loops, cast<ForStmt>(Loop), Depth);
      if (std::optional<Plan> Slice = analyse(Loops, Memory, Wanted)) {
        llvm::append_range(Edits, rewrite(Loops, *Slice, Options));
        Remarks.push_back({Loop.getBeginLoc(), diag::Sliced, describe(Loops, *Slice)});
        return true;
      }
      if (const Refusal &Why = *Loops.Refused; Depth == 1)
        Remarks.push_back({Loop.getBeginLoc(), Why.Reason, Why.Arguments, Why.Cause});
    }
    return false;
  }

  std::vector<std::string> describe(const Nest &Loops, const Plan &Slice) const {
    std::vector<std::string> Counters, Reduced, Tests;
    for (const SlicedLoop &Loop : Loops.Loops)
      Counters.push_back(Loop.Counter->getNameAsString());
    for (const Reduction &Each : Slice.Reductions)
      Reduced.push_back(File.show(*Each.Mentions.front()));
    if (Slice.Conditions.TestsSubscripts)
      Tests.emplace_back("subscripts");
    if (Slice.Conditions.TestsOverlap)
      Tests.emplace_back("overlap");
    return {(Counters.size() == 1 ? "loop over " : "loops over ") + listed(Counters),
            Reduced.empty() ? "" : " that reduces " + listed(Reduced),
            Tests.empty() ? "" : "; tested at run time: " + llvm::join(Tests, ", ")};
  }

  void report() {
    DiagnosticsEngine &Engine = File.Context.getDiagnostics();
    llvm::sort(Remarks, [&](const Remark &A, const Remark &B) {
      return File.Sources.isBeforeInTranslationUnit(A.Loop, B.Loop);
    });
    for (const auto &[Loop, Says, Arguments, Cause] : Remarks) {
      {
        DiagnosticBuilder Builder = diag::report(Engine, Loop, Says);
        for (const std::string &Argument : Arguments)
          Builder << Argument;
      }
      if (Cause.isValid() && Cause != Loop)
        diag::report(Engine, Cause, diag::SliceCause);
    }
  }

  Source File;
  Variables Uses;
  const Modes Asked;
  const SliceOptions &Options;
  const bool IsRestricted;
  llvm::DenseSet<const FunctionDecl *> InKernels;
  /// The functions that may run outside any kernel, and the one that is being visited.
  llvm::SetVector<const FunctionDecl *> Reached;
  const FunctionDecl *Function = nullptr;
  std::vector<Remark> Remarks;
  std::vector<Edit> Edits;
};

} // namespace
} // namespace slicer

std::optional<std::string> sliceLoops(ASTContext &Context, ArrayRef<Decl *> Declarations,
                                      ArrayRef<CheckedKernel> Kernels, const Pragmas &Found,
                                      const SliceOptions &Options) {
  auto Functions = llvm::to_vector_of<const FunctionDecl *>(definedFunctions(Declarations));
  // What the R front end writes has its kernels already, and says so once, at the top.
  if (Functions.empty() || (Found.Slices.size() == 1 && Found.Slices[0].Value == "off" &&
                            Context.getSourceManager().isBeforeInTranslationUnit(
                                Found.Slices[0].Location, Functions[0]->getBeginLoc())))
    return std::nullopt;
  return slicer::Slicer(Context, Functions, Found, Options).run(Declarations, Functions, Kernels);
}

} // namespace rcc
