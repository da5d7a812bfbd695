// WritePortable.cpp: edits the text of a region, so that it stays as readable as it was.
//
//   static void RCC_KERNEL k(RCC_UNIFORM double *y, rcc_context context, rcc_index x) { y[x] = 0; }
//   rcc_foreach(k, n, y)
//
//   static int k(rcc_task *task, double *y, rcc_index begin, rcc_index end) { for (...) y[x] = 0; }
//   rcc_run_loop(task, &k_loop, k_range, &(k_arguments){y}, n, NULL)
//
// It also leaves nothing for `-Wall` to say, since CRAN allows no pragma that hides a warning.
#include "backend/portable/WritePortable.h"

#include "backend/CheckLaunches.h"
#include "backend/Walk.h"
#include "backend/slicer/Source.h"

#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace rcc {
namespace {

using slicer::Edit;
using slicer::Extract;

bool isCallOf(const Stmt *Statement, StringRef Name) {
  const auto *Call = dyn_cast_or_null<CallExpr>(Statement);
  return Call && Call->getDirectCallee() && Call->getDirectCallee()->getName() == Name;
}

/// Whether running it may take more than a moment.
bool repeats(const Stmt *Statement) {
  const auto *Call = dyn_cast_or_null<CallExpr>(Statement);
  return Statement && (isa<ForStmt>(Statement) ||
                       (Call && !Call->getBuiltinCallee() && !Call->getDirectCallee()->hasBody() &&
                        !Call->getDirectCallee()->hasAttr<ConstAttr>()) ||
                       llvm::any_of(Statement->children(), repeats));
}

std::string indented(StringRef Lines) {
  std::string Text;
  for (const StringRef Line : llvm::split(Lines.trim('\n'), '\n'))
    Text += (Line.empty() ? "" : "  ") + Line.str() + "\n";
  return Text;
}

class Writer {
public:
  Writer(ASTContext &Context, ArrayRef<CheckedKernel> Kernels) : File(Context), Kernels(Kernels) {}

  void rewrite(FunctionDecl &Function, bool IsExported) {
    const CheckedKernel *Kernel = llvm::find_if(
        Kernels, [&](const CheckedKernel &Each) { return Each.Functions[0] == &Function; });
    const bool IsKernel = Kernel != Kernels.end();
    Own.clear();
    Polls = Defers = false;
    Ticks = IsKernel || IsExported ? "&ticks" : "&task->ticks"; // A recursion goes on counting.
    rewriteVariables(Function);
    rewriteCalls(Function.getBody(), true);

    const Extract Braces = extentOf(*Function.getBody());
    const std::string Body = File.edited({Braces.Begin + 1, Braces.End - 1}, Own);
    const std::string Counter = Polls && (IsKernel || IsExported) ? "\n  unsigned ticks = 0;" : "";
    const Extract Whole = File.extract(Function.getSourceRange()).value();
    if (IsKernel)
      Edits.push_back({Whole, asLoop(*Kernel, Counter, Body)});
    else if (IsExported)
      Edits.push_back(
          {Whole, formatv("static int {0}(rcc_task *task, {1}) {{{2}{3}}", Function.getName(),
                          textOf(Function.getParametersSourceRange()), Counter, Body)});
    else
      Edits.push_back({Braces, "{" + Body + "}"});
  }

  std::string finish() const {
    std::string Text;
    const std::string Edited = File.edited(File.all(), Edits);
    for (const StringRef Line : llvm::split(StringRef(Edited).trim(), '\n'))
      if (!Line.ltrim().starts_with("#pragma"))
        Text += Line.str() + "\n";
    return Text;
  }

private:
  Extract extentOf(const Stmt &Statement) const {
    return File.extract(Statement.getSourceRange()).value();
  }
  std::string textOf(SourceRange Tokens) const { return File.text(*File.extract(Tokens)).str(); }

  void rewriteVariables(FunctionDecl &Function) {
    llvm::DenseMap<const Decl *, int> Reads;
    std::vector<const VarDecl *> Locals;
    auto Count = [&](Stmt &Statement) {
      if (const auto *Use = dyn_cast<DeclRefExpr>(&Statement))
        ++Reads[Use->getDecl()];
      const auto *Write = dyn_cast<BinaryOperator>(&Statement);
      const Expr *Target = Write && Write->isAssignmentOp() ? Write->getLHS() : nullptr;
      if (const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(Target))
        Target = Element->getBase()->IgnoreImpCasts();
      if (const auto *Use = dyn_cast_or_null<DeclRefExpr>(Target);
          Use && (Target == Write->getLHS() || Use->getType()->isArrayType()))
        --Reads[Use->getDecl()];
    };
    auto Collect = [&](Decl &Each) {
      if (const auto *Local = dyn_cast<VarDecl>(&Each); Local && Local->isLocalVarDecl())
        Locals.push_back(Local);
    };
    walk(Function, {.OnStatement = Count, .OnDeclaration = Collect});

    for (const VarDecl *Local : Locals) {
      const Extract Name = File.extract(Local->getLocation()).value();
      const unsigned End =
          Local->hasInit() ? Name.End : File.extract(Local->getEndLoc()).value().End;
      if (isCallOf(Local->getInit(), "rcc_current_task"))
        Own.push_back({lineAround(Name), ""});
      else if (Reads[Local] == 0)
        Own.push_back({{End, End}, " RCC_UNUSED"});
      else if (!Local->hasInit()) // GCC cannot always tell that each path to a use sets it.
        Own.push_back({{End, End}, Local->getType()->isScalarType() ? " = 0" : " = {0}"});
    }
  }

  Extract lineAround(Extract Part) const {
    const StringRef Text = File.text(File.all());
    return {static_cast<unsigned>(Text.rfind('\n', Part.Begin)),
            static_cast<unsigned>(Text.find('\n', Part.End))};
  }

  /// A poll counts for more in a loop whose iterations may be long.
  void rewriteCalls(Stmt *Statement, bool IsQuick) {
    if (!Statement)
      return;
    if (const auto *Loop = dyn_cast<ForStmt>(Statement))
      IsQuick = !repeats(Loop->getBody());
    if (isCallOf(Statement, "rcc_may_continue")) {
      Polls = true;
      Own.push_back({extentOf(*Statement), formatv("rcc_may_continue(task, {0}, {1})", Ticks,
                                                   IsQuick ? "RCC_QUICK" : "RCC_SLOW")});
    } else if (isCallOf(Statement, "rcc_require") && Statement->getBeginLoc().isFileID()) {
      Defers = true;
      const Extract Condition = extentOf(*cast<CallExpr>(Statement)->getArg(1));
      Own.push_back({{extentOf(*Statement).Begin, Condition.Begin}, "failed |= !("});
    } else if (const CallExpr *Launch = asLaunch(*Statement)) {
      Own.push_back(asCall(*Launch, *kernelOf(*Launch, Kernels)));
    }
    for (Stmt *Part : Statement->children())
      rewriteCalls(Part, IsQuick);
  }

  Edit asCall(const CallExpr &Launch, const CheckedKernel &Kernel) const {
    auto Spell = [&](const Expr *Argument) { return textOf(Argument->getSourceRange()); };
    const Expr *Result = outputArgument(Launch, Kernel);
    const std::string Uniforms =
        llvm::join(llvm::map_range(elementArguments(Launch, Kernel), Spell), ", ");
    return {
        File.extract(File.Sources.getExpansionRange(Launch.getSourceRange()).getAsRange()).value(),
        formatv("rcc_run_loop(task, &{0}_loop, {0}_range, &({0}_arguments){{{1}}, {2}, {3})",
                Kernel.Shape.Name, Uniforms.empty() ? "0" : Uniforms, Spell(Launch.getArg(1)),
                Result ? Spell(Result) : "NULL")};
  }

  std::string declarationOf(QualType Type, StringRef Name) const {
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    Type.print(Out, File.Context.getPrintingPolicy(), Name);
    return Text;
  }

  /// The loop has the uniforms as parameters, since GCC heeds `restrict` only there.
  std::string asLoop(const CheckedKernel &Kernel, StringRef Counter, StringRef Body) const {
    const std::string &Name = Kernel.Shape.Name;
    std::string Fields, Parameters, Arguments, Before, After, Reduction = "0";
    if (Kernel.Shape.Reduction) {
      const std::string State = Kernel.AccumulatorType.getAsString();
      Parameters = State + " *total, ";
      Arguments = "state, ";
      Before = "\n  " + State + " own = *total, *const state = &own;";
      After = "  *total = own;\n";
      Reduction = formatv("sizeof({0}), {1}_begin, {1}_combine", State, Name);
    }
    for (auto [Parameter, Use] : llvm::zip(Kernel.Parameters, Kernel.Shape.Roles))
      if (Use == Role::Uniform) {
        const QualType Type = Parameter->getType();
        Fields += "  " + declarationOf(Type.getUnqualifiedType(), Parameter->getName()) + ";\n";
        Parameters += declarationOf(Type, Parameter->getName()) + ", ";
        Arguments += "given->" + Parameter->getName().str() + ", ";
      }

    Before += Defers ? "\n  int failed = 0;" : "";
    constexpr const char *Loop =
        R"(static int {0}(rcc_task *task, {1}rcc_index begin, rcc_index end) {{{2}{3}
  for (rcc_index x = begin; x < end; x++) {{
{4}  }
{5}  return {10};
}

typedef struct {{
{6}} {0}_arguments;
static int {0}_range(rcc_task *task, const void *arguments, rcc_index begin, rcc_index end, void *state) {{
  const {0}_arguments *given RCC_UNUSED = arguments;
  return {0}(task, {7}begin, end);
}
{8}static rcc_loop {0}_loop = {{{9}};)";
    return formatv(Loop, Name, Parameters, Counter, Before, indented(Body), After,
                   Fields.empty() ? "  char none;\n" : Fields, Arguments, adaptersOf(Kernel),
                   Reduction, Defers ? "failed ? RCC_FAILED : RCC_FINISHED" : "RCC_FINISHED");
  }

  static std::string adaptersOf(const CheckedKernel &Kernel) {
    if (!Kernel.Shape.Reduction)
      return "";
    const std::vector<std::string> &Parts = Kernel.Shape.Reduction->Parts;
    return formatv(
        "static void {0}_begin(void *state) {{ {1}(state); }\n"
        "static void {0}_combine(void *state, const void *other) {{ {2}(state, other); }\n",
        Kernel.Shape.Name, Parts[Initializer], Parts[Combiner]);
  }

  slicer::Source File;
  ArrayRef<CheckedKernel> Kernels;
  std::vector<Edit> Edits;

  // Of the function at hand.
  std::vector<Edit> Own;
  StringRef Ticks;
  bool Polls = false, Defers = false;
};

} // namespace

std::string writePortable(ASTContext &Context, ArrayRef<Decl *> Declarations,
                          ArrayRef<CheckedKernel> Kernels, const Exports &Records) {
  Writer Out(Context, Kernels);
  for (FunctionDecl *Function : definedFunctions(Declarations))
    Out.rewrite(*Function, llvm::any_of(Records.Functions, [&](const ExportedFunction &Each) {
      return Each.Name == Function->getName();
    }));
  return Out.finish();
}

} // namespace rcc
