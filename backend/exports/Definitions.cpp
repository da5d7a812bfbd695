#include "backend/exports/Definitions.h"

#include "backend/exports/Comments.h"
#include "metadata/Types.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace rcc {
namespace {

std::string spellQualified(const ASTContext &Context, QualType Type) {
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.AnonymousTagLocations = false; // A module must not depend on where its source lay.
  return Type.getAsString(Policy);
}

Definition opaque(StringRef What) { return {.Kind = Definition::Opaque, .Target = What.str()}; }

/// All enums without a name are printed alike, which does no harm while their integers agree.
QualType meaningOf(QualType Type) {
  const EnumDecl *Enum = Type->getAsEnumDecl();
  bool IsNameless = Enum && Enum->isComplete() && !Enum->hasNameForLinkage();
  return (IsNameless ? Enum->getIntegerType() : Type).getCanonicalType().getUnqualifiedType();
}

} // namespace

std::string spell(const ASTContext &Context, QualType Type) {
  return spellQualified(Context, Type.getUnqualifiedType());
}

void TypeDefiner::add(QualType Qualified) {
  QualType Type = Qualified.getLocalUnqualifiedType();
  std::string Name = spellQualified(Context, Type);
  if (isBuiltinType(Name))
    return;
  const clang::Type *Plain = Type.getTypePtr();
  if (const auto *Variable = dyn_cast<VariableArrayType>(Plain);
      Variable && Variable->getSizeExpr())
    addEnumerators(*Variable->getSizeExpr());
  if (const auto *Pointer = dyn_cast<PointerType>(Plain))
    add(Pointer->getPointeeType());
  else if (const auto *Array = dyn_cast<ArrayType>(Plain))
    add(Array->getElementType());
  else if (const auto *Function = dyn_cast<FunctionType>(Plain))
    add(Function->getReturnType());
  else if (isa<ParenType, AttributedType, MacroQualifiedType, AdjustedType>(Plain))
    add(Type.getSingleStepDesugaredType(Context));
  else
    define(Name, Type);
  // Dropping a qualifier that a typedef hides also drops the typedef, as spell() then shows.
  if (Type.hasQualifiers() && !Type->isArrayType())
    add(Type.getUnqualifiedType());
}

const RecordDecl *TypeDefiner::structNamed(StringRef Name) const {
  QualType Type = Meanings.lookup(Name);
  return Type.isNull() ? nullptr : Type->getAsRecordDecl();
}

void TypeDefiner::addEnumerators(const Stmt &Size) {
  if (const auto *Use = dyn_cast<DeclRefExpr>(&Size))
    if (const auto *Named = dyn_cast<EnumConstantDecl>(Use->getDecl());
        Named && Meanings.try_emplace(Named->getName(), Named->getType()).second)
      Definitions.push_back(
          {Definition::Constant, Named->getName().str(), toString(Named->getInitVal(), 10)});
  for (const Stmt *Child : Size.children())
    if (Child)
      addEnumerators(*Child);
}

void TypeDefiner::define(const std::string &Name, QualType Type) {
  auto [Known, IsNew] = Meanings.try_emplace(Name, meaningOf(Type));
  if (IsNew) {
    if (std::optional<Definition> Described = describe(Type))
      Definitions.emplace_back(std::move(*Described)).Name = Name;
    return;
  }
  if (Known->second == meaningOf(Type))
    return;
  for (Definition &Earlier : Definitions)
    if (Earlier.Name == Name && Earlier.Kind != Definition::Opaque)
      Earlier = {Definition::Opaque, Name, "a name that stands for two types"};
}

std::optional<Definition> TypeDefiner::describe(QualType Type) {
  if (Type->isVectorType() || Type->isConstantMatrixType())
    return describeLanes(Type);
  QualType Behind = Type.getSingleStepDesugaredType(Context);
  // R touches memory only while no C runs, so an atomic number is a plain one to it.
  if (const auto *Atomic = dyn_cast<AtomicType>(Type.getTypePtr());
      Atomic && Atomic->getValueType()->isRealType())
    Behind = Atomic->getValueType();
  const bool IsAlias = Behind != Type;
  if (IsAlias && Type->isObjectType() && !Type->isIncompleteType() &&
      Context.getTypeAlign(Type) > Context.getTypeAlign(Behind))
    return opaque("a typedef that raises the alignment");
  // A struct or an enum that has no tag is defined under the name of its typedef.
  if (const auto *Tag = dyn_cast<TagType>(Behind.getTypePtr());
      Tag && !(IsAlias && Tag->getDecl()->getIdentifier())) {
    const TagDecl *Whole = Tag->getDecl()->getDefinition();
    if (!Whole || Whole->isInvalidDecl())
      return opaque("a type that is not defined");
    return isa<EnumDecl>(Whole) ? describeEnum(*cast<EnumDecl>(Whole))
                                : describeRecord(*cast<RecordDecl>(Whole));
  }
  if (!IsAlias)
    return std::nullopt;
  if (Behind->isBuiltinType())
    Behind = Behind.getCanonicalType();
  add(Behind);
  return Definition{.Kind = Definition::Typedef, .Target = spellQualified(Context, Behind)};
}

Definition TypeDefiner::describeLanes(QualType Type) {
  const auto *Vector = Type->getAs<VectorType>();
  const auto *Matrix = Type->getAs<ConstantMatrixType>();
  QualType Element = Vector ? Vector->getElementType() : Matrix->getElementType();
  return {.Kind = Vector ? Definition::Vector : Definition::Matrix,
          .Target = spell(Context, Element.getCanonicalType()),
          .Size = Context.getTypeSizeInChars(Type).getQuantity(),
          .Alignment = Context.getTypeAlignInChars(Type).getQuantity(),
          .Rows = Vector ? Vector->getNumElements() : Matrix->getNumRows(),
          .Columns = Vector ? 1 : Matrix->getNumColumns()};
}

Definition TypeDefiner::describeEnum(const EnumDecl &Enum) {
  Definition Result{.Kind = Definition::Enum,
                    .Target = spell(Context, Enum.getIntegerType().getCanonicalType()),
                    .Comment = commentOf(Enum)};
  if (Enum.hasNameForLinkage())
    for (const EnumConstantDecl *Each : Enum.enumerators())
      Result.Members.push_back(
          {Each->getName().str(), "", Each->getInitVal().extOrTrunc(64).getSExtValue()});
  return Result;
}

Definition TypeDefiner::describeRecord(const RecordDecl &Record) {
  if (Record.isUnion())
    return opaque("a union");
  if (!Record.hasNameForLinkage())
    return opaque("a struct without a name");
  const TypedefNameDecl *Alias = Record.getTypedefNameForAnonDecl();
  QualType Type = Context.getTypeDeclType(Alias ? cast<TypeDecl>(Alias) : &Record);
  Definition Result{.Kind = Definition::Struct,
                    .Size = Context.getTypeSizeInChars(Type).getQuantity(),
                    .Alignment = Context.getTypeAlignInChars(Type).getQuantity(),
                    .Comment = commentOf(Record)};
  for (const FieldDecl *Field : Record.fields()) {
    add(Field->getType());
    std::string Text = spell(Context, Field->getType());
    if (Field->isBitField())
      Text += " : " + std::to_string(Field->getBitWidthValue());
    Result.Members.push_back({Field->getName().str(), std::move(Text),
                              static_cast<std::int64_t>(Context.getFieldOffset(Field) / 8)});
  }
  return Result;
}

} // namespace rcc
