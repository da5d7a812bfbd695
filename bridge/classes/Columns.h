// Columns.h: the vectors that fast paths understand: plain ones, factors, dates and times.
#pragma once

#include "bridge/classes/Call.h"

namespace rcc::classes {

/// Positions in a vector, from 0.
using Picks = llvm::ArrayRef<int>;

/// It has no attributes but those of its kind, and perhaps names.
struct Column {
  enum Kind : std::uint8_t { Other, Plain, List, Factor, Date, Time, Span };

  /// Of `Other` kind if it has names, unless it `MayHaveNames`.
  static Column of(SEXP Value, bool MayHaveNames = false);

  explicit operator bool() const { return Is != Other; }
  bool isAtomic() const { return Is != Other && Is != List; }
  bool hasClass() const { return Is >= Factor; }
  bool isTemporal() const { return Is >= Date; }
  /// Logical vectors too.
  bool isNumbers() const { return Is == Plain && Type != STRSXP; }
  bool isText() const { return Is == Plain && Type == STRSXP; }
  bool isOrdered() const { return Is == Factor && XLENGTH(Class) == 2; }
  /// Whether both are of one kind, and have the same levels, zone or units.
  bool isLike(const Column &Another) const;

  Kind Is = Other;
  int Type = NILSXP;
  int Length = 0;
  SEXP Data = nullptr;
  SEXP Class = nullptr, Names = nullptr;
  SEXP Detail = nullptr; ///< Its levels, time zone or units.
};

/// R's methods differ in which attribute they set first.
enum class Order : std::uint8_t { ClassFirst, ClassLast };

// What these give is not protected.

/// Gives `Vector` the class of `Like`, and what goes with that.
SEXP dressed(SEXP Vector, const Column &Like, Order How);
/// Its elements, without attributes.
SEXP bare(const Column &From);
/// The same for some of them. The position -1 gives NA.
SEXP gathered(SEXP From, Picks At);
/// `From[At]`
SEXP picked(const Column &From, Picks At);
/// `rep(From, length.out = Length)`
SEXP recycled(const Column &From, int Length);

/// The type that holds both without a number becoming text; NILSXP if there is none.
int commonType(int First, int Second);
/// Copies all of `From` into a vector of its type, or of a wider one.
void copyInto(SEXP To, R_xlen_t Offset, SEXP From);

/// 0, 1, ... from `First`.
Picks consecutive(int First, int Count);
/// What a numeric or logical subscript selects; nothing if that includes an NA, or lies outside.
std::optional<Picks> positionsOf(SEXP Subscript, int Extent);
/// The same, also for strings that are all among `Labels`.
std::optional<Picks> positionsOf(SEXP Subscript, int Extent, SEXP Labels);

/// Whether equal strings that pass this test are one object.
inline bool isComparable(SEXP String) {
  return isAscii(String) || String == NA_STRING || Rf_getCharCE(String) == CE_UTF8;
}
bool areComparable(SEXP Strings);
/// Whether they are comparable and distinct, and none is NA.
bool areDistinct(SEXP Strings);
/// The same, and none is empty.
bool areNames(SEXP Strings);
bool areSameStrings(SEXP First, SEXP Second);

inline llvm::ArrayRef<SEXP> stringsOf(SEXP Strings) {
  const std::size_t Length = XLENGTH(Strings);
  return {Length > 0 ? STRING_PTR_RO(Strings) : nullptr, Length};
}
/// Of a logical vector too.
inline llvm::ArrayRef<int> integersOf(SEXP Vector) {
  const std::size_t Length = XLENGTH(Vector);
  return {Length > 0 ? static_cast<const int *>(DATAPTR_RO(Vector)) : nullptr, Length};
}
/// Of a logical or integer vector too.
llvm::ArrayRef<double> doublesOf(SEXP Vector);

/// Numbers keys from 0, in the order in which they come. Its memory is scratch.
class Numbering {
public:
  explicit Numbering(std::size_t MostKeys);
  /// A new key gets the number size().
  int add(std::uint64_t Key);
  int add(SEXP String) { return add(reinterpret_cast<std::uintptr_t>(String)); }
  /// -1 if it is not there.
  int find(SEXP String) const { return slotOf(reinterpret_cast<std::uintptr_t>(String)).Number; }
  int size() const { return Count; }

private:
  struct Slot {
    std::uint64_t Key;
    int Number;
  };
  Slot &slotOf(std::uint64_t Key) const;
  void resize(std::size_t Size);

  llvm::MutableArrayRef<Slot> Slots;
  int Count = 0;
};

} // namespace rcc::classes
