// Resolution.h: answers the front end's questions about names, and checks later that the answers
// still hold. They are the part of a version's key that concerns functions.
#pragma once

#include "bridge/r/FunctionItems.h"
#include "frontend/syntax/Host.h"

#include "llvm/ADT/ArrayRef.h"

#include <array>

namespace rcc {

class Session;
struct DirectCall;

/// The environments that a program's functions were defined in. The first is the root's.
constexpr std::size_t MostScopes = 64;
using Scopes = std::array<SEXP, MostScopes>;

class Resolution final : public Host {
public:
  Resolution(Session &Owner, SEXP Environment, SEXP Frame)
      : Owner(Owner), Known{Environment}, FirstFrame(Frame) {}

  FoundFunction findFunction(int Scope, const std::string &Name) override;
  FoundFunction findExport(const std::string &Package, const std::string &Name) override;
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
  std::unique_ptr<Node> parse(std::string_view Text) override;

  /// Given `Found[0]`, fills in the other scopes. For use inside callR().
  bool stillHolds(Scopes &Found, SEXP Frame) const;

  /// The probes about the functions that pass `Test`, which is told whether one is R's own.
  std::vector<std::size_t>
  probesOf(llvm::function_ref<bool(const std::string &Name, bool IsStandard)> Test) const;
  /// As stillHolds(), for some of them, and for the same scopes as before.
  bool stillHold(llvm::ArrayRef<std::size_t> Some, const Scopes &Around, SEXP Frame) const;

private:
  struct Probe {
    enum Kind : std::uint8_t { Exactly, Closure, NoFunctions, NoMethod, Method };

    Kind Expects;
    int Scope;
    SEXP Symbol;             ///< Or a call of `::`.
    SEXP Function = nullptr; ///< For a closure, its formals and body.
    int Home = 0;            ///< The closure's scope.
    bool IsNewHome = false;
    std::string_view Package; ///< Of a method's generic.
    bool IsStandard = false;
    std::optional<ItemPath> Item; ///< Set if it is about the variable's value, or a part of that.
  };

  /// `Home` gets the environment of a closure.
  static bool holds(const Probe &Asked, const Scopes &Around, SEXP Frame, SEXP &Home);

  bool probeMethod(int Scope, const std::string &Name, std::string_view Package);
  FoundFunction resolve(int Scope, const std::string &Name, SEXP Symbol,
                        std::optional<ItemPath> Item = std::nullopt);

  Session &Owner;
  // Only meaningful while the program is first analysed.
  std::vector<SEXP> Known;
  SEXP FirstFrame;

  std::vector<std::shared_ptr<const DirectCall>> Routines;
  std::vector<Probe> Probes;
  std::map<std::pair<int, std::string>, FoundFunction> Answers;
  std::map<SEXP, FoundFunction> Items; ///< While the program is first analysed.
};

} // namespace rcc
