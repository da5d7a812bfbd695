// Command.cpp: the table of options, from which both the parser and --help work.
#include "driver/Command.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace rcc {
namespace {

struct Format {
  StringLiteral Name;
  StringLiteral Extension;
  OutputKind Kind;
};

constexpr Format Formats[] = {{"bc", ".bc", OutputKind::Bitcode},
                              {"llvm", ".ll", OutputKind::LLVM},
                              {"asm", ".s", OutputKind::Assembly},
                              {"obj", ".o", OutputKind::Object},
                              {"c", "", OutputKind::C},
                              {"opencl", ".cl", OutputKind::OpenCL},
                              {"ptx", ".ptx", OutputKind::PTX},
                              {"ast", "", OutputKind::Tree},
                              {"none", "", OutputKind::Nothing}};

/// One option on the command line.
struct Use {
  Command &Into;
  StringRef Name;
  StringRef Value;
  std::string Problem;

  std::string joined() const { return (Name + Value).str(); }
};

void emit(Use &Given, StringRef Kind) {
  const Format *Known = find_if(Formats, [&](const Format &Each) { return Each.Name == Kind; });
  if (Known == std::end(Formats)) {
    Given.Problem =
        "cannot emit '" + Kind.str() + "'; choose bc, llvm, asm, obj, c, opencl, ptx, ast or none";
    return;
  }
  Given.Into.Options.Output = Known->Kind;
  Given.Into.Extension = Known->Extension;
}

void optimize(Use &Given) {
  if (is_contained({"0", "1", "2", "3"}, Given.Value))
    Given.Into.Options.OptimizationLevel = Given.Value[0] - '0';
  else
    Given.Problem = "unknown option '" + Given.joined() + "'; see 'rcc --help'";
}

void toClang(Use &Given) { Given.Into.Options.Flags.push_back(Given.joined()); }

void toLLVM(Use &Given) { Given.Into.LLVMFlags.push_back(Given.joined()); }

void remarks(Use &Given) {
  if (!Regex(Given.Value).match("slice"))
    Given.Problem = "'" + Given.joined() + "' matches no pass; only 'slice' makes remarks";
  toClang(Given);
}

void axes(Use &Given) {
  constexpr StringLiteral All = "xyz";
  if (!std::ranges::is_permutation(Given.Value, All))
    Given.Problem = "'" + Given.joined() + "' must name each of x, y and z once";
  Given.Into.Options.Slicing.Axes = Given.Value;
}

void dependencies(Use &Given) {
  DependencyOptions &Rule = Given.Into.Dependencies;
  Rule.IsWanted = true;
  Rule.IsAllThereIs |= !Given.Name.ends_with("D");
  Rule.ListsSystemHeaders = !Given.Name.starts_with("-MM");
}

void throughClang(Use &Given) {
  if (Given.Value == "-ast-dump")
    emit(Given, "ast");
  else
    Given.Problem = "only -ast-dump can follow -Xclang";
}

enum class Takes : std::uint8_t { Nothing, Joined, JoinedOrNext, EqualsOrNext };

struct Option {
  StringLiteral Name;
  Takes Value;
  StringLiteral Placeholder;
  StringLiteral Help; ///< Empty for another spelling of an option.
  void (*Apply)(Use &);
};

// The first row that fits is taken, so a name comes before any prefix of it.
// clang-format off
constexpr Option Options[] = {
    {"-o", Takes::JoinedOrNext, " OUT", "write to OUT, or to standard output if OUT is -",
     [](Use &U) { U.Into.Output = U.Value; }},
    {"--emit", Takes::EqualsOrNext, "=KIND", "bc (the default), llvm, asm, obj, c, opencl, ptx, ast or none",
     [](Use &U) { emit(U, U.Value); }},
    {"-fsyntax-only", Takes::Nothing, "", "", [](Use &U) { emit(U, "none"); }},
    {"-ast-dump", Takes::Nothing, "", "", [](Use &U) { emit(U, "ast"); }},
    {"-Xclang", Takes::EqualsOrNext, "", "", throughClang},
    {"--reflect", Takes::EqualsOrNext, " DIR", "write R stubs for the exports to DIR/NAME.R",
     [](Use &U) { U.Into.StubFolder = U.Value; }},
    {"--embed", Takes::Nothing, "", "put the module inside its stubs",
     [](Use &U) { U.Into.EmbedsModule = true; }},
    {"-O", Takes::Joined, "LEVEL", "how much to optimise, from 0 to 3 (the default)", optimize},
    {"-march=", Takes::Joined, "CPU", "make asm or obj for CPU (native), or ptx for a GPU (sm_75)",
     [](Use &U) { U.Into.Options.CPU = U.Value == "native" ? "" : U.Value; }},
    {"-g", Takes::Nothing, "", "keep debugging information",
     [](Use &U) { U.Into.Options.HasDebugInfo = true; }},
    {"-I", Takes::JoinedOrNext, " DIR", "search DIR for included files", toClang},
    {"-D", Takes::JoinedOrNext, " NAME[=VALUE]", "define a macro", toClang},
    {"-U", Takes::JoinedOrNext, " NAME", "undefine a macro", toClang},
    {"-W", Takes::Joined, "WARNING", "as in Clang: -Wall, -Werror, -Wno-rcc-export", toClang},
    {"-w", Takes::Nothing, "", "show no warnings", toClang},
    {"-Rpass=", Takes::Joined, "slice", "say which loops became kernels", remarks},
    {"-Rpass-missed=", Takes::Joined, "slice", "say why the others did not", remarks},
    {"-fno-slice", Takes::Nothing, "", "leave loops as they are",
     [](Use &U) { U.Into.Options.Slicing.IsEnabled = false; }},
    {"-fslice-axes=", Takes::Joined, "AXES", "the axes of a nest's loops, outermost first (zyx)",
     axes},
    {"-M", Takes::Nothing, "", "write a rule for make, and nothing else", dependencies},
    {"-MD", Takes::Nothing, "", "write that rule beside the output", dependencies},
    {"-MM", Takes::Nothing, "", "as -M, without system headers", dependencies},
    {"-MMD", Takes::Nothing, "", "as -MD, without system headers", dependencies},
    {"-MF", Takes::JoinedOrNext, " FILE", "write the rule to FILE",
     [](Use &U) { U.Into.Dependencies.File = U.Value; }},
    {"-MT", Takes::JoinedOrNext, " TARGET", "name the rule's target",
     [](Use &U) { U.Into.Dependencies.Targets.push_back(U.Value.str()); }},
    {"-MP", Takes::Nothing, "", "add an empty rule for each header",
     [](Use &U) { U.Into.Dependencies.HasPhonyTargets = true; }},
    {"-print-before=", Takes::Joined, "PASS", "print the IR before a pass", toLLVM},
    {"-print-after=", Takes::Joined, "PASS", "print the IR after a pass", toLLVM},
    {"-print-before-all", Takes::Nothing, "", "print it before every pass", toLLVM},
    {"-print-after-all", Takes::Nothing, "", "print it after every pass", toLLVM},
    {"-mllvm", Takes::EqualsOrNext, " OPTION", "give LLVM one of its own options",
     [](Use &U) { U.Into.LLVMFlags.push_back(U.Value.str()); }},
    {"--help", Takes::Nothing, "", "print this", [](Use &U) { U.Into.WantsHelp = true; }},
    {"--version", Takes::Nothing, "", "print the versions of rcc and of its formats",
     [](Use &U) { U.Into.WantsVersion = true; }},
};
// clang-format on

bool fits(const Option &Row, StringRef Argument) {
  if (!Argument.consume_front(Row.Name))
    return false;
  return Argument.empty() || Row.Value == Takes::Joined || Row.Value == Takes::JoinedOrNext ||
         (Row.Value == Takes::EqualsOrNext && Argument.starts_with('='));
}

/// Takes `Argument`, and its value from `Rest` if that is where it is.
Error parseOption(StringRef Argument, ArrayRef<StringRef> &Rest, Command &Into) {
  const Option *Row = find_if(Options, [&](const Option &Each) { return fits(Each, Argument); });
  if (Row == std::end(Options))
    return createStringError("unknown option '" + Argument + "'; see 'rcc --help'");
  Use Given{Into, Row->Name, Argument.drop_front(Row->Name.size())};
  if (Given.Value.empty() && Row->Value >= Takes::JoinedOrNext && !Rest.empty())
    Given.Value = Rest.consume_front();
  else if (Row->Value == Takes::EqualsOrNext)
    Given.Value.consume_front("=");
  if (Given.Value.empty() && Row->Value != Takes::Nothing)
    return createStringError("'" + Row->Name + "' needs a value");
  Row->Apply(Given);
  return Given.Problem.empty() ? Error::success() : createStringError(Given.Problem);
}

Error checkConsistent(const Command &Parsed) {
  bool HasSeveral = Parsed.Inputs.size() > 1;
  if (Parsed.Inputs.empty())
    return createStringError("no input file; see 'rcc --help'");
  if (HasSeveral && !Parsed.Output.empty())
    return createStringError("'-o' names one output, but there are several inputs");
  if (HasSeveral && !Parsed.Dependencies.File.empty())
    return createStringError("'-MF' names one file, but there are several inputs");
  if (Parsed.EmbedsModule &&
      (Parsed.StubFolder.empty() || Parsed.Options.Output != OutputKind::Bitcode))
    return createStringError("'--embed' needs '--reflect DIR' and '--emit=bc'");
  return Error::success();
}

} // namespace

Expected<Command> parseCommand(ArrayRef<StringRef> Arguments) {
  Command Parsed;
  while (!Arguments.empty()) {
    StringRef Argument = Arguments.consume_front();
    if (Argument == "--") {
      Parsed.Inputs.insert(Parsed.Inputs.end(), Arguments.begin(), Arguments.end());
      break;
    }
    if (!Argument.starts_with('-'))
      Parsed.Inputs.push_back(Argument.str());
    else if (Error Failure = parseOption(Argument, Arguments, Parsed))
      return Failure;
  }
  if (Parsed.WantsHelp || Parsed.WantsVersion)
    return Parsed;
  if (Error Failure = checkConsistent(Parsed))
    return Failure;
  Parsed.Options.WantsBindings = !Parsed.StubFolder.empty();
  Parsed.Options.IncludesDeviceCode = Parsed.Options.Output == OutputKind::Bitcode;
  Parsed.Options.Slicing.KeepsLines = Parsed.Options.Output != OutputKind::C;
  return Parsed;
}

void printHelp(raw_ostream &Out) {
  Out << "usage: rcc [options] FILE...    compile dialect C, or R functions that declare types\n"
         "       rcc dump FILE.bc         list a module's exports\n"
         "       rcc analyze [--format=text|tsv|json] FILE... [-- CFLAGS]\n"
         "                                infer what .Call routines take and return\n\noptions:\n";
  for (const Option &Row : Options)
    if (!Row.Help.empty())
      Out << "  " << left_justify((Row.Name + Row.Placeholder).str(), 21) << Row.Help << '\n';
}

} // namespace rcc
