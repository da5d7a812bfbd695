#include "analysis/interpret/Term.h"

namespace rcc::analysis {

Terms::Terms() {
  Undefined = fresh({.Is = Term::Undefined});
  Varying = fresh({.Is = Term::Varying});
  Nil = fresh({.Is = Term::Nil, .IsPointer = true, .Types = type::Null});
  Null = fresh({.Is = Term::Null, .IsPointer = true, .Types = 0});
}

const Term *Terms::fresh(Term Like) {
  Like.Id = size();
  for (const Term *Operand : {Like.A, Like.B})
    if (Operand)
      Like.Depth = std::max(Like.Depth, Operand->Depth + 1);
  if (Like.IsPointer && Like.A)
    Like.Root = Like.A->Root;
  Term &New = All.emplace_back(std::move(Like));
  if (New.Is == Term::Parameter)
    New.Root = &New;
  return &New;
}

const Term *Terms::shared(Term Like) {
  const Term *&Entry = Known[{Like.Is, Like.Number, Like.A, Like.B}];
  return Entry ? Entry : Entry = fresh(std::move(Like));
}

const Term *Terms::integer(std::int64_t Number) {
  return shared({.Is = Term::Integer, .Number = Number, .Bounds = Ranges::only(Number)});
}

const Term *Terms::text(Term::Kind Is, llvm::StringRef Text) {
  const llvm::StringRef Kept = Texts.insert(Text).first->getKey();
  return shared({.Is = Is,
                 .Number = std::bit_cast<std::int64_t>(Kept.data()),
                 .IsPointer = true,
                 .Types = Is == Term::Symbol  ? type::Symbol
                          : Is == Term::Chars ? type::Chars
                                              : type::Any,
                 .Text = Kept});
}

const Term *Terms::parameter(unsigned Position, bool IsPointer) {
  return shared({.Is = Term::Parameter, .Number = Position, .IsPointer = IsPointer});
}

const Term *Terms::alike(const void *What, const Term *A, const Term *B) {
  auto Plain = [](const Term *Of) { return Of && Of->Like ? Of->Like : Of; };
  return shared({Term::Alike, std::bit_cast<std::int64_t>(What), Plain(A), Plain(B)});
}

} // namespace rcc::analysis
