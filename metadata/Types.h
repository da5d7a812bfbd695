// Types.h: what the type of an export means, worked out from its text and the module's definitions.
//
//   const rcc_float3[rows][columns]     rows x columns items of three floats, 16 bytes apart
//
// This is the one place that decides what R can use. The compiler's export checks, the stubs and
// load_module() all ask here, so they agree.
#pragma once

#include "metadata/Exports.h"
#include "metadata/Extent.h"

#include <optional>

namespace rcc {

enum class Leaf : std::uint8_t {
  Void,
  Bool,
  Signed,
  Unsigned,
  Real,
  Complex,
  String,
  Doubles,  ///< A handle.
  Integers, ///< A handle.
  Struct,
  Object, ///< A SEXP, which only a routine may take or return.
};

struct Field;

/// One item, or an array of them. An item is a leaf, or a short vector or matrix of numbers.
struct DataType {
  Leaf Kind = Leaf::Void;
  std::int64_t LeafSize = 0;
  std::int64_t Size = 0, Alignment = 1; ///< Of an item, with its padding.
  std::vector<std::int64_t> Lanes;      ///< The length of a vector; a matrix's rows and columns.
  std::vector<Field> Fields;
  std::vector<Extent> Extents; ///< In R's order: the one that varies fastest comes first.
  bool IsPointer = false;      ///< The last extent is that of a pointer, not of an array.
  bool IsConst = false;        ///< The items are.
  bool IsChar = false;
  const Definition *Origin = nullptr; ///< Of a struct or an enum.

  bool isArray() const { return !Extents.empty(); }
  bool isHandle() const { return Kind == Leaf::Doubles || Kind == Leaf::Integers; }
  bool isNumeric() const { return Kind >= Leaf::Bool && Kind <= Leaf::Complex; }
  bool isWhole() const { return Kind == Leaf::Signed || Kind == Leaf::Unsigned; }
  /// One leaf, which R holds as a vector of length one.
  bool isScalar() const { return (isNumeric() || Kind == Leaf::String) && Lanes.empty(); }
  /// An item that is passed in an argument cell, not through a pointer in one.
  bool isDirect() const;

  std::int64_t leavesPerItem() const;
  /// The number of items, if no extent depends on an argument.
  std::optional<std::int64_t> fixedCount() const;
  bool hasLayoutOf(const DataType &Other) const;
};

struct Field {
  std::string Name;
  std::int64_t Offset = 0;
  DataType Type;
};

/// Why R cannot use an export.
struct Obstacle {
  std::string Reason;
  std::optional<unsigned> Parameter; ///< The one to blame, if any.
  std::string Struct, Field;         ///< The same.
};

/// The types of an export. Unless there is an obstacle, they are complete.
struct Resolved {
  DataType Type; ///< Of a variable or a struct, or the result of a function.
  std::vector<DataType> Parameters;
  std::optional<Obstacle> Problem;
};

// What these return points into `Records`.
Resolved resolve(const Exports &Records, const ExportedFunction &Function);
Resolved resolve(const Exports &Records, const ExportedVariable &Variable);
Resolved resolve(const Exports &Records, const Definition &Type);

/// A type of C or of the dialect whose meaning needs no definition.
bool isBuiltinType(llvm::StringRef Name);

/// It takes or returns the runtime's own types, as the code that jit() generates does.
bool isForRuntime(const ExportedFunction &Function);

} // namespace rcc
