// Statements.cpp: the Printer's functions and statements.
#include "backend/opencl/Printer.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace rcc::opencl {
namespace {

bool jumps(const Stmt *Code) {
  return Code && (isa<BreakStmt, ContinueStmt>(Code) || llvm::any_of(Code->children(), jumps));
}

/// The statements of a macro's `do { ... } while (0)`, if they can stand without it.
const CompoundStmt *unwrapped(const DoStmt &Loop) {
  const auto *Test = dyn_cast<IntegerLiteral>(Loop.getCond());
  const auto *Body = dyn_cast<CompoundStmt>(Loop.getBody());
  return Test && Test->getValue() == 0 && Body && !jumps(Body) ? Body : nullptr;
}

} // namespace

void Printer::defineFunction(const FunctionDecl &Function, ArrayRef<Space> Arguments) {
  if (Function.isVariadic())
    throw Unsupported{"it calls `" + Function.getNameAsString() + "`, which is variadic"};
  Current = &Function;
  std::vector<std::string> Parameters;
  for (auto [Parameter, Into] : llvm::zip(Function.parameters(), Arguments))
    if (!isTask(Parameter->getType())) {
      Targets[Parameter] = Into;
      Parameters.push_back(
          File.declare(Parameter->getType(), File.localName(Parameter->getName()), Requires, Into));
    }
  noteAssignments(*Function.getBody());
  block("", *Function.getBody());
  Out.insert(Out.find('\n') + 1, Temporaries);
  llvm::append_range(Parameters, File.hiddenArguments(Requires, &Requires));
  Made.Returns = targetOf(Function).value_or(Space::Global);
  const std::string List = Parameters.empty() ? "void" : llvm::join(Parameters, ", ");
  Made.Text =
      (Function.hasAttr<NoInlineAttr>() ? "static __attribute__((noinline)) " : "static ") +
      File.declare(Function.getReturnType(), Made.Name + "(" + List + ")", Requires, Made.Returns) +
      " " + Out;
}

void Printer::defineConstant(const VarDecl &Variable) {
  Made.Text = "__constant " + File.declare(Variable.getType(), Made.Name, Requires) + " = " +
              bare(*Variable.getInit()) + ";\n";
}

void Printer::line(const std::string &Text) {
  Out += std::string(2 * std::size_t{Depth}, ' ') + Text + "\n";
}

void Printer::block(const std::string &Opening, const Stmt &Body, const std::string &Closing) {
  line(Opening + "{");
  ++Depth;
  if (const auto *Several = dyn_cast<CompoundStmt>(&Body))
    for (const Stmt *Each : Several->body())
      statement(*Each);
  else
    statement(Body);
  --Depth;
  if (!Closing.empty())
    line(Closing);
}

/// Empty if it needs no declaration here.
std::string Printer::local(const VarDecl &Variable) {
  if (Variable.hasGlobalStorage() || isTask(Variable.getType()))
    return "";
  QualType Type = Variable.getType();
  if (const RecordDecl *Record = Type->getPointeeOrArrayElementType()->getAsRecordDecl();
      Record && Record->hasFlexibleArrayMember())
    throw Unsupported{"it keeps a vector handle in a variable"};
  const std::optional<Space> Into = Type->isPointerType() ? targetOf(Variable) : std::nullopt;
  std::string Text = File.declare(Type, File.localName(Variable.getName()), Requires,
                                  Into.value_or(Space::Global));
  if (!Variable.getInit())
    return Text;
  requireTarget(*Variable.getInit(), Into);
  return Text + " = " + bare(*Variable.getInit());
}

void Printer::conditional(const IfStmt &If, const std::string &Before) {
  const Stmt *Else = If.getElse();
  block(Before + "if (" + bare(*If.getCond()) + ") ", *If.getThen(), Else ? "" : "}");
  if (const auto *Next = dyn_cast_or_null<IfStmt>(Else))
    conditional(*Next, "} else ");
  else if (Else)
    block("} else ", *Else);
}

void Printer::loop(const Stmt &Code) {
  Requires.Traits |= device::Loops;
  if (const auto *While = dyn_cast<WhileStmt>(&Code))
    return block("while (" + bare(*While->getCond()) + ") ", *While->getBody());
  if (const auto *Do = dyn_cast<DoStmt>(&Code))
    return block("do ", *Do->getBody(), "} while (" + bare(*Do->getCond()) + ");");
  const auto &For = cast<ForStmt>(Code);
  const auto *Declared = dyn_cast_or_null<DeclStmt>(For.getInit());
  const bool DeclaresSeveral = Declared && !Declared->isSingleDecl();
  auto Clause = [&](const Stmt *Part) { return Part ? bare(*cast<Expr>(Part)) : ""; };
  std::string Start;
  if (DeclaresSeveral) {
    line("{");
    ++Depth;
    statement(*Declared);
  } else {
    Start = Declared ? local(*cast<VarDecl>(Declared->getSingleDecl())) : Clause(For.getInit());
  }
  const std::string Test = Clause(For.getCond()), Step = Clause(For.getInc());
  block("for (" + Start + (Test.empty() ? ";" : "; ") + Test + (Step.empty() ? ";" : "; ") + Step +
            ") ",
        *For.getBody());
  if (DeclaresSeveral) {
    --Depth;
    line("}");
  }
}

std::string Printer::valueOfBlock(const StmtExpr &Block) {
  std::string Outer = std::exchange(Out, "");
  block("(", *Block.getSubStmt(), "})");
  return StringRef(std::exchange(Out, std::move(Outer))).trim().str();
}

void Printer::statement(const Stmt &Code) {
  if (const auto *Value = dyn_cast<Expr>(&Code)) {
    if (!isIdle(*Value))
      line(bare(*Value) + ";");
    return;
  }
  switch (Code.getStmtClass()) {
  case Stmt::NullStmtClass:
    return;
  case Stmt::CompoundStmtClass:
    return block("", Code);
  case Stmt::AttributedStmtClass:
    return statement(*cast<AttributedStmt>(Code).getSubStmt());
  case Stmt::DeclStmtClass:
    for (const Decl *Each : cast<DeclStmt>(Code).decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each))
        if (std::string Text = local(*Variable); !Text.empty())
          line(Text + ";");
    return;
  case Stmt::IfStmtClass:
    return conditional(cast<IfStmt>(Code), "");
  case Stmt::DoStmtClass:
    if (const CompoundStmt *Body = unwrapped(cast<DoStmt>(Code)))
      return statement(Body->size() == 1 && !isa<DeclStmt>(Body->body_front()) ? *Body->body_front()
                                                                               : *Body);
    [[fallthrough]];
  case Stmt::WhileStmtClass:
  case Stmt::ForStmtClass:
    return loop(Code);
  case Stmt::SwitchStmtClass:
    return block("switch (" + bare(*cast<SwitchStmt>(Code).getCond()) + ") ",
                 *cast<SwitchStmt>(Code).getBody());
  case Stmt::CaseStmtClass: {
    const auto &Case = cast<CaseStmt>(Code);
    line("case " + bare(*Case.getLHS()) + (Case.getRHS() ? " ... " + bare(*Case.getRHS()) : "") +
         ":;");
    return statement(*Case.getSubStmt());
  }
  case Stmt::DefaultStmtClass:
    line("default:;");
    return statement(*cast<DefaultStmt>(Code).getSubStmt());
  case Stmt::LabelStmtClass:
    line(File.localName(cast<LabelStmt>(Code).getName()) + ":;");
    return statement(*cast<LabelStmt>(Code).getSubStmt());
  case Stmt::GotoStmtClass:
    return line("goto " + File.localName(cast<GotoStmt>(Code).getLabel()->getName()) + ";");
  case Stmt::BreakStmtClass:
    return line("break;");
  case Stmt::ContinueStmtClass:
    return line("continue;");
  case Stmt::ReturnStmtClass: {
    const Expr *Result = cast<ReturnStmt>(Code).getRetValue();
    if (Result && Result->getType()->isPointerType())
      requireTarget(*Result, targetOf(*Current));
    return line(Result ? "return " + bare(*Result) + ";" : "return;");
  }
  default:
    throw Unsupported{isa<AsmStmt>(Code) ? "it has assembly code" : "it has a computed `goto`"};
  }
}

} // namespace rcc::opencl
