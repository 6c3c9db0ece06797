#include "model/core/Numbers.h"
#include "readers/containers/pickle/Instruction.h"
#include "readers/containers/pickle/Pickle.h"
#include "readers/containers/pickle/Recycler.h"

#include <QtEndian>

#include <bit>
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
    /// The values go to `pickle`.
    Unpickler(ByteCursor& cursor, Pickle& pickle, Cost& cost, const Task& task, TrailerReader readTrailer)
        : m_cursor(cursor)
        , m_pickle(pickle)
        , m_cost(cost)
        , m_task(task)
        , m_readTrailer(readTrailer)
    {
    }

    void condenseWith(Condenser condense)
    {
        m_condense = std::move(condense);
        m_recycler.emplace(m_cursor, m_pickle, m_task);
    }

    /// Gives the root.
    const Value* run()
    {
        bool hasLookedAhead = false;
        for (Instruction next = readInstruction(m_cursor); next.opcode != Opcode::Stop;
             next = readInstruction(m_cursor)) {
            m_task.throwIfStopped();
            // The recycler counts the values that are in use instead.
            m_cost.add(m_recycler ? 0 : next.values, next.textBytes);
            if (std::ssize(m_stack) + std::ssize(m_marks) > limits::expandedValues)
                throw damaged(Text::tr("too many values are left unused"));
            if (!m_recycler && m_cost.isLarge() && !std::exchange(hasLookedAhead, true)) {
                ByteCursor rest = m_cursor;
                rest.skip(next.length);
                requireAffordable(std::move(rest), m_cost, m_task);
            }
            if (!runPlainValue(next) && !runContainer(next.opcode) && !runCall(next))
                runControl(next);
        }
        return pop();
    }

private:
    bool runPlainValue(const Instruction& instruction)
    {
        // clang-format off
        switch (instruction.opcode) {
        case Opcode::None: make({}); break;
        case Opcode::NewTrue: make(true); break;
        case Opcode::NewFalse: make(false); break;
        case Opcode::BinInt:
        case Opcode::BinInt1:
        case Opcode::BinInt2: make(std::int64_t(std::int32_t(instruction.number))); break;
        case Opcode::Long1:
        case Opcode::Long4: make(longValue(m_cursor.take(instruction.length, shortStringBytes))); break;
        case Opcode::BinFloat: make(std::bit_cast<double>(qFromBigEndian(instruction.number))); break;
        case Opcode::Int:
        case Opcode::Long: make(decimalValue(readLines(instruction))); break;
        case Opcode::Float: make(Value(decimalValue(readLines(instruction))).number().value_or(0)); break;
        case Opcode::ShortBinString:
        case Opcode::ShortBinBytes:
        case Opcode::BinString:
        case Opcode::BinBytes:
        case Opcode::BinBytes8:
        case Opcode::ByteArray8: makeBytes(instruction.length); break;
        case Opcode::ShortBinUnicode:
        case Opcode::BinUnicode:
        case Opcode::BinUnicode8: makeText(instruction.length); break;
        case Opcode::Unicode: make(unescaped(readLines(instruction))); break;
        case Opcode::String: makeQuotedBytes(readLines(instruction)); break;
        default: return false;
        }
        // clang-format on
        return true;
    }

    bool runContainer(Opcode opcode)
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

    bool runCall(const Instruction& instruction)
    {
        switch (instruction.opcode) {
        case Opcode::Global:
            make(readGlobal(instruction));
            break;
        case Opcode::StackGlobal: {
            const Items names = popLast(2);
            Global global = globalNamed(names[0]->text(), names[1]->text());
            spendOnCopy(global.name);
            make(std::move(global));
            break;
        }
        case Opcode::Reduce:
        case Opcode::NewObj:
        case Opcode::NewObjEx: {
            const Items call = popLast(instruction.opcode == Opcode::NewObjEx ? 3 : 2);
            recordCall(call[0]->text(), call[1]->items());
            if (m_recycler)
                m_recycler->releaseAlone(call[1]);
            break;
        }
        case Opcode::Inst:
            recordCall(readGlobal(instruction).name, popToMark());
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
            if (Object* object = top()->object()) {
                object->state = state;
                addTrailer(*object);
                if (const auto number = m_condense ? m_condense(*object) : std::nullopt)
                    m_recycler->condense(*top(), *number);
            }
            break;
        }
        case Opcode::PersId:
            make(readLines(instruction));
            [[fallthrough]];
        case Opcode::BinPersId:
            m_pickle.persistentIds.push_back(&makeObject(persistentIdType, pop()->items()));
            break;
        default:
            return false;
        }
        return true;
    }

    void runControl(const Instruction& instruction)
    {
        // clang-format off
        switch (instruction.opcode) {
        case Opcode::Mark: m_marks.push_back(m_stack.size()); break;
        case Opcode::Pop: discard(); break;
        case Opcode::PopMark: popToMark(); break;
        case Opcode::Dup: m_stack.push_back(top()); break;
        case Opcode::Get: recall(Value(decimalValue(readLines(instruction))).integer()); break;
        case Opcode::BinGet:
        case Opcode::LongBinGet: recall(instruction.number); break;
        case Opcode::Put: remember(Value(decimalValue(readLines(instruction))).integer()); break;
        case Opcode::BinPut:
        case Opcode::LongBinPut: remember(instruction.number); break;
        case Opcode::Memoize: remember(m_recycler ? m_recycler->memoSize() : std::ssize(m_memo)); break;
        default: break;
        }
        // clang-format on
    }

    void addTrailer(Object& object)
    {
        const Trailer trailer = m_readTrailer ? m_readTrailer(object, m_cursor) : Trailer();
        if (const auto* bytes = std::get_if<ByteRange>(&trailer)) {
            m_cost.add(1);
            object.trailer = &m_pickle.values->emplace_back(*bytes);
        } else if (std::holds_alternative<InnerPickle>(trailer)) {
            object.trailer = Unpickler(m_cursor, m_pickle, m_cost, m_task, nullptr).run();
        }
    }

    /// Without the end of the last.
    QString readLines(const Instruction& instruction)
    {
        return QString::fromLatin1(m_cursor.take(instruction.length).chopped(1));
    }

    Global readGlobal(const Instruction& instruction)
    {
        const QString lines = readLines(instruction);
        return globalNamed(lines.section('\n', 0, 0), lines.section('\n', 1));
    }

    /// A reference of two bytes can ask for a copy of a long name.
    void spendOnCopy(const QString& name)
    {
        constexpr qsizetype usualLength = 128;
        if (name.size() > usualLength)
            m_cost.add(name.size());
    }

    void make(Value::Content content)
    {
        m_stack.push_back(m_recycler ? m_recycler->make(std::move(content))
                                     : &m_pickle.values->emplace_back(std::move(content)));
    }

    void makeBytes(std::int64_t count)
    {
        make(count > shortBytes ? m_cursor.takeRange(count) : ByteRange(m_cursor.take(count)));
    }

    void makeQuotedBytes(const QString& line)
    {
        make(ByteRange(unescaped(line.mid(1, line.size() - 2)).toLatin1()));
    }

    void makeText(std::int64_t count)
    {
        if (count > shortStringBytes)
            return make(LongText{m_cursor.takeRange(count)});
        make(QString::fromUtf8(m_cursor.take(count)));
    }

    Object& makeObject(const QString& type, std::span<Value* const> arguments)
    {
        spendOnCopy(type);
        m_cost.add(std::ssize(arguments) / 4);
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
            m_stack.push_back(arguments.front());
        } else if (callee == u"collections.OrderedDict") {
            // Python 2 passes the items as a list of pairs.
            makeDict({});
            for (const Value* pair : arguments.empty() ? arguments : arguments.front()->items()) {
                m_cost.add(1);
                setItems(pair->items());
            }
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
        m_cost.add(std::ssize(keysAndValues) / 4);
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
        if (m_recycler && index <= m_cursor.position())
            return m_recycler->remember(index, top());
        // Writers number the memo in order, so a true index is never far ahead of the bytes that were read.
        if (index < 0 || index > std::min(limits::expandedValues, m_cursor.position() + 256))
            throw damaged(Text::tr("a reference is out of range"));
        m_memo.resize(std::max<std::size_t>(m_memo.size(), index + 1));
        m_memo[index] = top();
    }

    void recall(std::int64_t index)
    {
        Value* const kept = index >= 0 && index < std::ssize(m_memo) ? m_memo[index] : nullptr;
        Value* const value = m_recycler ? m_recycler->recall(index) : kept;
        if (!value)
            throw damaged(Text::tr("a reference leads nowhere"));
        m_stack.push_back(value);
    }

    ByteCursor& m_cursor;
    Pickle& m_pickle;
    Cost& m_cost;
    const Task& m_task;
    TrailerReader m_readTrailer;
    Condenser m_condense;
    std::optional<Recycler> m_recycler;
    Items m_stack;
    std::vector<std::size_t> m_marks;
    Items m_memo;
};

} // namespace

Pickle readPickle(ByteCursor& cursor, const Task& task, TrailerReader readTrailer)
{
    Pickle pickle;
    Cost cost;
    pickle.root = Unpickler(cursor, pickle, cost, task, readTrailer).run();
    return pickle;
}

Pickle readCondensed(const ByteRange& bytes, const Condenser& condense, const Task& task)
{
    if (bytes.size() > limits::headerBytes)
        throw Error(Text::tr("the pickle is past the limit of %1").arg(byteSizeText(limits::headerBytes)));
    ByteCursor cursor(bytes);
    Pickle pickle;
    Cost cost;
    Unpickler unpickler(cursor, pickle, cost, task, nullptr);
    unpickler.condenseWith(condense);
    pickle.root = unpickler.run();
    // Some may have been taken back.
    pickle.persistentIds.clear();
    return pickle;
}

} // namespace tensorscope::pickle
