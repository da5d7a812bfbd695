#include "reflection/Wording.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace rcc {
namespace {

std::string kindOfVector(const DataType &Type) {
  if (Type.isWhole() || Type.Kind == Leaf::Integers)
    return "an integer";
  return Type.Kind == Leaf::Bool      ? "a logical"
         : Type.Kind == Leaf::Complex ? "a complex"
                                      : "a numeric";
}

std::string fieldsOf(const DataType &Type) {
  return listOfNames(map_to_vector(Type.Fields, [](const Field &Each) { return Each.Name; }));
}

std::string counted(const std::string &Count, const std::string &Noun) {
  return Count.empty() ? "" : Count + " " + Noun + (Count == "1" ? "" : "s");
}

/// " with A and B", leaving out what is empty.
std::string with(const std::string &First, const std::string &Second) {
  std::string Both = First + (First.empty() || Second.empty() ? "" : " and ") + Second;
  return Both.empty() ? "" : " with " + Both;
}

std::string ofLength(const std::string &Length) {
  return Length.empty() ? "" : " of length " + Length;
}

std::string describeNumbers(const DataType &Type, std::vector<std::string> Sizes) {
  if (Sizes.empty())
    return describeLeaf(Type);
  if (Sizes.size() == 1)
    return kindOfVector(Type) + " vector" + ofLength(Sizes[0]);
  if (Sizes.size() == 2)
    return kindOfVector(Type) + " matrix" +
           with(counted(Sizes[0], "row"), counted(Sizes[1], "column"));
  replace(Sizes, std::string(), std::string("any"));
  return kindOfVector(Type) + " array with dimensions (" + join(Sizes, ", ") + ")";
}

} // namespace

std::string describe(const DataType &Type, ArrayRef<std::string> Sizes) {
  if (Type.Kind == Leaf::Struct)
    return Sizes.empty()
               ? "a list with " + fieldsOf(Type)
               : "a data frame" + with(counted(Sizes[0], "row"),
                                       (Type.Fields.size() == 1 ? "the column " : "the columns ") +
                                           fieldsOf(Type));
  if (Type.isHandle()) {
    std::string One = kindOfVector(Type) + " vector or NULL";
    return Sizes.empty() ? One : "a list" + ofLength(Sizes[0]) + ", each element " + One;
  }
  if (Type.Kind == Leaf::String)
    return "a string";
  std::vector<std::string> Dimensions;
  Dimensions.reserve(Type.Lanes.size() + Sizes.size());
  for (std::int64_t Length : Type.Lanes)
    Dimensions.push_back(std::to_string(Length));
  append_range(Dimensions, Sizes);
  return describeNumbers(Type, std::move(Dimensions));
}

std::string describeDeclared(const DataType &Type, ArrayRef<std::string> Names) {
  return describe(Type, map_to_vector(Type.Extents, [&](const Extent &Size) {
                    return Size.Kind == Extent::Unknown ? "" : Size.spell(Names);
                  }));
}

std::string describeLeaf(const DataType &Type) {
  if (!Type.isWhole())
    return Type.Kind == Leaf::Bool      ? "TRUE or FALSE"
           : Type.Kind == Leaf::Complex ? "a complex number"
                                        : "a number";
  const std::int64_t Bits = 8 * Type.LeafSize;
  if (Type.Kind == Leaf::Unsigned)
    return "a whole number from 0 to " + (Bits == 64 ? "2^64 - 1" : utostr(maxUIntN(Bits)));
  if (Bits == 64)
    return "a whole number";
  return Bits == 32
             ? "a whole number in the range of an integer"
             : "a whole number from " + itostr(minIntN(Bits)) + " to " + itostr(maxIntN(Bits));
}

std::string listOfNames(ArrayRef<std::string> Names) {
  std::string List;
  for (auto [Position, Name] : enumerate(Names))
    List += (Position == 0 ? "`" : Position + 1 == Names.size() ? " and `" : ", `") + Name + "`";
  return List;
}

} // namespace rcc
