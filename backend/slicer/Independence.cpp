// Independence.cpp: compares every write with every access that has the same base.
//
//   m[i][j] against m[i][j - 1]          can only meet in the same iteration of i
//   p[i].x against p[i + 1].y            never meet
//   y[i * n + j] against itself          is left to a test at run time (Flattened.cpp)
//
// Two accesses are independent if, should they meet, every sliced loop is in the same iteration
// for both. The loops are settled one at a time, and one that is settled is then as good as
// invariant. Accesses with different bases are the business of Overlap.cpp.
#include "backend/slicer/Independence.h"

#include "backend/slicer/Flattened.h"
#include "backend/slicer/Overlap.h"
#include "support/Dependence.h"

#include "llvm/ADT/SetOperations.h"

namespace rcc::slicer {
namespace {

using Dimension = std::pair<Polynomial, Polynomial>;

/// The pairs of subscripts that are understood. Absent if the paths lead to different fields.
std::optional<std::vector<Dimension>> dimensionsOf(const Place &A, const Place &B) {
  std::vector<Dimension> Dimensions;
  for (auto [First, Second] : llvm::zip(A.Path, B.Path)) {
    if (First.Is != Second.Is || First.Is == Step::Part)
      break;
    if (First.Member != Second.Member)
      return std::nullopt;
    if (First.Index && Second.Index)
      Dimensions.emplace_back(*First.Index, *Second.Index);
  }
  return Dimensions;
}

class Prover {
public:
  Prover(Nest &Loops, const Effects &Found) : Loops(Loops), Found(Found) {}

  Proof run(const Places &Memory) {
    std::set<const Base *> Compared;
    for (const Access &Write : Found.Accesses)
      if (Write.Writes) {
        Compared.insert(Write.Where.Root);
        compare(Write);
      }
    if (std::optional<std::string> Test = testOverlap(Loops, Memory, Found.Accesses, Compared)) {
      Result.Tests.push_back(*Test);
      Result.TestsOverlap = true;
    }
    for (const Access &Each : Found.Accesses)
      if (Compared.contains(Each.Where.Root))
        for (const Step &Along : Each.Where.Path)
          for (ProvisoID Proviso : Along.Index.value_or(0).Provisos)
            require(Loops.Terms.printTest(Proviso));
    return std::move(Result);
  }

private:
  void require(const std::string &Test) {
    Result.TestsSubscripts = true;
    if (!llvm::is_contained(Result.Tests, Test))
      Result.Tests.push_back(Test);
  }

  void compare(const Access &Write) {
    std::string Shown = Loops.File.show(*Write.At);
    if (!areIndependent(Write, Write)) {
      bool IsFixed = llvm::all_of(Write.Where.Path, [&](const Step &Along) {
        return Along.Is != Step::Element || (Along.Index && Loops.Terms.isInvariant(*Along.Index));
      });
      Loops.refuse(IsFixed ? diag::SliceSharedWrite : diag::SliceRepeatedWrite,
                   Write.At->getExprLoc(), {Shown});
    }
    for (const Access &Other : Found.Accesses)
      if (!Loops.Refused && Other.Where.Root == Write.Where.Root && !areIndependent(Write, Other))
        Loops.refuse(Write.IsReduced ? diag::SlicePartialResult : diag::SliceDependence,
                     Other.At->getExprLoc(), {Shown, Loops.File.show(*Other.At)});
  }

  /// As a function of one iteration number. `Open` are those that are not settled.
  Subscript affine(const Polynomial &Index, SymbolID Iteration, const std::set<SymbolID> &Open) {
    for (SymbolID Counter : Loops.Terms.countersOf(Index))
      if (Counter != Iteration && (!Loops.isIteration(Counter) || Open.contains(Counter)))
        return std::nullopt;
    std::optional<std::int64_t> Stride = Index.coefficientOf(Iteration).constant();
    // Subscripts are known modulo 2^64, which a small stride does not reach.
    if (!Stride || !llvm::isInt<24>(*Stride))
      return std::nullopt;
    Affine Line{*Stride, Index.constantTerm()};
    for (const auto &[Product, Coefficient] : Index.without(Iteration).Terms)
      if (!Product.empty())
        Line.Terms[&*Products.insert(Product).first] = Coefficient;
    return Line;
  }

  bool settleOne(llvm::ArrayRef<Dimension> Dimensions, std::set<SymbolID> &Open) {
    for (SymbolID Iteration : Open) {
      std::vector<Subscript> A, B;
      for (const auto &[First, Second] : Dimensions) {
        A.push_back(affine(First, Iteration, Open));
        B.push_back(affine(Second, Iteration, Open));
      }
      if (!mayConflict(A, B))
        return Open.erase(Iteration);
    }
    return false;
  }

  bool settleAtRunTime(llvm::ArrayRef<Dimension> Dimensions, std::set<SymbolID> &Open) {
    for (const auto &[First, Second] : Dimensions) {
      std::set<SymbolID> Wanted = llvm::set_intersection(Open, First.symbols());
      // The others are then in neither subscript, or there is no test.
      std::optional<std::string> Test =
          Wanted.empty() ? std::nullopt : testDistinct(Loops, First, Second, Wanted, Found.Sizes);
      if (Test) {
        require(*Test);
        llvm::set_subtract(Open, Wanted);
        return true;
      }
    }
    return false;
  }

  bool neverMeet(const Dimension &Subscripts) const {
    std::optional<Range> A = Loops.Terms.constantSpan(Subscripts.first);
    std::optional<Range> B = Loops.Terms.constantSpan(Subscripts.second);
    return A && B && (A->High < B->Low || B->High < A->Low);
  }

  bool areIndependent(const Access &A, const Access &B) {
    std::optional<std::vector<Dimension>> Dimensions = dimensionsOf(A.Where, B.Where);
    if (!Dimensions ||
        llvm::any_of(*Dimensions, [&](const Dimension &Each) { return neverMeet(Each); }))
      return true;
    // Not even its own iteration may look at a partial result.
    if (A.IsReduced || B.IsReduced)
      return A.IsReduced == B.IsReduced && A.Where == B.Where;
    std::set<SymbolID> Open;
    for (const SlicedLoop &Loop : Loops.Loops)
      Open.insert(Loop.Iteration);
    while (!Open.empty())
      if (!settleOne(*Dimensions, Open) && !settleAtRunTime(*Dimensions, Open))
        return false;
    return true;
  }

  Nest &Loops;
  const Effects &Found;
  Proof Result;
  /// Gives each product of invariants an address, by which mayConflict() knows it.
  std::set<Monomial> Products;
};

} // namespace

void dropUntestable(const Nest &Loops, Effects &Found) {
  for (Access &Each : Found.Accesses)
    for (Step &Along : Each.Where.Path)
      if (Along.Index && !Loops.Terms.canTestProvisos(*Along.Index))
        Along.Index.reset();
}

Proof proveIndependent(Nest &Loops, const Places &Memory, const Effects &Found) {
  return Prover(Loops, Found).run(Memory);
}

} // namespace rcc::slicer
