#include "bridge/modules/Arguments.h"

#include "bridge/modules/Numbers.h"
#include "bridge/modules/Run.h"
#include "bridge/modules/ToR.h"
#include "reflection/InferSizes.h"
#include "reflection/Wording.h"
#include "rt_headers/rcc_handle.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cstring>

using namespace llvm;

namespace rcc::modules {
namespace {

char *bytesOf(rcc_cell &Cell) { return reinterpret_cast<char *>(&Cell); }

/// The integer in `Cell`. One that is unsigned and does not fit is too large for any array.
std::int64_t integerIn(const rcc_cell &Cell, const DataType &Type) {
  if (Type.Kind == Leaf::Signed)
    return SignExtend64(Cell.integer, 8 * Type.Size);
  return Cell.integer < 0 ? INT64_MAX : Cell.integer;
}

} // namespace

Arguments::Arguments(const RExport &Export, ArrayRef<SEXP> Given, const DeviceCall &Away)
    : Away(Away), Export(Export), Given(Given), Slots(Export.Parameters.size()),
      Integers(Slots.size()) {
  auto IsArray = [](const Parameter &Each) {
    return Each.Type.isArray() || Each.Use == Role::Input;
  };
  for (auto [Position, Each] : enumerate(Export.Parameters))
    if (Each.isFormal()) {
      Slots[Position].Given = Given.consume_front();
      if (!IsArray(Each))
        passItem(Position);
    }
  for (const Inference &Step : Export.Inferences)
    infer(Step);
  for (auto [Position, Each] : enumerate(Export.Parameters))
    if (IsArray(Each))
      passArray(Position);
}

void Arguments::passItem(unsigned Position) {
  const DataType &Type = Export.Parameters[Position].Type;
  const Place Where{Export.Parameters[Position].Name};
  auto &[Value, Cell, Unused] = Slots[Position];
  if (Type.Kind == Leaf::String) {
    Cell.pointer = Strings.emplace_back(requireString(Value, Where)).data();
  } else if (Type.isDirect() && !Type.isHandle()) {
    store(Type, Value, Where, bytesOf(Cell));
    if (Type.isWhole())
      Integers[Position] = integerIn(Cell, Type);
  } else {
    char *Item = Copies.emplace_back(Type, 1).begin();
    store(Type, Value, Where, Item);
    if (!Type.isHandle())
      return Away.lend(Cell.pointer = Item, Type.Size, device::Array::Variable);
    std::memcpy(&Cell, Item, sizeof Cell);
    const std::size_t Header = sizeof(rcc_double_vector);
    const std::size_t Element = Type.Kind == Leaf::Doubles ? sizeof(double) : sizeof(int);
    if (Cell.pointer)
      Away.lend(Cell.pointer, Header + XLENGTH(Value) * Element, device::Array::Variable, Header);
  }
}

void Arguments::infer(const Inference &Step) {
  const Parameter &Array = Export.Parameters[Step.Array], &Size = Export.Parameters[Step.Size];
  SEXP Value = Slots[Step.Array].Given;
  const size_t Rank = Array.Type.Extents.size();
  auto Declared = [&] { return describeDeclared(Array.Type, Export.parameterNames()); };
  std::optional<Shape> Found = shapeOf(Array.Type, Value);
  if (!Found || (Rank > 1 && Found->Dimensions.size() != Rank))
    refuse({Array.Name}, Declared(), Value);
  std::optional<std::int64_t> Solution =
      solve(Array.Type.Extents[Step.Axis], Step.Size,
            Rank > 1 ? Found->Dimensions[Step.Axis] : Found->Count, Integers);
  if (!Solution)
    refuse({Array.Name}, Declared() + " for exactly one `" + Size.Name + "`", Value);
  Integers[Step.Size] = *Solution;
  if (!storeSize(Size.Type, *Solution, bytesOf(Slots[Step.Size].Cell)))
    refuse({Array.Name}, "is too long: it makes `" + Size.Name + "` " + std::to_string(*Solution) +
                             ", which must be " + describeLeaf(Size.Type));
}

/// Names the other arguments that decide the sizes of an array.
std::string Arguments::sourcesOf(unsigned Position) const {
  std::vector<std::string> Names;
  for (const Extent &Size : Export.Parameters[Position].Type.Extents)
    for (unsigned Source : Size.parameters()) {
      for (const Inference &Step : Export.Inferences)
        if (Step.Size == Source)
          Source = Step.Array;
      if (Source != Position && !is_contained(Names, Export.Parameters[Source].Name))
        Names.push_back(Export.Parameters[Source].Name);
    }
  return Names.empty() ? "" : " to match " + listOfNames(Names);
}

void Arguments::passArray(unsigned Position) {
  const Parameter &Each = Export.Parameters[Position];
  const DataType &Type = Each.Type;
  const Place Where{Each.Name};
  auto &[Value, Cell, Written] = Slots[Position];
  const bool IsInput = Each.Use == Role::Input;
  const WantedSizes Wanted = IsInput ? WantedSizes{std::nullopt} : sizesOf(Type, Where, Integers);
  const std::int64_t Count =
      requireSizes(Type, Wanted, Value, Where, [&] { return sourcesOf(Position); });
  if (Count == 0 && !IsInput && !Wanted.back())
    refuse(Where, "must not be empty, since C cannot tell its length");

  if (!Each.IsWritten && hasLayoutOf(Type, Value)) {
    Cell.pointer = const_cast<char *>(elementsOf(Value));
    return Away.lend(Cell.pointer, Count * Type.Size, device::Array::Constant);
  }
  if (Each.IsWritten)
    Written = &Outputs.emplace_back(Type, Count);
  char *Items = Written ? Written->begin() : Copies.emplace_back(Type, Count).begin();
  storeItems(Type, Value, Where, Items, Type.Size);
  Cell.pointer = Items;
  Away.lend(Items, Count * Type.Size, device::Array::Variable);
}

void Arguments::run(function_ref<void()> Code) const {
  runCompiled(Code);
  Away.fetchAll();
  Away.check();
}

SEXP Arguments::operator[](StringRef Name) const {
  for (auto [Each, Value] : zip(Export.Formals, Given))
    if (Each.Name == Name)
      return Value;
  return R_NilValue;
}

SmallVector<rcc_cell, 12> Arguments::cells(ArrayRef<void *> Leading) const {
  SmallVector<rcc_cell, 12> All;
  for (void *Pointer : Leading)
    All.push_back({.pointer = Pointer});
  for (auto [Each, Passed] : zip(Export.Parameters, Slots))
    if (Each.takesCell())
      All.push_back(Passed.Cell);
  return All;
}

/// It comes back in the form in which it was given.
SEXP Arguments::written(unsigned Position) const {
  const auto &[Value, Cell, Array] = Slots[Position];
  const DataType &Type = Export.Parameters[Position].Type;
  if (isOneStruct(Type, Value))
    return loadStruct(Type, Array->begin());
  Protected Items(Array->toR());
  if (Type.Kind == Leaf::Struct)
    return Items;
  Protected Result(TYPEOF(Value) == RAWSXP ? newVector(RAWSXP, XLENGTH(Items)) : Items);
  if (TYPEOF(Value) == RAWSXP)
    std::copy_n(INTEGER(Items), XLENGTH(Items), RAW(Result));
  copyShape(Value, Result);
  return Result;
}

SEXP Arguments::results(SEXP Value) const {
  if (Outputs.empty())
    return Value;
  Protected Kept(Value);
  const bool IsList = Outputs.size() > 1 || Export.hasValue();
  Protected List(IsList ? newList(Export.results()) : R_NilValue);
  R_xlen_t Next = 0;
  if (Export.hasValue())
    SET_VECTOR_ELT(List, Next++, Value);
  for (auto [Position, Passed] : enumerate(Slots)) {
    if (Passed.Written && !IsList)
      return written(Position);
    if (Passed.Written)
      SET_VECTOR_ELT(List, Next++, written(Position));
  }
  return List;
}

} // namespace rcc::modules
