#include "frontend/lower/Joining.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Filling.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Objects.h"
#include "frontend/lower/Records.h"

namespace rcc {

std::optional<Value> spreadOut(Lowering &L, const Value &V) {
  ir::Builder &B = L.B;
  if (V.Is == Value::String)
    return Value{.Is = Value::List, .Items = {V}, .Names = {""}};
  if (V.Is != Value::Array)
    return isFilled(L, V) ? std::nullopt : asRecord(L, V);
  if (V.isVoid())
    return Value{.Is = Value::List};
  if (V.isList() || V.Size.rank() > 0 || V.Tag.Bounds.Low <= RCC_NULL)
    return std::nullopt;
  std::optional<std::vector<std::string>> Names = textsOfNames(L, V);
  if (const std::int64_t Length = V.Size.Length.constant().value_or(ir::IntMax);
      !V.Size.Names && Length <= RCC_SHORT_LENGTH)
    Names.emplace(Length);
  if (!Names)
    return std::nullopt;
  Value Record{.Is = Value::List, .Names = *Names};
  for (std::int64_t I = 0; I < std::ssize(*Names); ++I)
    Record.Items.push_back(
        registers(B, {elementAt(B, V, linear(B.index(I)))}, V.Tag, {B.index(1)}));
  markComputed(L, V);
  return Record;
}

std::optional<Value> joinNamed(Lowering &L, llvm::ArrayRef<Actual> Parts) {
  auto HasNames = [&](const Actual &Each) {
    const Value &V = Each.Known;
    return V.Size.Names ||
           (V.Is == Value::List && llvm::any_of(V.Names, std::not_fn(&std::string::empty))) ||
           (V.isBoxedInput() && L.Result.Inputs[V.Input.value()].Expected.Labels != 0) ||
           (!Each.Name.empty() && V.Is != Value::String && !V.isScalar());
  };
  auto IsList = [](const Actual &Each) { return Each.Known.isList(); };
  auto IsOption = [](const Actual &Each) {
    return Each.Name.size() > 1 && (std::string_view("recursive").starts_with(Each.Name) ||
                                    std::string_view("use.names").starts_with(Each.Name));
  };
  auto IsTagged = [](const Actual &Each) { return !Each.Name.empty(); };
  const bool IsOfLists = llvm::any_of(Parts, IsList);
  if (!(llvm::any_of(Parts, HasNames) || (IsOfLists && llvm::any_of(Parts, IsTagged))) ||
      llvm::any_of(Parts, IsOption))
    return std::nullopt;
  Value Whole{.Is = Value::List};
  for (const Actual &Given : Parts) {
    const std::optional<Value> Own = spreadOut(L, Given.Known);
    if (!Own || (Own->Items.empty() && !Given.Known.isVoid()))
      return std::nullopt;
    llvm::append_range(Whole.Items, Own->Items);
    for (auto [Position, Name] : llvm::enumerate(Own->Names))
      Whole.Names.push_back(Given.Name.empty()      ? Name
                            : !Name.empty()         ? Given.Name + "." + Name
                            : Own->Names.size() > 1 ? Given.Name + std::to_string(Position + 1)
                                                    : Given.Name);
  }
  if (llvm::all_of(Whole.Names, std::mem_fn(&std::string::empty)))
    return std::nullopt;
  if (IsOfLists)
    return Whole;
  Value Vector = callBuiltin(L, "c", Whole.Items);
  Vector.Size.Names = constantNames(L, Whole.Names);
  return Vector;
}

} // namespace rcc
