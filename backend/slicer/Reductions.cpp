// Reductions.cpp: sorts the updates of a body into reductions and ordinary writes.
//
//   y[i] += x[i];            an ordinary write: the place follows the counter
//   s->total += x[i];        a reduction of s->total
//   counts[key[i]]++;        a reduction of all of counts, which must have a fixed size
//
// The object is the longest part of the place that is the same in every iteration. Each group of
// iterations gets its own copy of it, which starts as the operator's identity.
#include "backend/slicer/Reductions.h"

#include "backend/slicer/Declarator.h"

using namespace clang;

namespace rcc::slicer {
namespace {

/// Partial results live on the stack, and there may be a thousand of them.
constexpr std::uint64_t MostBytes = 65536;

class Finder {
public:
  Finder(Nest &Loops, const Places &Memory)
      : Loops(Loops), Memory(Memory), Context(Loops.context()) {}

  std::vector<Reduction> run(Effects &Found) {
    SmallVector<Access *> Updates;
    for (Access &Each : Found.Accesses)
      if (Each.Folded && !followsCounter(Each.Where) && Each.Where.Path.size() == steps(Each.Where))
        Updates.push_back(&Each);
    std::vector<Place> Objects;
    for (const Access *Each : Updates)
      Objects.push_back(fixedPart(Each->Where));
    for (auto [Each, Object] : llvm::zip(Updates, Objects))
      add(*Each, widest(Object, Objects));

    std::uint64_t Bytes = 0;
    for (Reduction &Each : Reductions) {
      SourceLocation At = Each.Mentions.front()->getExprLoc();
      std::string Shown = Loops.File.show(*Each.Mentions.front());
      if ((Bytes += Each.bytes(Context)) > MostBytes)
        Loops.refuse(diag::SliceLargeReduction, At, {Shown});
      if (!declare(Loops, Each.Type, ""))
        Loops.refuse(diag::SliceLocalType, At, {Shown});
    }
    return std::move(Reductions);
  }

private:
  /// How many steps of the path lead to whole objects.
  static std::size_t steps(const Place &Where) {
    return llvm::count_if(Where.Path, [](const Step &Along) { return Along.Is != Step::Part; });
  }

  bool followsCounter(const Place &Where) const {
    return llvm::any_of(Where.Path, [&](const Step &Along) {
      return Along.Index && llvm::any_of(Along.Index->symbols(),
                                         [&](SymbolID Each) { return Loops.isIteration(Each); });
    });
  }

  Place fixedPart(Place Where) const {
    Where.Path.erase(
        llvm::find_if_not(Where.Path, [&](const Step &Along) { return Memory.isInvariant(Along); }),
        Where.Path.end());
    return Where;
  }

  /// `counts[0]++` belongs to the same reduction as `counts[k]++`.
  static Place widest(Place Object, ArrayRef<Place> Others) {
    for (const Place &Other : Others)
      if (Other.Root == Object.Root &&
          ArrayRef(Object.Path).take_front(Other.Path.size()) == ArrayRef(Other.Path))
        Object = Other;
    return Object;
  }

  /// Takes subscripts off an lvalue, or returns null if they are not of arrays of fixed size.
  const Expr *arrayOf(const Expr *Lvalue, std::size_t Subscripts,
                      std::vector<std::uint64_t> &Lengths) const {
    for (Lengths.clear(); Lengths.size() < Subscripts;) {
      const auto *Element = dyn_cast<ArraySubscriptExpr>(Lvalue);
      if (!Element)
        return nullptr;
      Lvalue = Element->getBase()->IgnoreParenImpCasts();
      const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(variableOf(Lvalue));
      const ConstantArrayType *Array = Context.getAsConstantArrayType(
          Parameter && Loops.Uses.isFixed(*Parameter) ? Parameter->getOriginalType()
                                                      : Lvalue->getType());
      if (!Array || Array->getZExtSize() <= 1)
        return nullptr;
      Lengths.insert(Lengths.begin(), Array->getZExtSize());
    }
    return Lvalue;
  }

  /// Sums and products are unsigned, since a partial one may overflow where the whole does not.
  QualType partialType(const Update &Folded, QualType SoFar) const {
    QualType Type = Folded.type();
    if (!Type->isIntegerType() || Folded.Folds > Operator::Product)
      return Type;
    bool IsLong = Folded.Bits > 32 || Context.getTypeSize(Type) > 32 ||
                  (!SoFar.isNull() && Context.getTypeSize(SoFar) > 32);
    return IsLong ? Context.UnsignedLongLongTy : Context.UnsignedIntTy;
  }

  std::string memberName(const Place &Object) const {
    std::string Stem = Object.Root->Variable ? Object.Root->Variable->getNameAsString() : "";
    for (const Step &Along : Object.Path)
      if (Along.Member)
        Stem = Along.Member->getNameAsString();
    bool IsTaken = Stem.empty() || llvm::any_of(Reductions, [&](const Reduction &Each) {
                     return Each.Member == Stem;
                   });
    return IsTaken ? Loops.File.unusedName(Stem + "_" + std::to_string(Reductions.size()) + "_")
                   : Stem;
  }

  Reduction &reductionOf(const Place &Object, const Update &Folded) {
    for (Reduction &Each : Reductions)
      if (Each.Where == Object)
        return Each;
    Spelling Spelt = *Memory.spell(Object);
    const Expr &Target = *Folded.Targets.front();
    if (!Loops.Terms.areAccepted(Spelt.ToFind))
      Loops.refuse(diag::SliceUnknownWrite, Target.getExprLoc(), {Loops.File.show(Target)});
    Reductions.push_back({Object, Spelt.Text, memberName(Object), Folded.Folds, Folded.Picker});
    return Reductions.back();
  }

  void add(Access &Updated, const Place &Object) {
    const Update &Folded = *Updated.Folded;
    Reduction &Whole = reductionOf(Object, Folded);
    std::string Shown = Loops.File.show(*Updated.At);
    if (Whole.Folds != Folded.Folds || Whole.Picker != Folded.Picker)
      Loops.refuse(diag::SliceMixedReduction, Updated.At->getExprLoc(), {Shown});
    Whole.Type = partialType(Folded, Whole.Type);
    for (const Expr *Target : Folded.Targets) {
      const Expr *Mention =
          arrayOf(Target, Updated.Where.Path.size() - Object.Path.size(), Whole.Lengths);
      if (!Mention || Mention->HasSideEffects(Context))
        Loops.refuse(diag::SliceScatter, Updated.At->getExprLoc(), {Shown});
      Whole.Mentions.push_back(Mention ? Mention : Target);
    }
    Updated.Where = Object;
    Updated.IsReduced = true;
  }

  Nest &Loops;
  const Places &Memory;
  const ASTContext &Context;
  std::vector<Reduction> Reductions;
};

} // namespace

std::uint64_t Reduction::bytes(const ASTContext &Context) const {
  std::uint64_t Bytes = Context.getTypeSizeInChars(Type).getQuantity();
  for (std::uint64_t Length : Lengths)
    Bytes *= Length;
  return Bytes;
}

std::vector<Reduction> findReductions(Nest &Loops, const Places &Memory, Effects &Found) {
  return Finder(Loops, Memory).run(Found);
}

void checkReassociation(Nest &Loops, ArrayRef<Reduction> Reductions, bool IsAllowed) {
  for (const Reduction &Each : Reductions)
    if (const Expr &Object = *Each.Mentions.front();
        !IsAllowed && laneType(Each.Type)->isRealFloatingType())
      Loops.refuse(diag::SliceReassociates, Object.getExprLoc(), {Loops.File.show(Object)});
}

} // namespace rcc::slicer
