// Generic.h: what the fast version lacks costs one call of R's own function, on boxed values.
#pragma once

#include "frontend/lower/Calls.h"

namespace rcc {

/// Whether the current node, a call of `Row`, may be such an operation.
bool mayOperate(const Lowering &L, const Builtin &Row);

/// Whether a primitive's fast version is all but sure to take these, so that nothing need be tried.
bool arePlainNumbers(llvm::ArrayRef<Actual> Operands);

/// What `Natively` gives; or if no path gets through that, the operation.
Value nativeOrGeneric(Lowering &L, const Builtin &Row, llvm::ArrayRef<Actual> Operands,
                      llvm::function_ref<Value()> Natively);

/// The same with another way out, which is told why it is needed.
Value nativeOr(Lowering &L, llvm::function_ref<Value()> Natively,
               llvm::function_ref<Value(const Reason &)> Otherwise);
/// R's own apply function, given for its `Formal` one that only hands out the list `Results`.
Value replay(Lowering &L, const Builtin &Row, std::vector<Actual> Operands, std::string Formal,
             const Value &Results, const Reason &Why);

/// As nativeOrGeneric(), for a call whose arguments are the items of `List`.
Value nativeOrSpread(Lowering &L, const Builtin &Row, const Value &List,
                     llvm::function_ref<Value()> Natively);

/// What `Inline`, which lowers R's own closure for the current node, gives. Absent if that would
/// take more than one operation. Should it keep failing, the call becomes an operation itself.
std::optional<Value> inlinedFromR(Lowering &L, llvm::function_ref<Value()> Inline);

/// What `Work` gives. If no path gets through it or `Accept` is false, it leaves no trace.
std::optional<Value> tentatively(Lowering &L, llvm::function_ref<Value()> Work,
                                 llvm::function_ref<bool()> Accept = nullptr);

} // namespace rcc
