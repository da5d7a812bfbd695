// PrintRegion.cpp: writes a region as dialect C.
//
// The region itself, each kernel and each subroutine become one function. What a kernel or a
// subroutine captures is passed under the same name, so its body needs no rewriting.
#include "frontend/emit/PrintRegion.h"

#include "frontend/emit/Expressions.h"
#include "frontend/emit/Text.h"

namespace rcc {

using ir::Op;
using ir::Opcode;

namespace {

/// What all the functions of the file share.
struct File {
  ir::Unit &Code;
  Region &Result;
  std::string Prefix;
  bool IsExplained; ///< It tells jit_explain() which loops it has reached.
  Expressions Values;
  Text Helpers; ///< Kernels and subroutines, each before its first use.
  std::map<const ir::Subroutine *, std::string> RoutineNames;
};

/// Where a loop stands, for jit_explain().
struct Nesting {
  std::optional<int> Outermost, Kernel;
};

class FunctionPrinter {
public:
  enum Kind : std::uint8_t { Entry, Kernel, Subroutine };

  FunctionPrinter(File &Shared, Kind Is, Nesting Around, std::string ResultType = {})
      : Shared(Shared), Values(Shared.Values), Is(Is), Around(Around),
        ResultType(std::move(ResultType)) {
    Out.Depth = 1;
  }

  void block(const ir::Block &Body, const Op *EndsScope = nullptr) {
    for (const Op *Each : Body.Ops)
      statement(*Each, Each == Body.Ops.back() ? EndsScope : nullptr);
  }

  void exits() {
    for (int Number : UsedExits) {
      const Exit &Way = Shared.Result.Exits[Number];
      Out.line("");
      Out.label(labelOf(Number));
      if (Way.Resume)
        Out.line("// R goes on at point " + std::to_string(Way.Resume->Number) + ".");
      block(*Shared.Code.Exits[Number]);
      Out.line("return why;");
    }
  }

  Text finish(const std::string &Signature) const {
    Text Whole;
    Whole.open(Signature);
    if (Is != Subroutine && UsesTask)
      Whole.line("rcc_task *const task = rcc_current_task();");
    if (Is == Entry)
      Whole.line("int why;");
    else if (UsesSlots)
      Whole.line("rcc_slot out[" + std::to_string(Shared.Result.OutputSlots) + "];");
    for (const auto &[Ty, Names] : Hoisted)
      for (std::size_t First = 0; First < Names.size(); First += NamesPerLine)
        Whole.line(declaration(Ty, llvm::join(llvm::ArrayRef(Names).drop_front(First).take_front(
                                                  NamesPerLine),
                                              typeInC(Ty).ends_with('*') ? ", *" : ", ")) +
                   ";");
    Whole.append(Out);
    Whole.close();
    Whole.line("");
    return Whole;
  }

  /// `type name`, or only `name` if it has to be declared at the top of the function.
  std::string declare(const Op &Value) {
    if (Values.isLocal(Value))
      return declaration(Value.Ty, Values.nameOf(Value));
    return Hoisted[Value.Ty].emplace_back(Values.nameOf(Value));
  }

  Text Out;

private:
  static constexpr std::size_t NamesPerLine = 6;
  static constexpr int Tightest = 7; ///< Asks for parentheses around anything but an atom.

  std::string labelOf(int ExitNumber) const {
    return Shared.Result.Exits[ExitNumber].Resume ? "exit_" + std::to_string(ExitNumber)
                                                  : "done_" + std::to_string(ExitNumber);
  }

  /// Leaves with the reason `Why` unless `Condition` holds; always, if there is none.
  void fail(const Op &At, const std::string &Condition, std::string Why = {}) {
    Why = Why.empty() ? std::to_string(At.GuardNumber) : Why;
    if (Is == Entry) {
      int ExitNumber = Shared.Result.Guards[At.GuardNumber].Exit;
      UsedExits.insert(ExitNumber);
      Out.line(Condition.empty()
                   ? "why = " + Why + "; goto " + labelOf(ExitNumber) + ";"
                   : "RCC_GUARD(" + Condition + ", " + Why + ", " + labelOf(ExitNumber) + ");");
    } else if (At.isMarked(ir::mark::Deferred)) {
      Out.line("rcc_require(context, " + Condition + ");");
    } else if (Is == Kernel) {
      Out.line("RCC_ABANDON_UNLESS(" + (Condition.empty() ? "0" : Condition) + ");");
    } else {
      Out.line((Condition.empty() ? "" : "if (RCC_UNLIKELY(!(" + Condition + "))) ") + "return (" +
               ResultType + "){.failed = " + Why + " + 1};");
    }
  }

  void check(const Op &Test) {
    std::string Within =
        "rcc_within(" + Values.list(llvm::ArrayRef(Test.Operands).take_front(2)) + ")";
    fail(Test, Test.Operands[2]->isFalse()
                   ? Within
                   : "RCC_LIKELY(" + Within + ") || " + Values.use(*Test.Operands[2], Tightest));
  }

  void conditional(const Op &If, const Op *EndsScope) {
    bool OnlyElse = If.Bodies[0]->Ops.empty();
    std::string Test =
        OnlyElse ? "!" + Values.use(*If.Operands[0], Tightest) : Values.use(*If.Operands[0]);
    if (If.isMarked(ir::mark::Rare))
      Test = (If.isMarked(ir::mark::Recurring) ? "RCC_SELDOM(" : "RCC_UNLIKELY(") + Test + ")";
    Out.open("if (" + Test + ")");
    block(*If.Bodies[OnlyElse ? 1 : 0], EndsScope);
    if (!OnlyElse && !If.Bodies[1]->Ops.empty()) {
      Out.reopen("else");
      block(*If.Bodies[1], EndsScope);
    }
    Out.close();
  }

  Nesting enter(const Op &Loop) const {
    int Number = Loop.Facts->Site;
    Nesting Inner{Around.Outermost.value_or(Number),
                  Loop.is(Opcode::Launch) ? Number : Around.Kernel};
    ReportedLoop &Reported = Shared.Result.Sites[Number];
    if (Loop.Facts->Repeats) {
      Reported.Outermost =
          Loop.is(Opcode::Launch) ? Number : Reported.Outermost.value_or(Inner.Outermost.value());
      Reported.Kernel = Reported.Kernel ? Reported.Kernel : Inner.Kernel;
    }
    return Inner;
  }

  void note(const Op &Loop) {
    if (!Shared.IsExplained)
      return;
    UsesTask = true;
    Out.line("rcc_note_loop(task, " + std::to_string(Loop.Facts->Site) + ");");
  }

  void loop(const Op &Loop) {
    if (!Around.Outermost)
      note(Loop);
    // To take doubles out of lanes for long double costs more than lanes save.
    if (llvm::any_of(Loop.Bodies[0]->Ops,
                     [](const Op *Each) { return Each->Ty == ir::Type::Extended; }))
      Out.line("#pragma clang loop vectorize(disable)");
    if (const Op *Counter = Loop.Facts->Counter) {
      const std::string &Name = Values.nameOf(*Counter);
      Out.open("for (" + declare(*Counter) + " = 0; " + Name + " < " +
               Values.use(*Loop.Operands[0]) + "; " + Name + "++)");
    } else {
      Out.open("for (;;)");
    }
    Nesting Outer = std::exchange(Around, enter(Loop));
    int OuterSite = std::exchange(Out.Site, Loop.Facts->Site);
    block(*Loop.Bodies[0]);
    Out.Site = OuterSite;
    Around = Outer;
    Out.close();
  }

  /// Writes the accumulator type, the initializer, the combiner and the pragma.
  void reductionParts(const ir::Reduction &Parts, const std::string &Name,
                      llvm::ArrayRef<std::string> Fields) {
    Text &To = Shared.Helpers;
    To.open("typedef struct");
    for (auto [Variable, Field] : llvm::zip(Parts.Variables, Fields))
      To.line(declaration(Variable->Ty, Field) + ";");
    To.close(" " + Name + "_state;");
    To.open("static void " + Name + "_start(" + Name + "_state *state)");
    for (auto [Identity, Field] : llvm::zip(Parts.Identity, Fields))
      To.line("state->" + Field + " = " + Values.use(*Identity) + ";");
    To.close();

    Values.survey(*Parts.Combiner);
    for (auto [Left, Right, Merged, Field] :
         llvm::zip(Parts.Left, Parts.Right, Parts.Merged, Fields)) {
      Values.rename(*Left, "state->" + Field);
      Values.rename(*Right, "other->" + Field);
      Values.surveyUse(*Merged);
    }
    FunctionPrinter Combiner(Shared, Kernel, {});
    Combiner.block(*Parts.Combiner);
    for (auto [Merged, Field] : llvm::zip(Parts.Merged, Fields))
      Combiner.Out.line("state->" + Field + " = " + Values.use(*Merged) + ";");
    To.append(Combiner.finish("static void " + Name + "_merge(" + Name + "_state *state, const " +
                              Name + "_state *other)"));
    To.line("#pragma rcc reduce(" + Name + ") static initializer(" + Name + "_start) accumulator(" +
            Name + "_step) combiner(" + Name + "_merge)");
  }

  void launch(const Op &Launch) {
    const std::optional<ir::Reduction> &Reduces = Launch.Facts->Reduces;
    llvm::ArrayRef<Op *> Totals =
        Reduces ? llvm::ArrayRef(Reduces->Variables) : llvm::ArrayRef<Op *>();
    std::string Name = Values.freshName(Shared.Prefix + (Reduces ? "reduction" : "kernel"));
    Shared.Result.Sites[Launch.Facts->Site].KernelNames.push_back(Name);
    const bool IsGrid = Launch.Operands.size() == 2; // See CollapseNests.cpp.
    const std::string Extent = Values.list(Launch.Operands);
    std::vector<std::string> Parameters,
        Arguments = {Name, IsGrid ? "rcc_grid2(" + Extent + ")" : Extent}, Fields;
    for (const Op *Total : Totals) {
      Fields.push_back(Values.nameOf(*Total));
      Values.rename(*Total, "state->" + Fields.back());
    }
    if (Reduces) {
      reductionParts(*Reduces, Name, Fields);
      Parameters.push_back(Name + "_state *state");
      Arguments.push_back("&" + Name + "_result");
      Out.line(Name + "_state " + Name + "_result;");
    }
    for (Op *Captured : ir::capturedBy(*Launch.Bodies[0]))
      if (!llvm::is_contained(Totals, Captured)) {
        Arguments.push_back(Values.nameOf(*Captured));
        Parameters.push_back("RCC_UNIFORM " +
                             declaration(Captured->Ty, (Captured->isPointer() ? "restrict " : "") +
                                                           Arguments.back()));
      }
    llvm::append_values(Parameters, "rcc_context context", "rcc_index x");
    if (IsGrid)
      Parameters.emplace_back("rcc_index y");

    FunctionPrinter Element(Shared, Kernel, enter(Launch));
    Element.Out.Site = Launch.Facts->Site;
    for (const Op *Each : Launch.Bodies[0]->Ops)
      if (Each->is(Opcode::Counter))
        Values.rename(*Each, "y");
    Values.rename(*Launch.Facts->Counter, "x");
    Element.block(*Launch.Bodies[0]);
    Shared.Helpers.append(Element.finish(
        (Reduces ? "static void " + Name + "_step(" : "static void RCC_KERNEL " + Name + "(") +
        llvm::join(Parameters, ", ") + ")"));

    std::string Status = Values.freshName("abandoned");
    Out.line("int " + Status + " = " + (Reduces ? "rcc_reduce(" : "rcc_foreach(") +
             llvm::join(Arguments, ", ") + ");");
    note(Launch);
    fail(Launch, "!" + Status);
    for (auto [Total, Field] : llvm::zip(Totals, Fields)) {
      Values.rename(*Total, Field);
      Out.line(llvm::join_items("", Field, " = ", Name, "_result.", Field, ";"));
    }
  }

  void defineRoutine(const ir::Subroutine &Routine, const std::string &Name,
                     llvm::ArrayRef<Op *> Captured) {
    std::vector<std::string> Parameters = {"rcc_task *task"};
    for (const Op *Parameter : llvm::concat<Op *const>(Routine.Parameters, Captured))
      Parameters.push_back(declaration(Parameter->Ty, Values.nameOf(*Parameter)));
    std::string Returned = Name + "_result";
    FunctionPrinter Body(Shared, Subroutine, {Around.Outermost.value_or(-1), Around.Kernel},
                         Returned);
    Body.block(*Routine.Body);
    Body.Out.line("return (" + Returned + "){" + Values.list(Routine.Results) +
                  (Routine.Results.empty() ? "0};" : ", 0};"));

    Text &To = Shared.Helpers;
    To.open("typedef struct");
    for (auto [Position, Result] : llvm::enumerate(Routine.Results))
      To.line(declaration(Result->Ty, "r" + std::to_string(Position)) + ";");
    To.line("int failed; // One more than the number of the guard that failed.");
    To.close(" " + Returned + ";");
    To.append(Body.finish("static RCC_RECURSIVE " + Returned + " " + Name + "(" +
                          llvm::join(Parameters, ", ") + ")"));
  }

  void invoke(const Op &Call) {
    const ir::Subroutine &Routine = *Call.Callee;
    std::vector<Op *> Captured = ir::capturedBy(*Routine.Body, Routine.Results);
    auto [Known, IsNew] = Shared.RoutineNames.try_emplace(&Routine);
    if (IsNew)
      defineRoutine(Routine, Known->second = Values.freshName(Shared.Prefix + Routine.Name),
                    Captured);
    auto Arguments = Call.Operands;
    llvm::append_range(Arguments, Captured);
    const std::string &Name = Values.nameOf(Call);
    Out.line(Known->second + "_result " + Name + " = " + Known->second +
             (Arguments.empty() ? "(task" : "(task, ") + Values.list(Arguments) + ");");
    fail(Call, "!" + Name + ".failed", Name + ".failed - 1");
  }

  /// A Goto to `EndsScope` would only fall through.
  void statement(const Op &Each, const Op *EndsScope) {
    auto Operand = [&](int Position) { return Values.use(*Each.Operands[Position]); };
    UsesTask |= Each.Callee || llvm::any_of(Each.Operands, [](const Op *Used) {
                  return Used->Symbol == rt::Task;
                });
    UsesSlots |= Each.is(Opcode::Output) || Each.Symbol == rt::Operate || Each.Symbol == rt::Box;
    switch (Each.Code) {
    case Opcode::Parameter:
    case Opcode::Counter:
      return;
    case Opcode::Variable:
      if (std::string Declared = declare(Each); Declared != Values.nameOf(Each))
        Out.line(Declared + ";");
      return;
    case Opcode::Array:
      return Out.line(declaration(pointeeOf(Each.Ty), Values.nameOf(Each)) + "[" +
                      std::to_string(Each.Length) + "];");
    case Opcode::Write:
      return Out.line(Values.nameOf(*Each.Operands[0]) + " = " + Operand(1) + ";");
    case Opcode::Store:
      return Out.line(Operand(0) + "[" + Operand(1) + "] = " + Operand(2) + ";");
    case Opcode::Output:
      return Out.line("out" + Each.Slot.str() + " = " + Operand(0) + ";");
    case Opcode::Guard:
      return fail(Each, Each.Operands[0]->isFalse() ? "" : Operand(0));
    case Opcode::Check:
      return check(Each);
    case Opcode::Poll:
      return fail(Each, "rcc_may_continue()");
    case Opcode::If:
      return conditional(Each, EndsScope);
    case Opcode::Loop:
      return loop(Each);
    case Opcode::Launch:
      return launch(Each);
    case Opcode::Invoke:
      return invoke(Each);
    case Opcode::Scope:
      block(*Each.Bodies[0], &Each);
      if (Labels.contains(&Each))
        Out.label(Labels[&Each]);
      return;
    case Opcode::Goto:
      if (Each.Target != EndsScope && !Labels.contains(Each.Target))
        Labels[Each.Target] = Values.freshName("after");
      if (Each.Target != EndsScope)
        Out.line("goto " + Labels[Each.Target] + ";");
      return;
    default:
      if (Each.Ty == ir::Type::Void)
        Out.line(Values.definition(Each) + ";");
      else if (!Values.tryInline(Each))
        Out.line(declare(Each) + " = " + Values.definition(Each) + ";");
    }
  }

  File &Shared;
  Expressions &Values;
  Kind Is;
  Nesting Around;
  std::string ResultType;
  std::map<ir::Type, std::vector<std::string>> Hoisted;
  std::map<const Op *, std::string> Labels;
  std::set<int> UsedExits;
  bool UsesTask = false, UsesSlots = false;
};

} // namespace

void printRegion(ir::Unit &Code, const RegionOptions &Options, Region &Result) {
  File Shared{Code, Result, Options.Prefix, !Options.IsPortable, {}, {}, {}};
  Shared.Values.Unbraced = {Code.Prologue, Code.Body};
  Shared.Values.survey(*Code.Prologue);
  Shared.Values.survey(*Code.Body);
  for (ir::Block *Exit : Code.Exits)
    Shared.Values.survey(*Exit);

  FunctionPrinter Entry(Shared, FunctionPrinter::Entry, {});
  Entry.block(*Code.Prologue);
  Entry.block(*Code.Body);
  Entry.exits();

  Text Whole;
  if (Options.Prefix.empty()) {
    Whole.line("#pragma rcc version(1)");
    Whole.line("#pragma rcc slice(off)");
  }
  if (Options.Math == MathMode::Fast)
    Whole.line("#pragma clang fp contract(fast) reassociate(on)");
  if (!Code.Subroutines.empty())
    Whole.line("#define BUFFERS " + std::to_string(Result.Buffers));
  Whole.line("");
  Whole.append(Shared.Helpers);
  Whole.append(Entry.finish("int " + Options.Prefix + std::string(EntryName) +
                            "(const rcc_slot *restrict in, rcc_slot *restrict out)"));
  if (!Code.Subroutines.empty())
    Whole.line("#undef BUFFERS");
  for (auto [Index, Line] : llvm::enumerate(Whole.Lines))
    if (Line.Site >= 0)
      Result.Sites[Line.Site].Lines.insert(Index + 1);
  Result.Source = Whole.str();
}

} // namespace rcc
