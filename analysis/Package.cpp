// Package.cpp: reads Makevars, DESCRIPTION, NAMESPACE and the R code as text. So a flag that only
// `configure` or `make` could work out is missed, and so is a routine whose name is computed.
#include "analysis/Package.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace rcc::analysis {
namespace {

/// Empty if there is no such file.
std::string contentsOf(const Twine &Path) {
  const auto File = MemoryBuffer::getFile(Path);
  return File ? (*File)->getBuffer().str() : "";
}

std::vector<std::string> filesIn(const Twine &Folder, ArrayRef<StringRef> Extensions, bool IsDeep) {
  std::vector<std::string> Paths;
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator Entry(Folder, Failure, /*follow_symlinks=*/false), End;
       Entry != End && !Failure; Entry.increment(Failure)) {
    if (!IsDeep)
      Entry.no_push();
    if (is_contained(Extensions, sys::path::extension(Entry->path())))
      Paths.push_back(Entry->path());
  }
  sort(Paths);
  return Paths;
}

/// The group `Group` of each match of `Pattern`.
std::vector<StringRef> findAll(StringRef Text, StringRef Pattern, unsigned Group) {
  const Regex Search(Pattern, Regex::Newline);
  std::vector<StringRef> Found;
  for (SmallVector<StringRef> Match; Search.match(Text, &Match);) {
    Found.push_back(Match[Group]);
    Text = Text.substr(Match[0].end() - Text.begin());
  }
  return Found;
}

void addMakeFlags(std::string Makevars, const std::string &Source, Package &To) {
  for (std::size_t At = 0; (At = Makevars.find("\\\n", At)) != std::string::npos;)
    Makevars.replace(At, 2, " ");
  BumpPtrAllocator Arena;
  StringSaver Saver(Arena);
  SmallVector<const char *> Words;
  for (StringRef Value : findAll(Makevars, "^[ \t]*PKG_C(PP)?FLAGS[ \t]*[:+]?=([^#\n]*)", 2))
    cl::TokenizeGNUCommandLine(Value, Saver, Words);
  for (std::size_t I = 0; I < Words.size(); ++I) {
    std::string Joined = Words[I];
    if (Joined.size() == 2 && StringRef("IDU").contains(Joined[1]) && I + 1 < Words.size())
      Joined += Words[++I];
    StringRef Flag = Joined;
    if (Flag.find_first_of("$@`") != StringRef::npos)
      continue;
    if (Flag.consume_front("-I"))
      To.Flags.push_back("-I" + (sys::path::is_absolute(Flag) ? "" : Source + "/") + Flag.str());
    else if (Flag.starts_with("-D") || Flag.starts_with("-U") || Flag.starts_with("-std="))
      To.Flags.push_back(Joined);
  }
}

void addLinkedPackages(const std::string &Description, ArrayRef<std::string> Libraries,
                       Package &To) {
  for (StringRef Field : findAll(Description, "^LinkingTo:(.*(\n[ \t].*)*)", 1))
    for (StringRef Entry : split(Field, ',')) {
      const StringRef Name = Entry.split('(').first.trim();
      for (const std::string &Library : Libraries)
        if (const std::string Path = Library + "/" + Name.str() + "/include"; sys::fs::exists(Path))
          To.Flags.push_back("-I" + Path);
    }
}

/// A file that another includes is not compiled by itself.
void addSources(const std::string &Source, bool IsDeep, Package &To) {
  To.Files = filesIn(Source, {".c"}, IsDeep);
  std::set<std::string> Included;
  for (const std::string &Path : To.Files) {
    const std::string Text = contentsOf(Path);
    for (StringRef Line : split(Text, '\n'))
      if (Line.ltrim().starts_with('#') && Line.contains(".c\""))
        for (StringRef Name : findAll(Line, "# *include *\"(.*\\.c)\"", 1))
          Included.insert((sys::path::parent_path(Path) + "/" + Name).str());
  }
  std::erase_if(To.Files, [&](const std::string &Path) { return Included.contains(Path); });
}

bool continuesName(char Letter) { return isAlnum(Letter) || Letter == '.' || Letter == '_'; }

/// Takes a comment, a string, a name or one character off the front of R code.
StringRef takeToken(StringRef &Code) {
  std::size_t Size = 1;
  if (Code[0] == '#') {
    Size = Code.find('\n');
  } else if (StringRef("\"'`").contains(Code[0])) {
    while (Size < Code.size() && Code[Size] != Code[0])
      Size += Code[Size] == '\\' ? 2 : 1;
    ++Size;
  } else if (continuesName(Code[0])) {
    Size = Code.find_if_not(continuesName);
  }
  const StringRef Token = Code.substr(0, Size);
  Code = Code.drop_front(Token.size());
  return Token;
}

void addCallSites(const std::string &Path, StringRef Prefix, Package &To) {
  const std::string Text = contentsOf(Path);
  std::vector<std::pair<StringRef, unsigned>> Tokens;
  unsigned Line = 1;
  for (StringRef Code = Text; !Code.empty();) {
    const StringRef Token = takeToken(Code);
    if (Token[0] != '#' && !isSpace(Token[0]))
      Tokens.emplace_back(Token, Line);
    Line += Token.count('\n');
  }
  for (std::size_t I = 0; I + 3 < Tokens.size(); ++I) {
    const StringRef Function = Tokens[I].first == ".External2" ? ".External" : Tokens[I].first;
    const auto *Through = find(InterfaceNames, std::string_view(Function));
    if (Through == InterfaceNames.end() || Tokens[I + 1].first != "(" ||
        !StringRef(",)").contains(Tokens[I + 3].first))
      continue;
    StringRef Name = Tokens[I + 2].first;
    if (!StringRef("\"'").contains(Name[0]))
      (Name = Name.trim('`')).consume_front(Prefix);
    To.CallSites.push_back({static_cast<Interface>(Through - InterfaceNames.begin()),
                            Name.trim("\"'").str(), Path, Tokens[I].second});
  }
}

} // namespace

Package readPackage(const std::string &Folder, ArrayRef<std::string> Libraries) {
  const std::string Given = Folder.size() > 1 ? StringRef(Folder).rtrim('/').str() : Folder;
  const bool HasSource = sys::fs::is_directory(Given + "/src");
  const std::string Source = HasSource ? Given + "/src" : Given;
  const std::string Root = HasSource ? Given : Given + "/..";

  Package Result{.Flags = {"-DNDEBUG"}};
  const std::string Makevars =
      contentsOf(Source + (sys::fs::exists(Source + "/Makevars") ? "/Makevars" : "/Makevars.in"));
  addMakeFlags(Makevars, Source, Result);
  addSources(Source, /*IsDeep=*/!findAll(Makevars, "^[ \t]*OBJECTS", 0).empty(), Result);
  if (!sys::fs::exists(Root + "/DESCRIPTION") && !sys::fs::exists(Root + "/NAMESPACE"))
    return Result;
  addLinkedPackages(contentsOf(Root + "/DESCRIPTION"), Libraries, Result);
  const std::string Namespace = contentsOf(Root + "/NAMESPACE");
  const std::vector<StringRef> Prefixes =
      findAll(Namespace, "\\.fixes *= *(c\\()?[\"']([^\"']*)", 2);
  for (const std::string &Path : filesIn(Root + "/R", {".R", ".r", ".q", ".S", ".s"}, true))
    addCallSites(Path, Prefixes.empty() ? "" : Prefixes[0], Result);
  return Result;
}

} // namespace rcc::analysis
