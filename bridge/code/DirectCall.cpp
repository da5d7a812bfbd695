#include "bridge/code/DirectCall.h"

#include "bridge/modules/Instance.h"
#include "bridge/modules/Modules.h"
#include "bridge/r/Lookup.h"
#include "bridge/r/Reader.h"

namespace rcc {
namespace {

/// As for .Call.
constexpr std::size_t MostArguments = 65;

/// Follows names to the function that load_module() made for an export. For use inside callR().
struct Finder {
  /// `module$name`.
  SEXP member(SEXP Code, SEXP Scope, bool IsFrame) {
    if (TYPEOF(Code) != LANGSXP || CAR(Code) != R_DollarSymbol || Rf_length(Code) != 3 ||
        !Rf_isSymbol(CADR(Code)) || !Rf_isSymbol(CADDR(Code)))
      return nullptr;
    SEXP Module = quietValue(Binding::from(Scope, CADR(Code)));
    if (!Module || !Rf_isEnvironment(Module) || !Rf_inherits(Module, "rcc_module"))
      return nullptr;
    Links[Count++] = {CADR(Code), IsFrame ? nullptr : Scope, Module, false};
    return Binding::in(Module, CADDR(Code)).Value;
  }

  /// What `function(x, y) { module$name(x = x, y = y) }` calls; any other function itself.
  SEXP behindStub(SEXP Function) {
    SEXP Body = R_ClosureExpr(Function);
    if (TYPEOF(Body) != LANGSXP || CAR(Body) != R_BraceSymbol || Rf_length(Body) != 2 ||
        TYPEOF(CADR(Body)) != LANGSXP)
      return Function;
    SEXP Call = CADR(Body), Formal = formalsOf(Function), Given = CDR(Call);
    for (; Formal != R_NilValue && Given != R_NilValue; Formal = CDR(Formal), Given = CDR(Given))
      if (TAG(Given) != TAG(Formal) || CAR(Given) != TAG(Formal) ||
          (TYPEOF(CAR(Call)) == LANGSXP && CADR(CAR(Call)) == TAG(Formal)))
        return nullptr;
    SEXP Target = Formal == Given ? member(CAR(Call), environmentOf(Function), false) : nullptr;
    const bool IsAlike = Target && TYPEOF(Target) == CLOSXP &&
                         R_compute_identical(formalsOf(Target), formalsOf(Function), 0);
    return IsAlike ? Target : nullptr;
  }

  /// The body of an export is `.External(C_module_use, .handle, position, ...)`.
  void follow(SEXP Head, SEXP Frame) {
    static SEXP Use = Rf_install("C_module_use");
    SEXP Function =
        Rf_isSymbol(Head) ? findFunction(Frame, Head, false) : member(Head, Frame, true);
    if (Function && TYPEOF(Function) == CLOSXP && Rf_isSymbol(Head)) {
      Links[Count++] = {Head, nullptr, Function, true};
      Function = behindStub(Function);
    }
    SEXP Body = Function && TYPEOF(Function) == CLOSXP ? R_ClosureExpr(Function) : R_NilValue;
    if (TYPEOF(Body) != LANGSXP || Rf_length(Body) < 4 || CADR(Body) != Use ||
        !Rf_isSymbol(CADDR(Body)) ||
        parentOf(environmentOf(Function)) != environmentOf(packageFunction("load_module")))
      return;
    Handle = Binding::in(environmentOf(Function), CADDR(Body)).Value;
    Position = Rf_asInteger(CADDDR(Body)) - 1;
  }

  std::array<DirectCall::Link, 2> Links{};
  std::size_t Count = 0;
  SEXP Handle = nullptr;
  std::size_t Position = 0;
};

/// The argument for each formal, if they are all given, by their full names or in order.
std::optional<std::vector<std::size_t>> match(llvm::ArrayRef<Formal> Formals,
                                              llvm::ArrayRef<Argument> Given) {
  std::vector<std::size_t> Order;
  const auto *Unnamed = Given.begin();
  for (const Formal &Each : Formals) {
    const auto *Found =
        llvm::find_if(Given, [&](const Argument &A) { return A.Name == Each.Name; });
    if (Found == Given.end()) {
      Found = std::find_if(Unnamed, Given.end(), [](const Argument &A) { return A.Name.empty(); });
      Unnamed = Found + 1;
    }
    if (Found == Given.end() || Found->Value->Is == Form::Empty || Found->Value->isDots())
      return std::nullopt;
    Order.push_back(Found - Given.begin());
  }
  return Order.size() == Given.size() && Order.size() <= MostArguments ? std::optional(Order)
                                                                       : std::nullopt;
}

bool mayGiveAnswer(const analysis::Alternatives &Result) {
  namespace type = analysis::type;
  return Result.empty() || llvm::any_of(Result, [](const analysis::Shape &Each) {
           return Each.Types & (type::Null | type::Numeric | type::Character);
         });
}

/// Where the analysis cannot tell, the first value that the routine gives will.
ResultProfile profileFrom(const analysis::Alternatives &Result) {
  namespace type = analysis::type;
  analysis::TypeSet Types = 0;
  for (const analysis::Shape &Each : Result)
    Types |= Each.Types;
  const bool IsScalar = llvm::all_of(Result, [](const analysis::Shape &Each) {
    return Each.Length == analysis::Size{analysis::Size::Constant, 1};
  });
  if (Types == type::Null || (Types == type::Character && IsScalar)) {
    const rcc_type Only = Types == type::Null ? RCC_NULL : RCC_STRING;
    return {.Lowest = Only, .Highest = Only};
  }
  if (Types == 0 || !analysis::isWithin(Types, type::Numeric) ||
      !(IsScalar || analysis::isSingle(Types)))
    return {};
  ResultProfile Numbers{.Lowest = Types & type::Logical   ? RCC_LOGICAL
                                  : Types & type::Integer ? RCC_INTEGER
                                                          : RCC_DOUBLE,
                        .Highest = Types & type::Double    ? RCC_DOUBLE
                                   : Types & type::Integer ? RCC_INTEGER
                                                           : RCC_LOGICAL,
                        .IsMatrix = Result[0].Attributes.contains("dim"),
                        .MayHaveLabels = Result[0].Attributes.contains("names")};
  const analysis::Size &Length = Result[0].Length;
  const bool IsShort = Result.size() == 1 && Length.Is == analysis::Size::Constant &&
                       Length.Number > 0 && Length.Number <= RCC_SHORT_LENGTH;
  Numbers.Length = Numbers.IsMatrix ? InputType::Unknown
                   : IsShort        ? static_cast<int>(Length.Number)
                   : IsScalar       ? 1
                                    : InputType::Unknown;
  return Numbers;
}

} // namespace

std::unique_ptr<DirectCall> DirectCall::find(Session &Owner, Node &Call, SEXP Environment) {
  if (TYPEOF(sourceOf(Call)) != LANGSXP)
    return nullptr;
  Finder Found;
  callR([&] { Found.follow(CAR(sourceOf(Call)), Environment); });
  if (!Found.Handle || TYPEOF(Found.Handle) != EXTPTRSXP)
    return nullptr;
  modules::Instance &Module = instanceOf(Found.Handle);
  const RExport &Export = Module.Interface.at(Found.Position);
  if (!Export.isRoutine() || !Export.Obstacle.empty())
    return nullptr;
  if (!Owner.Options.IsStrict && !mayGiveAnswer(Export.Inferred.Result))
    return nullptr; // Every call would be an exit, which costs more than R's own loop.
  std::vector<Argument> Given = readArgumentsOf(sourceOf(Call));
  const std::optional<std::vector<std::size_t>> Order = match(Export.Formals, Given);
  if (!Order)
    return nullptr;
  if (Call.Is == Form::Call)
    Given = std::exchange(Call.Arguments, {});
  for (std::size_t Position : *Order)
    Call.Arguments.push_back(std::move(Given[Position]));

  auto New = std::make_unique<DirectCall>();
  New->Links.assign(Found.Links.begin(), Found.Links.begin() + Found.Count);
  for (const Link &Each : New->Links)
    Owner.keep(Each.Object);
  New->Module = &Module;
  New->Export = Found.Position;
  New->Expected = profileFrom(Export.Inferred.Result);
  return New;
}

bool DirectCall::stillHolds(SEXP Frame) const {
  return llvm::all_of(Links, [&](const Link &Each) {
    SEXP Scope = Each.Scope ? Each.Scope : Frame;
    return (Each.IsFunction ? findFunction(Scope, Each.Symbol, true)
                            : Rf_eval(Each.Symbol, Scope)) == Each.Object;
  });
}

SEXP DirectCall::make(const Node &Call, llvm::function_ref<SEXP(std::size_t)> ArgumentAt) const {
  SEXP Arguments[MostArguments];
  for (std::size_t I = 0; I < Call.size(); ++I)
    Arguments[I] = PROTECT(ArgumentAt(I));
  SEXP Result = fromR([&] {
    return Module->InR.serve([&] { return Module->use(Export, {Arguments, Call.size()}); });
  });
  UNPROTECT(static_cast<int>(Call.size()));
  return Result;
}

} // namespace rcc
