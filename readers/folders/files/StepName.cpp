#include "readers/folders/files/StepName.h"

#include "readers/FileNames.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

QRegularExpression namePattern(const QString& pattern)
{
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
}

/// Joins what lay on either side of a number, without the metrics that callbacks write into names. A setting,
/// such as `sigma=25`, stays: it tells one model from another.
QString baseFrom(const QString& before, QString after)
{
    static const QRegularExpression metric = namePattern(
        R"((^|[-.]|_(?=val|train|test|loss|acc))(?=[a-z_]*(loss|acc|val|train|test|err|score|metric|auc|iou|psnr|map|f1|wer))\w+=-?\d+(\.\d+)?)");
    static const QRegularExpression varies(R"(\d\.\d)");
    static const QRegularExpression ends = namePattern(R"(^[-_.= ]+|(\.ckpt)?[-_.= ]*$)");
    if (after.remove(metric).contains(varies))
        after.clear();
    QString base = QString(before).remove(metric).remove(ends) + after;
    return base.remove(ends);
}

/// Digits are moved by this much into the private use area, where no pattern finds them.
constexpr char16_t maskOffset = 0xe000;

/// Hides the digits of hashes, UUIDs and Unix times. `e1000000` is an epoch.
QString withIdsMasked(QString name)
{
    static const QRegularExpression id = namePattern(
        R"((?<![a-z\d])([\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|(?!e?\d+(?![a-z\d]))[\da-f]{7,}|(?<!step.|iter.)1[4-9]\d{7}[1-9](?!.?steps))(?![a-z\d]))");
    for (const QRegularExpressionMatch& match : id.globalMatch(QString(name))) {
        for (qsizetype index = match.capturedStart(); index < match.capturedEnd(); ++index) {
            if (name[index].isDigit())
                name[index] = QChar(name[index].unicode() + maskOffset);
        }
    }
    return name;
}

QString unmasked(QString name)
{
    for (QChar& character : name) {
        if (character.unicode() >= maskOffset + u'0' && character.unicode() <= maskOffset + u'9')
            character = QChar(character.unicode() - maskOffset);
    }
    return name;
}

/// `words` before or after a number. The number is the group "n", or "m" where it comes first.
QRegularExpression markerPattern(const QString& words)
{
    return namePattern(QString(R"((?<![a-z])(?:%1)[-_=. ]?(?<n>\d{1,15})(?<k>k(?![a-z]))?(?!\d))"
                               R"(|(?<![a-z\d.])(?<m>\d{1,15})[-_]?(?:%1)(?![a-z]|[-_=. ]?\d))")
                           .arg(words));
}

Step markedNumber(const QRegularExpressionMatch& match)
{
    return (match.captured("n") + match.captured("m")).toLongLong() * (match.hasCaptured("k") ? 1000 : 1);
}

std::optional<StepName> markedStep(const QString& stem)
{
    static const QRegularExpression iterations =
        markerPattern("global_?step|steps?|iterations?|iters?|itr|it");
    static const QRegularExpression epochs = markerPattern("epochs?|ep");

    const QRegularExpressionMatch iteration = iterations.match(stem);
    const QRegularExpressionMatch epoch = epochs.match(stem);
    if (!iteration.hasMatch() && !epoch.hasMatch())
        return std::nullopt;
    const QRegularExpressionMatch& step = iteration.hasMatch() ? iteration : epoch;
    const QRegularExpressionMatch& other = epoch.hasMatch() ? epoch : iteration;
    return StepName{baseFrom(stem.left(std::min(step.capturedStart(), other.capturedStart())),
                             stem.mid(std::max(step.capturedEnd(), other.capturedEnd()))),
                    markedNumber(step), iteration.hasMatch() ? StepUnit::Iterations : StepUnit::Epochs};
}

std::optional<StepName> savedStep(const QString& stem)
{
    // Keras's usual pattern is `weights.{epoch}-{val_loss}`.
    static const QRegularExpression keras = namePattern(R"(^(.*?)[-_.](\d{1,6})[-_]+[a-z_=-]*\d+\.\d+$)");
    static const QRegularExpression saved =
        namePattern(R"(^(.*(?:checkpoint|ckpt|chkpt|snapshot))[-_. ]?(\d{1,15})(?!\d|-of-)(.*)$)");
    if (const auto match = keras.match(stem); match.hasMatch())
        return StepName{baseFrom(match.captured(1), {}), match.captured(2).toLongLong(), StepUnit::Epochs};
    if (const auto match = saved.match(stem); match.hasMatch())
        return StepName{baseFrom(match.captured(1), match.captured(3)), match.captured(2).toLongLong()};
    return std::nullopt;
}

std::optional<StepName> bareStep(const QString& stem)
{
    static const QRegularExpression number(R"((?<!\d|\d\.|\de-)\d{1,15}(?=$|[-_ ]|(?<=\d\d\d)\.\D))");
    static const QRegularExpression counted = namePattern(
        "(?<![a-z])(layers?|conv|conv[123]d|fc|dense|linear|relu|pool|bn|block|stage|head|expert|channel|"
        "class|"
        "fold|split|seed|rank|worker|gpu|rng_state|version|v|run|exp|trial|shard|part|of|lr|bs|dim|size|arr)"
        "[-_=. ]?$");
    static const QRegularExpression saved =
        namePattern("(^|model|weights|params|state|optimizer|(?<![a-z])net)[-_. ]?$");
    static const QRegularExpression date(R"((^|\D)20\d\d[-_]?[01]\d[-_]?[0-3]\d(\D|$))");

    std::optional<StepName> found;
    for (const QRegularExpressionMatch& match : number.globalMatch(stem)) {
        const QString before = stem.left(match.capturedStart());
        const QString after = stem.mid(match.capturedEnd());
        const QString digits = match.captured();
        const bool isLong = digits.size() >= 5 || (digits.size() >= 3 && digits.startsWith('0'));
        const bool isGlued = !before.isEmpty() && before.back().isLetter();
        const bool endsSavedName = after.isEmpty() && before.contains(saved);
        if (before.endsWith('=') || before.contains(counted) || after.startsWith(u"-of-")
            || (isGlued && !isLong && !endsSavedName))
            continue;
        const bool isLikely = isLong || (endsSavedName && !isGlued);
        if (isLikely || !found || found->evidence == StepName::Evidence::Possible) {
            found = {baseFrom(before, after), digits.toLongLong(), StepUnit::Iterations,
                     isLikely ? StepName::Evidence::Likely : StepName::Evidence::Possible};
        }
    }
    return stem.contains(date) ? std::nullopt : found;
}

} // namespace

QString stemOf(const QString& fileName)
{
    static const QRegularExpression extensions = namePattern(
        R"((?<=.)(\.(pth|pt|ckpt|weights|safetensors|bin|tfrecords?|index))*\.(?!ckpt\d)[a-z]+\d?$)");
    const QRegularExpressionMatch match = extensions.match(matchable(fileName));
    return match.hasMatch() ? fileName.left(match.capturedStart()) : fileName;
}

std::optional<StepName> stepInName(const QString& stem)
{
    if (std::ranges::none_of(stem, [](QChar character) { return character.isDigit(); }))
        return std::nullopt;
    const QString text = withIdsMasked(matchable(stem));
    for (const auto find : {markedStep, savedStep, bareStep}) {
        if (auto found = find(text)) {
            found->base = unmasked(found->base);
            return found;
        }
    }
    return std::nullopt;
}

std::optional<StepName> stepOfFolder(const QString& name)
{
    static const QRegularExpression saved = namePattern("^$|(checkpoint|ckpt|snapshot|model|weights|state)$");
    const std::optional<StepName> step = stepInName(name);
    return step && step->evidence == StepName::Evidence::Marked && step->base.contains(saved) ? step
                                                                                              : std::nullopt;
}

} // namespace tensorscope
