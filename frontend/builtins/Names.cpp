// Names.cpp: `names<-`, which only says where the names are to come from.
#include "frontend/builtins/Kinds.h"
#include "frontend/lower/Labels.h"

namespace rcc {
namespace {

/// Absent unless each is written in the code.
std::optional<std::vector<std::string>> textsOf(const Lowering &L, const Value &Strings) {
  if (Strings.Is == Value::String)
    return std::vector{Strings.Text};
  if (!Strings.has(Elements::Registers))
    return std::nullopt;
  std::vector<std::string> Texts;
  for (const Val Item : Strings.Data->Items) {
    const ir::Op *Read = Item.Def->Symbol == rt::Ascii ? Item.Def->Operands[0] : nullptr;
    if (!Read || !Read->is(ir::Opcode::Input))
      return std::nullopt;
    const Input &Source = L.Result.Inputs[Read->Slot.Number];
    if (Source.Where.Scope != Place::Constant)
      return std::nullopt;
    Texts.push_back(Source.Where.Literal ? Source.Expected.Text : Source.Where.Name);
  }
  return Texts;
}

} // namespace

Value lowerSetNames(Lowering &L, const Invocation &Call) {
  ir::Builder &B = L.B;
  Value X = Call["x"];
  const Value Given = Call["value"];
  const bool AreStrings =
      Given.Is == Value::String ||
      (Given.Is == Value::Array && !Given.Size.Names && Given.widestType() == RCC_STRING);
  const std::optional<std::vector<std::string>> Texts =
      AreStrings && Given.Size.rank() == 0 ? textsOf(L, Given) : std::nullopt;
  if (X.Is == Value::List && Texts && Texts->size() == X.Items.size() && !X.Items.empty() &&
      !llvm::is_contained(*Texts, "")) {
    X.Names = *Texts;
    return X;
  }
  X = requireNotNull(L, Call.atomic("x"));
  if (X.isList() || X.Size.rank() > 0 || Given.Size.rank() > 0 || !(AreStrings || Given.isVoid()))
    L.giveUp({why::ReplacesInWayOfR, "names"});
  if (Given.isVoid()) {
    X.Size.Names = {};
    return X;
  }
  const Value Strings = asElements(L, Given);
  L.guard(B.both(B.less(B.index(0), X.Size.Length), B.equal(lengthOf(B, Strings), X.Size.Length)),
          {why::ReplacesInWayOfR, "names"}, Assumption::Native);
  const ir::Op *Source = Strings.Data->isWholeStorage() ? Strings.Data->Store->Data.Def : nullptr;
  if (Texts)
    X.Size.Names = constantNames(L, *Texts);
  else if (Source && Source->Symbol == rt::Labels)
    X.Size.Names = vectorLabels({Source->Operands[1], {0, ir::WholeMax}});
  else
    X.Size.Names = labelsFromStrings(L, Strings);
  return X;
}

} // namespace rcc
