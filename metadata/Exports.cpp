// Exports.cpp: the one writer and the one reader of rcc's named metadata.
//
// Every record is a flat tuple of strings, so that `llvm-dis` shows it legibly and the reader has
// a single shape to validate. The tables of format 1 keep their shape; what format 2 knows besides
// is in tables of its own.
#include "metadata/Exports.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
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
constexpr StringLiteral TypeTable = "rcc.types";
constexpr StringLiteral NoteTable = "rcc.notes";
constexpr StringLiteral InitTable = "rcc.init";

constexpr std::array<StringLiteral, 5> RoleNames = {"value", "input", "uniform", "context",
                                                    "coordinate"};
constexpr std::array<StringLiteral, 7> FormNames = {"typedef", "enum",     "struct", "vector",
                                                    "matrix",  "constant", "opaque"};

constexpr StringLiteral CommentNote = "comment";
constexpr StringLiteral ObstacleNote = "obstacle";
constexpr StringLiteral ValueNote = "value";
constexpr StringLiteral WritesNote = "writes";

// ---- Writing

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

Record encode(const Definition &Type) {
  Record Fields = {nameOf(Type.Kind).str(), Type.Name, Type.Target, Type.Comment};
  for (std::int64_t Number : {Type.Size, Type.Alignment, Type.Rows, Type.Columns})
    Fields.push_back(std::to_string(Number));
  for (const Definition::Member &Member : Type.Members)
    Fields.insert(Fields.end(), {Member.Name, Member.Type, std::to_string(Member.Number)});
  return Fields;
}

void writeNotes(const Exports &Records, Module &Module) {
  auto Note = [&](const Export &About, StringRef Key, const std::string &Text) {
    if (!Text.empty())
      append(Module, NoteTable, {About.Name, Key.str(), Text});
  };
  auto NoteExport = [&](const Export &About) {
    Note(About, CommentNote, About.Comment);
    Note(About, ObstacleNote, About.Obstacle);
  };
  auto NoteFunction = [&](const ExportedFunction &Function) {
    NoteExport(Function);
    for (const ExportedParameter &Parameter : Function.Parameters)
      if (Parameter.IsWritten)
        Note(Function, WritesNote, Parameter.Name);
  };
  for (const ExportedVariable &Variable : Records.Variables) {
    NoteExport(Variable);
    Note(Variable, ValueNote, Variable.Value);
  }
  for_each(concat<const ExportedFunction>(Records.Functions, Records.Kernels), NoteFunction);
  for (const ExportedReduction &Reduction : Records.Reductions)
    NoteFunction(Reduction.Signature);
}

// ---- Reading. Each decode() is false if its record is malformed.

template <typename Enum> bool decodeKeyword(StringRef Word, ArrayRef<StringLiteral> All, Enum &As) {
  const auto *Found = find(All, Word);
  if (Found == All.end())
    return false;
  As = static_cast<Enum>(Found - All.begin());
  return true;
}

bool decodeNumber(StringRef Digits, std::int64_t &As) { return !Digits.getAsInteger(10, As); }

bool decode(ArrayRef<std::string> Fields, ExportedFunction &Function) {
  if (Fields.size() % 3 != 2)
    return false;
  Function = {{Fields[0]}, Fields[1]};
  for (size_t I = 2; I < Fields.size(); I += 3) {
    Function.Parameters.push_back({Fields[I], Fields[I + 1]});
    if (!decodeKeyword(Fields[I + 2], RoleNames, Function.Parameters.back().Use))
      return false;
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
  Variable = {{Fields[0]}, Fields[1], Fields[2] == "const"};
  return true;
}

bool decode(ArrayRef<std::string> Fields, Definition &Type) {
  constexpr size_t Fixed = 8;
  if (Fields.size() < Fixed || (Fields.size() - Fixed) % 3 != 0)
    return false;
  Type = {.Name = Fields[1], .Target = Fields[2], .Comment = Fields[3]};
  for (size_t I = Fixed; I < Fields.size(); I += 3) {
    Type.Members.push_back({Fields[I], Fields[I + 1]});
    if (!decodeNumber(Fields[I + 2], Type.Members.back().Number))
      return false;
  }
  return decodeKeyword(Fields[0], FormNames, Type.Kind) && decodeNumber(Fields[4], Type.Size) &&
         decodeNumber(Fields[5], Type.Alignment) && decodeNumber(Fields[6], Type.Rows) &&
         decodeNumber(Fields[7], Type.Columns);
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

/// Puts each note on the exports of its name.
class NoteReader {
public:
  explicit NoteReader(Exports &Records) {
    for (ExportedVariable &Variable : Records.Variables)
      Subjects[Variable.Name].push_back({&Variable, &Variable.Value, {}});
    for (ExportedFunction &Function : concat<ExportedFunction>(Records.Functions, Records.Kernels))
      add(Function);
    for (ExportedReduction &Reduction : Records.Reductions)
      add(Reduction.Signature);
  }

  bool operator()(ArrayRef<std::string> Fields) const {
    if (Fields.size() != 3)
      return false;
    bool IsUnderstood = false;
    for (const Subject &About : Subjects.lookup(Fields[0]))
      IsUnderstood |= apply(About, Fields[1], Fields[2]);
    return IsUnderstood;
  }

private:
  struct Subject {
    Export *Common;
    std::string *Value;
    MutableArrayRef<ExportedParameter> Parameters;
  };

  void add(ExportedFunction &Function) {
    Subjects[Function.Name].push_back({&Function, nullptr, Function.Parameters});
  }

  static bool apply(const Subject &About, StringRef Key, const std::string &Text) {
    for (ExportedParameter &Parameter : About.Parameters)
      if (Key == WritesNote && Parameter.Name == Text)
        return Parameter.IsWritten = true;
    std::string *Target = Key == CommentNote    ? &About.Common->Comment
                          : Key == ObstacleNote ? &About.Common->Obstacle
                          : Key == ValueNote    ? About.Value
                                                : nullptr;
    if (Target)
      *Target = Text;
    return Target != nullptr;
  }

  StringMap<SmallVector<Subject, 1>> Subjects; ///< Overloaded functions share a name.
};

/// Reads tables, and remembers the first that is malformed.
class TableReader {
public:
  explicit TableReader(const Module &Source) : Source(Source) {}

  void visit(StringRef Table, function_ref<bool(ArrayRef<std::string>)> Accept) {
    const NamedMDNode *Records = Source.getNamedMetadata(Table);
    if (!Records || !Malformed.empty())
      return;
    for (const MDNode *Node : Records->operands()) {
      Record Fields;
      for (const MDOperand &Operand : Node->operands())
        if (const auto *Text = dyn_cast_or_null<MDString>(Operand.get()))
          Fields.push_back(Text->getString().str());
      if (Fields.size() != Node->getNumOperands() || !Accept(Fields))
        Malformed = Table;
    }
  }

  template <typename Item> void read(StringRef Table, std::vector<Item> &Items) {
    visit(Table,
          [&](ArrayRef<std::string> Fields) { return decode(Fields, Items.emplace_back()); });
  }

  Error outcome() const {
    if (Malformed.empty())
      return Error::success();
    return createStringError("damaged module: malformed record in '" + Malformed + "'");
  }

private:
  const Module &Source;
  StringRef Malformed;
};

template <typename Item> const Item *findByName(const std::vector<Item> &Items, StringRef Name) {
  auto Found = find_if(Items, [&](const Item &Each) { return Each.Name == Name; });
  return Found == Items.end() ? nullptr : &*Found;
}

} // namespace

StringRef nameOf(Role Use) { return RoleNames[static_cast<size_t>(Use)]; }
StringRef nameOf(Definition::Form Kind) { return FormNames[Kind]; }

const Definition *Exports::definition(StringRef Name) const {
  return findByName(Definitions, Name);
}

const RecordedPragma *Exports::pragma(StringRef Name) const { return findByName(Pragmas, Name); }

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
  for (const Definition &Type : Records.Definitions)
    append(Module, TypeTable, encode(Type));
  writeNotes(Records, Module);
  if (Records.HasInit)
    append(Module, InitTable, {InitSymbol.str()});
}

Error checkFormat(unsigned Version) {
  if (Version <= MetadataVersion)
    return Error::success();
  return createStringError("module format " + Twine(Version) +
                           " is newer than this rcc, which reads up to " + Twine(MetadataVersion));
}

Expected<Exports> readExports(const Module &Module) {
  TableReader Tables(Module);
  std::vector<unsigned> Versions;
  Tables.read(VersionTable, Versions);
  if (Error Failure = Tables.outcome())
    return Failure;
  if (Versions.size() != 1)
    return createStringError("not an rcc module");
  if (Error Failure = checkFormat(Versions[0]))
    return Failure;

  Exports Records{Versions[0]};
  Tables.read(PragmaTable, Records.Pragmas);
  Tables.read(VariableTable, Records.Variables);
  Tables.read(FunctionTable, Records.Functions);
  Tables.read(KernelTable, Records.Kernels);
  Tables.read(ReductionTable, Records.Reductions);
  Tables.read(TypeTable, Records.Definitions);
  Tables.visit(NoteTable, NoteReader(Records));
  Tables.visit(InitTable, [&](ArrayRef<std::string> Fields) {
    return Records.HasInit = Fields.size() == 1 && Fields[0] == InitSymbol;
  });
  if (Error Failure = Tables.outcome())
    return Failure;
  return Records;
}

} // namespace rcc
