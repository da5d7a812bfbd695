// Records.h: a list whose shape is known, so that each field is a value of the region.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// `V` field by field, if it is such a list already, or an input that is a record.
std::optional<Value> asRecord(Lowering &L, const Value &V);
/// Whether the region assigns to fields of the variable at `Where`, by name alone unless it is
/// a data frame.
bool storesFields(const Lowering &L, const Place &Where, bool IsDataFrame = false);

/// The field that `Subscript` is known to select.
std::optional<std::size_t> fieldAt(Lowering &L, const Value &Record, const Value &Subscript);
/// `Arm` for the field that `Subscript` selects at run time, which is required to be there.
Value chooseField(Lowering &L, const Value &Record, const Value &Subscript,
                  llvm::function_ref<Value(std::size_t)> Arm, std::size_t First = 0);
/// `Record[[Subscript]]`, or with `Partly`, `Record$Subscript`.
Value readField(Lowering &L, const Value &Record, const Value &Subscript, bool Partly);
/// `V$Name`, for a value of any kind.
Value selectField(Lowering &L, const Value &V, const std::string &Name);
/// `Record` after `Record[[Subscript]] <- New`.
Value withField(Lowering &L, Value Record, const Value &Subscript, const Value &New);
Value namesOfRecord(Lowering &L, const Value &Record);

/// Runs `Work` with a field of `Record`, the value of `Name`, as a variable of its own. It can then
/// be changed in place, unless something else reads it. Gives what that variable holds afterwards.
Value withFieldApart(Lowering &L, const Key &Name, Value Record, std::size_t Field,
                     llvm::function_ref<void(const Key &, const Value &)> Work);

} // namespace rcc
