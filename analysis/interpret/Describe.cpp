// Describe.cpp: an alternative counts as reached only if a path of its own has led to it. One that
// comes from a join, or from a store at an unknown index, may be an artefact of the analysis.
#include "analysis/interpret/Describe.h"

#include "analysis/interpret/Arithmetic.h"
#include "analysis/interpret/Join.h"
#include "analysis/interpret/Memory.h"
#include "analysis/interpret/Objects.h"

using namespace llvm;

namespace rcc::analysis {
namespace {

static_assert(Size::Quotient - Size::Sum == op::Divide - op::Add);

constexpr unsigned DeepestPart = 8, MostParts = 2000;

Size ofArgument(Size::Kind Is, const Term *Value) {
  const Term *Argument = argumentBehind(Value);
  return Argument ? Size{Is, Argument->Number} : Size();
}

Size sizeOfElement(const Term &Element) {
  const Term *Vector = Element.A->Is == Term::Coerced ? Element.A->A : Element.A;
  const std::int64_t Index = Element.B->Number;
  if (Vector->Is == Term::Part && Vector->B && Vector->B->Is == Term::Symbol &&
      Vector->B->Text == "dim" && (Index == 0 || Index == 1))
    return ofArgument(Index == 0 ? Size::Rows : Size::Columns, Vector->A);
  return Index == 0 && Element.Number != type::Logical ? ofArgument(Size::Value, Vector) : Size();
}

class Describer {
public:
  explicit Describer(const State &Now) : Now(Now) {}

  /// `Length` stands for the value's own, if it is given.
  Alternatives describe(const Term *Value, bool IsReached, unsigned Depth = 0,
                        const Term *Length = nullptr) {
    if (!Value || Depth > DeepestPart || ++Parts > MostParts)
      return {Shape{.IsReached = IsReached}};
    Alternatives All;
    const TypeSet Types = Now.typesOf(Value);
    const bool IsChoice = Value->Is == Term::Unknown;
    const Size Known = sizeHere(Length ? Length : Now.lengthOf(Value));
    for (const Term *Each : IsChoice ? ArrayRef(Value->Alternatives) : ArrayRef(Value)) {
      if (Each->Is > Term::Definition || Each->Is == Term::Constant)
        addAlternative(All, {.IsReached = IsReached});
      else if (const TypeSet Own = Now.typesOf(Each) & Types)
        add(All, Each, Own, IsReached && (!IsChoice || isSingle(Types)), Known, Depth);
    }
    if ((IsChoice && Value->IsOpen) || All.empty())
      addAlternative(All, {.Types = Types, .IsReached = IsReached, .Length = Known});
    return All;
  }

private:
  /// In terms of the arguments if that is simple, and otherwise as a number if it is one.
  Size sizeHere(const Term *Number) const {
    const Size Symbolic = sizeOf(Number);
    const std::optional<std::int64_t> Fixed = Now.constantOf(Number);
    return Fixed && (!Symbolic || !Symbolic.Operands.empty()) ? Size{Size::Constant, *Fixed}
                                                              : Symbolic;
  }

  void add(Alternatives &All, const Term *Value, TypeSet Types, bool IsReached, const Size &Length,
           unsigned Depth) {
    Shape New = Value->Is == Term::Nil ? nullShape() : Shape{.Types = Types};
    New.IsReached = IsReached;
    if (Length || Value->Is != Term::Nil)
      New.Length = Length || Value->Is == Term::Part ? Length : sizeHere(Now.lengthOf(Value));
    if (Value->Is == Term::Symbol || Value->Is == Term::Chars)
      New.Text = Value->Text.str();
    const Object *Contents = Now.contentsOf(Value);
    const Term *Source = Contents ? Contents->Original : Value;
    if (const Term *Argument = Source ? argumentBehind(Source) : nullptr) {
      New.From = Source != Argument ? Shape::Coercion : Contents ? Shape::Copy : Shape::Same;
      New.Argument = Argument->Number;
    }
    if (Source && Source->Is == Term::Definition && Contents && !Source->Text.empty())
      New.Text = Source->Text.str();
    if (Contents && !Contents->IsLost)
      addContents(New, Value, Depth);
    // The caller chooses an argument's type, and so reaches each that the checks allow.
    const Term *Type = Now.typeOf(Value);
    const bool IsChosen =
        Type->Is == Term::TypeOf ? Type->A->Is == Term::Parameter : Type->Is == Term::Element;
    if (New.isArgument() || !IsChosen || !isFew(New.Types))
      return addAlternative(All, std::move(New));
    for (TypeSet Rest = New.Types; Rest != 0; Rest &= Rest - 1) {
      New.Types = Rest & -Rest;
      addAlternative(All, New);
    }
  }

  void addContents(Shape &New, const Term *Value, unsigned Depth) {
    Now.Shared->Found.HasSharedParts |= !Seen.insert(Value).second;
    const Object &Contents = *Now.contentsOf(Value);
    auto Part = [&](const Term *Held) { return describe(Held, New.IsReached, Depth + 1); };
    New.HasOtherAttributes = Contents.Attributes.Rest != Now.make().Nil;
    for (const Slots::Cell &Each : Contents.Attributes.Cells)
      if (Each.Value != Now.make().Nil || New.HasOtherAttributes)
        New.Attributes[Now.make()[Each.Key].Text.str()] = Part(Each.Value);

    const Slots &Items = Contents.Items;
    const std::int64_t Count = Now.constantOf(Contents.Length).value_or(Ranges::Highest);
    if (New.Types == type::Integer && Count == std::ssize(Items.Cells))
      for (std::int64_t I = 0; I < Count; ++I)
        New.Numbers.push_back(Items[I] ? sizeHere(Items[I]) : Size());
    if (!isWithin(New.Types, type::Lists | type::Character))
      return;
    if (Count <= MostItems) {
      New.Elements.emplace();
      for (std::int64_t I = 0; I < Count; ++I)
        New.Elements->push_back(Part(Items[I]));
    } else if (Items.Rest) {
      New.AnyElement = Part(Items.Rest);
      for (const Slots::Cell &Each : Items.Cells)
        for (Shape &Element : Part(Each.Value))
          addAlternative(New.AnyElement, std::move(Element));
    }
  }

  const State &Now;
  DenseSet<const Term *> Seen;
  unsigned Parts = 0;
};

class Instantiator {
public:
  Instantiator(State &Now, ArrayRef<const Term *> Arguments) : Now(Now), Arguments(Arguments) {}

  const Term *make(const Shape &Like) {
    const Term *Argument = Like.Argument < Arguments.size() ? Arguments[Like.Argument] : nullptr;
    if (Like.From == Shape::Same && Argument)
      return Argument;
    if (Like.Types == type::Null)
      return Make.Nil;
    if (Like.Text && Like.Types != type::S4)
      return Make.text(Like.Types == type::Symbol ? Term::Symbol : Term::Chars, *Like.Text);
    if (Like.From == Shape::Copy && Argument) {
      const Term *Copy = duplicate(Now, Argument, /*IsDeep=*/false);
      lose(Now, Copy); // The callee may have changed it.
      return Copy;
    }
    if (Like.Text) {
      const Term *Instance =
          Now.allocate(Term::Allocation, {.Type = Make.typeNumber(type::S4),
                                          .Length = Make.number(),
                                          .Original = Make.text(Term::Definition, *Like.Text)});
      lose(Now, Instance);
      return Instance;
    }
    if (Like.HasOtherAttributes || !isSingle(Like.Types)) // It need not be new.
      return Make.fresh({.B = number(Like.Length), .IsPointer = true, .Types = Like.Types});

    Object New{Make.typeNumber(Like.Types), number(Like.Length)};
    New.Attributes.Rest = Make.Nil;
    for (const auto &[Name, Value] : Like.Attributes)
      New.Attributes.set({Make.text(Term::Symbol, Name)->Id, make(Value)});
    New.Items.Rest = make(Like.AnyElement);
    for (auto [Index, Element] : enumerate(Like.Numbers))
      New.Items.set({static_cast<std::int64_t>(Index), number(Element)});
    if (Like.Elements)
      for (auto [Index, Element] : enumerate(*Like.Elements))
        New.Items.set({static_cast<std::int64_t>(Index), make(Element)});
    return Now.allocate(Term::Allocation, std::move(New));
  }

private:
  const Term *make(const Alternatives &All) {
    const Term *Any = nullptr;
    for (const Shape &Each : All) {
      const Term *Next = make(Each);
      Any = Any ? either(Now, Any, Next) : Next;
    }
    return Any;
  }

  const Term *number(const Size &Like) {
    if (Like.Is == Size::Constant)
      return Make.integer(Like.Number);
    if (!Like.Operands.empty())
      return operate(Make, Like.Is - Size::Sum, number(Like.Operands[0]), number(Like.Operands[1]));
    const Term *Argument =
        Like && Like.Number < std::ssize(Arguments) ? Arguments[Like.Number] : Make.Undefined;
    if (Like.Is == Size::Itself && !Argument->IsPointer)
      return Argument;
    if (Like.Is == Size::Length && Argument->IsPointer)
      return Now.lengthOf(Argument);
    if (!argumentBehind(Argument))
      return Make.number();
    return Like.Is == Size::Value ? numberIn(Now, Argument, Make.integer(0), type::Integer)
                                  : extentOf(Now, Argument, Like.Is == Size::Columns);
  }

  State &Now;
  Terms &Make = Now.make();
  ArrayRef<const Term *> Arguments;
};

} // namespace

const Term *argumentBehind(const Term *Value) {
  if (Value->Is == Term::Coerced)
    return argumentBehind(Value->A);
  const bool IsArgument =
      Value->Is == Term::Parameter ||
      (Value->Is == Term::Unknown && Value->Root && all_of(Value->Alternatives, argumentBehind));
  return IsArgument ? Value->Root : nullptr;
}

Size sizeOf(const Term *Number) {
  switch (Number->Is) {
  case Term::Integer:
    return {Size::Constant, Number->Number};
  case Term::Parameter:
    return {Size::Itself, Number->Number};
  case Term::Length:
    return ofArgument(Size::Length, Number->A);
  case Term::Extent:
    return ofArgument(Number->Number == 0 ? Size::Rows : Size::Columns, Number->A);
  case Term::Element:
    return sizeOfElement(*Number);
  case Term::Operation:
    if (Number->Number == op::Convert)
      return sizeOf(Number->A);
    if (Number->Number <= op::Divide)
      if (Size A = sizeOf(Number->A), B = sizeOf(Number->B); A && B)
        return {static_cast<Size::Kind>(Size::Sum + Number->Number), 0, {A, B}};
    [[fallthrough]];
  default:
    return {};
  }
}

void describeResult(const State &Now, const Term *Value, const Term *Length) {
  for (Shape &Each : Describer(Now).describe(Value, !Now.Doubt, 0, Length))
    addAlternative(Now.Shared->Found.Result, std::move(Each));
}

const Term *instantiate(State &Now, const Shape &Described, ArrayRef<const Term *> Arguments) {
  return Instantiator(Now, Arguments).make(Described);
}

} // namespace rcc::analysis
