// Vectors.cpp: making, converting and subsetting vectors and lists.
#include "frontend/builtins/Lower.h"
#include "frontend/lower/Boxes.h"
#include "frontend/lower/Dimensions.h"
#include "frontend/lower/Evaluate.h"
#include "frontend/lower/Items.h"
#include "frontend/lower/Joining.h"
#include "frontend/lower/Labels.h"
#include "frontend/lower/Lists.h"
#include "frontend/lower/Records.h"
#include "frontend/lower/Stores.h"
#include "frontend/lower/Subscripts.h"

namespace rcc {

using ir::Builder;
using ir::Type;

namespace {

rcc_type typeNamed(Lowering &L, std::string_view Name) {
  constexpr std::pair<std::string_view, rcc_type> Modes[] = {
      {"logical", RCC_LOGICAL},  {"integer", RCC_INTEGER}, {"numeric", RCC_DOUBLE},
      {"double", RCC_DOUBLE},    {"complex", RCC_COMPLEX}, {"raw", RCC_RAW},
      {"character", RCC_STRING}, {"list", RCC_LIST}};
  for (auto [Mode, Type] : Modes)
    if (Mode == Name)
      return Type;
  L.giveUp({why::UnknownMode, Name});
}

Value combined(Lowering &L, std::vector<Value> Parts) {
  Builder &B = L.B;
  unifyKinds(L, Parts);
  Val Tag = commonTag(L, Parts), Length = B.index(0);
  std::erase_if(Parts, [](const Value &Part) { return Part.isVoid(); });
  if (Parts.empty())
    return voidValue(B, RCC_NULL);
  if (Parts.size() == 1)
    return reshape(L, Parts[0], {Parts[0].Size.Length});
  for (const Value &Part : Parts)
    Length = B.add(Length, lengthOf(B, Part));
  Length = requireLength(L, Length);

  auto IsFixed = [&](const Value &Part) { return lengthOf(B, Part).constant().has_value(); };
  if (Length.constant().value_or(ir::IntMax) <= RCC_SHORT_LENGTH && llvm::all_of(Parts, IsFixed)) {
    std::vector<Val> Items;
    for (const Value &Part : Parts)
      forEachIndex(L, Part.Size.Length,
                   [&](Val Index) { Items.push_back(elementAt(B, Part, linear(Index))); });
    return registers(B, std::move(Items), Tag, {Length});
  }
  Storage *Whole = allocate(L, static_cast<rcc_type>(Tag.Bounds.High), Length);
  storeInOrder(L, *Whole, B.index(0), Parts);
  return inMemory(B, Whole, Tag, {Length});
}

} // namespace

Value lowerCombine(Lowering &L, const Invocation &Call) {
  std::vector<Value> Parts;
  std::vector<std::string> Names;
  bool HasNames = false, AreScalars = true;
  for (const Actual &Given : Call.Dots) {
    if (Given.Name.size() > 1 &&
        llvm::any_of(std::array{"recursive", "use.names"},
                     [&](llvm::StringRef Option) { return Option.starts_with(Given.Name); }))
      L.giveUp({why::PassesArgument, "c", Given.Name});
    const Value &Part = Parts.emplace_back(asElements(L, Given.Known));
    Names.push_back(Given.Name);
    HasNames |= !Given.Name.empty();
    AreScalars &= Part.isScalar() && Part.Tag.Bounds.Low > RCC_NULL;
  }
  Value Whole = combined(L, std::move(Parts));
  if (HasNames && !Whole.isVoid())
    Whole.Size.Names = AreScalars ? constantNames(L, Names) : Labels{Labels::Unknown};
  return Whole;
}

Value lowerList(Lowering &L, const Invocation &Call) {
  Value List{.Is = Value::List};
  for (const Actual &Item : Call.Dots) {
    if (Item.Known.Is == Value::Missing)
      L.giveUp(why::EmptyArgument);
    List.Items.push_back(completed(L, Item.Known));
    List.Names.push_back(Item.Name);
  }
  return List;
}

Value lowerAsList(Lowering &L, const Invocation &Call) {
  Value X = Call["x"];
  if (X.Is == Value::List || isOfItems(X))
    return X;
  const std::optional<Value> Record = spreadOut(L, X);
  if (!Record || Record->Items.empty())
    L.giveUp(why::NamesVary);
  return *Record;
}

Value lowerUnlist(Lowering &L, const Invocation &Call) {
  Call.forbid({"recursive"});
  Val KeepsNames = requireFlag(L, Call["use.names"]);
  Value X = Call["x"];
  if (X.Is != Value::List)
    return isOfItems(X) ? flattened(L, X) : X.Is == Value::Array ? X : Call.atomic("x");
  if (!KeepsNames.constant())
    L.giveUp(why::FlattensNamed);
  std::vector<Actual> Parts;
  for (auto [Name, Item] : llvm::zip(X.Names, X.Items)) {
    if (Item.isList())
      L.giveUp(why::FlattensNested);
    Parts.push_back({KeepsNames.is(1) ? Name : "", nullptr, Item});
  }
  Value Whole = lowerCombine(L, {L, Call.Row, Call.Call, {}, Parts});
  Whole.IsCopy = true;
  return Whole;
}

Value lowerVector(Lowering &L, const Invocation &Call) {
  std::string Mode(Call.Row.Name);
  if (Mode == "vector")
    Mode = Call["mode"].Text;
  rcc_type Type = typeNamed(L, Mode);
  Val Blank = Type == RCC_LIST     ? nullObject(L.B)
              : Type == RCC_STRING ? emptyString(L.B)
                                   : L.B.boolean(false);
  return filled(L, Blank, L.B.index(Type), {requireCount(L, Call["length"])});
}

Value lowerCoerce(Lowering &L, const Invocation &Call) {
  Builder &B = L.B;
  Value X = asVector(L, Call["x"]);
  if (Call.Row.Name == "as.vector")
    return X;
  X = requireNumbers(L, X);
  rcc_type To = typeNamed(L, Call.Row.Name.substr(std::string_view("as.").size()));
  if (X.widestType() == To) {
    X.Tag = B.index(To);
    return X;
  }
  return mapElements(L, {X}, B.index(To), [&L, To](llvm::ArrayRef<Val> Items) {
    return To == RCC_LOGICAL   ? asLogical(L.B, Items[0])
           : To == RCC_INTEGER ? toInteger(L, Items[0])
                               : Items[0];
  });
}

Value lowerSubset(Lowering &L, const Invocation &Call) {
  std::vector<Value> Subscripts = Call.unnamedDots();
  dropZeros(L, Call.Call, Subscripts);
  if (const Value List = Call["x"];
      isOfItems(List) && Subscripts.size() == 1 && !Call.has("drop")) {
    Value Some = completed(L, subsetVector(L, requireNotNull(L, List), Subscripts[0]));
    Some.Like = List.Like;
    return Some;
  }
  Value X = Call.atomic("x");
  if (Subscripts.size() == 1 && !Call.has("drop"))
    return subsetVector(L, X, Subscripts[0]);
  Val Drop = requireFlag(L, Call["drop"]);
  if (Subscripts.size() < 2 || !Drop.constant())
    L.giveUp(why::DropVaries);
  if (Subscripts.size() == 2 && Drop.is(1) && llvm::none_of(Subscripts, selectsOne) &&
      consumerOf(Call, "%*%", 0)) {
    // `m[, 1:j] %*% w` makes a column of what `j == 1` drops, so whether it did need not be known.
    Value Block = subsetMatrix(L, X, Subscripts[0], Subscripts[1], false);
    return Block.Size.Rows.is(1) || Block.Size.Columns.is(1) ? dropDimensions(L, Block) : Block;
  }
  return subsetArray(L, X, Subscripts, Drop.is(1));
}

Value lowerElement(Lowering &L, const Invocation &Call) {
  std::vector<Value> Subscripts = Call.unnamedDots();
  if (Call["x"].Is == Value::List && Subscripts.size() == 1)
    return readField(L, Call["x"], Subscripts[0], false);
  Value X = isOfItems(Call["x"]) ? requireNotNull(L, Call["x"]) : Call.atomic("x");
  if (Subscripts.empty() || !llvm::all_of(Subscripts, selectsOne))
    L.giveUp(why::ElementNeedsSingles);
  if (Subscripts.size() > 1)
    return subsetArray(L, X, Subscripts, true);
  Val Index = L.check(positionOf(L, Subscripts[0]), X.Size.Length, why::OutOfBounds);
  return itemOfSequence(L, X, Index);
}

Value lowerField(Lowering &L, const Invocation &Call) {
  const Node &N = Call.Call;
  if (!N.isCallOf("$") || N.size() != 2 || (N[1].Is != Form::Symbol && N[1].Is != Form::String))
    L.giveUp({why::CallsInWayOfR, "$"});
  Value Whole;
  {
    Scoped Glanced(L.Lazy.Glanced, &N);
    Whole = evaluate(L, N[0]);
  }
  return selectField(L, Whole, N[1].Name);
}

} // namespace rcc
