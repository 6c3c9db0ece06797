#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "readers/formats/huggingface/tokenizer/Stages.h"

#include <numeric>

namespace tensorscope::huggingface {
namespace {

/// Builds the JSON tree, but for `model.vocab` and `model.merges`: as a tree, their million items would take
/// several times as long.
class TokenizerSax final : public nlohmann::json_sax<Json> {
public:
    explicit TokenizerSax(const Task& task)
        : m_task(task)
    {
    }

    bool null() override { return place({}); }
    bool boolean(bool value) override { return place(value); }
    bool number_integer(std::int64_t value) override { return number(value); }
    bool number_unsigned(std::uint64_t value) override { return number(value); }
    bool number_float(double value, const std::string&) override { return number(value); }
    bool binary(binary_t&) override { return false; }
    bool start_object(std::size_t) override { return open(Json::value_t::object); }
    bool start_array(std::size_t) override { return open(Json::value_t::array); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(std::string& name) override
    {
        if (m_list != List::None)
            return string(name);
        m_key = name;
        return true;
    }

    bool string(std::string& text) override
    {
        if (m_list == List::None)
            return place(text);
        count();
        if (m_list == List::Vocabulary) {
            m_tokens.push_back(text);
        } else if (m_listDepth > 1) {
            m_file.merges.push_back(text);
        } else if (const std::size_t space = text.find(' '); !text.starts_with("#version")) {
            m_file.merges.push_back(text.substr(0, space));
            if (space != std::string::npos)
                m_file.merges.push_back(text.substr(space + 1));
        }
        return true;
    }

    bool parse_error(std::size_t position, const std::string&, const Json::exception&) override
    {
        throw Error(Text::tr("the JSON is damaged or cut short near its byte %1").arg(position));
    }

    TokenizerJson finish()
    {
        if (!m_file.scores.empty()) {
            m_ids.resize(m_file.scores.size());
            std::iota(m_ids.begin(), m_ids.end(), 0);
        }
        if (m_tokens.empty() || m_ids.size() != m_tokens.size())
            throw damagedLists();
        m_file.vocabulary = std::make_shared<const Vocabulary>(std::move(m_tokens), m_ids);
        return std::move(m_file);
    }

private:
    enum class List { None, Vocabulary, Merges };

    static Error damagedLists()
    {
        return Error(Text::tr("its model's vocab or merges are missing or damaged"));
    }

    void count()
    {
        m_task.throwIfStopped();
        if (++m_values > limits::expandedValues)
            throw Error(
                Text::tr("the JSON is past the limit of %1 values").arg(groupedText(limits::expandedValues)));
    }

    Json& nextSlot()
    {
        count();
        if (m_open.empty())
            return m_file.settings;
        return m_open.back()->is_array() ? m_open.back()->emplace_back() : (*m_open.back())[m_key];
    }

    bool place(Json value)
    {
        if (m_list != List::None)
            throw damagedLists();
        nextSlot() = std::move(value);
        return true;
    }

    bool number(const Json& value)
    {
        if (m_list != List::Vocabulary)
            return place(value);
        count();
        if (m_listDepth > 1)
            m_file.scores.push_back(value.get<double>());
        else if (std::in_range<int>(tokenIdOf(value)))
            m_ids.push_back(value.get<int>());
        return true;
    }

    bool open(Json::value_t kind)
    {
        const bool isInModel = m_open.size() == 2 && m_open.back() == &member(m_file.settings, "model");
        if (m_list == List::None && isInModel && (m_key == "vocab" || m_key == "merges"))
            m_list = m_key == "vocab" ? List::Vocabulary : List::Merges;
        if (m_list != List::None)
            ++m_listDepth;
        else
            m_open.push_back(&(nextSlot() = Json(kind)));
        if (std::ssize(m_open) + m_listDepth > limits::nesting)
            throw Error(Text::tr("the JSON is nested past the limit of %1 levels").arg(limits::nesting));
        return true;
    }

    bool close()
    {
        if (m_list == List::None)
            m_open.pop_back();
        else if (m_file.merges.size() % 2 != 0)
            throw damagedLists();
        else if (--m_listDepth == 0)
            m_list = List::None;
        return true;
    }

    const Task& m_task;
    TokenizerJson m_file;
    std::vector<Json*> m_open;
    std::string m_key;
    std::int64_t m_values = 0;
    List m_list = List::None;
    int m_listDepth = 0;
    std::vector<std::string> m_tokens;
    std::vector<int> m_ids;
};

} // namespace

Vocabulary::Vocabulary(std::vector<std::string> tokens, const std::vector<int>& ids)
    : m_tokens(std::move(tokens))
{
    m_ids.reserve(std::ssize(ids));
    m_byId.reserve(std::ssize(ids));
    for (std::size_t index = 0; index < ids.size(); ++index) {
        const std::string& token = m_tokens[index];
        m_ids.insert(QByteArrayView(token), ids[index]);
        m_byId.insert(ids[index], &token);
        m_longest = std::max(m_longest, token.size());
    }
}

std::optional<int> Vocabulary::idOf(std::string_view token) const
{
    const auto found = m_ids.constFind(QByteArrayView(token));
    return found == m_ids.cend() ? std::nullopt : std::optional(*found);
}

std::optional<std::string_view> Vocabulary::tokenOf(std::int64_t id) const
{
    const std::string* const token = m_byId.value(id);
    return token ? std::optional<std::string_view>(*token) : std::nullopt;
}

TokenizerJson parseTokenizerJson(QByteArrayView json, const Task& task)
{
    TokenizerSax sax(task);
    Json::sax_parse(json.begin(), json.end(), &sax);
    return sax.finish();
}

} // namespace tensorscope::huggingface
