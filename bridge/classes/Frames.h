// Frames.h: data frames, as fast paths read and make them.
#pragma once

#include "bridge/classes/Columns.h"

namespace rcc::classes {

/// An object whose one class is "data.frame". Nothing is known of its columns.
struct Frame {
  /// False if it has attributes besides the usual three, unless it `MayHaveOthers`.
  static Frame of(SEXP Value, bool MayHaveOthers = false);

  explicit operator bool() const { return Data != nullptr; }
  /// Of `Other` kind unless it has an element for each row.
  Column column(int Position) const;
  /// Whether `Test` holds of each column.
  template <typename Predicate> bool allColumns(Predicate Test) const {
    for (int I = 0; I < Width; ++I)
      if (!std::invoke(Test, column(I)))
        return false;
    return true;
  }

  /// Whether the row names are 1, 2, ..., although R may not take them for automatic.
  bool isNumbered() const;
  /// The row names in full. They are not protected.
  SEXP rowNames() const { return Rf_getAttrib(Data, R_RowNamesSymbol); }

  SEXP Data = nullptr, Names = nullptr, Class = nullptr;
  SEXP Stored = nullptr; ///< The row names, which may be compact.
  int Height = 0, Width = 0;
  bool IsCompact = false;
  bool IsAutomatic = false; ///< R does not count them for names.
};

/// The options of `data.frame()`, and of `cbind()` on its way there.
constexpr std::string_view FrameOptions[] = {"stringsAsFactors", "check.names",
                                             "row.names",        "check.rows",
                                             "fix.empty.names",  "deparse.level"};
/// Whether R could pass columns with these names to `data.frame()` as its arguments.
bool areArgumentNames(SEXP Strings);

// What these give is not protected.

SEXP automaticRows(int Count);
/// The row names in full, if R would give them to a new frame as they are; else null.
SEXP explicitRows(const Frame &From);
/// Makes a data frame of a list. With `Order::ClassFirst`, the class comes before the row names.
SEXP framed(SEXP List, SEXP Names, SEXP RowNames, Order How);
/// Gives `List` the attributes of `Like` in their order, but with the class last. All must be
/// protected.
SEXP withAttributesOf(SEXP List, const Frame &Like, SEXP Names, SEXP RowNames,
                      bool MovesRowNames = false);
/// `From[Rows, Columns, drop = FALSE]`, in which null `Columns` are all. It may be null. Like a
/// fast path, it leaves objects protected.
SEXP rowsOf(const Frame &From, Picks Rows, const Picks *Columns = nullptr);
/// `make.unique(as.character(Labels), sep = Separator)` if any is repeated. It may be null.
SEXP madeUnique(SEXP Labels, std::string_view Separator);

} // namespace rcc::classes
