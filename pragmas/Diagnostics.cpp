// Diagnostics.cpp: decides how severe each of our diagnostics is under the flags of this run.
//
// Clang's warning groups are a closed table, so ours are resolved here. Their flags are kept in
// the engine's options, where they are put only after Clang has read its own.
#include "pragmas/Diagnostics.h"

#include "llvm/Support/Regex.h"

using namespace clang;

namespace rcc::diag {
namespace {

using Severity = clang::diag::Severity;

struct Entry {
  Level Is;
  llvm::StringLiteral Group;
  llvm::StringLiteral Text;
};

constexpr Entry Entries[] = {
#define RCC_DIAGNOSTIC(Name, Is, Group, Text) {Level::Is, Group, Text},
#include "pragmas/Diagnostics.def"
};

constexpr llvm::StringLiteral BindingsFlag = "bindings";

Severity severityOfWarning(const DiagnosticsEngine &Engine, const Entry &About) {
  bool IsOn = true, IsError = Engine.getWarningsAsErrors(), IsRequired = false;
  for (StringRef Flag : Engine.getDiagnosticOptions().Warnings) {
    IsRequired |= Flag == BindingsFlag && About.Is == Level::Strict;
    bool IsPositive = !Flag.consume_front("no-"), SetsError = Flag.consume_front("error=");
    if (Flag != About.Group)
      continue;
    if (SetsError)
      IsError = IsRequired = IsPositive;
    if (IsPositive || !SetsError)
      IsOn = IsPositive;
  }
  if (!IsOn || (Engine.getIgnoreAllWarnings() && !IsRequired))
    return Severity::Ignored;
  return IsError || IsRequired ? Severity::Error : Severity::Warning;
}

bool wantsRemarks(const DiagnosticsEngine &Engine, StringRef Kind) {
  return llvm::any_of(Engine.getDiagnosticOptions().Remarks, [&](StringRef Flag) {
    return Flag.consume_front(Kind) && llvm::Regex(Flag).match("slice");
  });
}

DiagnosticIDs::CustomDiagDesc describe(const DiagnosticsEngine &Engine, const Entry &About) {
  std::string Text = About.Text.str();
  switch (About.Is) {
  case Level::Error:
    return {Severity::Error, Text, DiagnosticIDs::CLASS_ERROR, true};
  case Level::Note:
    return {Severity::Fatal, Text, DiagnosticIDs::CLASS_NOTE, true};
  case Level::Strict:
  case Level::Warning: {
    Severity Chosen = severityOfWarning(Engine, About);
    return {Chosen, About.Group.empty() ? Text : Text + " [-W" + About.Group.str() + "]",
            Chosen == Severity::Error ? DiagnosticIDs::CLASS_ERROR : DiagnosticIDs::CLASS_WARNING,
            true};
  }
  case Level::Passed:
  case Level::Missed:
    break;
  }
  std::string Kind = About.Is == Level::Passed ? "pass=" : "pass-missed=";
  return {wantsRemarks(Engine, Kind) ? Severity::Remark : Severity::Ignored,
          Text + " [-R" + Kind + "slice]", DiagnosticIDs::CLASS_REMARK, true};
}

} // namespace

bool isOwnFlag(StringRef Flag) {
  if (!Flag.consume_front("-W"))
    return Flag.starts_with("-Rpass=") || Flag.starts_with("-Rpass-missed=");
  Flag.consume_front("no-");
  Flag.consume_front("error=");
  return !Flag.empty() &&
         llvm::any_of(Entries, [&](const Entry &Each) { return Each.Group == Flag; });
}

void configure(DiagnosticsEngine &Engine, ArrayRef<std::string> Flags, bool WantsBindings) {
  DiagnosticOptions &Options = Engine.getDiagnosticOptions();
  if (WantsBindings)
    Options.Warnings.emplace_back(BindingsFlag);
  for (StringRef Flag : llvm::make_filter_range(Flags, isOwnFlag))
    (Flag.starts_with("-W") ? Options.Warnings : Options.Remarks).emplace_back(Flag.drop_front(2));
}

DiagnosticBuilder report(DiagnosticsEngine &Engine, SourceLocation Location, ID Which) {
  return Engine.Report(
      Location, Engine.getDiagnosticIDs()->getCustomDiagID(describe(Engine, Entries[Which])));
}

} // namespace rcc::diag
