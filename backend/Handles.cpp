#include "backend/Handles.h"

#include "backend/Types.h"

using namespace clang;

namespace rcc {

bool isCountedVector(QualType Type) {
  return isStruct(Type, "rcc_double_vector") || isStruct(Type, "rcc_integer_vector");
}

bool isHandle(QualType Type) {
  return Type->isPointerType() && isCountedVector(Type->getPointeeType());
}

bool holdsHandles(QualType Type) {
  if (Type.isNull()) // As is that of the message of a _Static_assert.
    return false;
  const clang::Type *Element = Type->getBaseElementTypeUnsafe();
  const RecordDecl *Record = Element->getAsRecordDecl();
  if (!Record)
    return isHandle(QualType(Element, 0));
  return llvm::any_of(Record->fields(), [](const FieldDecl *Field) {
    return !Field->isInvalidDecl() && holdsHandles(Field->getType());
  });
}

const Expr &wholeObject(const Expr &Place) {
  const Expr *Bare = Place.IgnoreParens();
  const auto *Member = dyn_cast<MemberExpr>(Bare);
  return Member && !Member->isArrow() ? wholeObject(*Member->getBase()) : *Bare;
}

const Expr *addressedBy(const Stmt &Statement) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Statement))
    return Unary->getOpcode() == UO_AddrOf ? Unary->getSubExpr() : nullptr;
  const auto *Cast = dyn_cast<ImplicitCastExpr>(&Statement);
  return Cast && Cast->getCastKind() == CK_ArrayToPointerDecay ? Cast->getSubExpr() : nullptr;
}

const Expr *assignedBy(const Stmt &Statement) {
  const auto *Binary = dyn_cast<BinaryOperator>(&Statement);
  return Binary && Binary->getOpcode() == BO_Assign ? Binary->getLHS() : nullptr;
}

} // namespace rcc
