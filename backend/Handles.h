// Handles.h: which types are reference counted. See rt_headers/rcc_handle.h.
#pragma once

#include "clang/AST/Expr.h"

namespace rcc {

/// The struct that a handle points to.
bool isCountedVector(clang::QualType Type);

/// `rcc_doubles` or `rcc_integers`, however it is spelt.
bool isHandle(clang::QualType Type);

/// A handle, or a struct, union or array with one inside. A pointer to a handle holds none.
bool holdsHandles(clang::QualType Type);

/// `s` for `s.a.b`: the object that `Place` is a member of.
const clang::Expr &wholeObject(const clang::Expr &Place);

/// The operand of `&` or of an array's decay, or null if `Statement` is neither.
const clang::Expr *addressedBy(const clang::Stmt &Statement);

/// The left side of `=`, or null.
const clang::Expr *assignedBy(const clang::Stmt &Statement);

} // namespace rcc
