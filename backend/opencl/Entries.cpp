// Entries.cpp: wraps a per-element function for a device, as ExpandKernel.cpp does for the CPU.
//
//   __kernel void rcc_run_scale(launch, out_memory, out_offset, in_memory, in_offset, double k) {
//     long x = launch.begin[0] + get_global_id(0), ...
//     out[at] = scale_(in[at], k);
//   }
//
// In a reduction each group takes a stretch of elements, a tile at a time. Each work-item folds its
// share of the tile, and the group combines those in a tree. A second entry point does the same
// with the groups' results. Neighbours are combined throughout, so the combiner need not be
// commutative.
#include "backend/opencl/Entries.h"

#include "backend/Types.h"
#include "backend/exports/Writes.h"
#include "rt_headers/rcc_device_launch.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace rcc::opencl {
namespace {

using device::Argument;

/// The arguments are the accumulator's type and the call of the combiner.
constexpr const char *Tree = R"(  for (long span = 1; span < get_local_size(0); span *= 2) {{
    shared[item] = state;
    barrier(CLK_LOCAL_MEM_FENCE);
    if ((item & (2 * span - 1)) == 0) {{
      {0} later = shared[item + span];
      {1};
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
)";

constexpr const char *Last = "  const long last = first + launch.share < launch.count ? first + "
                             "launch.share : launch.count;\n";

/// After a launch that has failed, the data may be anything.
constexpr const char *HasFailed = "(status->abandoned | status->gave_up)";

/// Printer::accessed() turns what it gives for interleaved memory into addresses.
constexpr const char *ScratchOf =
    R"(__global char *rcc_scratch_of(__global char *all, long room, long interleaves) {
  const ulong block = (((ulong)all + 511) & ~511UL) + get_global_id(0) / 32 * 32 * room;
  return interleaves ? (__global char *)(1UL << 62 | block >> 5) : all + get_global_id(0) * room;
}
)";
static_assert(RCC_DEVICE_INTERLEAVED == 32 && RCC_DEVICE_SCRATCH_ALIGNMENT == 512);

std::string indented(StringRef Lines) {
  return "  " + llvm::join(llvm::split(Lines.drop_back(), '\n'), "\n  ") + "\n";
}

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
                      Described.walks() ? walk(Element, Start, Combine) : cover(Element));
    if (Reduction)
      Made.Text += "\n" + entry(Described.finishingEntry(), finish(Start, Combine));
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
    return "  " +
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

  std::string opening(const std::string &Start) const {
    return "  const long item = get_local_id(0);\n" +
           (Reduction ? "  " + Partial + " state;\n" + Start : "");
  }

  std::string tree(const std::string &Combine) const {
    return llvm::formatv(Tree, Partial, Combine);
  }

  static std::string result(const std::string &Slot) {
    return "  if (item == 0) {\n    partials[" + Slot + "] = state;\n  }\n";
  }

  std::string finish(const std::string &Start, const std::string &Combine) const {
    return opening(Start) + "  const long first = item * launch.share;\n" + Last +
           "  for (long next = first; next < last; next++) {\n    " + Partial +
           " later = partials[next];\n    " + Combine +
           ";\n  }\n  barrier(CLK_GLOBAL_MEM_FENCE);\n" + tree(Combine) + result("0");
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

  std::string cover(const std::string &Call) {
    // PoCL loads the status once only if no test comes before it.
    std::string Text = llvm::formatv("  if {0} {{\n    return;\n  }\n  const {1} place = {{",
                                     HasFailed, runtimeType("rcc_device_place"));
    for (const int Axis : {0, 1, 2})
      Text += llvm::formatv(
          "\n      launch.begin[{0}] + get_group_id({0}) * (launch.stride[{0}] - 1) * "
          "get_local_size({0}) + get_global_id({0}){1}",
          Axis, Axis < 2 ? "," : "};\n");
    return Text +
           "  if (place.x >= launch.end[0] || place.y >= launch.end[1]) {\n    return;\n  }\n" +
           element(Call, "  ");
  }

  std::string walk(const std::string &Call, const std::string &Start, const std::string &Combine) {
    // Once one slow element has given up, the others need not start.
    const bool StopsEarly = Described.has(device::GivesUp) && Described.has(device::Loops);
    std::string Tile =
        "  const long first = launch.first + launch.share *\n"
        "      ((get_group_id(0) * launch.tiles + tile) * get_local_size(0) + item);\n";
    Tile += Last + ("  " + runtimeType("rcc_device_place")) +
            " place = " + callLocally("rcc_device_seek", {"&launch", "first"}) + ";\n";
    Tile += llvm::formatv("  for (long next = {0} ? last : first; next < last{1}; next++) {{\n",
                          HasFailed, StopsEarly ? " && !status->gave_up" : "");
    if (Made.Requires.Traits & device::GivesUp)
      Tile += "    task.polls_left = launch.most_polls;\n";
    Tile += element(Call, "    ");
    Tile += "    " + callLocally("rcc_device_advance", {"&launch", "&place"}) + ";\n  }\n";
    if (Reduction) // The first work-item goes on from the total.
      Tile += tree(Combine) + "  if (item != 0) {\n" + indented(Start) + "  }\n";

    std::string Text = opening(Start);
    if (Described.has(device::Allocates))
      Text += "  " + callLocally("rcc_device_clear_heap", {}) + ";\n";
    return Text + "  for (long tile = 0; tile < launch.tiles; tile++) {\n" + indented(Tile) +
           "  }\n" + (Reduction ? result("launch.slot + get_group_id(0)") : "");
  }

  /// device/Launcher.cpp binds the parameters in the same order.
  std::string entry(const std::string &Name, const std::string &Body) {
    std::vector<std::string> All = {runtimeType("rcc_device_launch") + " launch"};
    All.push_back("__global " + runtimeType("rcc_device_status") + " *status");
    if (Described.has(device::Allocates))
      All.emplace_back("__global char *scratch");
    if (Reduction)
      llvm::append_values(All, "__global " + Partial + " *partials",
                          "__local " + Partial + " *shared");
    llvm::append_range(All, Parameters);
    std::string Task;
    if (Made.Requires.Traits & device::GivesUp)
      Task =
          llvm::formatv("  {0} task = {{status, launch.most_polls{1}}, *{2} = &task;\n",
                        runtimeType("rcc_device_task"),
                        Described.has(device::Allocates)
                            ? ", " + Made.Requires.use(File.verbatim("rcc_scratch_of", ScratchOf)) +
                                  "(scratch, launch.room, launch.interleaves), launch.room"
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
                             "later",  "shared", "item",    "span",     "tile"};
  std::vector<std::string> Parameters;
  std::string Pointers, Partial, Wrapper;
  bool HasContext = false;
};

} // namespace

Piece writeEntries(Unit &File, const CheckedKernel &Checked, device::Kernel &Described) {
  const device::Kernel Blank = Described;
  Piece Plain = Writer(File, Checked, Described).write();
  if (!Described.has(device::Allocates))
    return Plain;
  const llvm::SaveAndRestore Again(File.Interleaves, true);
  return Writer(File, Checked, Described = Blank).write();
}

} // namespace rcc::opencl
