#include "frontend/lower/Slots.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Scalars.h"

namespace rcc {

using ir::Opcode;
using ir::Type;

Output SlotWriter::write(const Value &V) {
  if (V.Is == Value::Array)
    return writeArray(V);
  if (V.Is != Value::List)
    return V.Input ? Output{.Is = Output::Input, .Slot = *V.Input}
                   : Output{.Is = Output::Source, .Literal = V.Source};
  Output List{.Is = Output::List, .Names = V.Names};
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

Output SlotWriter::writeArray(const Value &V) {
  Output Written{.Slot = Slots++, .IsMatrix = V.Size.isMatrix()};
  L.Result.OutputSlots = std::max(L.Result.OutputSlots, Slots);
  if (V.Size.Names.Is == Labels::Unknown)
    throw LostLabels{V.Size.Names.Assignment};
  if (V.Size.Names)
    Written.LabelledLike = V.Size.Names.Input;
  auto Set = [&](const std::string &Field, Val To) {
    B.emit(Opcode::Output, Type::Void, {To})->Symbol =
        "out[" + std::to_string(Written.Slot) + "]." + Field;
  };
  Set("type", V.Tag);
  if (V.isVoid())
    return Written;
  Set("length", V.Size.Length);
  if (Written.IsMatrix) {
    Set("rows", V.Size.Rows);
    Set("columns", V.Size.Columns);
  }
  const Elements &Data = *V.Data;
  if (Data.Is == Elements::Memory) {
    Written.Is = Output::Memory;
    Written.Stored = Data.Store->Data.type() == Type::IntPointer ? RCC_INTEGER : RCC_DOUBLE;
    Set("data", dataOf(B, V));
    if (Data.Store->Buffer && Data.isWholeStorage())
      Buffers.push_back(*Data.Store->Buffer);
    return Written;
  }
  if (Data.Is == Elements::Lazy)
    throw std::logic_error("a lazy value reached a checkpoint");
  Written.Is = Data.Is == Elements::Sequence ? Output::Sequence : Output::Registers;
  int Next = 0;
  for (Val Item : Data.Is == Elements::Sequence ? std::vector{Data.From, Data.By} : Data.Items)
    Set("values[" + std::to_string(Next++) + "]", asDouble(B, Item));
  return Written;
}

} // namespace rcc
