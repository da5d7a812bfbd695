// rcc_package_bindings.h: looking at R's variables without evaluating any promise.
#pragma once

#include "rcc_types.h"

/// It has a `value`; or it is a promise, with `code` and a `scope`; or it is of no use.
typedef struct rcc_binding {
  rcc_bool exists;
  SEXP value, code, scope;
} rcc_binding;

RCC_EXTERN SEXP rcc_base(const char *name) { return Rf_findFun(Rf_install(name), R_BaseEnv); }

/// Evaluates `name(argument)`, or `name()` if the argument is null.
RCC_EXTERN SEXP rcc_call_base(const char *name, SEXP argument, SEXP scope) {
  SEXP function = rcc_base(name);
  SEXP result =
      Rf_eval(PROTECT(argument ? Rf_lang2(function, argument) : Rf_lang1(function)), scope);
  UNPROTECT(1);
  return result;
}

#if R_VERSION >= R_Version(4, 5, 0)
#define rcc_parent_of R_ParentEnv
#define rcc_formals_of R_ClosureFormals
#define rcc_body_of R_ClosureBody
#else
#define rcc_parent_of ENCLOS
#define rcc_formals_of FORMALS
#define rcc_body_of BODY
#endif

#if R_VERSION >= R_Version(4, 6, 0)

RCC_EXTERN rcc_binding rcc_binding_in(SEXP scope, SEXP symbol) {
  switch (R_GetBindingType(symbol, scope)) {
  case R_BindingTypeUnbound:
    return (rcc_binding){0, NULL, NULL, NULL};
  case R_BindingTypeValue:
  case R_BindingTypeForced:
    return (rcc_binding){1, R_getVar(symbol, scope, FALSE), NULL, NULL};
  case R_BindingTypeDelayed:
    return (rcc_binding){1, NULL, R_DelayedBindingExpression(symbol, scope),
                         R_DelayedBindingEnvironment(symbol, scope)};
  default:
    return (rcc_binding){1, NULL, NULL, NULL};
  }
}

/// A promise can only be copied, which will not do if a caller may have it too.
RCC_EXTERN rcc_bool rcc_set_aside(SEXP frame, SEXP symbol, SEXP aside) {
  const rcc_binding found = rcc_binding_in(frame, symbol);
  if (found.value) {
    Rf_defineVar(symbol, found.value, aside);
    return 1;
  }
  R_MakeDelayedBinding(symbol, found.code, found.scope, aside);
  return found.scope == frame || (found.scope == rcc_call_base("parent.frame", NULL, frame) &&
                                  !R_existsVarInFrame(frame, Rf_install(".Generic")));
}

/// Null if there is none. This one does evaluate a promise.
RCC_EXTERN SEXP rcc_find(SEXP scope, SEXP symbol) { return R_getVarEx(symbol, scope, TRUE, NULL); }

#else

RCC_EXTERN rcc_binding rcc_binding_in(SEXP scope, SEXP symbol) {
  if (!R_existsVarInFrame(scope, symbol))
    return (rcc_binding){0, NULL, NULL, NULL};
  SEXP found = R_BindingIsActive(symbol, scope) ? R_MissingArg : Rf_findVarInFrame(scope, symbol);
  while (TYPEOF(found) == PROMSXP && PRVALUE(found) == R_UnboundValue &&
         TYPEOF(PRCODE(found)) == PROMSXP) // It has come through `...`.
    found = PRCODE(found);
  if (TYPEOF(found) == PROMSXP && PRVALUE(found) == R_UnboundValue)
    return (rcc_binding){1, NULL, R_PromiseExpr(found), PRENV(found)};
  found = TYPEOF(found) == PROMSXP ? PRVALUE(found) : found;
  return (rcc_binding){1, found == R_MissingArg ? NULL : found, NULL, NULL};
}

RCC_EXTERN rcc_bool rcc_set_aside(SEXP frame, SEXP symbol, SEXP aside) {
  Rf_defineVar(symbol, Rf_findVarInFrame(frame, symbol), aside);
  return 1;
}

RCC_EXTERN SEXP rcc_find(SEXP scope, SEXP symbol) {
  SEXP found = Rf_findVar(symbol, scope);
  return found == R_UnboundValue ? NULL : TYPEOF(found) == PROMSXP ? Rf_eval(found, scope) : found;
}

#endif

/// What evaluating the variable would give, if that only takes looking things up. Otherwise null.
RCC_EXTERN SEXP rcc_peek(SEXP scope, SEXP symbol, SEXP frame) {
  for (int step = 0; step < 200 && scope != R_EmptyEnv; step++) {
    const rcc_binding found = rcc_binding_in(scope, symbol);
    if (!found.exists) {
      scope = rcc_parent_of(scope);
    } else if (!found.code || Rf_isVectorAtomic(found.code)) {
      return found.code ? found.code : found.value;
    } else if (TYPEOF(found.code) == SYMSXP && found.scope != frame) { // The frame will change.
      scope = found.scope;
      symbol = found.code;
    } else {
      break;
    }
  }
  return NULL;
}
