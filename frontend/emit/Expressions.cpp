#include "frontend/emit/Expressions.h"

#include "frontend/emit/Text.h"
#include "rt_headers/rcc_types.h"

#include <charconv>
#include <cmath>

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;

namespace {

enum Binding : std::uint8_t { Choice = 1, Logic, Comparison, Sum, Product, Unary, Atom };

constexpr std::size_t LongestInlined = 56;

std::string spellReal(const Op &Constant) {
  constexpr std::int64_t LowWord = 0xffffffff, MissingPayload = 1954;
  if (std::isnan(Constant.Real))
    return (Constant.Integer & LowWord) == MissingPayload ? "RCC_NA_REAL" : "RCC_NAN";
  if (std::isinf(Constant.Real))
    return Constant.Real < 0 ? "-RCC_INF" : "RCC_INF";
  std::array<char, 32> Digits{};
  std::string Number(Digits.data(), std::to_chars(Digits.begin(), Digits.end(), Constant.Real).ptr);
  if (Number.find_first_of(".e") == std::string::npos)
    Number += ".0";
  return Constant.Ty == Type::Extended ? Number + "L" : Number; // Those are whole numbers.
}

std::string spellConstant(const Op &Constant) {
  if (isFloating(Constant.Ty))
    return spellReal(Constant);
  return Constant.Ty == Type::Int && Constant.Integer == RCC_NA_INT
             ? "RCC_NA_INT"
             : std::to_string(Constant.Integer);
}

/// A slot's fields have types of their own, which C does not always convert.
std::string spellField(const Op &Read) {
  std::string Field = (Read.is(Opcode::Input) ? "in" : "out") + Read.Slot.str();
  // The mask changes nothing. It lets LLVM see that a subscript which has been checked is small.
  if (Read.isMarked(ir::mark::Extent))
    return "__INT_MAX__ & " + Field;
  const bool Casts = Read.Ty == Type::Reference ||
                     (Read.Slot.Is == ir::SlotField::Values && Read.Ty != Type::Double);
  return Casts ? "(" + std::string(typeInC(Read.Ty)) + ")" + Field : Field;
}

} // namespace

std::string declaration(Type Ty, const std::string &Name) {
  std::string Spelt(typeInC(Ty));
  return Spelt + (Spelt.ends_with('*') ? "" : " ") + Name;
}

void Expressions::survey(ir::Block &Body) {
  std::map<const ir::Block *, int> Changes;
  ir::walk(Body, [&](const Op &Each) {
    Epochs[&Each] = Changes[Each.Parent];
    Changes[Each.Parent] += Each.does(ir::effect::Writes | ir::effect::Controls);
    for (const Op *Operand : Each.Operands)
      Uses[Operand].push_back(&Each);
    if (Each.is(Opcode::Scope))
      Unbraced.insert(Each.Bodies[0]);
    if (Each.Callee) // Its results are used at its end, and never inlined there.
      for (const Op *Result : Each.Callee->Results)
        llvm::append_values(Uses[Result], Each.Callee->Body->Ops.back(), nullptr);
  });
}

std::string Expressions::freshName(const std::string &Hint) {
  std::string Stem = Hint.empty() ? "t" : sanitized(Hint);
  if (Stem == "rcc" || Stem.starts_with("rcc_") || Stem.starts_with("M_")) // As in M_PI_2.
    Stem.insert(0, "r_");
  return Stem + "_" + std::to_string(++NameCounts[Stem]);
}

const std::string &Expressions::nameOf(const Op &Value) {
  std::string &Name = Names[&Value];
  if (Name.empty())
    Name = freshName(Value.Hint.empty() && Value.is(Opcode::Counter) ? "k" : Value.Hint.str());
  return Name;
}

std::string Expressions::use(const Op &Value, int Binding) {
  auto Known = Inlined.find(&Value);
  if (Known == Inlined.end() && Value.Parent)
    return nameOf(Value);
  Spelling Spelt = Value.Parent ? Known->second : spell(Value);
  return Spelt.Binding < Binding ? "(" + Spelt.Code + ")" : Spelt.Code;
}

std::string Expressions::list(llvm::ArrayRef<Op *> Values) {
  std::vector<std::string> Parts;
  for (const Op *Value : Values)
    Parts.push_back(use(*Value));
  return llvm::join(Parts, ", ");
}

std::string Expressions::definition(const Op &Value) { return spell(Value).Code; }

Expressions::Spelling Expressions::spell(const Op &Value) {
  auto Part = [&](int Position, int Binding) { return use(*Value.Operands[Position], Binding); };
  auto Infix = [&](const std::string &Sign, int Binding, bool Chains = true) {
    std::string Left = Part(0, Chains ? Binding : Binding + 1);
    return Spelling{Left + " " + Sign + " " + Part(1, Binding + 1), Binding};
  };
  switch (Value.Code) {
  case Opcode::Constant: {
    std::string Number = spellConstant(Value);
    return {Number, Number.starts_with('-') ? Unary : Atom};
  }
  case Opcode::Add:
    return Infix("+", Sum);
  case Opcode::Subtract:
    return Infix("-", Sum);
  case Opcode::Multiply:
    return Infix("*", Product);
  case Opcode::Divide:
    return Infix("/", Product);
  case Opcode::Less:
    return Infix("<", Comparison, false);
  case Opcode::LessEqual:
    return Infix("<=", Comparison, false);
  case Opcode::Equal:
    return Infix("==", Comparison, false);
  case Opcode::And: // Not && and ||, which would add branches.
  case Opcode::Or:
    return {Part(0, Atom) + (Value.is(Opcode::And) ? " & " : " | ") + Part(1, Atom), Logic};
  case Opcode::Negate:
    return {"-" + Part(0, Atom), Unary};
  case Opcode::Not:
    return {"!" + Part(0, Atom), Logic};
  case Opcode::Select:
    return {Part(0, Comparison) + " ? " + Part(1, Comparison) + " : " + Part(2, Comparison),
            Choice};
  case Opcode::Convert:
    return {"(" + std::string(typeInC(Value.Ty)) + ")" + Part(0, Unary), Unary};
  case Opcode::Cell:
    return {Part(0, Sum) + " + " + Part(1, Product) + " * " + Part(2, Unary), Sum};
  case Opcode::Call:
  case Opcode::Effect:
    return {std::string(ir::infoOf(Value.Symbol).Name) + "(" + list(Value.Operands) + ")", Atom};
  case Opcode::Read:
    return {Part(0, Atom), Atom};
  case Opcode::Load:
    return {Part(0, Atom) + "[" + Part(1, 0) + "]", Atom};
  case Opcode::Result:
    return {nameOf(*Value.Operands[0]) + ".r" + std::to_string(Value.Position), Atom};
  case Opcode::Input:
  case Opcode::Answer:
    return {spellField(Value), Atom};
  default:
    return {std::string(ir::infoOf(Value.Symbol).Name), Atom};
  }
}

bool Expressions::tryInline(const Op &Value) {
  const std::vector<const Op *> &Users = Uses[&Value];
  bool IsCopy = Value.is(Opcode::Read) || Value.is(Opcode::Result);
  if (Users.size() != 1 || !Users[0] ||
      !(IsCopy || ((Value.isPure() || Value.is(Opcode::Load)) && Value.Hint.empty())))
    return false;
  const Op &User = *Users[0];
  // A loop's count is read again and again; an arm of `?:` only sometimes, which takes a branch.
  bool IsReadOnce = !User.Facts && (!User.is(Opcode::Select) || User.Operands[0] == &Value);
  if (!IsReadOnce || User.Parent != Value.Parent || Epochs[&User] != Epochs[&Value])
    return false;
  Spelling Spelt = spell(Value);
  return Spelt.Code.size() <= LongestInlined && Inlined.emplace(&Value, std::move(Spelt)).second;
}

bool Expressions::isLocal(const Op &Value) const {
  const ir::Block *Scope = Value.Parent;
  while (Unbraced.contains(Scope) && Scope->Parent)
    Scope = Scope->Parent;
  auto Found = Uses.find(&Value);
  return Unbraced.contains(Scope) || Found == Uses.end() ||
         llvm::all_of(Found->second,
                      [&](const Op *User) { return !User || Scope->contains(*User); });
}

} // namespace rcc
