#include "views/export/Latex.h"

#include <QRegularExpression>

#include <algorithm>
#include <map>

namespace tensorscope {
namespace {

const std::map<char16_t, QString>& latexSpellings()
{
    static const std::map<char16_t, QString> all = [] {
        std::map<char16_t, QString> spellings{{u'\\', "\\textbackslash{}"},
                                              {u'~', "\\textasciitilde{}"},
                                              {u'^', "\\textasciicircum{}"},
                                              {u'<', "\\textless{}"},
                                              {u'>', "\\textgreater{}"},
                                              {u'|', "\\textbar{}"},
                                              {u'"', "\\texttt{\\char34}"},
                                              {u'\'', "\\textquotesingle{}"},
                                              {u'`', "\\textasciigrave{}"},
                                              // After the end of a row, these would be read as its options.
                                              {u'[', "{[}"},
                                              {u'*', "{*}"},
                                              {u'±', "$\\pm$"},
                                              {u'−', "$-$"},
                                              {u'×', "$\\times$"},
                                              {u'≤', "$\\leq$"},
                                              {u'≥', "$\\geq$"},
                                              {u'≈', "$\\approx$"},
                                              {u'≠', "$\\neq$"},
                                              {u'∞', "$\\infty$"},
                                              {u'ο', "o"}};
        for (const char16_t special : std::u16string_view(u"#$%&_{}"))
            spellings[special] = QString('\\') + special;
        const QStringList names =
            QString("alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
                    "varsigma sigma tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma "
                    "Phi Psi Omega")
                .split(' ');
        const std::u16string_view letters = u"αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΦΨΩ";
        for (std::size_t index = 0; index < letters.size(); ++index)
            spellings[letters[index]] = "$\\" + names[qsizetype(index)] + '$';
        return spellings;
    }();
    return all;
}

QString latexWord(const QString& word)
{
    static const QRegularExpression number(R"(\A(-?)([0-9]+(?:\.[0-9]+)?)(?:e(-?)\+?0*([0-9]{1,2}))?\z)");
    if (const QRegularExpressionMatch match = number.match(word); match.hasMatch()) {
        if (match.capturedLength(4) > 0)
            return QString("$%1%2\\times10^{%3%4}$")
                .arg(match.captured(1), match.captured(2), match.captured(3), match.captured(4));
        return match.capturedLength(1) > 0 ? '$' + word + '$' : word;
    }
    QString set;
    for (const QChar character : word) {
        // Two of these in a row would become a dash or a quotation mark.
        if (set.endsWith(character) && (character == u'-' || character == u','))
            set += "{}";
        if (const auto found = latexSpellings().find(character.unicode()); found != latexSpellings().end())
            set += found->second;
        else if (character.category() != QChar::Other_Control)
            set += character;
    }
    return set;
}

} // namespace

QString latexText(const QString& text)
{
    QStringList words = text.simplified().split(' ');
    std::ranges::transform(words, words.begin(), latexWord);
    const QString set = words.join(' ');
    // After one of booktabs' rules, this would begin its trimming.
    return set.startsWith('(') ? "{}" + set : set;
}

} // namespace tensorscope
