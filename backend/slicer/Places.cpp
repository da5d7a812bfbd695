#include "backend/slicer/Places.h"

#include "backend/Handles.h"

#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace rcc::slicer {
namespace {

/// Old code ends a struct with an array of one element, and allocates more.
bool isOpenEnded(const ASTContext &Context, const FieldDecl &Member) {
  const ConstantArrayType *Array = Context.getAsConstantArrayType(Member.getType());
  return Array && Array->getZExtSize() <= 1;
}

bool mentions(const Stmt *Code, const NamedDecl &Named) {
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(Code);
      Member && Member->getMemberDecl() == &Named)
    return true;
  if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(Code))
    return declaresSameEntity(Name->getDecl(), &Named);
  return Code &&
         llvm::any_of(Code->children(), [&](const Stmt *Child) { return mentions(Child, Named); });
}

} // namespace

Place Place::moved(const Number &Elements) const {
  if (Is != Shared || Elements == Polynomial(0))
    return *this;
  if (Path.empty() || Path.back().Is != Step::Element)
    return {};
  Place Result = *this;
  Number &Index = Result.Path.back().Index;
  Index = Index && Elements ? Number(*Index + *Elements) : std::nullopt;
  return Result;
}

bool Places::isInScope(const NamedDecl &Declaration) const {
  const SourceManager &Sources = Loops.File.Sources;
  const IdentifierInfo *Name = Declaration.getIdentifier();
  const DeclContext *Owner = Declaration.getLexicalDeclContext();
  bool MayBeMacro =
      Name && Name->hadMacroDefinition() && !mentions(&Loops.outermost(), Declaration);
  return !MayBeMacro && (!Owner->isFunctionOrMethod() || Owner == &Loops.Function) &&
         Sources.isBeforeInTranslationUnit(Sources.getExpansionLoc(Declaration.getLocation()),
                                           Loops.outermost().getForLoc());
}

/// Whether its name may mean something else just before the nest.
bool Places::isHidden(const VarDecl &Variable) const {
  if (Loops.Uses.usageIn(&Loops.outermost()).Mentioned.contains(&Variable))
    return false;
  auto Hides = [&](const Decl *Local) {
    const auto *Named = dyn_cast<NamedDecl>(Local);
    return Named && Named != &Variable && Named->getDeclName() == Variable.getDeclName() &&
           isInScope(*Named);
  };
  return llvm::any_of(Loops.Function.decls(), [&](const Decl *Local) {
    const auto *Enumeration = dyn_cast<EnumDecl>(Local);
    return Enumeration ? llvm::any_of(Enumeration->enumerators(), Hides) : Hides(Local);
  });
}

Number Places::sizeOf(QualType Type, const Base &Root, std::size_t Depth) {
  if (Type->isVoidType())
    return 1;
  if (Type->isIncompleteType() || Type->isFunctionType())
    return std::nullopt;
  if (Type->isConstantSizeType())
    return Loops.context().getTypeSizeInChars(Type).getQuantity();
  return Loops.Terms.invariant("sizeof " + std::string(Depth, '*') + Root.Text, Root.Taken);
}

Place Places::variable(const VarDecl &Variable) {
  Base New{Variable.getNameAsString(), {}, false, &Variable};
  if (!isInScope(Variable) || isHidden(Variable)) {
    New.Text += "@" + std::to_string(Variable.getID()); // Others may have the same name.
    New.Taken.insert(OutOfScope);
  }
  New.Size = sizeOf(Variable.getMostRecentDecl()->getType(), New, 0);
  return {Place::Shared, &Bases.try_emplace({New.Text, false}, New).first->second};
}

Place Places::pointee(const Spelling &Pointer, QualType Pointee, const VarDecl *Variable,
                      const Number &Length) {
  Base New{Pointer.Text, Pointer.ToRead, true, Variable};
  if (Number Each = sizeOf(Pointee, New, 1); Each && Length)
    New.Size = *Each * *Length;
  return firstElement({Place::Shared, &Bases.try_emplace({New.Text, true}, New).first->second},
                      Pointee);
}

Place Places::firstElement(Place Array, QualType Element) {
  if (Array.Is != Place::Shared)
    return Array;
  // A function may take an array from a struct as one of variable length.
  bool IsMeasurable =
      !Element->isVariablyModifiedType() ||
      llvm::all_of(Array.Path, [](const Step &Along) { return Along.Is == Step::Element; });
  Number Size = IsMeasurable ? sizeOf(Element, *Array.Root, Array.Path.size() + 1) : std::nullopt;
  Array.Path.push_back({Step::Element, 0, nullptr, Size});
  return Array;
}

Place Places::field(Place Record, const FieldDecl &Member) {
  if (Record.Is != Place::Shared || Member.isBitField() || Member.getParent()->isUnion())
    return part(std::move(Record));
  const Base &Root = *Record.Root;
  Number Size = sizeOf(Member.getType(), Root, 0);
  // A handle is null or valid, and its vector knows its length.
  if (!Size && isCountedVector(Loops.context().getCanonicalTagType(Member.getParent())) &&
      Root.IsPointer && Record.Path.size() == 1 && Record.Path[0].Index == 0)
    Size =
        Loops.Terms.invariant("(" + Root.Text + " ? " + Root.Text + "->length : 0)", Root.Taken) *
        *sizeOf(Loops.context().getBaseElementType(Member.getType()), Root, 0);
  Record.Path.push_back(
      {Step::Field, {}, &Member, isOpenEnded(Loops.context(), Member) ? std::nullopt : Size});
  return Record;
}

Place Places::part(Place Whole) {
  if (Whole.Is == Place::Shared)
    Whole.Path.push_back({Step::Part});
  return Whole;
}

bool Places::isInvariant(const Step &Along) const {
  return Along.Is == Step::Field || (Along.Index && Loops.Terms.isInvariant(*Along.Index));
}

std::optional<Spelling> Places::spell(const Place &Where) const {
  if (Where.Is != Place::Shared ||
      !llvm::all_of(Where.Path, [&](const Step &Along) { return isInvariant(Along); }))
    return std::nullopt;
  const Base &Root = *Where.Root;
  Spelling Result{Root.Text, Root.Taken};
  if (!Root.IsPointer && Loops.Uses.mayBeUnset(*Root.Variable))
    Result.ToRead.insert(Root.Text);
  Number Room = Root.IsPointer ? std::nullopt : Root.Size;
  for (const Step &Along : Where.Path) {
    if (Along.Is == Step::Element) {
      Result.Text += "[" + Loops.Terms.print(*Along.Index) + "]";
      Result.ToFind.merge(Loops.Terms.risksOf(*Along.Index));
      if (!Room || !Along.Size ||
          !Loops.Terms.isKnownWithin(*Along.Index * *Along.Size,
                                     {0, Room->constant().value_or(0) - 1}))
        Result.ToRead.insert(Result.Text);
    } else if (!isInScope(*Along.Member)) {
      Result.ToFind.insert(OutOfScope);
    }
    if (Along.Is == Step::Field && !Along.Member->isAnonymousStructOrUnion()) {
      if (StringRef(Result.Text).ends_with("[0]"))
        Result.Text.replace(Result.Text.size() - 3, 3, "->");
      else
        Result.Text += ".";
      Result.Text += Along.Member->getName();
    }
    Room = Along.Size;
  }
  Result.ToRead.insert(Result.ToFind.begin(), Result.ToFind.end());
  return Result;
}

std::optional<Extent> Places::extentOf(const Place &Where) const {
  const Symbols &Terms = Loops.Terms;
  Polynomial Offset;
  Number Size = Where.Root->Size;
  for (const Step &Along : Where.Path) {
    if (Along.Is == Step::Field)
      Offset = Offset + static_cast<std::int64_t>(Loops.context().getFieldOffset(Along.Member) / 8);
    else if (Along.Index && Along.Size && Terms.canEvaluate(*Along.Index * *Along.Size))
      Offset = Offset + *Along.Index * *Along.Size;
    else
      break;
    Size = Along.Size;
  }
  if (!Size || !Terms.canEvaluate(*Size) || !Terms.areAccepted(Where.Root->Taken))
    return std::nullopt;
  return Extent{Offset, *Size};
}

} // namespace rcc::slicer
