// DataFrames.h: a data frame is a record of columns, with row names.
#pragma once

#include "frontend/lower/Lowering.h"

namespace rcc {

/// Of a data frame whose shape is known.
Val countRows(Lowering &L, const Value &Frame);
/// Guards that `Column` is a vector of `Rows` elements without names, and gives what is inside it.
Value requireColumn(Lowering &L, const Value &Column, Val Rows);
/// What `Frame[[name]] <- New` puts into a data frame.
Value asColumn(Lowering &L, const Value &New, Val Rows);
/// The fields of a record that known names or numbers select, each once; or all of them.
llvm::SmallVector<std::size_t> columnsAt(Lowering &L, const Value &Columns, const Value &Which);

} // namespace rcc
