#include "model/curves/RunCondition.h"

#include "model/core/Numbers.h"

#include <QRegularExpression>
#include <QSet>

#include <compare>

namespace tensorscope {
namespace {

/// Wide enough for any double and any 64-bit seed.
using Number = std::optional<long double>;

/// Trackers and YAML files keep many numbers and truth values as text.
Number numberIn(const QString& text)
{
    if (const auto integer = parseInteger(text))
        return *integer;
    if (const auto number = parseNumber(text))
        return *number;
    const qsizetype truth = QStringList{"false", "true"}.indexOf(text.toLower());
    return truth < 0 ? Number() : Number(truth);
}

bool meansNone(const QString& text)
{
    return text.compare("none", Qt::CaseInsensitive) == 0 || text == u"null";
}

struct Literal {
    QString text;
    Number number;
    bool isQuoted = false;
};

std::partial_ordering compared(const Property& property, const Literal& literal)
{
    const auto* text = std::get_if<QString>(&property);
    const auto numberOf = []<class T>(const T& value) {
        if constexpr (std::is_same_v<T, QString>)
            return numberIn(value);
        else
            return Number(value);
    };
    const Number number = std::visit(numberOf, property);
    if (number && literal.number && !(text && literal.isQuoted))
        return *number <=> *literal.number;
    if (!text || number.has_value() != literal.number.has_value())
        return std::partial_ordering::unordered;
    if (*text == literal.text || (!literal.isQuoted && meansNone(*text) && meansNone(literal.text)))
        return std::partial_ordering::equivalent;
    return NaturalOrder()(*text, literal.text) ? std::partial_ordering::less : std::partial_ordering::greater;
}

using Relation = bool (*)(std::partial_ordering);

/// Null if the token is none.
Relation relationOf(const QString& token)
{
    static const std::map<QString, Relation> relations{
        {"==", std::is_eq},   {"=", std::is_eq}, {"!=", std::is_neq}, {"<", std::is_lt},
        {"<=", std::is_lteq}, {">", std::is_gt}, {">=", std::is_gteq}};
    const auto found = relations.find(token);
    return found == relations.end() ? nullptr : found->second;
}

constexpr auto bareWord = R"([^\s<>=!()\[\],&|"'`{}]+)";

QStringList tokensOf(QString text)
{
    static const QRegularExpression token(
        QString(R"("[^"]*"|'[^']*'|`[^`]*`|\{[^}]*\}|[<>=!]=|&&|\|\||%1|\S)").arg(bareWord),
        QRegularExpression::UseUnicodePropertiesOption);
    // As word processors and chat programs write them.
    for (const auto& [typed, meant] : {std::pair(u'“', "\""),
                                       {u'”', "\""},
                                       {u'‘', "'"},
                                       {u'’', "'"},
                                       {u'−', "-"},
                                       {u'≤', "<="},
                                       {u'≥', ">="},
                                       {u'≠', "!="}})
        text.replace(typed, meant);
    QStringList tokens;
    for (const QRegularExpressionMatch& match : token.globalMatch(text))
        tokens << match.captured();
    return tokens;
}

bool isBareWord(const QString& token)
{
    static const QRegularExpression word(QRegularExpression::anchoredPattern(bareWord));
    static const QStringList keywords{"and", "or", "not", "in"};
    return word.match(token).hasMatch() && !keywords.contains(token, Qt::CaseInsensitive);
}

} // namespace

class RunCondition::Parser {
public:
    Parser(const QString& text, QStringList& names)
        : m_tokens(tokensOf(text))
        , m_names(names)
    {
    }

    Test whole()
    {
        Test test = m_tokens.isEmpty() ? Test() : alternatives(0);
        if (m_next < m_tokens.size())
            throw expected(Text::tr("\"and\" or \"or\""));
        return test;
    }

private:
    static Test anyOf(std::vector<Test> tests)
    {
        return [tests = std::move(tests)](const Properties& hparams) {
            return std::ranges::any_of(tests, [&](const Test& test) { return test(hparams); });
        };
    }

    static Test allOf(std::vector<Test> tests)
    {
        return [tests = std::move(tests)](const Properties& hparams) {
            return std::ranges::all_of(tests, [&](const Test& test) { return test(hparams); });
        };
    }

    static Test comparing(const QString& name, Relation relation, const Literal& value,
                          bool isValueFirst = false)
    {
        return [=](const Properties& hparams) {
            const auto found = hparams.find(name);
            if (found == hparams.end())
                return false;
            const std::partial_ordering order = compared(found->second, value);
            return relation(isValueFirst ? 0 <=> order : order);
        };
    }

    QString peek() const { return m_tokens.value(m_next); }

    bool take(const QStringList& spellings)
    {
        const bool isNext = spellings.contains(peek(), Qt::CaseInsensitive);
        m_next += qsizetype(isNext);
        return isNext;
    }

    Relation takeRelation()
    {
        const Relation relation = relationOf(peek());
        m_next += qsizetype(relation != nullptr);
        return relation;
    }

    Error expected(const QString& what) const
    {
        return Error(m_next < m_tokens.size() ? Text::tr("expected %1, but found %2").arg(what, peek())
                                              : Text::tr("expected %1 at the end").arg(what));
    }

    bool isEnclosedIn(QStringView openings) const
    {
        return peek().size() > 1 && openings.contains(peek().front());
    }

    QString takeWord(QStringView openings, const QString& what)
    {
        const bool isEnclosed = isEnclosedIn(openings);
        if (!isEnclosed && !isBareWord(peek()))
            throw expected(what);
        const QString& token = m_tokens[m_next++];
        return isEnclosed ? token.sliced(1, token.size() - 2) : token;
    }

    QString name() { return m_names.emplace_back(takeWord(u"{`", Text::tr("a hyperparameter"))); }

    Literal literal()
    {
        const bool isQuoted = isEnclosedIn(u"\"'");
        const QString text = takeWord(u"\"'", Text::tr("a value"));
        return {text, numberIn(text), isQuoted};
    }

    Test alternatives(int depth)
    {
        std::vector<Test> any;
        do {
            std::vector<Test> all;
            do
                all.push_back(term(depth));
            while (take({"and", "&&", "&"}));
            any.push_back(allOf(std::move(all)));
        } while (take({"or", "||", "|"}));
        return anyOf(std::move(any));
    }

    Test term(int depth)
    {
        constexpr int deepest = 64;
        if (depth > deepest)
            throw Error(Text::tr("it is nested more than %1 deep").arg(deepest));
        if (take({"not", "!"}))
            return std::not_fn(term(depth + 1));
        if (!take({"("}))
            return isEnclosedIn(u"\"'") || parseNumber(peek()) ? valueFirst() : nameFirst();
        Test inner = alternatives(depth + 1);
        if (!take({")"}))
            throw expected(")");
        return inner;
    }

    /// `0.001 < lr`, or `0.001 < lr < 0.1`.
    Test valueFirst()
    {
        const Literal low = literal();
        const Relation first = takeRelation();
        if (!first)
            throw expected(Text::tr("a comparison such as =="));
        const QString key = name();
        std::vector tests{comparing(key, first, low, true)};
        if (const Relation second = takeRelation())
            tests.push_back(comparing(key, second, literal()));
        return allOf(std::move(tests));
    }

    /// `lr < 0.1`, `seed in (1, 2)`, or a bare `bf16`.
    Test nameFirst()
    {
        const QString key = name();
        if (const Relation relation = takeRelation())
            return comparing(key, relation, literal());
        const bool isExcluding = take({"not"});
        if (!take({"in"})) {
            if (isExcluding)
                throw expected("\"in\"");
            return comparing(key, std::is_gt, {"0", 0});
        }
        if (!take({"(", "["}))
            throw expected(Text::tr("a list in brackets"));
        std::vector<Test> tests;
        do
            tests.push_back(comparing(key, isExcluding ? std::is_neq : std::is_eq, literal()));
        while (take({","}));
        if (!take({")", "]"}))
            throw expected(Text::tr("the end of the list"));
        return (isExcluding ? allOf : anyOf)(std::move(tests));
    }

    QStringList m_tokens;
    qsizetype m_next = 0;
    QStringList& m_names;
};

RunCondition::RunCondition(const QString& text)
    : m_text(text)
{
    m_test = Parser(text, m_names).whole();
    m_names.removeDuplicates();
}

QString RunCondition::equality(const QString& name, const Property& value)
{
    const QString text = propertyText(value);
    const QString quote = !std::holds_alternative<QString>(value) ? "" : text.contains('"') ? "'" : "\"";
    return (isBareWord(name) && !parseNumber(name) ? name : '{' + name + '}') + " == " + quote + text + quote;
}

QString RunCondition::both(const QString& first, const QString& second)
{
    const QStringList tokens = tokensOf(first);
    if (tokens.isEmpty())
        return second;
    const bool hasOr =
        tokens.contains("or", Qt::CaseInsensitive) || tokens.contains("||") || tokens.contains("|");
    return (hasOr ? '(' + first + ')' : first) + " and " + second;
}

void RunCondition::requireFits(const std::vector<const Properties*>& runs) const
{
    for (const QString& name : m_names) {
        if (std::ranges::any_of(runs, [&](const Properties* run) { return run->contains(name); }))
            continue;
        QSet<QString> known;
        for (const Properties* run : runs) {
            for (const auto& [other, value] : *run)
                known << other;
        }
        throw unknownName(Text::tr("hyperparameter"), name, known.values());
    }
    if (!m_test || std::ranges::any_of(runs, [this](const Properties* run) { return passes(*run); }))
        return;

    constexpr qsizetype mostValues = 6;
    QStringList facts;
    for (const QString& name : m_names) {
        QStringList values;
        for (const Properties* run : runs) {
            if (const auto found = run->find(name); found != run->end())
                values << propertyText(found->second);
        }
        values.removeDuplicates();
        facts << Text::tr("%1 is %2")
                     .arg(name,
                          values.mid(0, mostValues).join(", ") + (values.size() > mostValues ? ", …" : ""));
    }
    throw Error(Text::tr("no run passes %1; %2").arg(m_text.trimmed(), facts.join("; ")));
}

} // namespace tensorscope
