// Guesses.cpp: a wrong guess costs a new version, so it draws on all that is at hand.
//
// The host surveys the lists that are inputs, and a list that the region makes is described as it
// is made. Where neither tells of a field, any list in the frame that has the name may.
#include "frontend/lower/Guesses.h"

#include "frontend/lower/Objects.h"

namespace rcc {
namespace {

const std::map<std::string, Guess> &fieldsInFrame(Lowering &L) {
  if (L.Seen.Found)
    return *L.Seen.Found;
  std::map<std::string, Guess> &All = L.Seen.Found.emplace();
  const Function &Root = L.Whole.root();
  for (const std::string &Variable : llvm::concat<const std::string>(Root.Formals, Root.Assigned))
    if (const HeapProfile *Lists =
            Variable == "..." ? nullptr : L.Inputs.survey({.Name = Variable}))
      for (const ListProfile &List : *Lists)
        for (const auto &[Name, Field] : List.Fields)
          All[Name].absorb(Field);
  return All;
}

Guess fieldIn(const std::map<std::string, Guess> &Fields, const std::string &Name) {
  const auto Found = Fields.find(Name);
  return Found == Fields.end() ? Guess() : Found->second;
}

bool isTestedForNull(const Function &Code, const std::string &Name) {
  return llvm::any_of(Code.Nodes, [&](const Node *N) {
    return N->isCallOf("is.null") && N->size() == 1 && N->last().needsCode() &&
           N->last().size() == 2 && N->last().last().Name == Name;
  });
}

} // namespace

TypeProfile profileOf(const Value &V) {
  if (V.Is == Value::String)
    return {.Type = RCC_STRING, .IsScalar = true};
  if (V.isVoid())
    return {RCC_NULL};
  if (V.Is != Value::Array || V.isList() || !V.Size.Extents.empty())
    return {RCC_LIST};
  TypeProfile Form{V.widestType(), V.isScalar(), V.Size.isMatrix(), static_cast<bool>(V.Size.Names),
                   V.Tag.Bounds.Low <= RCC_NULL};
  Form.MayBeNarrower = Form.isBareNumber() && !V.Tag.constant();
  if (!Form.IsMatrix && !Form.MayBeNull)
    Form.Length = TypeProfile::lengthIfFew(Form.Type, V.Size.Length.constant().value_or(0));
  return Form;
}

// A value that is boxed for want of a profile says nothing.
Guess guessFrom(Lowering &L, const Value &V) {
  const ListProfile *Inside = contentsOf(L, V);
  return V.Is == Value::Boxed && !Inside ? Guess() : Guess{profileOf(V), Inside};
}

const ListProfile *contentsOf(Lowering &L, const Value &List) {
  if (List.isBoxedInput()) {
    const HeapProfile *Lists = L.Inputs.survey(L.Result.Inputs[List.Input.value()].Where);
    return Lists ? &Lists->front() : nullptr;
  }
  if (List.Is == Value::Attributed) {
    const ListProfile *Inside = contentsOf(L, List.Items[0]);
    ListProfile &Object = L.Seen.Lists.emplace_back(Inside ? *Inside : ListProfile());
    Object.Shapes = {{shapeOfAttributed(List)}};
    return &Object;
  }
  if (List.Is != Value::List)
    return List.Like;
  ListProfile Record{.Shapes = {{plainShape()}}};
  for (auto [Name, Item] : llvm::zip(List.Names, List.Items)) {
    const Guess Each = guessFrom(L, Item);
    Record.Items.absorb(Each);
    if (!Name.empty())
      Record.Fields.emplace(Name, Each);
  }
  return &L.Seen.Lists.emplace_back(std::move(Record));
}

const ListProfile *listOf(Lowering &L, const Guess &Item, const ListProfile *Others) {
  ListProfile &List =
      L.Seen.Lists.emplace_back(Others ? *Others : ListProfile{.Shapes = {{plainShape()}}});
  List.Items.absorb(Item);
  return &List;
}

Guess guessAtItems(Lowering &L, const Value &List) {
  const ListProfile *Contents = contentsOf(L, List);
  return Contents ? Contents->Items : Guess();
}

Guess guessAtField(Lowering &L, const Value &List, const std::string &Name) {
  const ListProfile *Contents = contentsOf(L, List);
  Guess Likely = Contents ? fieldIn(Contents->Fields, Name) : Guess();
  if (isTestedForNull(*L.Walk.Current->Owner, Name))
    Likely.absorb({{RCC_NULL}});
  if (Likely.Type.Type <= RCC_NULL)
    Likely.absorb(fieldIn(fieldsInFrame(L), Name));
  // What has the name elsewhere may be another thing altogether.
  Guess Both = Likely;
  Both.absorb(fieldIn(L.Seen.Stored, Name));
  return Both.Type.isAtomic() || !Likely.Type.isAtomic() ? Both : Likely;
}

Guess guessAtVariable(Lowering &L, const Value &Environment, const std::string &Name,
                      bool Inherits) {
  const ListProfile *Like = contentsOf(L, Environment);
  const HeapProfile *Found =
      Like && Like->Sample ? L.Inputs.survey(Like->Sample, Name, Inherits) : nullptr;
  Guess Likely = Found ? Found->front().Items : Guess();
  if (isTestedForNull(*L.Walk.Current->Owner, Name))
    Likely.absorb({{RCC_NULL}});
  if (Likely.Type.Type > RCC_NULL) // Another environment with this name may have no sample.
    L.Seen.Sampled.try_emplace(Name, Likely);
  else
    Likely.absorb(fieldIn(L.Seen.Sampled, Name));
  Guess Both = Likely;
  Both.absorb(fieldIn(L.Seen.Stored, Name));
  return Both.Type.isAtomic() || !Likely.Type.isAtomic() ? Both : Likely;
}

void noteField(Lowering &L, const std::string &Name, const Value &V) {
  L.Seen.Stored[Name].absorb(guessFrom(L, V));
}

} // namespace rcc
