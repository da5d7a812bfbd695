// InferSizes.h: which size parameters the caller need not pass, and what they are.
//
//   f(int n, double x[n + 1])                  n is length(x) - 1
//   f(int rows, int cols, double x[rows * cols])    they are dim(x)
//   f(int n, double x[n / 2])                  n stays: two values give each length
//
// Inference only proposes values. Every extent is checked against its argument afterwards.
#pragma once

#include "reflection/Interface.h"

namespace rcc {

/// Marks the inferred parameters. An extent that is a product may become several.
std::vector<Inference> inferSizes(std::vector<Parameter> &Parameters);

/// The one value of `Arguments[Unknown]` that makes `Size` equal `Actual`, if there is just one.
std::optional<std::int64_t> solve(const Extent &Size, unsigned Unknown, std::int64_t Actual,
                                  llvm::MutableArrayRef<std::int64_t> Arguments);

} // namespace rcc
