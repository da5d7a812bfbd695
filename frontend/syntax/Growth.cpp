// Growth.cpp: the functions and the effects that only lowering finds, since they depend on values.
//
//   total <- total + part       # calls `+.moments`, if that is the class of `total`
//   sim$now <- t                # changes what a caller reads, if `sim` is an environment
//
// Lowering goes on with what it has taken for granted, and is done again if that has changed. All
// of this only ever adds, so it comes to an end, and earlier versions stay right.
#include "frontend/syntax/Flow.h"
#include "frontend/syntax/Resolver.h"

#include "llvm/ADT/STLExtras.h"

namespace rcc {

const Function *Program::admit(Handle Code, const std::string &Name, int Scope,
                               const NameSet *Captured) {
  constexpr std::size_t MostFunctions = 400, MostNodes = 2000;
  constexpr int Depth = 2;
  const std::size_t First = Functions.size(), NamesBefore = Shared.size() + Borrowed.size();
  std::unique_ptr<Node> Tree = R.read(Code);
  if (First > MostFunctions || Scope < 0 || sizeOf(*Tree) > MostNodes)
    return nullptr;
  Function &Added = add(std::move(Tree), Name, Scope);
  Added.Captured = Captured;
  if (!Captured)
    Closures[{Code, Scope}] = &Added;
  const bool WasExposed = IsExposed;
  try {
    Resolver(*this, Added, nullptr, Depth).resolve();
    resolvePassed();
  } catch (const Refusal &) {
    Added.Points.clear();
  }
  findRecursions(First);
  findEffects(First);
  if (IsExposed != WasExposed)
    keepAllLive(Functions.front());
  HasGrown |= IsExposed != WasExposed || Shared.size() + Borrowed.size() != NamesBefore;
  return Added.Points.empty() ? nullptr : &Added;
}

const Function *Program::admit(const FoundFunction &Found, const std::string &Name) {
  const auto Known = Closures.find({Found.Code, Found.Scope});
  if (Known == Closures.end())
    return admit(Found.Code, Name, Found.Scope, nullptr);
  return Known->second->Points.empty() ? nullptr : Known->second;
}

const Function *Program::admit(Handle Code, Handle Top, const NameSet &Captured) {
  const auto [Known, IsNew] = Detached.try_emplace({Code, Top, Captured});
  if (IsNew)
    Known->second =
        admit(Code, "function", Top ? R.scopeOf(Top) : 0, &std::get<NameSet>(Known->first));
  return Known->second;
}

void Program::noteCall(const Node &N, const Function &Callee) {
  if (Callee.IsPrelude || llvm::is_contained(N.Reaches, &Callee))
    return;
  Node &Call = const_cast<Node &>(N);
  Call.Reaches.push_back(&Callee);
  const Effects Before = N.Does;
  updateEffects(Call);
  HasGrown |= N.Does != Before;
  if (isRecursive(Callee, false)) { // At once, or lowering would inline it without end.
    HasGrown |= !Callee.CallsItself || !N.Owner->CallsItself;
    findRecursions();
  }
}

void Program::noteRead(const Node &N) {
  HasGrown |= !std::exchange(const_cast<Node &>(N).ReadsHeap, true) && !N.Does.ReadsShared;
}

void Program::noteWrite(const Node &N) {
  HasGrown |= !std::exchange(const_cast<Node &>(N).WritesHeap, true) && !N.Does.SuperAssigns;
}

void Program::keepFrame(const Function &Code) {
  if (Code.KeepsFrame)
    return;
  Function &Kept = const_cast<Function &>(Code);
  Kept.KeepsFrame = HasGrown = true;
  IsExposed |= &Code == &root();
  keepAllLive(Kept);
  if (Code.Parent)
    keepFrame(*Code.Parent);
}

bool Program::settle() {
  if (HasGrown)
    findEffects();
  return std::exchange(HasGrown, false);
}

} // namespace rcc
