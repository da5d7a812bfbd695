// Pragmas.cpp: the grammar of rcc's pragmas.
//
//   #pragma rcc version(1)
//   #pragma rcc precision(relaxed)
//   #pragma rcc reduce(total) accumulator(add) combiner(merge)
//
// Only the spelling is checked here. A reduction's functions may be declared after its pragma.
#include "pragmas/Pragmas.h"

#include "pragmas/Diagnostics.h"

#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

#include <map>
#include <optional>

using namespace clang;

namespace rcc {
namespace {

/// A pragma of the form `name(value)`.
struct Setting {
  llvm::StringLiteral Name;
  /// `name`, `number`, `"text"`, or the words that are allowed, with `|` between them.
  llvm::StringLiteral Value;
  bool IsUnique;
  /// Where it is collected. Null for one that is recorded in the module.
  std::vector<Clause> Pragmas::*List = nullptr;
};

constexpr Setting Settings[] = {
    {"version", "number", true},
    {"precision", "full|relaxed", true},
    {"profile", "restricted", true},
    {"license", "\"text\"", true},
    {"slice", "on|off|reassociate", false, &Pragmas::Slices},
    {"export_type", "name", false, &Pragmas::ExportedTypes},
    // The translation of an R file describes itself with these.
    {"r_source", "\"text\"", true},
    {"r_comment", "\"text\"", false},
    {"r_function", "\"text\"", false},
};

class Handler : public PragmaHandler {
public:
  Handler(Preprocessor &PP, Pragmas &Found) : PragmaHandler("rcc"), PP(PP), Found(Found) {}

  void HandlePragma(Preprocessor & /*PP*/, PragmaIntroducer Introducer,
                    Token & /*Namespace*/) override {
    PP.LexUnexpandedToken(Current);
    const Setting *Known =
        llvm::find_if(Settings, [&](const Setting &Each) { return Each.Name == word(); });
    if (Known != std::end(Settings))
      parseSetting(*Known);
    else if (word() == "reduce")
      parseReduce(Introducer.Loc);
    else
      report(diag::UnknownPragma);
  }

private:
  StringRef word() const {
    return !Current.isAnnotation() && Current.getIdentifierInfo()
               ? Current.getIdentifierInfo()->getName()
               : "";
  }

  DiagnosticBuilder report(diag::ID Which, SourceLocation Location = {}) const {
    return diag::report(PP.getDiagnostics(), Location.isValid() ? Location : Current.getLocation(),
                        Which);
  }

  bool consume(tok::TokenKind Kind) {
    if (Current.isNot(Kind))
      return false;
    PP.LexUnexpandedToken(Current);
    return true;
  }

  bool parseValue(StringRef Wanted, std::string &Value) {
    if (Wanted.starts_with('"'))
      return Current.is(tok::string_literal) &&
             PP.FinishLexStringLiteral(Current, Value, "pragma", /*AllowMacroExpansion=*/false);
    Value = PP.getSpelling(Current);
    if (Wanted == "number")
      return consume(tok::numeric_constant);
    return (Wanted == "name" || llvm::is_contained(llvm::split(Wanted, '|'), Value)) &&
           consume(tok::identifier);
  }

  /// Reads `word(value)`, and moves to the token after it.
  std::optional<Clause> parseClause(StringRef Wanted) {
    StringRef Keyword = word();
    PP.LexUnexpandedToken(Current);
    if (consume(tok::l_paren)) {
      Clause Parsed{"", Current.getLocation()};
      if (parseValue(Wanted, Parsed.Value) && consume(tok::r_paren))
        return Parsed;
    }
    report(diag::MalformedClause) << Keyword << Wanted;
    return std::nullopt;
  }

  void apply(StringRef Name, const Clause &Given) {
    if (Name == "version") {
      if (Given.Value != std::to_string(DialectVersion))
        report(diag::UnknownVersion, Given.Location) << Given.Value << DialectVersion;
      Found.Version = Given;
    }
    if (Name == "precision" && Given.Value == "full")
      FullPrecision = Given.Location;
    Found.IsRestricted |= Name == "profile";
    Found.IsRelaxed |= Name == "profile" || (Name == "precision" && Given.Value == "relaxed");
    if (Found.IsRestricted && FullPrecision.isValid())
      report(diag::RestrictedPrecision, std::exchange(FullPrecision, {}));
    Found.Recorded.push_back({Name.str(), Given.Value});
  }

  void parseSetting(const Setting &Kind) {
    std::optional<Clause> Given = parseClause(Kind.Value);
    if (!Given)
      return;
    if (Current.isNot(tok::eod))
      report(diag::ExtraTokens) << Kind.Name;
    if (auto [First, IsNew] = Seen.try_emplace(&Kind, Given->Location); Kind.IsUnique && !IsNew) {
      report(diag::RepeatedPragma, Given->Location) << Kind.Name;
      report(diag::EarlierPragma, First->second);
    } else if (Kind.List) {
      (Found.*Kind.List).push_back(*Given);
    } else {
      apply(Kind.Name, *Given);
    }
  }

  bool parsePart(ReducePragma &Reduction) {
    if (Current.is(tok::kw_static)) {
      if (std::exchange(Reduction.IsStatic, true))
        report(diag::RepeatedClause) << word();
      return consume(tok::kw_static);
    }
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
    Part = parseClause("name").value_or(Clause{});
    return !Part.Value.empty();
  }

  void parseReduce(SourceLocation Start) {
    std::optional<Clause> Name = parseClause("name");
    if (!Name)
      return;
    ReducePragma Reduction{.Name = *Name, .Start = Start};
    while (Current.isNot(tok::eod))
      if (!parsePart(Reduction))
        return;
    auto HasSameName = [&](const ReducePragma &Other) { return Other.Name.Value == Name->Value; };
    if (Reduction.Parts[Accumulator].Value.empty())
      report(diag::MissingAccumulator, Name->Location) << Name->Value;
    if (llvm::any_of(Found.Reductions, HasSameName))
      report(diag::RepeatedReduction, Name->Location) << Name->Value << 0;
    else
      Found.Reductions.push_back(std::move(Reduction));
  }

  Preprocessor &PP;
  Pragmas &Found;
  Token Current{};
  std::map<const Setting *, SourceLocation> Seen;
  SourceLocation FullPrecision;
};

/// Records the pragmas that neither Clang nor rcc knows, for whoever loads the module.
class ForeignHandler : public PragmaHandler {
public:
  explicit ForeignHandler(Pragmas &Found) : Found(Found) {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer /*Introducer*/, Token &First) override {
    if (First.isNot(tok::identifier) || PP.getSourceManager().isInSystemHeader(First.getLocation()))
      return;
    std::string Name = PP.getSpelling(First), Rest;
    Token Next{};
    for (PP.LexUnexpandedToken(Next); Next.isNot(tok::eod); PP.LexUnexpandedToken(Next))
      Rest += (Next.hasLeadingSpace() ? " " : "") + PP.getSpelling(Next);
    StringRef Value = StringRef(Rest).trim();
    if (Value.starts_with('(') && Value.find(')') == Value.size() - 1)
      Value = Value.drop_front().drop_back();
    // One that has the name of ours would be taken for it.
    if (llvm::none_of(Settings, [&](const Setting &Each) { return Each.Name == Name; }))
      Found.Recorded.push_back({Name, Value.str()});
  }

private:
  Pragmas &Found;
};

} // namespace

void addPragmaHandlers(Preprocessor &Preprocessor, Pragmas &Found) {
  // The preprocessor owns them.
  Preprocessor.AddPragmaHandler(new Handler(Preprocessor, Found));
  Preprocessor.AddPragmaHandler(new ForeignHandler(Found));
}

} // namespace rcc
