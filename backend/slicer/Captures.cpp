// Captures.cpp: turns the variables that a body mentions into parameters of the same names.
//
//   a, y             by value: the nest is known not to change them
//   s.gain, &k       by address, so the text becomes (*s).gain and &(*k)
//   sum += e         becomes partial->sum += e
//
// The kernel's pointers are `restrict`, which lets it be vectorised without further tests. That is
// just what has been proved: nothing that is written is reached from two bases.
#include "backend/slicer/Captures.h"

#include "backend/Handles.h"
#include "backend/slicer/Declarator.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace rcc::slicer {
namespace {

struct Mentions {
  SmallVector<const DeclRefExpr *> All;
  /// How many of them are of an array that turns into a pointer.
  std::size_t Decayed = 0;
};

class MentionFinder : public ConstDynamicRecursiveASTVisitor {
public:
  llvm::DenseSet<const Stmt *> Replaced;
  llvm::MapVector<const VarDecl *, Mentions> Found;

  bool TraverseStmt(const Stmt *Code) override {
    return Replaced.contains(Code) || ConstDynamicRecursiveASTVisitor::TraverseStmt(Code);
  }

  bool VisitImplicitCastExpr(const ImplicitCastExpr *Cast) override {
    const Expr *Operand = Cast->getSubExpr()->IgnoreParens();
    if (Cast->getCastKind() == CK_ArrayToPointerDecay && !Replaced.contains(Operand))
      if (const VarDecl *Array = variableOf(Operand))
        ++Found[Array].Decayed;
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Mention) override {
    if (const VarDecl *Variable = variableOf(Mention))
      Found[Variable].All.push_back(Mention);
    return true;
  }
};

class Capturer {
public:
  explicit Capturer(Nest &Loops)
      : Loops(Loops), Context(Loops.context()), InBody(Loops.Uses.usageIn(&Loops.body())) {}

  Outline run(ArrayRef<Reduction> Reductions) {
    Result.Partial = Loops.File.unusedName("partial");
    MentionFinder Finder;
    for (const Reduction &Each : Reductions)
      for (const Expr *Mention : Each.Mentions) {
        Finder.Replaced.insert(Mention);
        replace(*Mention, Result.Partial + "->" + Each.Member);
      }
    Finder.TraverseStmt(&Loops.body());
    checkSharedText(Reductions, Finder);

    for (const SlicedLoop &Loop : Loops.Loops)
      addCounter(Loop, Finder.Found.contains(Loop.Counter));
    for (const auto &[Variable, Mentioned] : Finder.Found) {
      if (Variable->hasLinkage() || InBody.Declared.contains(Variable))
        continue;
      Result.Shadows |= llvm::any_of(InBody.Declared, [&](const VarDecl *Local) {
        return Local->getName() == Variable->getName();
      });
      if (!Loops.isCounter(Variable))
        add(*Variable, Mentioned);
    }
    return std::move(Result);
  }

private:
  void replace(const Expr &Old, const std::string &New) {
    if (std::optional<Extract> Text = Loops.File.extract(Old.getSourceRange()))
      Result.Edits.push_back({*Text, New});
    else
      Loops.refuse(diag::SliceHiddenByMacro, Old.getExprLoc(), {Loops.File.show(Old)});
  }

  /// A macro may use its argument for an update and for more. `typeof` does no harm to a minimum.
  void checkSharedText(ArrayRef<Reduction> Reductions, const MentionFinder &Finder) {
    for (const Reduction &Each : Reductions)
      for (const Expr *Target : Each.Mentions) {
        std::optional<Extract> Text = Loops.File.extract(Target->getSourceRange());
        if (!Text || (Each.Folds >= Operator::Least && Each.Lengths.empty()))
          continue;
        for (const auto &[Variable, Mentioned] : Finder.Found)
          for (const DeclRefExpr *Other : Mentioned.All)
            if (Text->contains(Loops.File.extract(Other->getSourceRange()).value_or(Extract())))
              Loops.refuse(diag::SliceHiddenByMacro, Other->getExprLoc(),
                           {Loops.File.show(*Target)});
      }
  }

  std::string declared(const VarDecl &Variable, QualType Type, const std::string &Name,
                       LengthNamer Length = nullptr) {
    std::optional<std::string> Text = declare(Loops, Type, Name, Length);
    if (!Text)
      Loops.refuse(diag::SliceLocalType, Variable.getLocation(), {Variable.getNameAsString()});
    return Text.value_or("");
  }

  /// The kernel's coordinates take three names.
  std::string nameInKernel(const std::string &Name) const {
    return Name == "x" || Name == "y" || Name == "z" ? Loops.File.unusedName(Name + "_") : Name;
  }

  void addCounter(const SlicedLoop &Loop, bool IsMentioned) {
    const VarDecl &Counter = *Loop.Counter;
    Result.Counters.push_back(
        IsMentioned ? declared(Counter, Counter.getType(), Counter.getNameAsString()) : "");
    if (IsMentioned && !Loop.First)
      Result.Captures.push_back({Loop.FirstText, "rcc_index " + Loop.FirstText, Loop.FirstText});
    if (IsMentioned && !Loop.Stride)
      Result.Captures.push_back({Loop.StrideText, "rcc_index " + Loop.StrideText, Loop.StrideText});
  }

  /// It may be needed as a constant expression, and makes for better code anyway.
  std::optional<std::int64_t> constantValue(const VarDecl &Variable) const {
    bool IsConstant = Variable.getType().isConstQualified() || Loops.Uses.isFixed(Variable);
    return IsConstant && !isa<ParmVarDecl>(Variable) && Variable.hasInit() &&
                   !InBody.Escaped.contains(&Variable)
               ? constantOf(Context, *Variable.getInit())
               : std::nullopt;
  }

  void add(const VarDecl &Variable, const Mentions &Mentioned) {
    std::string Name = Variable.getNameAsString();
    QualType Type = Variable.getType();
    if (Loops.Temporaries.contains(&Variable)) {
      Result.Locals.push_back(declared(Variable, withoutRestrict(Type), Name));
    } else if (std::optional<std::int64_t> Value = constantValue(Variable)) {
      Result.Locals.push_back(declared(Variable, Type, Name) + " = " + printInteger(*Value));
    } else if (Type->isArrayType() && Mentioned.Decayed == Mentioned.All.size()) {
      pass(Variable, Context.getArrayDecayedType(Type), Name);
    } else if (Type->isArrayType() || Type->isRecordType() || InBody.Escaped.contains(&Variable)) {
      if (Variable.getStorageClass() == SC_Register)
        Loops.refuse(diag::SliceUnsupported, Variable.getLocation());
      for (const DeclRefExpr *Mention : Mentioned.All)
        replace(*Mention, "(*" + Name + ")");
      pass(Variable, Context.getPointerType(Type), "&" + Name);
    } else {
      pass(Variable, withoutRestrict(Type), Name);
    }
  }

  QualType withoutRestrict(QualType Type) const {
    Qualifiers Kept = Type.getQualifiers();
    Kept.removeRestrict();
    return Context.getQualifiedType(Type.getUnqualifiedType(), Kept);
  }

  void pass(const VarDecl &Variable, QualType Type, const std::string &Argument) {
    std::string Name = Variable.getNameAsString(), InKernel = nameInKernel(Name);
    std::string Parameter = declared(Variable, Type, Name, [&](unsigned Depth) {
      std::string Length = Loops.File.unusedName(Name + "_length" + std::to_string(Depth));
      Result.Captures.push_back({"rcc_length_of(" + std::string(Depth, '*') + Argument + ")",
                                 "rcc_index " + Length, Length, "rcc_index " + Length});
      return Length;
    });
    bool IsVariable = Type.getCanonicalType()->isVariablyModifiedType();
    QualType Uniform = IsVariable ? Context.VoidPtrTy : Type.getUnqualifiedType();
    if (Uniform->isObjectPointerType() && !isHandle(Uniform))
      Uniform.addRestrict();
    Result.Captures.push_back({(IsVariable ? "(void *)" : "") + Argument,
                               declared(Variable, Uniform, InKernel), InKernel, Parameter});
  }

  Nest &Loops;
  ASTContext &Context;
  const Usage &InBody;
  Outline Result;
};

} // namespace

Outline findCaptures(Nest &Loops, ArrayRef<Reduction> Reductions) {
  return Capturer(Loops).run(Reductions);
}

} // namespace rcc::slicer
