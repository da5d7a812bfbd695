// Classes.cpp: questions about a class, which the shape answers, and the calls that dispatch.
#include "frontend/builtins/Objects.h"
#include "frontend/lower/Callbacks.h"
#include "frontend/lower/Defaults.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Methods.h"
#include "frontend/lower/Objects.h"

#include "llvm/ADT/StringExtras.h"

namespace rcc {
namespace {

/// Whether a value without a class could be said to have this one.
bool mayBeImplicit(const std::string &Class) {
  constexpr std::string_view Implicit[] = {
      "logical", "integer",  "numeric",    "double", "complex",     "character",   "raw",
      "list",    "matrix",   "array",      "NULL",   "function",    "environment", "name",
      "call",    "pairlist", "expression", "S4",     "externalptr", "weakref",     "bytecode",
      "if",      "while",    "for",        "object"};
  return llvm::is_contained(Implicit, Class) || Class.empty() || !llvm::isAlpha(Class[0]);
}

} // namespace

const ObjectShape &shapeOf(const Invocation &Call, const Value &V) {
  Lowering &L = Call.L;
  if (V.Is == Value::Missing || V.Size.Names.MayBeTable || (V.Is == Value::Closure && V.Input))
    leaveToR(L, {why::PassesObject, Call.Row.Name});
  if (const ObjectShape *Known = knownShape(L, V))
    return *Known;
  plainObjectOf(L, V);
  return *plainShape();
}

Value lowerClass(Lowering &L, const Invocation &Call) {
  const ObjectShape &Shape = shapeOf(Call, Call["x"]);
  if (!Shape.Classes.empty())
    return stringsOf(L, Shape.Classes);
  if (Call.Row.Name == "class")
    leaveToR(L, why::ClassUnknown);
  return voidValue(L.B, RCC_NULL);
}

Value lowerInherits(Lowering &L, const Invocation &Call) {
  const ObjectShape &Shape = shapeOf(Call, Call["x"]);
  const std::optional<std::vector<std::string>> Wanted =
      Call.Row.Name == "inherits" ? textsOf(L, Call["what"])
                                  : std::vector{std::string(Call.Row.Name.substr(std::size("is")))};
  if (!Wanted || (Shape.Classes.empty() && llvm::any_of(*Wanted, mayBeImplicit)))
    leaveToR(L, why::ClassUnknown);
  return flag(L.B,
              llvm::any_of(*Wanted, [&](const std::string &Each) { return Shape.inherits(Each); }));
}

// is.object() and is.environment().
Value lowerIsObject(Lowering &L, const Invocation &Call) {
  const ObjectShape &Shape = shapeOf(Call, Call["x"]);
  if (Call.Row.Name == "is.environment" && Shape.Is == ObjectShape::Opaque &&
      Call["x"].Is == Value::Boxed)
    leaveToR(L, {why::PassesObject, Call.Row.Name});
  return flag(L.B, Call.Row.Name == "is.object" ? !Shape.Classes.empty()
                                                : Shape.Is == ObjectShape::Environment);
}

// .subset2()
Value lowerUndispatched(Lowering &L, const Invocation &Call) {
  const Value X = Call["x"];
  const ObjectShape *Shapes[] = {&shapeOf(Call, X), plainShape()};
  if (shapeOf(Call, Call["i"]).isObject())
    leaveToR(L, {why::PassesObject, Call.Row.Name});
  return callDefault(L, Call.Call, *findBuiltin("[["), {{.Known = X}, {.Known = Call["i"]}},
                     Shapes);
}

Value lowerUseMethod(Lowering &L, const Invocation &Call) { useMethod(L, Call.Call); }

Value lowerNextMethod(Lowering &L, const Invocation &Call) { return nextMethod(L, Call.Call); }

} // namespace rcc
