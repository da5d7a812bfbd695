// BetOnWholeOffsets.cpp: makes a subscript linear, where a double is added to a loop's counter.
//
//   for (room in capacity:w) best[room] <- max(best[room], best[room - w] + v)
//
// If the loop does not change that double, one test in front of it shows it to be a whole number.
#include "frontend/passes/Rewrite.h"

#include <cmath>

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;
using ir::Val;

namespace {

class Subscripts {
public:
  Subscripts(RegionIR &IR, Op &Loop) : IR(IR), B(IR.B), Loop(Loop), Body(*Loop.Bodies[0]) {}

  void run() {
    if (IR.Options.Blacklist.contains(bet()))
      return;
    std::vector<Op *> Found;
    ir::walk(Body, [&](Op &Each) {
      if (Each.Symbol == rt::AsIndex && Body.contains(*Each.Operands[0]) &&
          isSum(*Each.Operands[0]))
        Found.push_back(&Each);
    });
    for (Op *Each : Found)
      rewrite(*Each);
  }

private:
  Speculation bet() const {
    return {IR.Result.Sites[Loop.Facts->Site].Code, Assumption::WholeOffsets};
  }

  bool isLinear(const Op &Whole) const {
    const Affine Form = ir::linearForm(Whole);
    return llvm::all_of(llvm::make_first_range(Form.Terms), [&](const void *Term) {
      return Term == Loop.Facts->Counter || !Body.contains(*static_cast<const Op *>(Term));
    });
  }

  bool isSum(const Op &Number, int Depth = 0) const {
    constexpr int Deepest = 4;
    if (!Body.contains(Number))
      return !Number.is(Opcode::Constant) || std::trunc(Number.Real) == Number.Real;
    if (Number.is(Opcode::Convert))
      return Number.Operands[0]->Ty == Type::Index && isLinear(*Number.Operands[0]);
    return Depth < Deepest && (Number.is(Opcode::Add) || Number.is(Opcode::Subtract)) &&
           llvm::all_of(Number.Operands, [&](const Op *Part) { return isSum(*Part, Depth + 1); });
  }

  /// The conversion gives NA for a sum that is no integer. A linear one is tested at both ends.
  void requireInteger(Op &Whole) {
    const Val Count = anyValue(Loop.Operands[0]);
    insertOps(B, *Loop.Parent, positionOf(Loop), [&] {
      for (const Val End : {B.index(0), B.add(Count, -1)}) {
        const Val There = Copier{B, Body, {{Loop.Facts->Counter, End.Def}}}(&Whole);
        B.emit(Opcode::Check, Type::Void,
               {B.add(There, ir::IntMax), B.index(2 * ir::IntMax + 1), B.equal(Count, 0)})
            ->GuardNumber = lost();
      }
    });
  }

  Val wholeOf(Op &Number) {
    if (Number.is(Opcode::Convert) && Number.Operands[0]->Ty == Type::Index)
      return anyValue(Number.Operands[0]);
    if (Body.contains(Number)) {
      const Val Left = wholeOf(*Number.Operands[0]), Right = wholeOf(*Number.Operands[1]);
      return Number.is(Opcode::Add) ? B.add(Left, Right) : B.subtract(Left, Right);
    }
    Val &Whole = Wholes[&Number];
    if (!Whole)
      insertOps(B, *Loop.Parent, positionOf(Loop), [&] {
        Whole = B.call(rt::AsIndex, {{&Number, {}}}, ir::Range::wholes());
        B.guard(B.either(B.equal(anyValue(Loop.Operands[0]), 0),
                         B.equal(B.convert(Whole, Type::Double), {&Number, {}})),
                lost());
      });
    return Whole;
  }

  void rewrite(Op &Conversion) {
    Val Whole;
    insertOps(B, *Conversion.Parent, positionOf(Conversion),
              [&] { Whole = wholeOf(*Conversion.Operands[0]); });
    requireInteger(*Whole.Def);
    walkAll(IR.Code, [&](Op &User) { llvm::replace(User.Operands, &Conversion, Whole.Def); });
  }

  int lost() { return deriveGuard(IR.Result, Loop.Facts->EntryGuard, Guard::Retry, bet()); }

  RegionIR &IR;
  ir::Builder &B;
  Op &Loop;
  ir::Block &Body;
  std::map<const Op *, Val> Wholes;
};

} // namespace

void betOnWholeOffsets(RegionIR &IR) {
  forEachSerialLoop(*IR.Code.Body, [&](Op &Loop) {
    if (!Loop.Operands.empty() && Loop.Facts->Counter && Loop.Facts->Repeats)
      Subscripts(IR, Loop).run();
  });
}

} // namespace rcc
