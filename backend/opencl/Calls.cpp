// Calls.cpp: what the Printer writes for a call, and for the operators that become calls.
//
// A callee is the first of these that exists: its stand-in in rt_headers/rcc_device.h; its own
// body; a function of OpenCL's.
#include "backend/opencl/Printer.h"

#include "backend/Types.h"

#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace rcc::opencl {
namespace {

StringRef nameOfCallee(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee)
    throw Unsupported{"it calls a function through a pointer"};
  return Callee->getName();
}

StringRef withoutBuiltin(StringRef Name) {
  Name.consume_front("__builtin_");
  Name.consume_front("elementwise_");
  return Name;
}

/// OpenCL adds only integers atomically. The arguments are the type, its bits and the exchange.
constexpr const char *AtomicAddition =
    R"(static {0} rcc_atomic_add_{0}(__global {0} *total, {0} term) {{
  union {{ {0} value; {1} bits; } old, sum;
  do {{
    old.value = *(volatile __global {0} *)total;
    sum.value = old.value + term;
  } while ({2}((volatile __global {1} *)total, old.bits, sum.bits) != old.bits);
  return old.value;
}
)";

} // namespace

bool Printer::isIdle(const Expr &Statement) const {
  if (const auto *Cast = dyn_cast<CStyleCastExpr>(&Statement))
    return !Cast->HasSideEffects(Context) && Cast->getType()->isVoidType();
  const auto *Call = dyn_cast<CallExpr>(&Statement);
  return Call &&
         llvm::is_contained({"rcc_independent", "assume", "assume_separate_storage", "prefetch"},
                            Call->getBuiltinCallee() ? withoutBuiltin(nameOfCallee(*Call))
                            : nameOfCallee(*Call).starts_with("rcc_") ? nameOfCallee(*Call)
                                                                      : "");
}

const Piece *Printer::calleeOf(const CallExpr &Call) {
  StringRef Name = nameOfCallee(Call);
  const FunctionDecl *Callee = Call.getDirectCallee()->getDefinition(), *StandIn = nullptr;
  if (isFromRuntime(*Call.getDirectCallee()) && Name.consume_front("rcc_"))
    StandIn = File.find<FunctionDecl>("rcc_device_" + Name);
  else if (Call.getBuiltinCallee() && withoutBuiltin(Name).starts_with("mem"))
    StandIn = File.find<FunctionDecl>("rcc_device_" + withoutBuiltin(Name));
  if (!StandIn && (!Callee || (Call.getBuiltinCallee() && !isUsersOwn(*Callee))))
    return nullptr;
  std::vector<Space> Spaces;
  for (const Expr *Argument : Call.arguments())
    if (!StandIn || !isTask(Argument->getType()))
      Spaces.push_back(spaceFor(*Argument));
  return &File.function(StandIn ? *StandIn : *Callee, std::move(Spaces));
}

std::string Printer::invoke(const Piece &Callee, std::vector<std::string> Arguments) {
  llvm::append_range(Arguments, File.hiddenArguments(Callee.Requires));
  return Requires.use(Callee) + "(" + llvm::join(Arguments, ", ") + ")";
}

std::string Printer::call(const CallExpr &Call) {
  const StringRef Name = nameOfCallee(Call);
  if (Name == "rcc_device_self") {
    Requires.Traits |= device::GivesUp;
    return SelfName.str();
  }
  if (Name.starts_with("rcc_launch_"))
    throw Unsupported{"it launches another kernel"};
  if (Name == "rcc_device_buffer_of")
    Requires.Traits |= device::Allocates;
  const Piece *Callee = calleeOf(Call);
  if (!Callee)
    return builtin(Call);
  std::vector<std::string> Arguments;
  for (const Expr *Argument : Call.arguments())
    if (!isTask(Argument->getType()))
      Arguments.push_back(bare(*Argument));
  return invoke(*Callee, std::move(Arguments));
}

std::string Printer::builtin(const CallExpr &Call) {
  StringRef Name = Call.getBuiltinCallee() ? withoutBuiltin(nameOfCallee(Call)) : "";
  QualType Result = Call.getType();
  if (Name == "expect")
    return "(" + bare(*Call.getArg(0)) + ")";
  if (llvm::APFloat Value(0.0);
      Name.starts_with("nan") || Name.starts_with("inf") || Name.starts_with("huge_val"))
    if (Call.EvaluateAsFloat(Value, Context))
      return number(Value, Result);
  if (Name == "abs" || Name == "labs" || Name == "llabs")
    Name = Result->hasFloatingRepresentation() ? "fabs" : "abs";
  const StringRef Function = mathsFunction(Name);
  if (Function.empty() || isExtended(Call.getArg(0)->getType())) {
    StringRef Shown = nameOfCallee(Call);
    Shown.consume_front("rcc_");
    throw Unsupported{"it calls `" + Shown.str() + "`, which a device lacks"};
  }
  std::vector<std::string> Arguments(Call.getNumArgs());
  for (auto [Text, Argument] : llvm::zip(Arguments, Call.arguments()))
    Text = converted(*Argument);
  const std::string Text = Function.str() + "(" + llvm::join(Arguments, ", ") + ")";
  return Function == "abs" ? reinterpret(Text, Result) : Text; // OpenCL's is unsigned.
}

std::string Printer::atomic(const AtomicExpr &Operation) {
  QualType Type = Operation.getType().getUnqualifiedType();
  const std::uint64_t Bits = Type->isRealType() ? Context.getTypeSize(Type) : 0;
  if (Operation.getOp() != AtomicExpr::AO__atomic_fetch_add || (Bits != 32 && Bits != 64) ||
      targetOf(*Operation.getPtr()) != Space::Global)
    throw Unsupported{"it has an atomic operation other than adding to 32 or 64 shared bits"};
  const unsigned Feature = Bits == 32 ? device::Atomics : device::LongAtomics;
  const std::string Name = File.spell(Type, Requires), Prefix = Bits == 32 ? "atomic" : "atom";
  std::string Function = Prefix + "_add";
  if (Type->isRealFloatingType())
    Function = Requires.use(File.verbatim(
        "rcc_atomic_add_" + Name,
        llvm::formatv(AtomicAddition, Name, Bits == 32 ? "int" : "long", Prefix + "_cmpxchg").str(),
        Feature | (Bits == 32 ? 0 : device::Doubles)));
  Requires.Traits |= Feature;
  const std::string Total = bare(*Operation.getPtr());
  return Function + "(" + Total + ", " + converted(*Operation.getVal1()) + ")";
}

std::string Printer::extended(StringRef Name, const std::vector<std::string> &Arguments) {
  const unsigned Loops = Requires.Traits & device::Loops; // These are too brief to count.
  std::string Text = invoke(File.function(*File.find<FunctionDecl>("rcc_extended_" + Name),
                                          std::vector(Arguments.size(), Space::Global)),
                            Arguments);
  Requires.Traits = (Requires.Traits & ~unsigned{device::Loops}) | Loops;
  return Text;
}

std::string Printer::extendedOperator(const BinaryOperator &Operator) {
  const Expr &Left = *Operator.getLHS();
  const bool Assigns = Operator.isCompoundAssignmentOp();
  if (Operator.isLogicalOp() ||
      (Assigns && (Left.HasSideEffects(Context) || !isExtended(Left.getType()))))
    throw Unsupported{"it applies `" + Operator.getOpcodeStr().str() + "` to a long double"};
  const std::vector<std::string> Operands = {bare(Left), bare(*Operator.getRHS())};
  if (Operator.isComparisonOp())
    return "(" + extended("compare", Operands) + " " + Operator.getOpcodeStr().str() + " 0)";
  const char Sign = Operator.getOpcodeStr().front();
  const std::string Result = extended(Sign == '+'   ? "add"
                                      : Sign == '-' ? "subtract"
                                      : Sign == '*' ? "multiply"
                                                    : "divide",
                                      Operands);
  return Assigns ? print(Left) + " = " + Result : Result;
}

} // namespace rcc::opencl
