// Objects.cpp: a class is part of a value's shape, so a method is a known closure.
//
//   today <- prices$date[i]       # a number in a register, which has the class "Date" at an exit
//   for (x in book) payoff(x)     # the host tells which of the shapes met here each item has
//
// An input's shape is in the version's key. A boxed value's is guessed from a survey, and learnt
// from the objects that fail the test.
#include "frontend/lower/Objects.h"

#include "frontend/lower/Arrays.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Callbacks.h"
#include "frontend/lower/Join.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Records.h"
#include "frontend/lower/Strings.h"
#include "frontend/lower/Variables.h"
#include "rt_headers/rcc_string.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace rcc {
namespace {

using Shapes = std::vector<const ObjectShape *>;

/// The name of the variable whose shape is tested there, if it is one.
std::string_view variableAt(const TypeSite &Site) {
  const Node *Access = Site.At->isAssignment() ? Site.At->firstAccess() : Site.At;
  const bool IsOfFirst = Access && Access->Is == Form::Call && Access->size() > 0 &&
                         (Site.Is == TypeSite::FirstOperand || Site.Is == TypeSite::Dispatch ||
                          Site.Is == TypeSite::Target + Access->Id);
  return IsOfFirst && (*Access)[0].Is == Form::Symbol ? std::string_view((*Access)[0].Name) : "";
}

/// Where nothing tells of a value, it may be like any other that the function has met.
Shapes expectedShapes(Lowering &L, const Value &V, int Role) {
  llvm::SetVector<const ObjectShape *> All;
  auto Add = [&](llvm::ArrayRef<const ObjectShape *> Some) {
    for (const ObjectShape *Each : Some)
      if (Role == TypeSite::Dispatch && Each == plainShape())
        All.insert(intern({ObjectShape::List}));
      else if (Role == TypeSite::Callee ? Each->Is == ObjectShape::Function
                                        : Each->Is != ObjectShape::Function)
        All.insert(Role == TypeSite::Dispatch || Role == TypeSite::Callee || Each->isObject()
                       ? Each
                       : plainShape());
  };
  if (const auto Own = L.Options.Shapes.find({L.Walk.Current, Role}); Own != L.Options.Shapes.end())
    Add(Own->second.Seen);
  // What a variable has held at one place, it is likely to hold at the others.
  if (const std::string_view Name = variableAt({L.Walk.Current, Role}); !Name.empty())
    for (const auto &[Site, Profile] : L.Options.Shapes)
      if (Site.At->Owner == L.Walk.Current->Owner && variableAt(Site) == Name)
        Add(Profile.Seen);
  // A recursion is likely to go on to the objects inside this one.
  llvm::SetVector<const ListProfile *> Likes;
  Likes.insert(contentsOf(L, V));
  const bool Descends =
      Role == TypeSite::Dispatch && (L.Frames[L.Active].Code->IsRecursive || !L.Recursions.empty());
  for (std::size_t Next = 0; Next < Likes.size(); ++Next)
    if (const ListProfile *Like = Likes[Next]) {
      Add(Like->Shapes.Seen);
      if (!Descends)
        break;
      Likes.insert(Like->Items.Inside);
      for (const Guess &Field : llvm::make_second_range(Like->Fields))
        Likes.insert(Field.Inside);
    }
  if (!All.empty() || Role == TypeSite::Callee)
    return All.getArrayRef().vec();
  Add(plainShape());
  Shapes Others = L.Result.Shapes;
  for (const ShapeProfile &Profile : llvm::make_second_range(L.Options.Shapes))
    llvm::append_range(Others, Profile.Seen);
  std::ranges::sort(Others, [](const ObjectShape *A, const ObjectShape *B) { return *A < *B; });
  std::erase_if(Others, [](const ObjectShape *Each) { return Each->Is == ObjectShape::Atomic; });
  constexpr std::size_t MostOthers = 6;
  Add(Others);
  return All.getArrayRef().take_front(MostOthers).vec();
}

Val hasAny(Lowering &L, Val Object, llvm::ArrayRef<const ObjectShape *> Some) {
  ir::Builder &B = L.B;
  Shapes &Tested = L.Result.Shapes;
  Val Holds = B.boolean(false);
  for (const ObjectShape *Each : Some) {
    const std::int64_t Number = llvm::find(Tested, Each) - Tested.begin();
    if (Each != plainShape() && Number == std::ssize(Tested))
      Tested.push_back(Each);
    Holds = B.either(Holds, Each == plainShape()
                                ? B.call(rt::IsPlain, Object)
                                : B.call(rt::HasShape, {L.task(), B.index(Number), Object}));
  }
  return Holds;
}

void requireExpected(Lowering &L, Val Holds, Val Object, int Role, Shapes Expected) {
  ir::Builder &B = L.B;
  if (B.isKnown(Holds))
    return;
  if (isMegamorphic(L, Role)) {
    branch(
        L, Holds, [&] { return voidValue(B, RCC_NULL); },
        [&]() -> Value {
          leaveToR(L, Role == TypeSite::Callee ? why::CallsOtherFunction : why::ManyShapes);
        });
    return;
  }
  L.Result.Learns |= Holds.is(0);
  L.Result.ShapeBets.push_back({{L.Walk.Current, Role}, std::move(Expected)});
  B.when(B.invert(Holds), [&] {
    B.effect(rt::NoteShape, {L.task(), B.index(std::ssize(L.Result.ShapeBets) - 1), Object});
  });
  L.guard(Holds, why::ShapeUnlike);
}

Value withShape(Lowering &L, Value V, const ObjectShape &Shape) {
  V.Class = &Shape;
  const ListProfile *Like = contentsOf(L, V);
  if (Like && Like->Shapes.Seen == Shapes{&Shape})
    return V;
  ListProfile &Better = L.Seen.Lists.emplace_back(Like ? *Like : ListProfile());
  Better.Shapes.add(&Shape);
  if (const auto Own = Better.Samples.find(&Shape); Own != Better.Samples.end())
    Better.Sample = Own->second;
  V.Like = &Better;
  return V;
}

Value withoutClass(Value Boxed) {
  Boxed.Means = Output::Bared;
  Boxed.Class = nullptr;
  return Boxed;
}

Value attributeIn(Lowering &L, const Value &Boxed, const std::string &Name,
                  const TypeProfile &Form) {
  if (Boxed.isBoxedInput())
    return inputOrBoxed(L, placeOf(L, Boxed).below({Step::Attribute, Name}));
  const Val Object = L.B.call(rt::Attribute, {objectOf(L, Boxed), referenceTo(L, {.Text = Name})});
  return Form.isAtomic()
             ? unboxed(L, Object, Form, [&](Val Holds) { L.guard(Holds, why::ItemUnlike); })
             : boxedValue(L.B, Object);
}

Value isClassLast(Lowering &L, const Value &Boxed) {
  return Boxed.isBoxedInput()
             ? requireInput(L, placeOf(L, Boxed).below({Step::ClassIsLast}))
             : scalar(L.B, L.B.call(rt::IsClassLast, objectOf(L, Boxed)), RCC_LOGICAL);
}

/// Moves the item for the class to that place among those of `V`.
void moveClass(Lowering &L, Value &V, std::size_t To, bool IsLast) {
  const std::ptrdiff_t From = llvm::find(V.Names, "class") - V.Names.begin();
  V.Names.erase(V.Names.begin() + From);
  V.Items.erase(V.Items.begin() + From);
  V.Names.insert(V.Names.begin() + static_cast<std::ptrdiff_t>(To), "class");
  V.Items.insert(V.Items.begin() + static_cast<std::ptrdiff_t>(To), flag(L.B, IsLast));
}

/// Without the details that a shape does not keep.
TypeProfile formOf(const Value &V) {
  const TypeProfile Own = profileOf(V);
  return Own.isAtomic() ? TypeProfile{Own.Type, Own.IsScalar, Own.IsMatrix, Own.HasLabels}
                        : TypeProfile{RCC_LIST};
}

} // namespace

const ObjectShape *knownShape(const Lowering &L, const Value &V) {
  if (V.Class || V.Is != Value::Boxed || V.Means == Output::Bared)
    return V.Class ? V.Class : plainShape();
  if (!V.isBoxedInput())
    return nullptr;
  const InputType &Seen = L.Result.Inputs[V.Input.value()].Expected;
  return Seen.Is == InputType::List ? plainShape() : Seen.Shape;
}

const ObjectShape *shapeOfAttributed(const Value &V) {
  if (!V.Class)
    return plainShape();
  ObjectShape Shape{ObjectShape::List, V.Class->Classes};
  if (const Value &Bare = V.Items[0]; !Bare.isList()) {
    Shape.Bare = formOf(Bare);
    Shape.Is = Shape.Bare.isAtomic() ? ObjectShape::Atomic : ObjectShape::Opaque;
  }
  for (auto [Name, Item] : llvm::drop_begin(llvm::zip(V.Names, V.Items)))
    Shape.Attributes.emplace_back(Name, Name == "class" || Name == "names" ? TypeProfile{RCC_LIST}
                                                                           : formOf(Item));
  return intern(std::move(Shape));
}

bool mayBeObject(Lowering &L, const Value &V) {
  const ObjectShape *Known = knownShape(L, V);
  return Known ? Known->isObject()
               : llvm::any_of(expectedShapes(L, V, TypeSite::FirstOperand),
                              std::mem_fn(&ObjectShape::isObject));
}

bool isMegamorphic(const Lowering &L, int Role) {
  const auto Own = L.Options.Shapes.find({L.Walk.Current, Role});
  return Own != L.Options.Shapes.end() && Own->second.IsMegamorphic;
}

std::string ownOutcome(const ObjectShape &Shape) {
  return llvm::utohexstr(std::bit_cast<std::uintptr_t>(&Shape));
}

Value forEachShape(Lowering &L, const Value &V, int Role, Outcome Of,
                   llvm::function_ref<Value(const Value &, const ObjectShape &)> Use) {
  if (const ObjectShape *Known = Role == TypeSite::Callee ? nullptr : knownShape(L, V))
    return Use(V, *Known);
  const Val Object = objectOf(L, V);
  const Shapes Expected = expectedShapes(L, V, Role);
  llvm::MapVector<std::string, Shapes, std::map<std::string, unsigned>> Groups;
  for (const ObjectShape *Each : Expected) {
    Shapes &Group = Groups[Of(*Each)];
    Group.insert(Each->isObject() ? Group.begin() : Group.end(), Each);
  }
  const bool IsInBranch = L.Loop.IsInBranch;
  std::function<Value(std::size_t)> From = [&](std::size_t Next) -> Value {
    const Shapes Group = Groups.empty() ? Shapes() : Groups.begin()[static_cast<int>(Next)].second;
    const Val Holds = hasAny(L, Object, Group);
    auto Arm = [&] {
      const Scoped InBranch(L.Loop.IsInBranch, IsInBranch); // No shape is taken to be rare.
      const bool IsKnown = Group.size() == 1 && Group[0] != plainShape() && !V.isBoxedInput();
      return Use(IsKnown ? withShape(L, V, *Group[0]) : V, *Group[0]);
    };
    if (Next + 1 < Groups.size())
      return branch(L, Holds, Arm, [&] { return From(Next + 1); });
    requireExpected(L, Holds, Object, Role, Expected);
    return Arm();
  };
  return From(0);
}

Value requireShapes(Lowering &L, const Value &V, llvm::function_ref<bool(const ObjectShape &)> Test,
                    Assumption Assumed) {
  const ObjectShape *Known = knownShape(L, V);
  Shapes Some = Known ? Shapes{Known} : expectedShapes(L, V, TypeSite::FirstOperand);
  auto Fails = [&](const ObjectShape *Each) {
    return Each->isObject() && (Each->Is != ObjectShape::List || !Test(*Each));
  };
  if (llvm::any_of(Some, Fails))
    L.giveUp(why::ListStoreUnusual);
  if (!Known)
    L.guard(hasAny(L, objectOf(L, V), Some), why::ListStoreInR, Assumed);
  return llvm::any_of(Some, std::mem_fn(&ObjectShape::isObject)) ? withoutClass(V) : V;
}

Value bare(Lowering &L, const Value &V, const ObjectShape &Shape) {
  if (V.Is != Value::Boxed)
    return V.inside();
  if (Shape.Is == ObjectShape::Plain)
    return V;
  if (Shape.Is != ObjectShape::List && Shape.Is != ObjectShape::Atomic)
    L.giveUp(why::ComputesWithNonVector);
  if (V.isBoxedInput() && L.Result.Inputs[V.Input.value()].Expected.Is == InputType::Object) {
    const Value Inside = requireInput(L, placeOf(L, V).below({Step::Bare}));
    return Inside.Is == Value::Boxed ? withoutClass(Inside) : Inside;
  }
  if (Shape.Is == ObjectShape::List)
    return withoutClass(V);
  TypeProfile Form = Shape.Bare;
  Form.HasOthers = Shape.isObject();
  Value Inside =
      unboxed(L, objectOf(L, V), Form, [&](Val Holds) { L.guard(Holds, why::ItemUnlike); });
  Inside.IsCopy = true;
  return Inside;
}

Value opened(Lowering &L, const Value &V, const ObjectShape &Shape) {
  if (V.Is != Value::Boxed || !Shape.isObject())
    return V;
  const Value Inside = bare(L, V, Shape);
  Value Whole{.Is = Value::Attributed,
              .Class = intern({ObjectShape::Opaque, Shape.Classes}),
              .Items = {asElements(L, asRecord(L, Inside).value_or(Inside))},
              .Names = {""},
              .Input = V.isBoxedInput() ? V.Input : std::nullopt};
  for (const auto &[Name, Form] : Shape.Attributes) {
    Whole.Names.push_back(Name);
    const bool MayBeLast = Name == "class" && Shape.Attributes.size() == 2;
    Whole.Items.push_back(MayBeLast                            ? isClassLast(L, V)
                          : Name == "class" || Name == "names" ? flag(L.B, false)
                                                               : attributeIn(L, V, Name, Form));
  }
  return Whole;
}

const Value *attributeOf(const Value &V, std::string_view Name) {
  const auto Found = llvm::find(V.Names, Name);
  return V.Is == Value::Attributed && Found != V.Names.end() ? &V.Items[Found - V.Names.begin()]
                                                             : nullptr;
}

Value withAttribute(Lowering &L, Value V, const std::string &Name, const Value &New) {
  const bool Removes = New.isVoid();
  if (V.Is != Value::Attributed && Removes)
    return V;
  if (V.Is != Value::Attributed) {
    const ObjectShape *Class = std::exchange(V.Class, nullptr);
    const Value Inside = V.Is == Value::String ? asElements(L, V) : requireNotNull(L, V);
    V = {.Is = Value::Attributed, .Class = Class, .Items = {completed(L, Inside)}, .Names = {""}};
  }
  const Value *Old = attributeOf(V, Name), *IsLast = attributeOf(V, "class");
  if (Old && Old->Is == Value::Array && !Removes) // It would have another place if it were absent.
    L.guard(L.B.either(L.B.less(L.B.index(RCC_NULL), Old->Tag),
                       New.Is == Value::Array ? L.B.equal(New.Tag, RCC_NULL) : L.B.boolean(false)),
            {why::PassesAttributes, "attr<-"}, Assumption::Native);
  if (const Val Moved = IsLast && !Old && !Removes ? IsLast->Data->Items[0] : L.B.boolean(false);
      Moved.is(1))
    moveClass(L, V, V.Names.size() - 1, false);
  else if (!Moved.is(0))
    L.giveUp({why::PassesAttributes, "attr<-"});
  const std::ptrdiff_t Place = llvm::find(V.Names, Name) - V.Names.begin();
  V.Names.resize(std::max<std::size_t>(V.Names.size(), Place + 1), Name);
  V.Items.resize(V.Names.size());
  V.Items[Place] = Removes || (New.isScalar() && New.widestType() == RCC_STRING)
                       ? New
                       : completed(L, requireNotNull(L, New));
  V.Source = L.Walk.Current;
  if (Removes) {
    V.Names.erase(V.Names.begin() + Place);
    V.Items.erase(V.Items.begin() + Place);
  }
  if (V.Names.back() == "class" && V.Names.size() <= 3) // As a shape has them.
    moveClass(L, V, 1, V.Names.size() == 3);
  return V.Items.size() > 1 ? V : V.Items[0];
}

Value withClasses(Lowering &L, Value V, std::vector<std::string> Classes) {
  V.Class = Classes.empty() ? nullptr : intern({ObjectShape::Opaque, std::move(Classes)});
  const Value *Old = attributeOf(V, "class");
  return withAttribute(L, V, "class",
                       !V.Class ? voidValue(L.B, RCC_NULL)
                       : Old    ? *Old
                                : flag(L.B, false));
}

Value withClassLast(Lowering &L, const Value &V) {
  return V.Class && V.Is == Value::Attributed && V.Names.back() != "class"
             ? withAttribute(L, V, "class", flag(L.B, true))
             : V;
}

Value withLabelsLast(Lowering &L, const Value &V) {
  if (V.Is != Value::Attributed || !hasLabelsOrDimensions(V.Items[0]))
    return V;
  return withAttribute(L, withAttribute(L, V, "names", voidValue(L.B, RCC_NULL)), "names",
                       flag(L.B, false));
}

bool hasLabelsOrDimensions(const Value &V) {
  return V.Is == Value::List ? llvm::any_of(V.Names, std::not_fn(&std::string::empty))
                             : V.Is != Value::Array || V.Size.Names || V.Size.rank() > 0;
}

Value withAttributesOf(Lowering &L, Value V, const Value &Source) {
  if (Source.Is != Value::Attributed)
    return V;
  const bool IsFirst = V.Is != Value::Attributed;
  for (auto [Name, Item] : llvm::drop_begin(llvm::zip(Source.Names, Source.Items)))
    V = Name == "class" ? withClasses(L, V, Source.Class->Classes)
                        : withAttribute(L, V, Name, Item);
  if (const Value *IsLast = attributeOf(Source, "class"); IsLast && IsFirst)
    V = withAttribute(L, V, "class", *IsLast);
  return V;
}

std::optional<std::vector<std::string>> textsOf(const Lowering &L, const Value &Strings) {
  if (Strings.Is == Value::String)
    return std::vector{Strings.Text};
  if (!Strings.has(Elements::Registers) || Strings.widestType() != RCC_STRING ||
      !Strings.Tag.constant())
    return std::nullopt;
  std::vector<std::string> Texts;
  for (const Val Item : Strings.Data->Items) {
    const ir::Op *Read = Item.Def->Symbol == rt::Ascii ? Item.Def->Operands[0] : nullptr;
    if (!Read || !Read->is(ir::Opcode::Input))
      return std::nullopt;
    const auto &[Where, Seen] = std::tie(L.Result.Inputs[Read->Slot.Number].Where,
                                         L.Result.Inputs[Read->Slot.Number].Expected);
    if (Where.Scope != Place::Constant && Seen.Is != InputType::String)
      return std::nullopt;
    Texts.push_back(Where.Scope == Place::Constant && !Where.Literal ? Where.Name : Seen.Text);
  }
  return Texts;
}

std::optional<std::vector<std::string>> textsOfNames(Lowering &L, const Value &V) {
  const Labels &Names = V.Size.Names;
  const std::int64_t First = Names.Is == Labels::OfVector ? Names.First.constant().value_or(0) : 0;
  const auto [Skipped, Source] = std::div(First, std::int64_t{RCC_LABEL_SOURCES});
  const auto [Number, Dimension] = std::div(Source - 1, std::int64_t{RCC_OWN_STRINGS + 1});
  if (Source == 0 || Source >= RCC_FIRST_MET_SOURCE ||
      (Dimension != RCC_OWN_STRINGS && L.Result.Inputs[Number].Expected.Rank > 0))
    return std::nullopt;
  const Step Texts{Dimension == RCC_OWN_STRINGS ? Step::Strings : Step::Names};
  std::optional<std::vector<std::string>> All =
      namesAt(L, L.Result.Inputs[Number].Where.below(Texts));
  const std::int64_t Count = V.Size.Length.constant().value_or(All ? std::ssize(*All) : 0);
  if (!All || Skipped + Count > std::ssize(*All) ||
      !L.speculate(L.B.equal(V.Size.Length, Count), why::NamesVary, Assumption::SameLength))
    return std::nullopt;
  return llvm::ArrayRef(*All).slice(Skipped, Count).vec();
}

Value stringsOf(Lowering &L, llvm::ArrayRef<std::string> Texts) {
  if (Texts.size() == 1)
    return {.Is = Value::String, .Text = Texts[0]};
  if (Texts.size() > RCC_SHORT_LENGTH)
    L.giveUp(why::ClassUnknown);
  std::vector<Val> Items;
  for (const std::string &Text : Texts)
    Items.push_back(referenceTo(L, {.Text = Text}));
  return registers(L.B, std::move(Items), L.B.index(RCC_STRING), {L.B.index(std::ssize(Texts))});
}

} // namespace rcc
