// Host.h: all that the front end asks of R. The host remembers each answer, and uses compiled code
// only while the answers that it was built from still hold.
#pragma once

#include "frontend/syntax/Syntax.h"
#include "rt_headers/rcc_routines.h"

#include <compare>
#include <optional>
#include <string_view>

namespace rcc {

/// What a name means as a function, seen from some environment.
struct FoundFunction {
  enum Kind : std::uint8_t { Nothing, Standard, Closure };

  Kind Is = Nothing;
  std::string Package, Name; ///< For one of R's own functions, whatever name it was found by.
  Handle Code = nullptr;     ///< For a closure: equal for closures of the same formals and body.
  int Scope = 0;             ///< The closure's environment.
  bool IsVariable = false;  ///< Of nothing: there is a closure, which only its value can stand for.
  bool IsOfLibrary = false; ///< That is the namespace of another package than the root's.
};

/// A product of `Rows` x `Columns` elements, each of `Inner` terms. An absent extent may be any.
struct ProductShape {
  rcc_product Form;
  std::optional<std::int64_t> Rows, Inner, Columns;

  auto operator<=>(const ProductShape &) const = default;
};

/// How the terms of each element of a product are added up.
enum class TermOrder : std::uint8_t {
  Plain, ///< In order, from +0.
  Fused, ///< The same by fused multiply-adds; and a total of -0 becomes +0.
  Other,
};

/// The code of R's own packages, which sees only their namespaces and the global environment.
constexpr int StandardScope = -1;
/// The frame of the function being compiled. A function that is found further out does not count.
constexpr int FrameScope = -2;

class Host {
public:
  virtual ~Host() = default;

  /// Scope 0 is the environment of the function being compiled.
  virtual FoundFunction findFunction(int Scope, const std::string &Name) = 0;

  /// What `Package::Name` means, without loading the package.
  virtual FoundFunction findExport(const std::string &Package, const std::string &Name) = 0;

  /// The S3 method of this name, for a call from `Scope`. The generic is defined in `Home`, or if
  /// that is the standard scope, in `Package`. Where only R can tell, it is standard and of no
  /// package.
  virtual FoundFunction findMethod(int Scope, const std::string &Name, int Home,
                                   std::string_view Package) = 0;

  /// The scope of an environment that is always the same, as a namespace is; -1 if there are too
  /// many.
  virtual int scopeOf(Handle Environment) = 0;

  /// The functions that a variable holds, itself or in short lists, with the names of those items.
  virtual std::vector<std::pair<std::string, FoundFunction>>
  findFunctionsIn(int Scope, const std::string &Variable) = 0;

  /// Whether one of R's own packages has a function of this name.
  virtual bool defines(const std::string &Package, const std::string &Name) = 0;

  /// The code of that function; null unless it is a closure.
  virtual std::unique_ptr<Node> readStandard(const std::string &Package,
                                             const std::string &Name) = 0;

  /// An S3 method that would displace R's own treatment of a plain vector that the row takes; or
  /// "".
  virtual std::string methodFor(int Scope, const Builtin &Row) = 0;

  /// The formals that the row's function has in this version of R; none if R does not tell.
  virtual const std::vector<std::string> &formalsInR(const Builtin &Row) = 0;

  /// The prototype that `callbacks =` gives the functions of this name; null if it has none.
  virtual Handle declaration(const std::string &Name) = 0;

  /// The routine that a call in the root function is of, if any. The call then has its arguments in
  /// the routine's order, even if it is one that was read as foreign.
  virtual Routine findRoutine(Node &Call) = 0;

  /// The value of code that has nothing but constants and functions of base R; null if it fails.
  virtual Handle valueOf(const Node &Constant) = 0;

  /// Whether `Test`, which has only constants and functions of base R, is TRUE. It tells versions
  /// of R apart by what they do.
  virtual bool isTrueInR(const char *Test) = 0;

  /// What R's BLAS does with finite factors.
  virtual TermOrder termOrderOf(const ProductShape &Product) = 0;

  virtual std::unique_ptr<Node> read(Handle Code) = 0;

  /// Of a call that was read as foreign: what stands for its function, and then its arguments.
  virtual std::vector<Argument> readParts(const Node &Call) = 0;

  /// A function without formals, whose body is `Expression` as it was written.
  virtual std::unique_ptr<Node> readAsBody(const Node &Expression) = 0;

  /// Parses the text of one function literal.
  virtual std::unique_ptr<Node> parse(std::string_view Text) = 0;
};

} // namespace rcc
