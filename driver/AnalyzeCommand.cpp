#include "driver/AnalyzeCommand.h"

#include "analysis/report/Report.h"
#include "backend/AnalyzeFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace rcc {

Error runAnalysis(ArrayRef<StringRef> Arguments) {
  const ArrayRef<StringRef> Own = Arguments.take_until([](StringRef Word) { return Word == "--"; });
  AnalysisOptions Options{.ColourDiagnostics = errs().has_colors()};
  for (StringRef Flag : Arguments.drop_front(std::min(Own.size() + 1, Arguments.size())))
    Options.Flags.push_back(Flag.str());
  for (const char *Variable : {"R_LIBS", "R_LIBS_USER"})
    if (const std::optional<std::string> Folders = sys::Process::GetEnv(Variable))
      for (StringRef Folder : split(*Folders, ':'))
        Options.Libraries.push_back(Folder.str());

  auto *Print = &analysis::printText;
  std::vector<std::string> Paths;
  for (StringRef Word : Own) {
    if (Word.consume_front("--format="))
      Print = StringSwitch<decltype(Print)>(Word)
                  .Case("text", analysis::printText)
                  .Case("tsv", analysis::printTsv)
                  .Case("json", analysis::printJson)
                  .Default(nullptr);
    else if (Word.starts_with('-'))
      return createStringError("'rcc analyze' has no option '" + Word +
                               "'; flags for the C compiler go after '--'");
    else
      Paths.push_back(Word.str());
    if (!Print)
      return createStringError("'--format' must be text, tsv or json, not '" + Word + "'");
  }
  if (Paths.empty())
    return createStringError("'rcc analyze' needs a .c, .ll or .bc file, or a package's folder");

  const Analysis Result = analyzeFiles(Paths, Options);
  errs() << Result.Diagnostics;
  Print(Result.Found, outs());
  return Result.Diagnostics.empty() ? Error::success()
                                    : createStringError("some of the input was not analysed");
}

} // namespace rcc
