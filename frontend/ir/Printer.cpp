// Printer.cpp: writes a region's IR as text.
//
//   loop %k < %n elementwise {
//     %1: double = load %x, %k
//     check %k, %m, false else 3
//
// The text has all that a pass reads, and Parser.cpp reads it back to IR that prints the same. It
// leaves out the guards, exits and sites that no op refers to; the others keep their numbers.
#include "frontend/ir/Attributes.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

#include <charconv>
#include <cmath>

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;

namespace {

std::string quoted(std::string_view Text) {
  std::string Quoted = "\"";
  for (char Letter : Text)
    if (Letter == '"' || Letter == '\\' || (llvm::isASCII(Letter) && !llvm::isPrint(Letter)))
      Quoted += "\\" + llvm::toHex(llvm::StringRef(&Letter, 1));
    else
      Quoted += Letter;
  return Quoted + '"';
}

std::string quotedIfNeeded(const std::string &Name) {
  const bool IsWord = llvm::all_of(Name, text::isWordLetter) && !llvm::isDigit(Name[0]);
  return IsWord ? Name : quoted(Name);
}

/// Empty if the table does not have it.
std::string wordFor(auto Value, const auto &Table) {
  auto Found = llvm::find_if(Table, [&](const auto &Row) { return Row.first == Value; });
  return Found == std::end(Table) ? "" : std::string(Found->second);
}

std::string spellReal(const Op &Constant) {
  if (!std::isfinite(Constant.Real))
    return wordFor(Constant.Integer, text::SpecialReals);
  std::array<char, 32> Digits{};
  std::string Number(Digits.data(), std::to_chars(Digits.begin(), Digits.end(), Constant.Real).ptr);
  return Number.find_first_of(".e") == std::string::npos ? Number + ".0" : Number;
}

std::string spellConstant(const Op &Constant) {
  std::string Bits = std::to_string(Constant.Integer);
  std::string Real = isFloating(Constant.Ty) ? spellReal(Constant) : "";
  if (Constant.Ty == Type::Index)
    return Bits;
  if (Constant.Ty == Type::Int)
    return Constant.Integer == RCC_NA_INT ? "NA" : Bits + "L";
  if (Constant.Ty == Type::Bool && (Constant.Integer == 0 || Constant.Integer == 1))
    return Constant.isFalse() ? "false" : "true";
  if (Constant.Ty == Type::Double && !Real.empty())
    return Real;
  return std::string(infoOf(Constant.Ty).Name) + "(" + (Real.empty() ? Bits : Real) + ")";
}

class Printer {
public:
  explicit Printer(const RegionIR &IR) : IR(IR), Result(IR.Result) { Nodes[IR.Start.At] = 0; }

  std::string run() {
    section("prologue", *IR.Code.Prologue);
    section("body", *IR.Code.Body);
    std::set<int> Exits;
    for (int Number : Guards)
      Exits.insert(Result.Guards[Number].Exit);
    for (int Number : Exits)
      if (has(Result.Exits, Number) && has(IR.Code.Exits, Number))
        section(headOfExit(Number), *IR.Code.Exits[Number]);
    return declarations() + Out;
  }

  const Op *Watched = nullptr;
  std::string WatchedLine;

private:
  static bool has(const auto &List, int Number) { return Number >= 0 && Number < std::ssize(List); }

  // ---- Names

  /// `Stem`, with a number after it if it has been used before.
  std::string fresh(const std::string &Stem) {
    const int Earlier = Stems[Stem]++;
    return Earlier == 0 ? Stem : Stem + "." + std::to_string(Earlier);
  }

  std::string nameOf(const Op &Value) {
    std::string &Name = Names[&Value];
    if (!Name.empty())
      return Name;
    if (Value.Hint.empty())
      return Name = "%" + std::to_string(++Unnamed);
    const std::string Part(ir::NameHint::PartNames[Value.Hint.Holds]);
    return Name = fresh("%" + quotedIfNeeded(Value.Hint.Name) + (Part.empty() ? "" : "'" + Part));
  }

  std::string nameOf(const ir::Subroutine &Callee) {
    std::string &Name = Names[&Callee];
    if (Name.empty())
      Name = fresh("$" + (Callee.Name.empty() ? quoted("") : quotedIfNeeded(Callee.Name)));
    return Name;
  }

  std::string declare(const Op &Value) {
    return nameOf(Value) +
           (Value.Ty == Type::Void ? "" : ": " + std::string(infoOf(Value.Ty).Name));
  }

  std::string use(const Op *Value) {
    if (!Value)
      return "<null>";
    if (Value->is(Opcode::Constant))
      return spellConstant(*Value);
    if (Value->is(Opcode::Name))
      return "@" + std::string(ir::infoOf(Value->Symbol).Name);
    return Value->is(Opcode::Input) && !Value->Parent ? "in" + Value->Slot.str() : nameOf(*Value);
  }

  static std::string commas(const auto &Items, const auto &Spell) {
    std::string List;
    for (const auto &Item : Items)
      List += (List.empty() ? "" : ", ") + Spell(Item);
    return List;
  }

  std::string list(llvm::ArrayRef<Op *> Values) {
    return commas(Values, [&](const Op *Value) { return use(Value); });
  }

  // ---- Attributes. Each gives what follows its key, or nothing for a default.

  using Suffix = std::optional<std::string>;
  static Suffix when(bool IsSet, const std::string &Text = {}) {
    return IsSet ? Suffix(Text) : std::nullopt;
  }

  static Suffix spell(bool Field) { return when(Field); }
  static Suffix spell(text::Unless Flag) { return when(!Flag.Field); }
  static Suffix spell(text::Marked Flag) { return when((Flag.Field & Flag.Bit) != 0); }
  static Suffix spell(int Field) { return when(Field != 0, "=" + std::to_string(Field)); }
  static Suffix spell(std::optional<std::int64_t> Field) {
    return when(Field.has_value(), "=" + std::to_string(Field.value_or(0)));
  }
  Suffix spell(const Reason &Field) { return Field ? Suffix("=" + reason(Field)) : std::nullopt; }
  static Suffix spell(Guard::Action Field) {
    return when(Field != Guard::Deoptimise, "=" + wordFor(Field, text::Actions));
  }
  Suffix spell(const Node *Field) { return Field ? Suffix("=" + numberOf(Field)) : std::nullopt; }
  Suffix spell(const Speculation &Field) {
    return when(Field != Speculation{}, "=" + speculation(Field));
  }

  std::string numberOf(const Node *Code) {
    return std::to_string(Nodes.try_emplace(Code, Nodes.size()).first->second);
  }

  std::string speculation(const Speculation &Assumed) {
    return wordFor(Assumed.second, text::Assumptions) +
           (Assumed.first ? ":" + numberOf(Assumed.first) : "");
  }

  std::string reason(const Reason &Why) {
    const std::string Arguments = commas(Why.Arguments, [&](const Reason::Argument &Given) {
      return Given.Cause ? reason(Given.Cause) : quoted(Given.Text);
    });
    return std::string(Why.info().Name) + (Arguments.empty() ? "" : "(" + Arguments + ")") +
           (Why.Blamed ? ":" + numberOf(Why.Blamed) : "");
  }

  std::string attributesOf(auto &Record) {
    std::string All;
    text::attributes(Record, [&](std::string_view Key, const auto &Field) {
      if (Suffix Value = spell(Field))
        All += " " + std::string(Key) + *Value;
    });
    return All;
  }

  // ---- Ops

  void line(const std::string &Text) { Out.append(2 * Depth, ' ').append(Text) += '\n'; }

  /// Counters and parameters are declared by the op that owns the block.
  void block(const ir::Block &Body, const std::vector<Op *> *Returned = nullptr) {
    ++Depth;
    for (Op *Each : Body.Ops)
      if (!Each->is(Opcode::Counter) && !Each->is(Opcode::Parameter))
        statement(*Each);
    if (Returned)
      line(Returned->empty() ? "return" : "return " + list(*Returned));
    --Depth;
  }

  std::string extentsOf(const Op &Loop) {
    std::vector<const Op *> Counters = {Loop.Facts->Counter};
    for (const ir::Block *Body : Loop.Bodies)
      llvm::copy_if(Body->Ops, std::back_inserter(Counters), [&](const Op *Each) {
        return Each->is(Opcode::Counter) && Each != Loop.Facts->Counter;
      });
    Counters.resize(Loop.Operands.size());
    return commas(llvm::zip(Counters, Loop.Operands), [&](const auto &Axis) {
      std::string Counter = use(std::get<0>(Axis));
      return Counter + " < " + use(std::get<1>(Axis));
    });
  }

  std::string operandsOf(const Op &Each) {
    if (Each.Facts)
      return extentsOf(Each);
    if (Each.is(Opcode::Goto))
      return use(Each.Target);
    std::string Operands = list(Each.Operands);
    if (Each.Callee)
      return nameOf(*Each.Callee) + "(" + Operands + ")";
    if (Each.Symbol != rt::None)
      return "@" + std::string(ir::infoOf(Each.Symbol).Name) + "(" + Operands + ")";
    if (Each.is(Opcode::Input) || Each.is(Opcode::Answer))
      return (Each.is(Opcode::Input) ? "in" : "out") + Each.Slot.str();
    return Each.is(Opcode::Output) ? "out" + Each.Slot.str() + ", " + Operands : Operands;
  }

  std::string headOf(Op &Each) {
    const bool IsNamed = Each.Ty != Type::Void || Each.is(Opcode::Scope) || Each.Callee;
    std::string Head = IsNamed ? declare(Each) + " = " : "";
    Head += infoOf(Each.Code).Name;
    if (std::string Operands = operandsOf(Each); !Operands.empty())
      Head += " " + Operands;
    if (Each.canFail())
      Head += " else " + std::to_string(Each.GuardNumber);
    return Head + attributesOf(Each);
  }

  void statement(Op &Each) {
    noteReferences(Each);
    const std::string Head = headOf(Each);
    if (&Each == Watched)
      WatchedLine = Head;
    if (Each.Callee && Defined.insert(Each.Callee).second)
      return subroutine(Head, *Each.Callee);
    if (Each.Bodies.empty())
      return line(Head);
    line(Head + " {");
    block(*Each.Bodies[0]);
    if (Each.Bodies.size() > 1 && !Each.Bodies[1]->Ops.empty()) {
      line("} else {");
      block(*Each.Bodies[1]);
    }
    if (Each.Facts && Each.Facts->Reduces)
      reduction(*Each.Facts->Reduces);
    line("}");
  }

  void subroutine(const std::string &Head, const ir::Subroutine &Callee) {
    line(Head + " with (" +
         commas(Callee.Parameters, [&](const Op *Each) { return declare(*Each); }) + ") {");
    block(*Callee.Body, &Callee.Results);
    line("}");
  }

  void reduction(const ir::Reduction &Parts) {
    auto Spell = [&](const auto &Accumulator) {
      auto [Variable, Identity, Left, Right] = Accumulator;
      const std::string Start = use(Variable) + " from " + use(Identity);
      return Start + " (" + list({Left, Right}) + ")";
    };
    line("} reduce " +
         commas(llvm::zip(Parts.Variables, Parts.Identity, Parts.Left, Parts.Right), Spell) + " {");
    block(*Parts.Combiner, &Parts.Merged);
  }

  // ---- The region

  void noteReferences(const Op &Each) {
    if (Each.canFail() && has(Result.Guards, Each.GuardNumber))
      Guards.insert(Each.GuardNumber);
    if (Each.Facts && has(Result.Guards, Each.Facts->EntryGuard))
      Guards.insert(Each.Facts->EntryGuard);
    if (Each.Facts && has(Result.Sites, Each.Facts->Site))
      Sites.insert(Each.Facts->Site);
  }

  void section(const std::string &Head, const ir::Block &Body) {
    line("\n" + Head + " {");
    block(Body);
    line("}");
  }

  std::string headOfExit(int Number) const {
    const Exit &Way = Result.Exits[Number];
    std::string Head = "exit " + std::to_string(Number);
    if (Way.Resume)
      Head += " to " + std::to_string(Way.Resume->Number);
    auto IsVariable = [](const auto &Set) { return Set.first.Scope >= Place::Frame; };
    const std::string Sets =
        commas(llvm::make_filter_range(Way.Variables, IsVariable), [](const auto &Set) {
          const auto &[Where, Held] = Set;
          const bool HasSlot =
              !llvm::is_contained({Output::List, Output::Source, Output::Input}, Held.Is);
          return (Where.Scope == Place::Frame ? "" : "outer ") + quoted(Where.Name) +
                 (HasSlot ? " from " + std::to_string(Held.Slot) : "");
        });
    return Sets.empty() ? Head : Head + " sets " + Sets;
  }

  std::string declarations() {
    text::Header Top{.Point = IR.Start.Number,
                     .Buffers = Result.Buffers,
                     .IsExposed = IR.IsExposed,
                     .ForDevice = IR.Options.ForDevice,
                     .IsPortable = IR.Options.IsPortable,
                     .MakesKernels = IR.Options.MakesKernels,
                     .NotesProgress = !Result.Progress.empty(),
                     .FailurePeriod = IR.Options.FailurePeriod};
    std::string All = "region" + attributesOf(Top) + "\n";
    for (auto [Number, Given] : llvm::enumerate(Result.Inputs))
      if (Given.MayBeOverwritten)
        All += "overwrites " + std::to_string(Number) + "\n";
    for (int Number : Sites) {
      ReportedLoop &Reported = Result.Sites[Number];
      const bool Loops = Reported.Code->isLoop() || Reported.Code->Does.Loops;
      All +=
          "site " + std::to_string(Number) + (Loops ? " loop" : "") + attributesOf(Reported) + "\n";
    }
    for (int Number : Guards)
      All += "guard " + std::to_string(Number) + attributesOf(Result.Guards[Number]) + "\n";
    std::set<std::string> Blacklist; // The options have them in the order of their addresses.
    for (const Speculation &Lost : IR.Options.Blacklist)
      if (Lost.first && Nodes.contains(Lost.first))
        Blacklist.insert("refuted " + speculation(Lost) + "\n");
    return All + llvm::join(Blacklist, "");
  }

  const RegionIR &IR;
  Region &Result;
  std::string Out;
  std::size_t Depth = 0;
  llvm::DenseMap<const void *, std::string> Names;
  llvm::StringMap<int> Stems;
  int Unnamed = 0;
  std::map<const Node *, std::size_t> Nodes;
  std::set<const ir::Subroutine *> Defined;
  std::set<int> Guards, Sites;
};

} // namespace

std::string printIR(const RegionIR &IR) { return Printer(IR).run(); }

std::string printOp(const RegionIR &IR, const Op &Wanted) {
  Printer Whole(IR); // A value's name depends on all that comes before it.
  Whole.Watched = &Wanted;
  Whole.run();
  return Whole.WatchedLine.empty() ? std::string(infoOf(Wanted.Code).Name) : Whole.WatchedLine;
}

} // namespace rcc
