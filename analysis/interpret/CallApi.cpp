#include "analysis/interpret/CallApi.h"

#include "analysis/interpret/Arithmetic.h"
#include "analysis/interpret/Describe.h"
#include "analysis/interpret/Memory.h"
#include "analysis/interpret/Objects.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DerivedTypes.h"

using namespace llvm;

namespace rcc::analysis {
namespace {

constexpr std::size_t MostMessages = 100, MostExtents = 8;

class ApiCall {
public:
  ApiCall(State &Now, const ApiFunction &Row, StringRef Name, ArrayRef<const Term *> Given)
      : Now(Now), Row(Row), Name(Name), Given(Given) {}

  void passArguments() {
    for (auto [Position, Value] : enumerate(Given)) {
      if (!Value->IsPointer)
        continue;
      const char Letter = Row.parameter(Position);
      if (Value->Is == Term::Parameter && Letter != 'p')
        (is_contained("okc", Letter) ? Now.useOf(Value)->IsObject : Now.useOf(Value)->IsMemory) =
            true;
      if (Letter == 'r' && Row.Does != Model::CopyBytes)
        noteRead(Now, Value);
      if (is_contained("wc", Letter) && Row.Does != Model::CopyBytes)
        overwrite(Now, Value);
      if (is_contained("kp", Letter))
        lose(Now, Value);
      Now.MayHaveGrown |= Letter == 'c';
    }
  }

  /// For the functions that only look.
  const Term *inspect() {
    switch (Row.Does) {
    case Model::Identity:
      return X;
    case Model::Fail:
      return fail();
    case Model::Translate:
      return message() ? Make.text(Term::Translation, *message()) : Make.Undefined;
    case Model::TypeOf:
      return Now.typeOf(X);
    case Model::HasType:
      return hasType();
    case Model::IsPlain:
      return operate(Make, op::Both, hasType(),
                     isWithin(Make, test("Rf_isFactor", type::Integer), Ranges::only(0)));
    case Model::Test:
      return test(Name, Row.Types);
    case Model::Inherits:
      return inherits();
    case Model::Length:
      return Now.lengthOf(X);
    case Model::Rows:
    case Model::Columns:
      return extentOf(Now, X, Row.Does == Model::Columns);
    case Model::AsScalar:
      return asScalar();
    case Model::Data:
      return access() ? data() : nullptr;
    case Model::Number:
      noteAccess();
      return Row.Types & type::Numeric
                 ? numberIn(Now, X, at(1), Row.Types & type::Whole ? type::Integer : type::Double)
                 : Make.Undefined;
    case Model::SetNumber:
      noteAccess();
      overwrite(Now, data());
      return Make.Undefined;
    case Model::Item:
      return access()
                 ? itemOf(Now, X, at(1), Row.Types == type::Character ? type::Chars : type::Any)
                 : nullptr;
    case Model::Attribute:
      return attributeOf(Now, X, symbolOf(at(1)));
    case Model::Car:
    case Model::Cdr:
    case Model::Part:
      return part();
    case Model::Install:
      return fromText(Term::Symbol, X->Is == Term::Chars ? X->Text : textAt(Now, X));
    case Model::MakeChars:
      return fromText(Term::Chars, textAt(Now, X));
    case Model::Text:
      return X->Is == Term::Chars ? Make.text(Term::String, X->Text)
                                  : Make.fresh({.IsPointer = true, .Like = Make.alike("text", X)});
    case Model::CopyBytes:
      copyBytes(Now, X, at(1), at(2));
      return X;
    default:
      return Row.Types == type::Any ? Make.Undefined : Make.pointer(Row.Types);
    }
  }

  const Term *build() {
    switch (Row.Does) {
    case Model::Allocate:
      return allocate(Given.drop_front(!Given.empty()));
    case Model::AllocateArray:
      return allocateArray();
    case Model::AllocateNamed:
      return allocateNamed();
    case Model::Make:
    case Model::Scalar:
    case Model::MakeString:
      return scalar();
    case Model::Link:
      return newVector(Now, rowType(), Make.integer(Given.size()));
    case Model::AllocateLinked:
      return Now.constantOf(X) == 0 ? Make.Nil : newVector(Now, rowType(), X);
    case Model::ClassDefinition:
      return Make.text(Term::Definition, textAt(Now, X).value_or(""));
    case Model::NewObject:
      if (X->Is != Term::Definition) // A caller's class may well extend a basic type.
        return Make.Undefined;
      return Now.allocate(Term::Allocation, {.Type = Make.typeNumber(type::S4),
                                             .Length = Make.number(Ranges::from(0)),
                                             .Original = X});
    case Model::Coerce:
      return coerce(Now, X, at(1));
    case Model::Duplicate:
    case Model::ShallowDuplicate:
      return duplicate(Now, X, Row.Does == Model::Duplicate);
    case Model::Resize:
      return resized(Now, X, at(1));
    default:
      return modify();
    }
  }

private:
  const Term *modify() {
    switch (Row.Does) {
    case Model::SetItem:
      if (!access())
        return nullptr;
      setItem(Now, X, at(1), at(2));
      return at(2);
    case Model::SetAttribute:
      setAttribute(Now, X, symbolOf(at(1)), at(2));
      return Make.Undefined;
    case Model::SetNamed:
      setAttribute(Now, X, Make.text(Term::Symbol, Name.drop_front(3).drop_back(4)), at(1));
      return Make.Undefined;
    case Model::SetSlot:
      return setSlotOfObject();
    case Model::CopyAttributes:
      copyAttributes(Now, X, at(1), /*KeepsShape=*/false);
      return Make.Undefined;
    case Model::CopyMostAttributes:
      copyAttributes(Now, at(1), X, /*KeepsShape=*/true);
      return Make.Undefined;
    default:
      return reshape();
    }
  }

  /// A call that is declared wrongly may have too few arguments.
  const Term *at(std::size_t Position) const {
    return Position < Given.size() ? Given[Position] : Make.pointer();
  }

  const Term *rowType() const { return Make.typeNumber(Row.Types); }
  const Term *data() const { return Make.shared({.Is = Term::Data, .A = X, .IsPointer = true}); }
  const Term *hasType() const { return isWithin(Make, Now.typeOf(X), Ranges::ofTypes(Row.Types)); }

  const Term *fromText(Term::Kind Is, std::optional<StringRef> Text) const {
    return Text ? Make.text(Is, *Text)
                : Make.pointer(Is == Term::Symbol ? type::Symbol : type::Chars);
  }

  std::optional<StringRef> message() const {
    const Term *Format = at(Row.Parameters.find('m'));
    return Format->Is == Term::Translation ? Format->Text : textAt(Now, Format);
  }

  const Term *fail() const {
    Summary &Found = Now.Shared->Found;
    Found.Raises = Raising::Yes;
    if (const std::optional<StringRef> Format = message())
      noteMessage(Found, *Format);
    else
      Found.HasOtherMessages = true;
    return nullptr;
  }

  const Term *test(StringRef Key, TypeSet Types) const {
    const Term *Named = Make.text(Term::String, Key);
    const bool IsSteady = Now.isPristine(X);
    const Term Test{.Is = Term::Test,
                    .Number = Named->Id,
                    .A = Now.typeOf(X),
                    .B = X,
                    .Types = Types,
                    .Like = IsSteady && !X->Like ? nullptr : Make.alike("test", X, Named)};
    return IsSteady ? Make.shared(Test) : Make.fresh(Test);
  }

  const Term *inherits() const {
    const std::optional<StringRef> Class = textAt(Now, at(1));
    if (Class && argumentBehind(X))
      Now.useOf(X)->Classes.insert(Class->str());
    return Class ? test(("class " + *Class).str(), type::Any) : Make.number({0, 1});
  }

  void noteAccess() const {
    if (Row.Types != type::Any && X->Is == Term::Parameter)
      Now.useOf(X)->Accessed |= Row.Types & ~(type::Expression | type::Weak) &
                                (Row.Types == type::Whole ? type::Integer : type::Any);
  }

  /// False if R's accessor would raise an error.
  bool access() const {
    noteAccess();
    // It is an instance of a class that extends a basic type, and so not what it was taken for.
    Now.Shared->Found.Reshapes |=
        X->Is != Term::Parameter && Row.Types != type::Any && Now.typesOf(X) == type::S4;
    return Now.assume(Now.typeOf(X), Ranges::ofTypes(Row.Types));
  }

  const Term *asScalar() const {
    if (argumentBehind(X))
      Now.useOf(X)->Coerced |= Row.Types;
    if (Row.Types == type::Character)
      return Make.pointer(type::Chars);
    return Row.Types == type::Complex ? Make.Undefined
                                      : numberIn(Now, X, Make.integer(0), Row.Types);
  }

  const Term *part() const {
    if (X->Is == Term::Arguments && Row.Does != Model::Part) {
      const std::int64_t Cell =
          X->Number + (Name.size() == 5 && isDigit(Name[3]) ? Name[3] - '0' : Name.count('D'));
      if (Row.Does == Model::Cdr)
        return Make.shared({.Is = Term::Arguments, .Number = Cell, .IsPointer = true});
      if (Cell == 0 || Cell > MostItems)
        return Make.Undefined;
      Now.useOf(Make.parameter(Cell - 1, true))->IsLost = true; // The list may go anywhere.
      return Make.parameter(Cell - 1, true);
    }
    if (!X->Root) // The part of a pairlist may be the list itself.
      lose(Now, X);
    const Term *Key = Given.size() == 1 ? Make.text(Term::String, Name) : symbolOf(at(1));
    return partOf(Now, X, Key);
  }

  const Term *allocate(ArrayRef<const Term *> Extents) {
    for (const Term *Extent : Extents)
      if (!Now.assume(Extent, Ranges::from(0)))
        return nullptr;
    return Extents.size() == 1 ? newVector(Now, X, Extents[0]) : newArray(Now, X, Extents);
  }

  const Term *allocateArray() {
    const std::optional<std::int64_t> Rank = Now.constantOf(Now.lengthOf(at(1)));
    SmallVector<const Term *> Extents;
    for (std::int64_t Axis = 0; Rank && std::cmp_less_equal(*Rank, MostExtents) && Axis < *Rank;
         ++Axis)
      Extents.push_back(numberIn(Now, at(1), Make.integer(Axis), type::Integer));
    if (!Extents.empty())
      return newArray(Now, X, Extents);
    const Term *New = newVector(Now, X, Make.number(Ranges::from(0)));
    setSlot(Now, New, Make.text(Term::Symbol, "dim"), Make.pointer(type::Integer));
    return New;
  }

  /// The names end with an empty string.
  const Term *allocateNamed() {
    Type *Pointer = PointerType::get(Now.Shared->Whole.Modules[0]->getContext(), 0);
    const std::int64_t Stride = Now.Shared->Layout.getPointerSize();
    SmallVector<StringRef> Names;
    std::optional<StringRef> Next;
    while (std::ssize(Names) < MostItems) {
      const Term *Cell = offsetFrom(Make, at(1), Make.integer(Stride * std::ssize(Names)));
      Next = textAt(Now, load(Now, Cell, Pointer));
      if (!Next || Next->empty())
        break;
      Names.push_back(*Next);
    }
    const bool IsKnown = Next && Next->empty();
    const Term *Length = IsKnown ? Make.integer(Names.size()) : Make.number(Ranges::from(0));
    const Term *New = newVector(Now, X, Length);
    const Term *Strings = IsKnown ? newVector(Now, Make.typeNumber(type::Character), Length)
                                  : Make.pointer(type::Character);
    if (IsKnown)
      for (auto [Index, Text] : enumerate(Names))
        setItem(Now, Strings, Make.integer(Index), Make.text(Term::Chars, Text));
    setSlot(Now, New, Make.text(Term::Symbol, "names"), Strings);
    return New;
  }

  const Term *scalar() {
    const Term *New = newVector(Now, rowType(), Make.integer(1));
    if (Row.Does != Model::Make)
      Now.edit(New).Items.set(
          {0, Row.Does == Model::Scalar ? X : fromText(Term::Chars, textAt(Now, X))});
    return New;
  }

  const Term *setSlotOfObject() {
    const Term *Slot = symbolOf(at(1));
    if (!Slot || Slot->Text != ".Data") {
      setSlot(Now, X, Slot, at(2));
      return X;
    }
    overwrite(Now, X);
    lose(Now, at(2));
    Now.Shared->Found.Reshapes = true;
    return Make.Undefined;
  }

  /// Types and lengths are otherwise taken never to change, so no copy of them may be about.
  const Term *reshape() {
    if (X->Is != Term::Allocation || Now.contentsOf(X)->IsLost ||
        Now.Shared->Ambiguous.contains(X)) {
      Now.Shared->Found.Reshapes = true;
      noteWrite(Now, X);
      return Make.Undefined;
    }
    if (Row.Does == Model::SetType)
      forgetItems(Now, X);
    Object &Contents = Now.edit(X);
    (Row.Does == Model::SetType ? Contents.Type : Contents.Length) = at(1);
    Contents.Original = nullptr;
    return Make.Undefined;
  }

  State &Now;
  Terms &Make = Now.make();
  const ApiFunction &Row;
  const StringRef Name;
  const ArrayRef<const Term *> Given;
  const Term *const X = at(0);
};

} // namespace

const Term *callApi(State &Now, const ApiFunction &Row, StringRef Name,
                    ArrayRef<const Term *> Arguments) {
  Raising &Raises = Now.Shared->Found.Raises;
  Raises = std::max(Raises, Row.MayRaise ? Raising::Indirectly : Raising::No);
  ApiCall Call(Now, Row, Name, Arguments);
  Call.passArguments();
  return Row.Does < Model::Allocate ? Call.inspect() : Call.build();
}

void noteMessage(Summary &Found, StringRef Message) {
  if (Found.Messages.size() < MostMessages)
    Found.Messages.insert(Message.str());
  else
    Found.HasOtherMessages |= !Found.Messages.contains(Message.str());
}

} // namespace rcc::analysis
