// Unit.h: the file-scope part of an OpenCL program as it is being written: names, types, constants
// and functions. Each is written when it is first asked for, and so after all that it uses.
#pragma once

#include "device/Program.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

#include <deque>

namespace rcc::opencl {

/// Thrown for code that a device cannot run. `Why` is a clause, as in "it calls `printf`".
struct Unsupported {
  std::string Why;
};

/// Where a pointer leads. OpenCL C 1.2 wants that in its type.
enum class Space : std::uint8_t { Private, Global, Constant };

struct Piece;

/// A variable of the module, which a function is given as a parameter: itself, or its address.
using Shared = std::pair<const clang::VarDecl *, bool /*ByAddress*/>;

/// What some code needs, itself and through all that it uses.
struct Needs {
  unsigned Traits = 0; ///< See device::Trait.
  llvm::SetVector<Shared, std::vector<Shared>, std::set<Shared>> Variables;
  std::set<const clang::VarDecl *> Written;
  std::set<const Piece *> Pieces;

  /// Returns its name.
  const std::string &use(const Piece &Other);
};

struct Piece {
  std::string Name, Text;
  Needs Requires;
  Space Returns = Space::Global; ///< Of a function that returns a pointer.
};

/// The parameter through which a function that may give up reaches its work-item's state.
constexpr llvm::StringLiteral SelfName = "rcc_self";

class Unit {
public:
  explicit Unit(clang::ASTContext &Context) : Context(Context) {}

  /// `Declarator` with this type. A pointer leads into `Into`.
  std::string declare(clang::QualType Type, std::string Declarator, Needs &User,
                      Space Into = Space::Global);
  std::string spell(clang::QualType Type, Needs &User, Space Into = Space::Global) {
    return declare(Type, "", User, Into);
  }

  /// `Function`, for pointer arguments that lead into these spaces: one for each parameter.
  const Piece &function(const clang::FunctionDecl &Function, std::vector<Space> Arguments);
  const Piece &constant(const clang::VarDecl &Variable);
  /// Text that has no counterpart in the dialect.
  const Piece &verbatim(llvm::StringRef Name, llvm::StringRef Text, unsigned Traits = 0);

  /// What the implicit headers declare under this name; null if there is nothing.
  template <typename Kind> const Kind *find(const llvm::Twine &Name) const {
    return Context.getTranslationUnitDecl()
        ->lookup(&Context.Idents.get(Name.str()))
        .find_first<Kind>();
  }
  clang::QualType runtimeType(llvm::StringRef Name) const {
    return find<clang::TypedefNameDecl>(Name)->getUnderlyingType();
  }

  /// The name of a local variable, a label or a field. It changes only if OpenCL reserves it.
  std::string localName(llvm::StringRef Name) const;
  bool isTaken(llvm::StringRef Name) const { return Taken.contains(Name); }
  const std::string &nameOf(Shared Variable);

  /// What follows the arguments in a call of `Callee`; or its parameters, if `User` is given.
  std::vector<std::string> hiddenArguments(const Needs &Callee, Needs *User = nullptr);

  const std::deque<Piece> &pieces() const { return Pieces; }

  clang::ASTContext &Context;
  /// The functions that are asked for meanwhile allow for interleaved scratch memory.
  bool Interleaves = false;

private:
  struct Key {
    const clang::Decl *Declared;
    std::vector<Space> Arguments;
    bool Interleaves = false;

    auto operator<=>(const Key &) const = default;
  };

  std::string claim(std::string Name);
  std::string nameOfLeaf(clang::QualType Type, Needs &User);
  const Piece &record(const clang::RecordDecl &Record);
  const Piece &once(const Key &What, llvm::function_ref<Piece()> Write);

  std::deque<Piece> Pieces;
  std::map<Key, const Piece *> Known; ///< Null while it is being written.
  llvm::StringMap<const Piece *> Verbatim;
  std::map<Shared, std::string> SharedNames;
  llvm::StringSet<> Taken;
};

/// Whether a variable of the module is written into the program, instead of being passed to it.
bool isBuiltIn(const clang::VarDecl &Variable);
bool isExtended(clang::QualType Type);
/// A device has no use for the thread's state, so whatever has this type is left out.
bool isTask(clang::QualType Type);
/// The function of OpenCL that does what the C library's `Name` does; or empty.
llvm::StringRef mathsFunction(llvm::StringRef Name);

} // namespace rcc::opencl
