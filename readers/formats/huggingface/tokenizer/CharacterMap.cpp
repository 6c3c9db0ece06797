#include "readers/formats/huggingface/tokenizer/Stages.h"

#include <QtEndian>

namespace tensorscope::huggingface {
namespace {

/// The size of a trie in 32 bits, that trie as Darts-clone's double array of 32-bit units, and then the
/// replacements, each ended by a NUL. A leaf's value is the offset of one.
class CharacterMap {
public:
    explicit CharacterMap(const QByteArray& compiled)
    {
        if (compiled.size() < 4 || qFromLittleEndian<quint32>(compiled.data()) > compiled.size() - 4)
            throw damagedMap();
        m_units = compiled.sliced(4, qFromLittleEndian<quint32>(compiled.data()));
        m_replacements = compiled.sliced(4 + m_units.size());
    }

    QString operator()(const QString& text) const
    {
        // After Thai or Devanagari, QTextBoundaryFinder cuts a surrogate pair in two.
        static const QRegularExpression grapheme = unicodePattern(R"(\X)");
        QString result;
        for (const TextSpan& span : spansOf(text, grapheme)) {
            result += mapped(text.sliced(span.start, span.end - span.start));
            requireModestLength(result.size());
        }
        return result;
    }

private:
    static Error damagedMap() { return Error(Text::tr("its precompiled_charsmap is damaged")); }
    static quint32 offsetOf(quint32 unit) { return (unit >> 10) << ((unit & 0x200) >> 6); }

    quint32 unitAt(quint32 index) const
    {
        if (index >= m_units.size() / 4)
            throw damagedMap();
        return qFromLittleEndian<quint32>(m_units.data() + 4 * qsizetype(index));
    }

    /// That of the shortest key with which the text begins.
    std::optional<QString> replacementOf(const QByteArray& text) const
    {
        quint32 node = offsetOf(unitAt(0));
        for (const quint8 byte : text) {
            node ^= byte;
            const quint32 unit = unitAt(node);
            if (byte == 0 || (unit & 0x800000FF) != byte)
                break;
            node ^= offsetOf(unit);
            if ((unit & 0x100) == 0)
                continue;
            const quint32 start = unitAt(node) & 0x7FFFFFFF;
            if (start >= m_replacements.size())
                throw damagedMap();
            return QString::fromUtf8(m_replacements.data() + start);
        }
        return std::nullopt;
    }

    /// The library tries a short grapheme whole, and then its characters.
    QString mapped(const QString& grapheme) const
    {
        constexpr qsizetype mostBytes = 5;
        if (const QByteArray bytes = grapheme.toUtf8(); bytes.size() <= mostBytes) {
            if (const std::optional<QString> whole = replacementOf(bytes))
                return *whole;
        }
        QString result;
        for (const char32_t code : grapheme.toUcs4()) {
            const QString character = QStringView(QChar::fromUcs4(code)).toString();
            result += replacementOf(character.toUtf8()).value_or(character);
        }
        return result;
    }

    QByteArray m_units;
    QByteArray m_replacements;
};

} // namespace

Normalizer characterMapOf(const QByteArray& compiled)
{
    return CharacterMap(compiled);
}

} // namespace tensorscope::huggingface
