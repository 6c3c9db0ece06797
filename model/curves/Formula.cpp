#include "model/curves/Formula.h"

#include "model/core/Names.h"

#include <QRegularExpression>

#include <muParser.h>

#include <cmath>
#include <numbers>

namespace tensorscope {
namespace {

const QRegularExpression& bracedTag()
{
    static const QRegularExpression tag(R"(\{([^{}]+)\})");
    return tag;
}

QString variableFor(qsizetype tag)
{
    return "_tag" + QString::number(tag);
}

/// As NumPy's. muparser's own would hide a NaN or not, by its place.
template <class Compare>
double extremeOf(const double* values, int count)
{
    const std::span all(values, count);
    const auto nan = std::ranges::find_if(all, [](double value) { return std::isnan(value); });
    return nan != all.end() ? *nan : std::ranges::min(all, Compare());
}

/// With variables for its tags, and Python's and a word processor's signs as muparser has them.
QString arithmeticOf(const Derivation& derivation)
{
    QString text = derivation.expression;
    for (qsizetype tag = 0; tag < derivation.tags.size(); ++tag)
        text.replace('{' + derivation.tags[tag] + '}', ' ' + variableFor(tag) + ' ');
    static const QRegularExpression gapBeforeBracket(R"((?<=\w) \()");
    return text.simplified()
        .replace(gapBeforeBracket, "(")
        .replace("**", "^")
        .replace(u'−', '-')
        .replace(u'×', '*');
}

QString causeOf(const mu::ParserError& error, const mu::Parser& parser)
{
    static const QRegularExpression word(R"(\A[A-Za-z]\w*)");
    const QString token = QString::fromStdString(error.GetToken()).trimmed();
    if (error.GetCode() == mu::ecUNASSIGNABLE_TOKEN && token.contains(word)) {
        QStringList known{"step"};
        for (const auto& [name, function] : parser.GetFunDef())
            known << QString::fromStdString(name);
        return Text::tr("%1; a tag goes in braces")
            .arg(unknownName(Text::tr("function"), word.match(token).captured(), known).cause());
    }
    // Its positions and variables are not those of what the user wrote.
    static const QRegularExpression position(R"( (found )?at (expression )?position.*)");
    static const QRegularExpression variable(R"(variable "_tag\d+"|_tag\d+)");
    QString cause =
        QString::fromStdString(error.GetMsg()).remove(position).replace(variable, Text::tr("tag"));
    return cause.replace(0, 1, cause.left(1).toLower());
}

} // namespace

Derivation::Derivation(const QString& text)
    : definition(text)
    , name(text.section('=', 0, 0).trimmed())
    , expression(text.section('=', 1).trimmed())
{
    for (const QRegularExpressionMatch& match : bracedTag().globalMatch(expression))
        tags << match.captured(1);
    tags.removeDuplicates();
    if (name.isEmpty() || name.contains('{') || tags.isEmpty())
        throw Error(Text::tr("\"%1\" is no derived curve: write NAME=EXPRESSION with tags in braces, as in "
                             "ppl=exp({loss})")
                        .arg(text));
}

struct Formula::Machine {
    mu::Parser parser;
    double step = 0;
    std::vector<double> inputs;
};

Formula::Formula(const Derivation& derivation)
    : m_machine(std::make_unique<Machine>())
{
    const auto refusal = [&](const QString& cause) { return Error(derivation.definition + ": " + cause); };
    static const QRegularExpression assignment("(?<![<>=!])=(?!=)");
    const QString arithmetic = arithmeticOf(derivation);
    if (arithmetic.contains(assignment))
        throw refusal(Text::tr("it has a second =; write == to compare"));
    if (arithmetic.contains('"'))
        throw refusal(Text::tr("a tag goes in braces, not in quotes"));

    mu::Parser& parser = m_machine->parser;
    m_machine->inputs.resize(derivation.tags.size());
    try {
        // It would reorder sums and products, which changes what NaN, Inf and rounding come to.
        parser.EnableOptimizer(false);
        parser.ClearConst();
        parser.DefineConst("pi", std::numbers::pi);
        parser.DefineConst("e", std::numbers::e);
        parser.DefineFun("min", extremeOf<std::less<>>);
        parser.DefineFun("max", extremeOf<std::greater<>>);
        parser.DefineVar("step", &m_machine->step);
        for (qsizetype tag = 0; tag < derivation.tags.size(); ++tag)
            parser.DefineVar(variableFor(tag).toStdString(), &m_machine->inputs[tag]);
        parser.SetExpr(arithmetic.toStdString());
        parser.Eval();
    } catch (const mu::ParserError& error) {
        throw refusal(causeOf(error, parser));
    }
    if (parser.GetNumResults() != 1)
        throw refusal(Text::tr("a comma stands outside a function; decimals take a point"));
}

Formula::~Formula() = default;

double Formula::valueAt(double step, std::span<const double> inputs)
{
    m_machine->step = step;
    std::ranges::copy(inputs, m_machine->inputs.begin());
    return m_machine->parser.Eval();
}

} // namespace tensorscope
