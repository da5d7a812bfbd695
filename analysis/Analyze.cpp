// Analyze.cpp: the order of work. Each function is interpreted once, after those that it calls.
// Then the ones that R can call are picked out.
#include "analysis/Analyze.h"

#include "analysis/Annotations.h"
#include "analysis/Registration.h"
#include "analysis/interpret/Interpreter.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace rcc::analysis {
namespace {

constexpr unsigned MostRounds = 6;

/// Fits whatever the function does.
Summary worstCase(const Program &Whole, const Definition &Of) {
  Summary Any{.Returns = true,
              .Number = Ranges::all(),
              .Raises = Raising::Unknown,
              .HasOtherMessages = true,
              .WritesElsewhere = true,
              .Reshapes = Whole.MayReshape && Of.ConcernsObjects};
  if (Of.Code->getReturnType()->isPointerTy())
    Any.Result.emplace_back();
  Any.Arguments.assign(Of.Code->arg_size(), {.IsLost = true});
  return Any;
}

class Analyzer {
public:
  explicit Analyzer(ArrayRef<Module *> Modules) : Whole(Modules) {
    for (const std::vector<Definition *> &Group : Whole.Groups)
      interpretGroup(Group);
  }

  Report report(std::vector<CallSite> CallSites) {
    Report All{.CallSites = std::move(CallSites)};
    for (auto &[Row, Target] : findRegistrations(Whole)) {
      if (Target) {
        Entries[Target].Through = Row.Through;
        Entries[Target].Names.push_back(Row.Name);
      }
      Named[Row.Name] = Target;
      All.Registrations.push_back(std::move(Row));
    }
    for (const Definition &Each : Whole.Definitions) {
      if (Each.Code->hasExternalLinkage())
        Named.try_emplace(Each.Code->getName(), &Each);
      for (const Definition *Callee : Each.Callees)
        Callers[Callee].push_back(Each.Code->getName().str());
    }
    for (CallSite &Site : All.CallSites)
      if (const Definition *Target = Named.lookup(Site.Name)) {
        Site.Function = Target->Code->getName();
        Entries.try_emplace(Target, Entry{Site.Through});
      }
    for (const Definition &Each : Whole.Definitions) {
      if (Each.Code->hasAvailableExternallyLinkage())
        continue;
      All.Functions.push_back(nodeOf(Each));
      if (const std::optional<Interface> Through = interfaceOf(Each, !All.Registrations.empty()))
        All.Routines.push_back(routineOf(Each, All.Functions.back(), *Through));
    }
    return All;
  }

private:
  struct Entry {
    Interface Through;
    std::vector<std::string> Names;
  };

  /// False if nothing has changed.
  bool interpret(const Definition &Function) {
    Interpreter Machine(Whole, Known, Function);
    const bool IsComplete = Machine.run();
    Summary New = IsComplete ? std::move(Machine.Shared.Found) : worstCase(Whole, Function);
    Finding &Old = Known[&Function];
    Old.IsComplete = IsComplete;
    Old.Cost = Machine.Shared.Steps;
    Old.Height = Machine.Height;
    return std::exchange(Old.Found, New) != New;
  }

  /// Recursive functions start out as never returning, and are run until their summaries settle.
  void interpretGroup(ArrayRef<Definition *> Group) {
    for (const Definition *Each : Group) {
      Known[Each].Graph = std::make_unique<FlowGraph>(Whole, *Each->Code);
      Known[Each].Found.Arguments.resize(Each->Code->arg_size());
    }
    for (unsigned Round = 0; Round < MostRounds; ++Round) {
      bool HasChanged = false;
      for (const Definition *Each : Group)
        HasChanged |= interpret(*Each);
      if (!HasChanged || !Group[0]->IsRecursive)
        return;
    }
    for (const Definition *Each : Group)
      Known[Each].Found = worstCase(Whole, *Each);
    for (const Definition *Each : Group)
      interpret(*Each);
  }

  static StringRef typeOf(const Argument &Parameter) {
    return Parameter.getParent()
        ->getAttributes()
        .getParamAttr(Parameter.getArgNo(), TypeAttribute)
        .getValueAsString();
  }

  /// The R types that .C passes as the parameter; none if it cannot be one of .C's.
  TypeSet typesForC(const Definition &Function, const Argument &Parameter) const {
    const Use &Used = Known.at(&Function).Found.Arguments[Parameter.getArgNo()];
    if (typeOf(Parameter).empty())
      return !Parameter.getType()->isPointerTy() || Used.IsObject ? 0
             : isSingle(Used.Accessed)                            ? Used.Accessed
                                                                  : type::Any;
    return StringSwitch<TypeSet>(typeOf(Parameter))
        .Cases({"double *", "float *"}, type::Double)
        .Case("int *", type::Whole)
        .Case("Rcomplex *", type::Complex)
        .Case("char **", type::Character)
        .Case("unsigned char *", type::Raw)
        .Default(0);
  }

  bool takesAndGivesObjects(const Definition &Function) const {
    const llvm::Function &Code = *Function.Code;
    if (const Attribute Result = Code.getAttributes().getRetAttrs().getAttribute(TypeAttribute);
        Result.isValid())
      return Result.getValueAsString() == ObjectType &&
             all_of(Code.args(), [](const Argument &Each) { return typeOf(Each) == ObjectType; });
    const Summary &Found = Known.at(&Function).Found;
    auto IsObject = [&](const Argument &Each) {
      const Use &Used = Found.Arguments[Each.getArgNo()];
      return Each.getType()->isPointerTy() && (Used.IsObject || !Used.IsMemory);
    };
    return Code.getReturnType()->isPointerTy() && all_of(Code.args(), IsObject);
  }

  /// Where there are tables, a function of the form of .C's that is in none of them is a helper.
  std::optional<Interface> interfaceOf(const Definition &Function, bool HasTables) const {
    const llvm::Function &Code = *Function.Code;
    if (const auto Found = Entries.find(&Function); Found != Entries.end())
      return Found->second.Through;
    if (Code.hasLocalLinkage() || Code.isVarArg() || Code.getName().starts_with("R_init_") ||
        Code.getName().starts_with("R_unload_"))
      return std::nullopt;
    if (takesAndGivesObjects(Function))
      return walksArgumentList(Code) ? Interface::External : Interface::Call;
    auto IsForC = [&](const Argument &Each) { return typesForC(Function, Each) != 0; };
    if (!HasTables && Code.getReturnType()->isVoidTy() && !Code.arg_empty() &&
        all_of(Code.args(), IsForC))
      return Interface::C;
    return std::nullopt;
  }

  /// .External passes the list alone, and .External2 as the third of four.
  static std::optional<unsigned> argumentListOf(const Function &Code) {
    return Code.arg_size() == 1 || Code.arg_size() == 4 ? std::optional(Code.arg_size() / 2)
                                                        : std::nullopt;
  }

  /// For a routine that nothing registers or calls, this goes by R's convention for the name.
  static bool walksArgumentList(const Function &Code) {
    const Argument *List = argumentListOf(Code) ? Code.getArg(*argumentListOf(Code)) : nullptr;
    return List && List->getName() == "args" && any_of(List->users(), [](const User *By) {
             const Function *Callee = isa<CallBase>(By) ? calleeOf(*cast<CallBase>(By)) : nullptr;
             const ApiFunction *Row = Callee ? findApiFunction(Callee->getName()) : nullptr;
             return Row && (Row->Does == Model::Car || Row->Does == Model::Cdr);
           });
  }

  Node nodeOf(const Definition &Function) const {
    const llvm::Function &Code = *Function.Code;
    const DISubprogram *Debug = Code.getSubprogram();
    Node New{.Name = Code.getName().str(),
             .File = Code.getParent()->getModuleIdentifier(),
             .Line = static_cast<unsigned>(
                 Code.getFnAttributeAsParsedInteger(LineAttribute, Debug ? Debug->getLine() : 0)),
             .Callers = Callers.lookup(&Function),
             .IsRecursive = Function.IsRecursive,
             .CallsIndirectly = Function.CallsIndirectly};
    for (const llvm::Function *Callee : Function.Mentions)
      New.Calls.push_back(Callee->getName().str());
    return New;
  }

  Summary summaryOfExternal(const Definition &Function) const {
    Interpreter Machine(Whole, Known, Function);
    if (argumentListOf(*Function.Code) && Machine.run(argumentListOf(*Function.Code)))
      return std::move(Machine.Shared.Found);
    Summary Any = worstCase(Whole, Function);
    Any.Arguments.clear();
    return Any;
  }

  Routine routineOf(const Definition &Function, const Node &Place, Interface Through) const {
    const bool IsExternal = Through == Interface::External;
    Routine New{Place,
                Through,
                Entries.lookup(&Function).Names,
                {},
                IsExternal ? summaryOfExternal(Function) : Known.at(&Function).Found};
    for (auto [Position, Used] : enumerate(New.Found.Arguments)) {
      const Argument *Parameter = IsExternal ? nullptr : Function.Code->getArg(Position);
      New.ParameterNames.push_back(Parameter && Parameter->hasName()
                                       ? Parameter->getName().str()
                                       : "arg" + std::to_string(Position + 1));
      if (Through == Interface::C || Through == Interface::Fortran)
        Used.Accessed = typesForC(Function, *Parameter);
      else if (Used.IsMemory) // It sees R's internals.
        Used.Accessed = 0;
    }
    if (New.Found.Reshapes && Function.Code->getReturnType()->isPointerTy())
      std::tie(New.Found.Returns, New.Found.Result) = std::pair(true, Alternatives{Shape()});
    return New;
  }

  const Program Whole;
  Findings Known;
  DenseMap<const Definition *, Entry> Entries;
  DenseMap<const Definition *, std::vector<std::string>> Callers;
  StringMap<const Definition *> Named; ///< By the names that R knows them by.
};

} // namespace

Report analyze(ArrayRef<Module *> Modules, std::vector<CallSite> CallSites) {
  return Analyzer(Modules).report(std::move(CallSites));
}

} // namespace rcc::analysis
