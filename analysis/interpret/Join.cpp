#include "analysis/interpret/Join.h"

#include "analysis/interpret/Arithmetic.h"
#include "analysis/interpret/Describe.h"
#include "analysis/interpret/Memory.h"

using namespace llvm;

namespace rcc::analysis {
namespace {

constexpr std::size_t MostSlightlyApart = 8, MostApart = 24, MostAlternatives = 8;

/// Calls `Visit` with each key that either has.
void forEachKey(const Slots &A, const Slots &B, function_ref<void(std::int64_t)> Visit) {
  for (const Slots::Cell &Each : A.Cells)
    Visit(Each.Key);
  for (const Slots::Cell &Each : B.Cells)
    if (!A.find(Each.Key))
      Visit(Each.Key);
}

/// As Tree::forEachNotIn(), at the expense of the routine's budget.
template <typename Item, typename Visitor>
void forEachChange(Tree<Item> State::*Part, const State &A, const State &B, const Visitor &Visit) {
  (A.*Part).forEachNotIn(B.*Part, [&](unsigned Key, const Item *X, const Item *Y) {
    ++A.Shared->Steps;
    Visit(Key, X, Y);
  });
}

bool isAddress(const Term *Value) { return Value->Is > Term::Null || Value->Is == Term::Constant; }

Distance distanceBetween(const State &A, const Term *X, const State &B, const Term *Y) {
  using enum Distance;
  if (X == Y || !X || !Y || X->Is == Term::Undefined || Y->Is == Term::Undefined)
    return None;
  auto IsType = [](const Term *Of) {
    return Of->Is == Term::Integer && (Of->Bounds.types() & type::Vector);
  };
  if (!X->IsPointer)
    return IsType(X) && IsType(Y) ? Wide : sizeOf(X) && sizeOf(Y) ? Slight : None;
  if (X->Is == Y->Is && (X->Is == Term::Chars || X->Is == Term::Symbol))
    return Wide;
  if (isAddress(X) || isAddress(Y))
    return X->Is == Term::Null || Y->Is == Term::Null || X->Is == Term::Constant ? Slight : None;
  auto IsOpaque = [](const State &In, const Term *Value) {
    return !Value->isTracked() && Value->Is != Term::Parameter && !isFew(In.typesOf(Value));
  };
  const bool HasTracked = X->isTracked() || Y->isTracked();
  if (!HasTracked && (IsOpaque(A, X) || IsOpaque(B, Y)))
    return None;
  if (A.typesOf(X) != B.typesOf(Y) || (HasTracked && A.typesOf(X) == type::List))
    return Wide;
  return HasTracked || argumentBehind(X) != argumentBehind(Y) ? Slight : None;
}

/// Makes a state that covers two. It starts as the later one, which is likelier to resemble the
/// next.
class Joiner {
public:
  /// With a `Head`, terms that are younger than that are generalised, so that the loop settles.
  Joiner(const State &Earlier, const State &Later, unsigned Head = 0)
      : Result(Later), A(Earlier), B(Later), Make(Later.make()), Head(Head) {}

  void joinAll(Liveness IsLive) {
    forEachChange(&State::Registers, A, B, [&](unsigned Key, const Term *X, const Term *Y) {
      if (Y && IsLive(Key))
        Result.Registers.set(arena(), Key, join(X, Y));
    });
    forEachChange(&State::Heap, A, B, [&](unsigned Key, const Object *X, const Object *Y) {
      if (Y)
        Result.Heap.set(arena(), Key, join(*X, *Y));
    });
    joinFacts();
    joinDoubts();
    Result.Touched |= A.Touched;
    Result.MayHaveGrown |= A.MayHaveGrown;
    finish();
    HasGrown |= Result.Touched != A.Touched || Result.MayHaveGrown != A.MayHaveGrown;
    forEachChange(&State::Heap, A, Result, [&](unsigned, const Object *Old, const Object *New) {
      HasGrown |= New && (New->IsLost != Old->IsLost || New->AreItemsLost != Old->AreItemsLost);
    });
  }

  const Term *join(const Term *X, const Term *Y) {
    if (X == Y || (X && Y && Y->Is == Term::Undefined))
      return adopt(X);
    const Term *Joined = nullptr;
    if (!X || !Y)
      Lost.append({adopt(X), Y});
    else if (X->Is == Term::Undefined && Head == 0)
      Joined = Y;
    else
      Joined = Y->IsPointer ? joinPointers(X, Y) : joinNumbers(X, Y);
    HasGrown |= Joined != X;
    return Joined;
  }

  void finish() {
    for (const Term *Each : Lost)
      lose(Result, Each);
  }

  State Result;
  bool HasGrown = false; ///< The result says less than the earlier state.

private:
  BumpPtrAllocator &arena() const { return B.Shared->Arena; }
  bool isOwn(const Term *Value) const { return Head != 0 && Value->Owner == Head; }

  /// Brings over the objects that only the earlier path has made, if `Value` leads to them.
  const Term *adopt(const Term *Value) {
    SmallVector<const Term *> Waiting{Value};
    while (!Waiting.empty()) {
      const Term *Next = Waiting.pop_back_val();
      if (!Next || !Next->IsPointer)
        continue;
      for (const Place &Each : placesOf(Make, Next)) {
        if (!Each.Base || !Each.Base->isTracked() || Result.contentsOf(Each.Base))
          continue;
        const Object *Contents = A.contentsOf(Each.Base);
        Result.Heap.set(arena(), Each.Base->Id, Contents);
        for (const Slots *Held : {&Contents->Items, &Contents->Attributes}) {
          Waiting.push_back(Held->Rest);
          for (const Slots::Cell &Cell : Held->Cells)
            Waiting.push_back(Cell.Value);
        }
      }
    }
    return Value;
  }

  const Term *joinNumbers(const Term *X, const Term *Y) {
    if (Head != 0)
      return isOwn(X) ? X : Make.fresh({.Owner = Head});
    return Make.number((A.rangeOf(X) | B.rangeOf(Y)).coarsened());
  }

  /// The alternative that stands for `Where`; null if it can only be called untracked.
  const Term *alternativeFor(const Place &Where, bool MayBeYoung) {
    const Term *Base = Where.Base;
    if (!Base || Base->Is == Term::Arguments)
      return nullptr;
    const bool IsFresh = Base->isTracked() || Base->Is == Term::Part || Base->Is == Term::Coerced;
    if (MayBeYoung && IsFresh && Base->Id > Head) {
      if (!Base->Root)
        return nullptr;
      Base = Make.shared({.Is = Term::Part, .A = Base->Root, .B = Make.Varying, .IsPointer = true});
    }
    if (Where.IsData)
      Base = Make.shared({.Is = Term::Data, .A = Base, .IsPointer = true});
    return Where.Offset == Make.integer(0) ? Base : offsetFrom(Make, Base, Make.Varying);
  }

  void addAlternatives(Term &Choice, const Term *Value, bool MayBeYoung) {
    for (const Place &Each : placesOf(Make, Value)) {
      if (Each.Base && Each.Base->Is == Term::Undefined)
        continue;
      const Term *Alternative = alternativeFor(Each, MayBeYoung);
      if (is_contained(Choice.Alternatives, Alternative))
        continue;
      if (Alternative && Choice.Alternatives.size() < MostAlternatives) {
        Choice.Alternatives.push_back(Alternative);
        if (Each.Base->isTracked())
          B.Shared->Ambiguous.insert(Each.Base);
      } else {
        Choice.IsOpen = true;
        Lost.push_back(Alternative ? Alternative : Each.Base);
      }
    }
  }

  static const Term *commonRoot(const Term &Choice) {
    const Term *Root = nullptr;
    for (const Term *Each : Choice.Alternatives) {
      if (Each->Is == Term::Nil || Each->Is == Term::Null)
        continue;
      if (!Each->Root || (Root && Each->Root != Root))
        return nullptr;
      Root = Each->Root;
    }
    return Choice.IsOpen ? nullptr : Root;
  }

  const Term *joinPointers(const Term *X, const Term *Y) {
    auto Start = [](const Term *Of) { return Of->Is == Term::Offset ? Of->A : Of; };
    auto Bytes = [&](const Term *Of) { return Of->Is == Term::Offset ? Of->B : Make.integer(0); };
    adopt(X);
    if (Start(X) == Start(Y) && !isOwn(Start(X)))
      return offsetFrom(Make, Start(X), joinNumbers(Bytes(X), Bytes(Y)));

    const bool IsUnset = X->Is == Term::Undefined;
    Term Choice{.IsPointer = true, .IsOpen = false, .Owner = Head};
    Choice.Types = (IsUnset ? 0 : A.typesOf(X)) | B.typesOf(Y);
    if (const Term *Length = A.lengthOf(X);
        Length == B.lengthOf(Y) && (Head == 0 || Length->Id < Head || sizeOf(Length)))
      Choice.B = Length;
    addAlternatives(Choice, X, /*MayBeYoung=*/false);
    addAlternatives(Choice, Y, /*MayBeYoung=*/Head != 0);
    Choice.Root = commonRoot(Choice);
    if (isOwn(X) && std::tie(X->Alternatives, X->IsOpen, X->Types, X->B) ==
                        std::tie(Choice.Alternatives, Choice.IsOpen, Choice.Types, Choice.B))
      return X;
    return Make.fresh(std::move(Choice));
  }

  Slots join(const Slots &X, const Slots &Y) {
    Slots Joined{.Rest = join(X.Rest, Y.Rest)};
    forEachKey(X, Y, [&](std::int64_t Key) {
      const Slots::Cell *Ours = X.find(Key), *Theirs = Y.find(Key);
      Type *As = (Ours ? Ours : Theirs)->StoredAs;
      const Term *Other = Y[Key];
      if (Theirs && Theirs->StoredAs != As)
        Lost.push_back(std::exchange(Other, nullptr));
      if (const Term *Value = join(X[Key], Other); Value || Joined.Rest)
        Joined.set({Key, Value, As});
    });
    return Joined;
  }

  const Object *join(const Object &X, const Object &Y) {
    Object Joined{join(X.Type, Y.Type),
                  join(X.Length, Y.Length),
                  join(X.Items, Y.Items),
                  join(X.Attributes, Y.Attributes),
                  X.Original == Y.Original ? X.Original : nullptr,
                  X.AreItemsLost || Y.AreItemsLost,
                  X.IsLost || Y.IsLost};
    return &B.Shared->Objects.emplace_back(std::move(Joined));
  }

  void joinFacts() {
    Result.Facts = A.Facts;
    forEachChange(&State::Facts, A, B, [&](unsigned Key, const Ranges *X, const Ranges *) {
      const Term &About = Make[Key];
      const Ranges Later = B.rangeOf(&About);
      if (Later.isWithin(*X))
        return;
      HasGrown = true;
      const Ranges Joined = *X | Later;
      if ((Head != 0 && About.Is != Term::TypeOf) || About.Bounds.isWithin(Joined))
        Result.Facts.set(arena(), Key, nullptr);
      else
        Result.setFact(About, Joined);
    });
  }

  void joinDoubts() {
    if (!A.Doubt || (A.Doubt == B.Doubt && A.DoubtedSide != B.DoubtedSide))
      Result.Doubt = nullptr;
  }

  const State &A, &B;
  Terms &Make;
  const unsigned Head;
  SmallVector<const Term *> Lost;
};

State join(const State &Earlier, const State &Later, Liveness IsLive) {
  Joiner Both(Earlier, Later);
  Both.joinAll(IsLive);
  return Both.Result;
}

} // namespace

Distance distanceBetween(const State &A, const State &B, Liveness IsLive) {
  Distance Widest = Distance::None;
  auto Compare = [&](const Term *X, const Term *Y) {
    if (Widest != Distance::Wide)
      Widest = std::max(Widest, distanceBetween(A, X, B, Y));
  };
  auto CompareSlots = [&](const Slots &X, const Slots &Y) {
    Compare(X.Rest, Y.Rest);
    forEachKey(X, Y, [&](std::int64_t Key) {
      if (X[Key] && Y[Key] && X[Key]->IsPointer == Y[Key]->IsPointer)
        Compare(X[Key], Y[Key]);
    });
  };
  forEachChange(&State::Registers, A, B, [&](unsigned Key, const Term *X, const Term *Y) {
    if (IsLive(Key))
      Compare(X, Y);
  });
  forEachChange(&State::Heap, A, B, [&](unsigned, const Object *X, const Object *Y) {
    if (!Y)
      return;
    CompareSlots(X->Items, Y->Items);
    CompareSlots(X->Attributes, Y->Attributes);
    Compare(X->Type, Y->Type);
  });
  return Widest;
}

void addState(States &All, State New, Liveness IsLive, bool KeepsApart) {
  State *Nearest = nullptr;
  Distance Least = Distance::Wide;
  for (State &Old : All) {
    const Distance Apart = KeepsApart ? distanceBetween(Old, New, IsLive) : Distance::None;
    if (!Nearest || Apart < Least)
      std::tie(Nearest, Least) = std::pair(&Old, Apart);
    if (Apart == Distance::None)
      break;
  }
  const std::size_t Room = Least == Distance::None     ? 0
                           : Least == Distance::Slight ? MostSlightlyApart
                                                       : MostApart;
  if (All.size() < Room)
    All.push_back(New);
  else
    *Nearest = join(*Nearest, New, IsLive);
}

const Term *either(State &Now, const Term *A, const Term *B) {
  Joiner Both(Now, Now);
  const Term *Joined = Both.join(A, B);
  Both.finish();
  Now = Both.Result;
  return Joined;
}

LoopHead::LoopHead(State Entry, ArrayRef<unsigned> Varying)
    : Now(Entry), Birth(Now.make().number()->Id) {
  for (unsigned Register : Varying)
    Now.Registers.set(Now.Shared->Arena, Register, Now.make().fresh({.Owner = Birth}));
}

bool LoopHead::widen(const State &Arriving, Liveness IsLive) {
  Joiner Both(Now, Arriving, Birth);
  Both.joinAll(IsLive);
  if (Both.HasGrown)
    Now = Both.Result;
  return Both.HasGrown;
}

} // namespace rcc::analysis
