#include "bridge/tiering/Reach.h"

#include "bridge/r/Lookup.h"
#include "bridge/r/Saved.h"
#include "frontend/syntax/Keywords.h"

#include "llvm/Support/SaveAndRestore.h"

#include <R_ext/Utils.h>

namespace rcc {
namespace {

constexpr std::string_view OwnPackages[] = {"base",      "stats",  "utils", "methods",  "graphics",
                                            "grDevices", "grid",   "tools", "parallel", "compiler",
                                            "splines",   "stats4", "rccjit"};

bool mentionsDot(SEXP Code) {
  R_CheckStack();
  if (TYPEOF(Code) == LANGSXP || TYPEOF(Code) == LISTSXP)
    return mentionsDot(CAR(Code)) || mentionsDot(CDR(Code));
  constexpr std::string_view Pronouns[] = {".", ".x", ".y", "..1"};
  return Rf_isSymbol(Code) && llvm::is_contained(Pronouns, CHAR(PRINTNAME(Code)));
}

class Search {
public:
  explicit Search(const Settings &Options) : Options(Options) {}

  bool enter(SEXP Function, bool IsOfLibrary) {
    if (!isUsersClosure(Function))
      return false;
    const llvm::SaveAndRestore Inside(LibraryDepth,
                                      LibraryDepth + (LibraryDepth > 0 || IsOfLibrary));
    if (LibraryDepth > DeepestInLibrary)
      return false;
    SEXP Code = R_ClosureExpr(Function);
    for (const Visit &Earlier : llvm::ArrayRef(Visits.data(), Count))
      if (Earlier.Code == Code)
        return Earlier.IsOpen;
    if (Count == Visits.size())
      return false;
    Visit &Own = Visits[Count++] = {Code, true};
    const bool Leads = walk(Code, environmentOf(Function));
    Own.IsOpen = false;
    return Leads;
  }

  bool walk(SEXP Code, SEXP Environment) {
    if (TYPEOF(Code) != LANGSXP || --CallsLeft < 0)
      return false;
    R_CheckStack();
    if (Rf_isSymbol(CAR(Code)) && calls(CAR(Code), Environment))
      return true;
    MakesClosure |= CAR(Code) == R_FunctionSymbol;
    for (SEXP Rest = Code; Rest != R_NilValue; Rest = CDR(Rest))
      if (walk(CAR(Rest), Environment))
        return true;
    return handsOverClosure(Code, Environment);
  }

private:
  /// A variable of the function's own may hold one, if it makes any.
  bool handsOverClosure(SEXP Call, SEXP Environment) const {
    if (LibraryDepth > 0 || !isLibraryFunction(CAR(Call), Environment))
      return false;
    for (SEXP Rest = CDR(Call); Rest != R_NilValue; Rest = CDR(Rest))
      if (SEXP Given = CAR(Rest);
          Rf_isSymbol(Given)
              ? MakesClosure || (Given != R_MissingArg &&
                                 isUsersClosure(findFunction(Environment, Given, false)))
              : TYPEOF(Given) == LANGSXP && (MakesClosure || isLambdaFormula(Given)))
        return true;
    return false;
  }

  bool calls(SEXP Symbol, SEXP Environment) {
    const std::string_view Name = CHAR(PRINTNAME(Symbol));
    if (isLoop(formOf(Name)) || hasTrait(Name, trait::Recurs) ||
        (LibraryDepth <= 1 && hasTrait(Name, trait::Dispatches)) || appliesFunction(Name) ||
        Options.declaration(Name))
      return true;
    return !findBuiltin(Name) && !R_existsVarInFrame(R_BaseEnv, Symbol) &&
           enter(findFunction(Environment, Symbol, false), isLibraryFunction(Symbol, Environment));
  }

  struct Visit {
    SEXP Code;
    bool IsOpen;
  };

  const Settings &Options;
  // A search could lead through a whole package.
  std::array<Visit, 32> Visits;
  std::size_t Count = 0;
  int CallsLeft = 2000;
  bool MakesClosure = false;
  /// Deep in a package, a loop is most likely one that checks arguments. The closures that it
  /// passes around have been given twins already.
  static constexpr int DeepestInLibrary = 2;
  int LibraryDepth = 0;
};

} // namespace

bool isUsersClosure(SEXP Function) {
  if (!Function || TYPEOF(Function) != CLOSXP || Rf_isS4(Function) || isJitted(Function))
    return false;
  SEXP Home = Rf_topenv(R_NilValue, environmentOf(Function));
  return !R_IsNamespaceEnv(Home) || Home != environmentOf(Function) ||
         !llvm::is_contained(OwnPackages, CHAR(STRING_ELT(R_NamespaceEnvSpec(Home), 0)));
}

// One of base R's may well change a closure that it is given, as debug() does.
bool isLibraryFunction(SEXP Head, SEXP Environment) {
  const bool IsQualified = TYPEOF(Head) == LANGSXP && CAR(Head) == R_DoubleColonSymbol &&
                           Rf_length(Head) == 3 && Rf_isSymbol(CADR(Head));
  SEXP Name = IsQualified ? CADDR(Head) : Head;
  if (!Rf_isSymbol(Name) || Name == R_MissingArg || findBuiltin(CHAR(PRINTNAME(Name))))
    return false;
  if (IsQualified)
    return CADR(Head) != R_BaseSymbol && CADR(Head) != Rf_install("rccjit");
  SEXP Function = findFunction(Environment, Name, false);
  if (!Function || TYPEOF(Function) != CLOSXP)
    return false;
  SEXP Home = environmentOf(Function);
  if (Home == R_BaseNamespace)
    return TAG(formalsOf(Function)) == Rf_install("FUN");
  return R_IsNamespaceEnv(Home) && Home != Rf_topenv(R_NilValue, Environment) &&
         Home != environmentOf(packageFunction("jit"));
}

bool isLambdaFormula(SEXP Code) {
  return TYPEOF(Code) == LANGSXP && CAR(Code) == Rf_install("~") && Rf_length(Code) == 2 &&
         TYPEOF(CADR(Code)) == LANGSXP && mentionsDot(CADR(Code));
}

bool appliesFunction(std::string_view Name) {
  const Builtin *Row = findBuiltin(Name);
  return Row && Row->applies();
}

bool leadsToSite(SEXP Code, SEXP Environment, const Settings &Options) {
  return Search(Options).walk(Code, Environment);
}

bool callLeadsToSite(SEXP Function, const Settings &Options, bool IsOfLibrary) {
  return Search(Options).enter(Function, IsOfLibrary);
}

} // namespace rcc
