// Library.cpp: reads R's own closures, to learn what the table of builtins does not say.
//
//   pmatch <- function(x, ...) .Internal(pmatch(x, ...))    # inlined, down to the .Internal()
//   is.element <- function(el, table) match(el, table, 0L) > 0L    # the same, and it needs no row
//   Sys.time <- function() .POSIXct(.Internal(Sys.time()))    # R runs it, but it sees no variable
#include "frontend/syntax/Library.h"

#include "frontend/syntax/Keywords.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace rcc {
namespace {

/// In a larger closure, the calls that inlining saves are a small part of the work.
constexpr int MostNodesInlined = 250;

constexpr TraitSet ReachesCaller = trait::SeesCaller | trait::Dispatches | trait::Evaluates;
constexpr TraitSet Reflective =
    ReachesCaller | trait::Discreet | trait::Quotes | trait::AssignsByName | trait::Recurs;

void recogniseKeywords(Node &N) {
  for (Argument &Part : N.Arguments)
    recogniseKeywords(*Part.Value);
  recogniseKeyword(N);
}

class Closure {
public:
  Closure(Host &R, const std::string &Package, Node &Literal)
      : R(R), Package(Package), Literal(Literal) {
    recogniseKeywords(Literal);
    for (const Argument &Formal : Literal.Arguments)
      Formals.insert(Formal.Name);
    forEachNode(Literal, [&](const Node &N) {
      ++Size;
      if ((N.Is == Form::Assign || N.Is == Form::For) && N[0].Is == Form::Symbol)
        Assigned.insert(N[0].Name);
      const bool Calls = N.Is == Form::Call;
      SeesCaller |= N.Is == Form::Foreign || (Calls && Formals.contains(N.Name)) ||
                    ((Calls || (N.Is == Form::Symbol && !Formals.contains(N.Name))) &&
                     hasTrait(N.Name, ReachesCaller));
      KeepsState |= N.Is == Form::SuperAssign || (N.Is == Form::Literal && &N != &Literal);
    });
  }

  bool mayBeInlined() const { return !SeesCaller && !KeepsState && Size <= MostNodesInlined; }

  /// Whether it does nothing but give a visible value for the values of its arguments.
  bool isPure() const {
    return mayBeInlined() && isVisible(Literal.last()) && arePure(Literal.Arguments);
  }

  bool SeesCaller = false;

private:
  static bool isVisible(const Node &N) {
    if (N.Is == Form::If)
      return N.size() == 3 && isVisible(N[1]) && isVisible(N[2]);
    if (N.Is == Form::Block || N.Is == Form::Return)
      return N.size() == 0 || isVisible(N.last());
    return N.Is <= Form::Call || N.Is == Form::Parentheses || N.Is == Form::And || N.Is == Form::Or;
  }

  bool arePure(llvm::ArrayRef<Argument> Parts) const {
    return llvm::all_of(Parts, [&](const Argument &Part) { return isPure(*Part.Value); });
  }

  bool isPure(const Node &N) const {
    if (N.Is == Form::Symbol)
      return Formals.contains(N.Name) || Assigned.contains(N.Name);
    if (N.Is == Form::Return && !isVisible(N))
      return false;
    if (N.Is == Form::Assign)
      for (const Node *Access = &N[0]; Access->needsCode(); Access = &(*Access)[0])
        if (Access->size() == 0 || !findBuiltin(Access->Name + "<-"))
          return false;
    if (N.Is != Form::Call)
      return arePure(N.Arguments);
    if (N.Name == ".Internal") {
      const Builtin *Outer = N.size() == 1 ? findBuiltin(N[0].Name) : nullptr;
      return Outer && Outer->isPure() && arePure(N[0].Arguments);
    }
    if (N.Name == "missing" || hasTrait(N.Name, trait::Signals))
      return true;
    const Builtin *Row = Assigned.contains(N.Name) ? nullptr : rowWithin(R, Package, N);
    return Row && Row->isPure() && !Row->has(trait::Deparses) &&
           arePure(llvm::ArrayRef(N.Arguments).take_front(N.Name == "$" ? 1 : N.size()));
  }

  Host &R;
  const std::string &Package;
  const Node &Literal;
  NameSet Formals, Assigned;
  int Size = 0;
  bool KeepsState = false;
};

std::optional<Builtin> derive(Host &R, const std::string &Package, const std::string &Name) {
  const Builtin *Listed = findBuiltin(Name);
  const std::unique_ptr<Node> Literal = R.readStandard(Package, Name);
  if (!Literal)
    return std::nullopt;
  const Closure Read(R, Package, *Literal);
  if (Listed ? !Read.mayBeInlined() : Read.SeesCaller)
    return std::nullopt;
  Builtin Row = Listed ? *Listed : Builtin{.Name = Name, .Formals = "..."};
  Row.Traits |= Package == "stats" ? trait::Stats : Package == "utils" ? trait::Utils : TraitSet();
  Row.Traits |= Listed || Read.isPure() ? trait::Derived : trait::Acts | trait::KeepsPromises;
  return Row;
}

} // namespace

const Builtin *rowFor(Host &R, const std::string &Package, const std::string &Name) {
  const Builtin *Listed = findBuiltin(Name);
  if (Listed ? Listed->has(trait::Internal) || Listed->package() != Package
             : hasTrait(Name, Reflective))
    return nullptr;
  if (Listed && (Listed->hasFastVersion() || !Listed->isPure() || Listed->has(trait::Deparses)))
    return Listed;
  static auto &Rows = *new std::map<std::pair<std::string, std::string>, std::optional<Builtin>>;
  // A closure that leads back to itself finds this entry, still empty.
  auto [Known, IsNew] = Rows.try_emplace({Package, Name});
  if (IsNew)
    Known->second = derive(R, Package, Known->first.second);
  const std::optional<Builtin> &Derived = Known->second;
  return Derived ? &*Derived : Listed;
}

const Builtin *rowWithin(Host &R, const std::string &Package, const Node &Call) {
  const std::string Home = !Call.Package.empty()           ? Call.Package
                           : R.defines(Package, Call.Name) ? Package
                                                           : "base";
  return rowFor(R, Home, Call.Name);
}

bool isPureGeneric(Host &R, const std::string &Package, const std::string &Name) {
  static auto &Verdicts = *new std::map<std::pair<std::string, std::string>, bool>;
  const auto [Known, IsNew] = Verdicts.try_emplace({Package, Name});
  if (const std::unique_ptr<Node> Literal = IsNew ? R.readStandard(Package, Name) : nullptr)
    Known->second = soleExpression(Literal->last()).isCallOf("UseMethod");
  return Known->second && !findBuiltin(Name);
}

const Builtin &rowOfInternal(const std::string &Name) {
  static auto &Rows = *new llvm::StringMap<Builtin>;
  auto &Entry = *Rows.try_emplace(Name).first;
  return Entry.second = {.Name = Entry.getKey(),
                         .Formals = "...",
                         .Traits = trait::Primitive | trait::DotInternal};
}

} // namespace rcc
