#include "bridge/modules/ToR.h"

#include "bridge/modules/Handles.h"
#include "bridge/modules/Numbers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <cstring>

using namespace llvm;

namespace rcc::modules {
namespace {

SEXP newStruct(const DataType &Type, function_ref<SEXP(const Field &)> ValueOf) {
  Protected List(newList(map_to_vector(Type.Fields, [](const Field &Each) { return Each.Name; })));
  for (auto [Position, Member] : enumerate(Type.Fields))
    SET_VECTOR_ELT(List, Position, ValueOf(Member));
  return List;
}

SEXP listOf(std::int64_t Count, function_ref<SEXP(std::int64_t)> ValueAt) {
  Protected List(newVector(VECSXP, Count));
  for (std::int64_t Position = 0; Position < Count; ++Position)
    SET_VECTOR_ELT(List, Position, ValueAt(Position));
  return List;
}

SEXP loadRows(const DataType &Type, const char *From, std::int64_t Rows, std::int64_t Stride) {
  Protected Frame(newStruct(Type, [&](const Field &Member) {
    const char *First = From + Member.Offset;
    if (!Member.Type.isArray() && Member.Type.Lanes.empty())
      return loadItems(Member.Type, First, Rows, Stride);
    return listOf(Rows, [&](std::int64_t Row) { return load(Member.Type, First + Row * Stride); });
  }));
  SEXP Automatic = newVector(INTSXP, Rows == 0 ? 0 : 2); // R's compact form of 1:n.
  if (Rows > 0)
    copy(std::array{NA_INTEGER, -static_cast<int>(Rows)}, INTEGER(Automatic));
  setAttribute(Frame, R_RowNamesSymbol, Automatic);
  setAttribute(Frame, R_ClassSymbol, newString("data.frame"));
  return Frame;
}

SEXP loadString(const char *From) {
  const char *Text = nullptr;
  std::memcpy(static_cast<void *>(&Text), From, sizeof Text);
  SEXP String = newString(Text ? Text : "");
  if (!Text)
    SET_STRING_ELT(String, 0, NA_STRING);
  return String;
}

} // namespace

SEXP loadItems(const DataType &Type, const char *From, std::int64_t Count, std::int64_t Stride) {
  if (Type.isNumeric())
    return loadNumbers(Type, From, Count, Stride);
  if (Type.Kind == Leaf::Struct)
    return loadRows(Type, From, Count, Stride);
  return listOf(Count, [&](std::int64_t Item) { return loadHandle(Type, From + Item * Stride); });
}

void shapeItems(const DataType &Type, SEXP Items, ArrayRef<std::int64_t> Sizes) {
  if (!Type.isNumeric())
    return;
  SmallVector<std::int64_t> Dimensions(Type.Lanes.begin(), Type.Lanes.end());
  append_range(Dimensions, Sizes);
  setDimensions(Items, Dimensions);
}

SEXP loadStruct(const DataType &Type, const char *From) {
  return newStruct(Type,
                   [&](const Field &Member) { return load(Member.Type, From + Member.Offset); });
}

SEXP load(const DataType &Type, const char *From) {
  if (Type.isArray() || Type.isNumeric()) {
    Protected Items(loadItems(Type, From, *Type.fixedCount(), Type.Size));
    shapeItems(Type, Items,
               map_to_vector(Type.Extents, [](const Extent &Size) { return *Size.evaluate(); }));
    return Items;
  }
  if (Type.isHandle())
    return loadHandle(Type, From);
  return Type.Kind == Leaf::String ? loadString(From) : loadStruct(Type, From);
}

} // namespace rcc::modules
