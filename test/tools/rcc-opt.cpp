// rcc-opt.cpp: runs passes of the front end over IR in a file, and prints what comes out.
//
//   rcc-opt --pass=hoist-guards,remove-dead-code loop.ir
//
// It verifies the IR before the first pass and after each. It needs neither R nor Clang.
#include "frontend/passes/Pipeline.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace rcc;
namespace cl = llvm::cl;

int main(int Count, char **Arguments) {
  const llvm::InitLLVM Init(Count, Arguments);
  cl::OptionCategory Own("rcc-opt options");
  const cl::opt<std::string> Path(cl::Positional, cl::desc("FILE"), cl::init("-"), cl::cat(Own));
  const cl::opt<std::string> Names("pass", cl::desc("The passes to run, in order"),
                                   cl::value_desc("NAME[,NAME]"), cl::cat(Own));
  const cl::opt<bool> Keeps("expect-no-change", cl::desc("Fail if the passes change the IR"),
                            cl::cat(Own));
  cl::HideUnrelatedOptions(Own);
  cl::ParseCommandLineOptions(Count, Arguments, "Runs passes of rcc's front end over its IR\n");

  const llvm::ExitOnError OrExit;
  const auto File = llvm::ExitOnError("error: " + Path + ": ")(
      llvm::errorOrToExpected(llvm::MemoryBuffer::getFileOrSTDIN(Path)));
  const std::unique_ptr<ParsedRegion> Parsed = OrExit(parseIR(*File));
  llvm::ExitOnError("error: ")(verifyIR(Parsed->IR));
  const std::string Before = printIR(Parsed->IR);
  try {
    PassSwitches Switches = PassSwitches::fromEnvironment();
    Switches.Verifies = true;
    runPasses(Parsed->IR, passesNamed(Names, "--pass"), Switches);
  } catch (const std::exception &Fault) {
    llvm::errs() << "error: " << Fault.what() << "\n";
    return 1;
  }
  const std::string After = printIR(Parsed->IR);
  llvm::outs() << After;
  if (Keeps && After != Before) {
    llvm::errs() << "error: the passes have changed the IR\n";
    return 1;
  }
}
