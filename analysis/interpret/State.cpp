#include "analysis/interpret/State.h"

#include "analysis/interpret/Arithmetic.h"

namespace rcc::analysis {
namespace {

Ranges flag(bool MayBeFalse, bool MayBeTrue) { return {MayBeFalse ? 0 : 1, MayBeTrue ? 1 : 0}; }

} // namespace

const Slots::Cell *Slots::find(std::int64_t Key) const {
  const auto At = std::ranges::lower_bound(Cells, Key, {}, &Cell::Key);
  return At != Cells.end() && At->Key == Key ? &*At : nullptr;
}

void Slots::set(Cell New) {
  const auto At = std::ranges::lower_bound(Cells, New.Key, {}, &Cell::Key);
  if (At != Cells.end() && At->Key == New.Key)
    *At = New;
  else
    Cells.insert(At, New);
}

Ranges State::rangeOfOperation(const Term &Operation) const {
  if (Operation.Number >= op::Other)
    return Operation.Bounds;
  const Ranges A = rangeOf(Operation.A), B = rangeOf(Operation.B);
  const bool AreNatural = A.low() >= 0 && B.low() >= 0;
  switch (Operation.Number) {
  case op::Less:
    return flag(A.high() >= B.low(), A.low() < B.high());
  case op::Equal:
    return flag(!A.single() || A != B, !(A & B).empty());
  case op::Both:
    return flag(A.has(0) || B.has(0), A.has(1) && B.has(1));
  case op::Add:
    if (A.single() || B.single())
      return B.single() ? A.shifted(B.low()) : B.shifted(A.low());
    [[fallthrough]];
  case op::Multiply:
  case op::Divide:
    return AreNatural ? Ranges::from(0) : Ranges::all();
  default:
    return Ranges::all();
  }
}

Ranges State::rangeOf(const Term *Number) const {
  if (Number->Is == Term::Within) {
    const Ranges Subject = rangeOf(Number->A);
    return flag(!Subject.isWithin(Number->Bounds), !(Subject & Number->Bounds).empty());
  }
  const Ranges Own = Number->Is == Term::Operation ? rangeOfOperation(*Number)
                     : Number->Is == Term::Test
                         ? flag(true, (rangeOf(Number->A).types() & Number->Types) != 0)
                         : Number->Bounds;
  const Ranges *Known = Facts[Number->Id];
  return Known ? Own & *Known : Own;
}

bool State::assumeOfOperands(const Term &Operation, const Ranges &Bounds) {
  const Term *A = Operation.A, *B = Operation.B;
  const bool IsTrue = !Bounds.has(0), IsFalse = !Bounds.has(1);
  switch (Operation.Number) {
  case op::Add:
    return B->Is != Term::Integer || B->Number == Ranges::Lowest ||
           assume(A, Bounds.shifted(-B->Number));
  case op::Both:
    if (IsTrue)
      return assume(A, Bounds) && assume(B, Bounds);
    return !IsFalse ||
           ((rangeOf(A).has(0) || assume(B, Bounds)) && (rangeOf(B).has(0) || assume(A, Bounds)));
  case op::Equal:
    return !IsTrue || (assume(A, rangeOf(B)) && assume(B, rangeOf(A)));
  case op::Less:
    if (IsTrue)
      return assume(B, Ranges::from(rangeOf(A).low()).shifted(1));
    return !IsFalse || assume(A, Ranges::from(rangeOf(B).low()));
  default:
    return true;
  }
}

bool State::assume(const Term *Number, const Ranges &Bounds) {
  const Ranges Before = rangeOf(Number), After = Before & Bounds;
  if (After.empty() || After == Before || Number->Is == Term::Undefined)
    return !After.empty();
  if (Number->Is == Term::Within)
    return assume(Number->A, After.has(1) ? Number->Bounds : ~Number->Bounds);
  setFact(*Number, After);
  if (Number->Is == Term::Test && !After.has(0))
    return assume(Number->A, Ranges::ofTypes(Number->Types));
  return Number->Is != Term::Operation || assumeOfOperands(*Number, After);
}

void State::setFact(const Term &About, const Ranges &Bounds) {
  Facts.set(Shared->Arena, About.Id, &Shared->Facts.emplace_back(Bounds.coarsened()));
}

const Term *State::typeOf(const Term *Value) const {
  if (const Object *Contents = contentsOf(Value); Contents && Contents->Type)
    return Contents->Type;
  if (Value->Is == Term::Coerced)
    return Value->B;
  if (isSingle(Value->Types))
    return make().typeNumber(Value->Types);
  return make().shared({.Is = Term::TypeOf,
                        .A = Value,
                        .Bounds = Ranges::ofTypes(Value->Types),
                        .Like = Value->Like ? make().alike("type", Value) : nullptr});
}

const Term *State::lengthOf(const Term *Value) const {
  if (const Object *Contents = contentsOf(Value); Contents && Contents->Length)
    return Contents->Length;
  if (Value->Is == Term::Nil || Value->Is == Term::Symbol)
    return make().integer(Value->Is == Term::Symbol);
  if (Value->Is == Term::Coerced)
    return lengthOf(Value->A);
  if (Value->Is == Term::Unknown && Value->B)
    return Value->B;
  Term Length{.Is = Term::Length,
              .A = Value,
              .Bounds = Ranges::from(0),
              .Like = Value->Like ? make().alike("length", Value) : nullptr};
  // A pairlist or an environment grows when it is written to.
  if (!MayHaveGrown || !(typesOf(Value) & (type::Linked | type::Environment)))
    return make().shared(std::move(Length));
  return make().fresh({.Bounds = Ranges::from(0), .Like = make().alike("length", Value)});
}

const Term *State::allocate(Term::Kind Is, Object Contents) {
  const Term *New = make().fresh({.Is = Is, .IsPointer = true});
  Heap.set(Shared->Arena, New->Id, &Shared->Objects.emplace_back(std::move(Contents)));
  return New;
}

Object &State::edit(const Term *Value) {
  Object &Copy = Shared->Objects.emplace_back(*contentsOf(Value));
  Heap.set(Shared->Arena, Value->Id, &Copy);
  return Copy;
}

Use *State::useOf(const Term *Pointer) const {
  if (!Pointer->Root)
    return nullptr;
  std::vector<Use> &All = Shared->Found.Arguments;
  All.resize(std::max<std::size_t>(All.size(), Pointer->Root->Number + 1));
  return &All[Pointer->Root->Number];
}

} // namespace rcc::analysis
