#include "readers/containers/pickle/Instruction.h"

#include "model/core/Numbers.h"
#include "readers/containers/pickle/Pickle.h"

namespace tensorscope::pickle {
namespace {

enum class Operand { Unknown, Number, Bytes, Text, Digits, Lines };

struct OpcodeLayout {
    Operand operand = Operand::Unknown;
    /// The bytes of the number, or of the length that comes first; for lines, how many there are.
    int size = 0;
    int values = 0;
};

constexpr std::array<OpcodeLayout, 256> opcodeLayouts = [] {
    using enum Opcode;
    // An object is several times the size of other values.
    constexpr int object = 3;
    std::array<OpcodeLayout, 256> layouts{};
    const auto set = [&](std::initializer_list<Opcode> opcodes, OpcodeLayout layout) {
        for (const Opcode opcode : opcodes)
            layouts[std::size_t(opcode)] = layout;
    };
    set({Stop, Pop, PopMark, ReadonlyBuffer, Memoize, Append, Appends, AddItems, Build}, {Operand::Number});
    set({Mark, Dup, None, NewTrue, NewFalse, StackGlobal, SetItem, SetItems}, {Operand::Number, 0, 1});
    set({EmptyTuple, Tuple, Tuple1, Tuple2, Tuple3, EmptyList, List, EmptySet, FrozenSet},
        {Operand::Number, 0, 1});
    set({EmptyDict, Dict, Reduce, Obj, NewObj, NewObjEx, BinPersId}, {Operand::Number, 0, object});

    set({Proto, BinPut}, {Operand::Number, 1});
    set({LongBinPut}, {Operand::Number, 4});
    set({Frame}, {Operand::Number, 8});
    set({BinInt1, BinGet}, {Operand::Number, 1, 1});
    set({BinInt2}, {Operand::Number, 2, 1});
    set({BinInt, LongBinGet}, {Operand::Number, 4, 1});
    set({BinFloat}, {Operand::Number, 8, 1});

    set({Long1}, {Operand::Digits, 1, 1});
    set({Long4}, {Operand::Digits, 4, 1});
    set({ShortBinString, ShortBinBytes}, {Operand::Bytes, 1, 1});
    set({BinString, BinBytes}, {Operand::Bytes, 4, 1});
    set({BinBytes8, ByteArray8}, {Operand::Bytes, 8, 1});
    set({ShortBinUnicode}, {Operand::Text, 1, 1});
    set({BinUnicode}, {Operand::Text, 4, 1});
    set({BinUnicode8}, {Operand::Text, 8, 1});

    set({Put}, {Operand::Lines, 1});
    set({Int, Long, Float, String, Unicode, Get}, {Operand::Lines, 1, 1});
    set({PersId}, {Operand::Lines, 1, object});
    set({Opcode::Global}, {Operand::Lines, 2, 1});
    set({Inst}, {Operand::Lines, 2, object});
    return layouts;
}();

Error tooMuchText()
{
    return Error(
        Text::tr("the pickle's text is past the limit of %1").arg(byteSizeText(limits::headerBytes)));
}

std::int64_t readNumber(ByteCursor& cursor, int size)
{
    switch (size) {
    case 1:
        return cursor.readByte();
    case 2:
        return cursor.readLittleEndian<std::uint16_t>();
    case 4:
        return cursor.readLittleEndian<std::uint32_t>();
    case 8:
        return cursor.readLittleEndian<std::int64_t>();
    default:
        return 0;
    }
}

/// Most lines are a few bytes long, but protocol 0 writes a whole array as one.
void skipLine(ByteCursor& cursor)
{
    constexpr std::int64_t shortLine = 64;
    const std::int64_t start = cursor.position();
    while (cursor.position() - start < shortLine) {
        if (cursor.readByte() == '\n')
            return;
    }
    while (cursor.position() - start <= limits::headerBytes) {
        const std::int64_t position = cursor.position();
        const std::int64_t wanted = std::min({position - start, cursor.remaining(), limits::mebibyte / 8});
        const qsizetype end = cursor.take(std::max<std::int64_t>(wanted, 1)).indexOf('\n');
        if (end >= 0)
            return cursor.seek(position + end + 1);
    }
    throw tooMuchText();
}

std::int64_t lengthOfLines(ByteCursor& cursor, int lines)
{
    const std::int64_t start = cursor.position();
    for (int line = 0; line < lines; ++line)
        skipLine(cursor);
    const std::int64_t length = cursor.position() - start;
    cursor.seek(start);
    return length;
}

/// Reading a few bytes is quicker than skipping them.
void skipOperand(ByteCursor& cursor, std::int64_t length)
{
    if (length > 16)
        return cursor.skip(length);
    for (; length > 0; --length)
        cursor.readByte();
}

std::int64_t keptBytesOf(Operand operand, std::int64_t length)
{
    if (operand == Operand::Bytes)
        return length <= shortBytes ? length + std::int64_t(sizeof(Object)) : 0;
    if (operand == Operand::Text)
        return length <= shortStringBytes ? length : 0;
    return operand == Operand::Lines ? length : 0;
}

} // namespace

Instruction readInstruction(ByteCursor& cursor)
{
    const std::uint8_t code = cursor.readByte();
    const OpcodeLayout layout = opcodeLayouts[code];
    if (layout.operand == Operand::Unknown) {
        const QString cause = Text::tr("there is no opcode 0x%1, at offset %2");
        throw damaged(cause.arg(int(code), 2, 16, QChar('0')).arg(cursor.position() - 1));
    }
    if (layout.operand == Operand::Number)
        return {.opcode = Opcode(code), .number = readNumber(cursor, layout.size), .values = layout.values};

    const std::int64_t length = layout.operand == Operand::Lines ? lengthOfLines(cursor, layout.size)
                                                                 : readNumber(cursor, layout.size);
    // The cursor words the error.
    if (length < 0 || length > cursor.remaining())
        cursor.skip(length);
    return {.opcode = Opcode(code),
            .length = length,
            .values = layout.values,
            .textBytes = keptBytesOf(layout.operand, length)};
}

void Cost::add(std::int64_t values, std::int64_t textBytes)
{
    m_values += values;
    m_textBytes += textBytes;
    if (m_values > limits::expandedValues)
        throw Error(
            Text::tr("the pickle is past the limit of %1 values").arg(groupedText(limits::expandedValues)));
    if (m_textBytes > limits::headerBytes)
        throw tooMuchText();
}

bool Cost::isLarge() const
{
    return m_values > limits::expandedValues / 10 || m_textBytes > limits::headerBytes / 10;
}

void requireAffordable(ByteCursor cursor, Cost cost, const Task& task)
{
    for (;;) {
        task.throwIfStopped();
        // What is no instruction may be a trailer. If it is damage, running the pickle will say so.
        const Result<Instruction> next = attempt([&] { return readInstruction(cursor); });
        if (!next || next->opcode == Opcode::Stop)
            return;
        cost.add(next->values, next->textBytes);
        skipOperand(cursor, next->length);
    }
}

} // namespace tensorscope::pickle
