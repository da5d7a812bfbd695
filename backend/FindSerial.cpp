// FindSerial.cpp: looks at all the code that a kernel can reach, for a write to static storage that
// is not atomic, and for a call of anything that is not known to be safe on any thread. No list
// names R's routines: they are among the unknown ones.
#include "backend/FindSerial.h"

#include "backend/CheckLaunches.h"
#include "backend/StaticPointers.h"
#include "backend/Types.h"
#include "backend/Walk.h"
#include "backend/slicer/Callees.h"
#include "pragmas/Diagnostics.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace rcc {
namespace {

bool isUnchecked(const FunctionDecl &Function) {
  return hasMark(*Function.getMostRecentDecl(), UncheckedMark);
}

/// For a function without a body. Clang's builtins include the C library's stateless functions.
bool suitsAnyThread(const FunctionDecl &Function) {
  const slicer::Callee Kind = slicer::classify(Function);
  return Kind != slicer::Callee::NeedsR &&
         (Kind != slicer::Callee::Unknown || Function.getBuiltinID() != 0 ||
          isFromRuntime(*Function.getFirstDecl()) || Function.hasAttr<ConstAttr>() ||
          Function.hasAttr<PureAttr>());
}

/// The lvalue that `Statement` assigns to, if any.
const Expr *assignedBy(const Stmt &Statement) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Statement))
    return Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
  const auto *Unary = dyn_cast<UnaryOperator>(&Statement);
  return Unary && Unary->isIncrementDecrementOp() ? Unary->getSubExpr() : nullptr;
}

/// Examines one kernel.
class Examiner {
public:
  Examiner(const CheckedKernel &Kernel, ArrayRef<CheckedKernel> Kernels,
           const StaticPointers &InFile)
      : Kernel(Kernel), Kernels(Kernels), Pointers(Kernels) {
    for (auto [Parameter, Use] : llvm::zip(Kernel.Parameters, Kernel.Shape.Roles))
      if (Use == Role::Uniform)
        Pointers.adopt(*Parameter, InFile);
  }

  /// Warns of the first cause that it finds.
  bool mustBeSerial() {
    for (const FunctionDecl *Part : Kernel.Functions)
      if (!isUnchecked(*Part))
        reach(*Part, Part->getLocation());
    // Looking at a function may reach more.
    for (std::size_t Next = 0; Next < Reached.size(); ++Next)
      visit(Next, {.OnStatement = [&](Stmt &Statement) { followCalls(Statement); },
                   .OnDeclaration = [&](Decl &Local) { followCleanup(Local); }});
    Pointers.trace(llvm::to_vector(llvm::make_first_range(Reached)));
    for (std::size_t Next = 0; Next < Reached.size(); ++Next)
      visit(Next, {.OnStatement = [&](Stmt &Statement) { checkWrites(Statement); }});
    return IsSerial;
  }

private:
  enum Cause : std::uint8_t { Writes, Stores, CallsR, CallsUnknown };

  void visit(std::size_t Position, const Walker &Callbacks) {
    Current = Reached.begin()[Position].first;
    if (!IsSerial)
      walk(const_cast<FunctionDecl &>(*Current), Callbacks);
  }

  /// Inside a header's function, the place to show is the user's call of it.
  SourceLocation shown(SourceLocation At) const {
    return !Current || isUsersOwn(*Current) ? At : Reached.lookup(Current);
  }

  void warn(SourceLocation At, Cause Why, const NamedDecl *About) {
    if (std::exchange(IsSerial, true))
      return;
    const ASTContext &Context = Kernel.Functions[0]->getASTContext();
    diag::report(Context.getDiagnostics(), Context.getSourceManager().getFileLoc(shown(At)),
                 diag::SerialKernel)
        << Kernel.Shape.Name << static_cast<unsigned>(Why)
        << (About ? "'" + About->getNameAsString() + "'" : "a function pointer");
  }

  void reach(const FunctionDecl &Function, SourceLocation At) {
    if (const FunctionDecl *Defined = nullptr; Function.hasBody(Defined))
      Reached.insert({Defined, shown(At)});
    else if (!suitsAnyThread(Function))
      warn(At, slicer::classify(Function) == slicer::Callee::NeedsR ? CallsR : CallsUnknown,
           &Function);
  }

  void followCalls(const Stmt &Statement) {
    const auto *Call = dyn_cast<CallExpr>(&Statement);
    if (!Call)
      return;
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (const CheckedKernel *Inner = kernelOf(*Call, Kernels)) {
      // Its mark speaks for the elements of one launch, and here several launches run at once.
      for (const FunctionDecl *Part : Inner->Functions)
        reach(*Part, Call->getExprLoc());
    } else if (!Callee) {
      warn(Call->getExprLoc(), CallsUnknown, nullptr);
    } else if (!isUnchecked(*Callee)) {
      reach(*Callee, Call->getExprLoc());
    }
  }

  void followCleanup(const Decl &Local) {
    if (const auto *Cleanup = Local.getAttr<CleanupAttr>())
      reach(*Cleanup->getFunctionDecl(), Local.getLocation());
  }

  void checkWrittenThrough(const Expr &Pointer) {
    const QualType Pointee = Pointer.getType()->getPointeeType();
    if (const VarDecl *Target = Pointers.targetOf(Pointer);
        Target && !Pointee.isNull() && !Pointee.isConstQualified())
      warn(Pointer.getExprLoc(), Writes, Target);
  }

  void checkCall(const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (const CheckedKernel *Inner = kernelOf(Call, Kernels)) {
      if (const Expr *Output = outputArgument(Call, *Inner))
        checkWrittenThrough(*Output);
    } else if (Callee && (!Callee->hasBody() || Callee->isVariadic()) && !isUnchecked(*Callee) &&
               !Callee->getName().starts_with("__sync_")) {
      for (const Expr *Given : Call.arguments())
        checkWrittenThrough(*Given);
    }
  }

  void checkWrites(const Stmt &Statement) {
    if (const auto *Call = dyn_cast<CallExpr>(&Statement))
      return checkCall(*Call);
    const Expr *Place = assignedBy(Statement);
    if (!Place || Place->getType()->isAtomicType())
      return;
    // Another function may find the pointer there, and it cannot be followed that far.
    if (const VarDecl *Target = Pointers.targetOf(cast<Expr>(Statement));
        Target && isIndirect(*Place))
      warn(Place->getExprLoc(), Stores, Target);
    else if (const VarDecl *Owner = Pointers.ownerOf(*Place))
      warn(Place->getExprLoc(), Writes, Owner);
  }

  const CheckedKernel &Kernel;
  ArrayRef<CheckedKernel> Kernels;
  StaticPointers Pointers;
  /// Definitions, each with the place in the user's code that first led to it.
  llvm::MapVector<const FunctionDecl *, SourceLocation> Reached;
  const FunctionDecl *Current = nullptr;
  bool IsSerial = false;
};

} // namespace

void findSerialKernels(ArrayRef<Decl *> Declarations, MutableArrayRef<CheckedKernel> Kernels) {
  if (Kernels.empty())
    return;
  StaticPointers InFile(Kernels); // For what the file's launches pass as uniforms.
  InFile.trace(definedFunctions(Declarations));
  for (CheckedKernel &Each : Kernels)
    Each.Shape.IsSerial = Examiner(Each, Kernels, InFile).mustBeSerial();
}

} // namespace rcc
