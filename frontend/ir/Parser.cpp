// Parser.cpp: reads the text that Printer.cpp writes, so that a pass can be tested alone.
//
// It descends the grammar of docs/internals/ir.md, with a function for each rule. Ops are made just
// as they are written, with none of the builder's folding. A name must be defined above its uses;
// all other rules are left to the verifier, so that its tests can break them.
#include "frontend/ir/Attributes.h"
#include "frontend/ir/Scanner.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SourceMgr.h"

namespace rcc {

using ir::Op;
using ir::Opcode;
using ir::Type;

namespace {

/// The tables grow to the highest number that is mentioned.
constexpr int LargestNumber = 1 << 22;

class Parser : text::Scanner {
public:
  Parser(llvm::StringRef Text, ParsedRegion &Out)
      : Scanner(Text), Out(Out), Result(Out.Result), Code(Out.Code), B(Out.B) {
    Code.Prologue = &Code.Blocks.emplace_back();
    Code.Body = &Code.Blocks.emplace_back(ir::Block{.Parent = Code.Prologue});
    Out.Start.At = &Out.Nodes[0];
    addSitesUpTo(0);
    addExitsUpTo(0);
    Result.Guards.resize(1);
  }

  void region() {
    while (skipBlankLines()) {
      declaration();
      endLine();
    }
  }

private:
  int index() { return static_cast<int>(number(LargestNumber)); }

  static auto &grown(auto &List, int Number) {
    List.resize(std::max<std::size_t>(List.size(), Number + 1));
    return List[Number];
  }

  /// The position in `Rows` of the one that `NameOf` calls `Word`.
  std::size_t find(llvm::StringRef Word, llvm::StringRef What, const auto &Rows, auto NameOf) {
    auto Found = std::ranges::find(Rows, std::string_view(Word), NameOf);
    if (Found == std::end(Rows))
      failAt(Word, "'" + Word + "' is not " + What);
    return Found - std::begin(Rows);
  }

  std::size_t oneOf(llvm::StringRef What, const auto &Rows, auto NameOf) {
    return find(word(What), What, Rows, NameOf);
  }

  auto choice(llvm::StringRef What, const auto &Pairs) {
    return Pairs[oneOf(What, Pairs, [](const auto &Pair) { return Pair.second; })].first;
  }

  void commas(llvm::function_ref<void()> Item) {
    do
      Item();
    while (take(","));
  }

  void parenthesised(llvm::function_ref<void()> Item) {
    expect("(");
    if (take(")"))
      return;
    commas(Item);
    expect(")");
  }

  // ---- Attributes. Each reads what follows its key.

  static void read(bool &Field) { Field = true; }
  static void read(text::Unless Flag) { Flag.Field = false; }
  static void read(text::Marked Flag) { Flag.Field |= Flag.Bit; }
  template <typename T> void read(T &Field) {
    expect("=");
    value(Field);
  }

  void value(int &Field) { Field = index(); }
  void value(std::optional<std::int64_t> &Field) { Field = number(INT64_MAX); }
  void value(Guard::Action &Field) { Field = choice("an action", text::Actions); }
  void value(const Node *&Field) { Field = &Out.Nodes[index()]; }
  void value(Speculation &Field) {
    Field.second = choice("an assumption", text::Assumptions);
    if (take(":"))
      value(Field.first);
  }
  void value(Reason &Field) {
    const llvm::StringRef Name = word("a reason");
    Field = {};
    Field.Id = static_cast<ReasonId>(find(Name, "a reason", Reasons, &ReasonInfo::Name));
    if (ahead().starts_with('('))
      parenthesised([&] {
        if (ahead().starts_with('"'))
          Field.Arguments.emplace_back(string());
        else
          value(Field.Arguments.emplace_back("").Cause);
      });
    if (const std::size_t Arity = arityOf(Field.info().Message); Field.Arguments.size() != Arity)
      failAt(Name, "the number of arguments of '" + Name + "' must be " + llvm::Twine(Arity));
    if (take(":"))
      value(Field.Blamed);
  }

  void attributesOf(auto &Record) {
    while (!peekWord().empty() && peekWord() != "with") {
      const llvm::StringRef Given = word("an attribute");
      bool IsKnown = false;
      text::attributes(Record, [&](llvm::StringRef Key, auto &&Field) {
        if (Key == Given) {
          IsKnown = true;
          read(Field);
        }
      });
      if (!IsKnown)
        fail("'" + Given + "' is not an attribute of this");
    }
  }

  // ---- Names and values

  struct Name {
    ir::NameHint Hint;
    llvm::StringRef Key; ///< As it is written.
  };

  /// What follows a `%` or a `$`.
  Name name() {
    const llvm::StringRef Begin = ahead();
    Name Given;
    if (ahead().starts_with('"'))
      Given.Hint.Name = string();
    else if (llvm::StringRef Word = word("a name"); !llvm::isDigit(Word[0]))
      Given.Hint.Name = Word;
    if (take("'"))
      Given.Hint.Holds = static_cast<ir::NameHint::Part>(
          oneOf("a part of a value", ir::NameHint::PartNames, std::identity()));
    if (take("."))
      index();
    Given.Key = since(Begin);
    return Given;
  }

  /// `%name`, which `New` then stands for.
  Op *define(Op *New) {
    expect("%");
    Name Given = name();
    if (!Values.try_emplace(Given.Key, New).second)
      failAt(Given.Key, "'%" + Given.Key + "' is defined twice");
    New->Hint = Given.Hint;
    return New;
  }

  Type type(llvm::StringRef Word) {
    const llvm::StringRef Whole = take("*") ? since(Word) : Word;
    return static_cast<Type>(find(Whole, "a type", ir::Types, &ir::TypeInfo::Name));
  }

  rt::Symbol symbol() {
    return static_cast<rt::Symbol>(
        oneOf("in the runtime's table", ir::Symbols, &ir::SymbolInfo::Name));
  }

  ir::SlotField slotField(llvm::StringRef Array) {
    ir::SlotField Field;
    expect(Array);
    expect("[");
    Field.Number = index();
    expect("]");
    expect(".");
    Field.Is = static_cast<ir::SlotField::Kind>(
        oneOf("a field of a slot", ir::SlotField::Names, std::identity()));
    if (Field.Is == ir::SlotField::Values) {
      expect("[");
      Field.Position = index();
      expect("]");
    }
    if (Array == "in")
      grown(Result.Inputs, Field.Number);
    else
      Result.OutputSlots = std::max(Result.OutputSlots, Field.Number + 1);
    return Field;
  }

  /// Null if `Text` is no constant.
  Op *plainConstant(llvm::StringRef Text) {
    if (Text == "true" || Text == "false")
      return B.boolean(Text == "true").Def;
    if (Text == "NA")
      return B.constant(Type::Int, RCC_NA_INT).Def;
    for (auto [Bits, Word] : text::SpecialReals)
      if (Text == llvm::StringRef(Word))
        return B.constant(Type::Double, Bits).Def;
    if (int Number = 0; Text.ends_with('L') && !Text.drop_back().getAsInteger(10, Number))
      return B.constant(Type::Int, Number).Def;
    if (std::int64_t Number = 0; !Text.getAsInteger(10, Number))
      return B.index(Number).Def;
    double Number = 0;
    return Text.getAsDouble(Number) ? nullptr : B.real(Number).Def;
  }

  /// A plain one, or `type(constant)` for the same bits in another type.
  Op *constant() {
    const llvm::StringRef Text = literal();
    if (Op *Plain = plainConstant(Text))
      return Plain;
    if (!Text.empty() && (ahead().starts_with('(') || ahead().starts_with('*'))) {
      const Type Ty = type(Text);
      expect("(");
      if (const Op *Bits = plainConstant(literal()); Bits && take(")"))
        return B.constant(Ty, Bits->Integer).Def;
    }
    failAt(Text, "expected a value");
  }

  Op *operand() {
    if (take("%")) {
      const Name Given = name();
      if (Op *Known = Values.lookup(Given.Key))
        return Known;
      failAt(Given.Key, "'%" + Given.Key + "' is not defined above");
    }
    if (take("@"))
      return B.name(symbol()).Def;
    if (peekWord() != "in")
      return constant();
    const ir::SlotField Field = slotField("in");
    if (Field.Is != ir::SlotField::Length)
      fail("only the length of an input can be an operand; write an 'input' op");
    return B.lengthOfInput(Field.Number).Def;
  }

  // ---- Ops

  /// A counter or a parameter of `Body`.
  Op *argumentOf(ir::Block &Body, Opcode Kind, Type Ty) {
    ir::Builder::Inside Within(B, &Body);
    return define(B.emit(Kind, Ty));
  }

  void block(ir::Block &Body, std::vector<Op *> *Returned = nullptr) {
    ir::Builder::Inside Within(B, &Body);
    expect("{");
    while (skipBlankLines() && !ahead().starts_with('}')) {
      if (Returned && take("return")) {
        if (!atEndOfLine())
          commas([&] { Returned->push_back(operand()); });
        skipBlankLines();
        break;
      }
      statement();
      endLine();
    }
    expect("}");
  }

  void extents(Op &Loop) {
    Loop.Facts = &Code.Loops.emplace_back(ir::LoopFacts{.Site = 0});
    if (!ahead().starts_with('%'))
      return;
    commas([&] {
      Op *Counter = argumentOf(*Loop.Bodies[0], Opcode::Counter, Type::Index);
      expect("<");
      Counter->Target = Loop.Operands.emplace_back(operand());
      if (!Loop.Facts->Counter)
        Loop.Facts->Counter = Counter;
    });
  }

  ir::Subroutine *callee() {
    expect("$");
    const Name Given = name();
    ir::Subroutine *&Known = Subroutines[Given.Key];
    if (!Known)
      Known = &Code.Subroutines.emplace_back(ir::Subroutine{.Name = Given.Hint.Name});
    return Known;
  }

  void operands(Op &New) {
    auto Next = [&] { New.Operands.push_back(operand()); };
    switch (New.Code) {
    case Opcode::Loop:
    case Opcode::Launch:
      return extents(New);
    case Opcode::Goto:
      New.Target = operand();
      return;
    case Opcode::Invoke:
      New.Callee = callee();
      return parenthesised(Next);
    case Opcode::Call:
    case Opcode::Effect:
      expect("@");
      New.Symbol = symbol();
      return parenthesised(Next);
    case Opcode::Input:
    case Opcode::Answer:
      New.Slot = slotField(New.is(Opcode::Input) ? "in" : "out");
      return;
    case Opcode::Output:
      New.Slot = slotField("out");
      expect(",");
      return Next();
    default:
      if (infoOf(New.Code).MostOperands > 0)
        commas(Next);
    }
  }

  void subroutine(ir::Subroutine &Callee) {
    if (!take("with"))
      fail("expected 'with', since this is the first call of the subroutine");
    Callee.Body = B.newBlock(true);
    parenthesised([&] {
      Op *Parameter = argumentOf(*Callee.Body, Opcode::Parameter, Type::Void);
      expect(":");
      Callee.Parameters.emplace_back(Parameter)->Ty = type(word("a type"));
    });
    block(*Callee.Body, &Callee.Results);
  }

  void reduction(ir::Reduction &Parts) {
    Parts.Combiner = &Code.Blocks.emplace_back();
    commas([&] {
      const Type Ty = Parts.Variables.emplace_back(operand())->Ty;
      expect("from");
      Parts.Identity.push_back(operand());
      expect("(");
      Parts.Left.push_back(argumentOf(*Parts.Combiner, Opcode::Parameter, Ty));
      expect(",");
      Parts.Right.push_back(argumentOf(*Parts.Combiner, Opcode::Parameter, Ty));
      expect(")");
    });
    block(*Parts.Combiner, &Parts.Merged);
  }

  void statement() {
    Op &New = *B.create(Opcode::Constant, Type::Void);
    if (ahead().starts_with('%')) {
      define(&New);
      if (take(":"))
        New.Ty = type(word("a type"));
      expect("=");
    }
    New.Code = static_cast<Opcode>(oneOf("an operation", ir::Opcodes, &ir::OpcodeInfo::Name));
    while (New.Bodies.size() < infoOf(New.Code).Bodies)
      New.Bodies.push_back(B.newBlock(New.is(Opcode::Loop) || New.is(Opcode::Launch)));
    B.append(&New);
    operands(New);
    if (New.canFail()) {
      expect("else");
      New.GuardNumber = index();
    }
    attributesOf(New);

    if (New.Callee && !New.Callee->Body)
      subroutine(*New.Callee);
    if (!New.Bodies.empty())
      block(*New.Bodies[0]);
    if (New.is(Opcode::If) && take("else"))
      block(*New.Bodies[1]);
    if (New.Facts && take("reduce"))
      reduction(New.Facts->Reduces.emplace());
  }

  // ---- Declarations

  void addSitesUpTo(int Number) {
    while (std::ssize(Result.Sites) <= Number)
      Result.Sites.push_back({.Code = Out.Start.At});
  }

  void addExitsUpTo(int Number) {
    grown(Result.Exits, Number);
    while (Code.Exits.size() < Result.Exits.size())
      Code.Exits.push_back(&Code.Blocks.emplace_back());
  }

  void header() {
    text::Header Top;
    attributesOf(Top);
    Out.Start.Number = Top.Point;
    Result.Buffers = Top.Buffers;
    Out.IR.IsExposed = Top.IsExposed;
    Out.Options.ForDevice = Top.ForDevice;
    Out.Options.IsPortable = Top.IsPortable;
    Out.Options.MakesKernels = Top.MakesKernels;
    Result.Progress.resize(Top.NotesProgress ? 1 : 0);
    Out.Options.FailurePeriod = Top.FailurePeriod;
  }

  void site(int Number) {
    addSitesUpTo(Number);
    const bool Loops = take("loop");
    ReportedLoop &Reported = Result.Sites[Number];
    attributesOf(Reported);
    for (Node &Each : llvm::make_second_range(Out.Nodes))
      Each.Does.Loops |= Loops && &Each == Reported.Code;
  }

  void exitBlock(int Number) {
    addExitsUpTo(Number);
    Exit &Way = Result.Exits[Number];
    if (take("to")) {
      const int Resume = index();
      Way.Resume = &(Out.Points[Resume] = {.Number = Resume});
    }
    if (take("sets"))
      commas([&] {
        auto &[Where, Held] = Way.Variables.emplace_back();
        Where.Scope = take("outer") ? 0 : Place::Frame;
        Where.Name = string();
        Held = take("from") ? Output{.Slot = index()} : Output{.Is = Output::Source};
      });
    block(*Code.Exits[Number]);
  }

  void declaration() {
    if (take("region")) {
      header();
    } else if (take("overwrites")) {
      grown(Result.Inputs, index()).MayBeOverwritten = true;
    } else if (take("site")) {
      site(index());
    } else if (take("guard")) {
      attributesOf(grown(Result.Guards, index()));
    } else if (take("refuted")) {
      Speculation Lost;
      value(Lost);
      Out.Options.Blacklist.insert(Lost);
    } else if (take("prologue")) {
      block(*Code.Prologue);
    } else if (take("body")) {
      block(*Code.Body);
    } else if (take("exit")) {
      exitBlock(index());
    } else {
      fail("expected region, overwrites, site, guard, refuted, prologue, body or exit");
    }
  }

  ParsedRegion &Out;
  Region &Result;
  ir::Unit &Code;
  ir::Builder &B;
  llvm::StringMap<Op *> Values;
  llvm::StringMap<ir::Subroutine *> Subroutines;
};

} // namespace

llvm::Expected<std::unique_ptr<ParsedRegion>> parseIR(llvm::MemoryBufferRef Text) {
  auto Parsed = std::make_unique<ParsedRegion>();
  try {
    Parser(Text.getBuffer(), *Parsed).region();
    return Parsed;
  } catch (const text::SyntaxError &Problem) {
    llvm::SourceMgr Sources;
    Sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(Text, false), {});
    std::string Message;
    llvm::raw_string_ostream Stream(Message);
    Sources.PrintMessage(Stream, llvm::SMLoc::getFromPointer(Problem.Token.begin()),
                         llvm::SourceMgr::DK_Error, Problem.Message);
    return llvm::createStringError(llvm::StringRef(Message).rtrim());
  }
}

} // namespace rcc
