#include "bridge/tiering/Outline.h"

#include "frontend/syntax/Keywords.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {
namespace {

std::size_t positionIn(const Node &Parent, const Node &Child) {
  return llvm::find_if(Parent.Arguments,
                       [&](const Argument &Part) { return Part.Value.get() == &Child; }) -
         Parent.Arguments.begin();
}

} // namespace

Outline::Outline(SEXP Formals, SEXP Body) : Literal(readFunction(Formals, Body)) {
  for (Argument &Part : Literal->Arguments)
    number(*Part.Value, nullptr);
  for (const Argument &Formal : llvm::drop_end(Literal->Arguments))
    Locals.insert(Formal.Name);
}

void Outline::number(Node &N, const Node *Parent) {
  N.Id = static_cast<int>(Nodes.size());
  Nodes.push_back(&N);
  Parents.push_back(Parent);
  Sizes.push_back(N.Is != Form::Literal);
  if (N.Is == Form::Literal)
    return forEachNode(N, [&](const Node &) { ++Sizes.back(); });
  for (Argument &Part : N.Arguments) {
    number(*Part.Value, &N);
    Sizes[N.Id] += sizeOf(*Part.Value);
  }
  recogniseKeyword(N);
  HasLoop |= N.isLoop();
  // R's compiler also takes `assign("x", value)` for an assignment.
  const bool AssignsByName =
      isCallWith(N, trait::AssignsByName) && N.size() > 0 && N[0].Is == Form::String;
  if (N.Is == Form::Assign || N.Is == Form::For || AssignsByName)
    Locals.insert(N.assignedVariable().Name);
  Locals.erase("");
}

bool Outline::isStatement(const Node &N) const {
  const Node *Parent = parentOf(N);
  if (!Parent)
    return &N == &body();
  return (Parent->Is == Form::Block || (Parent->Is == Form::If && &N != &(*Parent)[0]) ||
          (Parent->isLoop() && &N == &Parent->last())) &&
         isStatement(*Parent);
}

bool Outline::isTail(const Node &Statement) const {
  return !following(Statement) && !loopAround({Position::Before, &Statement});
}

const Node *Outline::loopAround(Position Here) const {
  const Node *Around = Here.Is == Position::Head ? Here.At : parentOf(*Here.At);
  while (Around && !Around->isLoop())
    Around = parentOf(*Around);
  return Around;
}

const Node *Outline::following(const Node &Statement) const {
  const Node *Parent = parentOf(Statement);
  if (!Parent || Parent->isLoop())
    return nullptr;
  if (Parent->Is == Form::Block && &Statement != &Parent->last())
    return &(*Parent)[positionIn(*Parent, Statement) + 1];
  return following(*Parent);
}

SEXP Outline::sourceReferenceOf(const Node &N) const {
  const Node *Parent = parentOf(N);
  if (!Parent)
    return R_NilValue;
  SEXP All = Rf_getAttrib(sourceOf(*Parent), Rf_install("srcref"));
  const auto Position = static_cast<R_xlen_t>(positionIn(*Parent, N)) + 1;
  return TYPEOF(All) == VECSXP && Position < XLENGTH(All) ? VECTOR_ELT(All, Position)
                                                          : sourceReferenceOf(*Parent);
}

} // namespace rcc
