// Attributes.cpp: `attr`, `attr<-`, `class<-` and structure(), for all but labels and dimensions.
//
//   fit <- structure(beta, steps = k, class = "fit")    # `beta` and `k` stay where they are
//   total <- total + attr(fit, "steps")
#include "frontend/builtins/Objects.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Callbacks.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Objects.h"
#include "frontend/lower/Phi.h"
#include "frontend/lower/Strings.h"
#include "frontend/lower/Variables.h"
#include "frontend/syntax/NeedsR.h"

#include "llvm/ADT/StringExtras.h"

namespace rcc {
namespace {

[[noreturn]] void decline(const Invocation &Call) {
  leaveToR(Call.L, whyOnlyRCanCall(Call.Row.Name));
}

/// R checks the special ones, and `attr` would take the start of a name for the whole.
void requireOrdinary(const Invocation &Call, const std::string &Name) {
  constexpr std::string_view Special[] = {"names",   "dimnames",  "class", "tsp",
                                          "comment", "row.names", "srcref"};
  if (Name != "class" &&
      (!llvm::isASCII(Name) || Name.starts_with('.') ||
       llvm::any_of(Special, [&](std::string_view Each) { return Each.starts_with(Name); })))
    decline(Call);
}

std::string nameIn(const Invocation &Call) {
  const Value Which = Call["which"];
  const std::string Name = Which.Is == Value::String ? Which.Text : "";
  requireOrdinary(Call, Name);
  return Name;
}

std::vector<std::string> classesIn(const Invocation &Call, const Value &Given) {
  const std::optional<std::vector<std::string>> Texts =
      Given.isVoid() ? std::vector<std::string>() : textsOf(Call.L, Given);
  if (!Texts || Given.Size.Names || Given.Size.rank() > 0 || llvm::is_contained(*Texts, ""))
    leaveToR(Call.L, why::ClassUnknown);
  return *Texts;
}

/// Only one that the call in hand has made, since nothing could undo it. It becomes another value,
/// of which nothing is known yet.
Value classified(const Invocation &Call, const Value &Environment,
                 std::vector<std::string> Classes) {
  Lowering &L = Call.L;
  const Val Old = objectOf(L, Environment);
  if (L.isAtRoot() || Classes.empty() ||
      !llvm::is_contained({rt::NewEnvironment, rt::BeginFrame, rt::Classify}, Old.Def->Symbol) ||
      L.Seen.Made.at(Old.Def) != L.Now.Latest->Id)
    decline(Call);
  const Place Where{.Scope = Place::Constant, .Literal = L.Inputs.constantOf(Classes)};
  const Val Names = L.B.call(rt::InputList, {L.task(), L.B.index(L.Inputs.numberOf(Where))});
  const Val Object = L.B.effect(rt::Classify, {L.task(), Old, Names});
  requireAllocated(L, Object);
  L.Seen.Made[Object.Def] = L.Now.Latest->Id;
  ListProfile &Like = L.Seen.Lists.emplace_back();
  Like.Shapes.add(intern({ObjectShape::Environment, std::move(Classes)}));
  const Value New = boxedValue(L.B, Object, &Like);
  std::function<void(Value &)> Replace = [&](Value &Held) {
    if (Held.Is == Value::Boxed && !Held.isBoxedInput() && objectOf(L, Held).Def == Old.Def)
      Held = New;
    else if (Held.hasFields())
      llvm::for_each(Held.Items, Replace);
  };
  llvm::for_each(llvm::make_second_range(L.Now.Variables), Replace);
  return New;
}

Value withOne(const Invocation &Call, const Value &Given, const std::string &Name,
              const Value &New) {
  Lowering &L = Call.L;
  const ObjectShape *Shape = knownShape(L, Given);
  if (Shape && Shape->Is == ObjectShape::Environment && Name == "class")
    return classified(Call, Given, classesIn(Call, New));
  const Value X = Shape ? opened(L, Given, *Shape) : Given;
  // R is given a copy. Outside a loop, an exit would hand over the vector itself.
  const bool IsCheap = L.isRepeated() || X.Is != Value::Array || X.has(Elements::Registers);
  if (!IsCheap || X.Is == Value::Boxed || !(X.hasFields() || isBoxable(X)) ||
      X.Size.Names.HasOthers)
    decline(Call);
  if (Name != "class")
    return withAttribute(L, X, Name, New.Is == Value::Closure ? asBoxed(L, New) : New);
  std::vector<std::string> Classes = classesIn(Call, New);
  const Value &Inside = X.inside();
  if (llvm::is_contained(Classes, "factor") &&
      (Inside.Is != Value::Array || !Inside.Tag.is(RCC_INTEGER)))
    decline(Call);
  return withClasses(L, X, std::move(Classes));
}

} // namespace

Value lowerAttribute(Lowering &L, const Invocation &Call) {
  const std::string Name = nameIn(Call);
  Value X = Call["x"];
  const ObjectShape *Shape = knownShape(L, X);
  if (Name == "class" && Shape && Shape->isObject())
    return lowerClass(L, Call);
  if (X.Is == Value::Boxed && Shape && Shape->isObject()) {
    const auto Names = llvm::make_first_range(Shape->Attributes);
    if (llvm::is_contained(Names, Name))
      X = opened(L, X, *Shape);
    else if (Shape->Is <= ObjectShape::List &&
             llvm::none_of(Names, [&](llvm::StringRef Each) { return Each.starts_with(Name); }))
      return voidValue(L.B, RCC_NULL);
  }
  if (X.Is == Value::Attributed) {
    if (const Value *Own = attributeOf(X, Name))
      return *Own;
    if (llvm::any_of(X.Names, [&](llvm::StringRef Each) { return Each.starts_with(Name); }))
      decline(Call);
    X = Value(X.Items[0]);
  }
  const Labels &Others = X.Size.Names;
  if ((!isBoxable(X) && X.Is != Value::List) || (Others.HasOthers && Others.Is != Labels::OfInput))
    decline(Call);
  if (X.Is == Value::Boxed ? X.Means == Output::Bared : !Others.HasOthers)
    return voidValue(L.B, RCC_NULL);
  const Val Holder = X.Is == Value::Boxed
                         ? objectOf(L, X)
                         : L.B.call(rt::InputList, {L.task(), L.B.index(Others.Input)});
  const Val Object = L.B.call(rt::Attribute, {Holder, referenceTo(L, {.Text = Name})});
  L.guard(L.B.convert(Object, ir::Type::Bool, {}), why::NameInexact, Assumption::Native);
  return specialised(L, Object, TypeSite::Item);
}

Value lowerSetAttribute(Lowering &, const Invocation &Call) {
  return withOne(Call, Call["x"], nameIn(Call), Call["value"]);
}

Value lowerStructure(Lowering &, const Invocation &Call) {
  Value X = Call[".Data"];
  if (Call.Dots.empty() || X.isVoid())
    decline(Call);
  for (const Actual &Given : Call.Dots) {
    requireOrdinary(Call, Given.Name);
    X = withOne(Call, X, Given.Name, Given.Known);
  }
  return X;
}

// One name that R knows for a type has `class<-` convert the value instead.
Value lowerSetClass(Lowering &L, const Invocation &Call) {
  const std::vector<std::string> Classes = classesIn(Call, Call["value"]);
  auto IsName = [](char Each) { return llvm::isAlnum(Each) || Each == '_' || Each == '.'; };
  if (Classes.size() == 1 && Call.Row.Name == "class<-" &&
      (!llvm::all_of(Classes[0], IsName) ||
       !L.Whole.host().isTrueInR(("isTRUE(tryCatch(is.object(`class<-`(1L, '" + Classes[0] +
                                  "')), condition = function(e) FALSE))")
                                     .c_str())))
    decline(Call);
  return withOne(Call, Call["x"], "class", Call["value"]);
}

Value lowerUnclass(Lowering &L, const Invocation &Call) {
  const Value X = Call["x"];
  const ObjectShape &Shape = shapeOf(Call, X);
  return Shape.isObject() ? withClasses(L, opened(L, X, Shape), {}) : X;
}

Value lowerBare(Lowering &L, const Invocation &Call) {
  return bare(L, Call["x"], shapeOf(Call, Call["x"]));
}

} // namespace rcc
