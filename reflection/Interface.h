// Interface.h: what each export looks like from R.
//
//   void axpy(rcc_index n, double y[n], const double x[n], double a)
//   axpy(y, x, a)        `n` is the length of `y`, and the result is the new `y`
//
// The stubs document this and load_module() implements it, so the two cannot differ.
#pragma once

#include "analysis/Shape.h"
#include "metadata/Types.h"

namespace rcc {

/// The formals of a launch that are not the kernel's own. No C name starts with a dot.
constexpr llvm::StringLiteral DimFormal = ".dim";
constexpr llvm::StringLiteral RangeFormal = ".range";
constexpr llvm::StringLiteral IntoFormal = ".into";

struct Parameter {
  std::string Name; ///< In R.
  std::string NameInC;
  DataType Type;
  Role Use = Role::Value;
  bool IsWritten = false;  ///< It is copied. Unless it is an R object, the copy is returned.
  bool IsInferred = false; ///< It is a size that the arrays give away.
  std::string Expected;    ///< Of an R object: what the routine does with it, in words.

  bool takesCell() const { return Use != Role::Context && Use != Role::Coordinate; }
  bool isFormal() const { return takesCell() && !IsInferred; }
};

/// Parameter `Size` is whatever makes extent `Axis` of parameter `Array` fit its argument.
struct Inference {
  unsigned Size, Array, Axis;
};

struct Formal {
  std::string Name;
  bool IsOptional = false; ///< Its default is NULL.
};

struct RExport {
  enum Form : std::uint8_t { Variable, Constant, Function, Kernel, Reduction, Constructor };

  Form Kind = Function;
  std::string Name; ///< In R.
  std::string NameInC;
  std::string Comment;
  /// Why R cannot use it, or empty. What follows is then empty too.
  std::string Obstacle;

  DataType Type;            ///< Of the variable, the result or the struct.
  std::string InitialValue; ///< Of a variable, as C.
  std::vector<Parameter> Parameters;
  std::vector<Formal> Formals;
  std::vector<Inference> Inferences; ///< Each needs only those before it.
  bool HasGrid = false;              ///< Launches of format 1 have one dimension and no range.
  bool IsSerial = false;             ///< Only the module's symbols tell.
  /// What a routine returns. See Findings.h.
  struct {
    std::string Wording = "unknown";
    analysis::Alternatives Result;
  } Inferred;

  bool isRoutine() const { return Type.Kind == Leaf::Object; }
  bool isLaunch() const { return Kind == Kernel || Kind == Reduction; }
  bool hasValue() const { return Type.Kind != Leaf::Void; }
  bool uses(Role Use) const;
  /// The names of the value and of the written arrays. Several are returned as a list.
  std::vector<std::string> results() const;
  /// The R name of each parameter.
  std::vector<std::string> parameterNames() const;
};

/// Variables, functions, kernels, reductions and structs, in that order. Fields of structs have
/// their R names. The result points into `Records`.
std::vector<RExport> interfaceOf(const Exports &Records);

} // namespace rcc
