#include "readers/formats/metrics/PlainRows.h"

#include <simdjson.h>

namespace tensorscope {

struct PlainRows::State {
    /// The keys of an object in the last row, which the next one nearly always repeats.
    struct Key {
        std::string text;
        QString name;
        bool isSpecial = false;
        std::vector<Key> inner;
    };

    bool add(simdjson::dom::object object, const QString& prefix, std::vector<Key>& keys)
    {
        std::size_t index = 0;
        for (const auto [text, value] : object) {
            if (index == keys.size())
                keys.push_back(keyOf(text, prefix));
            else if (keys[index].text != text)
                keys[index] = keyOf(text, prefix);
            Key& key = keys[index++];
            const auto isTwin = [&](const Key& other) { return other.text == key.text; };
            if (key.isSpecial || value.is_array() || (hasNewKeys && std::any_of(keys.data(), &key, isTwin)))
                return false;
            if (value.is_number())
                row.numbers.emplace_back(key.name, double(value));
            else if (value.is_string())
                row.add(key.name, Json(std::string_view(value)));
            else if (value.is_object() && !add(value, key.name + '/', key.inner))
                return false;
        }
        keys.resize(index);
        return true;
    }

    Key keyOf(std::string_view text, const QString& prefix)
    {
        constexpr std::array<std::string_view, 5> specials{"mode", "env_info", "exp_name", "hook_msgs",
                                                           "py/object"};
        constexpr qsizetype longestName = 500;
        hasNewKeys = true;
        const QString name = prefix + QString::fromUtf8(text.data(), std::ssize(text)).trimmed();
        return {std::string(text), name,
                name.isEmpty() || name.size() > longestName || std::ranges::count(specials, text) > 0};
    }

    simdjson::dom::parser parser;
    std::vector<Key> topKeys;
    bool hasNewKeys = false;
    JsonRow row;
};

PlainRows::PlainRows() = default;
PlainRows::~PlainRows() = default;

PlainRows::PlainRows(const PlainRows&)
    : PlainRows()
{
}

const JsonRow* PlainRows::read(std::string_view text)
{
    // Looking for a name twice takes the square of a row's length.
    constexpr std::size_t longestRow = 16 << 10;
    constexpr std::size_t deepest = 16;
    if (text.size() > longestRow)
        return nullptr;
    if (!m_state)
        m_state = std::make_unique<State>();
    State& state = *m_state;
    simdjson::dom::object object;
    if ((state.parser.capacity() < text.size() && state.parser.allocate(2 * text.size(), deepest))
        || state.parser.parse(text.data(), text.size()).get(object))
        return nullptr;

    state.row.numbers.clear();
    state.row.lists.clear();
    state.row.dates.clear();
    state.hasNewKeys = false;
    if (!state.add(object, {}, state.topKeys)) {
        state.topKeys.clear();
        return nullptr;
    }
    // Of two names for a time or a step the first counts, and Json has its keys in order.
    std::ranges::sort(state.row.numbers, {}, &std::pair<QString, double>::first);
    return &state.row;
}

} // namespace tensorscope
