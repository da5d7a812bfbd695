// Expressions.cpp: the Printer's expressions, other than calls.
//
// OpenCL converts numbers as C does, so implicit conversions stay implicit. It differs in vectors,
// which have literals and conversions of their own, and in having no long double.
#include "backend/opencl/Printer.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"

#include <charconv>

using namespace clang;

namespace rcc::opencl {
namespace {

/// The variable of which `Place` is a part, unless a pointer leads there.
const Expr *rootOf(const Expr &Place) {
  const Expr *Part = Place.IgnoreParens();
  if (const auto *Member = dyn_cast<MemberExpr>(Part); Member && !Member->isArrow())
    return rootOf(*Member->getBase());
  if (const auto *Lanes = dyn_cast<ExtVectorElementExpr>(Part); Lanes && !Lanes->isArrow())
    return rootOf(*Lanes->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Part))
    return rootOf(*Element->getBase()->IgnoreImpCasts());
  return Part;
}

/// The first argument of `__builtin_expect`, or else the expression itself.
const Expr *withoutHint(const Expr &Value) {
  const auto *Call = dyn_cast<CallExpr>(Value.IgnoreParenImpCasts());
  const bool IsHint = Call && Call->getBuiltinCallee() == Builtin::BI__builtin_expect;
  return (IsHint ? Call->getArg(0) : &Value)->IgnoreParenImpCasts();
}

/// The `x` of `!!x`, if it is 0 or 1; otherwise null.
const Expr *withoutDoubleNot(const Expr &Value) {
  auto Negated = [](const Expr *Outer) -> const Expr * {
    const auto *Not = Outer ? dyn_cast<UnaryOperator>(withoutHint(*Outer)) : nullptr;
    return Not && Not->getOpcode() == UO_LNot ? Not->getSubExpr() : nullptr;
  };
  const Expr *Inner = Negated(Negated(&Value));
  return Inner && Inner->isKnownToHaveBooleanValue() ? Inner : nullptr;
}

std::string integer(const ASTContext &Context, const llvm::APSInt &Value, QualType Type) {
  const std::string Digits = llvm::toString(Value, 10) +
                             (Type->isUnsignedIntegerType() ? "U" : "") +
                             (Context.getTypeSize(Type) > 32 ? "L" : "");
  return Value.isNegative() ? "(" + Digits + ")" : Digits;
}

bool pointsToVaryingSize(const Expr &Value) {
  return Value.getType()->isPointerType() &&
         Value.getType()->getPointeeType()->isVariableArrayType();
}

void refuseVaryingSize(const Expr &Operand) {
  if (pointsToVaryingSize(Operand))
    throw Unsupported{"it steps a pointer to an array whose size varies"};
}

} // namespace

std::string Printer::bare(const Expr &Value) {
  std::string Text = print(Value);
  if (!Text.starts_with('(') || Text.starts_with("({"))
    return Text;
  // The parentheses must enclose all of it, and hold no comma operator.
  int Open = 0;
  for (char Each : StringRef(Text).drop_back())
    if ((Open += (Each == '(') - (Each == ')')) == 0 || (Open == 1 && Each == ','))
      return Text;
  return Text.substr(1, Text.size() - 2);
}

std::string Printer::converted(const Expr &Value) {
  if (Context.hasSameUnqualifiedType(Value.getType(), Value.IgnoreImpCasts()->getType()))
    return bare(Value);
  return "(" + File.spell(Value.getType(), Requires) + ")(" + bare(Value) + ")";
}

std::string Printer::reinterpret(const std::string &Value, QualType Type) {
  Requires.use(File.verbatim("RCC_AS", "#ifndef RCC_AS\n"
                                       "#define RCC_AS(type, x) as_##type(x)\n"
                                       "#endif\n"));
  return "RCC_AS(" + File.spell(Type.getUnqualifiedType(), Requires) + ", " + Value + ")";
}

std::string Printer::number(const llvm::APFloat &Value, QualType Type) {
  llvm::APFloat Wide = Value;
  bool IsRounded = false;
  Wide.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &IsRounded);
  if (isExtended(Type)) {
    if (IsRounded)
      throw Unsupported{"it has a long double constant that is no double"};
    return extended("from", {number(Wide, Context.DoubleTy)});
  }
  const std::string Name = File.spell(Type, Requires);
  const bool IsDouble = Name == "double";
  if (!Value.isFinite()) {
    const std::string Bits = "0x" + llvm::toString(Value.bitcastToAPInt(), 16, false);
    return reinterpret(IsDouble ? Bits + "UL" : Name == "half" ? "(ushort)" + Bits : Bits, Type);
  }
  std::array<char, 32> Room{};
  const double Exact = Wide.convertToDouble();
  std::string Digits(Room.data(),
                     (IsDouble ? std::to_chars(Room.begin(), Room.end(), Exact)
                               : std::to_chars(Room.begin(), Room.end(), static_cast<float>(Exact)))
                         .ptr);
  if (Digits.find_first_of(".e") == std::string::npos)
    Digits += ".0";
  return Digits + (IsDouble ? "" : Name == "half" ? "h" : "f");
}

std::string Printer::name(const DeclRefExpr &Use) {
  const std::string Name = Use.getDecl()->getNameAsString();
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Use.getDecl()))
    return integer(Context, Enumerator->getInitVal(), Use.getType());
  const auto *Variable = dyn_cast<VarDecl>(Use.getDecl());
  if (!Variable)
    throw Unsupported{"it takes the address of `" + Name + "`"};
  if (isTask(Variable->getType()))
    throw Unsupported{"it uses the state of the thread that runs it"};
  if (Variable->hasLocalStorage())
    return File.localName(Name);
  if (isBuiltIn(*Variable))
    return Requires.use(File.constant(*Variable));

  const bool IsPointer = Variable->getType()->isPointerType(), IsRead = OnlyRead.contains(&Use);
  if (Variable->isStaticLocal() || Variable->getTLSKind() != VarDecl::TLS_None ||
      Variable->hasDefinition() == VarDecl::DeclarationOnly || (IsPointer && !IsRead))
    throw Unsupported{"it uses the variable `" + Name + "`, which a device cannot share"};
  Variable =
      Variable->getDefinition() ? Variable->getDefinition() : Variable->getActingDefinition();
  const bool ByAddress =
      !IsPointer && (!IsRead || !Variable->getType()->isRealType() || isExtended(Use.getType()));
  Requires.Variables.insert({Variable, ByAddress});
  if (IsPointer ? !Variable->getType()->getPointeeType().isConstant(Context) : !IsRead)
    Requires.Written.insert(Variable);
  const std::string &Passed = File.nameOf({Variable, ByAddress});
  return ByAddress ? "(*" + Passed + ")" : Passed;
}

// A pointer into interleaved scratch memory counts as if the work-item had all of it. It is told
// from a real address by its top two bits, and becomes one only here. See Entries.cpp.
std::string Printer::accessed(const Expr &Place) {
  const QualType Type = Place.getType();
  std::string Text = print(Place);
  if (!File.Interleaves || isa<DeclRefExpr>(Place.IgnoreParens()) || Type->isPointerType() ||
      Place.refersToVectorElement() || homeOf(Place) != Space::Global)
    return Text;
  Requires.use(File.verbatim("rcc_at", R"(__global char *rcc_at(__global const void *place) {
  const ulong bits = (ulong)place, lane = get_global_id(0) % 32;
  return (__global char *)(bits >> 62 == 1 ? (bits & ~15UL) << 5 | lane << 4 | (bits & 15) : bits);
}
)"));
  return "(*(" + File.spell(Context.getPointerType(Type), Requires) + ")rcc_at(&" + Text + "))";
}

std::string Printer::conversion(const CastExpr &Cast) {
  const Expr &Operand = *Cast.getSubExpr();
  QualType From = Operand.getType(), To = Cast.getType().getUnqualifiedType();
  auto Written = [&] { return "(" + File.spell(To, Requires, spaceFor(Cast)) + ")"; };
  if (Cast.getCastKind() == CK_LValueToRValue)
    OnlyRead.insert(rootOf(Operand));
  if (isExtended(To) && !isExtended(From))
    return extended("from", {bare(Operand)});
  if (isExtended(From) && !To->isVoidType()) {
    if (!isExtended(To) && !Context.hasSameType(To, Context.DoubleTy))
      throw Unsupported{"it converts a long double to `" + To.getAsString() + "`"};
    return isExtended(To) ? print(Operand) : extended("round", {bare(Operand)});
  }
  switch (Cast.getCastKind()) {
  case CK_LValueToRValue:
    File.spell(To, Requires, spaceFor(Cast)); // It may need a feature.
    return accessed(Operand);
  case CK_NullToPointer:
    return "0";
  case CK_ArrayToPointerDecay:
    if (isa<CompoundLiteralExpr>(Operand.IgnoreParens()))
      throw Unsupported{"it points into an array literal"};
    return print(Operand);
  case CK_IntegralToPointer:
  case CK_PointerToIntegral:
    throw Unsupported{"it converts between pointers and integers"};
  case CK_VectorSplat:
    return "(" + Written() + "(" + converted(Operand) + "))";
  case CK_LValueToRValueBitCast:
    OnlyRead.insert(rootOf(Operand));
    [[fallthrough]];
  case CK_BitCast:
    return To->isPointerType()
               ? "(" + Written() + print(Operand) + ")"
               : reinterpret(Operand.isLValue() && File.Interleaves ? accessed(Operand)
                                                                    : bare(Operand),
                             To);
  case CK_FloatingCast: // So that `float half = 0.5` needs no doubles.
    if (llvm::APFloat Value(0.0);
        isa<FloatingLiteral>(Operand) && Cast.EvaluateAsFloat(Value, Context))
      return number(Value, To);
    [[fallthrough]];
  default:
    const std::string Type = Written();
    return (isa<ExplicitCastExpr>(Cast) ? Type : "") + print(Operand);
  }
}

std::string Printer::unary(const UnaryOperator &Operator) {
  const Expr &Operand = *Operator.getSubExpr();
  const UnaryOperatorKind Kind = Operator.getOpcode();
  if (Kind == UO_Extension || Kind == UO_Plus || (Kind == UO_Deref && pointsToVaryingSize(Operand)))
    return print(Operand);
  if (const Expr *Plain = withoutDoubleNot(Operator))
    return print(*Plain);
  if (isa<CompoundLiteralExpr>(Operand.IgnoreParens()) && Kind == UO_AddrOf) {
    // Clang gives a literal no address space, so it goes into a variable.
    const std::string Name = "rcc_literal_" + std::to_string(StringRef(Temporaries).count('\n'));
    Temporaries +=
        "  " + File.declare(Operand.getType().getUnqualifiedType(), Name, Requires) + ";\n";
    return "(" + Name + " = " + bare(Operand) + ", &" + Name + ")";
  }
  if (isExtended(Operand.getType()) && Kind == UO_Minus)
    return extended("negate", {bare(Operand)});
  refuseVaryingSize(Operator);
  const std::string Sign = UnaryOperator::getOpcodeStr(Kind).str();
  const std::string Text = Operator.isIncrementDecrementOp() ? accessed(Operand) : print(Operand);
  if (Operator.isPostfix())
    return Text + Sign;
  return Sign + (Kind == UO_Minus && Text.starts_with('-') ? " " : "") + Text;
}

std::string Printer::binary(const BinaryOperator &Operator) {
  const Expr &Left = *Operator.getLHS(), &Right = *Operator.getRHS();
  const bool OnlyPasses = Operator.getOpcode() == BO_Assign || Operator.isCommaOp();
  if (!OnlyPasses && (isExtended(Left.getType()) || isExtended(Right.getType())))
    return extendedOperator(Operator);
  if (!OnlyPasses && !Operator.isComparisonOp()) {
    refuseVaryingSize(Left);
    refuseVaryingSize(Right);
  }
  if (!Operator.isCommaOp() && !Operator.isLogicalOp())
    requireTarget(Right, targetOf(Left));
  const std::string First = Operator.isAssignmentOp() ? accessed(Left) : print(Left);
  return First + (Operator.isCommaOp() ? "" : " ") + Operator.getOpcodeStr().str() + " " +
         (Operator.isAssignmentOp() ? bare(Right) : print(Right));
}

std::string Printer::subscript(const ArraySubscriptExpr &Element) {
  const std::string Base = print(*Element.getBase());
  if (std::optional Lane = Element.getIdx()->getIntegerConstantExpr(Context);
      Lane && Element.getBase()->getType()->isVectorType())
    return Base + ".s" + llvm::toString(*Lane, 10);
  const std::string Index = bare(*Element.getIdx());
  std::string Stride;
  for (QualType Row = Element.getType(); const auto *Array = Context.getAsVariableArrayType(Row);
       Row = Array->getElementType())
    Stride += " * (" + bare(*Array->getSizeExpr()) + ")";
  return Stride.empty() ? Base + "[" + Index + "]"
                        : "(" + Base + " + (long)(" + Index + ")" + Stride + ")";
}

std::string Printer::zero(QualType Type) {
  if (const ArrayType *Array = Context.getAsArrayType(Type))
    return "{" + zero(Array->getElementType()) + "}";
  if (const RecordDecl *Record = Type->getAsRecordDecl(); Record && !Record->field_empty())
    return "{" + zero(Record->field_begin()->getType()) + "}";
  if (Type->isVectorType())
    return "(" + File.spell(Type.getUnqualifiedType(), Requires) + ")(0)";
  return isExtended(Type) ? "{0}" : "0";
}

std::string Printer::initializer(const InitListExpr &List) {
  QualType Type = List.getType();
  const auto *Vector = Type->getAs<VectorType>();
  if (List.getNumInits() == 0)
    return zero(Type);
  std::vector<std::string> Items;
  for (const Expr *Each : List.inits())
    Items.push_back(Vector ? converted(*Each)
                           : bare(*Each)); // NOLINT(performance-inefficient-vector-operation)
  if (Vector) {
    Items.resize(Vector->getNumElements(), "0");
    return "((" + File.spell(Type.getUnqualifiedType(), Requires) + ")(" + llvm::join(Items, ", ") +
           "))";
  }
  if (const FieldDecl *Chosen = Type->isUnionType() ? List.getInitializedFieldInUnion() : nullptr)
    Items[0].insert(0, "." + File.localName(Chosen->getName()) + " = ");
  return Type->isScalarType() ? Items[0] : "{" + llvm::join(Items, ", ") + "}";
}

std::string Printer::print(const Expr &Value) {
  switch (Value.getStmtClass()) {
  case Stmt::ParenExprClass: {
    const Expr &Inner = *cast<ParenExpr>(Value).getSubExpr();
    const bool IsTight = isa<DeclRefExpr, IntegerLiteral, FloatingLiteral, CallExpr, ParenExpr,
                             MemberExpr, ArraySubscriptExpr>(Inner.IgnoreImpCasts());
    return IsTight ? print(Inner) : "(" + bare(Inner) + ")";
  }
  case Stmt::IntegerLiteralClass:
  case Stmt::CharacterLiteralClass:
  case Stmt::UnaryExprOrTypeTraitExprClass:
  case Stmt::OffsetOfExprClass:
    if (std::optional<llvm::APSInt> Known = Value.getIntegerConstantExpr(Context))
      return integer(Context, *Known, Value.getType());
    throw Unsupported{"it takes the size of an array whose size varies"};
  case Stmt::FloatingLiteralClass:
    return number(cast<FloatingLiteral>(Value).getValue(), Value.getType());
  case Stmt::ConstantExprClass:
  case Stmt::ExprWithCleanupsClass:
    return print(*cast<FullExpr>(Value).getSubExpr());
  case Stmt::MaterializeTemporaryExprClass:
    return print(*cast<MaterializeTemporaryExpr>(Value).getSubExpr());
  case Stmt::GenericSelectionExprClass:
    return "(" + bare(*cast<GenericSelectionExpr>(Value).getResultExpr()) + ")";
  case Stmt::DeclRefExprClass:
    return name(cast<DeclRefExpr>(Value));
  case Stmt::ImplicitCastExprClass:
  case Stmt::CStyleCastExprClass:
  case Stmt::BuiltinBitCastExprClass:
    return conversion(cast<CastExpr>(Value));
  case Stmt::UnaryOperatorClass:
    return unary(cast<UnaryOperator>(Value));
  case Stmt::BinaryOperatorClass:
  case Stmt::CompoundAssignOperatorClass:
    return binary(cast<BinaryOperator>(Value));
  case Stmt::ConditionalOperatorClass: {
    const auto &Choice = cast<ConditionalOperator>(Value);
    requireTarget(*Choice.getFalseExpr(), targetOf(*Choice.getTrueExpr()));
    std::string Text = print(*Choice.getCond());
    if (Choice.getCond()->getType()->isRealFloatingType()) // OpenCL wants an integer here.
      Text = "(" + Text + ") != 0";
    Text += " ? " + print(*Choice.getTrueExpr());
    return Text + " : " + print(*Choice.getFalseExpr());
  }
  case Stmt::ArraySubscriptExprClass:
    return subscript(cast<ArraySubscriptExpr>(Value));
  case Stmt::MemberExprClass: {
    const auto &Member = cast<MemberExpr>(Value);
    return print(*Member.getBase()) + (Member.isArrow() ? "->" : ".") +
           File.localName(Member.getMemberDecl()->getName());
  }
  case Stmt::ExtVectorElementExprClass: {
    const auto &Lanes = cast<ExtVectorElementExpr>(Value);
    const std::string Base = print(*Lanes.getBase());
    return (Lanes.isArrow() ? "(*" + Base + ")" : Base) + "." + Lanes.getAccessor().getName().str();
  }
  case Stmt::ConvertVectorExprClass:
    Requires.use(File.verbatim("RCC_CONVERT", "#ifndef RCC_CONVERT\n"
                                              "#define RCC_CONVERT(type, x) convert_##type(x)\n"
                                              "#endif\n"));
    return "RCC_CONVERT(" + File.spell(Value.getType(), Requires) + ", " +
           bare(*cast<ConvertVectorExpr>(Value).getSrcExpr()) + ")";
  case Stmt::InitListExprClass:
    return initializer(cast<InitListExpr>(Value));
  case Stmt::ImplicitValueInitExprClass:
    return zero(Value.getType());
  case Stmt::CompoundLiteralExprClass: {
    std::string Items = print(*cast<CompoundLiteralExpr>(Value).getInitializer());
    if (Value.getType()->isVectorType())
      return Items;
    return "(" + File.spell(Value.getType(), Requires) + ")" +
           (Items.starts_with('{') ? Items : "{" + Items + "}");
  }
  case Stmt::StmtExprClass:
    return valueOfBlock(cast<StmtExpr>(Value));
  case Stmt::CallExprClass:
    return call(cast<CallExpr>(Value));
  case Stmt::AtomicExprClass:
    return atomic(cast<AtomicExpr>(Value));
  case Stmt::StringLiteralClass:
    throw Unsupported{"it uses a string"};
  default:
    throw Unsupported{std::string("it has an expression that OpenCL lacks, a ") +
                      Value.getStmtClassName()};
  }
}

} // namespace rcc::opencl
