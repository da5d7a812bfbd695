// Declarator.cpp: prints a type from the outside in.
//
//   typedef double real; real (*m)[n + 1]      in a function, is      double (*m)[m_length]
//
// Clang's own printer would keep the typedef, and a size whose variables may have changed since.
#include "backend/slicer/Declarator.h"

using namespace clang;

namespace rcc::slicer {
namespace {

std::string spaced(const std::string &First, const std::string &Second) {
  return First.empty() || Second.empty() ? First + Second : First + " " + Second;
}

/// The name by which a type is known at file scope, if it has one.
std::optional<std::string> nameOf(const Nest &Loops, const Type &Bare) {
  if (const auto *Alias = dyn_cast<TypedefType>(&Bare))
    if (Loops.File.precedes(*Alias->getDecl(), Loops.Function))
      return Alias->getDecl()->getNameAsString();
  if (const auto *Tag = dyn_cast<TagType>(&Bare)) {
    const TagDecl &First = *Tag->getDecl()->getCanonicalDecl();
    if (First.getIdentifier() && Loops.File.precedes(First, Loops.Function))
      return (First.getKindName() + " " + First.getName()).str();
  }
  if (isa<BuiltinType, ComplexType>(Bare))
    return QualType(&Bare, 0).getCanonicalType().getAsString(Loops.context().getPrintingPolicy());
  return std::nullopt;
}

std::optional<std::string> declareAt(const Nest &Loops, QualType Type, std::string Inner,
                                     LengthNamer Length, unsigned Depth) {
  ASTContext &Context = Loops.context();
  std::string Qualifiers = Type.getLocalQualifiers().getAsString(Context.getPrintingPolicy());
  if (std::optional<std::string> Name = nameOf(Loops, *Type))
    return spaced(Qualifiers, spaced(*Name, Inner));
  if (QualType Plainer = Type.getSingleStepDesugaredType(Context); Plainer != Type)
    return declareAt(Loops, Plainer, Inner, Length, Depth);
  if (Type->isPointerType())
    return declareAt(Loops, Type->getPointeeType(), "*" + spaced(Qualifiers, Inner), Length,
                     Depth + 1);
  const ArrayType *Array = Context.getAsArrayType(Type);
  if (!Array || (isa<VariableArrayType>(Array) && !Length))
    return std::nullopt;
  Inner = Inner.starts_with('*') ? "(" + Inner + ")[" : Inner + "[";
  if (const auto *Fixed = dyn_cast<ConstantArrayType>(Array))
    Inner += std::to_string(Fixed->getZExtSize());
  else if (isa<VariableArrayType>(Array))
    Inner += Length(Depth);
  return declareAt(Loops, Array->getElementType(), Inner + "]", Length, Depth + 1);
}

} // namespace

std::optional<std::string> declare(const Nest &Loops, QualType Type, const std::string &Name,
                                   LengthNamer Length) {
  return declareAt(Loops, Type, Name, Length, 0);
}

} // namespace rcc::slicer
