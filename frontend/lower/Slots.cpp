#include "frontend/lower/Slots.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Phi.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Variables.h"

namespace rcc {

using ir::Opcode;
using ir::SlotField;
using ir::Type;

Output SlotWriter::write(const Value &V) {
  if (V.Is == Value::Array)
    return writeArray(V);
  if (V.Means == Output::Bared) {
    Value Whole = V;
    Whole.Means = Output::Itself;
    return {.Is = Output::List, .Means = V.Means, .Items = {write(Whole)}};
  }
  if (V.Is == Value::Attributed && V.Input)
    if (const std::optional<Value> Given = inputAt(L, placeOf(L, V));
        Given && isSameValue(V, *Given))
      return {.Is = Output::Input, .Slot = *V.Input};
  if (V.Is == Value::Boxed && !V.isBoxedInput())
    return {.Is = Output::Item, .Slot = writeValues(newSlot(), V.Items[0].Data->Items)};
  if (V.Is == Value::String && !V.Input && !V.Source)
    return writeArray(asElements(L, V));
  if (!V.hasFields())
    return V.Input ? Output{.Is = Output::Input, .Slot = *V.Input}
                   : Output{.Is = Output::Source, .Literal = V.Source};
  Output List{.Is = Output::List,
              .Means = V.HasGrowingNames     ? Output::NamedVector
                       : V.Is == Value::List ? V.Means
                                             : Output::Attributed};
  if (!llvm::all_of(V.Names, std::mem_fn(&std::string::empty)))
    List.Names = L.Inputs.constantOf(V.Names);
  if (V.Class)
    List.Classes = L.Inputs.constantOf(V.Class->Classes);
  for (const Value &Item : V.Items)
    List.Items.push_back(write(Item));
  return List;
}

Assignments SlotWriter::write(const Bindings &Held) {
  Assignments Written;
  for (const auto &[Name, V] : Held)
    if (Name.Is == Key::Variable)
      Written.emplace_back(Name.place(), write(V));
  if (L.Whole.isExposed()) // A frame lists its variables in the order in which they were made.
    std::ranges::sort(Written, {}, [&](const auto &Variable) {
      return llvm::find_if(L.Whole.root().Nodes, [&](const Node *N) {
        return (N->Is == Form::Assign || N->Is == Form::For) &&
               N->assignedVariable().Name == Variable.first.Name;
      });
    });
  return Written;
}

int SlotWriter::newSlot() {
  L.Result.OutputSlots = std::max(L.Result.OutputSlots, Slots + 1);
  return Slots++;
}

void SlotWriter::set(SlotField Field, Val To) {
  B.emit(Opcode::Output, Type::Void, To)->Slot = Field;
}

int SlotWriter::writeValues(int Slot, llvm::ArrayRef<Val> Values) {
  for (auto [Position, Item] : llvm::enumerate(Values))
    set({Slot, SlotField::Values, static_cast<int>(Position)},
        Item.type() == Type::Reference ? B.call(rt::BitsOf, Item)
        : Item.type() == Type::Complex ? realPart(B, Item)
                                       : asDouble(B, Item));
  return Slot;
}

void SlotWriter::writeShape(Output &Written, const Shape &Size) {
  set({Written.Slot, SlotField::Length}, Size.Length);
  Written.Rank = static_cast<int>(Size.rank());
  if (Size.isMatrix()) {
    set({Written.Slot, SlotField::Rows}, Size.Rows);
    set({Written.Slot, SlotField::Columns}, Size.Columns);
  } else if (Written.Rank > 0) {
    Written.ExtentSlot = writeValues(newSlot(), Size.Extents);
  }
  const Labels &Names = Size.Names;
  if (Names.Is == Labels::OfVector) {
    Written.FirstName = Names.First.constant().value_or(Output::VaryingNames);
    set({Written.Slot, SlotField::Rows}, Names.First);
  } else if (Names.Is == Labels::OfMatrix) {
    Written.LabelSlot = writeValues(newSlot(), {Names.First, Names.Across});
  } else if (Names) {
    Written.LabelledLike = Names.Input;
    Written.HasOthers = Names.HasOthers;
  }
}

Output SlotWriter::writeArray(const Value &V) {
  if (V.Size.Names.Is == Labels::Unknown)
    throw LostLabels{V.Size.Names.Assignment, V.Size.Names.Lost};
  Output Written{.Slot = newSlot()};
  set({Written.Slot, SlotField::Type}, V.Tag);
  if (V.isVoid())
    return Written;
  writeShape(Written, V.Size);
  const Elements &Data = *V.Data;
  if (Data.Is == Elements::Memory) {
    Written.Is = Output::Memory;
    Written.IsCopy = V.IsCopy;
    Written.Stored = typeBehind(Data.Store->Data.type());
    set({Written.Slot, SlotField::Data}, dataOf(B, V));
    Written.IsWhole = Data.isWholeStorage();
    for (const Storage *Each : Data.Reads)
      if (Each->Buffer && Written.IsWhole)
        Buffers.emplace(Written.Slot, *Each->Buffer);
    return Written;
  }
  if (Data.Is == Elements::Lazy)
    throw std::logic_error("a lazy value reached a checkpoint");
  Written.Is = Data.Is == Elements::Sequence ? Output::Sequence : Output::Registers;
  Written.Stored = std::max(V.widestType(), RCC_DOUBLE);
  std::vector<Val> Items =
      Data.Is == Elements::Sequence ? std::vector{Data.From, Data.By} : Data.Items;
  writeValues(Written.Slot, Items);
  if (Written.Stored == RCC_COMPLEX) {
    for (Val &Item : Items)
      Item = imaginaryPart(B, represent(B, Item, Type::Complex));
    Written.ImaginarySlot = writeValues(newSlot(), Items);
  }
  return Written;
}

} // namespace rcc
