#include "readers/containers/json/JsonItems.h"

#include "model/core/Numbers.h"
#include "readers/containers/text/TextFile.h"

namespace tensorscope {
namespace {

class ItemSplitter {
public:
    ItemSplitter(const QByteArray& name, const std::function<void(std::string_view)>& take)
        : m_key('"' + name + '"')
        , m_take(take)
    {
    }

    void add(std::string_view text)
    {
        std::size_t kept = 0;
        const auto keepUpTo = [&](std::size_t end) {
            (m_listDepth > 0 ? m_item : m_rest).append(text.substr(kept, end - kept));
            kept = end;
        };
        for (std::size_t position = 0; position < text.size(); ++position) {
            const char character = text[position];
            if (m_isInString) {
                m_isInString = m_isEscaped || character != '"';
                m_isEscaped = !m_isEscaped && character == '\\';
            } else if (character == '"') {
                m_isInString = true;
            } else if (m_depth == m_listDepth && m_listDepth > 0 && (character == ',' || character == ']')) {
                keepUpTo(position);
                kept += character == ',' ? 1 : 0;
                endItem(character == ']');
            } else if (character == '[' && m_depth <= 1 && m_listDepth == 0) {
                keepUpTo(position + 1);
                ++m_depth;
                m_listDepth = m_depth == 1 || opensNamedList() ? m_depth : 0;
            } else if (character == '[' || character == '{') {
                if (++m_depth > limits::nesting)
                    throw Error(
                        Text::tr("the JSON is nested past the limit of %1 levels").arg(limits::nesting));
            } else if (character == ']' || character == '}') {
                --m_depth;
            }
        }
        keepUpTo(text.size());
        if (m_rest.size() + m_item.size() > limits::inflatedBytes)
            throw Error(
                Text::tr("the JSON is past the limit of %1").arg(byteSizeText(limits::inflatedBytes)));
    }

    const QByteArray& rest() const { return m_rest; }

private:
    void endItem(bool isLast)
    {
        if (!isLast || m_hasItems || !trimmed(viewOf(m_item)).empty())
            m_take(viewOf(m_item));
        m_hasItems = !isLast;
        m_item.resize(0);
        if (isLast) {
            m_listDepth = 0;
            --m_depth;
        }
    }

    bool opensNamedList() const
    {
        const std::size_t end = viewOf(m_rest).find_last_not_of("[: \t\r\n");
        return viewOf(m_rest).substr(0, end + 1).ends_with(viewOf(m_key));
    }

    const QByteArray m_key;
    const std::function<void(std::string_view)>& m_take;
    QByteArray m_rest;
    QByteArray m_item;
    std::int64_t m_depth = 0;
    /// 0 outside the list.
    std::int64_t m_listDepth = 0;
    bool m_hasItems = false;
    bool m_isInString = false;
    bool m_isEscaped = false;
};

} // namespace

QByteArray takeJsonItems(const ByteRange& file, const QByteArray& name, const Task& task,
                         const std::function<void(std::string_view)>& take)
{
    constexpr std::int64_t pieceBytes = 256 << 10;
    ItemSplitter splitter(name, take);
    std::optional<QStringDecoder> decoder;
    for (std::int64_t start = 0; start < file.size(); start += pieceBytes) {
        task.throwIfStopped();
        const QByteArray piece =
            file.slice(start, std::min(pieceBytes, file.size() - start)).readAll(pieceBytes);
        if (!decoder)
            decoder.emplace(encodingOf(piece));
        splitter.add(viewOf(withoutColorCodes(QString((*decoder)(piece)).toUtf8())));
    }
    return splitter.rest();
}

} // namespace tensorscope
