#include "bridge/modules/Instance.h"

#include "bridge/modules/Routines.h"
#include "bridge/modules/ToR.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace rcc::modules {
namespace {

bool isPointerVariable(const RExport &Export) {
  return (Export.Kind == RExport::Variable || Export.Kind == RExport::Constant) &&
         Export.Obstacle.empty() && (Export.Type.IsPointer || Export.Type.Kind == Leaf::String);
}

char *&pointerAt(void *Address) { return *static_cast<char **>(Address); }

bool pointsInto(const char *Pointer, const Block &Items) {
  return std::less_equal()(Items.begin(), Pointer) && std::less_equal()(Pointer, Items.end());
}

SEXP callFunction(const RExport &Export, void *Entry, const Arguments &Given) {
  const Block Result(Export.Type, 1);
  const auto Cells = Given.cells({Result.begin()});
  Given.run([&] { reinterpret_cast<CallThunk *>(Entry)(Cells.data()); });
  return Given.results(Export.hasValue() ? load(Export.Type, Result.begin()) : R_NilValue);
}

SEXP construct(const DataType &Struct, ArrayRef<SEXP> Fields) {
  const Block Item(Struct, 1);
  for (auto [Member, Value] : zip(Struct.Fields, Fields))
    store(Member.Type, Value, {Member.Name}, Item.begin() + Member.Offset);
  return load(Struct, Item.begin());
}

/// A value that is refused leaves the variable as it was. The old handles go with the block.
void assign(const RExport &Variable, void *Address, SEXP Value) {
  const Block New(Variable.Type, *Variable.Type.fixedCount());
  store(Variable.Type, Value, {Variable.Name}, New.begin());
  std::swap_ranges(New.begin(), New.end(), static_cast<char *>(Address));
}

} // namespace

Instance::Instance(std::shared_ptr<LoadedModule> Loaded, std::shared_ptr<DeviceModule> OnDevice,
                   SEXP Home)
    : Code(std::move(Loaded)), OnDevice(std::move(OnDevice)), Interface(interfaceOf(Code->Records)),
      InR(Home) {
  for (RExport &Export : Interface) {
    Entries.push_back(entryPointOf(Export));
    Export.IsSerial = Code->address<void>(Export.NameInC + SerialSuffix) != nullptr;
    if (Export.Obstacle.empty() && Export.Kind != RExport::Constructor && !Entries.back().Address)
      Export.Obstacle = "the module has no entry point for it; compile its source again";
  }
}

Instance::EntryPoint Instance::entryPointOf(const RExport &Export) const {
  auto Find = [&](StringRef Suffix) { return Code->address<void>(Export.NameInC + Suffix); };
  switch (Export.Kind) {
  case RExport::Function:
    return {Find(CallSuffix)};
  case RExport::Kernel:
    return {Find(Export.HasGrid ? GridSuffix : ExpandSuffix)};
  case RExport::Reduction:
    return {Find(Export.HasGrid ? GridSuffix : ReducerSuffix),
            Code->address<Converter>(Export.NameInC + ConvertSuffix)};
  default:
    return {Find("")};
  }
}

SEXP Instance::call(const RExport &Export, EntryPoint Entry, ArrayRef<SEXP> Given) const {
  if (OnDevice)
    OnDevice->forgetCall();
  const DeviceCall Away(OnDevice.get());
  for (const Block &Items : Bound)
    Away.lend(Items.begin(), Items.end() - Items.begin(), device::Array::Variable);
  const Arguments Passed(Export, Given, Away);
  if (Export.Kind == RExport::Function)
    return callFunction(Export, Entry.Address, Passed);
  return Export.Kind == RExport::Kernel
             ? launchKernel(Export, Entry.Address, Passed)
             : launchReduction(Export, Entry.Address, Entry.Convert, Passed);
}

SEXP Instance::use(size_t Index, ArrayRef<SEXP> Given) {
  const RExport &Export = Interface.at(Index);
  void *Address = Entries[Index].Address;
  if (!Export.Obstacle.empty())
    signalError("rcc_export_error", "R cannot use `" + Export.Name + "`: " + Export.Obstacle + ".");
  if (Export.isRoutine())
    return callRoutine(Export, Address, Given);
  switch (Export.Kind) {
  case RExport::Function:
  case RExport::Kernel:
  case RExport::Reduction:
    return call(Export, Entries[Index], Given);
  case RExport::Constructor:
    return construct(Export.Type, Given);
  default:
    break;
  }
  if (Given.empty())
    return Export.Type.IsPointer ? readPointer(Export, pointerAt(Address))
                                 : load(Export.Type, static_cast<char *>(Address));
  if (Export.Kind == RExport::Constant)
    signalError("rcc_export_error", "`" + Export.Name + "` is const, so it cannot be set.");
  if (isPointerVariable(Export))
    bindPointer(Export, Address, Given[0]);
  else
    assign(Export, Address, Given[0]);
  return R_NilValue;
}

SEXP Instance::readPointer(const RExport &Variable, const char *Target) const {
  if (!Target)
    return R_NilValue;
  const DataType &Type = Variable.Type;
  auto Owner = find_if(Bound, [&](const Block &Items) {
    return Items.begin() == Target && Items.Type.hasLayoutOf(Type);
  });
  if (Owner == Bound.end())
    signalError("rcc_export_error", "R cannot read `" + Variable.Name +
                                        "`: C has set this pointer, so its length is not known.");
  Sizes Lengths;
  std::int64_t Last = Owner->Count;
  for (const Extent &Size : drop_end(Type.Extents))
    Last /= Lengths.emplace_back(*Size.evaluate());
  Lengths.push_back(Last);
  Protected Items(loadItems(Type, Target, Owner->Count, Type.Size));
  shapeItems(Type, Items, Lengths);
  return Items;
}

void Instance::bindPointer(const RExport &Variable, void *Address, SEXP Value) {
  static const DataType Character{Leaf::Signed, 1, 1};
  const DataType &Type = Variable.Type;
  const Place Where{Variable.Name};
  if (Value == R_NilValue) {
    pointerAt(Address) = nullptr;
  } else if (Type.Kind == Leaf::String) {
    const std::string Text = requireString(Value, Where);
    pointerAt(Address) = Bound.emplace_back(Character, std::ssize(Text) + 1).begin();
    copy(Text, pointerAt(Address));
  } else {
    const std::int64_t Count = requireSizes(Type, sizesOf(Type, Where), Value, Where);
    if (Count == 0)
      refuse(Where, "must not be empty, since C cannot tell its length");
    char *Items = Bound.emplace_back(Type, Count).begin();
    storeItems(Type, Value, Where, Items, Type.Size);
    pointerAt(Address) = Items;
  }
  // C may have swapped or advanced the pointers since they were bound.
  Bound.remove_if([&](const Block &Items) {
    return none_of(zip(Interface, Entries), [&](const auto &Each) {
      const auto &[Export, Entry] = Each;
      return isPointerVariable(Export) && pointsInto(pointerAt(Entry.Address), Items);
    });
  });
}

} // namespace rcc::modules
