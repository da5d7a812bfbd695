// Wording.h: C types in R's terms, for the stubs' help and for error messages.
//
//   const float[3][n]     a numeric matrix with n rows and 3 columns
#pragma once

#include "metadata/Types.h"

namespace rcc {

/// `Sizes` has the text of each extent. One that is empty may be anything.
std::string describe(const DataType &Type, llvm::ArrayRef<std::string> Sizes);

/// With the extents as they are declared, given the names of the parameters.
std::string describeDeclared(const DataType &Type, llvm::ArrayRef<std::string> Names = {});

/// One number of `Type`, with its range if R's own types allow more.
std::string describeLeaf(const DataType &Type);

/// "`a`, `b` and `c`"
std::string listOfNames(llvm::ArrayRef<std::string> Names);

} // namespace rcc
