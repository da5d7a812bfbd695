// Boxes.h: values as R objects, and R objects as values.
#pragma once

#include "frontend/lower/Guesses.h"

namespace rcc {

inline Val nullObject(ir::Builder &B) { return B.name(rt::NullObject); }
/// What a boxed variable holds while it is unbound, and a routine gives when it fails.
inline Val noObject(ir::Builder &B) { return B.constant(ir::Type::Reference, 0); }

// ---- Boxing

bool isBoxable(const Value &V);
/// `V` as an R object.
Val boxed(Lowering &L, const Value &Given);
/// The value that `Object` is.
Value boxedValue(ir::Builder &B, Val Object, const ListProfile *Like = nullptr);
/// `V` as a boxed value. It may be unbound.
Value asBoxed(Lowering &L, const Value &V);
/// Leaves the region if it keeps many objects alive.
void requireRoom(Lowering &L);

// ---- Unboxing

/// The length of `Object`; -1 unless it is of that type, and has only such attributes.
Val lengthIf(Lowering &L, Val Object, const TypeProfile &Form);
/// `Object` as an atomic value of that form. `Require` is given the test of that.
Value unboxed(Lowering &L, Val Object, const TypeProfile &Form,
              llvm::function_ref<void(Val)> Require);
/// `Object` as the type profile of the current node has it; failing that, as `Likely` does. With
/// neither it stays boxed, and the host is told what it is.
Value specialised(Lowering &L, Val Object, int Role, const Guess &Likely = {});
/// Its three steps. `Object` is only asked for where the guard fails.
TypeProfile expectedAt(const Lowering &L, int Role, const Guess &Likely);
Value specialisedAs(Lowering &L, Val Object, int Role, const TypeProfile &Form,
                    const ListProfile *Like);
void requireForm(Lowering &L, int Role, const TypeProfile &Form, Val Holds,
                 llvm::function_ref<Val()> Object);
/// A bare number of that form, whose type is `Tag`. `Read` gives it as a double.
Value unboxedNumber(Lowering &L, Val Tag, llvm::function_ref<Val()> Read, const TypeProfile &Form,
                    llvm::function_ref<void(Val)> Require);
/// `V`, unless it is boxed. Then it is required to be one number.
Value numberIfBoxed(Lowering &L, const Value &V);

} // namespace rcc
