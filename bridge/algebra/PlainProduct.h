// PlainProduct.h: matrix products in which each element's terms are added in order, from +0.
#pragma once

#include "rt_headers/rcc_types.h"

namespace rcc {

/// A matrix as the product sees it, which is the transpose of what is stored if `IsTurned`.
struct Factor {
  Factor(const double *Data, rcc_index Rows, rcc_index Columns, bool IsTurned)
      : Data(Data), Rows(static_cast<int>(Rows)), Columns(static_cast<int>(Columns)),
        Height(IsTurned ? this->Columns : this->Rows), Width(IsTurned ? this->Rows : this->Columns),
        IsTurned(IsTurned) {}

  rcc_index down() const { return IsTurned ? Height : 1; }
  rcc_index across() const { return IsTurned ? 1 : Height; }

  const double *Data;
  int Rows, Columns;
  int Height, Width; ///< As it is stored.
  bool IsTurned;
};

/// Any thread may call it.
void multiplyPlainly(double *Product, const Factor &A, const Factor &B);

} // namespace rcc
