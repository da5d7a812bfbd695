// ObjectStores.cpp: the steps of an assignment that go into an object or an environment.
//
//   pop[i, "cost"] <- 0      # a store into the buffer of one column
//   self$time[i] <- now      # a store into the vector of a cell
//   account$total <- 0       # by its method of `$<-`, if it has one
#include "frontend/lower/Phi.h"
#include "frontend/lower/Replacements.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/DataFrames.h"
#include "frontend/lower/Generic.h"
#include "frontend/lower/Join.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Methods.h"
#include "frontend/lower/Objects.h"
#include "frontend/lower/Records.h"
#include "frontend/lower/Scalars.h"
#include "frontend/lower/Subscripts.h"
#include "frontend/lower/Variables.h"
#include "frontend/syntax/Builtin.h"

namespace rcc {
namespace {

bool isOneNumber(const Access &Step) {
  return Step.isSubscript() && Step.Arguments.size() == 1 && Step.Arguments[0].Name.empty() &&
         selectsOne(Step.subscript());
}

/// Their numbers, for a store that R's method would make as it is made into a vector.
Value rowsToStore(Lowering &L, Value Subscript, Val Rows, const Value &New) {
  ir::Builder &B = L.B;
  const Value Given = requireAtomic(L, New);
  if (Subscript.Is != Value::Array || Subscript.Size.rank() > 0 || Given.Size.rank() > 0)
    L.giveUp(why::FrameSubscripts);
  Subscript.Size.Names = {};
  if (Subscript.widestType() == RCC_LOGICAL)
    L.guard(B.both(B.equal(Subscript.Size.Length, Rows),
                   B.invert(requireFlag(L, callBuiltin(L, "anyNA", Subscript)))),
            why::FrameSubscripts);
  const Value Positions = completed(L, selectPositions(L, Subscript, Rows));
  const Val Count = Positions.Size.Length;
  L.guard(B.both(B.less(B.index(0), Count),
                 B.either(B.equal(Given.Size.Length, 1), B.equal(Given.Size.Length, Count))),
          why::FrameSubscripts);
  return completed(L, callBuiltin(L, "+", {Positions, scalar(B, B.index(1), RCC_INTEGER)}));
}

bool isOfFrames(const Method &Found) {
  return Found.Is == Method::Standard && Found.Class == "data.frame";
}

} // namespace

bool Replacement::hasMethod(const Access &Step, const ObjectShape &Shape, bool IsRead) {
  return findMethod(L, Step.name() + "<-", Shape).Is != Method::None ||
         (IsRead && findMethod(L, Step.name(), Shape).Is != Method::None);
}

Value Replacement::storeInObject(const Destination &Into, const Value &Old,
                                 const ObjectShape &Shape, Path Steps, const Value &New) {
  const Access &Step = Steps.front();
  const Method Setter = findMethod(L, Step.name() + "<-", Shape);
  const Method Getter = Steps.size() > 1 ? findMethod(L, Step.name(), Shape) : Method();
  const bool IsPlain = Setter.Is == Method::None && Getter.Is == Method::None;
  if (IsPlain && Shape.Is == ObjectShape::Environment) {
    if (!Step.selectsItem())
      L.giveUp({why::PassesEnvironment, Step.name() + "<-"});
    // A callee has no use for the variable of its own that R would make.
    const Key &Name = Into.Name;
    if (Name.Is == Key::Variable && !L.Now.Variables.contains(Name) &&
        (Name.Frame > 0
             ? L.Whole.sharedNames().contains(Name.Name) || L.Frames[Name.Frame].Code->KeepsFrame
             : Name.Frame == 0 && observed(L, Name.place()).Is == InputType::Unbound))
      assignVariable(L, Name, Old);
    return storeInVariable({Old, Step.subscript()}, Steps.drop_front(), New);
  }
  auto InBare = [&](const Value &Item) {
    const Value Whole = opened(L, Old, Shape);
    return inField(Into, Setter.Class == "factor" ? withClassLast(L, Whole) : Whole, 0,
                   [&](const Destination &Own, const Value &Inside) {
                     return store(Own, Inside, Steps, Item);
                   });
  };
  if (IsPlain && Shape.Is == ObjectShape::List && Old.Is == Value::Boxed && !Old.isBoxedInput()) {
    // The copy that a store makes has all the attributes.
    Value Stored = storePlain(Into, bare(L, Old, Shape), Steps, New);
    Value Changed = peekVariable(L, Into.Name);
    if (Changed.Is == Value::Boxed && Changed.Means == Output::Bared)
      Changed.Means = Output::Itself;
    else if (!knownShape(L, Changed) && isSameValue(Changed, Old))
      return Stored;
    else
      Changed = withAttributesOf(L, Changed, opened(L, Old, Shape));
    assignVariable(L, Into.Name, Changed);
    return Stored;
  }
  if (IsPlain)
    return InBare(New);
  const Builtin *Row = Setter.Is == Method::Standard ? findBuiltin(Setter.Name) : nullptr;
  if (Row && Row->has(trait::Converts) && Steps.size() == 1 && triesInPlace([&] {
        const Value Converter{.Is = Value::Closure, .Code = &L.Whole.definitionOf(*Row)};
        return InBare(
            callFunction(L, *Step.Code, Converter, {{.Known = Old}, {.Known = completed(L, New)}}));
      }))
    return New;
  Value Stored = New;
  if (isOfFrames(Setter) && (Getter.Is == Method::None || isOfFrames(Getter)) && triesInPlace([&] {
        return Stored = storeInFrame(Into, withClassLast(L, opened(L, Old, Shape)), Steps, New);
      }))
    return Stored;
  Value Known = Old;
  Known.Class = Known.Is == Value::Boxed && !Known.isBoxedInput() ? &Shape : Known.Class;
  return storeInCopy(Into, Known, Steps, New);
}

// ---- Data frames

Value Replacement::storeInFrame(const Destination &Into, const Value &Frame, Path Steps,
                                const Value &New) {
  const Access &Step = Steps.front();
  const bool IsCell = Step.name() == "[" && Steps.size() == 1 && Step.Arguments.size() == 2 &&
                      Step.Arguments[1].Name.empty();
  Access Row{Step.Code, {Step.Arguments.begin(), Step.Arguments.begin() + IsCell}};
  const Value &Element = New.inside();
  if (const Value &Which = Step.Arguments.empty() ? New : Step.Arguments.back().Known;
      IsCell && isOneNumber(Row) && Which.Is != Value::String && !Which.isScalar())
    return storeInRow(Into, Frame, Row, Which, New);
  if (Frame.Items[0].Is != Value::List ||
      !(IsCell ? Row.Arguments[0].Name.empty() && !New.isList() : Step.selectsItem()))
    L.giveUp(why::FrameSubscripts);
  const Path Rest = IsCell ? Path(Row) : Steps.drop_front();
  const Value &Which = Step.Arguments.back().Known;
  const Val Rows = countRows(L, Frame);
  if (IsCell && (!isOneNumber(Row) || (Element.Is != Value::String && !Element.isScalar())))
    Row.Arguments[0].Known = rowsToStore(L, Row.subscript(), Rows, Element);
  const std::optional<std::size_t> Field = fieldAt(L, Frame.Items[0], Which);
  if (Rest.empty() && !Field && Which.Is != Value::String)
    L.giveUp(why::FrameSubscripts);
  return inField(Into, Frame, 0, [&](const Destination &Own, const Value &Columns) {
    if (Rest.empty()) {
      bind(Own, withField(L, Columns, Which, asColumn(L, New, Rows)));
      return New;
    }
    auto InColumn = [&](const Destination &Record, std::size_t Column) {
      return inField(Record, Columns, Column, [&](const Destination &Place, const Value &Old) {
        return storeInColumn(Place, Old, Rows, Rest, New);
      });
    };
    if (Field)
      return InColumn(Own, *Field);
    chooseField(L, Columns, Which, [&](std::size_t Column) {
      // Only a column that the store leaves in its form is worth a path of its own.
      const Value &Old = Columns.Items[Column];
      if (Old.Is != Value::Array || Element.Is != Value::Array ||
          Element.widestType() > Old.widestType() ||
          !canShareForm(Old.widestType(), Element.widestType()))
        L.giveUp(why::FrameSubscripts);
      InColumn({Own.Name}, Column);
      return voidValue(L.B, RCC_NULL);
    });
    return New;
  });
}

Value Replacement::storeInRow(const Destination &Into, const Value &Frame, const Access &Row,
                              const Value &Which, const Value &New) {
  const llvm::SmallVector<std::size_t> Chosen = columnsAt(L, Frame.Items[0], Which);
  const Value Given = completed(L, New);
  const bool IsFrame =
      Given.Class && Given.Class->Classes == std::vector<std::string>{"data.frame"};
  std::vector<Value> Cells = (IsFrame ? Given.Items[0] : Given).Items;
  if (Given.has(Elements::Registers) && !Given.isList() && Given.Size.rank() == 0)
    for (const Val Item : requireNotNull(L, Given).Data->Items)
      Cells.push_back(registers(L.B, {Item}, requireNotNull(L, Given).Tag, {L.B.index(1)}));
  else if ((IsFrame ? Given.Items[0] : Given).Is != Value::List)
    L.giveUp(why::FrameSubscripts);
  if (Cells.size() != Chosen.size() && Cells.size() != 1)
    L.giveUp(why::FrameSubscripts);
  const Val Rows = countRows(L, Frame);
  Value Whole = Frame;
  for (auto [Next, Column] : llvm::enumerate(Chosen)) {
    const Value &Cell = Cells[Next % Cells.size()];
    if (const Value &Bare = Cell.inside();
        Bare.Is != Value::String && (!Bare.isScalar() || Bare.isList()))
      L.giveUp(why::FrameSubscripts);
    inField({Into.Name}, Whole, 0,
            [&, Column = Column](const Destination &Own, const Value &Columns) {
              return inField(Own, Columns, Column, [&](const Destination &Place, const Value &Old) {
                return storeInColumn(Place, Old, Rows, Row, Cell);
              });
            });
    Whole = L.Now.Variables.at(Into.Name);
  }
  return Given;
}

Value Replacement::storeInColumn(const Destination &Into, const Value &Column, Val Rows, Path Steps,
                                 const Value &New) {
  const Access &Step = Steps.front();
  const Val Length = requireColumn(L, Column, Rows).Size.Length;
  const Value &Subscript = Step.Arguments.empty() ? New : Step.subscript();
  if (Steps.size() > 1 || Step.name() == "$" || !Step.isSubscript() || Step.Arguments.size() != 1 ||
      Subscript.Is != Value::Array || Subscript.widestType() > RCC_DOUBLE)
    L.giveUp(why::FrameSubscripts);
  // No guard may follow a store in place.
  if (isOneNumber(Step))
    L.check(positionOf(L, Subscript), Length, why::ColumnLength);
  Value Stored = store(Into, Column, Steps, New);
  Value &Changed = L.Now.Variables.at(Into.Name);
  Value &Inside = Changed.inside();
  if (Inside.Is != Value::Array || Inside.isList())
    L.giveUp(why::FrameSubscripts);
  if (!isOneNumber(Step))
    L.guard(L.B.equal(Inside.Size.Length, Length), why::ColumnLength);
  Inside.Size.Length = Length;
  return Stored;
}

// ---- Environments

Value Replacement::storeInVariable(const Variable &Where, Path Steps, const Value &New) {
  Value Stored = Steps.empty() ? completed(L, New) : New;
  if (Steps.empty()) {
    writeTo(L, Where, Stored);
    return Stored;
  }
  const Access &Step = Steps.front();
  if (Step.isSubscript() && triesInPlace([&] { return storeInCell(Where, Steps, New); }))
    return New;
  Value Inner;
  {
    Scoped Current(L.Walk.Current, Assignment.Owner->IsPrelude ? L.Walk.Current : &(*Step.Code)[0]);
    Inner = readFrom(L, Where, Where.Inherits ? WhenAbsent::Error : WhenAbsent::Null);
  }
  if (Step.isSubscript())
    requireCheapCopy(Inner);
  writeTo(L, Where, changedCopy({&(*Step.Code)[0], {}}, Inner, Steps, New, Stored));
  return Stored;
}

Value Replacement::storeInCell(const Variable &Where, Path Steps, const Value &New) {
  ir::Builder &B = L.B;
  const Access &Step = Steps.front();
  Value Part;
  {
    Scoped Current(L.Walk.Current, Assignment.Owner->IsPrelude ? L.Walk.Current : &(*Step.Code)[0]);
    Part = borrowFrom(L, Where);
  }
  if (Part.Is == Value::Boxed) {
    if (!Step.selectsItem() || mayBeObject(L, Part) || !contentsOf(L, Part))
      L.giveUp(why::ListStoreUnusual);
    const Val Index = indexOf(L, Part, Step.subscript(), Assumption::InPlace);
    Value Stored;
    const Value Item = Steps.size() == 1
                           ? New
                           : changedCopy(Step, get(Part, Step), Steps.drop_front(), New, Stored);
    const Val Object = boxed(L, requireNotNull(L, Item));
    requireSilentGrowth(L);
    if (Step.subscript().Is == Value::String)
      noteField(L, Step.subscript().Text, Item);
    auto InPlace = [&] {
      writeElement(L, Where, Index, Object, B.index(RCC_LIST));
      return voidValue(B, RCC_NULL);
    };
    if (selectsOne(Step.subscript()))
      return InPlace();
    return branch(L, B.lessEqual(B.index(0), Index), InPlace, [&] {
      writeTo(L, Where, withItem(L, Part, Step.subscript(), boxedValue(B, Object)));
      return voidValue(B, RCC_NULL);
    });
  }
  const Value Given = requireAtomic(L, New);
  if (Steps.size() > 1 || Step.name() == "$" ||
      !canShareForm(requireAtomic(L, Part).widestType(), Given.widestType()) ||
      (Given.widestType() > RCC_DOUBLE && Given.widestType() != RCC_STRING))
    L.giveUp(why::ListStoreUnusual);
  if (isOneNumber(Step)) {
    requireSilentGrowth(L);
    writeElement(L, Where, positionOf(L, Step.subscript()), requireElement(L, Given), Given.Tag);
    return New;
  }
  const Value Positions = snapshotOf(L, completed(L, positionsIn(Part, Step, Given)));
  const Value Numbers = snapshotOf(L, completed(L, Given));
  const bool IsOne = Numbers.Size.Length.is(1);
  if (!IsOne)
    L.guard(B.equal(Numbers.Size.Length, Positions.Size.Length), why::StoreRecycles,
            Assumption::InPlace);
  forEachIndex(
      L, Positions.Size.Length,
      [&](Val Index) {
        writeElement(L, Where, B.add(truncate(B, elementAt(B, Positions, linear(Index))), -1),
                     elementAt(B, Numbers, linear(IsOne ? B.index(0) : Index)), Numbers.Tag);
      },
      false);
  return New;
}

} // namespace rcc
