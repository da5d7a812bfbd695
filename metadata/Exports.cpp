// Exports.cpp: the one writer and the one reader of rcc's named metadata.
//
// Every record is a flat tuple of strings, so that `llvm-dis` shows it legibly and the reader has
// a single shape to validate.
#include "metadata/Exports.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Metadata.h"
#include "llvm/IR/Module.h"

#include <array>

using namespace llvm;

namespace rcc {
namespace {

using Record = std::vector<std::string>;

constexpr StringLiteral VersionTable = "rcc.version";
constexpr StringLiteral PragmaTable = "rcc.pragmas";
constexpr StringLiteral VariableTable = "rcc.variables";
constexpr StringLiteral FunctionTable = "rcc.functions";
constexpr StringLiteral KernelTable = "rcc.kernels";
constexpr StringLiteral ReductionTable = "rcc.reductions";

constexpr std::array<StringLiteral, 5> RoleNames = {"value", "input", "uniform", "context",
                                                    "coordinate"};

StringRef nameOf(Role Use) { return RoleNames[static_cast<size_t>(Use)]; }

void append(Module &Module, StringRef Table, const Record &Fields) {
  SmallVector<Metadata *> Operands;
  for (const std::string &Field : Fields)
    Operands.push_back(MDString::get(Module.getContext(), Field));
  Module.getOrInsertNamedMetadata(Table)->addOperand(MDNode::get(Module.getContext(), Operands));
}

Record encode(const ExportedFunction &Function, Record Fields = {}) {
  Fields.insert(Fields.end(), {Function.Name, Function.Result});
  for (const ExportedParameter &Parameter : Function.Parameters)
    Fields.insert(Fields.end(), {Parameter.Name, Parameter.Type, nameOf(Parameter.Use).str()});
  return Fields;
}

bool decode(ArrayRef<std::string> Fields, ExportedFunction &Function) {
  if (Fields.size() % 3 != 2)
    return false;
  Function = {Fields[0], Fields[1], {}};
  for (size_t I = 2; I < Fields.size(); I += 3) {
    const auto *Name = find(RoleNames, Fields[I + 2]);
    if (Name == RoleNames.end())
      return false;
    Function.Parameters.push_back(
        {Fields[I], Fields[I + 1], static_cast<Role>(Name - RoleNames.begin())});
  }
  return true;
}

bool decode(ArrayRef<std::string> Fields, ExportedReduction &Reduction) {
  if (Fields.size() < 2)
    return false;
  Reduction.Accumulator = Fields[0];
  Reduction.OutConverter = Fields[1];
  return decode(Fields.drop_front(2), Reduction.Signature);
}

bool decode(ArrayRef<std::string> Fields, ExportedVariable &Variable) {
  if (Fields.size() != 3 || (Fields[2] != "const" && Fields[2] != "mutable"))
    return false;
  Variable = {Fields[0], Fields[1], Fields[2] == "const"};
  return true;
}

bool decode(ArrayRef<std::string> Fields, RecordedPragma &Pragma) {
  if (Fields.size() != 2)
    return false;
  Pragma = {Fields[0], Fields[1]};
  return true;
}

bool decode(ArrayRef<std::string> Fields, unsigned &Version) {
  return Fields.size() == 1 && !StringRef(Fields[0]).getAsInteger(10, Version) && Version > 0;
}

template <typename Item>
Error readTable(const Module &Module, StringRef Table, std::vector<Item> &Items) {
  const NamedMDNode *Records = Module.getNamedMetadata(Table);
  if (!Records)
    return Error::success();
  for (const MDNode *Node : Records->operands()) {
    Record Fields;
    for (const MDOperand &Operand : Node->operands())
      if (const auto *Text = dyn_cast_or_null<MDString>(Operand.get()))
        Fields.push_back(Text->getString().str());
    if (Fields.size() != Node->getNumOperands() || !decode(Fields, Items.emplace_back()))
      return createStringError("damaged module: malformed record in '" + Table + "'");
  }
  return Error::success();
}

void print(raw_ostream &Out, StringRef Kind, const ExportedFunction &Function) {
  Out << Kind << ' ' << Function.Name << '(';
  interleaveComma(Function.Parameters, Out, [&](const ExportedParameter &Parameter) {
    if (Parameter.Use != Role::Value)
      Out << nameOf(Parameter.Use) << ' ';
    Out << Parameter.Name << ": " << Parameter.Type;
  });
  Out << ") -> " << Function.Result << '\n';
}

} // namespace

void writeExports(const Exports &Records, Module &Module) {
  append(Module, VersionTable, {std::to_string(Records.Version)});
  for (const RecordedPragma &Pragma : Records.Pragmas)
    append(Module, PragmaTable, {Pragma.Name, Pragma.Value});
  for (const ExportedVariable &Variable : Records.Variables)
    append(Module, VariableTable,
           {Variable.Name, Variable.Type, Variable.IsConst ? "const" : "mutable"});
  for (const ExportedFunction &Function : Records.Functions)
    append(Module, FunctionTable, encode(Function));
  for (const ExportedFunction &Kernel : Records.Kernels)
    append(Module, KernelTable, encode(Kernel));
  for (const ExportedReduction &Reduction : Records.Reductions)
    append(Module, ReductionTable,
           encode(Reduction.Signature, {Reduction.Accumulator, Reduction.OutConverter}));
}

Expected<Exports> readExports(const Module &Module) {
  std::vector<unsigned> Versions;
  if (Error Failure = readTable(Module, VersionTable, Versions))
    return Failure;
  if (Versions.size() != 1)
    return createStringError("not an rcc module");
  if (Versions[0] > MetadataVersion)
    return createStringError("module format " + Twine(Versions[0]) +
                             " is newer than this rcc, which reads up to " +
                             Twine(MetadataVersion));
  Exports Records;
  Records.Version = Versions[0];
  if (Error Failure = readTable(Module, PragmaTable, Records.Pragmas))
    return Failure;
  if (Error Failure = readTable(Module, VariableTable, Records.Variables))
    return Failure;
  if (Error Failure = readTable(Module, FunctionTable, Records.Functions))
    return Failure;
  if (Error Failure = readTable(Module, KernelTable, Records.Kernels))
    return Failure;
  if (Error Failure = readTable(Module, ReductionTable, Records.Reductions))
    return Failure;
  return Records;
}

void printExports(const Exports &Records, raw_ostream &Out) {
  Out << "format " << Records.Version << '\n';
  for (const RecordedPragma &Pragma : Records.Pragmas)
    Out << "pragma " << Pragma.Name << '(' << Pragma.Value << ")\n";
  for (const ExportedVariable &Variable : Records.Variables)
    Out << (Variable.IsConst ? "constant " : "variable ") << Variable.Name << ": " << Variable.Type
        << '\n';
  for (const ExportedFunction &Function : Records.Functions)
    print(Out, "function", Function);
  for (const ExportedFunction &Kernel : Records.Kernels)
    print(Out, "foreach", Kernel);
  for (const ExportedReduction &Reduction : Records.Reductions)
    print(Out, "reduce", Reduction.Signature);
}

} // namespace rcc
