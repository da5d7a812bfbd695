#include "bridge/r/Methods.h"

#include "bridge/r/Lookup.h"

#include <algorithm>

namespace rcc {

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

// Where R looks after the caller's top environment and the registered methods depends on its
// version.
SEXP methodNamed(SEXP Name, SEXP Caller, SEXP Home, bool IsFamiliar) {
  static SEXP TableName = Rf_install(".__S3MethodsTable__.");
  SEXP Visible = findFunction(Caller, Name, IsFamiliar), Top = Rf_topenv(R_NilValue, Caller);
  for (SEXP Each = Caller; Visible != R_UnboundValue && Each != R_EmptyEnv && Each != parentOf(Top);
       Each = parentOf(Each))
    if (!Visible || findFunctionIn(Each, Name))
      return Visible;
  SEXP Table = quietValue(Binding::in(Rf_topenv(R_NilValue, Home), TableName));
  if (Table && Rf_isEnvironment(Table) && R_existsVarInFrame(Table, Name))
    return Rf_eval(Name, Table);
  const bool IsSure = Visible == R_UnboundValue || Visible == standardFunction(Name, "base") ||
                      Visible == findFunctionIn(R_GlobalEnv, Name);
  return IsSure ? Visible : nullptr;
}

} // namespace rcc
