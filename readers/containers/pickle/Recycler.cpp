#include "readers/containers/pickle/Recycler.h"

#include "model/core/Numbers.h"
#include "readers/containers/pickle/Instruction.h"

namespace tensorscope::pickle {
namespace {

/// Each may be an object, which costs several times what a plain value does.
constexpr std::int64_t mostValuesInUse = limits::expandedValues / 2;

void requireRoomFor(std::int64_t values)
{
    if (values > mostValuesInUse)
        throw Error(
            Text::tr("the pickle expands past the limit of %1 values").arg(groupedText(mostValuesInUse)));
}

/// A global with no name, which no pickle can make, marks a value that is free.
bool isFree(const Value& value)
{
    return value.as<Global>() && value.as<Global>()->name.isEmpty();
}

} // namespace

Recycler::Recycler(ByteCursor cursor, Pickle& pickle, const Task& task)
    : m_pickle(pickle)
{
    for (Instruction next = readInstruction(cursor); next.opcode != Opcode::Stop;
         next = readInstruction(cursor)) {
        task.throwIfStopped();
        if (next.opcode == Opcode::BinGet || next.opcode == Opcode::LongBinGet) {
            m_memo.insert(next.number, nullptr);
            requireRoomFor(m_memo.size());
        }
        if (next.length > 0)
            cursor.seek(cursor.position() + next.length);
    }
}

Value* Recycler::make(Value::Content content)
{
    if (m_free.empty()) {
        requireRoomFor(std::ssize(*m_pickle.values));
        return &m_pickle.values->emplace_back(std::move(content));
    }
    Value* const value = m_free.back();
    m_free.pop_back();
    value->replace(std::move(content));
    return value;
}

Value::Content Recycler::release(Value* value)
{
    if (!value || isFree(*value) || m_recalled.contains(value))
        return {};
    m_free.push_back(value);
    return value->replace(Global());
}

void Recycler::releaseAlone(Value* value)
{
    release(value);
}

void Recycler::condense(Value& value, std::int64_t number)
{
    Items pending;
    for (Value::Content content = value.replace(number);;) {
        if (const auto* items = std::get_if<Items>(&content)) {
            pending.insert(pending.end(), items->begin(), items->end());
        } else if (const auto* object = std::get_if<std::unique_ptr<Object>>(&content)) {
            pending.insert(pending.end(), (*object)->arguments.begin(), (*object)->arguments.end());
            pending.push_back((*object)->state);
            for (const auto& [key, item] : (*object)->entries)
                pending.insert(pending.end(), {key, item});
        }
        if (pending.empty())
            return;
        content = release(pending.back());
        pending.pop_back();
    }
}

void Recycler::remember(std::int64_t index, Value* value)
{
    m_memoSize = std::max(m_memoSize, index + 1);
    if (const auto place = m_memo.find(index); place != m_memo.end()) {
        *place = value;
        m_recalled.insert(value);
    }
}

} // namespace tensorscope::pickle
