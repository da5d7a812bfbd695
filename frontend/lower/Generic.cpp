// Generic.cpp: a generic operation is a row's own function in R, evaluated by the host.
//
//   for (i in 1:n) s <- s + besselJ(x[i], 0)    # `x[i]` and the sum stay native
//
// The function sees only the values of its arguments, and changes nothing. So unlike a callback it
// needs no frame and no checkpoint, and can stand anywhere. If an operand could lead to a method,
// or R signals a condition, a guard fails and R repeats the call in its proper place.
#include "frontend/lower/Generic.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Objects.h"
#include "frontend/lower/Slots.h"
#include "frontend/lower/Variables.h"
#include "frontend/syntax/Builtin.h"

namespace rcc {
namespace {

bool isOperand(const Lowering &L, const Actual &Given) {
  const Value &V = Given.Known;
  const ObjectShape *Shape = knownShape(L, V);
  if (Shape ? Shape->Is == ObjectShape::Environment : V.isBoxedInput())
    return false;
  return V.Is == Value::Missing || (isBoxable(V) && !V.Size.Names.MayBeTable);
}

/// Whether an exit is the better bet, since that leaves the loops around it free to be kernels.
bool mayBeRare(const Lowering &L) {
  return L.Loop.IsInBranch && L.Result.Operations.empty() && L.Result.TypeBets.empty() &&
         L.Result.Boxes.empty() && L.mayAssume(Assumption::Typed);
}

/// Whether the call is like `tapply(x, g, mean)`: R's function applies one that only computes.
bool appliesPure(const Node &Call, const Builtin &Row) {
  return Call.Row == &Row && Row.takesFunction() && !Row.Lower &&
         llvm::all_of(Call.Arguments, [&](const Argument &Part) {
           const Node &Given = *Part.Value; // outer() tells "*" from the function.
           return !Given.IsAppliedFunction || (Given.Row && Given.Row->isPure() &&
                                               (Given.Is != Form::String || Row.Prelude.empty()));
         });
}

/// The function of R's that such a call is given in this operand; null for any other operand.
const Builtin *appliedBy(const Builtin &Row, const Value &V) {
  return Row.takesFunction() && V.Is == Value::Closure && V.Row && V.Row->isPure() ? V.Row
                                                                                   : nullptr;
}

bool mayCall(const Lowering &L, const Builtin &Row) {
  const Function &Here = *L.Frames[L.Active].Code;
  const bool Computes = Row.mayBeOperation() || appliesPure(*L.Walk.Current, Row);
  return (Row.applies() || (Computes && L.isRepeated())) &&
         (!Here.IsPrelude || !Here.Package.empty()) && !L.Options.ForDevice &&
         !L.Options.IsPortable && L.mayAssume(Assumption::Quiet);
}

/// The name that a row such as cbind() would give an argument.
std::string variableIn(const Node &Call, const Builtin &Row, std::size_t Position) {
  const bool Sees =
      Row.has(trait::Deparses) && Call.Row == &Row && Call[Position].Is == Form::Symbol;
  return Sees ? Call[Position].Name : "";
}

/// It spares a version to learn so.
Guess guessAtResult(Lowering &L, const Builtin &Row, llvm::ArrayRef<Actual> Operands) {
  if (Row.has(trait::GivesStrings))
    return {{RCC_STRING}};
  const bool Makes = Row.Name == "data.frame";
  ListProfile Like;
  if (Makes) {
    Like.Shapes.add(intern({ObjectShape::List,
                            {"data.frame"},
                            {},
                            {{"class", {RCC_LIST}}, {"row.names", {RCC_LIST}}}}));
  } else if (Row.has(trait::KeepsClass)) {
    for (const Actual &Given : Operands.take_front(Row.has(trait::Deparses) ? Operands.size() : 1))
      if (const ListProfile *Own = contentsOf(L, Given.Known);
          Own && Own->Fields.size() >= Like.Fields.size())
        Like = *Own;
  }
  const bool MayDrop = Row.Name == "[" && Operands.size() == 3 &&
                       (Operands[2].Known.Is == Value::String || Operands[2].Known.isScalar());
  if (MayDrop || llvm::none_of(Like.Shapes.Seen, std::mem_fn(&ObjectShape::isObject)))
    return {};
  for (const Actual &Given : Makes ? Operands : llvm::ArrayRef<Actual>())
    Like.Fields[Given.Name] = guessFrom(L, Given.Known);
  if (Row.Name == "$<-")
    Like.Fields[Operands[1].Known.Text] = guessFrom(L, Operands.back().Known);
  for (Guess &Column : llvm::make_second_range(Like.Fields))
    Column.Type = {.Type = Column.Type.Type, .IsMatrix = Column.Type.IsMatrix};
  return {{}, &L.Seen.Lists.emplace_back(std::move(Like))};
}

Value operate(Lowering &L, const Builtin &Row, llvm::ArrayRef<Actual> Operands, const Reason &Why) {
  ir::Builder &B = L.B;
  const Node &Call = *L.Walk.Current;
  std::vector<Value> Complete;
  for (const Actual &Given : Operands) {
    requireKnownLabels(L, Given.Known, Why);
    Complete.push_back(completed(L, Given.Known));
  }
  requireRoom(L);
  Operation Planned{&Call, L.anchorOf(Call), &Row, Call.Owner->Scope, {}, Why};
  SlotWriter Slots(L);
  for (auto [Position, Given, Held] : llvm::enumerate(Operands, Complete))
    Planned.Operands.push_back({Given.Name, variableIn(Call, Row, Position),
                                Held.Is == Value::Missing || appliedBy(Row, Held)
                                    ? std::nullopt
                                    : std::optional(Slots.write(Held)),
                                appliedBy(Row, Held)});
  L.Result.Operations.push_back(std::move(Planned));
  L.Result.MayWarn = true;
  L.Result.OutputSlots = std::max(L.Result.OutputSlots, 1);
  const Val Object =
      B.effect(Row.has(trait::Draws) ? rt::OperateAndDraw : rt::Operate,
               {L.task(), B.index(std::ssize(L.Result.Operations) - 1), B.name(rt::OutputSlots)});
  L.Now.HasActed |= Row.has(trait::Draws);
  L.guard(B.convert(Object, ir::Type::Bool, {}), Why, Assumption::Quiet);
  ++L.Loop.Emitted; // It may have been long.
  L.Now.Visible = B.boolean(true);
  return specialised(L, Object, TypeSite::Result, guessAtResult(L, Row, Operands));
}

} // namespace

bool mayOperate(const Lowering &L, const Builtin &Row) {
  const Node &Call = *L.Walk.Current;
  auto IsDots = [](const Argument &Part) { return Part.Value->isDots(); };
  const bool ShowsCode =
      !Row.has(trait::Deparses) || (Call.Row == &Row && llvm::none_of(Call.Arguments, IsDots));
  return ShowsCode && mayCall(L, Row);
}

bool arePlainNumbers(llvm::ArrayRef<Actual> Operands) {
  return llvm::all_of(Operands, [](const Actual &Each) {
    const Value &V = Each.Known;
    return V.Is == Value::Missing ||
           (V.Is == Value::Array && V.Tag.Bounds.Low > RCC_NULL && !V.Size.Names &&
            V.widestType() <= RCC_DOUBLE && V.Size.Extents.empty());
  });
}

Value nativeOrGeneric(Lowering &L, const Builtin &Row, llvm::ArrayRef<Actual> Operands,
                      llvm::function_ref<Value()> Natively) {
  if (!mayOperate(L, Row) || !llvm::all_of(Operands, [&](const Actual &Each) {
        return isOperand(L, Each) || appliedBy(Row, Each.Known);
      }))
    return Natively();
  const std::size_t First = L.Result.Guards.size();
  const Value Result =
      nativeOr(L, Natively, [&](const Reason &Why) { return operate(L, Row, Operands, Why); });
  // For plain numbers, a rare exit is far cheaper than an operation each time.
  if (!arePlainNumbers(Operands))
    L.attribute(First, Assumption::Native);
  return Result;
}

Value nativeOr(Lowering &L, llvm::function_ref<Value()> Natively,
               llvm::function_ref<Value(const Reason &)> Otherwise) {
  if (!L.mayAssume(Assumption::Native))
    return Otherwise(why::NeedsGeneric);
  if (std::optional<Value> Result = tentatively(L, Natively))
    return *Result;
  const Reason Why = L.Result.Guards.back().Why;
  if (mayBeRare(L))
    throw Unsupported{Why, L.Walk.Current, L.Walk.Statement, {L.Walk.Current, Assumption::Typed}};
  return Otherwise(Why);
}

Value replay(Lowering &L, const Builtin &Row, std::vector<Actual> Operands, std::string Formal,
             const Value &Results, const Reason &Why) {
  Operands.push_back({std::move(Formal), nullptr, Results});
  if (!llvm::all_of(Operands, [&](const Actual &Each) { return isOperand(L, Each); }))
    L.giveUp(Why);
  const Value Result = operate(L, Row, Operands, Why);
  L.Result.Operations.back().Operands.back().IsReplayed = true;
  return Result;
}

Value nativeOrSpread(Lowering &L, const Builtin &Row, const Value &List,
                     llvm::function_ref<Value()> Natively) {
  const Actual Given{.Known = List};
  if (!mayCall(L, Row) || Row.applies() || Row.has(trait::Syntactic) || !isOperand(L, Given))
    return Natively();
  if (std::optional<Value> Result = tentatively(L, Natively))
    return *Result;
  const Value Result = operate(L, Row, Given, why::ArgumentsUnknown);
  L.Result.Operations.back().Spreads = true;
  return Result;
}

// The operations of one node share its type profile.
std::optional<Value> inlinedFromR(Lowering &L, llvm::function_ref<Value()> Inline) {
  if (!L.Options.Prefix.empty() || !L.mayAssume(Assumption::Native))
    return std::nullopt;
  const Node *Call = L.Walk.Current;
  const std::size_t FirstGuard = L.Result.Guards.size(), First = L.Result.Operations.size();
  const std::optional<Value> Result = tentatively(L, Inline, [&] {
    return llvm::count_if(llvm::drop_begin(L.Result.Operations, First), [&](const Operation &Each) {
             return Each.Code == Call;
           }) <= L.isRepeated();
  });
  L.attribute(FirstGuard, Assumption::Native);
  return Result;
}

std::optional<Value> tentatively(Lowering &L, llvm::function_ref<Value()> Work,
                                 llvm::function_ref<bool()> Accept) {
  auto Before = std::tuple(L.Now, L.Lazy.Pending, L.Storing.MustCheckpoint);
  ir::Block *Trial = L.B.newBlock();
  std::optional<Value> Result;
  {
    ir::Builder::Inside Attempt(L.B, Trial);
    L.reaches([&] { Result = Work(); });
  }
  if (Result && (!Accept || Accept())) {
    L.B.splice(*Trial);
    return Result;
  }
  std::tie(L.Now, L.Lazy.Pending, L.Storing.MustCheckpoint) = std::move(Before);
  return std::nullopt;
}

} // namespace rcc
