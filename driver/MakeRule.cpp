#include "driver/MakeRule.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace rcc {
namespace {

/// `Path` as one word of a makefile.
std::string escaped(StringRef Path) {
  std::string Word;
  std::size_t Backslashes = 0; // They only need doubling before another escape.
  for (char Each : sys::path::remove_leading_dotslash(Path)) {
    if (StringRef(" \t#:").contains(Each))
      Word.append(Backslashes + 1, '\\');
    else if (Each == '$')
      Word += '$';
    Word += Each;
    Backslashes = Each == '\\' ? Backslashes + 1 : 0;
  }
  return Word;
}

} // namespace

std::string makeRule(const DependencyOptions &Options, StringRef Target, StringRef Source,
                     ArrayRef<IncludedFile> Includes) {
  std::string Rule = Options.Targets.empty() ? escaped(Target) : join(Options.Targets, " ");
  Rule += ": " + escaped(Source);
  std::string Phony;
  for (const IncludedFile &Header : Includes)
    if (Options.ListsSystemHeaders || !Header.IsSystem) {
      Rule += " \\\n  " + escaped(Header.Path);
      Phony += escaped(Header.Path) + ":\n";
    }
  return Rule + "\n" + (Options.HasPhonyTargets ? Phony : "");
}

} // namespace rcc
