#include "model/core/Numbers.h"
#include "readers/pickle/Opcode.h"
#include "readers/pickle/Pickle.h"

#include <span>

namespace tensorscope::pickle {
namespace {

Global globalNamed(QString module, const QString& name)
{
    if (module == u"__builtin__")
        module = "builtins";
    else if (module == u"copy_reg")
        module = "copyreg";
    else if (module.startsWith(u"numpy._core"))
        module.remove(6, 1);
    return {module + '.' + name};
}

/// Two's complement, little-endian, of any length.
Value::Content longValue(const QByteArray& bytes)
{
    long double value = bytes.isEmpty() ? 0 : std::int8_t(bytes.back());
    for (qsizetype index = bytes.size() - 2; index >= 0; --index)
        value = value * 256 + std::uint8_t(bytes[index]);
    if (value >= -0x1p63L && value < 0x1p63L)
        return std::int64_t(value);
    return double(value);
}

Value::Content decimalValue(const QString& text)
{
    if (text == u"00" || text == u"01")
        return text == u"01";
    const QString digits = text.endsWith('L') ? text.chopped(1) : text;
    if (const auto integer = parseInteger(digits))
        return *integer;
    if (const auto number = parseNumber(digits))
        return *number;
    throw damaged(Text::tr("a number is expected"));
}

/// Undoes the backslashes of protocol 0.
QString unescaped(const QString& text)
{
    QString plain;
    for (qsizetype position = 0; position < text.size(); ++position) {
        if (text[position] != '\\' || position + 1 == text.size()) {
            plain += text[position];
            continue;
        }
        const QChar code = text[++position];
        const int digits = code == 'x' ? 2 : code == 'u' ? 4 : code == 'U' ? 8 : 0;
        if (digits > 0) {
            const char32_t point = QStringView(text).mid(position + 1, digits).toUInt(nullptr, 16);
            plain += QStringView(QChar::fromUcs4(point));
            position += digits;
        } else {
            plain += code == 'n' ? '\n' : code == 'r' ? '\r' : code == 't' ? '\t' : code;
        }
    }
    return plain;
}

class Unpickler {
public:
    explicit Unpickler(ByteCursor& cursor)
        : m_cursor(cursor)
    {
    }

    Pickle run(const Task& task)
    {
        for (auto opcode = Opcode(m_cursor.readByte()); opcode != Opcode::Stop;
             opcode = Opcode(m_cursor.readByte())) {
            task.throwIfStopped();
            if (!readPlainValue(opcode) && !readContainer(opcode) && !readCall(opcode)
                && !readControl(opcode)) {
                throw damaged(Text::tr("there is no opcode 0x%1, at offset %2")
                                  .arg(int(opcode), 2, 16, QChar('0'))
                                  .arg(m_cursor.position() - 1));
            }
        }
        m_pickle.root = pop();
        return std::move(m_pickle);
    }

private:
    bool readPlainValue(Opcode opcode)
    {
        // clang-format off
        switch (opcode) {
        case Opcode::None: make({}); break;
        case Opcode::NewTrue: make(true); break;
        case Opcode::NewFalse: make(false); break;
        case Opcode::BinInt: make(read<std::int32_t>()); break;
        case Opcode::BinInt1: make(read<std::uint8_t>()); break;
        case Opcode::BinInt2: make(read<std::uint16_t>()); break;
        case Opcode::Long1: make(longValue(m_cursor.take(read<std::uint8_t>()))); break;
        case Opcode::Long4: make(longValue(m_cursor.take(read<std::int32_t>(), shortStringBytes))); break;
        case Opcode::BinFloat: make(m_cursor.readBigEndian<double>()); break;
        case Opcode::Int:
        case Opcode::Long: make(decimalValue(readLine())); break;
        case Opcode::Float: make(Value(decimalValue(readLine())).number().value_or(0)); break;
        case Opcode::ShortBinString:
        case Opcode::ShortBinBytes: makeBytes(read<std::uint8_t>()); break;
        case Opcode::BinString:
        case Opcode::BinBytes: makeBytes(read<std::uint32_t>()); break;
        case Opcode::BinBytes8:
        case Opcode::ByteArray8: makeBytes(read<std::int64_t>()); break;
        case Opcode::ShortBinUnicode: makeText(read<std::uint8_t>()); break;
        case Opcode::BinUnicode: makeText(read<std::uint32_t>()); break;
        case Opcode::BinUnicode8: makeText(read<std::int64_t>()); break;
        case Opcode::Unicode: make(unescaped(readLine())); break;
        case Opcode::String: makeQuotedBytes(readLine()); break;
        default: return false;
        }
        // clang-format on
        return true;
    }

    bool readContainer(Opcode opcode)
    {
        // clang-format off
        switch (opcode) {
        case Opcode::EmptyTuple:
        case Opcode::EmptyList:
        case Opcode::EmptySet: make(Items()); break;
        case Opcode::Tuple:
        case Opcode::List:
        case Opcode::FrozenSet: make(popToMark()); break;
        case Opcode::Tuple1: make(popLast(1)); break;
        case Opcode::Tuple2: make(popLast(2)); break;
        case Opcode::Tuple3: make(popLast(3)); break;
        case Opcode::Append: append(popLast(1)); break;
        case Opcode::Appends:
        case Opcode::AddItems: append(popToMark()); break;
        case Opcode::EmptyDict: makeDict({}); break;
        case Opcode::Dict: makeDict(popToMark()); break;
        case Opcode::SetItem: setItems(popLast(2)); break;
        case Opcode::SetItems: setItems(popToMark()); break;
        default: return false;
        }
        // clang-format on
        return true;
    }

    bool readCall(Opcode opcode)
    {
        switch (opcode) {
        case Opcode::Global:
            make(readGlobal());
            break;
        case Opcode::StackGlobal: {
            const Items names = popLast(2);
            make(globalNamed(names[0]->text(), names[1]->text()));
            break;
        }
        case Opcode::Reduce:
        case Opcode::NewObj:
        case Opcode::NewObjEx: {
            const Items call = popLast(opcode == Opcode::NewObjEx ? 3 : 2);
            recordCall(call[0]->text(), call[1]->items());
            break;
        }
        case Opcode::Inst:
            recordCall(readGlobal().name, popToMark());
            break;
        case Opcode::Obj: {
            const Items call = popToMark();
            if (call.empty())
                throw damaged(Text::tr("a value is missing"));
            recordCall(call.front()->text(), std::span(call).subspan(1));
            break;
        }
        case Opcode::Build: {
            Value* const state = pop();
            if (Object* object = top()->object())
                object->state = state;
            break;
        }
        case Opcode::PersId:
            make(readLine());
            [[fallthrough]];
        case Opcode::BinPersId:
            m_pickle.persistentIds.push_back(&makeObject(persistentIdType, pop()->items()));
            break;
        default:
            return false;
        }
        return true;
    }

    bool readControl(Opcode opcode)
    {
        // clang-format off
        switch (opcode) {
        case Opcode::Proto: m_cursor.readByte(); break;
        case Opcode::Frame: read<std::int64_t>(); break;
        case Opcode::ReadonlyBuffer: break;
        case Opcode::Mark: spend(1); m_marks.push_back(m_stack.size()); break;
        case Opcode::Pop: discard(); break;
        case Opcode::PopMark: popToMark(); break;
        case Opcode::Dup: push(top()); break;
        case Opcode::Get: recall(Value(decimalValue(readLine())).integer()); break;
        case Opcode::BinGet: recall(read<std::uint8_t>()); break;
        case Opcode::LongBinGet: recall(read<std::uint32_t>()); break;
        case Opcode::Put: remember(Value(decimalValue(readLine())).integer()); break;
        case Opcode::BinPut: remember(read<std::uint8_t>()); break;
        case Opcode::LongBinPut: remember(read<std::uint32_t>()); break;
        case Opcode::Memoize: remember(std::ssize(m_memo)); break;
        default: return false;
        }
        // clang-format on
        return true;
    }

    template <class T>
    std::int64_t read()
    {
        return m_cursor.readLittleEndian<T>();
    }

    QString readLine()
    {
        QByteArray line;
        for (char byte = char(m_cursor.readByte()); byte != '\n'; byte = char(m_cursor.readByte())) {
            spendBytes(1);
            line += byte;
        }
        return QString::fromLatin1(line);
    }

    Global readGlobal()
    {
        const QString module = readLine();
        return globalNamed(module, readLine());
    }

    void spend(std::int64_t values)
    {
        m_valueCount += values;
        if (m_valueCount > limits::expandedValues)
            throw Error(Text::tr("the pickle is past the limit of %1 values")
                            .arg(groupedText(limits::expandedValues)));
    }

    void spendBytes(std::int64_t bytes)
    {
        m_textBytes += bytes;
        if (m_textBytes > limits::headerBytes)
            throw Error(
                Text::tr("the pickle's text is past the limit of %1").arg(byteSizeText(limits::headerBytes)));
    }

    void push(Value* value)
    {
        spend(1);
        m_stack.push_back(value);
    }

    void make(Value::Content content) { push(&m_pickle.values->emplace_back(std::move(content))); }

    void makeBytes(std::int64_t count)
    {
        constexpr std::int64_t keptBytes = 256;
        if (count > keptBytes)
            return make(m_cursor.takeRange(count));
        spendBytes(count + int(sizeof(Object)));
        make(ByteRange(m_cursor.take(count)));
    }

    void makeQuotedBytes(const QString& line)
    {
        make(ByteRange(unescaped(line.mid(1, line.size() - 2)).toLatin1()));
    }

    void makeText(std::int64_t count)
    {
        if (count > shortStringBytes)
            return make(LongText{m_cursor.takeRange(count)});
        spendBytes(count);
        make(QString::fromUtf8(m_cursor.take(count)));
    }

    Object& makeObject(const QString& type, std::span<Value* const> arguments)
    {
        // Objects are several times the size of other values.
        spend(1 + std::ssize(arguments) / 4);
        make(std::make_unique<Object>(Object{type, Items(arguments.begin(), arguments.end())}));
        return *top()->object();
    }

    void makeDict(const Items& keysAndValues)
    {
        makeObject(dictType, {});
        setItems(keysAndValues);
    }

    void recordCall(const QString& callee, std::span<Value* const> arguments)
    {
        const bool wrapsClass = callee == u"copyreg._reconstructor" || callee == u"copyreg.__newobj__";
        if (wrapsClass && !arguments.empty()) {
            makeObject(arguments.front()->text(), {});
        } else if (callee.startsWith(u"torch.jit._pickle.") && !arguments.empty()) {
            // These only tag their argument with a TorchScript type.
            push(arguments.front());
        } else if (callee == u"collections.OrderedDict") {
            // Python 2 passes the items as a list of pairs.
            makeDict({});
            for (const Value* pair : arguments.empty() ? arguments : arguments.front()->items())
                setItems(pair->items());
        } else {
            makeObject(callee, arguments);
        }
    }

    void append(const Items& items)
    {
        Items* const target = top()->appendable();
        if (!target)
            throw damaged(Text::tr("it appends to what is no list"));
        target->insert(target->end(), items.begin(), items.end());
    }

    void setItems(std::span<Value* const> keysAndValues)
    {
        Object* const target = top()->object();
        if (!target || keysAndValues.size() % 2 != 0)
            throw damaged(Text::tr("it sets an item of what is no dictionary"));
        spend(1 + std::ssize(keysAndValues) / 4);
        for (std::size_t index = 0; index < keysAndValues.size(); index += 2)
            target->entries.emplace_back(keysAndValues[index], keysAndValues[index + 1]);
    }

    void requireOnStack(std::size_t count) const
    {
        if (m_stack.size() < count + (m_marks.empty() ? 0 : m_marks.back()))
            throw damaged(Text::tr("a value is missing"));
    }

    Value* top() const
    {
        requireOnStack(1);
        return m_stack.back();
    }

    Value* pop()
    {
        Value* const value = top();
        m_stack.pop_back();
        return value;
    }

    void discard()
    {
        if (!m_marks.empty() && m_marks.back() == m_stack.size())
            m_marks.pop_back();
        else
            pop();
    }

    Items popLast(std::size_t count)
    {
        requireOnStack(count);
        Items items(m_stack.end() - std::ptrdiff_t(count), m_stack.end());
        m_stack.resize(m_stack.size() - count);
        return items;
    }

    Items popToMark()
    {
        if (m_marks.empty())
            throw damaged(Text::tr("a mark is missing"));
        Items items = popLast(m_stack.size() - m_marks.back());
        m_marks.pop_back();
        return items;
    }

    void remember(std::int64_t index)
    {
        if (index < 0 || index > limits::expandedValues)
            throw damaged(Text::tr("a reference is out of range"));
        m_memo.resize(std::max<std::size_t>(m_memo.size(), index + 1));
        m_memo[index] = top();
    }

    void recall(std::int64_t index)
    {
        if (index < 0 || index >= std::ssize(m_memo) || !m_memo[index])
            throw damaged(Text::tr("a reference leads nowhere"));
        push(m_memo[index]);
    }

    ByteCursor& m_cursor;
    Pickle m_pickle;
    Items m_stack;
    std::vector<std::size_t> m_marks;
    Items m_memo;
    std::int64_t m_valueCount = 0;
    std::int64_t m_textBytes = 0;
};

} // namespace

Pickle readPickle(ByteCursor& cursor, const Task& task)
{
    return Unpickler(cursor).run(task);
}

} // namespace tensorscope::pickle
