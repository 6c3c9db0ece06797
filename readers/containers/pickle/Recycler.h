#pragma once

#include "readers/containers/pickle/Pickle.h"

#include <QHash>
#include <QSet>

namespace tensorscope::pickle {

/// Takes back the values of a pickle that are done with, and knows which of them it will refer to again.
/// None is ever destroyed, so a pickle that uses one all the same gets a wrong value, and nothing worse.
class Recycler {
public:
    /// It looks through the instructions from the cursor on.
    Recycler(ByteCursor cursor, Pickle& pickle, const Task& task);

    /// Throws once too many are in use.
    Value* make(Value::Content content);
    /// For a tuple of arguments, whose items live on.
    void releaseAlone(Value* value);
    /// Puts a number in the place of an object, and takes back all that it held.
    void condense(Value& value, std::int64_t number);

    /// The memo, of which only the places that are ever recalled are kept.
    void remember(std::int64_t index, Value* value);
    Value* recall(std::int64_t index) const { return m_memo.value(index); }
    std::int64_t memoSize() const { return m_memoSize; }

private:
    Value::Content release(Value* value);

    Pickle& m_pickle;
    QHash<std::int64_t, Value*> m_memo;
    std::int64_t m_memoSize = 0;
    QSet<const Value*> m_recalled;
    Items m_free;
};

} // namespace tensorscope::pickle
