#include "bridge/modules/ToC.h"

#include "bridge/modules/Handles.h"
#include "bridge/modules/Numbers.h"
#include "reflection/Wording.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace rcc::modules {
namespace {

bool isDataFrame(SEXP Value) { return TYPEOF(Value) == VECSXP && Rf_inherits(Value, "data.frame"); }

std::int64_t rowsOf(SEXP Frame) { return Rf_xlength(attribute(Frame, R_RowNamesSymbol)); }

std::optional<Shape> shapeOfNumbers(const DataType &Type, SEXP Value) {
  if (!holdsNumbersFor(Type, Value) || XLENGTH(Value) % Type.leavesPerItem() != 0)
    return std::nullopt;
  Shape Found{XLENGTH(Value) / Type.leavesPerItem()};
  SEXP Dim = attribute(Value, R_DimSymbol);
  if (Dim == R_NilValue)
    return Found;
  ArrayRef Dimensions(reinterpret_cast<const int *>(elementsOf(Dim)), XLENGTH(Dim));
  if (!equal(Dimensions.take_front(Type.Lanes.size()), Type.Lanes))
    return std::nullopt;
  append_range(Found.Dimensions, Dimensions.drop_front(Type.Lanes.size()));
  return Found;
}

bool hasSizes(const Shape &Found, const WantedSizes &Wanted) {
  auto Agrees = [](std::optional<std::int64_t> Size, std::int64_t Actual) {
    return Size.value_or(Actual) == Actual;
  };
  if (Wanted.size() > 1 && !Found.Dimensions.empty())
    return llvm::equal(Wanted, Found.Dimensions, Agrees);
  // Without `dim`, only the number of items has to be right.
  std::int64_t Rest = Found.Count;
  for (std::optional<std::int64_t> Size : Wanted) {
    if (Size == 0)
      return Found.Count == 0;
    if (Size && (*Size < 0 || Rest % *Size != 0))
      return false;
    Rest /= Size.value_or(1);
  }
  return Rest == 1 || is_contained(Wanted, std::nullopt);
}

const Field *fieldNamed(const DataType &Type, StringRef Name) {
  auto Found = find_if(Type.Fields, [&](const Field &Each) { return Each.Name == Name; });
  return Found == Type.Fields.end() ? nullptr : &*Found;
}

/// The element of `List` for each field. None may be missing, repeated or left over.
SmallVector<SEXP> matchFields(const DataType &Type, SEXP List, const Place &Where) {
  SmallVector<SEXP> Matched(Type.Fields.size(), nullptr);
  SEXP Names = attribute(List, R_NamesSymbol);
  auto Refuse = [&](const std::string &Fault) {
    refuse(Where, "must be " + (isDataFrame(List) ? describe(Type, {""}) : describe(Type, {})) +
                      ", but " + Fault);
  };
  for (R_xlen_t Position = 0; Position < XLENGTH(List); ++Position) {
    StringRef Name = Names == R_NilValue ? "" : stringAt(Names, Position);
    const Field *Member = fieldNamed(Type, Name);
    if (!Member)
      Refuse(Name.empty() ? "it has an element without a name"
                          : "it also has `" + Name.str() + "`");
    if (std::exchange(Matched[Member - Type.Fields.data()], VECTOR_ELT(List, Position)))
      Refuse("it has `" + Name.str() + "` twice");
  }
  for (auto [Member, Value] : zip(Type.Fields, Matched))
    if (!Value)
      Refuse("`" + Member.Name + "` is missing");
  return Matched;
}

void storeColumn(const DataType &Type, SEXP Column, std::int64_t Rows, const Place &Where, char *To,
                 std::int64_t Stride) {
  if (!Type.isArray() && Type.Lanes.empty()) {
    requireSizes(Type, {Rows}, Column, Where);
    return storeItems(Type, Column, Where, To, Stride);
  }
  if (TYPEOF(Column) != VECSXP || XLENGTH(Column) != Rows)
    refuse(Where, "a list with " + describeDeclared(Type) + " for each row", Column);
  for (R_xlen_t Row = 0; Row < Rows; ++Row)
    store(Type, VECTOR_ELT(Column, Row), Where.element(Row), To + Row * Stride);
}

void storeRows(const DataType &Type, SEXP Frame, const Place &Where, char *To,
               std::int64_t Stride) {
  const SmallVector<SEXP> Columns = matchFields(Type, Frame, Where);
  for (auto [Member, Column] : zip(Type.Fields, Columns))
    storeColumn(Member.Type, Column, rowsOf(Frame), Where.field(Member.Name), To + Member.Offset,
                Stride);
}

void storeStruct(const DataType &Type, SEXP Value, const Place &Where, char *To) {
  if (TYPEOF(Value) != VECSXP || (isDataFrame(Value) && rowsOf(Value) != 1))
    refuse(Where, describe(Type, {}), Value);
  if (isDataFrame(Value))
    return storeRows(Type, Value, Where, To, Type.Size);
  const SmallVector<SEXP> Members = matchFields(Type, Value, Where);
  for (auto [Member, Given] : zip(Type.Fields, Members))
    store(Member.Type, Given, Where.field(Member.Name), To + Member.Offset);
}

void storeItem(const DataType &Type, SEXP Value, const Place &Where, char *To) {
  if (Type.isHandle())
    storeHandle(Type, Value, Where, To);
  else
    storeStruct(Type, Value, Where, To);
}

} // namespace

bool isOneStruct(const DataType &Type, SEXP Value) {
  if (Type.Kind != Leaf::Struct || TYPEOF(Value) != VECSXP || isDataFrame(Value))
    return false;
  SEXP Names = attribute(Value, R_NamesSymbol);
  for (R_xlen_t Position = 0; Position < Rf_xlength(Names); ++Position)
    if (fieldNamed(Type, stringAt(Names, Position)))
      return true;
  return false;
}

std::optional<Shape> shapeOf(const DataType &Type, SEXP Value) {
  if (Type.isNumeric())
    return shapeOfNumbers(Type, Value);
  if (TYPEOF(Value) != VECSXP)
    return std::nullopt;
  if (Type.Kind == Leaf::Struct && isDataFrame(Value))
    return Shape{rowsOf(Value)};
  return Shape{isOneStruct(Type, Value) ? 1 : XLENGTH(Value)};
}

std::int64_t requireSizes(const DataType &Type, const WantedSizes &Wanted, SEXP Value,
                          const Place &Where, function_ref<std::string()> Because) {
  std::optional<Shape> Found = shapeOf(Type, Value);
  if (Found && hasSizes(*Found, Wanted))
    return Found->Count;
  auto Texts = map_to_vector(
      Wanted, [](std::optional<std::int64_t> Size) { return Size ? std::to_string(*Size) : ""; });
  refuse(Where, describe(Type, Texts) + (Because ? Because() : ""), Value);
}

WantedSizes sizesOf(const DataType &Type, const Place &Where, ArrayRef<std::int64_t> Arguments) {
  WantedSizes All;
  for (const Extent &Size : Type.Extents) {
    All.push_back(Size.evaluate(Arguments));
    if (Size.Kind != Extent::Unknown && All.back().value_or(-1) < 0)
      refuse(Where, "has no valid size, given the other arguments");
  }
  return All;
}

void storeItems(const DataType &Type, SEXP Value, const Place &Where, char *To,
                std::int64_t Stride) {
  if (Type.isNumeric())
    return storeNumbers(Type, Value, Where, To, Stride);
  if (Type.Kind == Leaf::Struct && isDataFrame(Value))
    return storeRows(Type, Value, Where, To, Stride);
  if (isOneStruct(Type, Value))
    return storeStruct(Type, Value, Where, To);
  for (R_xlen_t Position = 0; Position < XLENGTH(Value); ++Position)
    storeItem(Type, VECTOR_ELT(Value, Position), Where.element(Position), To + Position * Stride);
}

void store(const DataType &Type, SEXP Value, const Place &Where, char *To) {
  if (!Type.isArray() && !Type.isNumeric())
    return storeItem(Type, Value, Where, To);
  requireSizes(Type, sizesOf(Type, Where), Value, Where);
  storeItems(Type, Value, Where, To, Type.Size);
}

std::string requireString(SEXP Value, const Place &Where) {
  const char *Text = nullptr;
  if (TYPEOF(Value) == STRSXP && XLENGTH(Value) == 1)
    callR([&] {
      if (SEXP String = STRING_ELT(Value, 0); String != NA_STRING)
        Text = Rf_translateCharUTF8(String);
    });
  if (!Text)
    refuse(Where, "a string", Value);
  return Text;
}

} // namespace rcc::modules
