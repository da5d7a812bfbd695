#include "analysis/interpret/Objects.h"

#include "analysis/interpret/Arithmetic.h"
#include "analysis/interpret/Describe.h"
#include "analysis/interpret/Join.h"
#include "analysis/interpret/Memory.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace rcc::analysis {
namespace {

std::int64_t keyOf(const State &Now, StringRef Name) {
  return Now.make().text(Term::Symbol, Name)->Id;
}

/// Calls `Change` on each tracked object that `Target` may be, and tells whether it surely is.
/// `Stored` is about to be put there.
void change(State &Now, const Term *Target, const Term *Stored, bool IsItem,
            function_ref<void(const Term *, bool IsSure)> Change) {
  for (const Place &Each : placesOf(Now.make(), Target)) {
    if (Each.Base == Now.make().Nil || Each.Base == Now.make().Null)
      continue;
    const Object *Contents = Each.Base ? Now.contentsOf(Each.Base) : nullptr;
    if (Each.Base && Each.Base->Is == Term::Allocation &&
        !(IsItem ? Contents->AreItemsLost : Contents->IsLost)) {
      Change(Each.Base, Each.Base == Target);
      continue;
    }
    noteWrite(Now, Each.Base);
    lose(Now, Stored);
  }
}

/// Notes that a copy has been made of `Value` that shares its parts.
void shareParts(State &Now, const Term *Value) {
  for (const Place &Each : placesOf(Now.make(), Value)) {
    if (Use *Argument = Each.Base ? Now.useOf(Each.Base) : nullptr)
      Argument->IsLost = true;
    if (Each.Base && Each.Base->isTracked()) {
      lose(Now, Now.contentsOf(Each.Base)->Items);
      lose(Now, Now.contentsOf(Each.Base)->Attributes);
    }
  }
}

/// A choice that is kept for several elements is another value for each.
const Term *readSlot(State &Now, const Term *Held, TypeSet Types) {
  if (!Held)
    return Now.make().pointer(Types);
  if (Held->Is != Term::Unknown)
    return Held;
  Term Copy = *Held;
  Copy.Owner = 0;
  Copy.Types = Now.typesOf(Held);
  return Now.make().fresh(std::move(Copy));
}

const Term *copyOf(State &Now, const Term *Value, bool IsDeep, unsigned &Budget) {
  if (!Value || !Value->IsPointer ||
      isWithin(Now.typesOf(Value), type::Null | type::Chars | type::Symbol))
    return Value;
  // R copies nothing of these types.
  if (isWithin(Now.typesOf(Value), type::Environment | type::Pointer | type::Weak))
    return Value;
  if (Value->Is != Term::Allocation || Budget == 0) {
    if (!IsDeep)
      shareParts(Now, Value);
    return Now.allocate(Term::Allocation, {.Type = Now.typeOf(Value),
                                           .Length = Now.lengthOf(Value),
                                           .Original = argumentBehind(Value) ? Value : nullptr});
  }
  --Budget;
  Object Copy = *Now.contentsOf(Value);
  Copy.IsLost = Copy.AreItemsLost = false;
  for (Slots *Held : {&Copy.Items, &Copy.Attributes}) {
    if (!IsDeep)
      break;
    for (Slots::Cell &Each : Held->Cells)
      Each.Value = copyOf(Now, Each.Value, IsDeep, Budget);
    if (Held->Rest && Held->Rest->Is != Term::Nil && Held->Rest->Is != Term::Chars)
      Held->Rest = nullptr;
  }
  return Now.allocate(Term::Allocation, std::move(Copy));
}

bool haveSameLength(const State &Now, const Term *A, const Term *B) {
  const Term *Ours = Now.lengthOf(A), *Theirs = Now.lengthOf(B);
  return Ours == Theirs || (Now.constantOf(Ours) && Now.constantOf(Ours) == Now.constantOf(Theirs));
}

/// The types that R gives the attribute, whatever it is set to.
TypeSet typesOfAttribute(const Term *Name) {
  return type::Null | StringSwitch<TypeSet>(Name ? Name->Text : "")
                          .Cases({"names", "class", "comment"}, type::Character)
                          .Case("dim", type::Integer)
                          .Case("dimnames", type::List)
                          .Case("tsp", type::Double)
                          .Case("row.names", type::Integer | type::Character)
                          .Default(type::Any);
}

} // namespace

const Term *newVector(State &Now, const Term *Type, const Term *Length) {
  Terms &Make = Now.make();
  const TypeSet Types = Now.rangeOf(Type).types();
  if (Types == type::Null)
    return Make.Nil;
  if (isWithin(Types, type::Linked) && Now.rangeOf(Length).has(0))
    return Make.pointer(Types | type::Null);
  Object New{Type, Length};
  New.Attributes.Rest = Make.Nil;
  if (isWithin(Types, type::Lists))
    New.Items.Rest = Make.Nil;
  if (Types == type::Character)
    New.Items.Rest = Make.text(Term::Chars, "");
  return Now.allocate(Term::Allocation, std::move(New));
}

const Term *newArray(State &Now, const Term *Type, ArrayRef<const Term *> Extents) {
  Terms &Make = Now.make();
  const Term *Length = Make.integer(1);
  const Term *Dim = newVector(Now, Make.typeNumber(type::Integer), Make.integer(Extents.size()));
  for (auto [Axis, Extent] : enumerate(Extents)) {
    Length = operate(Make, op::Multiply, Length, Extent);
    Now.edit(Dim).Items.set({static_cast<std::int64_t>(Axis), Extent});
  }
  const Term *New = newVector(Now, Type, Length);
  setSlot(Now, New, Make.text(Term::Symbol, "dim"), Dim);
  return New;
}

const Term *coerce(State &Now, const Term *Value, const Term *Type) {
  const TypeSet Wanted = Now.rangeOf(Type).types(), Given = Now.typesOf(Value);
  if (argumentBehind(Value) && isFew(Wanted))
    Now.useOf(Value)->Coerced |= Wanted;
  if (Value->isTracked() && ((isSingle(Given) && Given == Wanted) || Type == Now.typeOf(Value)))
    return Value;
  // Only a vector keeps its length, and is sure to have the type that was asked for.
  const bool IsVector = isWithin(Wanted, type::Atomic | type::List) || Type->Is == Term::TypeOf;
  const Term *Coerced =
      Now.make().fresh({.Is = Term::Coerced, .A = Value, .B = Type, .IsPointer = true});
  if (IsVector && (Given & Wanted) == 0) {
    shareParts(Now, Value);
    return Now.allocate(
        Term::Allocation,
        {.Type = Type, .Length = Now.lengthOf(Value), .Original = Value->Root ? Coerced : nullptr});
  }
  if (!IsVector || !Value->Root)
    lose(Now, Value);
  return IsVector ? Coerced : Now.make().pointer(Wanted | type::Null);
}

const Term *duplicate(State &Now, const Term *Value, bool IsDeep) {
  unsigned Budget = MostItems;
  return copyOf(Now, Value, IsDeep, Budget);
}

const Term *resized(State &Now, const Term *Value, const Term *Length) {
  if (!isWithin(Now.typesOf(Value), type::Vector)) {
    lose(Now, Value);
    return Now.make().pointer(Now.typesOf(Value) | type::Null);
  }
  Object New{Now.typeOf(Value), Length};
  New.Attributes.Rest = Now.make().Nil;
  if (attributeOf(Now, Value, Now.make().text(Term::Symbol, "names")) != Now.make().Nil)
    New.Attributes.set({keyOf(Now, "names"), Now.make().pointer(type::Null | type::Character)});
  shareParts(Now, Value);
  return Now.allocate(Term::Allocation, std::move(New));
}

const Term *partOf(State &Now, const Term *Value, const Term *Key, TypeSet Types) {
  Terms &Make = Now.make();
  Term Part{.Is = Term::Part, .A = Value, .B = Key, .IsPointer = true, .Types = Types};
  if (Key && Now.isPristine(Value) && Value->Depth < 4) {
    Part.Like = Value->Like ? Make.alike("part", Value, Key) : nullptr;
    return Make.shared(std::move(Part));
  }
  if (!Value->Root)
    shareParts(Now, Value);
  return Make.fresh({.Is = Value->Root ? Term::Part : Term::Unknown,
                     .A = Value->Root,
                     .IsPointer = true,
                     .Types = Types,
                     .Like = Key ? Make.alike("part", Value, Key) : nullptr});
}

const Term *itemOf(State &Now, const Term *Vector, const Term *Index, TypeSet Types) {
  const std::optional<std::int64_t> Position = Now.constantOf(Index);
  if (Vector->Is != Term::Allocation)
    return partOf(Now, Vector, Position ? Now.make().integer(*Position) : nullptr, Types);
  const Slots &Items = Now.contentsOf(Vector)->Items;
  const Term *Held = Position ? Items[*Position] : Items.Rest;
  if (!Position)
    for (const Slots::Cell &Each : Items.Cells)
      Held = either(Now, Held, Each.Value);
  return readSlot(Now, Held, Types);
}

void setItem(State &Now, const Term *Vector, const Term *Index, const Term *Value) {
  const Ranges Positions = Now.rangeOf(Index);
  change(Now, Vector, Value, /*IsItem=*/true, [&](const Term *Target, bool IsSure) {
    Slots Items = Now.contentsOf(Target)->Items;
    if (Positions.single() && Positions.low() < MostItems) {
      Items.set({Positions.low(), IsSure ? Value : either(Now, Items[Positions.low()], Value)});
    } else {
      for (Slots::Cell &Each : Items.Cells)
        if (Positions.has(Each.Key))
          Each.Value = either(Now, Each.Value, Value);
      Items.Rest = either(Now, Items.Rest, Value);
    }
    if (Now.contentsOf(Target)->AreItemsLost)
      lose(Now, Items);
    else
      Now.edit(Target).Items = std::move(Items);
  });
}

const Term *symbolOf(const Term *Value) {
  if (Value->Is == Term::Symbol)
    return Value;
  const Term *Only = nullptr;
  for (const Term *Each : Value->Alternatives) {
    if (Each->Is == Term::Null)
      continue;
    if (Only || Each->Is != Term::Symbol)
      return nullptr;
    Only = Each;
  }
  return Value->IsOpen ? nullptr : Only;
}

const Term *attributeOf(State &Now, const Term *Value, const Term *Name) {
  const TypeSet Types = typesOfAttribute(Name);
  if (Value->Is == Term::Nil)
    return Value;
  if (Value->Is != Term::Allocation || !Name)
    return partOf(Now, Value, Name, Types);
  return readSlot(Now, Now.contentsOf(Value)->Attributes[Name->Id], Types);
}

void setSlot(State &Now, const Term *Value, const Term *Name, const Term *New) {
  change(Now, Value, New, /*IsItem=*/false, [&](const Term *Target, bool IsSure) {
    if (!Name) {
      lose(Now, New);
      return lose(Now, std::exchange(Now.edit(Target).Attributes, {}));
    }
    const Term *Held =
        IsSure ? New : either(Now, Now.contentsOf(Target)->Attributes[Name->Id], New);
    if (Now.contentsOf(Target)->IsLost)
      lose(Now, Held);
    else
      Now.edit(Target).Attributes.set({Name->Id, Held});
  });
}

void setAttribute(State &Now, const Term *Value, const Term *Name, const Term *New) {
  Terms &Make = Now.make();
  const TypeSet Types = typesOfAttribute(Name), Given = Now.typesOf(New);
  const StringRef Text = Name ? Name->Text : "";
  // R keeps the very object that it is given, unless it has to convert it or fill it up.
  const bool IsKept =
      Types == type::Any || Given == type::Null ||
      (isWithin(Given, Types) &&
       (Text == "dim" || Text == "class" || (Text == "names" && haveSameLength(Now, Value, New))));
  if (Text == "dim" && Value->Is == Term::Allocation)
    setSlot(Now, Value, Make.text(Term::Symbol, "dimnames"), Make.Nil);
  if (Text == "dimnames" && Now.rangeOf(Now.lengthOf(New)).has(1)) // Of one dimension.
    setSlot(Now, Value, Make.text(Term::Symbol, "names"),
            Make.pointer(type::Null | type::Character));
  if (!IsKept)
    lose(Now, New);
  setSlot(Now, Value, Name, IsKept ? New : Make.pointer(Types & (Given | ~type::Null)));
}

void copyAttributes(State &Now, const Term *To, const Term *From, bool KeepsShape) {
  if (From->Is == Term::Allocation)
    lose(Now, Now.contentsOf(From)->Attributes);
  else
    shareParts(Now, From);
  change(Now, To, nullptr, /*IsItem=*/false, [&](const Term *Target, bool) {
    Slots Old = std::exchange(Now.edit(Target).Attributes, {}), Kept;
    for (StringRef Name : {"names", "dim", "dimnames"})
      if (const std::int64_t Key = keyOf(Now, Name); KeepsShape && Old[Key]) {
        Kept.set({Key, Old[Key]});
        Old.set({Key, nullptr});
      }
    Now.edit(Target).Attributes = std::move(Kept);
    lose(Now, Old);
  });
}

const Term *extentOf(State &Now, const Term *Value, unsigned Axis) {
  Terms &Make = Now.make();
  if (Value->Is == Term::Allocation) {
    const Term *Dim = Now.contentsOf(Value)->Attributes[keyOf(Now, "dim")];
    if (Dim == Make.Nil && isWithin(Now.typesOf(Value), type::Atomic))
      return Axis == 0 ? Now.lengthOf(Value) : Make.integer(1);
    if (Dim && Dim->Is == Term::Allocation && Now.contentsOf(Dim)->Items[Axis])
      return Now.contentsOf(Dim)->Items[Axis];
  }
  const Term *Like = Make.alike("extent", Value, Make.integer(Axis));
  if (!Now.isPristine(Value))
    return Make.fresh({.Bounds = Ranges::from(0), .Like = Like});
  return Make.shared({.Is = Term::Extent,
                      .Number = Axis,
                      .A = Value,
                      .Bounds = Ranges::from(0),
                      .Like = Value->Like ? Like : nullptr});
}

} // namespace rcc::analysis
