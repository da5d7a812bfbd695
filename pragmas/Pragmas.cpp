// Pragmas.cpp: the grammar of rcc's pragmas.
//
//   #pragma rcc version(1)
//   #pragma rcc reduce(total) accumulator(add) combiner(merge)
//
// Only the spelling is checked here. A reduction's functions may be declared after its pragma.
#include "pragmas/Pragmas.h"

#include "pragmas/Diagnostics.h"

#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"

#include <optional>

using namespace clang;

namespace rcc {
namespace {

class Handler : public PragmaHandler {
public:
  Handler(Preprocessor &PP, Pragmas &Found) : PragmaHandler("rcc"), PP(PP), Found(Found) {}

  void HandlePragma(Preprocessor & /*PP*/, PragmaIntroducer /*Introducer*/,
                    Token & /*Namespace*/) override {
    PP.LexUnexpandedToken(Current);
    if (word() == "version")
      parseVersion();
    else if (word() == "reduce")
      parseReduce();
    else
      report(diag::UnknownPragma);
  }

private:
  StringRef word() const {
    return Current.is(tok::identifier) ? Current.getIdentifierInfo()->getName() : "";
  }

  DiagnosticBuilder report(diag::ID Which, SourceLocation Location = {}) const {
    return diag::report(PP.getDiagnostics(), Location.isValid() ? Location : Current.getLocation(),
                        Which);
  }

  /// Reads `word(value)`, and moves to the token after it.
  std::optional<Clause> parseClause(tok::TokenKind ValueKind) {
    StringRef Keyword = word();
    Clause Parsed;
    for (tok::TokenKind Expected : {tok::l_paren, ValueKind, tok::r_paren}) {
      PP.LexUnexpandedToken(Current);
      if (Current.isNot(Expected)) {
        report(diag::MalformedClause) << Keyword << (ValueKind != tok::identifier);
        return std::nullopt;
      }
      if (Expected == ValueKind)
        Parsed = {PP.getSpelling(Current), Current.getLocation()};
    }
    PP.LexUnexpandedToken(Current);
    return Parsed;
  }

  void parseVersion() {
    std::optional<Clause> Version = parseClause(tok::numeric_constant);
    if (!Version)
      return;
    if (Current.isNot(tok::eod))
      report(diag::ExtraTokens);
    if (!Found.Version.Value.empty())
      report(diag::RepeatedVersion, Version->Location);
    else if (Version->Value != std::to_string(DialectVersion))
      report(diag::UnknownVersion, Version->Location) << Version->Value << DialectVersion;
    Found.Version = *Version;
  }

  bool parsePart(ReducePragma &Reduction) {
    const auto *Name = llvm::find(ReducePartNames, word());
    if (Name == ReducePartNames.end()) {
      report(diag::UnknownClause);
      return false;
    }
    Clause &Part = Reduction.Parts[Name - ReducePartNames.begin()];
    if (!Part.Value.empty()) {
      report(diag::RepeatedClause) << *Name;
      return false;
    }
    Part = parseClause(tok::identifier).value_or(Clause{});
    return !Part.Value.empty();
  }

  void parseReduce() {
    std::optional<Clause> Name = parseClause(tok::identifier);
    if (!Name)
      return;
    ReducePragma Reduction{*Name, {}};
    while (Current.isNot(tok::eod))
      if (!parsePart(Reduction))
        return;
    auto HasSameName = [&](const ReducePragma &Other) { return Other.Name.Value == Name->Value; };
    if (Reduction.Parts[Accumulator].Value.empty())
      report(diag::MissingAccumulator, Name->Location) << Name->Value;
    else if (llvm::any_of(Found.Reductions, HasSameName))
      report(diag::RepeatedReduction, Name->Location) << Name->Value << 0;
    else
      Found.Reductions.push_back(std::move(Reduction));
  }

  Preprocessor &PP;
  Pragmas &Found;
  Token Current{};
};

} // namespace

void addPragmaHandlers(Preprocessor &Preprocessor, Pragmas &Found) {
  Preprocessor.AddPragmaHandler(new Handler(Preprocessor, Found)); // The preprocessor owns it.
}

} // namespace rcc
