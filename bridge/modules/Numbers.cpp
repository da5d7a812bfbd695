#include "bridge/modules/Numbers.h"

#include "reflection/Wording.h"

#include <R_ext/Arith.h>

#include <cmath>
#include <complex>
#include <cstring>
#include <limits>

namespace rcc::modules {
namespace {

using Complex = std::complex<double>;

template <typename Number> constexpr bool IsComplex = false;
template <typename Part> constexpr bool IsComplex<std::complex<Part>> = true;

/// Calls `Visit` with a zero of the first of `Numbers` that has `Size` bytes.
template <typename... Numbers> void withSize(std::int64_t Size, auto Visit) {
  (void)((sizeof(Numbers) == Size && (Visit(Numbers{}), true)) || ...);
}

/// Calls `Visit` with a zero of the C++ type that a number of `Type` has.
void withNumber(const DataType &Type, auto Visit) {
  using std::complex;
  if (Type.Kind == Leaf::Bool)
    Visit(false);
  else if (Type.Kind == Leaf::Signed)
    withSize<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(Type.LeafSize, Visit);
  else if (Type.Kind == Leaf::Unsigned)
    withSize<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(Type.LeafSize, Visit);
  else if (Type.Kind == Leaf::Real)
    withSize<_Float16, float, double, long double>(Type.LeafSize, Visit);
  else
    withSize<complex<float>, complex<double>, complex<long double>>(Type.LeafSize, Visit);
}

/// Calls `Visit` with the position of each number in R's vector, and its offset in C's memory.
void forEachNumber(const DataType &Type, std::int64_t Count, std::int64_t Stride, auto Visit) {
  const std::int64_t Lanes = Type.leavesPerItem(), Size = Type.LeafSize;
  if (Lanes == 1) {
    for (std::int64_t Item = 0; Item < Count; ++Item)
      Visit(Item, Item * Stride);
    return;
  }
  for (std::int64_t Item = 0; Item < Count; ++Item)
    for (std::int64_t Lane = 0; Lane < Lanes; ++Lane)
      Visit(Item * Lanes + Lane, Item * Stride + Lane * Size);
}

/// An `int` is R's integer, NA included. An enum is not.
bool isRInteger(const DataType &Type) {
  return Type.Kind == Leaf::Signed && Type.LeafSize == sizeof(int) && !Type.Origin;
}

/// 2^digits, the first whole number that `Whole` cannot hold. A double holds it exactly.
template <typename Whole>
constexpr double Beyond =
    2.0 * static_cast<double>(Whole{1} << (std::numeric_limits<Whole>::digits - 1));

template <typename Number> bool store(double Value, bool AllowsNA, char *To) {
  Number Converted;
  if constexpr (IsComplex<Number>) {
    Converted = Number(Value, R_IsNA(Value) ? Value : 0);
  } else if constexpr (!std::is_integral_v<Number>) {
    Converted = static_cast<Number>(Value);
  } else if (AllowsNA && std::isnan(Value)) {
    Converted = std::numeric_limits<Number>::min();
  } else {
    const double Least = static_cast<double>(std::numeric_limits<Number>::min()) + AllowsNA;
    if (!(Value >= Least && Value < Beyond<Number>))
      return false;
    Converted = static_cast<Number>(Value);
    if (static_cast<double>(Converted) != Value)
      return false;
  }
  std::memcpy(To, &Converted, sizeof Converted);
  return true;
}

template <typename Number> bool store(int Value, bool AllowsNA, char *To) {
  return store<Number>(Value == NA_INTEGER ? NA_REAL : Value, AllowsNA, To);
}

template <typename Number> bool store(Complex Value, bool /*AllowsNA*/, char *To) {
  if constexpr (IsComplex<Number>) {
    const Number Converted(Value);
    std::memcpy(To, &Converted, sizeof Converted);
  }
  return IsComplex<Number>;
}

template <typename Element>
void storeFrom(const DataType &Type, SEXP Value, const Place &Where, char *To,
               std::int64_t Stride) {
  const auto *Elements = reinterpret_cast<const Element *>(elementsOf(Value));
  const bool AllowsNA = isRInteger(Type);
  withNumber(Type, [&]<typename Number>(Number) {
    forEachNumber(Type, XLENGTH(Value) / Type.leavesPerItem(), Stride,
                  [&](std::int64_t Index, std::int64_t Offset) {
                    if (!store<Number>(Elements[Index], AllowsNA, To + Offset))
                      refuseElement(Where, describeLeaf(Type), Value, Index);
                  });
  });
}

/// The element of an R vector that holds a `Number`.
template <typename Number> auto inR(Number Value) {
  if constexpr (IsComplex<Number>) {
    return Complex(Value);
  } else if constexpr (!std::is_integral_v<Number>) {
    return static_cast<double>(Value);
  } else if constexpr (std::numeric_limits<Number>::digits < 32) {
    return int{Value};
  } else {
    const auto Rounded = static_cast<double>(Value);
    if (Rounded >= Beyond<Number> || static_cast<Number>(Rounded) != Value)
      signalError("rcc_range_error",
                  "R has no number that holds the 64-bit integer " + std::to_string(Value) + ".");
    return Rounded;
  }
}

} // namespace

bool holdsNumbersFor(const DataType &Type, SEXP Value) {
  // The elements of these two classes are codes, not the numbers that they stand for.
  if (Rf_inherits(Value, "factor") || Rf_inherits(Value, "integer64"))
    return false;
  const int Kind = TYPEOF(Value);
  return Kind == LGLSXP || Kind == INTSXP || Kind == REALSXP ||
         (Kind == CPLXSXP && Type.Kind == Leaf::Complex) ||
         (Kind == RAWSXP && Type.isWhole() && Type.LeafSize == 1);
}

SEXPTYPE vectorTypeOf(const DataType &Type) {
  if (Type.isWhole())
    return Type.LeafSize < 4 || (Type.LeafSize == 4 && Type.Kind == Leaf::Signed) ? INTSXP
                                                                                  : REALSXP;
  return Type.Kind == Leaf::Bool ? LGLSXP : Type.Kind == Leaf::Complex ? CPLXSXP : REALSXP;
}

bool hasLayoutOfVector(const DataType &Type) {
  return Type.Lanes.empty() &&
         (isRInteger(Type) || (Type.Kind == Leaf::Real && Type.Size == sizeof(double)) ||
          (Type.Kind == Leaf::Complex && Type.Size == sizeof(Complex)));
}

bool hasLayoutOf(const DataType &Type, SEXP Value) {
  return hasLayoutOfVector(Type) && static_cast<SEXPTYPE>(TYPEOF(Value)) == vectorTypeOf(Type);
}

void storeNumbers(const DataType &Type, SEXP Value, const Place &Where, char *To,
                  std::int64_t Stride) {
  if (hasLayoutOf(Type, Value) && Stride == Type.Size)
    std::copy_n(elementsOf(Value), XLENGTH(Value) * Stride, To);
  else if (TYPEOF(Value) == REALSXP)
    storeFrom<double>(Type, Value, Where, To, Stride);
  else if (TYPEOF(Value) == CPLXSXP)
    storeFrom<Complex>(Type, Value, Where, To, Stride);
  else if (TYPEOF(Value) != RAWSXP)
    storeFrom<int>(Type, Value, Where, To, Stride);
  else // Bytes keep their bits, whether or not C takes them as signed.
    forEachNumber(Type, XLENGTH(Value) / Type.leavesPerItem(), Stride,
                  [To, Bytes = elementsOf(Value)](std::int64_t Index, std::int64_t Offset) {
                    To[Offset] = Bytes[Index];
                  });
}

bool storeSize(const DataType &Type, std::int64_t Size, char *To) {
  bool Fits = false;
  withNumber(Type, [&]<typename Number>(Number) {
    Fits = store<Number>(static_cast<double>(Size), false, To);
  });
  return Fits;
}

SEXP loadNumbers(const DataType &Type, const char *From, std::int64_t Count, std::int64_t Stride) {
  Protected Vector(newVector(vectorTypeOf(Type), Count * Type.leavesPerItem()));
  char *Elements = writableElementsOf(Vector);
  withNumber(Type, [&]<typename Number>(Number) {
    forEachNumber(Type, Count, Stride, [&](std::int64_t Index, std::int64_t Offset) {
      Number Value;
      std::memcpy(&Value, From + Offset, sizeof Value);
      const auto Element = inR(Value);
      std::memcpy(Elements + Index * sizeof Element, &Element, sizeof Element);
    });
  });
  return Vector;
}

} // namespace rcc::modules
