#include "bridge/tiering/Reach.h"

#include "bridge/r/Lookup.h"
#include "bridge/r/Saved.h"
#include "frontend/syntax/Keywords.h"

#include <R_ext/Utils.h>

namespace rcc {
namespace {

constexpr std::string_view OwnPackages[] = {"base",      "stats",  "utils", "methods",  "graphics",
                                            "grDevices", "grid",   "tools", "parallel", "compiler",
                                            "splines",   "stats4", "rccjit"};

bool isUsersClosure(SEXP Function) {
  if (!Function || TYPEOF(Function) != CLOSXP || Rf_isS4(Function) || isJitted(Function))
    return false;
  SEXP Home = Rf_topenv(R_NilValue, environmentOf(Function));
  return !R_IsNamespaceEnv(Home) || Home != environmentOf(Function) ||
         !llvm::is_contained(OwnPackages, CHAR(STRING_ELT(R_NamespaceEnvSpec(Home), 0)));
}

class Search {
public:
  explicit Search(const Settings &Options) : Options(Options) {}

  bool enter(SEXP Function) {
    if (!isUsersClosure(Function))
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
    for (SEXP Rest = Code; Rest != R_NilValue; Rest = CDR(Rest))
      if (walk(CAR(Rest), Environment))
        return true;
    return false;
  }

private:
  bool calls(SEXP Symbol, SEXP Environment) {
    const std::string_view Name = CHAR(PRINTNAME(Symbol));
    if (isLoop(formOf(Name)) || hasTrait(Name, trait::Dispatches | trait::Recurs) ||
        appliesFunction(Name) || Options.declaration(Name))
      return true;
    return !findBuiltin(Name) && !R_existsVarInFrame(R_BaseEnv, Symbol) &&
           enter(findFunction(Environment, Symbol, false));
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
};

} // namespace

bool appliesFunction(std::string_view Name) {
  const Builtin *Row = findBuiltin(Name);
  return Row && Row->applies();
}

bool leadsToSite(SEXP Code, SEXP Environment, const Settings &Options) {
  return Search(Options).walk(Code, Environment);
}

bool callLeadsToSite(SEXP Function, const Settings &Options) {
  return Search(Options).enter(Function);
}

} // namespace rcc
