// Extent.h: the size of an array, as arithmetic on a function's integer parameters.
//
//   void smooth(int n, double y[n], const double x[2 * n + 1])
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rcc {

struct Extent {
  enum Form : char {
    Unknown = '?', ///< Of a pointer, or of `[]`.
    Number = '0',
    Parameter = 'p',
    Sum = '+',
    Difference = '-',
    Product = '*',
    Quotient = '/',
    Remainder = '%',
  };

  Form Kind = Unknown;
  std::int64_t Value = 0; ///< A number, or the position of a parameter.
  std::vector<Extent> Operands;

  bool operator==(const Extent &) const = default;

  /// Reads C. `Lookup` gives the meaning of a name. Fails on anything but the forms above.
  static std::optional<Extent>
  parse(llvm::StringRef Text, llvm::function_ref<std::optional<Extent>(llvm::StringRef)> Lookup);

  /// Fails if the extent is unknown, overflows or divides by zero.
  std::optional<std::int64_t> evaluate(llvm::ArrayRef<std::int64_t> Arguments = {}) const;

  /// The positions of the parameters in it, from left to right, with repeats.
  std::vector<unsigned> parameters() const;

  /// As R, given the names of the parameters.
  std::string spell(llvm::ArrayRef<std::string> Names) const;
};

} // namespace rcc
