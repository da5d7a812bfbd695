#include "frontend/ir/Builder.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>
#include <cmath>

#include "llvm/ADT/SmallPtrSet.h"

namespace rcc::ir {
namespace {

/// Bounds stop here, so that arithmetic on them cannot overflow.
constexpr std::int64_t Saturation = std::int64_t{1} << 61U;

std::int64_t saturate(__int128 Number) {
  return static_cast<std::int64_t>(std::clamp<__int128>(Number, -Saturation, Saturation));
}

Range productOf(Range A, Range B) {
  auto Times = [](__int128 X, __int128 Y) { return saturate(X * Y); };
  auto [Low, High] = std::minmax(
      {Times(A.Low, B.Low), Times(A.Low, B.High), Times(A.High, B.Low), Times(A.High, B.High)});
  return {Low, High};
}

std::optional<double> realConstant(Val A) {
  bool IsNumber =
      A.type() == Type::Double && A.Def->is(Opcode::Constant) && !std::isnan(A.Def->Real);
  return IsNumber ? std::optional(A.Def->Real) : std::nullopt;
}

unsigned depthOf(const Op &Value) {
  unsigned Depth = 0;
  for (const Block *Home = Value.Parent; Home; Home = Home->Parent)
    Depth += Home->Repeats;
  return Depth;
}

/// `A - B`, if that is a constant.
std::optional<std::int64_t> gapBetween(Val A, Val B) {
  if (A.type() != Type::Index)
    return std::nullopt;
  std::optional<Affine> Gap = linearForm(*A.Def).plus(linearForm(*B.Def), -1);
  return Gap && Gap->Terms.empty() ? std::optional(Gap->Offset) : std::nullopt;
}

} // namespace

// ---- Constants and placement

Val Builder::constant(Type Ty, std::int64_t Number) {
  Op *&Known = Constants[{Opcode::Constant, Ty, Number}];
  if (!Known) {
    Known = create(Opcode::Constant, Ty);
    Known->Integer = Number;
    Known->Real = std::bit_cast<double>(Number);
  }
  return {Known, {Number, Number}};
}

Val Builder::real(double Number, Type Ty) {
  return {constant(Ty, std::bit_cast<std::int64_t>(Number)).Def, {}};
}

Val Builder::name(rt::Symbol Constant) {
  Op *&Known = Constants[{Opcode::Name, Type::Void, Constant}];
  if (!Known) {
    Known = create(Opcode::Name, infoOf(Constant).Result);
    Known->Symbol = Constant;
  }
  return {Known, Range::lengths()};
}

Val Builder::lengthOfInput(int Slot) {
  Op *&Known = Constants[{Opcode::Input, Type::Index, Slot}];
  if (!Known) {
    Known = create(Opcode::Input, Type::Index);
    Known->Slot = {Slot, SlotField::Length};
  }
  return {Known, Range::lengths()};
}

Op *Builder::create(Opcode Kind, Type Ty, llvm::ArrayRef<Val> Operands) {
  Op &New = Code.Ops.emplace_back();
  New.Code = Kind;
  New.Ty = Ty;
  New.Id = Code.Ops.size();
  New.Origin = Origin;
  for (Val Operand : Operands)
    New.Operands.push_back(Operand.Def);
  return &New;
}

Op *Builder::append(Op *New) {
  New->Parent = Current;
  Current->Ops.push_back(New);
  if (New->has(flag::Swaps) || New->Callee)
    forgetMemory();
  if (New->Callee) // It may store through any pointer.
    for (auto &Latest : LatestStores)
      Latest.second = Clock;
  return New;
}

Op *Builder::guard(Val Condition, int GuardNumber) {
  Op *New = emit(Opcode::Guard, Type::Void, Condition);
  New->GuardNumber = GuardNumber;
  return New;
}

Block *Builder::newBlock(bool Repeats) {
  if (Repeats)
    forgetMemory();
  return &Code.Blocks.emplace_back(Block{.Parent = Current, .Repeats = Repeats});
}

void Builder::splice(Block &Inner) {
  for (Op *Moved : Inner.Ops) {
    Moved->Parent = Current;
    Current->Ops.push_back(Moved);
    for (Block *Body : Moved->Bodies)
      Body->Parent = Current;
    if (Moved->Callee && Moved->Callee->Body->Parent == &Inner)
      Moved->Callee->Body->Parent = Current;
  }
  Inner.Ops.clear();
  Spliced[&Inner] = Current;
}

Builder::Inside::Inside(Builder &B, Block *Target, bool Reopened)
    : B(B), Previous(std::exchange(B.Current, Target)), PreviousHorizon(B.Horizon) {
  if (Reopened)
    B.Horizon = Target;
}

Builder::Inside::~Inside() {
  B.Current = Previous;
  B.Horizon = PreviousHorizon;
}

// Its top bits are clear, as DenseMap wants.
std::size_t Builder::Key::hash() const {
  return llvm::hash_combine(Kind, Ty, Generation, Routine, llvm::hash_combine_range(Operands)) >>
         2U;
}

void Builder::record(Key Identity, Op *Def, const Block *Scope) {
  const Entry *&Head = Newest[Identity.hash()];
  Head = &Entries.emplace_back(Entry{std::move(Identity), Def, Scope, Head});
}

Op *Builder::lookUp(const Key &Identity, bool InIteration) const {
  const Entry *Head = Newest.lookup(Identity.hash());
  if (!Head)
    return nullptr;
  llvm::SmallDenseMap<const Block *, Op *, 8> InScope;
  for (const Entry *Each = Head; Each; Each = Each->Older) {
    const Block *Scope = Each->Scope;
    while (const Block *Outer = Spliced.lookup(Scope))
      Scope = Outer;
    if (Each->Identity == Identity)
      InScope[Scope] = Each->Def;
  }
  for (const Block *Around = Current; Around; Around = Around->Parent) {
    if (Op *Found = InScope.lookup(Around))
      return Found;
    if (Around == Horizon || (InIteration && Around->Repeats))
      break;
  }
  return nullptr;
}

Block *Builder::homeOf(llvm::ArrayRef<Val> Operands) const {
  // An operand may be in a block that has been closed, inside one that is visible.
  llvm::SmallPtrSet<const Block *, 32> HaveOperands;
  for (Val Operand : Operands)
    for (const Block *Around = Operand.Def->Parent; Around && HaveOperands.insert(Around).second;)
      Around = Around->Parent;
  Block *Home = Current;
  for (Block *Around = Current; Around && Around != Horizon && !HaveOperands.contains(Around);
       Around = Around->Parent)
    if (Around->Repeats)
      Home = Around->Parent;
  return Home;
}

Val Builder::pure(Opcode Kind, Type Ty, llvm::ArrayRef<Val> Operands, Range Bounds,
                  rt::Symbol Routine, std::int64_t Generation) {
  if (isWhole(Ty) && Bounds.Low == Bounds.High)
    return constant(Ty, Bounds.Low);
  Key Identity{Kind, Ty, {}, Generation, Routine};
  for (Val Operand : Operands)
    Identity.Operands.push_back(Operand.Def);
  if (Op *Found = lookUp(Identity))
    return {Found, Bounds};

  Op *New = create(Kind, Ty, Operands);
  New->Symbol = Routine;
  bool MayMove = New->isPure() && !New->has(flag::Pinned) && !New->isWide();
  New->Parent = MayMove ? homeOf(Operands) : Current;
  New->Parent->Ops.push_back(New);
  record(std::move(Identity), New, New->Parent);
  return {New, Bounds};
}

Val Builder::narrow(Val A, Range Bounds) {
  Bounds = {std::max(A.Bounds.Low, Bounds.Low), std::min(A.Bounds.High, Bounds.High)};
  // Empty bounds mean that this place is never reached.
  return Bounds.Low >= Bounds.High ? constant(A.type(), Bounds.Low) : Val{A.Def, Bounds};
}

// ---- Arithmetic

Val Builder::linear(Val A, Val B, std::int64_t Factor, Range Bounds) {
  std::optional<Affine> Form = linearForm(*A.Def).plus(linearForm(*B.Def), Factor);
  std::vector<std::pair<Op *, std::int64_t>> Terms;
  for (auto [Value, Coefficient] : Form.value().Terms)
    Terms.emplace_back(static_cast<Op *>(const_cast<void *>(Value)), Coefficient);
  // Outer values first, so that their part of the sum stays outside the inner loops.
  llvm::sort(Terms, [](const auto &X, const auto &Y) {
    return std::tuple(depthOf(*X.first), X.second < 0, X.first->Id) <
           std::tuple(depthOf(*Y.first), Y.second < 0, Y.first->Id);
  });

  const Range Unknown = Range::wholes();
  std::int64_t Offset = Form.value().Offset;
  Val Sum;
  for (auto [Value, Coefficient] : Terms) {
    Val Term{Value, Unknown};
    if (std::abs(Coefficient) != 1)
      Term = pure(Opcode::Multiply, Type::Index, {index(std::abs(Coefficient)), Term}, Unknown);
    if (!Sum && Coefficient < 0)
      Sum = index(std::exchange(Offset, 0));
    Sum = Sum ? pure(Coefficient < 0 ? Opcode::Subtract : Opcode::Add, Type::Index, {Sum, Term},
                     Unknown)
              : Term;
  }
  if (!Sum)
    return index(Offset);
  if (Offset != 0)
    Sum = pure(Offset < 0 ? Opcode::Subtract : Opcode::Add, Type::Index,
               {Sum, index(std::abs(Offset))}, Unknown);
  return narrow({Sum.Def, Bounds}, Bounds);
}

Val Builder::add(Val A, Val B) {
  if (A.type() == Type::Index)
    return linear(A, B, 1,
                  {saturate(__int128{A.Bounds.Low} + B.Bounds.Low),
                   saturate(__int128{A.Bounds.High} + B.Bounds.High)});
  return pure(Opcode::Add, A.type(), {A, B});
}

Val Builder::subtract(Val A, Val B) {
  if (A.type() == Type::Index)
    return linear(A, B, -1,
                  {saturate(__int128{A.Bounds.Low} - B.Bounds.High),
                   saturate(__int128{A.Bounds.High} - B.Bounds.Low)});
  return pure(Opcode::Subtract, A.type(), {A, B});
}

Val Builder::multiply(Val A, Val B) {
  if (A.type() != Type::Index)
    return pure(Opcode::Multiply, A.type(), {A, B});
  if (B.constant())
    std::swap(A, B);
  Range Bounds = productOf(A.Bounds, B.Bounds);
  if (std::optional<std::int64_t> Factor = A.constant();
      Factor && std::abs(*Factor) <= LargestFactor)
    return linear(index(0), B, *Factor, Bounds);
  return pure(Opcode::Multiply, Type::Index, {A, B}, Bounds);
}

Val Builder::divide(Val A, Val B) {
  std::optional<double> X = realConstant(A), Y = realConstant(B);
  return X && Y && std::isfinite(*X / *Y) ? real(*X / *Y) : pure(Opcode::Divide, A.type(), {A, B});
}

Val Builder::negate(Val A) {
  if (A.type() == Type::Index)
    return subtract(index(0), A);
  std::optional<double> X = realConstant(A);
  return X ? real(-*X) : pure(Opcode::Negate, A.type(), {A});
}

Val Builder::min(Val A, Val B) {
  if (Val Order = lessEqual(A, B); Order.constant())
    return Order.is(1) ? A : B;
  if (lessEqual(B, A).is(1))
    return B;
  return call(rt::IndexMin, {A, B},
              {std::min(A.Bounds.Low, B.Bounds.Low), std::min(A.Bounds.High, B.Bounds.High)});
}

Val Builder::max(Val A, Val B) {
  if (Val Order = lessEqual(A, B); Order.constant())
    return Order.is(1) ? B : A;
  if (lessEqual(B, A).is(1))
    return A;
  return call(rt::IndexMax, {A, B},
              {std::max(A.Bounds.Low, B.Bounds.Low), std::max(A.Bounds.High, B.Bounds.High)});
}

// ---- Comparison and logic

Val Builder::less(Val A, Val B) {
  if (A.Def == B.Def)
    return boolean(false);
  if (std::optional<std::int64_t> Gap = gapBetween(A, B))
    return boolean(*Gap < 0);
  if (A.isWhole() && (A.Bounds.High < B.Bounds.Low || A.Bounds.Low >= B.Bounds.High))
    return boolean(A.Bounds.High < B.Bounds.Low);
  std::optional<double> X = realConstant(A), Y = realConstant(B);
  return X && Y ? boolean(*X < *Y) : pure(Opcode::Less, Type::Bool, {A, B});
}

Val Builder::lessEqual(Val A, Val B) {
  if (A.isWhole() || (A.Def == B.Def && A.type() == Type::Int))
    return invert(less(B, A));
  std::optional<double> X = realConstant(A), Y = realConstant(B);
  return X && Y ? boolean(*X <= *Y) : pure(Opcode::LessEqual, Type::Bool, {A, B});
}

Val Builder::equal(Val A, Val B) {
  if (std::optional<std::int64_t> Gap = gapBetween(A, B))
    return boolean(*Gap == 0);
  if (A.Def == B.Def && (A.type() == Type::Int || A.type() == Type::Bool))
    return boolean(true);
  if (A.isWhole() && (A.Bounds.High < B.Bounds.Low || A.Bounds.Low > B.Bounds.High))
    return boolean(false);
  if (std::optional<double> X = realConstant(A), Y = realConstant(B); X && Y)
    return boolean(*X == *Y);
  if (A.type() != Type::Double && A.Def->is(Opcode::Constant) && B.Def->is(Opcode::Constant))
    return boolean(A.Def == B.Def);
  if (A.Def->is(Opcode::Constant) || (!B.Def->is(Opcode::Constant) && B.Def->Id < A.Def->Id))
    std::swap(A, B);
  return pure(Opcode::Equal, Type::Bool, {A, B});
}

Val Builder::both(Val A, Val B) {
  if (A.is(0) || B.is(1) || A.Def == B.Def)
    return A;
  return A.is(1) || B.is(0) ? B : pure(Opcode::And, Type::Bool, {A, B});
}

Val Builder::either(Val A, Val B) {
  if (A.is(1) || B.is(0) || A.Def == B.Def)
    return A;
  return A.is(0) || B.is(1) ? B : pure(Opcode::Or, Type::Bool, {A, B});
}

Val Builder::invert(Val A) {
  if (A.constant())
    return boolean(A.is(0));
  return A.Def->is(Opcode::Not) ? Val{A.Def->Operands[0], {}} : pure(Opcode::Not, Type::Bool, {A});
}

Val Builder::select(Val Condition, Val A, Val B) {
  if (Condition.constant())
    return Condition.is(1) ? A : B;
  Range Bounds = A.Bounds.hull(B.Bounds);
  return A.Def == B.Def ? Val{A.Def, Bounds}
                        : pure(Opcode::Select, A.type(), {Condition, A, B}, Bounds);
}

// ---- Other pure operations

Val Builder::convert(Val A, Type To, Range Bounds) {
  if (A.type() == To)
    return A;
  if (std::optional<std::int64_t> Number = A.constant())
    return isFloating(To) ? real(static_cast<double>(*Number), To) : constant(To, *Number);
  Val Result = pure(Opcode::Convert, To, {A}, A.isWhole() ? A.Bounds : Bounds);
  if (A.isWhole() && To == Type::Int) // The op may serve several places, each with its own range.
    Result.Def->Magnitude = std::max(Result.Def->Magnitude.value_or(0), A.Bounds.magnitude());
  return Result;
}

Val Builder::cell(Val Row, Val Column, Val Rows) {
  if (Row.constant() && Column.constant() && Rows.constant())
    return add(Row, multiply(Column, Rows));
  return pure(Opcode::Cell, Type::Index, {Row, Column, Rows}, {0, IntMax - 1});
}

Val Builder::offset(Val Pointer, Val Elements) {
  return Elements.is(0) ? Pointer : pure(Opcode::Add, Pointer.type(), {Pointer, Elements});
}

Val Builder::call(rt::Symbol Routine, llvm::ArrayRef<Val> Arguments, Range Bounds) {
  return pure(Opcode::Call, infoOf(Routine).Result, Arguments, Bounds, Routine);
}

// ---- State

// Two pointers never reach the same element, so a store only outdates what was read through its
// own.
std::int64_t Builder::generationOf(Val Pointer) {
  return std::max(Forgotten, LatestStores[Pointer.Def]);
}

Val Builder::load(Val Pointer, Val Position) {
  return pure(Opcode::Load, pointeeOf(Pointer.type()), {Pointer, Position}, {}, rt::None,
              generationOf(Pointer));
}

void Builder::store(Val Pointer, Val Position, Val Element) {
  emit(Opcode::Store, Type::Void, {Pointer, Position, Element});
  LatestStores[Pointer.Def] = ++Clock;
  record({Opcode::Load, Element.type(), {Pointer.Def, Position.Def}, Clock}, Element.Def, Current);
}

Val Builder::remember(const std::string &What, Val Pointer, llvm::ArrayRef<Val> Operands,
                      llvm::function_ref<Val()> Compute) {
  Key Identity{Opcode::Effect, Type::Void, {Pointer.Def}, LatestStores[Pointer.Def],
               rt::None,       What};
  for (Val Operand : Operands)
    Identity.Operands.push_back(Operand.Def);
  // A store that comes later in the loop has not been seen yet.
  if (Op *Found = lookUp(Identity, /*InIteration=*/true))
    return {Found, {}};
  Val Result = Compute();
  record(std::move(Identity), Result.Def, Current);
  return Result;
}

Val Builder::effect(rt::Symbol Routine, llvm::ArrayRef<Val> Arguments, Type Pointer) {
  const Type Result = infoOf(Routine).Result;
  Op *New = create(Opcode::Effect, Result == Type::AnyPointer ? Pointer : Result, Arguments);
  New->Symbol = Routine;
  return {append(New), {}};
}

Val Builder::array(Type Pointer, std::int64_t Length, std::string Hint) {
  Op *New = emit(Opcode::Array, Pointer);
  New->Length = static_cast<int>(Length);
  New->Hint = {std::move(Hint)};
  return {New, {}};
}

Op *Builder::variable(Type Ty, std::string Hint) {
  Op *New = emit(Opcode::Variable, Ty);
  New->Hint = {std::move(Hint)};
  return New;
}

Val Builder::read(Op *Variable, Range Bounds) {
  Op *New = emit(Opcode::Read, Variable->Ty, {{Variable, {}}});
  New->Hint = Variable->Hint;
  return {New, Bounds};
}

void Builder::write(Op *Variable, Val New) {
  emit(Opcode::Write, Type::Void, {{Variable, {}}, New});
}

// ---- Control and facts

Val Builder::choose(Val Condition, llvm::function_ref<Val()> Then, llvm::function_ref<Val()> Else,
                    std::uint8_t Marks) {
  if (Condition.constant())
    return Condition.is(1) ? Then() : Else();
  Op *Result = variable(Type::Void, "");
  Op *Branch = create(Opcode::If, Type::Void, {Condition});
  Branch->Marks = Marks;
  std::optional<Range> Bounds;
  for (llvm::function_ref<Val()> Arm : {Then, Else}) {
    Inside Body(*this, Branch->Bodies.emplace_back(newBlock()));
    Val Chosen = Arm();
    Result->Ty = Chosen.type();
    Bounds = Chosen.Bounds.hull(Bounds.value_or(Chosen.Bounds));
    write(Result, Chosen);
  }
  append(Branch);
  return read(Result, Bounds.value());
}

void Builder::when(Val Condition, llvm::function_ref<void()> Then) {
  if (Condition.is(0))
    return;
  if (Condition.is(1))
    return Then();
  Op *Branch = create(Opcode::If, Type::Void, {Condition});
  Branch->Bodies = {newBlock(), newBlock()};
  {
    Inside Body(*this, Branch->Bodies[0]);
    Then();
  }
  append(Branch);
}

void Builder::assume(Val Condition) {
  record({Opcode::Guard, Type::Void, {Condition.Def}, 0}, Condition.Def, Current);
  if (Condition.Def->is(Opcode::And))
    for (Op *Part : Condition.Def->Operands)
      assume({Part, {}});
}

bool Builder::isKnown(Val Condition) const {
  return Condition.is(1) || lookUp({Opcode::Guard, Type::Void, {Condition.Def}, 0});
}

} // namespace rcc::ir
