#pragma once

#include "model/core/Task.h"
#include "readers/containers/io/ByteCursor.h"

#include <deque>
#include <functional>
#include <span>
#include <utility>
#include <variant>

// Python's pickles, as data. A call is recorded, with its name and arguments, and never made.
namespace tensorscope::pickle {

class Value;
/// A list or a tuple. Values are shared and may form cycles; their Pickle owns them.
using Items = std::vector<Value*>;

/// A class or function: `numpy.core.multiarray.scalar`. Older and newer module names are made alike.
struct Global {
    QString name;
};

/// UTF-8 that stays in the file. Protocol 2 stores whole arrays as text.
struct LongText {
    ByteRange utf8;
};

/// A dict, a persistent id, or the result of a call.
struct Object {
    QString type;
    Items arguments;
    Value* state = nullptr;
    /// What was appended and set, as for classes that derive from list or dict.
    Items items;
    std::vector<std::pair<Value*, Value*>> entries;
    /// What its writer put after it, outside the pickle's format: bytes, or the root of another pickle.
    const Value* trailer = nullptr;

    /// These give None for what is not there.
    const Value& argument(std::size_t index) const;
    const Value& entry(QStringView key) const;
    const Value& stateOrNone() const;
};

inline const QString dictType = QStringLiteral("builtins.dict");
inline const QString persistentIdType = QStringLiteral("persistent id");

class Value {
public:
    /// A ByteRange is `bytes`, or a string of Python 2. An integer beyond 64 bits becomes a double.
    using Content = std::variant<std::monostate, bool, std::int64_t, double, QString, LongText, ByteRange,
                                 Items, Global, std::unique_ptr<Object>>;

    explicit Value(Content content = {})
        : m_content(std::move(content))
    {
    }

    template <class T>
    const T* as() const
    {
        return std::get_if<T>(&m_content);
    }

    bool isNone() const { return as<std::monostate>() != nullptr; }
    bool isTrue() const;
    /// Throws unless it is an integer.
    std::int64_t integer() const;
    std::optional<double> number() const;
    /// A short string of either Python, or a global's name; else a null string.
    QString text() const;
    Object* object() const;
    /// Empty unless it is a list or a tuple.
    std::span<Value* const> items() const;
    /// These give None for what is not there.
    const Value& item(std::size_t index) const;
    const Value& entry(QStringView key) const;
    /// Where appended items go; null if it takes none.
    Items* appendable();
    Content replace(Content content) { return std::exchange(m_content, std::move(content)); }

private:
    Content m_content;
};

/// Longer strings are not read until they are needed.
inline constexpr std::int64_t shortStringBytes = 4096;

struct Pickle {
    const Value* root = nullptr;
    std::vector<const Object*> persistentIds;
    std::unique_ptr<std::deque<Value>> values = std::make_unique<std::deque<Value>>();
};

struct InnerPickle { };
using Trailer = std::variant<std::monostate, ByteRange, InnerPickle>;
/// Says what follows an object that has just got its state, and takes it from the cursor if it is bytes.
using TrailerReader = Trailer (*)(const Object& object, ByteCursor& cursor);

/// Reads one pickle, of any protocol, and leaves the cursor after it.
Pickle readPickle(ByteCursor& cursor, const Task& task = {}, TrailerReader readTrailer = nullptr);

/// Sees an object that has just got its state. It may take what it needs, and give a number to stand for it.
using Condenser = std::function<std::optional<std::int64_t>(const Object& object)>;

/// For a pickle of very many small records: the memory of each is used again once it has been condensed.
Pickle readCondensed(const ByteRange& bytes, const Condenser& condense, const Task& task = {});

Error damaged(const QString& detail);

} // namespace tensorscope::pickle
