// Attributes.cpp: `attr`, `attr<-` and structure(), for attributes that mean nothing to R itself.
//
//   fit <- structure(beta, steps = k)    # `beta` and `k` stay where they are
//   total <- total + attr(fit, "steps")
#include "frontend/builtins/Kinds.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Callbacks.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Strings.h"
#include "frontend/syntax/NeedsR.h"

#include "llvm/ADT/StringExtras.h"

namespace rcc {
namespace {

[[noreturn]] void decline(const Invocation &Call) {
  leaveToR(Call.L, whyOnlyRCanCall(Call.Row.Name));
}

/// R checks the special ones, and `attr` would take the start of a name for the whole.
void requireOrdinary(const Invocation &Call, const std::string &Name) {
  constexpr std::string_view Special[] = {"names",  "dimnames", "class",     "tsp",
                                          "levels", "comment",  "row.names", "srcref"};
  if (!llvm::isASCII(Name) || Name.starts_with('.') ||
      llvm::any_of(Special, [&](std::string_view Each) { return Each.starts_with(Name); }))
    decline(Call);
}

std::string nameIn(const Invocation &Call) {
  const Value Which = Call["which"];
  const std::string Name = Which.Is == Value::String ? Which.Text : "";
  requireOrdinary(Call, Name);
  return Name;
}

Value withAttribute(const Invocation &Call, Value X, const std::string &Name, const Value &New) {
  Lowering &L = Call.L;
  // R is given a copy. Outside a loop, an exit would hand over the vector itself.
  const bool IsCheap = L.isRepeated() || X.Is != Value::Array || X.has(Elements::Registers);
  if (!IsCheap || !isBoxable(X) || X.Is == Value::Boxed || X.Is == Value::String || !isBoxable(New))
    decline(Call);
  if (X.Is != Value::Attributed)
    X = {.Is = Value::Attributed, .Items = {completed(L, requireNotNull(L, X))}, .Names = {""}};
  const std::size_t Place = llvm::find(X.Names, Name) - X.Names.begin();
  X.Names.resize(std::max(X.Names.size(), Place + 1), Name);
  X.Items.resize(X.Names.size());
  X.Items[Place] = completed(L, requireNotNull(L, New));
  X.Source = L.Walk.Current;
  return X;
}

} // namespace

Value lowerAttribute(Lowering &L, const Invocation &Call) {
  const std::string Name = nameIn(Call);
  Value X = Call["x"];
  if (X.Is == Value::Attributed) {
    if (const auto Own = llvm::find(X.Names, Name); Own != X.Names.end())
      return X.Items[Own - X.Names.begin()];
    if (llvm::any_of(X.Names, [&](llvm::StringRef Each) { return Each.starts_with(Name); }))
      decline(Call);
    X = Value(X.Items[0]);
  }
  const Labels &Others = X.Size.Names;
  if (!isBoxable(X) || (Others.HasOthers && Others.Is != Labels::OfInput))
    decline(Call);
  if (X.Is != Value::Boxed && !Others.HasOthers)
    return voidValue(L.B, RCC_NULL);
  const Val Holder = X.Is == Value::Boxed
                         ? objectOf(L, X)
                         : L.B.call(rt::InputList, {L.task(), L.B.index(Others.Input)});
  const Val Object = L.B.call(rt::Attribute, {Holder, referenceTo(L, {.Text = Name})});
  L.guard(L.B.convert(Object, ir::Type::Bool, {}), why::NameInexact, Assumption::Native);
  return specialised(L, Object, TypeSite::Item);
}

Value lowerSetAttribute(Lowering &, const Invocation &Call) {
  return withAttribute(Call, Call["x"], nameIn(Call), Call["value"]);
}

Value lowerStructure(Lowering &, const Invocation &Call) {
  Value X = Call[".Data"];
  if (Call.Dots.empty())
    decline(Call);
  for (const Actual &Given : Call.Dots) {
    requireOrdinary(Call, Given.Name);
    X = withAttribute(Call, X, Given.Name, Given.Known);
  }
  return X;
}

} // namespace rcc
