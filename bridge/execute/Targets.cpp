// Targets.cpp: tells compiled code which function a boxed value is.
#include "bridge/execute/NativeRun.h"
#include "bridge/execute/Symbols.h"
#include "bridge/r/Lookup.h"
#include "bridge/r/Reader.h"
#include "bridge/r/Saved.h"
#include "rt_headers/rcc_list.h"

using namespace rcc;

namespace {

bool hasFormalsOf(SEXP Formals, const Node &Literal) {
  for (const auto &[Name, Default] : llvm::drop_end(Literal.Arguments)) {
    if (Formals == R_NilValue || Name != CHAR(PRINTNAME(TAG(Formals))) ||
        !isSameCode(CAR(Formals), sourceOf(*Default)))
      return false;
    Formals = CDR(Formals);
  }
  return Formals == R_NilValue;
}

} // namespace

bool NativeRun::isTarget(SEXP Function, const CallTarget &Wanted) const {
  const rcc::Function &Code = *Wanted.Code;
  if (TYPEOF(Function) != CLOSXP ||
      environmentOf(Function) != (Code.Parent ? Frame.Environment : Around[Code.Scope]))
    return false;
  return isSameCode(sourceBodyOf(Function), sourceOf(Code.body())) &&
         hasFormalsOf(formalsOf(Function), *Code.Literal);
}

rcc_bool rcc_is_function(rcc_reference Item) { return Item && Rf_isFunction(objectOf(Item)); }

rcc_index rcc_find_target(rcc_task *Task, rcc_index Number, rcc_reference Item) {
  NativeRun &Run = NativeRun::of(*Task);
  const std::vector<CallTarget> &Targets = Run.Running->Plan.Targets[Number];
  rcc_index Found = -1;
  if (rcc_is_function(Item))
    Run.attempt([&] {
      for (rcc_index I = 0; I < std::ssize(Targets) && Found < 0; ++I)
        if (Targets[I].Row ? objectOf(Item) == Run.Running->FunctionOfRow.lookup(Targets[I].Row)
                           : Run.isTarget(objectOf(Item), Targets[I]))
          Found = I;
    });
  return Found;
}

std::vector<HostSymbol> rcc::targetSymbols() {
  return {RCC_HOST_SYMBOL(rcc_is_function), RCC_HOST_SYMBOL(rcc_find_target)};
}
