// TransposeStorage.cpp: holds a matrix by rows while a nest goes along its rows again and again.
//
//   for (r in seq_along(user)) p[user[r], ] <- p[user[r], ] + step * error[r]
//
// The order of the work stays as it is, so no dependence matters. The nest gets a transposed copy,
// which goes back to the matrix at its end and at each of its exits. That is a bet that the nest
// has far more work than the copies.
#include "frontend/lower/Estimate.h"
#include "frontend/passes/Accesses.h"
#include "frontend/passes/Rewrite.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;
using ir::Val;

namespace {

constexpr double LeastUses = 8;      ///< Of each element, on average.
constexpr double LeastLength = 2048; ///< A smaller matrix is in the nearest cache anyway.
constexpr double LeastRows = 16, UnknownIterations = 8;
constexpr int LeastColumns = 4; ///< Of a row that is read element by element, with no loop.

class Transposer {
public:
  Transposer(RegionIR &IR, Op &Nest, llvm::ArrayRef<Access> Uses)
      : IR(IR), B(IR.B), Nest(Nest), Body(*Nest.Bodies[0]), Uses(Uses),
        Matrix(Uses[0].User->Operands[0]) {}

  void run() {
    if (!isPossible() || IR.Options.Blacklist.contains(bet()))
      return;
    Op *Rows = Uses[0].Index->Operands[2];
    double Gain = 0, Most = 0;
    for (const Access &Each : Uses) {
      const double Own = directionOf(Each) * timesOf(*Each.User);
      Gain += Own;
      if (Own > Most)
        std::tie(Most, Busiest) = std::pair(Own, Each.User);
    }
    const double Size = expectedValue(IR.Result, *length().Def);
    if (Size >= LeastLength && expectedValue(IR.Result, *Rows) >= LeastRows &&
        Gain >= LeastUses * Size)
      transpose({Rows, ir::Range::lengths()}, Gain / Most);
  }

private:
  Speculation bet() const { return {IR.Result.Sites[Nest.Facts->Site].Code, Assumption::ByRows}; }
  bool isWritten() const { return llvm::any_of(Uses, std::mem_fn(&Access::writes)); }

  Val length() const {
    if (Matrix->is(Opcode::Input))
      return B.lengthOfInput(Matrix->Slot.Number);
    const bool IsMade = Matrix->Symbol == rt::Reserve || Matrix->Symbol == rt::Own;
    return IsMade ? Val{Matrix->Operands[4], ir::Range::lengths()} : Val();
  }

  bool isPossible() const {
    auto IsCell = [&](const Access &Each) {
      return Each.Index && Each.User->Operands[0] == Matrix && Each.Index->is(Opcode::Cell) &&
             Each.Index->Operands[2] == Uses[0].Index->Operands[2] &&
             !Body.contains(*Each.Index->Operands[2]);
    };
    // Another pointer may come to be this one, and R may be shown the matrix.
    auto Escapes = [&](const Op &Each) {
      return Each.Callee || Each.Symbol == rt::CallBack ||
             (llvm::is_contained(Each.Operands, Matrix) && !Each.is(Opcode::Load) &&
              !Each.is(Opcode::Store)) ||
             (isWritten() && Each.is(Opcode::Goto) && !Body.contains(*Each.Target));
    };
    return Uses[0].Index && llvm::all_of(Uses, IsCell) && length() && !ir::any(Body, Escapes) &&
           (Matrix->Ty == Type::DoublePointer || Matrix->Ty == Type::IntPointer);
  }

  /// The loops of the nest that are around `Each`, from the innermost out.
  llvm::SmallVector<Op *> loopsAround(const Op &Each) const {
    llvm::SmallVector<Op *> Loops;
    walkFrom(Nest, [&](Op &Loop) {
      if (Loop.Facts && Loop.Bodies[0]->contains(Each))
        Loops.insert(Loops.begin(), &Loop);
    });
    return Loops;
  }

  double iterationsOf(const Op &Loop) const {
    const double Count =
        Loop.Operands.empty() ? RCC_NAN : expectedValue(IR.Result, *Loop.Operands[0]);
    return std::isnan(Count) ? UnknownIterations : Count;
  }

  double timesOf(const Op &Each) const {
    double Times = 1;
    for (const Op *Loop : loopsAround(Each))
      Times *= iterationsOf(*Loop);
    return Times;
  }

  /// 1 along a row, -1 down a column, and otherwise 0.
  int directionOf(const Access &Use) const {
    const Op &Loop = *loopsAround(*Use.User).front();
    const Op *Row = Use.Index->Operands[0], *Column = Use.Index->Operands[1];
    const std::optional<std::int64_t> Down = strideOf(*Row, Loop), Across = strideOf(*Column, Loop);
    if (Down && *Down != 0)
      return -1;
    auto IsBeside = [&](const Access &Other) {
      return Other.Index->Operands[0] == Row && Other.Index->Operands[1] != Column &&
             Other.Index->Operands[1]->is(Opcode::Constant);
    };
    return Down ? Across && *Across != 0
                : Column->is(Opcode::Constant) && llvm::count_if(Uses, IsBeside) >= LeastColumns;
  }

  void transpose(Val Rows, double Share) {
    const Val Data{Matrix, {}}, Length = length();
    const bool IsReal = Matrix->Ty == Type::DoublePointer;
    const rt::Symbol Turn = IsReal ? rt::Transpose : rt::TransposeIntegers;
    const int Lost = deriveGuard(IR.Result, Nest.Facts->EntryGuard, Guard::Retry, bet());
    Val Copy, Columns;
    insertOps(B, *Nest.Parent, positionOf(Nest), [&] {
      Val Work = B.real(Share);
      for (const Op *Loop : loopsAround(*Busiest))
        Work = B.multiply(Work, Loop->Operands.empty() || Body.contains(*Loop->Operands[0])
                                    ? B.real(iterationsOf(*Loop))
                                    : B.convert(anyValue(Loop->Operands[0]), Type::Double));
      B.guard(B.both(B.less(B.index(0), Rows), B.lessEqual(B.convert(Length, Type::Double), Work)),
              Lost);
      Copy = B.effect(rt::Reserve,
                      {B.name(rt::Task), B.index(IR.Result.Buffers++),
                       B.name(IsReal ? rt::DoubleType : rt::IntegerType), B.name(rt::ForScratch),
                       Length},
                      Matrix->Ty);
      Copy.Def->Hint = Matrix->Hint;
      B.guard(B.convert(Copy, Type::Bool, {}), Lost)->Marks |= ir::mark::Immovable;
      Columns = B.call(rt::NaturalQuotient, {Length, Rows}, ir::Range::lengths());
      B.effect(Turn, {Copy, Data, Rows, Columns});
    });
    for (const Access &Each : Uses) {
      Op &User = *Each.User;
      insertOps(B, *User.Parent, positionOf(User), [&] {
        const llvm::ArrayRef<Op *> Place = Each.Index->Operands;
        User.Operands[0] = Copy.Def;
        User.Operands[1] = B.cell(anyValue(Place[1]), anyValue(Place[0]), Columns).Def;
      });
    }
    if (isWritten())
      restoreOnLeaving(Turn, {Data, Copy, Columns, Rows});
  }

  /// An exit may serve guards outside the nest too, so it finds the arguments in variables.
  void restoreOnLeaving(rt::Symbol Turn, const std::array<Val, 4> &Arguments) {
    std::array<Op *, 4> Held{};
    auto Clear = [&](Op *Variable) { B.write(Variable, B.constant(Variable->Ty, 0)); };
    insertOps(B, *IR.Code.Body, 0, [&] {
      for (auto [Variable, Given] : llvm::zip(Held, Arguments))
        Clear(Variable = B.variable(Given.type(), "by_rows"));
    });
    insertOps(B, *Nest.Parent, positionOf(Nest), [&] {
      for (auto [Variable, Given] : llvm::zip(Held, Arguments))
        B.write(Variable, Given);
    });
    insertOps(B, *Nest.Parent, positionOf(Nest) + 1, [&] {
      B.effect(Turn, Arguments);
      Clear(Held.back());
    });
    llvm::SetVector<int> Exits;
    walkFrom(Nest, [&](const Op &Each) {
      if (Each.canFail())
        Exits.insert(IR.Result.Guards[Each.GuardNumber].Exit);
      if (Each.Facts)
        Exits.insert(IR.Result.Guards[Each.Facts->EntryGuard].Exit);
    });
    for (const int Number : Exits)
      insertOps(B, *IR.Code.Exits[Number], 0, [&] {
        llvm::SmallVector<Val, 4> Now;
        for (Op *Variable : Held)
          Now.push_back(B.read(Variable, ir::Range::lengths()));
        B.effect(Turn, Now);
      });
  }

  RegionIR &IR;
  ir::Builder &B;
  Op &Nest;
  ir::Block &Body;
  llvm::ArrayRef<Access> Uses;
  Op *Matrix;
  const Op *Busiest = nullptr;
};

/// Memory that is only ever reached by the one pointer to it.
bool isSoleAccess(RegionIR &IR, const Op &Pointer, bool IsWritten) {
  return !IsWritten || !ir::any(*IR.Code.Body, [&](const Op &Each) {
    return llvm::is_contained(Each.Operands, &Pointer) && Each.isPointer();
  });
}

void transposeIn(RegionIR &IR, ir::Block &Part) {
  for (Op *Each : std::vector(Part.Ops)) {
    if (Each->is(Opcode::Loop) && Each->Facts->Site >= 0) {
      llvm::MapVector<const Op *, std::vector<Access>> ByBase;
      for (const Access &Use : accessesOf(*Each->Bodies[0]))
        ByBase[Use.Base].push_back(Use);
      for (const auto &[Base, Uses] : ByBase)
        if (Uses[0].Index &&
            isSoleAccess(IR, *Base, llvm::any_of(Uses, std::mem_fn(&Access::writes))))
          Transposer(IR, *Each, Uses).run();
    } else if (!Each->is(Opcode::Launch)) {
      for (ir::Block *Inner : Each->Bodies)
        transposeIn(IR, *Inner);
    }
  }
}

} // namespace

void transposeStorage(RegionIR &IR) {
  if (IR.Code.Subroutines.empty())
    transposeIn(IR, *IR.Code.Body);
}

} // namespace rcc
