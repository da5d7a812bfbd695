// Main.cpp: the `rcc` command.
#include "backend/Compile.h"
#include "metadata/ModuleReader.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace rcc;

namespace {

constexpr StringLiteral Usage = R"(usage: rcc [options] FILE.c
       rcc dump FILE.bc

options:
  -o OUT       write to OUT, or to standard output if OUT is -
  --emit=KIND  bc (the default), llvm, asm or obj
  -O0 to -O3   how much to optimise (-O3)
  -I DIR       search DIR for included files
  -D NAME[=V]  define a macro
)";

struct Format {
  StringLiteral Name;
  StringLiteral Extension;
  OutputKind Kind;
};

constexpr Format Formats[] = {{"bc", ".bc", OutputKind::Bitcode},
                              {"llvm", ".ll", OutputKind::LLVM},
                              {"asm", ".s", OutputKind::Assembly},
                              {"obj", ".o", OutputKind::Object}};

struct Command {
  std::string Input;
  std::string Output;
  CompileOptions Options;
};

Expected<Command> parseCommand(ArrayRef<StringRef> Arguments) {
  Command Parsed;
  const Format *Emit = Formats;
  while (!Arguments.empty()) {
    StringRef Argument = Arguments.consume_front();
    StringRef Flag = Argument.take_front(2), Value = Argument.substr(2);
    if (Flag == "-o" || Flag == "-I" || Flag == "-D") {
      if (Value.empty() && Arguments.empty())
        return createStringError("'" + Flag + "' needs a value");
      Value = Value.empty() ? Arguments.consume_front() : Value;
      if (Flag == "-o")
        Parsed.Output = Value;
      else
        append_values(Parsed.Options.Flags, Flag.str(), Value.str());
    } else if (Flag == "-O" && is_contained({"0", "1", "2", "3"}, Value)) {
      Parsed.Options.OptimizationLevel = Value[0] - '0';
    } else if (Argument.consume_front("--emit=")) {
      Emit = find_if(Formats, [&](const Format &Known) { return Known.Name == Argument; });
      if (Emit == std::end(Formats))
        return createStringError("cannot emit '" + Argument + "'; choose bc, llvm, asm or obj");
    } else if (Argument.starts_with("-")) {
      return createStringError("unknown option '" + Argument + "'; see 'rcc --help'");
    } else if (!Parsed.Input.empty()) {
      return createStringError("more than one input file");
    } else {
      Parsed.Input = Argument;
    }
  }
  if (Parsed.Input.empty())
    return createStringError("no input file; see 'rcc --help'");
  if (Parsed.Output.empty())
    Parsed.Output = (sys::path::stem(Parsed.Input) + Emit->Extension).str();
  if (sys::fs::equivalent(Parsed.Input, Parsed.Output))
    return createStringError("the output would overwrite '" + Parsed.Input + "'");
  Parsed.Options.Output = Emit->Kind;
  return Parsed;
}

int fail(Error Failure) {
  errs() << "rcc: error: " << toString(std::move(Failure)) << '\n';
  return 1;
}

int compile(ArrayRef<StringRef> Arguments) {
  Expected<Command> Parsed = parseCommand(Arguments);
  if (!Parsed)
    return fail(Parsed.takeError());
  ErrorOr<std::unique_ptr<MemoryBuffer>> Source = MemoryBuffer::getFile(Parsed->Input);
  if (!Source)
    return fail(createFileError(Parsed->Input, Source.getError()));
  Parsed->Options.ColourDiagnostics = errs().has_colors();
  Compilation Result = compileDialect(Parsed->Input, (*Source)->getBuffer(), Parsed->Options);
  errs() << Result.Diagnostics;
  if (!Result.Output)
    return 1;
  // The file is replaced in one step, so a failure keeps the old one.
  Error Written = writeToOutput(Parsed->Output, [&](raw_ostream &Out) {
    Out << *Result.Output;
    return Error::success();
  });
  return Written ? fail(std::move(Written)) : 0;
}

int dump(ArrayRef<StringRef> Arguments) {
  if (Arguments.size() != 1)
    return fail(createStringError("'rcc dump' takes one bitcode file"));
  ErrorOr<std::unique_ptr<MemoryBuffer>> Bitcode = MemoryBuffer::getFile(Arguments[0]);
  if (!Bitcode)
    return fail(createFileError(Arguments[0], Bitcode.getError()));
  LLVMContext Context;
  Expected<ParsedModule> Parsed = readModule(**Bitcode, Context);
  if (!Parsed)
    return fail(createFileError(Arguments[0], Parsed.takeError()));
  printExports(Parsed->Records, outs());
  return 0;
}

} // namespace

int main(int Count, char **Words) {
  InitLLVM Startup(Count, Words);
  std::vector<StringRef> Arguments(Words + 1, Words + Count);
  if (is_contained(Arguments, "--help")) {
    outs() << Usage;
    return 0;
  }
  if (!Arguments.empty() && Arguments[0] == "dump")
    return dump(ArrayRef(Arguments).drop_front());
  return compile(Arguments);
}
