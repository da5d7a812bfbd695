#include "bridge/package/Versions.h"

#include "bridge/profile/Inputs.h"
#include "frontend/syntax/Builtin.h"
#include "runtime/Task.h"

namespace rcc::package {
namespace {

/// An argument is only a sample of its type, so its size and its value must guide nothing.
class DeclaredTypes final : public Observer {
public:
  DeclaredTypes(Observer &Samples, bool IsCautious) : Samples(Samples), IsCautious(IsCautious) {}

  InputType observe(const Place &Where) override {
    InputType Seen = Samples.observe(Where);
    if (Where.Scope == Place::Frame && Seen.Is == InputType::Array) {
      Seen.IsNatural = !IsCautious && Seen.Length == 1 && Seen.Type == RCC_INTEGER;
      Seen.Hint.Length = Seen.Hint.Rows = Seen.Hint.Columns = Seen.Hint.Number = RCC_NAN;
    }
    return Seen;
  }
  std::shared_ptr<const HeapProfile> survey(const Place &Where) override {
    return Samples.survey(Where);
  }
  std::shared_ptr<const HeapProfile> survey(Handle Sample, const std::string &Name,
                                            bool Inherits) override {
    return Samples.survey(Sample, Name, Inherits);
  }
  Handle constantOf(llvm::ArrayRef<std::string> Strings) override {
    return Samples.constantOf(Strings);
  }

private:
  Observer &Samples;
  bool IsCautious;
};

/// Without any of the others, a version would do no more, or would need R's objects.
bool isBet(Assumption Assumed) {
  using enum Assumption;
  return !llvm::is_contained(
      {None, KeepsRank, DropsRank, Unlabelled, Rare, Typed, Alike, Native, Quiet, Kernel}, Assumed);
}

std::optional<Refusal> whyUseless(const Region &Plan) {
  if (Plan.Is != Region::Compiled)
    return refusalOf(Plan.Guards[Plan.OnlyGuard]);
  if (Plan.Outlook.SureExit)
    return refusalOf(Plan.Guards[*Plan.Outlook.SureExit]);
  const Guard *Gap = nullptr;
  for (const int Number : Plan.LiveGuards) {
    if (Plan.Guards[Number].Then == Guard::Proceed)
      return Plan.Unportable;
    Gap = Plan.Guards[Number].IsGap ? &Plan.Guards[Number] : Gap;
  }
  return Gap ? refusalOf(*Gap) : Plan.Unportable;
}

/// The node of the root that leads to `Wanted`.
const Node *anchorOf(const Function &Root, const Node &Wanted) {
  const Function *Outermost = Wanted.Owner;
  while (Outermost->Parent)
    Outermost = Outermost->Parent;
  auto Calls = [&](const Node *Each) { return Each->Callee == Outermost; };
  auto MayReach = [](const Node *Each) { return Each->Callee && Each->Does.SuperAssigns; };
  auto Found = llvm::find_if(Root.Nodes, Calls);
  Found = Found != Root.Nodes.end() ? Found : llvm::find_if(Root.Nodes, MayReach);
  return Found != Root.Nodes.end() ? *Found : &Wanted;
}

} // namespace

Refusal refusalOf(const Guard &Way) {
  const bool HasEffect = Way.At->Is == Form::Call && Way.At->Row && Way.At->Row->has(trait::Prints);
  return {Way.At, Way.Statement ? Way.Statement->At : Way.At,
          HasEffect ? why::RepeatsEffect
          : Way.Why ? Way.Why
                    : why::NoFastVersion};
}

Refusal refusalOf(const Function &Code, Reason Why) {
  const Node &Body = Code.body();
  const Node *Last = Body.Is == Form::Block && Body.size() > 0 ? &Body.last() : &Body;
  return {Last, Last, std::move(Why)};
}

std::vector<Region> planVersions(CompiledFunction &Code, const Scopes &Around, SEXP Frame,
                                 const std::string &Stem) {
  if (const std::optional<Refusal> &Why = Code.Whole.refusal())
    throw Refusal(*Why);
  if (const Node *Write = Code.Whole.outsideWrite())
    throw Refusal{Write,
                  anchorOf(Code.function(), *Write),
                  {why::RepeatsAssignment, Write->assignedVariable().Name}};

  const CallFrame Call{&Code, Frame, R_NilValue};
  const Variation Unknown;
  FrameObserver Samples(Call, Around, {}, Unknown);
  RegionOptions Options{.StackLimit = Task(nullptr).stack_limit, .IsPortable = true};
  auto Plan = [&](std::size_t Version) {
    DeclaredTypes Values(Samples, Version > 0);
    Options.Prefix = prefixOf(Stem, Version);
    return buildRegion(Code.Whole, Code.function().Points.front(), Values, Options).value();
  };
  auto DropsBets = [&](const Region &Latest) {
    const std::size_t Before = Options.Blacklist.size();
    for (const int Number : Latest.LiveGuards)
      if (const Speculation &Assumed = Latest.Guards[Number].Assumed; isBet(Assumed.second))
        Options.Blacklist.insert(Assumed);
    return Options.Blacklist.size() > Before;
  };

  std::vector<Region> Versions = {Plan(0)};
  if (std::optional<Refusal> Why = whyUseless(Versions[0]))
    throw Refusal(*Why);
  auto IsNatural = [](const Input &Each) {
    return Each.Where.Scope == Place::Frame && Each.Expected.IsNatural;
  };
  // To do without one bet may be to make a weaker one.
  for (bool GoesOn = DropsBets(Versions[0]) || llvm::any_of(Versions[0].Inputs, IsNatural); GoesOn;
       GoesOn = DropsBets(Versions.back())) {
    Region Next = Plan(1);
    if (whyUseless(Next))
      break;
    Versions.resize(2);
    Versions.back() = std::move(Next);
  }
  return Versions;
}

} // namespace rcc::package
