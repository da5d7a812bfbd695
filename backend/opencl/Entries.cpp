// Entries.cpp: wraps a per-element function for a device, as ExpandKernel.cpp does for the CPU.
//
//   __kernel void rcc_run_scale(launch, out_memory, out_offset, in_memory, in_offset, double k) {
//     long x = launch.begin[0] + get_global_id(0), ...
//     out[at] = scale_(in[at], k);
//   }
//
// In a reduction each work-item folds a run of elements, and each group combines its work-items'
// results in a tree. A second entry point does the same with the groups' results. Neighbours are
// combined throughout, so the combiner need not be commutative.
#include "backend/opencl/Entries.h"

#include "backend/Types.h"
#include "backend/exports/Writes.h"
#include "rt_headers/rcc_device_launch.h"

#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace rcc::opencl {
namespace {

using device::Argument;

/// The arguments are the accumulator's type, the most work-items, and the call of the combiner.
constexpr const char *Tree = R"(  __local {0} shared[{1}];
  const long item = get_local_id(0);
  for (long span = 1; span < get_local_size(0); span *= 2) {{
    shared[item] = state;
    barrier(CLK_LOCAL_MEM_FENCE);
    if ((item & (2 * span - 1)) == 0) {{
      {0} later = shared[item + span];
      {2};
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (item == 0) {{
    partials[get_group_id(0)] = state;
  }
)";

constexpr const char *Share = R"(  const long first = get_global_id(0) * launch.share;
  const long last = first + launch.share < launch.count ? first + launch.share : launch.count;
)";

/// Memory that the host and a device share must mean the same to both.
void requirePortable(const ASTContext &Context, QualType Type) {
  Type = Context.getBaseElementType(Type);
  if (isExtended(Type))
    throw Unsupported{"it shares a long double with the host"};
  if (const RecordDecl *Record = Type->getAsRecordDecl())
    for (const FieldDecl *Field : Record->fields()) {
      if (Field->getType()->isPointerType())
        throw Unsupported{"it shares a struct that holds a pointer with the host"};
      requirePortable(Context, Field->getType());
    }
}

class Writer {
public:
  Writer(Unit &File, const CheckedKernel &Checked, device::Kernel &Described)
      : File(File), Context(File.Context), Checked(Checked), Described(Described),
        Reduction(Checked.Shape.Reduction) {}

  Piece write() {
    if (Reduction)
      describeAccumulator();
    std::string Element = callElement();
    const std::string Start = Reduction ? startState() : "", Combine = Reduction ? combine() : "";
    passVariables();
    Described.Traits |= Made.Requires.Traits | device::LongIntegers;
    Made.Text = entry(Described.entry(),
                      Described.walks() ? Start + walk(Element) + tree(Combine) : cover(Element));
    if (Reduction)
      Made.Text +=
          "\n" + entry(Described.finishingEntry(), Start + finish(Combine) + tree(Combine));
    return std::move(Made);
  }

private:
  std::string runtimeType(StringRef Name) {
    return File.spell(File.runtimeType(Name), Made.Requires);
  }

  std::string call(const FunctionDecl &Function, std::vector<Space> Spaces,
                   std::vector<std::string> Arguments) {
    const Piece &Callee = File.function(Function, std::move(Spaces));
    llvm::append_range(Arguments, File.hiddenArguments(Callee.Requires));
    return Made.Requires.use(Callee) + "(" + llvm::join(Arguments, ", ") + ")";
  }

  /// Of a function whose arguments are all the work-item's own.
  std::string callLocally(StringRef Name, const std::vector<std::string> &Arguments) {
    return call(*File.find<FunctionDecl>(Name)->getDefinition(),
                std::vector(Arguments.size(), Space::Private), Arguments);
  }

  // ---- Parameters

  std::string freshName(StringRef Wanted) {
    std::string Name = File.localName(Wanted.empty() ? "unnamed" : Wanted);
    while (File.isTaken(Name) || !Names.insert(Name).second)
      Name += "_1";
    return Name;
  }

  /// Adds parameters that give `Name` this type and the value of one cell.
  void take(const std::string &Name, QualType Type, Argument Passed) {
    if (!Type->isPointerType()) {
      Passed.Use = Argument::Value;
      Passed.Bytes = Context.getTypeSizeInChars(Type).getQuantity();
      Parameters.push_back(
          File.declare(Type->isBooleanType() ? Context.UnsignedCharTy : Type, Name, Made.Requires));
    } else {
      requirePortable(Context, Type->getPointeeType());
      const std::string Memory = freshName(Name + "_memory"), Offset = freshName(Name + "_offset");
      Parameters.push_back("__global char *" + Memory + ", long " + Offset);
      Pointers +=
          llvm::formatv("  {0} = ({1})({2} + {3});\n", File.declare(Type, Name, Made.Requires),
                        File.spell(Type, Made.Requires), Memory, Offset);
    }
    Described.Arguments.push_back(std::move(Passed));
  }

  std::string takeCell(StringRef Wanted, QualType Type, bool IsWritten) {
    std::string Name = freshName(Wanted);
    take(Name, Type, {Name, IsWritten ? Argument::Written : Argument::Read});
    return Name;
  }

  std::string argumentFor(const ParmVarDecl &Parameter, Role Use, const Passing &Passed) {
    QualType Type = Parameter.getType().getUnqualifiedType();
    QualType Array = Context.getPointerType(Type.withConst());
    switch (Use) {
    case Role::Context:
      HasContext = true;
      if (Parameter.isUsed()) // On the CPU, a halter excuses the failures of later elements.
        Described.Traits |= device::Abandons | (hasHalter() ? device::GivesUp : 0);
      return "&context";
    case Role::Coordinate:
      return std::string("place.") + "xyz"[Passed.Axis];
    case Role::Input:
      return takeCell(Parameter.getName(), Array, false) + "[at]";
    default:
      return Passed.IsIndirect
                 ? "*" + takeCell(Parameter.getName(), Array, false)
                 : takeCell(Parameter.getName(), Type, mayWriteThrough(Parameter, {}));
    }
  }

  std::string callElement() {
    std::string Output;
    if (Checked.Shape.Output)
      Output = takeCell("out", Context.getPointerType(Checked.Result), true) + "[at] = ";
    std::vector<std::string> Arguments(Reduction ? 1 : 0, "&state.value");
    std::vector<Space> Spaces(Arguments.size(), Space::Private);
    for (auto [Parameter, Use, Passed] :
         llvm::zip(Checked.Parameters, Checked.Shape.Roles, Checked.Shape.Parameters)) {
      Arguments.push_back(argumentFor(*Parameter, Use, Passed));
      Spaces.push_back(Use == Role::Context ? Space::Private : Space::Global);
    }
    return Output + call(*Checked.Functions[0]->getDefinition(), Spaces, Arguments);
  }

  void passVariables() {
    for (auto [Variable, ByAddress] : Made.Requires.Variables.getArrayRef().vec()) {
      if (ByAddress && Made.Requires.Variables.count({Variable, false}))
        throw Unsupported{"it both reads `" + Variable->getNameAsString() + "` and changes it"};
      take(File.nameOf({Variable, ByAddress}),
           ByAddress ? Context.getPointerType(Variable->getType()) : Variable->getType(),
           {.Name = Variable->getNameAsString(),
            .Use = Made.Requires.Written.contains(Variable) ? Argument::Written : Argument::Read,
            .From = ByAddress ? Argument::Address : Argument::Variable});
    }
  }

  // ---- Reductions

  bool hasHalter() const { return Reduction && !Reduction->Parts[Halter].empty(); }

  /// An array can be assigned only inside a struct.
  void describeAccumulator() {
    requirePortable(Context, Checked.AccumulatorType);
    Described.Accumulator = Reduction->AccumulatorSize;
    if (Described.largestGroup() == 0)
      throw Unsupported{"its accumulator is too large for a device's local memory"};
    Partial = "struct rcc_partial_" + Described.Name;
    Wrapper = Partial + " {\n  " + File.declare(Checked.AccumulatorType, "value", Made.Requires) +
              ";\n};\n\n";
  }

  std::string startState() {
    const std::string &Part = Reduction->Parts[Initializer];
    return "  " + Partial + " state;\n  " +
           (Part.empty() ? callLocally("rcc_device_memset", {"&state", "0", "sizeof state"})
                         : callLocally(Part, {"&state.value"})) +
           ";\n";
  }

  std::string combine() {
    const std::string &Part = Reduction->Parts[Combiner];
    if (!Part.empty())
      return callLocally(Part, {"&state.value", "&later.value"});
    return call(*Checked.Functions[0], {Space::Private, Space::Global},
                {"&state.value", "later.value"});
  }

  std::string tree(const std::string &Combine) const {
    return Reduction ? llvm::formatv(Tree, Partial, Described.largestGroup(), Combine).str() : "";
  }

  std::string finish(const std::string &Combine) const {
    return Share + ("  for (long next = first; next < last; next++) {\n    " + Partial) +
           " later = partials[next];\n    " + Combine +
           ";\n  }\n  barrier(CLK_GLOBAL_MEM_FENCE);\n";
  }

  // ---- Bodies

  /// Runs the element at `place`.
  std::string element(const std::string &Call, const std::string &Margin) {
    std::vector<std::string> Lines;
    if (Checked.Shape.Output || llvm::is_contained(Checked.Shape.Roles, Role::Input))
      Lines.emplace_back(
          "const long at = place.x + launch.size[0] * (place.y + launch.size[1] * place.z);");
    if (HasContext)
      Lines.push_back(File.declare(File.runtimeType("rcc_context")->getPointeeType(), "context",
                                   Made.Requires) +
                      " = {0, {launch.size[0], launch.size[1], launch.size[2]}};");
    Lines.push_back(Call + ";");
    if (Described.has(device::Abandons))
      llvm::append_values(Lines, "if (context.abandoned) {",
                          hasHalter()
                              ? "  status->gave_up = " + std::to_string(RCC_DEVICE_NEEDS_HOST) + ";"
                              : "  status->abandoned = 1;",
                          "}");
    return Margin + llvm::join(Lines, "\n" + Margin) + "\n";
  }

  /// Once one slow element has given up, the others need not start.
  bool stopsEarly() const { return Described.has(device::GivesUp) && Described.has(device::Loops); }

  std::string cover(const std::string &Call) {
    return "  const " + runtimeType("rcc_device_place") +
           " place = {launch.begin[0] + get_global_id(0),\n"
           "      launch.begin[1] + get_global_id(1), launch.begin[2] + get_global_id(2)};\n"
           "  if (place.x >= launch.end[0] || place.y >= launch.end[1]" +
           (stopsEarly() ? " || status->gave_up" : "") + ") {\n    return;\n  }\n" +
           element(Call, "  ");
  }

  std::string walk(const std::string &Call) {
    std::string Text = Share;
    if (Described.has(device::Allocates))
      Text += "  if (first < last) {\n    " + callLocally("rcc_device_clear_heap", {}) + ";\n  }\n";
    Text += "  " + runtimeType("rcc_device_place") +
            " place = " + callLocally("rcc_device_seek", {"&launch", "first"}) + ";\n";
    Text += std::string("  for (long next = first; next < last") +
            (stopsEarly() ? " && !status->gave_up" : "") + "; next++) {\n";
    if (Made.Requires.Traits & device::GivesUp)
      Text += "    task.polls = 0;\n";
    Text += element(Call, "    ");
    return Text + "    " + callLocally("rcc_device_advance", {"&launch", "&place"}) + ";\n  }\n";
  }

  /// device/Launcher.cpp binds the parameters in the same order.
  std::string entry(const std::string &Name, const std::string &Body) {
    std::vector<std::string> All = {runtimeType("rcc_device_launch") + " launch"};
    if (Described.has(device::Abandons | device::GivesUp))
      All.push_back("__global " + runtimeType("rcc_device_status") + " *status");
    if (Described.has(device::Allocates))
      All.emplace_back("__global char *scratch");
    if (Reduction)
      All.push_back("__global " + Partial + " *partials");
    llvm::append_range(All, Parameters);
    std::string Task;
    if (Made.Requires.Traits & device::GivesUp)
      Task = llvm::formatv("  {0} task = {{status{1}}, *{2} = &task;\n",
                           runtimeType("rcc_device_task"),
                           Described.has(device::Allocates)
                               ? ", 0, scratch + get_global_id(0) * launch.room, launch.room"
                               : "",
                           SelfName);
    return std::exchange(Wrapper, "") + "__kernel void " + Name + "(\n    " +
           llvm::join(All, ",\n    ") + ") {\n" + Pointers + Task + Body + "}\n";
  }

  Unit &File;
  ASTContext &Context;
  const CheckedKernel &Checked;
  device::Kernel &Described;
  const std::optional<Reducer> &Reduction;
  Piece Made;
  llvm::StringSet<> Names = {"launch", "status", "scratch", "partials", "task", "context",
                             "place",  "at",     "first",   "last",     "next", "state",
                             "later",  "shared", "item",    "span"};
  std::vector<std::string> Parameters;
  std::string Pointers, Partial, Wrapper;
  bool HasContext = false;
};

} // namespace

Piece writeEntries(Unit &File, const CheckedKernel &Checked, device::Kernel &Described) {
  return Writer(File, Checked, Described).write();
}

} // namespace rcc::opencl
