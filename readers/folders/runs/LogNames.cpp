#include "readers/folders/runs/LogNames.h"

#include "readers/FileNames.h"
#include "readers/folders/files/StepName.h"

#include <QRegularExpression>

namespace tensorscope {

LogName::LogName(const LogFile& log)
    : stem(stemOf(fileNameOf(log.path())))
{
    constexpr auto anyCase = QRegularExpression::CaseInsensitiveOption;
    static const QRegularExpression partWord("[-_. "
                                             "]?(?<![a-z])(train(?:ing)?|val(?:id(?:ation)?)?|test(?:ing)?|"
                                             "eval(?:uation)?|dev|loss(?:es)?|acc(?:uracy)?)(?![a-z])",
                                             anyCase);
    static const QRegularExpression start("^[-_. ]+");
    static const QRegularExpression trial("(?<![a-z])(seed|fold|trial|rank)(?![a-z])", anyCase);

    run = matchable(stem);
    QStringList words;
    for (const QRegularExpressionMatch& match : partWord.globalMatch(run))
        words << match.captured(1);
    part = words.join('_');
    run.remove(partWord).remove(start);
    namesTrial = run.contains(trial);
}

} // namespace tensorscope
