// Resolution.h: answers the front end's questions about names, and checks later that the answers
// still hold. They are the part of a version's key that concerns functions.
#pragma once

#include "bridge/r/FunctionItems.h"
#include "frontend/syntax/Host.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"

#include <array>

namespace rcc {

class Session;
struct DirectCall;

/// The environments that a program's functions were defined in. The first is the root's.
constexpr std::size_t MostScopes = 64;
using Scopes = std::array<SEXP, MostScopes>;

/// R's own byte code does not look these up again, once a loop is running.
bool isOperator(const std::string &Name);

/// The row for one of R's own functions, whatever name it goes by; or null. For use inside callR().
const Builtin *rowOf(SEXP Function);

class Resolution final : public Host {
public:
  /// It can answer new questions until detach().
  Resolution(Session &Owner, Scopes &Found, SEXP Frame) : Owner(Owner) { attach(Found, Frame); }

  /// For a call of which all its answers hold. It adds to `Found` the scopes that it comes to know.
  void attach(Scopes &Found, SEXP Frame) {
    std::tie(Known, FirstFrame) = std::tuple(&Found, Frame);
  }
  void detach() { Known = nullptr; }

  FoundFunction findFunction(int Scope, const std::string &Name) override;
  FoundFunction findExport(const std::string &Package, const std::string &Name) override;
  FoundFunction findMethod(int Scope, const std::string &Name, int Home,
                           std::string_view Package) override;
  int scopeOf(Handle Environment) override;
  std::vector<std::pair<std::string, FoundFunction>>
  findFunctionsIn(int Scope, const std::string &Variable) override;
  bool defines(const std::string &Package, const std::string &Name) override;
  std::unique_ptr<Node> readStandard(const std::string &Package, const std::string &Name) override;
  std::string methodFor(int Scope, const Builtin &Row) override;
  const std::vector<std::string> &formalsInR(const Builtin &Row) override;
  Handle declaration(const std::string &Name) override;
  Routine findRoutine(Node &Call) override;
  Handle valueOf(const Node &Constant) override;
  bool isTrueInR(const char *Test) override;
  TermOrder termOrderOf(const ProductShape &Product) override;
  std::unique_ptr<Node> read(Handle Code) override;
  std::vector<Argument> readParts(const Node &Call) override;
  std::unique_ptr<Node> readAsBody(const Node &Expression) override;
  std::unique_ptr<Node> parse(std::string_view Text) override;

  /// Given `Found[0]`, fills in the other scopes. With `TrustsSyntax`, operators and keywords
  /// are taken to mean what they did there, as in R's byte code. For use inside callR().
  bool stillHolds(Scopes &Found, SEXP Frame, bool TrustsSyntax) const;

  /// The probes about the functions that pass `Test`, which is told whether one is R's own.
  std::vector<std::size_t>
  probesOf(llvm::function_ref<bool(const std::string &Name, bool IsStandard)> Test) const;
  /// As stillHolds(), for some of them, and for the same scopes as before.
  bool stillHold(llvm::ArrayRef<std::size_t> Some, const Scopes &Around, SEXP Frame) const;

  /// Whether an answer is about a function of this name.
  bool isAbout(SEXP Symbol) const { return Symbols.contains(Symbol); }

  /// What a name has been found to mean in scope 0, in terms that hold in another process.
  struct Answer {
    enum Kind : std::uint8_t {
      Standard, ///< The function of that name in `Package`.
      NoMethod, ///< There is no such method for a generic of `Package`, unless it is R's own.
      OfScope,  ///< A closure over scope 0, with `Code`.
      Other,
    };

    Kind Is;
    std::string Name;
    std::string_view Package;
    SEXP Code = nullptr;
  };
  /// Without the names that are no functions.
  std::vector<Answer> answers() const;

private:
  struct Probe {
    enum Kind : std::uint8_t { Exactly, Closure, Environment, NoFunctions, NoMethod, Method };

    Kind Expects = Exactly;
    int Scope;
    SEXP Symbol = nullptr;   ///< Or a call of `::`.
    SEXP Function = nullptr; ///< For a closure, its formals and body.
    int Home = 0;            ///< The closure's scope.
    bool IsNewHome = false;
    std::string_view Package; ///< Of a method's generic, or of one of R's own functions.
    bool IsStandard = false, IsSyntax = false;
    std::optional<ItemPath> Item; ///< Set if it is about the variable's value, or a part of that.
    std::optional<int> Generic;   ///< Set if it is about a method: the scope of its generic.
  };

  /// `Home` gets the environment of a closure.
  static bool holds(const Probe &Asked, const Scopes &Around, SEXP Frame, SEXP &Home);

  bool probeMethod(int Scope, const std::string &Name, std::string_view Package);
  static SEXP lookUp(const Probe &Asked, const Scopes &Around, SEXP Frame);
  /// `Asked` says where to look.
  FoundFunction resolve(const std::string &Name, Probe Asked);
  Scopes &known() const;
  /// The number of a scope, which is added if it is new. -1 if there is no room.
  int numberOf(SEXP Environment, bool &IsNew);

  Session &Owner;
  Scopes *Known = nullptr;
  SEXP FirstFrame = nullptr;
  int ScopeCount = 1;

  std::vector<std::shared_ptr<const DirectCall>> Routines;
  std::vector<Probe> Probes;
  llvm::DenseSet<SEXP> Symbols;
  std::map<std::tuple<int, std::string, int, std::string>, FoundFunction> Methods;
  std::map<std::pair<int, std::string>, FoundFunction> Answers;
  std::map<SEXP, FoundFunction> Items; ///< While the program is first analysed.
};

} // namespace rcc
