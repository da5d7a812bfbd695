// Overlap.cpp: bounds the bytes that are reached from each base, for a test at run time.
//
//   y[i] = x[i - 1] + x[i + 1];      n doubles from y, against n + 2 from x - 1
//   y[i] = x[key[i]];                needs the size in `const double x[m]`, or restrict
//
// A pair of bases needs no test if the language already keeps them apart. Types are never relied
// on for that.
#include "backend/slicer/Overlap.h"

#include "backend/slicer/Text.h"

#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace rcc::slicer {
namespace {

/// The accesses with one base, or all those through unknown pointers.
struct Region {
  SmallVector<const Access *> Accesses;
  const Access *Write = nullptr;
  /// An access whose extent is not known.
  const Access *Unbounded = nullptr;
  /// A region that it could overlap.
  const Region *Rival = nullptr;

  const Base *root() const { return Accesses.front()->Where.Root; }
};

class Separator {
public:
  Separator(Nest &Loops, const Places &Memory) : Loops(Loops), Memory(Memory) {}

  /// A promise of `restrict` is only taken on trust if it cannot be tested.
  bool areApart(const Region &A, const Region &B) const {
    return excludes(A.root(), B.root()) || excludes(B.root(), A.root()) ||
           ((A.Unbounded || B.Unbounded) &&
            (restricts(A.root(), B.root()) || restricts(B.root(), A.root())));
  }

  /// The span of addresses, as C.
  std::string print(const Region &Reached) {
    if (Reached.Unbounded) {
      refuse(*Reached.Unbounded, Reached);
      return "";
    }
    std::vector<Extent> Extents;
    for (const Access *Each : Reached.Accesses) {
      Extent Bytes = *Memory.extentOf(Each->Where);
      if (llvm::none_of(Extents, [&](Extent &Old) { return absorb(Old, Bytes); }))
        Extents.push_back(Bytes);
    }
    std::string Address = (Reached.root()->IsPointer ? "" : "&") + Reached.root()->Text, Span;
    for (const Extent &Each : Extents) {
      std::string Bytes = call(
          "rcc_bytes", {Address, Loops.Terms.printSpan(Each.Offset), Loops.Terms.print(Each.Size)});
      Span = Span.empty() ? Bytes : call("rcc_joined", {Span, Bytes});
    }
    return Span;
  }

private:
  /// A parameter that still has the value that the caller gave it.
  bool isArgument(const Base &Root) const {
    return Root.IsPointer && isa_and_nonnull<ParmVarDecl>(Root.Variable) &&
           Loops.Uses.isFixed(*Root.Variable);
  }

  /// Whether `Object` is a variable that cannot be reached from `Other`. Null is an unknown base.
  bool excludes(const Base *Object, const Base *Other) const {
    if (!Object || Object->IsPointer)
      return false;
    return Loops.Uses.isPlain(*Object->Variable) || (Other && !Other->IsPointer) ||
           (Other && Object->Variable->hasLocalStorage() && isArgument(*Other));
  }

  /// Any other kind of pointer might have been made from the restricted one, which is allowed.
  bool restricts(const Base *Pointer, const Base *Other) const {
    const VarDecl *Variable = Pointer && Pointer->IsPointer ? Pointer->Variable : nullptr;
    return Variable && Variable->hasLocalStorage() && Variable->getType().isRestrictQualified() &&
           Other && (!Other->IsPointer || isArgument(*Other));
  }

  /// Widens `Old` to take in `New`, if they are a constant distance apart.
  static bool absorb(Extent &Old, const Extent &New) {
    std::optional<std::int64_t> Gap = (New.Offset - Old.Offset).constant();
    std::optional<std::int64_t> OldSize = Old.Size.constant(), NewSize = New.Size.constant();
    if (Gap == 0 && Old.Size.Terms == New.Size.Terms)
      return true;
    if (!Gap || !OldSize || !NewSize || !llvm::isInt<32>(*Gap) || !llvm::isUInt<32>(*OldSize) ||
        !llvm::isUInt<32>(*NewSize))
      return false;
    std::int64_t Begin = std::min<std::int64_t>(0, *Gap);
    Old = {Old.Offset + Begin, std::max(*OldSize, *Gap + *NewSize) - Begin};
    return true;
  }

  void refuse(const Access &Unbounded, const Region &Reached) {
    const Region &Rival = *Reached.Rival;
    const Base *Root = Reached.root();
    std::string Other = Loops.File.show(*(Rival.Write ? Rival.Write : Rival.Accesses.front())->At);
    bool IsHidden = Root && Root->Variable && Root->Taken.contains(OutOfScope);
    bool HasRemedy = IsHidden || (Root && isArgument(*Root));
    Loops.refuse(IsHidden    ? diag::SliceHiddenName
                 : HasRemedy ? diag::SliceUnboundedParameter
                             : diag::SliceUnbounded,
                 Unbounded.At->getExprLoc(),
                 {Loops.File.show(*Unbounded.At), Other,
                  HasRemedy ? Root->Variable->getNameAsString() : ""});
  }

  Nest &Loops;
  const Places &Memory;
};

} // namespace

std::optional<std::string> testOverlap(Nest &Loops, const Places &Memory,
                                       llvm::ArrayRef<Access> Accesses,
                                       std::set<const Base *> &Compared) {
  llvm::MapVector<const Base *, Region> Regions;
  for (const Access &Each : Accesses) {
    Region &Reached = Regions[Each.Where.Root];
    Reached.Accesses.push_back(&Each);
    Reached.Write = Each.Writes ? &Each : Reached.Write;
    if (!Each.Where.Root || !Memory.extentOf(Each.Where))
      Reached.Unbounded = &Each;
  }
  Separator Rules(Loops, Memory);
  std::vector<std::string> Written, Read;
  for (auto &[Root, Reached] : Regions) {
    for (const auto &[OtherRoot, Other] : Regions)
      if (Root != OtherRoot && (Reached.Write || Other.Write) && !Rules.areApart(Reached, Other))
        Reached.Rival = &Other;
    if (Reached.Rival) {
      (Reached.Write ? Written : Read).push_back(Rules.print(Reached));
      Compared.insert(Root);
    }
  }
  if (Written.empty())
    return std::nullopt;
  std::vector<std::string> Arguments = {std::to_string(Written.size())};
  llvm::append_range(Arguments, llvm::concat<std::string>(Written, Read));
  return call("rcc_are_apart", Arguments);
}

} // namespace rcc::slicer
