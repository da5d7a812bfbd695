// Methods.cpp: finds the method for each shape while lowering, and inlines it.
//
//   total + part        # `+.moments`, or `Ops.moments`, or else the primitive on what is inside
//   today - start       # `-.Date`, as the running R has it
//   d[i, "x"]           # `[.data.frame`, for which the table has a row
//
// The host remembers each name that was looked for, so a method that is defined or replaced later
// leads to a new program.
#include "frontend/lower/Methods.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Callbacks.h"
#include "frontend/lower/Defaults.h"
#include "frontend/lower/Evaluate.h"
#include "frontend/lower/Generic.h"
#include "frontend/lower/Objects.h"
#include "frontend/lower/Variables.h"
#include "frontend/syntax/Builtin.h"
#include "frontend/syntax/Library.h"
#include "frontend/syntax/Strictness.h"

#include "llvm/ADT/StringExtras.h"

namespace rcc {
namespace {

// ---- Finding

/// One that is a variable of a call in progress.
std::optional<Method> localMethod(Lowering &L, int Frame, const std::string &Name) {
  for (; Frame >= 0; Frame = L.Frames[Frame].Parent)
    if (L.Frames[Frame].Code->hasLocal(Name) ||
        (Frame == 0 && mayBeInFrame(L, Name) &&
         observed(L, {.Name = Name}).Is != InputType::Unbound)) {
      const Value Held = peekVariable(L, {Frame, Name});
      return Method{Held.Is == Value::Closure && Held.Code ? Method::Closure : Method::Unknown,
                    Name, "", "", Held};
    }
  return std::nullopt;
}

Method methodNamed(Lowering &L, const Dispatch &From, const std::string &Name) {
  if (std::optional<Method> Local = localMethod(L, From.Caller, Name))
    return *Local;
  if (!L.Options.Prefix.empty()) // Code that is written to a file is run with other methods.
    return {Method::Unknown, Name};
  requireSameMeaning(L, *L.Frames[From.Caller].Code, Name);
  L.Result.Callees.insert(Name);
  const bool IsFromR = !From.Closure || From.Closure->IsPrelude;
  const FoundFunction Found = L.Whole.host().findMethod(
      L.Frames[From.Caller].Code->Scope, Name, IsFromR ? StandardScope : From.Closure->Scope,
      From.Closure && IsFromR ? From.Closure->Package : "base");
  if (Found.Is == FoundFunction::Nothing)
    return {};
  if (Found.Is == FoundFunction::Standard)
    return {Found.Package.empty() ? Method::Unknown : Method::Standard, Found.Name, "",
            Found.Package};
  const Function *Code = L.Whole.admit(Found, Name);
  return {
      Code ? Method::Closure : Method::Unknown, Name, "", "", {.Is = Value::Closure, .Code = Code}};
}

Method findMethod(Lowering &L, Dispatch From) {
  const std::string Group(From.Row ? findInternalGeneric(From.Generic)->Group : "");
  while (!From.Classes.empty()) {
    const std::string Class = From.Classes.front();
    From.Classes.erase(From.Classes.begin());
    Method Found = methodNamed(L, From, From.Generic + "." + Class);
    if (Found.Is == Method::None && !Group.empty() && Class != "default")
      Found = methodNamed(L, From, llvm::join_items(".", Group, Class));
    if (Found.Is == Method::None ||
        (Found.Is == Method::Standard && From.Row && Class == "default"))
      continue;
    std::tie(Found.Class, Found.Rest) = std::tie(Class, From);
    return Found;
  }
  return {};
}

/// What R dispatches on where there is no class.
std::vector<std::string> implicitClasses(Lowering &L, const Value &Given,
                                         const ObjectShape &Shape) {
  const Value &V = Given.inside();
  if (Shape.Is == ObjectShape::Environment)
    return {"environment"};
  if (V.Size.Names.MayBeTable || (V.Is == Value::Closure && V.Input) || V.isBoxedInput())
    leaveToR(L, why::ManyShapes);
  if (V.Is != Value::Array)
    return {V.Is == Value::String ? "character" : V.Is == Value::Closure ? "function" : "list"};
  if (V.isVoid())
    return {"NULL"};
  std::vector<std::string> Classes;
  if (V.Size.isMatrix())
    Classes.emplace_back("matrix");
  if (V.Size.rank() > 0)
    Classes.emplace_back("array");
  const rcc_type Type = V.widestType();
  L.guard(L.B.equal(V.Tag, Type), why::TypeVaries);
  constexpr const char *Names[] = {"logical", "integer",   "double", "complex",
                                   "raw",     "character", "list"};
  Classes.emplace_back(Names[Type - RCC_LOGICAL]);
  if (Type == RCC_INTEGER || Type == RCC_DOUBLE)
    Classes.emplace_back("numeric");
  return Classes;
}

Dispatch searchFor(Dispatch From, std::vector<std::string> Classes) {
  From.Classes = std::move(Classes);
  if (!From.Row || findInternalGeneric(From.Generic)->Group.empty())
    From.Classes.emplace_back("default");
  return From;
}

// ---- Calling

/// `Edge` is the node whose effects are to include the method's.
Value callMethod(Lowering &L, const Node &Call, const Node &Edge, const Method &Found,
                 std::vector<Actual> Actuals) {
  Value Callee = Found.Callee;
  if (Found.Is == Method::Standard) {
    const Builtin *Row = findBuiltin(Found.Name);
    const bool HasRow = Row && Row->has(trait::Internal) && !Row->has(trait::Converts);
    if (HasRow && Row->Lower)
      return callFunction(L, Call, {.Is = Value::Closure, .Row = Row}, std::move(Actuals));
    Callee = {.Is = Value::Closure,
              .Code = HasRow ? &L.Whole.definitionOf(*Row)
                             : L.Whole.definitionFromR(Found.Package, Found.Name)};
  }
  if (!Callee.Code)
    leaveToR(L, {why::MethodNeedsR, Found.Name});
  const Function &Code = *Callee.Code;
  L.Whole.noteCall(Edge, Code);
  auto ReadsGeneric = [](const Node *N) { return N->Name == ".Generic"; };
  const bool IsInlined = Code.IsPrelude || Code.Dispatches ||
                         llvm::any_of(Code.Nodes, ReadsGeneric) ||
                         (Found.Rest.Closure && Found.Rest.Closure->IsRecursive);
  constexpr int MostNested = 3;
  if (IsInlined &&
      llvm::count_if(L.Frames, [&](const Frame &Each) { return Each.Code == &Code; }) >= MostNested)
    leaveToR(L, why::MethodRecurs);
  Callee.Applied =
      std::make_shared<Application>(Application{.Via = Found.Rest, .IsInlined = IsInlined});
  return callFunction(L, Call, Callee, std::move(Actuals));
}

Value callForObject(Lowering &L, const Node &Call, const Node &Edge, const Dispatch &From,
                    const std::vector<Actual> &Actuals, std::size_t Object) {
  auto OutcomeOf = [&](const ObjectShape &Shape) {
    const Method Found =
        Shape.Classes.empty() ? Method() : findMethod(L, searchFor(From, Shape.Classes));
    return Found.Is == Method::Closure && !Found.Callee.Code->Dispatches ? Found.Name
                                                                         : ownOutcome(Shape);
  };
  auto Use = [&](const Value &Known, const ObjectShape &Shape) {
    std::vector<Actual> Own = Actuals;
    Value &V = Own[Object].Known = Known;
    if (!Shape.isObject() && Shape.Is == ObjectShape::Atomic)
      V = bare(L, V, Shape);
    const bool IsList = V.isBoxedInput() && Shape.Is == ObjectShape::Plain &&
                        L.Result.Inputs[V.Input.value()].Expected.Rank == 0;
    const Method Found =
        findMethod(L, searchFor(From, IsList                  ? std::vector<std::string>{"list"}
                                      : Shape.Classes.empty() ? implicitClasses(L, V, Shape)
                                                              : Shape.Classes));
    if (Found.Is == Method::None)
      L.giveUp({why::NoMethod, From.Generic});
    return callMethod(L, Call, Edge, Found, std::move(Own));
  };
  const Value &Given = Actuals[Object].Known;
  return forEachShape(L, Given.Is == Value::Promise ? forced(L, Given) : Given, TypeSite::Dispatch,
                      OutcomeOf, Use);
}

/// Whether a promise has been forced on every path to here.
bool isSettled(const Value &Held) {
  return Held.Is == Value::Array   ? Held.Tag.Bounds.Low >= RCC_NULL
         : Held.Is == Value::Boxed ? Held.Class || Held.isBoxedInput()
                                   : Held.Is != Value::Promise;
}

/// The active frame's arguments as the call named them, with the values that they have now.
std::vector<Actual> argumentsOfFrame(Lowering &L) {
  const Application &Applied = *L.Frames[L.Active].Applied;
  std::vector<Actual> Actuals;
  std::size_t Dot = 0;
  for (const auto &[Name, Formal] : Applied.Arguments) {
    const Value Held = peekVariable(L, {L.Active, Formal});
    const bool IsLazy =
        L.Frames[L.Active].Promises.contains({L.Active, Formal}) && !isSettled(Held);
    Actuals.push_back({Name, nullptr,
                       Formal == "..."                               ? Held.Items.at(Dot++)
                       : L.Frames[L.Active].Omitted.contains(Formal) ? Value{.Is = Value::Missing}
                       : IsLazy ? forwarding({L.Active, Formal})
                       : Held.Is == Value::Promise || Held.Is == Value::Missing
                           ? Held
                           : readVariable(L, Formal),
                       Formal == "..." || Applied.Doubtful.contains(Formal)});
  }
  return Actuals;
}

// ---- Internal generics

Dispatch internalSearch(const Lowering &L, std::string_view Generic, const ObjectShape &Shape) {
  const Builtin *Row = findBuiltin(Generic);
  return searchFor({findInternalGeneric(Generic)->Name.empty()
                        ? std::string(Generic)
                        : std::string(findInternalGeneric(Generic)->Name),
                    {},
                    Row,
                    nullptr,
                    L.Active},
                   Shape.Classes);
}

/// R lets the other operand's method have its way with a time difference.
Method methodOfOperands(Lowering &L, const Method &Left, const Method &Right,
                        std::string_view Operator) {
  auto Yields = [](const Method &Own, const Method &Other) {
    return Own.Name == "Ops.difftime" && Other.Is == Method::Standard &&
           (Other.Name.starts_with('+') || Other.Name.starts_with('-'));
  };
  if (Left.Is == Method::None || (Operator == "+" && Yields(Left, Right)))
    return Right;
  if (Right.Is != Method::None && Right.Name != Left.Name && !Yields(Right, Left))
    leaveToR(L, {why::MethodsConflict, Operator});
  return Left;
}

/// Only the object has been evaluated when R calls the method, which may leave the others alone.
void requireNoOtherEffects(Lowering &L, const Node &Call, const Builtin &Row) {
  for (const Argument &Part : llvm::drop_begin(Call.Arguments, Call.size() > 0))
    if (Call.Row == &Row && (Part.Value->Does.Draws || Part.Value->Does.writes()))
      leaveToR(L, {why::ArgumentOrderMatters, Row.Name});
}

class ObjectCall {
public:
  ObjectCall(Lowering &L, const Node &Call, const Builtin &Row,
             llvm::function_ref<Value(std::vector<Actual>)> Plain)
      : L(L), Call(Call), Row(Row), Generic(findInternalGeneric(Row.Name)), Plain(Plain) {}

  /// Finds the shapes of the operands that `Shapes` does not have yet.
  Value run(const std::vector<Actual> &Actuals, const std::vector<const ObjectShape *> &Shapes) {
    const std::size_t Next = Shapes.size();
    if (Next == Actuals.size())
      return withShapes(Actuals, Shapes);
    auto Use = [&](const Value &Known, const ObjectShape &Shape) {
      std::vector<Actual> Own = Actuals;
      std::vector<const ObjectShape *> More = Shapes;
      Own[Next].Known = Known;
      More.push_back(&Shape);
      return run(Own, More);
    };
    // An apply function only hands on what it does not go over.
    if (Row.applies() && Next > 0)
      return Use(Actuals[Next].Known, *plainShape());
    auto OutcomeOf = [&](const ObjectShape &Shape) {
      const bool IsLikePlain = Shape.Is == ObjectShape::List && Next == 0 && Generic &&
                               Row.has(trait::ReadsBoxed) &&
                               findMethod(L, Row.Name, Shape).Is == Method::None;
      return IsLikePlain || !Shape.isObject() ? "" : ownOutcome(Shape);
    };
    return forEachShape(L, Actuals[Next].Known, TypeSite::FirstOperand + static_cast<int>(Next),
                        OutcomeOf, Use);
  }

private:
  Value withShapes(const std::vector<Actual> &Actuals, llvm::ArrayRef<const ObjectShape *> Shapes) {
    auto IsAttributed = [](const Actual &Each) { return Each.Known.Is == Value::Attributed; };
    const bool HasObject = llvm::any_of(Shapes, std::mem_fn(&ObjectShape::isObject));
    const bool HasRule = Generic && Generic->Others <= InternalGeneric::Keeps;
    if (Row.has(trait::SeesClass) ||
        !(HasObject || (HasRule && llvm::any_of(Actuals, IsAttributed))))
      return Plain(Actuals);
    if (Row.applies())
      return overItems(Actuals, *Shapes[0]);
    const Method Found = Generic ? methodFor(Actuals, Shapes) : Method();
    if (Found.Is == Method::Closure || Found.Is == Method::Unknown)
      return callOwnMethod(Found, Actuals);
    if (Found.Is == Method::None && Shapes[0]->Is == ObjectShape::Environment && Generic)
      return callDefault(L, Call, Row, Actuals, Shapes);
    return nativeOrGeneric(L, Row, Actuals, [&] {
      return Found.Is == Method::Standard ? callOwnMethod(Found, Actuals)
             : Generic                    ? callDefault(L, Call, Row, Actuals, Shapes)
                                          : callClosureOfR(Actuals);
    });
  }

  Method methodFor(llvm::ArrayRef<Actual> Actuals, llvm::ArrayRef<const ObjectShape *> Shapes) {
    if (!Actuals[0].Name.empty() && Generic->Group != "Ops" && Row.Name != "c")
      L.giveUp({why::NamesArgument, Row.Name});
    const Method First = findMethod(L, Row.Name, *Shapes[0]);
    return Generic->Group == "Ops" && Shapes.size() == 2
               ? methodOfOperands(L, First, findMethod(L, Row.Name, *Shapes[1]), Row.Name)
               : First;
  }

  Value callOwnMethod(const Method &Found, std::vector<Actual> Actuals) {
    if (Generic->Group.empty() && Found.Is != Method::Standard)
      requireNoOtherEffects(L, Call, Row);
    if (Generic->Group == "Summary" &&
        llvm::none_of(Actuals, [](const Actual &Each) { return Each.Name == "na.rm"; }))
      Actuals.push_back({"na.rm", nullptr, flag(L.B, false)});
    return callMethod(L, Call, *L.Walk.Current, Found, std::move(Actuals));
  }

  /// R's own code finds its way to the methods. An operation in it would gain nothing over one for
  /// all of it.
  Value callClosureOfR(const std::vector<Actual> &Actuals) {
    if (Row.Name == "seq_along") {
      const Value Length =
          callFunction(L, Call, {.Is = Value::Closure, .Row = findBuiltin("length")}, Actuals);
      return callBuiltin(L, "seq_len", Length);
    }
    const Function *Code =
        !L.Options.Prefix.empty() ||
                Row.has(trait::Derived | trait::DotInternal | trait::Internal | trait::Deparses)
            ? nullptr
            : L.Whole.definitionFromR(std::string(Row.package()), std::string(Row.Name));
    const std::size_t First = L.Result.Operations.size();
    if (!Code || llvm::any_of(L.Frames, [&](const Frame &Each) { return Each.Code == Code; }))
      leaveToR(L, {why::PassesObject, Row.Name});
    if (onlyDispatches(*Code))
      requireNoOtherEffects(L, Call, Row);
    const Value Result = callFunction(L, Call, {.Is = Value::Closure, .Code = Code}, Actuals);
    if (llvm::any_of(llvm::drop_begin(L.Result.Operations, First),
                     [&](const Operation &Each) { return Each.Code == L.Walk.Current; }))
      leaveToR(L, {why::PassesObject, Row.Name});
    return Result;
  }

  Value overItems(std::vector<Actual> Actuals, const ObjectShape &Shape) {
    const Function *AsList = L.Whole.definitionFromR("base", "as.list");
    const Method Converter =
        findMethod(L, searchFor({"as.list", {}, nullptr, AsList, L.Active}, Shape.Classes));
    const bool IsOrdinary =
        Converter.Is == Method::Standard &&
        (Converter.Class == "data.frame" ||
         (Converter.Class == "default" && findMethod(L, "[[", Shape).Is == Method::None));
    if (Shape.Is != ObjectShape::List || !IsOrdinary || !Actuals[0].Name.empty() ||
        !Row.Formals.starts_with("X, FUN") || findMethod(L, "length", Shape).Is != Method::None)
      leaveToR(L, {why::PassesObject, Row.Name});
    Actuals[0].Known = bare(L, Actuals[0].Known, Shape);
    return Plain(std::move(Actuals));
  }

  Lowering &L;
  const Node &Call;
  const Builtin &Row;
  const InternalGeneric *Generic;
  llvm::function_ref<Value(std::vector<Actual>)> Plain;
};

} // namespace

Method findMethod(Lowering &L, std::string_view Generic, const ObjectShape &Shape) {
  return Shape.Classes.empty() ? Method() : findMethod(L, internalSearch(L, Generic, Shape));
}

bool takesOwnMethod(Lowering &L, const std::string &Generic, const ObjectShape &Shape,
                    std::string_view Class) {
  const Dispatch From{Generic, {}, nullptr, L.Whole.definitionFromR("base", Generic), L.Active};
  const Method Found = findMethod(
      L, searchFor(From, Shape.Classes.empty() ? std::vector<std::string>{"list"} : Shape.Classes));
  return Found.Is == Method::Standard && Found.Class == Class &&
         Shape.Is != ObjectShape::Environment;
}

Value callOnObjects(Lowering &L, const Node &Call, const Builtin &Row, std::vector<Actual> Actuals,
                    llvm::function_ref<Value(std::vector<Actual>)> Plain) {
  bool IsAny = false, IsLeftToHost = !L.mayAssume(Assumption::Native) && mayOperate(L, Row);
  for (auto [Position, Given] : llvm::enumerate(Actuals)) {
    const ObjectShape *Known = knownShape(L, Given.Known);
    IsAny |= Given.Known.Is == Value::Attributed || !Known || Known->isObject();
    IsLeftToHost |= isMegamorphic(L, TypeSite::FirstOperand + static_cast<int>(Position));
    if (Row.has(trait::IgnoresClass) && Given.Known.Is == Value::Attributed)
      Given.Known = Value(Given.Known.Items[0]);
  }
  if (!IsAny || (Row.has(trait::Holds | trait::IgnoresClass) && !Row.has(trait::SeesClass)))
    return Plain(std::move(Actuals));
  if (IsLeftToHost && !Row.applies() && llvm::none_of(Actuals, [&](const Actual &Each) {
        return mayBeObject(L, Each.Known) && !isMegamorphic(L, TypeSite::FirstOperand);
      }))
    return nativeOrGeneric(L, Row, Actuals, [&]() -> Value { leaveToR(L, why::ManyShapes); });
  return ObjectCall(L, Call, Row, Plain).run(Actuals, {});
}

bool onlyDispatches(const Function &Code) {
  const Builtin *Row = soleExpression(Code.body()).Row;
  return Row && Row->has(trait::Dispatches);
}

Value callMethodOf(Lowering &L, const Node &Call, const Function &Generic,
                   std::vector<Actual> Actuals, std::size_t Object) {
  Actual &Given = Actuals[Object];
  if (const Node *Code = std::exchange(Given.Expression, nullptr))
    Given.Known = evaluate(L, *Code);
  if (Given.Known.Is == Value::Promise)
    Given.Known = forced(L, Given.Known);
  if (Given.Known.Is == Value::Missing)
    L.giveUp(why::PassesPromise);
  const Node &Use = soleExpression(Generic.body());
  return callForObject(L, Call, Generic.IsPrelude ? *L.Walk.Current : Use,
                       {Use[0].Name, {}, nullptr, &Generic, L.Active}, Actuals, Object);
}

void useMethod(Lowering &L, const Node &Call) {
  const Frame &Here = L.Frames[L.Active];
  const std::string &First = Here.Code->formal(0).Name;
  const auto &Arguments = Here.Applied->Arguments;
  const auto Object =
      llvm::find_if(Arguments, [&](const auto &Each) { return Each.second == First; });
  if (Object == Arguments.end() || Here.Omitted.contains(First) || !Call.Before ||
      !Call.Before->IsTail)
    leaveToR(L, {why::OnlyRCanCall, Call.Name});
  readVariable(L, First);
  const Value Result = callForObject(L, *Here.CallSite, *L.Walk.Current,
                                     {Call[0].Name, {}, nullptr, Here.Code, Here.Applied->Caller},
                                     argumentsOfFrame(L), Object - Arguments.begin());
  returnValue(L, Result);
}

Value nextMethod(Lowering &L, const Node &Call) {
  const Frame &Here = L.Frames[L.Active];
  if (!Here.Applied || !Here.Applied->Via || !Here.Applied->IsInlined)
    leaveToR(L, {why::NotDispatched, Call.Name});
  const Dispatch From = *Here.Applied->Via;
  std::vector<Actual> Actuals = argumentsOfFrame(L);
  const Method Found = findMethod(L, From);
  if (Found.Is != Method::None)
    return callMethod(L, Call, *L.Walk.Current, Found, std::move(Actuals));
  if (!From.Row)
    L.giveUp({why::NoMethod, From.Generic});
  for (Actual &Given : Actuals)
    Given.Known = Given.Known.Is == Value::Promise ? forced(L, Given.Known) : Given.Known;
  std::vector<const ObjectShape *> Shapes;
  std::function<Value()> Rest = [&]() -> Value {
    const std::size_t Next = Shapes.size();
    if (Next == Actuals.size())
      return callDefault(L, Call, *From.Row, Actuals, Shapes);
    return forEachShape(L, Value(Actuals[Next].Known),
                        TypeSite::FirstOperand + static_cast<int>(Next), ownOutcome,
                        [&](const Value &Known, const ObjectShape &Shape) {
                          const Scoped Operand(Actuals[Next].Known, Known);
                          const Scoped Before(Shapes, Shapes);
                          Shapes.push_back(&Shape);
                          return Rest();
                        });
  };
  return Rest();
}

Value functionNamed(Lowering &L, const std::string &Name) {
  const int Scope = L.Frames[L.Active].Code->Scope;
  const FoundFunction Found =
      Scope < 0 || !L.Options.Prefix.empty() || localMethod(L, L.Active, Name)
          ? FoundFunction()
          : L.Whole.host().findFunction(Scope, Name);
  const Builtin *Row = Found.Is == FoundFunction::Standard
                           ? rowFor(L.Whole.host(), Found.Package, Found.Name)
                           : nullptr;
  if (!Row || !Row->has(trait::Primitive) || Row->has(trait::Draws) ||
      observed(L, {Scope, Name}).Is != InputType::Function)
    leaveToR(L, why::AppliesNameInVariable);
  L.Result.Callees.insert(Name);
  return {.Is = Value::Closure, .Input = L.Inputs.at({Scope, Name}), .Row = Row};
}

} // namespace rcc
