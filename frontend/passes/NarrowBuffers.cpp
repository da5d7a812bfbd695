// NarrowBuffers.cpp: holds a vector in narrower elements, if R sees it only after a failed guard.
//
//   is_prime <- rep(TRUE, n)          # bytes, if nothing but TRUE and FALSE is stored in it
//   bin <- floor(x / width) + 1       # integers, on the bet that all are valid subscripts
//
// Less memory is then touched. The buffer keeps its full size, so that an exit can widen the
// elements where they are.
#include "frontend/passes/Rewrite.h"

#include <cmath>

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;

namespace {

/// The operands of `rcc_reserve`.
enum : std::uint8_t { Task, Number, ElementType, Use, Length };

bool isFlag(const Op &Value) {
  return Value.is(Opcode::Convert) ? Value.Operands[0]->Ty == Type::Bool
                                   : Value.is(Opcode::Constant) && Value.Integer != RCC_NA_INT;
}

/// Whether a double is a whole number, unless it is not finite.
bool isWhole(const Op &Value) {
  if (Value.is(Opcode::Constant))
    return std::floor(Value.Real) == Value.Real;
  if (Value.is(Opcode::Convert))
    return isIntegral(Value.Operands[0]->Ty);
  if (Value.is(Opcode::Add) || Value.is(Opcode::Subtract) || Value.is(Opcode::Multiply))
    return isWhole(*Value.Operands[0]) && isWhole(*Value.Operands[1]);
  return Value.has(ir::flag::Integral);
}

class Buffer {
public:
  Buffer(RegionIR &IR, Op &Data) : IR(IR), B(IR.B), Data(Data) {}

  void narrow() {
    if (!findAccesses() || !findExits())
      return;
    if (Data.Operands[ElementType]->Symbol == rt::LogicalType &&
        llvm::all_of(Stores, [](const Op *Store) { return isFlag(*Store->Operands[2]); }))
      holdAs(Type::BytePointer, rt::WidenBytes);
    else if (Data.Ty == Type::DoublePointer && betOnSubscripts())
      holdAs(Type::IntPointer, rt::WidenIntegers);
  }

private:
  bool uses(const Op &User) const { return llvm::is_contained(User.Operands, &Data); }

  /// False if anything but loads and stores can reach the memory.
  bool findAccesses() {
    return !ir::any(*IR.Code.Body, [&](const Op &Each) {
      if (uses(Each) && (Each.is(Opcode::Load) || Each.is(Opcode::Store))) {
        (Each.is(Opcode::Load) ? Loads : Stores).push_back(const_cast<Op *>(&Each));
        return false;
      }
      return (uses(Each) && !Each.is(Opcode::Convert)) ||
             (Each.Callee && llvm::is_contained(Each.Callee->Results, &Data)) ||
             (Each.has(ir::flag::Swaps) &&
              llvm::is_contained(Each.Operands, Data.Operands[Number]));
    });
  }

  /// False if it is a result, or an exit shows a part of it.
  bool findExits() {
    return llvm::none_of(IR.Result.Guards, [&](const Guard &Way) {
      ir::Block *Exit = IR.Code.Exits[Way.Exit];
      return ir::any(*Exit, [&](const Op &Each) {
        if (uses(Each))
          Exits.insert(Way.Exit);
        return uses(Each) && (Way.Then == Guard::Proceed || !Each.is(Opcode::Output));
      });
    });
  }

  void holdAs(Type Pointer, rt::Symbol Widening) {
    Data.Ty = Pointer;
    for (int Exit : Exits)
      insertOps(B, *IR.Code.Exits[Exit], 0,
                [&] { B.effect(Widening, {anyValue(&Data), anyValue(Data.Operands[Length])}); });
  }

  bool isLoaded(const Op &Conversion) const {
    return Conversion.is(Opcode::Call) && !Conversion.Operands.empty() &&
           llvm::is_contained(Loads, Conversion.Operands[0]);
  }

  /// The loop over a vector that has the one store, if the elements then serve as subscripts.
  const Op *fillingLoop() const {
    const Op *Loop = nullptr;
    bool Subscripts = false;
    ir::walk(*IR.Code.Body, [&](const Op &Each) {
      Subscripts |= Each.Symbol == rt::AsIndex && isLoaded(Each);
      if (Stores.size() == 1 && Each.Facts && Each.Bodies[0] == Stores[0]->Parent)
        Loop = &Each;
    });
    return Subscripts && Loop && Loop->Facts->IsElementwise && Loop->Parent == Data.Parent &&
                   !Loop->Facts->WhySerial
               ? Loop
               : nullptr;
  }

  bool betOnSubscripts() {
    const Op *Loop = fillingLoop();
    if (!Loop || !isWhole(*Stores[0]->Operands[2]))
      return false;
    const Speculation Bet{IR.Result.Sites[Loop->Facts->Site].Code, Assumption::Whole};
    if (IR.Options.Blacklist.contains(Bet))
      return false;
    insertOps(B, *Stores[0]->Parent, positionOf(*Stores[0]), [&] {
      ir::Val Stored = anyValue(Stores[0]->Operands[2]);
      B.guard(B.call(rt::IsSubscript, Stored),
              deriveGuard(IR.Result, Loop->Facts->EntryGuard, Guard::Retry, Bet));
      Stores[0]->Operands[2] = B.call(rt::AsInteger, Stored).Def;
    });
    loadIntegers();
    return true;
  }

  void loadIntegers() {
    for (Op *Load : Loads)
      insertOps(B, *Load->Parent, positionOf(*Load), [&] {
        Load->Operands = {
            B.emit(Opcode::Load, Type::Int, {anyValue(&Data), anyValue(Load->Operands[1])})};
        Load->Code = Opcode::Convert;
      });
    Substitution Simpler;
    ir::walk(*IR.Code.Body, [&](Op &Each) {
      substitute(Each, Simpler);
      if (isLoaded(Each) && Each.Symbol == rt::FitsInteger)
        Simpler[&Each] = B.boolean(true).Def;
      else if (isLoaded(Each) && Each.Symbol == rt::AsInteger)
        Simpler[&Each] = Each.Operands[0]->Operands[0];
      else if (isLoaded(Each) && Each.Symbol == rt::AsIndex)
        std::tie(Each.Code, Each.Symbol, Each.Operands) =
            std::tuple(Opcode::Convert, rt::None, Each.Operands[0]->Operands);
    });
  }

  RegionIR &IR;
  ir::Builder &B;
  Op &Data;
  std::vector<Op *> Loads, Stores;
  std::set<int> Exits;
};

} // namespace

void narrowBuffers(RegionIR &IR) {
  std::vector<Op *> Reserved;
  ir::walk(*IR.Code.Body, [&](Op &Each) {
    if (Each.Symbol == rt::Reserve && Each.Operands[Number]->is(Opcode::Constant))
      Reserved.push_back(&Each);
  });
  for (Op *Data : Reserved)
    Buffer(IR, *Data).narrow();
}

} // namespace rcc
