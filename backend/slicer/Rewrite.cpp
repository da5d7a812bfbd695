// Rewrite.cpp: the text that a sliced nest turns into.
//
//   RCC_INLINE void f_body(int i, double *y) { y[i] = i; }
//   static void RCC_KERNEL f_kernel(RCC_UNIFORM double *restrict y_, rcc_index x) { f_body(x, y_);
//   } void f(int n, double *y) {
//     const rcc_index i_count = rcc_trips_up(0, n, 1, ...);
//     if (enough work && tests && rcc_foreach(f_kernel, grid, y) == 0) { final values }
//     else the loop as it was
//   }
//
// The body is a function of its own so that its variables keep their names, even `x`. A launch
// that must finish either runs every iteration or none, so the loop can always take over.
#include "backend/slicer/Rewrite.h"

#include "backend/slicer/Partials.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace rcc::slicer {
namespace {

using Strings = std::vector<std::string>;

/// A group of a reduction does this much work, and this much for each byte of its partial result.
constexpr std::uint64_t GroupWork = 32768, GroupWorkPerByte = 16;

/// Whether a `continue` in the statement belongs to the loop around it.
bool continues(const Stmt *Code) {
  if (const auto *For = dyn_cast_or_null<ForStmt>(Code))
    return continues(For->getInit());
  return Code && !isa<WhileStmt, DoStmt>(Code) &&
         (isa<ContinueStmt>(Code) || llvm::any_of(Code->children(), continues));
}

class Writer {
public:
  Writer(Nest &Loops, const Plan &Slice, const SliceOptions &Options)
      : Loops(Loops), Slice(Slice), Moved(Slice.Moved), Options(Options), File(Loops.File),
        Reduces(!Slice.Reductions.empty()), Body(claim("body")), Kernel(claim("kernel")),
        Launched(Reduces ? claim("reduction") : Kernel),
        PartialType(Reduces ? "struct " + claim("partial") : "") {
    llvm::copy_if(Options.Axes, std::back_inserter(Axes), [&](char Axis) {
      return static_cast<unsigned>(Axis - 'x') < Loops.Loops.size();
    });
  }

  Edit writeFunctions() {
    unsigned At = Slice.Parts.BeforeFunction;
    Text Out;
    if (At > 0 && File.text({At - 1, At}) != "\n")
      Out.line("");
    if (Options.KeepsLines)
      Out.append(lineDirective(Slice.Parts.Whole.Begin));
    Out.line("// Sliced from the loop on line " + lineOf(Slice.Parts.Whole.Begin) + ".");
    if (Reduces)
      writePartialType(Out);
    writeBody(Out);
    writeKernel(Out);
    if (Reduces)
      writeReduction(Out);
    Out.append(Options.KeepsLines ? lineDirective(At) : "\n");
    return {{At, At}, Out.str()};
  }

  Edit writeLaunch() {
    Extract Whole = Slice.Parts.Whole;
    StringRef Margin = File.indentationAt(Whole.Begin);
    Text Out(Margin);
    Out.line("{");
    for (const SlicedLoop &Loop : Loops.Loops)
      writeCount(Out, Loop);
    std::string Total = File.unusedName("reduced");
    if (Reduces)
      Out.line(PartialType + " " + Total + ";");
    Out.line("if (" + llvm::join(conditions(Total), " && ") + ") {");
    Out.line("// The kernel has run every iteration.");
    for (const Reduction &Each : Slice.Reductions)
      Partials(Loops, Each).writeFinish(Out, Total + ".");
    for (const SlicedLoop &Loop : Loops.Loops)
      if (!isa_and_nonnull<DeclStmt>(Loop.Statement->getInit()))
        Out.line(Loop.Counter->getNameAsString() + " = " + counterAt(Loop, Loop.CountText) + ";");
    Out.line("} else {");
    Out.line("#pragma rcc slice(off)");
    if (Options.KeepsLines)
      return {Whole, Out.str() + lineDirective(Whole.Begin) + File.text(Whole).str() + "}}"};
    Out.quote(File.text(Whole), Margin);
    Out.line("}");
    Out.line("}");
    return {Whole, StringRef(Out.str()).trim().str()};
  }

private:
  std::string claim(const std::string &Suffix) {
    return File.claimName(Loops.Function.getNameAsString() + "_" + Suffix);
  }

  std::string lineOf(unsigned Offset) const {
    return std::to_string(File.Sources.getPresumedLineNumber(File.locationAt(Offset)));
  }

  std::string lineDirective(unsigned Offset) const { return "#line " + lineOf(Offset) + "\n"; }

  static std::string counterAt(const SlicedLoop &Loop, const std::string &Iteration) {
    std::string Moved = Loop.Stride == 1 ? Iteration : Iteration + " * " + Loop.StrideText;
    return Loop.First == 0 ? Moved : Loop.FirstText + " + " + Moved;
  }

  // ---- Before the function

  void writePartialType(Text &Out) const {
    Out.line(PartialType + " {");
    for (const Reduction &Each : Slice.Reductions)
      Out.line(Partials(Loops, Each).member() + ";");
    Out.line("};");
  }

  /// The partial results come first in every function that takes them.
  Strings startList(bool IsDeclaration) const {
    return Reduces ? Strings{(IsDeclaration ? PartialType + " *" : "") + Moved.Partial} : Strings();
  }

  void writeBody(Text &Out) const {
    Strings Parameters = startList(/*IsDeclaration=*/true);
    llvm::append_range(Parameters, Moved.Counters);
    llvm::append_range(Parameters,
                       llvm::map_range(Moved.Captures, std::mem_fn(&Capture::Parameter)));
    std::erase(Parameters, "");
    Out.line("RCC_INLINE void " + call(Body, Parameters.empty() ? Strings{"void"} : Parameters) +
             " {");
    for (const std::string &Local : Moved.Locals)
      Out.line(Local + ";");
    bool IsWrapped = Moved.Shadows || continues(&Loops.body());
    if (IsWrapped)
      Out.line("do {");
    writeStatements(Out);
    if (IsWrapped)
      Out.line("} while (0);");
    Out.line("}");
  }

  void writeStatements(Text &Out) const {
    Extract Part = Slice.Parts.Body;
    if (const auto *Block = dyn_cast<CompoundStmt>(&Loops.body());
        Block && File.text(Part).starts_with("{") && File.text(Part).ends_with("}") &&
        !Options.KeepsLines) {
      StringRef Inside = File.text({++Part.Begin, --Part.End});
      Part = {Part.End - static_cast<unsigned>(Inside.ltrim().size()),
              Part.Begin + static_cast<unsigned>(Inside.rtrim().size())};
    }
    if (Options.KeepsLines)
      Out.append(lineDirective(Part.Begin) + File.edited(Part, Moved.Edits) + "\n");
    else
      Out.quote(File.edited(Part, Moved.Edits), File.indentationAt(Part.Begin));
  }

  void writeKernel(Text &Out) const {
    Strings Parameters = startList(/*IsDeclaration=*/true);
    Strings Arguments = startList(/*IsDeclaration=*/false);
    for (auto [Loop, Counter, Axis] : llvm::zip(Loops.Loops, Moved.Counters, Axes))
      if (!Counter.empty()) {
        std::string Value = counterAt(Loop, {Axis});
        bool IsInt = Loop.Counter->getType()->isSpecificBuiltinType(BuiltinType::Int);
        Arguments.push_back(IsInt ? call("rcc_int_counter", {Value}) : Value);
      }
    for (const Capture &Each : Moved.Captures) {
      Parameters.push_back("RCC_UNIFORM " + Each.Uniform);
      if (!Each.Parameter.empty())
        Arguments.push_back(Each.Name);
    }
    for (char Axis : StringRef("xyz").take_front(Axes.size()))
      Parameters.push_back(std::string("rcc_index ") + Axis);
    // Its iterations have been proved independent, whatever variables they use.
    const std::string Head = Reduces ? "static void " : "static void RCC_KERNEL ";
    Out.line("RCC_UNCHECKED " + Head + call(Kernel, Parameters) + " {");
    Out.line(call(Body, Arguments) + ";");
    Out.line("}");
  }

  void writeReduction(Text &Out) {
    std::string Start = claim("start"), Combine = claim("combine"),
                Later = File.unusedName("later");
    Strings Parameters = startList(/*IsDeclaration=*/true);
    Out.line("static void " + call(Start, Parameters) + " {");
    for (const Reduction &Each : Slice.Reductions)
      Partials(Loops, Each).writeStart(Out, Moved.Partial + "->");
    Out.line("}");
    Parameters.push_back("const " + PartialType + " *" + Later);
    Out.line("static void " + call(Combine, Parameters) + " {");
    for (const Reduction &Each : Slice.Reductions)
      Partials(Loops, Each).writeCombine(Out, Moved.Partial + "->", Later + "->");
    Out.line("}");
    Out.line("#pragma rcc reduce(" + Launched + ") static initializer(" + Start + ") \\");
    Out.line("    accumulator(" + Kernel + ") combiner(" + Combine + ")");
  }

  // ---- In place of the nest

  /// The text of a clause, as an operand.
  std::string quote(const Expr &Clause) const {
    std::string Written = File.text(*File.extract(Clause.getSourceRange())).str();
    bool IsWord = isa<DeclRefExpr, IntegerLiteral>(Clause.IgnoreImpCasts());
    return IsWord ? Written : "(" + Written + ")";
  }

  /// The same, with its implicit conversion unless that keeps its value.
  std::string quoteConverted(const Expr &Clause) const {
    ASTContext &Context = Loops.context();
    QualType From = Clause.IgnoreImpCasts()->getType(), To = Clause.getType();
    bool IsKept =
        Context.hasSameUnqualifiedType(From, To) ||
        (isCountingType(Context, From) && Context.getIntWidth(From) < Context.getIntWidth(To) &&
         rangeOf(Context, To).contains(rangeOf(Context, From)));
    QualType Plain = Context.getIntTypeForBitwidth(Context.getIntWidth(To),
                                                   To->isSignedIntegerOrEnumerationType());
    return (IsKept ? "" : "(" + Plain.getAsString() + ")") + quote(Clause);
  }

  void writeCount(Text &Out, const SlicedLoop &Loop) const {
    // The clauses of an inner loop are only evaluated if the loop around it runs.
    auto Define = [&](const std::string &Name, const std::string &Value) {
      bool IsInner = &Loop != &Loops.Loops.front();
      Out.line("const rcc_index " + Name + " = " +
               (IsInner ? (&Loop - 1)->CountText + " > 0 ? " + Value + " : 0;" : Value + ";"));
    };
    if (!Loop.First)
      Define(Loop.FirstText,
             Loop.Start ? quoteConverted(*Loop.Start) : Loop.Counter->getNameAsString());
    if (!Loop.Stride)
      Define(Loop.StrideText, (Loop.Subtracts ? "-(rcc_wide)" : "") + quote(*Loop.Step));
    std::string End = quoteConverted(*Loop.Bound);
    if (Loop.includesBound())
      End = "(rcc_wide)" + End + (Loop.Direction > 0 ? " + 1" : " - 1");
    Define(Loop.CountText, call(Loop.Direction > 0 ? "rcc_trips_up" : "rcc_trips_down",
                                {Loop.FirstText, End, Loop.StrideText,
                                 printInteger(Loop.Limits.Low), printInteger(Loop.Limits.High)}));
  }

  std::string grid() const {
    Strings Counts(Axes.size());
    for (auto [Loop, Axis] : llvm::zip(Loops.Loops, Axes))
      Counts[Axis - 'x'] = Loop.CountText;
    std::uint64_t Group = GroupWork;
    for (const Reduction &Each : Slice.Reductions)
      Group += GroupWorkPerByte * Each.bytes(Loops.context());
    return call("rcc_sliced",
                {call("rcc_grid" + std::to_string(Axes.size()), Counts),
                 Reduces ? std::to_string(Group) + " / " + Slice.Iteration.print() : "0"});
  }

  Strings conditions(const std::string &Total) const {
    Strings All = {Loops.Loops.back().CountText + " > 0"};
    if (!Slice.IsForced)
      All.push_back(
          Slice.Iteration.print() + " * " +
          llvm::join(llvm::map_range(Loops.Loops, std::mem_fn(&SlicedLoop::CountText)), " * ") +
          " >= " + Estimate{LeastWork}.print());
    llvm::append_range(All, Slice.Conditions.Tests);
    Strings Arguments = {Launched, grid()};
    if (Reduces)
      Arguments.push_back("&" + Total);
    llvm::append_range(Arguments, llvm::map_range(Moved.Captures, std::mem_fn(&Capture::Argument)));
    All.push_back(call(Reduces ? "rcc_reduce" : "rcc_foreach", Arguments) + " == 0");
    return All;
  }

  const Nest &Loops;
  const Plan &Slice;
  const Outline &Moved;
  const SliceOptions &Options;
  Source &File;
  const bool Reduces;
  const std::string Body, Kernel, Launched, PartialType;
  /// The axis of each loop.
  std::string Axes;
};

} // namespace

std::array<Edit, 2> rewrite(Nest &Loops, const Plan &Slice, const SliceOptions &Options) {
  Writer Code(Loops, Slice, Options);
  return {Code.writeFunctions(), Code.writeLaunch()};
}

} // namespace rcc::slicer
