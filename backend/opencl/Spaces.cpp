// Spaces.cpp: works out where each pointer leads.
//
//   double *row = image + y * width;     // `image` is __global, and so `row` is
//
// A function is written once for each combination of spaces that its arguments have. A variable
// takes the space of the first value assigned to it that has one, and all the others must agree.
#include "backend/opencl/Printer.h"

using namespace clang;

namespace rcc::opencl {

void Printer::noteAssignments(const Stmt &Code) {
  if (const auto *Declared = dyn_cast<DeclStmt>(&Code))
    for (const Decl *Each : Declared->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each); Variable && Variable->getInit())
        Assigned[Variable].push_back(Variable->getInit());
  if (const auto *Store = dyn_cast<BinaryOperator>(&Code); Store && Store->getOpcode() == BO_Assign)
    if (const auto *Name = dyn_cast<DeclRefExpr>(Store->getLHS()->IgnoreParens()))
      Assigned[Name->getDecl()].push_back(Store->getRHS());
  if (const auto *Return = dyn_cast<ReturnStmt>(&Code); Return && Return->getRetValue())
    Assigned[Current].push_back(Return->getRetValue());
  for (const Stmt *Part : Code.children())
    if (Part)
      noteAssignments(*Part);
}

std::optional<Space> Printer::targetOf(const ValueDecl &Pointer) {
  if (const auto *Variable = dyn_cast<VarDecl>(&Pointer); Variable && Variable->hasGlobalStorage())
    return Space::Global;
  auto [Known, IsNew] = Targets.try_emplace(&Pointer);
  if (!IsNew)
    return Known->second;
  for (const Expr *Value : Assigned[&Pointer])
    if (std::optional<Space> Found = targetOf(*Value))
      return Known->second = Found;
  Targets.erase(Known); // It may follow from a variable that is still being worked out.
  return std::nullopt;
}

std::optional<Space> Printer::targetOf(const Expr &Pointer) {
  const Expr &Value = *Pointer.IgnoreParens();
  if (!Value.getType()->isPointerType())
    return std::nullopt;
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Value))
    return targetOf(*Name->getDecl());
  if (const auto *Cast = dyn_cast<CastExpr>(&Value))
    return Cast->getCastKind() == CK_ArrayToPointerDecay ? homeOf(*Cast->getSubExpr())
                                                         : targetOf(*Cast->getSubExpr());
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Value))
    return Unary->getOpcode() == UO_AddrOf ? homeOf(*Unary->getSubExpr())
                                           : targetOf(*Unary->getSubExpr());
  auto Either = [&](const Expr *First, const Expr *Second) {
    std::optional<Space> Found = targetOf(*First);
    return Found ? Found : targetOf(*Second);
  };
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Value))
    return Either(Binary->getRHS(), Binary->getLHS());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Value))
    return Either(Choice->getTrueExpr(), Choice->getFalseExpr());
  if (const auto *Call = dyn_cast<CallExpr>(&Value)) {
    const Piece *Callee = calleeOf(*Call);
    return Callee ? Callee->Returns : Space::Private; // rcc_device_self()
  }
  return Space::Global; // A field of one of the runtime's structs.
}

std::optional<Space> Printer::homeOf(const Expr &Place) {
  const Expr &Value = *Place.IgnoreParens();
  auto Within = [&](const Expr *Base) {
    return Base->getType()->isPointerType() ? targetOf(*Base) : homeOf(*Base);
  };
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Value))
    if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
        Variable && Variable->hasGlobalStorage())
      return isBuiltIn(*Variable) ? Space::Constant : Space::Global;
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Value))
    return Within(Element->getBase());
  if (const auto *Member = dyn_cast<MemberExpr>(&Value))
    return Within(Member->getBase());
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Value))
    return Within(Unary->getSubExpr());
  return Space::Private;
}

Space Printer::spaceFor(const Expr &Value) {
  return isTask(Value.getType()) ? Space::Global : targetOf(Value).value_or(Space::Global);
}

void Printer::requireTarget(const Expr &Value, std::optional<Space> Wanted) {
  if (std::optional<Space> Found = targetOf(Value); Found && Wanted && Found != Wanted)
    throw Unsupported{"it has a pointer that leads now to a local array and now to a shared one"};
}

} // namespace rcc::opencl
