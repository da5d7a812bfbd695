// Feedback.cpp: each program has a tree of its own, so calls are matched by R's object for them.
#include "bridge/tiering/Feedback.h"

#include "llvm/ADT/SetVector.h"

namespace rcc {
namespace {

llvm::SetVector<const Body *> calleesOf(const Body &Caller) {
  llvm::SetVector<const Body *> All;
  All.insert(&Caller);
  for (std::size_t Next = 0; Next < All.size(); ++Next)
    for (const Redirection &Exchange : llvm::make_second_range(All[Next]->Redirections))
      for (const Redirection::Met &Each : Exchange.Known)
        if (Each.Callee)
          All.insert(Each.Callee);
  return All;
}

/// The others are about the region that made them.
bool isAboutValues(Assumption Assumed) {
  using enum Assumption;
  return !llvm::is_contained(
      {Eager, Rare, Unjournaled, Hoisted, Invariant, ByRows, DrawnAhead, Kernel, WorthCopying},
      Assumed);
}

} // namespace

void learnFromCallees(CompiledFunction &Code, const Body &Caller) {
  llvm::DenseMap<Handle, const Node *> Own;
  for (const Function &Each : Code.Whole.functions())
    for (const Node *N : Each.Nodes)
      if (N->needsCode() && !Each.IsPrelude)
        Own[N->Source] = N;
  for (const Body *Callee : calleesOf(Caller))
    for (const std::unique_ptr<CompiledFunction> &Other : Callee->Native.functions()) {
      for (const auto &[Site, Seen] : Other->Types)
        if (const Node *N = Own.lookup(Site.At->Source); N && Seen.Type > RCC_NULL)
          if (TypeProfile &Known = Code.Types[{N, Site.Is}]; Known.Type <= RCC_NULL)
            Known = Known.commonTo(Seen);
      for (const auto &[Site, Guess] : Other->Guessed)
        if (const Node *N = Own.lookup(Site.At->Source))
          Code.Guessed.try_emplace({N, Site.Is}, Guess);
      for (const auto &[Site, Profile] : Other->Shapes)
        for (const ObjectShape *Each : Profile.Seen) // A function's is about its own program.
          if (const Node *N = Own.lookup(Site.At->Source); N && Each->Is != ObjectShape::Function)
            Code.Shapes[{N, Site.Is}].add(Each);
      for (const auto &[At, Assumed] : Other->Blacklist)
        if (const Node *N = Own.lookup(At->Source); N && isAboutValues(Assumed))
          Code.Blacklist.emplace(N, Assumed);
    }
}

} // namespace rcc
