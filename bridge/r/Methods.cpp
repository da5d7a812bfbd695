#include "bridge/r/Methods.h"

#include "bridge/r/Lookup.h"

#include <algorithm>
#include <cstdlib>

namespace rcc {
namespace {

SEXP registeredMethod(SEXP Home, SEXP Name) {
  static SEXP TableName = Rf_install(".__S3MethodsTable__.");
  static SEXP OfBase = Rf_eval(TableName, R_BaseEnv);
  SEXP Table = Home == R_BaseNamespace
                   ? OfBase
                   : quietValue(Binding::in(Rf_topenv(R_NilValue, Home), TableName));
  return Table && Rf_isEnvironment(Table) && R_existsVarInFrame(Table, Name) ? Rf_eval(Name, Table)
                                                                             : R_UnboundValue;
}

} // namespace

SEXP methodName(std::string_view Generic, std::string_view Class) {
  const void *Mark = vmaxget();
  char *Text = R_alloc(Generic.size() + Class.size() + 2, 1);
  char *Dot = std::ranges::copy(Generic, Text).out;
  *Dot = '.';
  *std::ranges::copy(Class, Dot + 1).out = '\0';
  SEXP Name = Rf_install(Text);
  vmaxset(Mark);
  return Name;
}

// R asks the registered methods after the caller's top environment, and passes attached packages
// by. Some versions can be told not to.
SEXP methodNamed(SEXP Name, SEXP Caller, SEXP Home) {
  static const bool MaySeeAttached = std::getenv("_R_S3_METHOD_LOOKUP_BASEENV_AFTER_GLOBALENV_");
  SEXP Top = Rf_topenv(R_NilValue, Caller);
  bool IsAttached = false;
  for (SEXP Each = Caller; Each != R_EmptyEnv;
       Each = Each == R_GlobalEnv && !MaySeeAttached ? R_BaseEnv : parentOf(Each)) {
    SEXP Found = ownFunction(Each, Name, false);
    if (Found == R_UnboundValue && Each == Top)
      Found = registeredMethod(Home, Name);
    if (Found != R_UnboundValue)
      return IsAttached && Each != R_BaseEnv ? nullptr : Found;
    if (Each == R_BaseEnv)
      return Found;
    IsAttached |= Each == R_GlobalEnv;
  }
  return nullptr;
}

bool hasMethod(SEXP Environment, SEXP Symbol, std::string_view Package) {
  SEXP Found = methodNamed(Symbol, Environment, namespaceOf(Package));
  return Found != R_UnboundValue && (!Found || Found != standardFunction(Symbol, Package));
}

} // namespace rcc
