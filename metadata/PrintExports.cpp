// PrintExports.cpp: the text of `rcc dump`.
//
//   function axpy(n: rcc_index, y: double[n], x: const double[n], a: double) -> void
//     writes y
//
// A record is one line, whatever its text holds. Its details follow it, indented. Comments are
// left to the stubs.
#include "metadata/Exports.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace rcc {
namespace {

std::string oneLine(StringRef Text) {
  std::string Line;
  for (char Next : Text)
    if (Next == '\n')
      Line += "\\n";
    else
      Line += isASCII(Next) && !isPrint(Next) ? ' ' : Next;
  return Line;
}

void printDetail(raw_ostream &Out, StringRef Key, StringRef Text) {
  if (!Text.empty())
    Out << "  " << Key << ' ' << oneLine(Text) << '\n';
}

void print(raw_ostream &Out, StringRef Kind, const ExportedFunction &Function) {
  Out << Kind << ' ' << Function.Name << '(';
  interleaveComma(Function.Parameters, Out, [&](const ExportedParameter &Parameter) {
    if (Parameter.Use != Role::Value)
      Out << nameOf(Parameter.Use) << ' ';
    Out << Parameter.Name << ": " << Parameter.Type;
  });
  Out << ") -> " << Function.Result << '\n';
  for (const ExportedParameter &Parameter : Function.Parameters)
    if (Parameter.IsWritten)
      printDetail(Out, "writes", Parameter.Name);
  printDetail(Out, "not for R:", Function.Obstacle);
}

void print(raw_ostream &Out, const Definition &Type) {
  Out << (Type.Kind == Definition::Constant ? "enumerator " : "type ") << Type.Name << ": ";
  if (Type.Kind == Definition::Vector)
    Out << "vector of " << Type.Rows << ' ';
  else if (Type.Kind == Definition::Matrix)
    Out << "matrix of " << Type.Rows << " x " << Type.Columns << ' ';
  Out << Type.Target;
  if (Type.Alignment != 0)
    Out << (Type.Target.empty() ? "" : ", ") << "size " << Type.Size << ", alignment "
        << Type.Alignment;
  Out << '\n';
  for (const Definition::Member &Member : Type.Members)
    if (Type.Kind == Definition::Struct)
      Out << "  field " << Member.Name << ": " << Member.Type << " at " << Member.Number << '\n';
    else
      Out << "  enumerator " << Member.Name << ": " << Member.Number << '\n';
}

} // namespace

void printExports(const Exports &Records, raw_ostream &Out) {
  Out << "format " << Records.Version << '\n';
  for (const RecordedPragma &Pragma : Records.Pragmas)
    Out << "pragma " << oneLine(Pragma.Name) << '(' << oneLine(Pragma.Value) << ")\n";
  for (const ExportedVariable &Variable : Records.Variables) {
    Out << (Variable.IsConst ? "constant " : "variable ") << Variable.Name << ": " << Variable.Type
        << '\n';
    printDetail(Out, "value", Variable.Value);
    printDetail(Out, "not for R:", Variable.Obstacle);
  }
  for (const ExportedFunction &Function : Records.Functions)
    print(Out, "function", Function);
  for (const ExportedFunction &Kernel : Records.Kernels)
    print(Out, "foreach", Kernel);
  for (const ExportedReduction &Reduction : Records.Reductions)
    print(Out, "reduce", Reduction.Signature);
  for (const Definition &Type : Records.Definitions)
    print(Out, Type);
  if (Records.HasInit)
    Out << InitSymbol << '\n';
}

} // namespace rcc
